"""Paints the walls, window recesses, roof and floors."""

import numpy as np

from . import plan
from .canvas import Canvas, box, chance, convex, diamond, disc, foil, fold, pick, pointed_arch, repeat, star
from .ornament import (
    DARK_OAK,
    GOLD,
    IVORY,
    LAPIS,
    LIMESTONE,
    OAK,
    PORPHYRY,
    RUBY,
    SANDSTONE,
    SERPENTINE,
    SLATE,
    arcade,
    ashlar,
    candle,
    column,
    inlay,
    marble,
    quatrefoils,
    rosette,
    star_tiles,
    starry_sky,
    vine,
    weather,
    wood,
)

FLAME_HEIGHT = 2.3
ALTAR_WALL_CANDLES = (-4.5, -3.5, 3.5, 4.5)
CHANCEL_CANDLES = (-0.5, 1.5)
REAR_CANDLES = (-3.0, 3.0)


def _dado(canvas: Canvas) -> None:
    """Tiles between a plinth and a moulding that is level with the sills."""
    star_tiles(canvas.band(0.14, 0.82), 0.34)
    canvas.carve("#7d7268", canvas.y - 0.14, 0.03)
    inlay(canvas.band(0.82, 0.92), 0.1)
    canvas.roll(LIMESTONE, canvas.y - 0.955, 0.04)


def _frieze(canvas: Canvas) -> None:
    quatrefoils(canvas.band(5.5, 5.92), 0.42, LIMESTONE, (RUBY, LAPIS))
    for height in (5.48, 5.95):
        canvas.roll(LIMESTONE, canvas.y - height, 0.045)


def _blind_arcade(canvas: Canvas, bottom: float, height: float, candles: tuple[float, ...]) -> None:
    """Metre-wide niches, centred on the candles."""
    niches = canvas.at(canvas.x - candles[0], canvas.y - bottom)
    arcade(niches.inside(abs(niches.y - height / 2) - height / 2), 1.0, height)
    for level in (bottom, bottom + height):
        canvas.roll(LIMESTONE, canvas.y - level, 0.05)
    for place in candles:
        candle(canvas.at(canvas.x - place, canvas.y - FLAME_HEIGHT), FLAME_HEIGHT - bottom - 0.07)


def side_wall(canvas: Canvas) -> None:
    """x is the world's z."""
    ashlar(canvas)
    _frieze(canvas)
    chancel = canvas.inside(-2.0 - canvas.x)
    _blind_arcade(chancel, 1.3, 2.2, CHANCEL_CANDLES)
    scroll = chancel.band(3.55, 3.95)
    scroll.paint(SERPENTINE, relief=0.0)
    vine(scroll, 0.19, GOLD, 1.0)
    chancel.roll(LIMESTONE, chancel.y - 3.98, 0.04)
    canvas.carve(LIMESTONE, box(canvas.x + 2.08, canvas.y, 0.1, 4.02), 0.04)

    for middle in plan.WINDOWS:
        surround = canvas.at(canvas.x - middle, canvas.y).inside(box(canvas.x - middle, canvas.y - 3.3, 1.5, 2.3))
        distance, side = convex(abs(surround.x), surround.y, plan.OPENING)
        block = np.where(surround.y < 3.7, surround.y / 0.3375 - 0.963, 3 * side + 1)
        stones = pick((LIMESTONE, SANDSTONE), block) * (0.94 + 0.1 * chance(block, surround.x + middle))[:, None]
        surround.carve(stones, distance - 0.24, 0.025)
        surround.paint("#8f7d66", np.maximum(distance - 0.24, abs(repeat(block, 1)) * 0.25 - 0.004), 0.008)
        surround.roll(LIMESTONE, distance - 0.02, 0.04)
        surround.roll(GOLD, np.maximum(abs(distance - 0.26), 3.7 - surround.y), 0.022)
    for pier in (-11.5, -8.5, -5.5, -2.5):
        column(canvas.at(canvas.x - pier, canvas.y), 0.095, plan.SILL, 4.3, SERPENTINE)
        rosette(canvas.at(canvas.x - pier, canvas.y - 4.95), 0.24, GOLD)
    _dado(canvas)
    weather(canvas)


def altar_wall(canvas: Canvas) -> None:
    ashlar(canvas)
    starry_sky(canvas.inside(5.95 - canvas.y), 0.5)
    _frieze(canvas)
    _blind_arcade(canvas, 1.3, 2.2, ALTAR_WALL_CANDLES)
    _gable_trim(canvas)
    distance, side = convex(canvas.x, canvas.y - plan.ROSE_HEIGHT, plan.dodecagon(plan.ROSE_RADIUS))
    canvas.carve(pick((LIMESTONE, SANDSTONE), 4 * side + 0.5), distance - 0.42, 0.03)
    canvas.roll(LIMESTONE, distance - 0.03, 0.06)
    canvas.roll(GOLD, distance - 0.44, 0.04)
    weather(canvas)


def _gable_trim(canvas: Canvas) -> None:
    below_roof = (plan.RIDGE - abs(canvas.x) - canvas.y) * 0.7071
    verge = canvas.at((canvas.y - abs(canvas.x)) * 0.7071, below_roof).inside(6.0 - canvas.y)
    inlay(verge.band(0.0, 0.3), 0.3)
    verge.roll(GOLD, verge.y - 0.32, 0.035)


def rear_wall(canvas: Canvas) -> None:
    ashlar(canvas)
    starry_sky(canvas.inside(5.95 - canvas.y), 0.5)
    _frieze(canvas)
    _gable_trim(canvas)
    _blind_arcade(canvas.inside(1.5 - abs(canvas.x)), 1.05, 2.4, REAR_CANDLES)
    _dado(canvas)
    x, y = canvas.x, canvas.y
    portal = pointed_arch(x, y - 3.3, 1.25)
    canvas.paint(RUBY, portal, 0.0)
    rosette(canvas.at(x, y - 4.55), 0.4, GOLD, 12)
    canvas.carve(LIMESTONE, box(x, y, 1.25, plan.PORCH_HEIGHT + 0.12), 0.04)
    canvas.carve(pick((LIMESTONE, SANDSTONE), y / 0.3), abs(portal - 0.12) - 0.16, 0.04)
    rosette(canvas.at(x, y - 8.0), 1.1, GOLD, 12)
    weather(canvas)


def porch_wall(canvas: Canvas) -> None:
    ashlar(canvas)
    _dado(canvas)
    weather(canvas)


def porch_ceiling(canvas: Canvas) -> None:
    starry_sky(canvas, 0.5)


def door(canvas: Canvas) -> None:
    x, y = canvas.x, canvas.y
    canvas.paint(wood(canvas.at(y, x), OAK, 0.2))
    canvas.paint(DARK_OAK, abs(repeat(x, 0.2)) - 0.008)
    strap = repeat(y - 0.7, 1.1)
    curls = abs(disc(abs(x) - 0.35, abs(strap) - 0.17, 0.15)) - 0.018
    canvas.carve(SLATE, np.minimum(curls, box(abs(x) - 0.55, strap, 0.4, 0.035)), 0.02)
    canvas.roll(GOLD, disc(abs(x) - 0.15, y - 1.3, 0.08), 0.018)
    canvas.paint(SLATE, abs(x) - 0.012)
    canvas.carve(LIMESTONE, -pointed_arch(x, y - 2.6, 0.88), 0.06)


def reveal(canvas: Canvas, length: float) -> None:
    """x runs along the wall's edge, and y from there towards the glass."""
    canvas.paint(marble(canvas, "#e4dccb", chance(canvas.x / 0.45, 0)))
    canvas.paint("#a89a84", abs(repeat(canvas.x, 0.45)) - 0.003, -0.004)
    scroll = canvas.band(0.2, 0.46)
    scroll.paint("#aaa08e", relief=0.0)
    vine(scroll, 0.12, IVORY, length / max(round(length / 0.54), 1))
    for depth, radius in ((0.03, 0.04), (0.185, 0.014), (0.475, 0.014), (0.63, 0.03)):
        canvas.roll(LIMESTONE, canvas.y - depth, radius)
    weather(canvas, 0.6)


def sill(canvas: Canvas, length: float) -> None:
    x, y = canvas.x - length / 2, canvas.y
    canvas.paint(marble(canvas, "#e8e2d4"))
    panel = box(x, y - 0.36, 0.8, 0.2)
    canvas.paint(marble(canvas, "#bcb4a4"), panel, -0.01)
    canvas.shadow(abs(panel), 0.03, 0.3)
    roundels = canvas.at(repeat(x + 0.2, 0.4), y - 0.36).inside(panel)
    roundels.roll(IVORY, disc(roundels.x, roundels.y, 0.175), 0.016)
    rosette(roundels, 0.14, IVORY)
    canvas.roll(IVORY, panel, 0.012)
    canvas.roll(LIMESTONE, y - 0.025, 0.035)
    canvas.carve(IVORY, disc(repeat(x, 0.06), y - 0.1, 0.024), 0.024, 0.35)
    canvas.roll(LIMESTONE, y - 0.63, 0.03)
    weather(canvas, 0.5)


def ceiling(canvas: Canvas) -> None:
    """x is the world's z, and y runs up the slope."""
    starry_sky(canvas, 0.59)
    rafter, purlin = repeat(canvas.x + 2.5, 1.5), repeat(canvas.y, 2.357)
    beams = np.minimum(abs(rafter), abs(purlin)) - 0.09
    canvas.paint(RUBY, beams - 0.06)
    canvas.carve(OAK, beams, 0.08)
    canvas.carve(GOLD, foil(rafter, purlin, 0.24), 0.08)


def arch_face(canvas: Canvas) -> None:
    distance, side = convex(abs(canvas.x), canvas.y, np.array([*plan.INTRADOS, *(plan.INTRADOS[-2::-1] * (-1, 1))]))
    canvas.paint(marble(canvas, LIMESTONE))
    along = canvas.at(2.5 * side, distance)
    scroll = along.band(0.45, 2.0)
    scroll.paint(RUBY, relief=0.0)
    scroll.paint(GOLD, star(repeat(scroll.x, 0.5), repeat(scroll.y + 0.55, 0.45), 0.14, 4))
    canvas.carve(pick((LIMESTONE, SANDSTONE), 8 * side), distance - 0.42, 0.04)
    canvas.roll(GOLD, distance - 0.44, 0.035)
    weather(canvas)


def arch_soffit(canvas: Canvas, length: float) -> None:
    canvas.paint(pick((LIMESTONE, SANDSTONE), 8 * np.clip(canvas.x / length, 0, 0.999)))
    weather(canvas)


def _paving(canvas: Canvas, size: float) -> None:
    """Pale slabs laid on the diagonal, which show coloured light well."""
    a, b = (canvas.x + canvas.y) / size, (canvas.x - canvas.y) / size
    slab = chance(a, b, 2)
    ground = pick(("#ddd5c6", "#b9aea0"), np.floor(a) + np.floor(b)) * (0.95 + 0.08 * slab)[:, None]
    joint = np.minimum(abs(repeat(a, 1)), abs(repeat(b, 1))) * size * 0.7071
    canvas.paint(marble(canvas, ground, slab), relief=0.003 * np.clip(joint / 0.02, 0, 1))
    canvas.paint("#857a6c", joint - 0.004)
    canvas.paint(SLATE, diamond(repeat(a, 1), repeat(b, 1), 0.11) * size * 0.7071)


def nave_floor(canvas: Canvas) -> None:
    _paving(canvas, 1.0)
    inlay(canvas.at(canvas.y, abs(canvas.x)).band(4.62, 4.86), 0.24)
    aisle = canvas.inside(abs(canvas.x) - 1.1)
    x, y = aisle.x, repeat(aisle.y + 4, 1.7)
    radius = np.hypot(x, y)
    aisle.paint(marble(aisle, "#d8cdb8"), relief=0.0)
    aisle.paint(marble(aisle, "#7f9c88"), np.maximum(diamond(abs(x) - 0.85, abs(y) - 0.85, 0.52), 0.87 - radius))
    aisle.paint(marble(aisle, IVORY), radius - 0.8)
    inlay(aisle.at(np.arctan2(x, y) * 0.15 * 28 / (2 * np.pi), radius).band(0.6, 0.75), 0.15)
    aisle.paint(SLATE, abs(abs(radius - 0.675) - 0.11) - 0.012)
    for turn, pigment, reach in ((0.5, "#c9a060", 0.46), (0.0, PORPHYRY, 0.55)):
        along, across = fold(x, y, 8, turn)
        aisle.paint(marble(aisle, pigment), (along - reach) * 0.24 + across * 0.97)
    aisle.paint(GOLD, radius - 0.09)
    border = canvas.at(canvas.y, abs(canvas.x))
    inlay(border.band(0.9, 1.1), 0.2)
    canvas.paint(SLATE, abs(abs(abs(canvas.x) - 1.0) - 0.115) - 0.015)
    weather(canvas, 0.4)


def dais_floor(canvas: Canvas) -> None:
    _paving(canvas, 0.7)
    canvas.carve(marble(canvas, "#e2dacb"), canvas.y - plan.RISERS[-1] - 0.3, 0.01, 0.3)
    weather(canvas, 0.4)


def tread(canvas: Canvas) -> None:
    canvas.paint(marble(canvas, "#e2dacb", chance(canvas.x / 1.25, canvas.y)))
    canvas.paint("#958a7a", abs(repeat(canvas.x, 1.25)) - 0.005)
    weather(canvas, 0.4)


def riser(canvas: Canvas) -> None:
    y = canvas.y
    canvas.paint(marble(canvas, "#d4cab8"))
    strip = canvas.band(0.05, 0.15)
    strip.paint(LAPIS)
    strip.paint(GOLD, diamond(repeat(strip.x, 0.25), strip.y, 0.055))
    canvas.shadow(0.2 - y, 0.07, 0.6)
    canvas.paint(IVORY, 0.2 - y, 0.0)
