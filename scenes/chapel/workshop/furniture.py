"""Paints the pews and the altar. On each face, x runs from its first corner along its first edge."""

import numpy as np

from .canvas import Canvas, box, diamond, disc, foil, noise, pointed_arch, repeat, rgb, star
from .ornament import DARK_OAK, GOLD, IVORY, OAK, RUBY, arcade, inlay, marble, rosette, vine, wood


def plank(canvas: Canvas, length: float) -> None:
    canvas.paint(wood(canvas, "#b98350"))


def pew_panels(canvas: Canvas, length: float) -> None:
    """Gothic panels under a carved rail."""
    bay = length / 7
    x, y = repeat(canvas.x - bay / 2, bay), canvas.y
    canvas.paint(wood(canvas.at(y, canvas.x), "#87552e", bay / 2))
    opening = np.maximum(pointed_arch(x, y - 0.5, 0.36 * bay), 0.14 - y)
    canvas.carve(wood(canvas.at(y, canvas.x), OAK), opening + 0.05, 0.03, 0.2)
    canvas.carve(wood(canvas), -opening, 0.025, 0.6)
    rail = canvas.band(0.75, 0.89)
    rail.paint(DARK_OAK, relief=0.0)
    rail.carve("#c08a52", foil(repeat(rail.x, bay / 2), rail.y, 0.062), 0.025)
    canvas.roll("#b98350", y - 0.925, 0.03)


def pew_backrest(canvas: Canvas, length: float) -> None:
    canvas.paint(wood(canvas, "#b47c48", 0.16))
    canvas.paint(DARK_OAK, abs(repeat(canvas.y, 0.16)) - 0.004, -0.004)


def pew_cushion(canvas: Canvas, length: float) -> None:
    plank(canvas, length)
    x, y = repeat(canvas.x - length / 8, length / 4), canvas.y - 0.21
    cushion = box(x, y, length / 8 - 0.03, 0.18)
    canvas.carve(rgb("#a82c38") * (1 + 0.06 * noise(9 * canvas.x, 9 * y, 2))[:, None], cushion, 0.06)
    canvas.paint(GOLD, np.minimum(abs(cushion + 0.045) - 0.005, diamond(x, y, 0.05)))


def pew_apron(canvas: Canvas, length: float) -> None:
    canvas.paint(wood(canvas))
    canvas.paint("#24160e", pointed_arch(repeat(canvas.x - length / 12, length / 6), canvas.y - 0.14, 0.16), -0.02)


def pew_end(canvas: Canvas, length: float) -> None:
    x, y = canvas.x - length / 2, canvas.y
    grain = wood(canvas.at(y, x))
    canvas.paint(grain * 0.62)
    lights = np.maximum(pointed_arch(abs(x) - 0.135, y - 0.52, 0.1), 0.14 - y)
    canvas.carve(grain, -np.minimum(lights, foil(x, y - 0.88, 0.17)), 0.025, 0.6)
    rosette(canvas.at(x, y - 0.88), 0.085, GOLD, 6)
    edge = np.maximum(abs(x) - length / 2, 0.61 * abs(x) + 0.79 * (y - 1.25))
    canvas.roll("#bd8750", edge + 0.02, 0.03)


def altar_side(canvas: Canvas, length: float) -> None:
    x, y = canvas.x - length / 2, canvas.y
    arcade(canvas.at(x, y - 0.12), length / (2 * round(length / 1.2) + 1), 0.72, IVORY)
    canvas.carve(marble(canvas, IVORY), y - 0.12, 0.03)
    scroll = canvas.at(x, y).band(0.84, 1.02)
    scroll.paint(RUBY, relief=0.0)
    vine(scroll, 0.085, GOLD)
    canvas.roll(GOLD, y - 0.835, 0.014)
    canvas.carve(marble(canvas, IVORY), np.minimum(1.02 - y, length / 2 - 0.04 - abs(x)), 0.03)


def altar_top(canvas: Canvas, length: float) -> None:
    x, y = canvas.x - length / 2, canvas.y - 0.7
    canvas.paint(marble(canvas, IVORY))
    inlay(canvas.at(x, abs(y)).band(0.52, 0.62), 0.1)
    canvas.paint(GOLD, np.minimum(star(x, y, 0.3), abs(disc(x, y, 0.36)) - 0.015))
