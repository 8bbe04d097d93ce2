"""Flat faces, the parts that they make up, and cutting them into fat triangles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from .canvas import Canvas

X, Y, Z = np.identity(3)


@dataclass
class Face:
    """A polygon, painted in the coordinates `axes @ (point - origin)`. `detail` scales its share of texels."""

    outline: np.ndarray
    facing: np.ndarray
    paint: Callable[[Canvas], None]
    axes: np.ndarray
    origin: np.ndarray = field(default_factory=lambda: np.zeros(3))
    holes: Sequence[np.ndarray] = ()
    detail: float = 1.0

    @property
    def corners(self) -> np.ndarray:
        return np.concatenate([self.outline, *self.holes])

    def flatten(self, points: np.ndarray) -> np.ndarray:
        return ((points - self.origin)[:, None] * self.axes).sum(axis=2)

    def triangles(self) -> np.ndarray:
        """Rows of three indices into `corners`, clockwise from the side that it faces."""
        triangles = _triangulate([self.flatten(loop) for loop in (self.outline, *self.holes)])
        return triangles if np.cross(*self.axes) @ self.facing > 0 else triangles[:, ::-1]


@dataclass
class Part:
    """One mesh: faces that share a page, and are drawn in their order here."""

    name: str
    page: str
    group: int
    faces: list[Face]


def face(outline: Any, facing: Any, paint: Callable[[Canvas], None], axes: Any, **options: Any) -> Face:
    """A face that is painted in two of the world's directions, so that its pattern runs on into its neighbours."""
    return Face(np.array(outline, float), np.array(facing, float), paint, np.array(axes, float), **options)


def panel(outline: Any, facing: Any, paint: Callable[[Canvas, float], None], detail: float = 1.0) -> Face:
    """A face that is painted along its first edge, whose length the painter is given."""
    corners = np.array(outline, float)
    along, inward = corners[1] - corners[0], corners[-1] - corners[0]
    length = float(np.linalg.norm(along))
    inward -= along * (inward @ along) / length**2
    axes = np.array([along / length, inward / np.linalg.norm(inward)])
    return Face(corners, np.array(facing, float), lambda canvas: paint(canvas, length), axes, corners[0], detail=detail)


def stitch(faces: Sequence[Face]) -> None:
    """Give each outline every corner of another that lies on it, so that no T-junction can open a crack."""
    corners = np.unique(np.concatenate([face.outline for face in faces]), axis=0)
    for face in faces:
        outline = []
        for start, end in zip(face.outline, np.roll(face.outline, -1, axis=0), strict=True):
            along = _along(corners, start, end)
            outline += [start, *corners[np.argsort(along)[: np.isfinite(along).sum()]]]
        face.outline = np.array(outline)


def _along(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """How far each point is along a segment, from 0 to 1; infinity unless it lies strictly inside it."""
    share = (points - start) @ (end - start) / ((end - start) @ (end - start))
    gap = np.linalg.norm(start + share[:, None] * (end - start) - points, axis=1)
    return np.where((gap < 1e-6) & (share > 1e-6) & (share < 1 - 1e-6), share, np.inf)


def _turn(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    (ux, uy), (vx, vy) = np.moveaxis(b - a, -1, 0), np.moveaxis(c - a, -1, 0)
    return np.round(ux * vy - uy * vx, 9)


def _triangulate(loops: Sequence[np.ndarray]) -> np.ndarray:
    """Anticlockwise triangles in an outline with holes. Taking the shortest diagonals first keeps them fat."""
    points = np.concatenate(loops)
    numbers = np.split(np.arange(len(points)), np.cumsum([len(loop) for loop in loops])[:-1])
    border = np.concatenate([np.stack([loop, np.roll(loop, -1)], axis=1) for loop in numbers])
    edges = {(min(a, b), max(a, b)) for a, b in border}

    def crossings(start: np.ndarray, end: np.ndarray, segments: np.ndarray) -> int:
        a, b = points[segments.T]
        return int(
            ((_turn(a, b, start) * _turn(a, b, end) < 0) & (_turn(start, end, a) * _turn(start, end, b) < 0)).sum()
        )

    pairs = combinations(range(len(points)), 2)
    for a, b in sorted(pairs, key=lambda pair: round(float(np.hypot(*(points[pair[0]] - points[pair[1]]))), 6)):
        if np.isinf(_along(points, points[a], points[b])).all() and not crossings(
            points[a], points[b], np.array([*edges])
        ):
            edges.add((a, b))

    triangles = []
    outside = np.add(points.max(axis=0), (np.pi, np.e))
    for triple in combinations(range(len(points)), 3):
        if edges.issuperset(combinations(triple, 2)):
            order = triple if _turn(*points[list(triple)]) > 0 else triple[::-1]
            corners = points[list(order)]
            enclosed = (_turn(corners[:, None], np.roll(corners, -1, axis=0)[:, None], points) > 0).all(axis=0)
            if not enclosed.any() and crossings(corners.mean(axis=0), outside, border) % 2:
                triangles.append(order)
    return np.array(triangles)
