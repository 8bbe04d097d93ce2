"""The shapes of a car that faces +Z: lofted skins, wheels and panels."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

import jetpy

from .painting import Color
from .quads import Quads

AXLE, TRACK, RADIUS, SILL = 1.38, 0.84, 0.36, 0.17
BLACK = (8, 8, 16)
ARCH = np.array([(-0.44, SILL), (-0.37, 0.57), (-0.16, 0.74), (0.16, 0.74), (0.37, 0.57), (0.44, SILL)])
Sections = tuple[tuple[float, float, float], ...]  # (z, half width, height), from the tail forwards


def loft(half: NDArray[Any]) -> jetpy.Mesh:
    """A skin over (sections, points, 3), each running from the right-hand edge in towards x = 0, and its left twin."""
    points = np.concatenate([half, half[:, ::-1] * (-1, 1, 1)], axis=1)
    sections, around, _ = points.shape
    first = (np.arange(sections - 1)[:, None] * around + np.arange(around - 1)).reshape(-1, 1)
    faces = first + np.array((0, 1, around + 1, around + 1, around, 0))
    return jetpy.Mesh(points.reshape(-1, 3), faces.reshape(-1, 3))


def body(sections: Sections, arches: bool = False) -> jetpy.Mesh:
    stations, widths, heights = np.transpose(sections)
    cutouts = np.vstack([np.add(ARCH, (z, 0)) for z in (-AXLE, AXLE)])
    z = np.sort([stations[0], 0, *stations[-2:], *cutouts[:, 0]]) if arches else stations
    width, height = np.interp(z, stations, widths), np.interp(z, stations, heights)
    profile = (0.97 * width, 0 * z + SILL), (width, height - 0.1), (0.88 * width, height), (0.4 * width, height + 0.05)
    half = np.stack([np.stack([x, y, z], axis=1) for x, y in profile], axis=1)
    # The normals are those of the uncut skin, so that reflections run straight past the wheels.
    normals = loft(half).vertex_normals()
    if arches:
        half[:, 0, 1] = np.minimum(np.interp(z, *cutouts.T), half[:, 1, 1])
    return loft(half).update(normals=normals)


def cabin(sections: Sections, sill: float, roof: int) -> tuple[jetpy.Mesh, jetpy.Mesh]:
    """The pillars with the panel after section number `roof`, and the glass between them."""
    skin = loft(np.array([[(w, sill, z), (0.76 * w, h - 0.04, z), (0.68 * w, h - 0.012, z)] for z, w, h in sections]))
    skin.normals = skin.vertex_normals()
    section, strip = np.divmod(np.arange(len(skin.faces)) // 2, 5)
    painted = (strip % 2 == 1) | ((strip == 2) & (section == roof))
    return skin.copy(faces=skin.faces[painted]), skin.copy(faces=skin.faces[~painted])


def ends(sections: Sections, color: Color) -> Quads:
    """The panels that close a body's tail and nose."""
    panels = Quads()
    for (z, width, height), facing in ((sections[0], 1), (sections[-1], -1)):
        edges = (0.4, height + 0.05), (0.88, height), (1, height - 0.1), (0.97, SILL)
        for (upper, top), (lower, bottom), shade in zip(edges, edges[1:], (0.7, 0.55, 0.36), strict=False):
            a, b = upper * width * facing, lower * width * facing
            panels.add([(-a, top, z), (a, top, z), (b, bottom, z), (-b, bottom, z)], np.multiply(color, shade))
    return panels


def circle(radius: float, segments: int) -> NDArray[np.float64]:
    """A closed ring of points about the X axis."""
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    return radius * np.stack([0 * angles, np.cos(angles), np.sin(angles)], axis=1)


def disc(center: Any, radius: float, segments: int) -> list[Any]:
    """The quads of a circle that faces +X."""
    points = circle(radius, segments) + center
    return [points[[step, step + 1, -step - 3, -step - 2]] for step in range(segments // 2 - 1)]


def tyre(segments: int) -> Quads:
    """Its outer wall faces +X."""
    quads = Quads()
    outer, inner = np.array((0.12, 0, 0)), np.array((-0.14, 0, 0))
    for a, b in pairwise(circle(RADIUS, segments)):
        quads.add([a + inner, b + inner, b + outer, a + outer], (18, 18, 32))
    for corners in disc(outer, RADIUS, segments):
        quads.add(corners, (14, 14, 26)).add(corners[::-1] + inner - outer, (18, 18, 36))
    return quads


def chassis() -> Quads:
    """The floor pan, and the dark that shows through the wheel arches."""
    pan = Quads()
    for z in (-AXLE, AXLE):
        pan.add([(-0.9, 0.72, z - 0.44), (0.9, 0.72, z - 0.44), (0.9, 0.72, z + 0.44), (-0.9, 0.72, z + 0.44)], BLACK)
        pan.blade(-0.9, 0.9, z - 0.44, SILL, 0.72, BLACK).blade(-0.9, 0.9, z + 0.44, SILL, 0.68, BLACK)
    pan.pair([(0.62, 0.8, -2.1), (0.62, 0.7, 1.9), (0.62, SILL, 1.9), (0.62, SILL, -2.1)], BLACK)
    pan.add([(-0.86, SILL, -2.2), (0.86, SILL, -2.2), (0.86, SILL, 1.9), (-0.86, SILL, 1.9)], (18, 18, 36))
    pan.add([(-0.86, SILL, 1.9), (0.86, SILL, 1.9), (0.6, SILL, 2.35), (-0.6, SILL, 2.35)], (18, 18, 36))
    return pan
