"""Fits faces onto texture pages, as large as they will go, and paints them there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from .canvas import Canvas
from .faces import Face

GRID = 2
"""Charts are placed on a grid of this many texels."""
MARGIN = 4
"""Texels painted beyond each chart's edge, for filters and mips to read."""


class Chart(NamedTuple):
    """A face on its page: texel = (flat point, with x and y exchanged if `turned`) * density + offset."""

    face: Face
    density: float
    turned: bool
    offset: np.ndarray
    cells: np.ndarray

    def spots(self) -> np.ndarray:
        return self.face.flatten(self.face.corners)[:, :: -1 if self.turned else 1] * self.density + self.offset


class Page(NamedTuple):
    color: np.ndarray
    relief: np.ndarray
    glow: np.ndarray


def arrange(faces: Sequence[Face], size: tuple[int, int]) -> list[Chart]:
    """A chart for each face, in their order, at the greatest density that bisection finds room for."""
    low, high = 8.0, 264.0
    best: list[Chart] = []
    while high - low > 0.5:
        density = (low + high) / 2
        if charts := _place(faces, size, density):
            best, low = charts, density
        else:
            high = density
    return best


def paint(charts: Sequence[Chart], size: tuple[int, int]) -> Page:
    width, height = size
    color, relief, glow = np.full((height * width, 3), 0.6), np.zeros(height * width), np.zeros(height * width)
    for chart in charts:
        index = np.flatnonzero(chart.cells.repeat(GRID, axis=0).repeat(GRID, axis=1))
        flat = (np.stack([index % width, index // width], axis=1) - chart.offset) / chart.density
        x, y = flat.T[::-1] if chart.turned else flat.T
        chart.face.paint(Canvas(x, y, 1 / chart.density, index, np.ones(len(index)), color, relief, glow))
    return Page(color.clip(0, 1).reshape(height, width, 3), relief.reshape(height, width), glow.reshape(height, width))


def _footprint(face: Face, density: float) -> tuple[np.ndarray, np.ndarray]:
    """The grid cells that a face and its margin cover, and the texel at which its origin falls among them."""
    loops = [face.flatten(loop) * density for loop in (face.outline, *face.holes)]
    offset = MARGIN - loops[0].min(axis=0)
    columns, rows = np.ceil((loops[0].max(axis=0) + offset + MARGIN + 1) / GRID).astype(int)
    image = Image.new("1", (columns, rows))
    pen = ImageDraw.Draw(image)
    for number, loop in enumerate(loops):
        points = [(x, y) for x, y in np.floor((loop + offset + 0.5) / GRID)]
        pen.polygon(points, fill=number == 0, outline=1)
    cells = np.array(image)
    for _ in range(MARGIN // GRID):
        wider = np.pad(cells, 1)
        cells = np.lib.stride_tricks.sliding_window_view(wider, (3, 3)).max(axis=(2, 3))
    return cells, offset


def _place(faces: Sequence[Face], size: tuple[int, int], density: float) -> list[Chart]:
    """Put each face, largest first, at the first free place, which may be a hole in another. Empty if one has none."""
    taken = np.zeros((size[1] // GRID, size[0] // GRID), bool)
    footprints = [_footprint(face, density * face.detail) for face in faces]
    charts = {}
    for number in sorted(range(len(faces)), key=lambda number: -footprints[number][0].sum()):
        cells, offset = footprints[number]
        options = []
        spectrum = np.fft.rfft2(taken)
        for turned, shape in enumerate((cells, cells.T)):
            rows, columns = np.subtract(taken.shape, shape.shape) + 1
            if min(rows, columns) > 0:
                overlaps = np.fft.irfft2(spectrum * np.fft.rfft2(shape, taken.shape).conj(), taken.shape)
                for row, column in np.argwhere(overlaps[:rows, :columns] < 0.5)[:1]:
                    options.append((row + len(shape), column, row, turned))
        if not options:
            return []
        _, column, row, turned = min(options)
        shape, placed = cells.T if turned else cells, np.zeros_like(taken)
        placed[row : row + shape.shape[0], column : column + shape.shape[1]] = shape
        taken |= placed
        offset = offset[:: -1 if turned else 1] + GRID * np.array([column, row])
        charts[number] = Chart(faces[number], density * faces[number].detail, bool(turned), offset, placed)
    return [charts[number] for number in range(len(faces))]
