"""Cutting polygons into triangles."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from jetpy.errors import JetpyError


def triangulate(points: ArrayLike) -> NDArray[np.int32]:
    """(n - 2, 3) indices that cover a flat polygon of (n, 3) or (n, 2) corners, convex or not, in its own winding.

    An outline may touch itself, as one with a bridge to a hole does. A convex one becomes a fan from its first corner.
    """
    corners = np.asarray(points, np.float64)
    if corners.ndim != 2 or len(corners) < 3 or corners.shape[1] not in (2, 3) or not np.isfinite(corners).all():
        raise JetpyError(f"a polygon needs three or more finite 2-D or 3-D corners, not an array of {corners.shape}")
    flat = _flatten(np.pad(corners - corners[0], ((0, 0), (0, 3 - corners.shape[1]))))
    count = len(flat)
    before, after = np.roll(np.arange(count), 1), np.roll(np.arange(count), -1)
    # Only a corner that does not bulge can lie inside an ear.
    blocking = _turn(flat[before], flat, flat[after]) <= 0
    triangles: list[tuple[int, int, int]] = []
    tip, tried = 1, 0
    while (left := count - len(triangles)) > 2:
        first, last = before[tip], after[tip]
        # A whole lap with no ear leaves only slivers or a crossed outline: take a sliver, failing that anything.
        if (
            (not blocking[tip] and _is_empty(flat[[first, tip, last]], flat[blocking]))
            or (tried >= left and _turn(flat[first], flat[tip], flat[last]) == 0)
            or tried >= 2 * left
        ):
            triangles.append((first, tip, last))
            after[first], before[last], blocking[tip] = last, first, False
            for corner in (first, last):
                blocking[corner] = _turn(flat[before[corner]], flat[corner], flat[after[corner]]) <= 0
            tried = 0
        else:
            tried += 1
        tip = last
    return np.array(triangles, np.int32)


def _flatten(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """Drop the axis that the polygon faces most, leaving it anticlockwise."""
    normal = np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0)
    facing = int(np.abs(normal).argmax())
    axes = [(facing + 1) % 3, (facing + 2) % 3]
    return corners[:, axes if normal[facing] >= 0 else axes[::-1]]


def _turn(a: NDArray[np.float64], b: NDArray[np.float64], c: NDArray[np.float64]) -> NDArray[np.float64]:
    """Twice the area of the triangle a, b, c: positive if it is anticlockwise."""
    return (b[..., 0] - a[..., 0]) * (c[..., 1] - a[..., 1]) - (b[..., 1] - a[..., 1]) * (c[..., 0] - a[..., 0])


def _is_empty(triangle: NDArray[np.float64], others: NDArray[np.float64]) -> bool:
    """Whether none of `others` is in the triangle or on its edges, its own corners apart."""
    if not len(others):
        return True
    inside = (_turn(triangle[:, None], triangle[[1, 2, 0], None], others[None]) >= 0).all(axis=0)
    return bool((others[inside, None] == triangle).all(axis=2).any(axis=1).all())
