"""An endless street. The cars stay near the origin, and the buildings roll past them and come round again."""

from itertools import pairwise
from math import floor
from typing import Any

import numpy as np

import jetpy

from .art import SIGNS, Art, glow_patch
from .painting import AMBER, CYAN, PINK, WHITE
from .quads import HAZY, Quads

LOT, LOTS = 16, 12
LENGTH = LOT * LOTS
SHOP_HEIGHT, FLOOR, PAVEMENT = 4.8, 3.0, 2.2
DARK = (0.002, 0.002, 0.003, 0.003)  # an unlit corner of a sign
ASPHALT = (14, 12, 30)
# The order of drawing.
GROUND, PUDDLES, MIRROR, SHEEN, MARKINGS, SHADOWS, WALLS, SIGNAGE, CARS, RAIN = range(-8, 2)


def rolling(odometer: jetpy.Track, start: float, period: float, direction: int = -1) -> jetpy.Track:
    """The position of something that is at z = `start` when the odometer reads 0, wrapped to ± half a `period`."""
    keys = []
    for (early, before), (late, after) in pairwise(zip(odometer.times, odometer.values, strict=True)):
        before, after = (reading + direction * start + period / 2 for reading in (before, after))
        keys.append((early, before % period))
        for lap in range(floor(before / period) + 1, floor(after / period) + 1):
            moment = early + (late - early) * (lap * period - before) / (after - before)
            keys += [(moment, period), (moment, 0)]
        keys.append((late, after % period))
    return jetpy.Track((time, (0, 0, direction * (passed - period / 2))) for time, passed in keys)


def building(art: Art, number: int, **properties: Any) -> jetpy.Mesh:
    """One lot, with its front on x = 0 and the street towards +X."""
    style, word = (number + number // 4) % 4, (number + number // LOTS * 3) % len(SIGNS)
    half, floors = LOT / 2, (8, 5, 7, 4, 8, 6, 5)[number % 7]
    roof = SHOP_HEIGHT + FLOOR * floors
    walls = Quads().wall((0, -half), (0, half), SHOP_HEIGHT, roof, (0, 1 - floors / 8, 1, 1))
    eaves = SHOP_HEIGHT + FLOOR * 4
    if floors > 4:
        gable = (0, 1 - floors / 8, 0.75, 0.5)
        walls.wall((-12, -half), (0, -half), eaves, roof, gable).wall((0, half), (-12, half), eaves, roof, gable)
    front = Quads().wall((0, -half), (0, half), 0, SHOP_HEIGHT)
    wet_front = Quads().wall((0, -half), (0, half), -1.7 * SHOP_HEIGHT, 0, (0, 1, 1, 0))

    text, color, _ = SIGNS[word]
    bottom = 4.2 + number % 3 * 0.7
    signs = Quads().blade(0.2, 1.95, -half + 0.3, bottom, bottom + len(text) + 1)
    signs.blade(PAVEMENT - 0.3, PAVEMENT - 0.18, 0, 0, 5.4, DARK).blade(
        PAVEMENT - 0.3, PAVEMENT + 0.9, 0, 5.3, 5.42, DARK
    )
    lamp = (AMBER, WHITE)[number % 2]
    halo = Quads().blade(PAVEMENT - 0.2, PAVEMENT + 1.8, 0, 4.3, 6.3, glow_patch(lamp))
    streaks = Quads().blade(0, 2.2, -half + 0.3, -13, -0.5, glow_patch(color, streak=True))
    streaks.blade(PAVEMENT + 0.2, PAVEMENT + 1.4, 0, -9, -1, glow_patch(lamp, streak=True))

    lot = walls.mesh(art.facades[number * 3 % 4], group=WALLS, **properties)
    lot.add(
        front.mesh(art.shops[style]),
        wet_front.mesh(art.puddles[style], group=PUDDLES, sort="none"),
        streaks.mesh(art.glow, group=PUDDLES, sort="none"),
        signs.mesh(art.signs[word], group=SIGNAGE),
        halo.mesh(art.glow, group=SIGNAGE, bias=1),
    )
    return lot


def street(art: Art, odometer: jetpy.Track, half_width: jetpy.Track, **properties: Any) -> jetpy.Group:
    """Two rows of shops, `half_width` from the centre line, that have rolled as far as the `odometer` says."""
    road = Quads().floor(-12, 12, -20, 20, ASPHALT).mesh(group=GROUND)
    far_road = Quads().floor(-12, 12, 20, 140, ASPHALT).floor(-12, 12, -140, -20, ASPHALT).mesh(HAZY, group=GROUND)
    sheen = Quads().floor(-12, 12, -40, 40, (22, 16, 48)).mesh(jetpy.Material(alpha=90, fog=False), group=SHEEN)
    dashes = Quads()
    for z in range(-48, 48, 8):
        for x in (-3.6, 0, 3.6):
            dashes.floor(x - 0.07, x + 0.07, z, z + 3, (190, 150, 90) if x == 0 else (110, 110, 160))
    town = jetpy.Group(
        road, far_road, sheen, dashes.mesh(group=MARKINGS, position=rolling(odometer, 0, 8)), **properties
    )

    for side, neon in ((-1, PINK), (1, CYAN)):
        row = jetpy.Group(position=half_width.map(lambda x: (side * x, 0, 0)), rotation=(0, 90 + 90 * side, 0))  # noqa: B023
        kerb = Quads().floor(PAVEMENT - 0.2, PAVEMENT, -90, 90, (40, 36, 72))
        kerb.floor(PAVEMENT, PAVEMENT + 0.05, -90, 90, np.multiply(neon, 0.6))
        row.add(kerb.mesh(HAZY, group=MARKINGS))
        for lot in range(LOTS):
            place = rolling(odometer, lot * LOT + 4 * side, LENGTH, direction=side)
            row.add(building(art, lot + LOTS * (side > 0), position=place))
        town.add(row)
    return town


def rain(center: Any, wind: float = 0, count: int = 110) -> jetpy.Emitter:
    """A shower round `center`, through which the camera drives at `wind` metres a second."""
    return jetpy.Emitter(
        position=np.add(center, (0, 3, wind * 0.2)),
        box=(14, 4, 14),
        velocity=(-1.5, -13, -wind),
        count=count,
        life=0.4,
        streak=0.035,
        width=1,
        color=(170, 190, 255),
        material=jetpy.Material(alpha=120, blend="add", fog=False),
        group=RAIN,
        sort="none",
    )


def spray(**properties: Any) -> jetpy.Emitter:
    """Drops thrown up from the road."""
    drops = {"count": 26, "life": 0.3, "gravity": 9, "streak": 0.02, "width": 1.5, "color": (190, 200, 255)}
    material = jetpy.Material(alpha=150, blend="add", fog=False)
    return jetpy.Emitter(material=material, **(drops | properties))
