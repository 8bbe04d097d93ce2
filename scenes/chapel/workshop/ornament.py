"""Stone, marble, wood and tile, and the ornaments that recur round the chapel."""

from dataclasses import replace

import numpy as np

from .canvas import (
    Canvas,
    Pigment,
    box,
    chance,
    diamond,
    disc,
    foil,
    fold,
    leaf,
    mix,
    noise,
    pick,
    pointed_arch,
    repeat,
    rgb,
    star,
)

LIMESTONE, SANDSTONE, IVORY = "#e8dfc8", "#b08a70", "#f0e8d8"
GOLD, RUBY, LAPIS, TEAL = "#f0bc4c", "#8c2834", "#213f8f", "#1f8a8a"
PORPHYRY, SERPENTINE, SLATE = "#7c3038", "#35735c", "#34343f"
OAK, DARK_OAK = "#b07c4c", "#63391f"
BLOCKS = ("#d4ccb4", "#c8c0a6", "#dcd4be", "#bdb6a0", "#d0c6b0", "#d6c8a6", "#b8b6a8")


def weather(canvas: Canvas, strength: float = 1.0) -> None:
    """Blotches and grain."""
    x, y = canvas.x, canvas.y
    grain = noise(x * 0.45 / canvas.texel, y * 0.45 / canvas.texel, seed=3)
    lumps = noise(7 * x, 9 * y, 3, seed=5)
    canvas.tone(1 + strength * (0.04 * noise(1.3 * x, 1.1 * y, 2) + 0.03 * lumps + 0.018 * grain))
    canvas.relief[canvas.index] += strength * 0.0022 * lumps * canvas.cover


def ashlar(canvas: Canvas, course: float = 0.36, length: float = 0.78) -> None:
    row = canvas.y / course
    column = canvas.x / length + 0.5 * np.floor(row) + 0.3 * chance(0, row)
    joint = np.minimum(abs(repeat(row, 1)) * course, abs(repeat(column, 1)) * length)
    joint += 0.003 * noise(14 * canvas.x, 14 * canvas.y, 2)
    luck = chance(column, row, 1)
    bedding = 1 + 0.03 * noise(2 * canvas.x + 40 * luck, 22 * canvas.y + 6 * (luck - 0.5) * canvas.x, 2)
    stone = pick(BLOCKS, luck * len(BLOCKS)) * bedding[:, None]
    canvas.paint(stone, relief=0.009 * np.clip(joint / 0.03, 0, 1))
    canvas.paint("#8f7d66", joint - 0.007)


def marble(canvas: Canvas, ground: Pigment, slab: np.ndarray | float = 0.0) -> np.ndarray:
    """Veined colour, whose pattern breaks wherever `slab` changes."""
    x, y = canvas.x + 31 * slab, canvas.y + 17 * slab
    cloud = noise(2.2 * x, 2.2 * y, 4, seed=7)
    vein = np.exp(-14 * abs(np.sin(2.1 * x + 1.3 * y + 1.1 * cloud)))
    return rgb(ground) * (1 + 0.045 * cloud - 0.15 * vein)[:, None]


def wood(canvas: Canvas, ground: Pigment = OAK, board: float = 0.24) -> np.ndarray:
    """Boards whose grain runs along x."""
    luck = chance(0, canvas.y / board, 4)
    x, y = canvas.x + 50 * luck, canvas.y
    rings = np.sin(70 * y + 7 * noise(0.9 * x, 5 * y, 2, seed=2))
    shade = 0.9 + 0.2 * luck + 0.06 * rings + 0.09 * noise(1.5 * x, 26 * y, 2, seed=9)
    return rgb(ground) * shade[:, None] ** (1.0, 1.15, 1.25)


def star_tiles(canvas: Canvas, size: float) -> None:
    """Glazed stars and crosses between white straps."""
    x, y = repeat(canvas.x, size), repeat(canvas.y, size)
    shape = np.minimum(box(x, y, 0.354 * size, 0.354 * size), diamond(x, y, 0.5 * size))
    glaze = 0.85 + 0.3 * chance(2 * canvas.x / size, 2 * canvas.y / size, 6)
    canvas.paint(rgb(TEAL) * glaze[:, None], relief=0.0)
    canvas.paint(rgb(LAPIS) * glaze[:, None], shape)
    canvas.paint(IVORY, abs(shape) - 0.02 * size, 0.003)
    along, across = fold(x, y, 8)
    canvas.paint(GOLD, leaf(along - 0.17 * size, across, 0.12 * size, 0.042 * size))
    canvas.paint("#c8502e", disc(x, y, 0.06 * size))
    canvas.paint(GOLD, diamond(abs(x) - size / 2, abs(y) - size / 2, 0.08 * size))


def inlay(canvas: Canvas, size: float) -> None:
    """A strip of lozenges in coloured stone, centred on y = 0."""
    x = repeat(canvas.x, size)
    canvas.paint(IVORY, relief=0.0)
    canvas.paint(pick((PORPHYRY, SERPENTINE), canvas.x / size + 0.5), diamond(x, canvas.y, 0.5 * size))
    canvas.paint(GOLD, box(x, canvas.y, 0.13 * size, 0.13 * size))


def rosette(canvas: Canvas, radius: float, pigment: Pigment, petals: int = 8) -> None:
    canvas = canvas.inside(disc(canvas.x, canvas.y, 1.3 * radius))
    for turn, reach in ((0.5, 1.0), (0.0, 0.85)):
        along, across = fold(canvas.x, canvas.y, petals, turn)
        petal = leaf(along - 0.55 * reach * radius, across, 0.45 * reach * radius, 1.55 * radius / petals)
        canvas.carve(pigment, petal, 0.16 * radius, 0.35)
    canvas.carve(pigment, disc(canvas.x, canvas.y, 0.22 * radius), 0.22 * radius)


def vine(canvas: Canvas, half_height: float, pigment: Pigment, period: float | None = None) -> None:
    """A winding stem along y = 0, with a flower and two leaves in each bend."""
    half = (period or 4.4 * half_height) / 2
    phase = np.pi * canvas.x / half
    swing = 0.68 * half_height
    stem = (canvas.y - swing * np.cos(phase)) / np.hypot(1, swing * np.pi / half * np.sin(phase))
    x, y = repeat(canvas.x, half), canvas.y * np.where(np.round(canvas.x / half) % 2, -1, 1)
    side, rise = abs(x) - 0.68 * half_height, y + 0.62 * half_height
    sprig = leaf(0.85 * side - 0.5 * rise, 0.5 * side + 0.85 * rise, 0.4 * half_height, 0.15 * half_height)
    canvas.carve(pigment, sprig, 0.15 * half_height, 0.35)
    canvas.roll(pigment, stem, 0.1 * half_height)
    rosette(canvas.at(x, y + 0.15 * half_height), 0.6 * half_height, pigment, 6)


def quatrefoils(canvas: Canvas, size: float, frame: Pigment, grounds: tuple[str, ...]) -> None:
    """A row of pierced roundels along y = 0."""
    x, y = repeat(canvas.x, size), canvas.y
    canvas.paint(pick(grounds, canvas.x / size + 0.5), relief=0.0)
    canvas.carve(frame, -foil(x, y, 0.4 * size), 0.07 * size)
    canvas.roll(frame, disc(x, y, 0.46 * size), 0.04 * size)
    canvas.carve(GOLD, disc(x, y, 0.08 * size), 0.08 * size)


def column(canvas: Canvas, radius: float, bottom: float, top: float, shaft: Pigment) -> None:
    """A shaft along x = 0, with a moulded base and a gilded capital."""
    canvas = canvas.inside(box(canvas.x, canvas.y - (bottom + top) / 2, 3.5 * radius, (top - bottom) / 2))
    x, y = canvas.x, canvas.y
    polish = 0.3 * np.exp(-((x / radius - 0.3) ** 2) * 14)
    rounded = marble(canvas, shaft) * (1.15 - 0.6 * np.minimum((x / radius - 0.2) ** 2, 1))[:, None]
    canvas.roll(mix(rounded, IVORY, polish), x, radius)
    bell = np.clip((y - top) / (3 * radius) + 1, 0, 1)
    capital = np.maximum(abs(x) - radius * (1 + 0.7 * bell**2), top - 3 * radius - y)
    canvas.carve(mix("#a87428", GOLD, 0.6 + 0.6 * np.cos(7 * x / (radius * (1 + bell)))), capital, 0.6 * radius)
    for height, reach in ((bottom + 0.4 * radius, 1.7), (bottom + 1.2 * radius, 1.35), (top - 0.35 * radius, 1.9)):
        canvas.carve(LIMESTONE, box(x, y - height, reach * radius, 0.4 * radius), 0.4 * radius)


def arcade(canvas: Canvas, bay: float, height: float, stone: Pigment = LIMESTONE) -> None:
    """Blind arches that stand on y = 0, one centred on x = 0, round niches of red and blue sown with gold."""
    x, y = repeat(canvas.x, bay), canvas.y
    half = 0.42 * bay
    spring = height - 1.48 * half - 0.14 * bay
    opening = pointed_arch(x, y - spring, half)
    canvas.paint(pick((LAPIS, RUBY), canvas.x / bay + 0.5), relief=0.0)
    pitch = max(bay / 4.5, 7 * canvas.texel)
    canvas.paint(GOLD, star(repeat(x + np.round(y / pitch) * pitch / 2, pitch), repeat(y, pitch), 0.3 * pitch, 4))
    canvas.shadow(-opening, 0.22 * bay, 0.5)
    cusps = np.minimum(disc(abs(x) - 0.42 * half, np.maximum(y - spring, 0), 0.55 * half), y - spring + 0.1 * half)
    cusps = np.minimum(cusps, leaf(y - spring - 0.66 * half, x, 0.7 * half, 0.45 * half))
    canvas.carve(stone, -np.maximum(cusps, opening), 0.04 * bay)
    head = canvas.at(x, y - spring).inside(spring - y)
    head.roll(stone, pointed_arch(head.x, head.y, half) - 0.04 * bay, 0.04 * bay)
    pier = abs(x) - bay / 2
    canvas.paint(SERPENTINE, disc(pier, y - height + 0.22 * bay, 0.15 * bay), 0.0)
    rosette(canvas.at(pier, y - height + 0.22 * bay), 0.13 * bay, GOLD, 6)
    column(canvas.at(pier, y), 0.055 * bay, 0, spring, SERPENTINE)


def starry_sky(canvas: Canvas, pitch: float) -> None:
    canvas.paint(mix("#24479c", "#3564bd", 0.5 + 0.4 * noise(canvas.x, canvas.y, 3)), relief=0.0)
    x = repeat(canvas.x + np.round(canvas.y / pitch) * pitch / 2, pitch)
    canvas.paint(GOLD, star(x, repeat(canvas.y, pitch), 0.24 * pitch, 6), glow=0.3)


def candle(canvas: Canvas, height: float) -> None:
    """A lit candle on a brass stem. The flame is at the origin, and the foot `height` below it."""
    canvas = canvas.inside(box(canvas.x, canvas.y + height / 2, 0.3, height / 2 + 0.3))
    x, y = canvas.x, canvas.y
    halo = np.exp(-np.hypot(x, 0.8 * y) / 0.07)
    replace(canvas, cover=canvas.cover * np.minimum(1.6 * halo, 1)).paint("#ffb050", glow=1.5)
    knops = 0.014 + 0.025 * np.cos((y + 0.4) * 2 * np.pi / (height - 0.4)) ** 8
    canvas.carve(GOLD, box(x, y + (height + 0.4) / 2, 0, (height - 0.4) / 2) - knops, 0.02)
    canvas.carve(IVORY, box(x, y + 0.235, 0.028, 0.165), 0.02)
    canvas.carve(GOLD, leaf(x, y + 0.41, 0.1, 0.022), 0.02)
    canvas.paint("#fff0c8", leaf(y, x, 0.08, 0.03), glow=9.0)
