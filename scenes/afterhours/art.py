"""The courtyard's pictures."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

import jetpy

Color = tuple[int, int, int]
Pixels = NDArray[np.uint8]

WARM = (255, 170, 70)
COOL = (60, 200, 255)
PINK = (255, 60, 160)


def as_pixels(light: NDArray[np.floating]) -> Pixels:
    return light.clip(0, 255).astype(np.uint8)


def halo_quarter(color: Color) -> Pixels:
    """The top left quarter of a glow: 16 by 16 pixels, 512 bytes."""
    y, x = np.mgrid[
        :16,
        :16,
    ][..., None]
    return as_pixels(0.9 * (1 - np.hypot(x - 15.5, y - 15.5) / 15.5).clip(0) ** 2 * color)


def moon() -> Pixels:
    y, x = np.mgrid[-1:1:40j, -1:1:40j][..., None]
    seas = sum(
        np.exp(-((x - a) ** 2 + (y - b) ** 2) / size)
        for a, b, size in ((-0.3, -0.3, 0.1), (0.35, 0.1, 0.06), (-0.1, 0.45, 0.04))
    )
    return as_pixels((x * x + y * y < 1) * (1 - 0.22 * seas - 0.08 * x) * (240, 232, 220))


def tower(seed: int, floors: int) -> Pixels:
    """A dark slab, hazier towards the street, with a few windows still lit."""
    random = np.random.default_rng(seed)
    haze = np.linspace(0, 1, 2 * floors)[:, None, None] ** 2
    wall = np.tile((14, 16, 44) + haze * (24, 10, 30) + random.integers(0, 9), (1, 21, 1))
    lit = random.random((floors - 2, 10, 1)) ** 7
    wall[3:-1:2, 1::2] += (lit > 0.2) * lit * (WARM, COOL, PINK)[seed % 3] * 0.65
    return as_pixels(wall)


def neon(tubes: Image.Image, color: Color) -> NDArray[np.floating]:
    """White-hot tubes, their glow, and their wash on the wall."""
    core, glow, wash = (np.asarray(tubes.filter(ImageFilter.GaussianBlur(r)))[..., None] / 255 for r in (0, 2, 10))
    return core * 110 + (0.5 * core + 0.9 * glow + 1.1 * wash) * color


def cafe_front() -> Pixels:
    """Brickwork, two windows, and the sign. A pixel is 2.5 units."""
    size = width, height = 272, 168
    y, x = np.mgrid[:height, :width]
    mortar = (y % 6 == 0) | ((x + y // 6 * 7) % 14 == 0)
    wall = (1 - 0.3 * mortar)[..., None] * (44, 30, 62)

    words, frame = Image.new("L", size), Image.new("L", size)
    lettering = Image.fromarray(jetpy.Text("AFTER HOURS", size=33, bold=True).mask)
    words.paste(lettering, ((width - lettering.width) // 2, 13))
    ImageDraw.Draw(frame).rounded_rectangle((12, 9, width - 13, 57), 10, outline=255, width=2)
    front = Image.fromarray(as_pixels(wall + neon(words, PINK) + neon(frame, COOL)))

    for left in (16, width - 96):
        front.paste(window(), (left, 88))
    return np.asarray(front)


def window() -> Image.Image:
    """A warm room, with a pendant lamp, a table and two stools in each pane."""
    glow = np.linspace((255, 214, 130), (205, 104, 76), 66)[:, None].repeat(80, axis=1)
    room = Image.fromarray(as_pixels(glow))
    draw, shadow = ImageDraw.Draw(room), "#5a2838"
    for x in (20, 59):
        draw.line((x, 0, x, 12), shadow)
        draw.pieslice((x - 6, 11, x + 6, 23), 180, 360, shadow)
        draw.ellipse((x - 2, 17, x + 2, 20), "#fff8e0")
        for middle, top, half in ((x, 46, 8), (x - 13, 54, 3), (x + 13, 54, 3)):
            draw.rectangle((middle - half, top, middle + half, top + 1), shadow)
            draw.line((middle, top, middle, 66), shadow)
    for left in (0, 39):
        draw.rectangle((left, 0, left + 40, 65), outline="#181226", width=2)
    return room
