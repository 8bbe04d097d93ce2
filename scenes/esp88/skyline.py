"""The city from afar, as a miniature. It is always seen from -Z, so its towers are put in order once."""

from typing import Any

import numpy as np

import jetpy

from .art import GLOWS, Art, glow_patch
from .painting import AMBER, CYAN, PINK, RED, VIOLET, WHITE, Color
from .quads import Patch, Quads

TEXELS = 4.4  # to a unit of length
ATLAS_WIDTH, ATLAS_HEIGHT, STRIP = 392, 128, 24
Plot = tuple[float, float, float, float]  # x, z, width and height
BEAM = jetpy.Material(blend="add", cull="none")


def swatch(color: Color | None) -> Patch:
    """A plain patch of the towers' texture: a neon colour, or the roof's."""
    v = (12 if color is None else GLOWS.index(color) + 0.5) / 16
    return 0.99, v, 0.99, v


def tower(quads: Quads, plot: Plot, number: int, hazy: bool, roofed: bool) -> None:
    """A shaft and a narrower crown, trimmed with neon unless it stands in the haze."""
    x, z, width, height = plot
    neon = swatch((PINK, CYAN, AMBER, VIOLET, CYAN)[number % 5])
    shoulder = height * (1, 0.88, 0.76)[number % 3]
    tiers = [(width / 2, 0, shoulder), (width / 3, shoulder, height)][: 1 + (shoulder < height)]
    for half, bottom, top in tiers if roofed else tiers[::-1]:
        west, east, south, north = x - half, x + half, z - half, z + half
        sides = ((west, north), (west, south), 4), ((east, south), (east, north), 4), ((west, south), (east, south), 0)
        if roofed:
            quads.floor(west, east, south, north, swatch(None), y=top)
        for left, right, shade in sides[2:] if hazy and not roofed else sides:
            u = (number % 4 + shade + 8 * hazy) * STRIP
            texels = (
                u,
                ATLAS_HEIGHT - top * TEXELS,
                u + min(round(2 * half * TEXELS), STRIP),
                ATLAS_HEIGHT - bottom * TEXELS,
            )
            quads.wall(left, right, bottom, top, np.divide(texels, (ATLAS_WIDTH, ATLAS_HEIGHT) * 2))
            if top == height and number % 4 and not hazy:
                quads.wall(left, right, top - 0.22, top, neon)
        if number % 4 == 0 and not hazy:
            quads.wall((x - 0.1, south), (x + 0.1, south), bottom + 0.3 * (top - bottom), top, neon)
    if number % 3 == 2:
        quads.add([(x, height + 3, z), (x, height + 3, z), (x + 0.2, height, z), (x - 0.2, height, z)], neon)


def towers(art: Art, plots: list[Plot], haze: float, roofed: bool = False, **properties: Any) -> jetpy.Mesh:
    """Those beyond z = `haze` are paler."""
    quads = Quads()
    for number, plot in sorted(enumerate(plots), key=lambda item: (-item[1][1], -abs(item[1][0]))):
        tower(quads, plot, number, plot[1] > haze, roofed)
    return quads.mesh(art.towers, sort="none", **properties)


def outline(z: float, reach: int, tallest: float, color: Color) -> jetpy.Mesh:
    """The farthest towers, which are only shapes."""
    shapes, step = Quads(), reach // 14
    for x, share in zip(range(-reach, reach, step), np.random.default_rng(1).uniform(0.25, 1, 99), strict=False):
        shapes.wall((x, z), (x + step, z), 0, tallest * share, color)
    return shapes.mesh()


def stars(z: float) -> jetpy.Emitter:
    box = (1.6 * z, 0.4 * z, 0)
    return jetpy.Emitter(
        position=(0, 0.6 * z, z), box=box, count=40, life=20, velocity=(0, 0, 0), color=(190, 180, 240)
    )


def street_end(art: Art, **properties: Any) -> jetpy.Mesh:
    plots: list[Plot] = [(-6.5, 3, 4.6, 16), (-1.2, 8, 4.6, 24), (3.4, 4, 4, 13), (8, 6, 5, 20), (-3, 0, 4, 8)]
    return towers(art, plots, haze=-1, scale=2.2, **properties)


def moon(art: Art, x: float, y: float, z: float, radius: float) -> jetpy.Mesh:
    return Quads().wall((x - radius, z), (x + radius, z), y - radius, y + radius).mesh(art.moon)


def searchlight(x: float, z: float, sweep: float, period: float) -> jetpy.Mesh:
    beam, dark, bright = Quads(), (0, 0, 0), (90, 110, 170)
    beam.pair([(0, 42, 0), (3, 42, 0), (0.2, 0, 0), (0, 0, 0)], (dark, dark, bright, bright))
    swing = jetpy.Track({0: (0, 0, sweep), period / 2: (0, 0, -sweep), period: (0, 0, sweep)}, "smooth", loop=period)
    return beam.mesh(BEAM, position=(x, 0, z), rotation=swing)


def bridge(art: Art) -> list[jetpy.Mesh]:
    """A cable-stayed span along the far bank."""
    steel, lamps = Quads().wall((-50, 0), (50, 0), 0, 0.85, (26, 14, 52)), Quads()
    for x, color in ((-13, PINK), (11, CYAN)):
        for reach in (-11, -8.5, -6, -3.5, 3.5, 6, 8.5, 11):
            top = 4.6 + 0.3 * abs(reach)
            steel.add(
                [(x - 0.07, top, 0), (x + 0.07, top, 0), (x + reach + 0.09, 1.3, 0), (x + reach - 0.09, 1.3, 0)], color
            )
        steel.add([(x - 0.12, 8.8, 0), (x + 0.12, 8.8, 0), (x + 0.4, 0, 0), (x - 0.4, 0, 0)], (200, 200, 250))
        lamps.wall((x - 0.8, 0), (x + 0.8, 0), 8.1, 9.7, glow_patch(RED))
    steel.wall((-50, 0), (50, 0), 0.85, 1.3, (12, 10, 28)).wall((-50, 0), (50, 0), 1.3, 1.42, AMBER)
    for x in range(-36, 37, 4):
        lamps.wall((x - 0.7, 0), (x + 0.7, 0), 0.9, 2.3, glow_patch(AMBER))
    return [steel.mesh(), lamps.mesh(art.glow)]


def riverside(art: Art) -> jetpy.Group:
    """The skyline, whose bank is at z = 0, over water."""
    random = np.random.default_rng(3)
    plots: list[Plot] = []
    for z, spacing, tallest in ((30, 8, 29), (16, 8.5, 27), (7, 9, 9)):
        for x in np.arange(-36 - z / 2, 37 + z / 2, spacing).tolist():
            height = tallest * random.uniform(0.65, 1) * (0.4 + 0.6 * np.exp(-(((x + 6) / 22) ** 2)))
            plots.append((x + random.uniform(-1, 1), z, random.uniform(4.2, 5.4), height))
    hologram = Quads().wall((-4, 0), (4, 0), -4, 4).mesh(art.hologram, billboard=True)
    bob = jetpy.Track({0: 0, 2: 0.5, 4: 0}, "smooth", loop=4)
    water = Quads().floor(-90, 90, -70, 0, (8, 10, 34)).mesh(jetpy.Material(water=30, alpha=175))
    return jetpy.Group(
        stars(90),
        moon(art, 31, 27, 60, 20),
        outline(50, 84, 15, (112, 44, 122)),
        searchlight(-19, 22, 22, 11),
        searchlight(6, 22, -18, 8),
        towers(art, plots, haze=20),
        hologram.copy(position=bob.map(lambda rise: (-20, 14 + rise, 5))),
        bridge(art),
        water,
        sort="none",
    )


def downtown(art: Art) -> jetpy.Group:
    """Blocks of towers and glowing avenues, to be seen from above."""
    random = np.random.default_rng(5)
    plots: list[Plot] = []
    ground = Quads().floor(-90, 90, -10, 56, (20, 14, 44))
    for z in range(12, 58, 9):
        ground.floor(-60, 60, z - 4.8, z - 4.2, (200, 50, 140))
        for x in range(-15 - z // 20 * 10, 16 + z // 20 * 10, 10):
            height = random.uniform(5, 9) + 17 * random.uniform(0.2, 1) * np.exp(
                -((x / 20) ** 2) - ((z - 42) / 22) ** 2
            )
            plots.append((x + random.uniform(-1, 1), z, random.uniform(4.6, 5.4), height))
    for x in range(-40, 41, 10):
        ground.floor(x - 0.7, x + 0.7, -10, 56, (110, 50, 50)).floor(x - 0.12, x + 0.12, -10, 56, AMBER)
    cars = [
        jetpy.Emitter(
            position=(x, 0, 30),
            box=(0, 0, 40),
            velocity=(0, 0, 8 * x),
            count=12,
            life=3,
            streak=0.3,
            width=3,
            color=color,
        )
        for x, color in ((-0.45, WHITE), (0.45, RED))
    ]
    return jetpy.Group(
        stars(200),
        moon(art, -18, 46, 200, 42),
        outline(190, 182, 9, (104, 42, 120)),
        Quads().floor(-170, 170, 56, 190).mesh(art.suburbs),
        ground.mesh(),
        cars,
        towers(art, plots, haze=45, roofed=True),
        sort="none",
    )
