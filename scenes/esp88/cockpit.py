"""The coupe from inside, where nobody sits."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

import jetpy

from .art import Art, glow_patch
from .painting import AMBER, CYAN, MINT, PINK, RED, VIOLET, Picture, direct, gradient, lettering, neon, stamp
from .quads import Quads

PANEL = 0.6  # the z of the instruments
# The bars of a seven-segment digit as (x0, y0, x1, y1), and those that each digit lights.
BARS = (0, 0, 1, 0), (1, 0, 1, 1), (1, 1, 1, 2), (0, 2, 1, 2), (0, 1, 0, 2), (0, 0, 0, 1), (0, 1, 1, 1)
DIGITS = "012345", "12", "01346", "01236", "1256", "02356", "023456", "012", "0123456", "012356"


def digit(lit: str) -> Picture:
    tubes = Image.new("L", (144, 216))
    for number, bar in enumerate(BARS):
        start, end = np.reshape(bar, (2, 2)) * (78, 78) + (40, 30)
        along = (end - start) / 78
        across = along[::-1] * 9
        start, end = start + 2 * along, end - 2 * along
        points = (
            start,
            start + 9 * along + across,
            end - 9 * along + across,
            end,
            end - 9 * along - across,
            start + 9 * along - across,
        )
        ImageDraw.Draw(tubes).polygon([(x - y / 12, y) for x, y in points], 255 if str(number) in lit else 12)
    return neon(np.asarray(tubes.reduce(2)), (255, 110, 20), 3.5) * (1, 0.9, 0.6)


def dashboard() -> Picture:
    """A map, the speedometer's dial and a trace of the autopilot."""
    picture = gradient(512, 128, {0: (34, 26, 64), 0.12: (14, 12, 32), 1: (8, 8, 20)})
    layers = {color: Image.new("L", (512, 128)) for color in (CYAN, PINK, MINT)}
    cyan, pink, mint = (ImageDraw.Draw(layer) for layer in layers.values())
    for left, right in ((24, 164), (180, 332), (348, 488)):
        picture[12:116, left:right] = (4, 8, 20)
        cyan.rounded_rectangle((left, 12, right, 116), 6, outline=110)
    for step in range(6):
        cyan.line((54 + 16 * step, 40, 32 + 25 * step, 108), 50)
        cyan.line((52 - 4 * step, 42 + 13 * step, 136 + 4 * step, 42 + 13 * step), 50)
    pink.line((82, 104, 84, 81, 104, 81, 103, 55, 120, 55, 118, 42), 255, 2)
    pink.regular_polygon((82, 104, 6), 3, fill=255)
    for step, level in enumerate(np.abs(np.sin(np.arange(20) * 0.9)) * np.hanning(22)[1:-1] * 24 + 2):
        mint.rectangle((360 + 6 * step, 66 - level, 362 + 6 * step, 66 + level), 190)
    tubes = {color: np.asarray(layer, float) for color, layer in layers.items()}
    for color, text, x, y in ((CYAN, "ROUTE", 94, 26), (CYAN, "AUTOPILOT", 418, 26), (PINK, "NO DRIVER", 418, 104)):
        stamp(tubes[color], lettering(text, 15) * 0.8, x, y)
    return picture + sum(neon(coverage, color, 2) for color, coverage in tubes.items())


def yoke() -> jetpy.Mesh:
    """It steers by itself."""
    grip = Quads()
    edge = (0, -0.035), (0.13, -0.035), (0.19, -0.01), (0.205, 0.05), (0.18, 0.12)
    inner = (0, 0.01), (0.1, 0.005), (0.15, 0.02), (0.165, 0.055), (0.15, 0.11)
    for (a, b), (c, d) in pairwise(zip(np.pad(inner, ((0, 0), (0, 1))), np.pad(edge, ((0, 0), (0, 1))), strict=True)):
        grip.pair([a, c, d, b], (44, 40, 84)).pair([a, c, c + (d - c) / 7, a + (b - a) / 7], CYAN)
    grip.pair([(0, 0.03, 0), (0.055, 0.03, 0), (0.04, -0.06, 0), (0, -0.06, 0)], (26, 24, 54))
    grip.pair([(0, 0.012, 0), (0.025, 0.012, 0), (0, -0.018, 0), (0, -0.018, 0)], PINK)
    steering = jetpy.Track(
        {0: (0, 0, -7), 1.5: (0, 0, 9), 2.6: (0, 0, 2), 3.4: (0, 0, 5), 5: (0, 0, -7)}, "smooth", loop=5
    )
    return grip.mesh(position=(0, 0.655, 0.42), rotation=steering)


def cockpit(art: Art, speed: jetpy.Track) -> jetpy.Group:
    """`speed` is on the scene's clock, as a material's tracks are."""
    shell = Quads().add([(-0.55, 0.8, 2.1), (0.55, 0.8, 2.1), (0.9, 0.85, 0.9), (-0.9, 0.85, 0.9)], (78, 74, 140))
    shell.add([(-0.9, 0.88, 0.9), (0.9, 0.88, 0.9), (0.9, 0.9, PANEL), (-0.9, 0.9, PANEL)], (14, 12, 30))
    shell.wall((-0.9, PANEL), (0.9, PANEL), 0.2, 0.9, (8, 8, 20))
    shell.pair([(0.32, 1.46, 0.4), (0.39, 1.46, 0.4), (0.8, 0.88, 0.8), (0.68, 0.88, 0.8)], (12, 10, 28))
    shell.pair([(0.313, 1.46, 0.4), (0.32, 1.46, 0.4), (0.68, 0.88, 0.8), (0.668, 0.88, 0.8)], (130, 60, 170))
    shell.pair([(0.42, 0.9, PANEL), (0.9, 0.9, PANEL), (0.9, 0.4, PANEL), (0.5, 0.67, PANEL)], (24, 20, 52))
    shell.pair([(0.496, 0.673, PANEL), (0.5, 0.677, PANEL), (0.9, 0.41, PANEL), (0.9, 0.4, PANEL)], VIOLET)
    for y in (0.85, 0.825, 0.8):
        shell.pair([(0.5, y, PANEL), (0.68, y, PANEL), (0.68, y - 0.012, PANEL), (0.504, y - 0.012, PANEL)], (6, 6, 16))
    shell.wall((-0.5, PANEL), (0.5, PANEL), 0.671, 0.677, VIOLET)
    shell.wall((-0.9, PANEL), (0.9, PANEL), 0.897, 0.903, PINK)
    for index in range(14):
        shell.wall((0.03 * index - 0.208, PANEL), (0.03 * index - 0.182, PANEL), 0.91, 0.926, (70, 8, 18))
    panel = Quads().wall((-0.42, PANEL), (0.42, PANEL), 0.685, 0.895).mesh(art.material(dashboard()))

    sweep = jetpy.Track(
        {step / 20: (0.03 * (6.5 - abs(step - 13)), 0.918, PANEL) for step in range(26)}, "step", loop=1.3
    )
    scanner = Quads().wall((-0.013, 0), (0.013, 0), -0.008, 0.008, (255, 90, 70)).mesh(position=sweep)
    scanner.add(Quads().wall((-0.09, 0), (0.09, 0), -0.03, 0.03, glow_patch(RED)).mesh(art.glow))

    frames = direct(np.vstack([digit(lit) for lit in DIGITS]), frames=10)
    display = jetpy.Group(position=(0, 0.8, PANEL), name="speedometer")
    for x, place in ((-0.085, 10), (-0.005, 1)):
        shown = jetpy.Track(
            {time: int(mph) // place % 10 for time, mph in zip(speed.times, speed.values, strict=True)}, "step"
        )
        display.add(Quads().wall((x, 0), (x + 0.09, 0), -0.06, 0.075).mesh(art.glow.copy(texture=frames, frame=shown)))
    label = np.zeros((32, 96))
    stamp(label, lettering("MPH", 24, 6), 48, 16)
    display.add(
        Quads()
        .wall((-0.036, 0), (0.036, 0), -0.085, -0.061)
        .mesh(art.glow.copy(texture=direct(neon(label, AMBER, 2) * 0.7)))
    )
    return jetpy.Group(shell.mesh(), panel, scanner, display, layer="overlay", sort="none")
