"""Cuts coloured glass into pieces and leads them together."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from .canvas import chance, noise, rgb

OVERSAMPLING = 3
LEAD_COLOR = "#16131a"


def toward(center: Any, distance: Any, degrees: Any) -> np.ndarray:
    """The point at a distance from `center`, so many degrees clockwise from straight up."""
    angle = np.radians(degrees)
    return np.asarray(center) + np.stack([distance * np.sin(angle), distance * np.cos(angle)], axis=-1)


class Glazing:
    """A window of `size` texels between the corners `low` and `high`, in metres. Later pieces cover earlier ones."""

    def __init__(self, low: tuple[float, float], high: tuple[float, float], size: tuple[int, int], seed: int) -> None:
        self.size, self.seed = size, seed
        self.random = np.random.default_rng(seed)
        self._fine = (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING)
        self._corner = np.array([low[0], high[1]])
        self._scale = np.array(self._fine) / (high[0] - low[0], low[1] - high[1])
        self._pieces, self._lines = Image.new("I", self._fine), Image.new("L", self._fine)
        self._colors, self._broken = [rgb(LEAD_COLOR)], [False]

    def piece(self, color: str, outline: Any, broken: bool = False) -> None:
        """A polygon of glass. A `broken` one is made up of many small quarries."""
        points = self._pixels(outline)
        ImageDraw.Draw(self._pieces).polygon(points, fill=len(self._colors))
        ImageDraw.Draw(self._lines).polygon(points, fill=0)
        self._colors.append(rgb(color))
        self._broken.append(broken)

    def disc(self, color: str, center: Any, radius: float, broken: bool = False) -> None:
        self.piece(color, toward(center, radius, np.arange(0, 360, 5)), broken)

    def sector(self, color: str, center: Any, radii: Any, degrees: Any, broken: bool = False) -> None:
        angles = np.linspace(degrees[0], degrees[1], 16)
        self.piece(color, [*toward(center, radii[1], angles), *toward(center, radii[0], angles[::-1])], broken)

    def ribbon(self, color: str, spine: Any, half_widths: Any, broken: bool = False) -> None:
        spine = np.asarray(spine)
        heading = np.gradient(spine, axis=0)
        aside = heading[:, ::-1] * (1, -1) / np.hypot(*heading.T)[:, None] * np.reshape(half_widths, (-1, 1))
        self.piece(color, [*(spine + aside), *(spine - aside)[::-1]], broken)

    def leaf(self, color: str, base: Any, tip: Any, half_width: float, bend: float = 0.0, vein: bool = False) -> None:
        spine = curve(base, tip, bend)
        self.ribbon(color, spine, half_width * np.sin(np.linspace(0, np.pi, len(spine))).clip(0) ** 0.8)
        if vein:
            self.line(spine[:-5])

    def flower(self, color: str, heart: str, center: Any, radius: float, petals: int = 6, turn: float = 0.0) -> None:
        for angle in np.arange(petals) * 360 / petals + turn:
            self.leaf(color, center, toward(center, radius, angle), min(2.1 / petals, 0.36) * radius)
        self.disc(heart, center, 0.26 * radius)

    def star(self, color: str, center: Any, radius: float, points: int = 5, turn: float = 0.0) -> None:
        radii = np.tile([radius, 0.48 * radius], points)
        self.piece(color, toward(center, radii, np.arange(2 * points) * 180 / points + turn))

    def line(self, points: Any) -> None:
        """A fine line painted on the glass."""
        ImageDraw.Draw(self._lines).line(self._pixels(points), fill=150, width=OVERSAMPLING)

    def finish(self, quarry: float) -> np.ndarray:
        """The window as (H, W, 3) bytes. Broken pieces are cut into quarries about `quarry` metres across."""
        x = ((np.arange(self._fine[0]) / self._scale[0] + self._corner[0]) / quarry)[None]
        y = ((np.arange(self._fine[1]) / self._scale[1] + self._corner[1]) / quarry)[:, None]
        pieces = np.asarray(self._pieces)
        cuts = np.where(np.array(self._broken)[pieces], _quarries(x, y, self.seed), 0)
        seams = np.zeros(pieces.shape, bool)
        for labels in (pieces, cuts):
            seams[1:] |= labels[1:] != labels[:-1]
            seams[:, 1:] |= labels[:, 1:] != labels[:, :-1]
        lead = (
            Image.fromarray(seams).convert("L").filter(ImageFilter.BoxBlur(2)).point(lambda value: 255 * (value > 20))
        )

        # No two pieces of pot metal match: each has its own depth, cast and streaks, and darkens towards its leads.
        batch = self.random.normal(size=(4096, 4)).astype(np.float32)[(pieces * 61 + cuts) % 4096]
        streaks = noise(1.3 * x + 9 * batch[..., 0], 3.5 * y + 2 * x * batch[..., 1], 2, self.seed)
        rim = np.asarray(lead.filter(ImageFilter.GaussianBlur(3 * OVERSAMPLING))) / 255
        depth = 0.72 + 0.12 * batch[..., 3] + 0.15 * streaks + 1.0 * rim
        glass = np.array(self._colors, np.float32)[pieces] ** (depth[..., None] * (1 + 0.09 * batch[..., :3])).clip(
            0.25
        )
        # Lit from behind, even deep colours are bright in their own hue.
        glass /= np.sqrt(glass.max(axis=2, keepdims=True))
        image = Image.fromarray(np.rint(255 * glass * (1 - 0.1 * rim[..., None])).astype(np.uint8))
        for mask in (self._lines, lead, Image.fromarray(pieces == 0)):
            image.paste(LEAD_COLOR, mask=mask)
        return np.asarray(image.reduce(OVERSAMPLING))

    def _pixels(self, points: Any) -> list[tuple[float, float]]:
        return [(x, y) for x, y in np.round((np.asarray(points) - self._corner) * self._scale)]


def curve(start: Any, end: Any, bend: float = 0.0) -> np.ndarray:
    """Points along an arc that bows to the right by `bend` times its length."""
    start, along = np.asarray(start, float), np.subtract(end, start)
    share = np.linspace(0, 1, 25)[:, None]
    return start + share * along + 4 * bend * share * (1 - share) * along[::-1] * (1, -1)


def _quarries(x: np.ndarray, y: np.ndarray, seed: int) -> np.ndarray:
    """A number for each Voronoi cell of a jittered unit grid."""
    nearest = np.full((y.size, x.size), np.inf)
    labels = np.zeros(nearest.shape, int)
    for column in (np.floor(x) + step for step in (-1, 0, 1)):
        for row in (np.floor(y) + step for step in (-1, 0, 1)):
            luck = chance(column, row, seed)
            distance = (column + luck - x) ** 2 + (row + chance(column, row, seed + 1) - y) ** 2
            np.copyto(labels, (luck * 1e6).astype(int) + 1, where=distance < nearest)
            np.minimum(nearest, distance, out=nearest)
    return labels
