"""Painting with signed distances: colour, relief and glow at points given in metres."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from PIL import ImageColor

Field = np.ndarray
"""One number for each point of a canvas. A shape is its signed distance: negative inside."""
Pigment = str | np.ndarray


@dataclass(frozen=True)
class Canvas:
    """Some texels of a page. Parts and moved copies of a canvas paint into the same arrays."""

    x: Field
    y: Field
    texel: float
    index: np.ndarray
    cover: Field
    color: np.ndarray
    relief: np.ndarray
    glow: np.ndarray

    def at(self, x: Field, y: Field) -> "Canvas":
        """The same texels under other coordinates."""
        return replace(self, x=x, y=y)

    def inside(self, shape: Field) -> "Canvas":
        cover = self.cover * np.clip(0.5 - shape / self.texel, 0, 1)
        kept = cover > 0
        return replace(self, x=self.x[kept], y=self.y[kept], index=self.index[kept], cover=cover[kept])

    def band(self, low: float, high: float) -> "Canvas":
        """The strip between two heights, with y measured from its middle."""
        middle = (low + high) / 2
        return self.at(self.x, self.y - middle).inside(abs(self.y - middle) - (high - low) / 2)

    def paint(self, pigment: Pigment, shape: Any = -1.0, relief: Any = None, glow: float = 0.0) -> None:
        cover = self.cover * np.clip(0.5 - shape / self.texel, 0, 1)
        kept = cover > 0
        index, cover, color = self.index[kept], cover[kept], rgb(pigment)
        self.color[index] += ((color[kept] if color.ndim == 2 else color) - self.color[index]) * cover[:, None]
        self.glow[index] += (glow - self.glow[index]) * cover
        if relief is not None:
            self.relief[index] += (np.broadcast_to(relief, kept.shape)[kept] - self.relief[index]) * cover

    def tone(self, factor: Any) -> None:
        self.color[self.index] *= (1 + (factor - 1) * self.cover)[:, None]

    def shadow(self, shape: Field, reach: float, depth: float = 0.5) -> None:
        """Darken a shape and its surroundings, as the carving that will stand there would."""
        self.tone(1 - depth * np.clip(1 - shape / reach, 0, 1) ** 2)

    def carve(self, pigment: Pigment, shape: Field, edge: float, shadow: float = 0.5) -> None:
        """Raise a shape, rounding it over `edge` metres."""
        self.shadow(shape, max(1.1 * edge, 2 * self.texel), shadow)
        rise = 1 - (1 - np.clip(-shape / edge, 0, 1)) ** 2
        shaded = rgb(pigment) * (0.8 + 0.2 * rise)[:, None]
        self.paint(shaded, shape, 0.7 * edge * rise)

    def roll(self, pigment: Pigment, line: Field, radius: float) -> None:
        """A half-round moulding along the line where a field is zero."""
        self.carve(pigment, abs(line) - radius, radius)


def rgb(pigment: Pigment) -> np.ndarray:
    return np.array(ImageColor.getrgb(pigment)) / 255 if isinstance(pigment, str) else pigment


def mix(first: Pigment, second: Pigment, share: Field) -> np.ndarray:
    return rgb(first) + (rgb(second) - rgb(first)) * np.clip(share, 0, 1)[..., None]


def pick(pigments: tuple[str, ...], number: Field) -> np.ndarray:
    return np.array([rgb(pigment) for pigment in pigments])[np.floor(number).astype(int) % len(pigments)]


@cache
def _lattice() -> np.ndarray:
    return np.random.default_rng(1248).random(256 * 256)


def chance(column: Any, row: Any, seed: int = 0) -> Field:
    """A fixed random number from 0 to 1 for each unit square."""
    across, down = np.floor(column).astype(int) + 37 * seed, np.floor(row).astype(int) + 101 * seed
    return _lattice()[(down & 255) << 8 | across & 255]


def noise(x: Field, y: Field, octaves: int = 1, seed: int = 0) -> Field:
    """Smooth noise of about -1 to 1, with features one unit across."""
    total = np.zeros(np.broadcast_shapes(x.shape, y.shape))
    for octave in range(octaves):
        column, row = np.floor(x), np.floor(y)
        s, t = (part * part * (3 - 2 * part) for part in (x - column, y - row))
        a, b, c, d = (chance(column + i, row + j, seed + octave) for j in (0, 1) for i in (0, 1))
        total += (2 * (a + (b - a) * s + (c - a + (a - b - c + d) * s) * t) - 1) * 0.6**octave
        x, y = 2.03 * x + 0.3, 2.03 * y + 0.7
    return total


def repeat(x: Field, period: float) -> Field:
    """The offset from the nearest multiple of `period`."""
    return x - period * np.round(x / period)


def fold(x: Field, y: Field, count: int, turn: float = 0.0) -> tuple[Field, Field]:
    """Fold `count` mirrored sectors onto the one along +x. `turn` is in sectors."""
    sector = 2 * np.pi / count
    angle, radius = abs(repeat(np.arctan2(x, y) + turn * sector, sector)), np.hypot(x, y)
    return radius * np.cos(angle), radius * np.sin(angle)


def disc(x: Field, y: Field, radius: float) -> Field:
    return np.hypot(x, y) - radius


def box(x: Field, y: Field, half_width: float, half_height: float) -> Field:
    return np.maximum(abs(x) - half_width, abs(y) - half_height)


def diamond(x: Field, y: Field, radius: float) -> Field:
    return (abs(x) + abs(y) - radius) * 0.7071


def leaf(x: Field, y: Field, half_length: float, half_width: float) -> Field:
    """A lens that points along x."""
    radius = (half_length**2 + half_width**2) / (2 * half_width)
    return disc(x, abs(y) + radius - half_width, radius)


def foil(x: Field, y: Field, radius: float, lobes: int = 4) -> Field:
    along, across = fold(x, y, lobes)
    return np.minimum(disc(along - 0.55 * radius, across, 0.45 * radius), along - 0.4 * radius)


def star(x: Field, y: Field, radius: float, points: int = 8) -> Field:
    along, across = fold(x, y, points)
    return (along - radius) * 0.33 + across * 0.944


def pointed_arch(x: Field, y: Field, half_width: float) -> Field:
    """An opening that springs at y = 0, rises 1.48 half widths, and runs down for ever."""
    return disc(abs(x) + 0.6 * half_width, np.maximum(y, 0), 1.6 * half_width)


def convex(x: Field, y: Field, corners: np.ndarray) -> tuple[Field, Field]:
    """The distance to an anticlockwise polygon, with mitred corners, and how many sides round it each point lies."""
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    dx, dy = x[:, None] - corners[:, 0], y[:, None] - corners[:, 1]
    distances = (dx * sides[:, 1] - dy * sides[:, 0]) / lengths
    along = np.clip((dx * sides[:, 0] + dy * sides[:, 1]) / lengths**2, 0.001, 0.999)
    side = distances.argmax(axis=1)
    return distances.max(axis=1), side + along[np.arange(len(x)), side]
