"""The city from afar, as a miniature. It is always seen from -Z, so its towers are put in order once."""

from typing import Any

import numpy as np

import jetpy

from .art import GLOWS, Art, glow_patch
from .painting import AMBER, CYAN, PINK, RED, VIOLET, Color
from .quads import HAZY, Patch, Quads

TEXELS = 4.4  # to a unit of length
ATLAS_WIDTH, ATLAS_HEIGHT, STRIP = 200, 128, 24
BEAM = jetpy.Material(blend="add", fog=False, cull="none")


def swatch(color: Color | None) -> Patch:
    """A plain patch of the towers' texture: a neon colour, or the roof's."""
    v = (12 if color is None else GLOWS.index(color) + 0.5) / 16
    return 0.98, v, 0.98, v


def tower(quads: Quads, x: float, z: float, width: float, height: float, number: int, roofed: bool = False) -> None:
    """A shaft and a narrower crown, trimmed with neon."""
    neon = swatch((PINK, CYAN, AMBER, VIOLET, CYAN)[number % 5])
    shoulder = height * (1, 0.86, 0.72)[number % 3]
    tiers = [(width / 2, 0, shoulder), (width / 3, shoulder, height)][: 1 + (shoulder < height)]
    for half, bottom, top in tiers if roofed else tiers[::-1]:
        west, east, south, north = x - half, x + half, z - half, z + half
        sides = ((west, north), (west, south), 4), ((east, south), (east, north), 4), ((west, south), (east, south), 0)
        for left, right, shade in sides:
            u = (number % 4 + shade) * STRIP
            columns = min(round(2 * half * TEXELS), STRIP)
            patch = (
                u / ATLAS_WIDTH,
                1 - top * TEXELS / ATLAS_HEIGHT,
                (u + columns) / ATLAS_WIDTH,
                1 - bottom * TEXELS / ATLAS_HEIGHT,
            )
            quads.wall(left, right, bottom, top, patch)
            if top == height and number % 4:
                quads.wall(left, right, top - 0.22, top, neon)
        if roofed:
            quads.floor(west, east, south, north, swatch(None), y=top)
        if number % 4 == 0:
            quads.wall((x - 0.1, south), (x + 0.1, south), bottom + 0.3 * (top - bottom), top, neon)
    if number % 3 == 2:
        quads.add([(x, height + 3, z), (x, height + 3, z), (x + 0.2, height, z), (x - 0.2, height, z)], neon)


def towers(
    art: Art, plots: list[tuple[float, float, float, float]], roofed: bool = False, **properties: Any
) -> jetpy.Mesh:
    """`plots` are (x, z, width, height)."""
    quads = Quads()
    for number, plot in sorted(enumerate(plots), key=lambda item: (-item[1][1], -abs(item[1][0]))):
        tower(quads, *plot, number, roofed)
    return quads.mesh(art.towers, **properties)


def moon(art: Art, x: float, y: float, z: float, radius: float) -> jetpy.Mesh:
    return Quads().wall((x - radius, z), (x + radius, z), y - radius, y + radius).mesh(art.moon)


def searchlight(x: float, z: float, sweep: float, period: float) -> jetpy.Mesh:
    beam, dark, bright = Quads(), (0, 0, 0), (90, 110, 170)
    beam.pair([(0, 42, 0), (3, 42, 0), (0.2, 0, 0), (0, 0, 0)], (dark, dark, bright, bright))
    swing = jetpy.Track({0: (0, 0, sweep), period / 2: (0, 0, -sweep), period: (0, 0, sweep)}, "smooth", loop=period)
    return beam.mesh(BEAM, position=(x, 0, z), rotation=swing)


def bridge(art: Art) -> list[jetpy.Mesh]:
    """A cable-stayed span along the far bank."""
    steel, lamps = Quads(), Quads()
    for x, color in ((-13, PINK), (11, CYAN)):
        for reach in (-11, -8.5, -6, -3.5, 3.5, 6, 8.5, 11):
            top = 4.6 + 0.3 * abs(reach)
            steel.add(
                [(x - 0.07, top, 0), (x + 0.07, top, 0), (x + reach + 0.09, 1.3, 0), (x + reach - 0.09, 1.3, 0)], color
            )
        steel.add([(x - 0.12, 8.8, 0), (x + 0.12, 8.8, 0), (x + 0.4, 0, 0), (x - 0.4, 0, 0)], (200, 200, 250))
        lamps.wall((x - 0.8, 0), (x + 0.8, 0), 8.1, 9.7, glow_patch(RED))
    steel.wall((-50, 0), (50, 0), 0.85, 1.3, (12, 10, 28)).wall((-50, 0), (50, 0), 1.3, 1.42, AMBER)
    for x in range(-42, 43, 3):
        lamps.wall((x - 0.7, 0), (x + 0.7, 0), 0.9, 2.3, glow_patch(AMBER))
    return [steel.mesh(), lamps.mesh(art.glow)]


def riverside(art: Art) -> jetpy.Group:
    """The skyline, whose bank is at z = 0, over water."""
    random = np.random.default_rng(3)
    plots = []
    for z, spacing, tallest in ((46, 7.5, 29), (26, 8.5, 25), (8, 7, 11)):
        for x in np.arange(-42 - z / 2, 43 + z / 2, spacing):
            height = tallest * random.uniform(0.55, 1) * (0.4 + 0.6 * np.exp(-(((x + 2) / 26) ** 2)))
            plots.append((x + random.uniform(-1, 1), z, random.uniform(3.8, 5.4), height))
    hologram = Quads().wall((-4, 0), (4, 0), -4, 4).mesh(art.hologram, billboard=True)
    water = Quads().floor(-90, 90, -70, 0, (8, 10, 34)).mesh(jetpy.Material(water=22, alpha=165, fog=False))
    return jetpy.Group(
        moon(art, 30, 32, 70, 22),
        searchlight(-16, 36, 24, 11),
        searchlight(13, 36, -20, 8),
        towers(art, plots),
        [hologram.copy(position=(x, y, 6), scale=size) for x, y, size in ((-21, 13, 0.9), (2, 14, 0.6), (24, 10, 0.7))],
        bridge(art),
        water,
        sort="none",
    )


def downtown(art: Art) -> jetpy.Group:
    """Blocks of towers and glowing avenues, to be seen from above."""
    random = np.random.default_rng(5)
    plots, avenues = [], Quads().floor(-200, 200, -10, 200, (12, 10, 30))
    for z in range(10, 91, 10):
        avenues.floor(-90, 90, z - 5.4, z - 4.6, (190, 50, 130))
        for x in range(-15 - z // 20 * 10, 16 + z // 20 * 10, 10):
            plots.append(
                (
                    x,
                    z,
                    random.uniform(4.2, 5.4),
                    random.uniform(5, 12) + 14 * random.random() * np.exp(-((x / 18) ** 2)),
                )
            )
    for x in range(-40, 41, 10):
        avenues.floor(x - 0.5, x + 0.5, -10, 130, (255, 150, 60))
    return jetpy.Group(moon(art, -26, 52, 150, 40), avenues.mesh(HAZY), towers(art, plots, roofed=True), sort="none")
