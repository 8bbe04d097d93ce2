"""The designs of the six lancets and the rose. A lancet is 1.6 m wide, and rises 3.7 m from y = 0."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from . import plan
from .glazing import LEAD_COLOR, Glazing, curve, toward

RUBY, SCARLET, ORANGE, AMBER, LEMON = "#e8143c", "#f5402a", "#ff8418", "#ffb820", "#ffe862"
LIME, GREEN, PINE, JADE, AQUA = "#a4dc38", "#2cb84c", "#0f8050", "#14c0a0", "#6ce4ec"
AZURE, COBALT, NAVY, VIOLET, MAGENTA = "#2ca0f4", "#1c58fa", "#2028cc", "#8440e0", "#e03cb0"
PINK, PEARL, UMBER = "#ff94b8", "#fff6e0", "#9c5424"

OVERHANG = 0.02
"""The glass runs this far behind the stone."""
LANCET_LOW, LANCET_HIGH = plan.GLASS.min(axis=0) - OVERHANG, plan.GLASS.max(axis=0) + OVERHANG
ROSE_REACH = float(plan.dodecagon(plan.ROSE_GLASS_RADIUS).max()) + OVERHANG
ACROSS = np.linspace(-0.9, 0.9, 60)


def _below(glazing: Glazing, color: str, heights: np.ndarray, broken: bool = True) -> None:
    glazing.piece(color, [*np.stack([ACROSS, heights], axis=1), (0.9, -0.1), (-0.9, -0.1)], broken)


def _halo(glazing: Glazing, center: tuple[float, float], rings: dict[float, str]) -> None:
    """Rings from the outside in, each cut radially."""
    for ring, (radius, color) in enumerate(rings.items()):
        count = 2 * round(4 + 7 * radius)
        for start in np.arange(count) + ring % 2 / 2:
            glazing.sector(color, center, (0, radius), (start * 360 / count, (start + 1) * 360 / count))


def _bird(glazing: Glazing, center: tuple[float, float], size: float, body: str, wing: str) -> None:
    """It flies to the right, or to the left if `size` is negative."""

    def at(x: float, y: float) -> np.ndarray:
        return np.array([center[0] + size * x, center[1] + abs(size) * y])

    for y in (-0.55, -0.35, -0.15):
        glazing.leaf(wing, at(-0.3, -0.1), at(-1.25, y), 0.11 * abs(size))
    glazing.piece(AMBER, [at(0.7, 0.36), at(1.0, 0.24), at(0.7, 0.16)])
    glazing.leaf(body, at(-0.65, -0.2), at(0.7, 0.25), 0.27 * abs(size), 0.1 * np.sign(size))
    glazing.disc(body, at(0.58, 0.27), 0.19 * abs(size))
    for x, y in ((-0.85, 0.45), (-0.7, 0.8), (-0.4, 1.05), (0.0, 1.15)):
        glazing.leaf(wing, at(0.15, 0.0), at(x, y), 0.14 * abs(size))
    glazing.disc(LEAD_COLOR, at(0.63, 0.3), 0.015 * abs(size))


def tree_of_life(glazing: Glazing) -> None:
    _halo(
        glazing, (0, 1.0), {2.9: NAVY, 2.3: COBALT, 1.7: AZURE, 1.2: MAGENTA, 0.95: SCARLET, 0.72: ORANGE, 0.5: LEMON}
    )
    _below(glazing, JADE, 0.92 + 0.09 * np.sin(4 * ACROSS + 1))
    _below(glazing, COBALT, 0.68 + 0.08 * np.sin(4 * ACROSS + 3.5))
    _below(glazing, GREEN, 0.42 + 0.1 * np.cos(3 * ACROSS))
    limbs = [curve((0, 1.9), (0, 3.25))]
    for side in (-1, 1):
        for start, end in ((1.3, (0.52, 1.95)), (1.7, (0.5, 2.45)), (2.2, (0.33, 2.95))):
            limbs.append(curve((0, start), (side * end[0], end[1]), 0.14 * side))
    for limb in limbs:
        glazing.ribbon(UMBER, limb, np.linspace(0.045, 0.018, 25))
    glazing.ribbon(UMBER, curve((0, 0.42), (0, 2.2), 0.015), 0.045 + 0.13 * np.linspace(1, 0, 25) ** 4, True)
    for limb in limbs:
        heading = np.degrees(np.arctan2(*(limb[-1] - limb[-6])))
        for step, turn in ((12, -65), (13, 70), (18, -60), (19, 60), (24, -45), (24, 45), (24, 0)):
            color = str(glazing.random.choice([LIME, GREEN, LIME, JADE]))
            glazing.leaf(color, limb[step], toward(limb[step], 0.27, heading + turn), 0.062, 0.06, vein=True)
    for number, limb in enumerate(limbs):
        glazing.disc((AMBER, SCARLET, ORANGE)[number % 3], limb[22], 0.065)
    for x, y, color in ((-0.46, 0.42, RUBY), (0.46, 0.42, MAGENTA), (-0.17, 0.28, AMBER), (0.19, 0.27, SCARLET)):
        glazing.flower(color, LEMON, (x, y), 0.2, 6, 40 * x)


def voyage(glazing: Glazing) -> None:
    sun = (0, 2.62)
    for ray in range(24):
        for reach, colors in ((2.2, (MAGENTA, SCARLET)), (1.15, (SCARLET, ORANGE)), (0.75, (ORANGE, AMBER))):
            glazing.sector(colors[ray % 2], sun, (0, reach), (15 * ray, 15 * ray + 15), reach > 2)
    for angle in range(0, 360, 30):
        glazing.leaf(LEMON, toward(sun, 0.15, angle), toward(sun, 0.64, angle), 0.06, 0.08)
    glazing.disc(AMBER, sun, 0.3)
    glazing.flower(PEARL, LEMON, sun, 0.27, 12)
    _below(glazing, NAVY, 1.3 + 0 * ACROSS)
    glazing.ribbon(UMBER, curve((0, 1.0), (0, 2.08)), 0.022)
    for number, (left, right) in enumerate(pairwise(np.linspace(-1, 1, 6))):
        edges = [curve((0.4 * x, 1.3), (0.31 * x, 1.95), 0.12) for x in (left, right)]
        glazing.piece((PEARL, AZURE)[number % 2], [*edges[0], *edges[1][::-1]])
    for color, drop in ((AMBER, 0.0), (UMBER, 0.08), (RUBY, 0.16)):
        glazing.leaf(color, (-0.62 + drop / 2, 1.42 - drop), (0.62 - drop / 2, 1.42 - drop), 0.08, 0.2)
    for row, color in enumerate((AZURE, COBALT, JADE, AZURE, VIOLET)):
        crests = 1.05 - 0.2 * row - 0.15 * abs(np.sin(7.5 * ACROSS + 1.6 * row))
        _below(glazing, AQUA, crests, False)
        _below(glazing, color, crests - 0.05)


def night(glazing: Glazing) -> None:
    moon = (0, 2.6)
    _halo(glazing, moon, {2.2: MAGENTA, 1.45: VIOLET, 1.1: NAVY, 0.8: COBALT, 0.56: AZURE})
    glazing.disc(LEMON, moon, 0.4, True)
    glazing.disc(COBALT, (0.14, 2.68), 0.3)
    for x, y in ((0.15, 2.68), (0, 3.3), (-0.47, 2.0), (0.45, 1.9), (-0.02, 1.8), (-0.5, 2.95), (0.5, 2.98)):
        glazing.star(PEARL, (x, y), 0.13, 6)
    for color, x, peak in ((AZURE, 0.42, 1.45), (COBALT, -0.3, 1.6)):
        glazing.piece(color, [(x - 0.8, 0.6), (x, peak), (x + 0.8, 0.6)], True)
        glazing.piece(PEARL, np.add([(-0.22, -0.27), (0, 0), (0.22, -0.27), (0.07, -0.2), (0, -0.32)], (x, peak)))
    _below(glazing, JADE, 0.7 + 0.06 * np.sin(5 * ACROSS))
    glazing.ribbon(AMBER, curve((0.1, 0.7), (-0.05, 0), 0.2), np.linspace(0.04, 0.3, 25), True)
    for x in (-0.47, 0.5):
        for y, half in ((0.2, 0.24), (0.42, 0.19), (0.64, 0.14)):
            glazing.piece(GREEN if half < 0.2 else PINE, [(x - half, y), (x, y + 0.38), (x + half, y)])


def peacock(glazing: Glazing) -> None:
    _halo(glazing, (0, 2.5), {2.7: VIOLET, 1.5: MAGENTA, 1.05: RUBY, 0.75: ORANGE, 0.5: AMBER})
    root = (0, 2.35)
    for row, reach in enumerate((2.05, 1.72, 1.4, 1.08, 0.78)):
        count = (4, 5, 4, 3, 2)[row]
        for place in sorted(np.arange(count) - (count - 1) / 2, key=lambda place: -abs(place)):
            angle = 180 + np.degrees(place * 0.29 / reach)
            eye = toward(root, reach, angle)
            glazing.leaf((GREEN, JADE)[row % 2], toward(eye, -0.62, angle), toward(eye, 0.3, angle), 0.17, vein=True)
            glazing.leaf((AMBER, ORANGE)[row % 2], toward(eye, -0.21, angle), toward(eye, 0.17, angle), 0.11)
            glazing.disc(AQUA, eye, 0.078)
            glazing.disc(NAVY, toward(eye, -0.015, angle), 0.045)
    for side in (-1, 1):
        for x, y in ((0.42, 1.85), (0.3, 1.75), (0.17, 1.72)):
            glazing.leaf(AZURE, (0.05 * side, 2.42), (side * x, y), 0.075, -0.12 * side, vein=True)
    glazing.leaf(COBALT, (0, 1.75), (0, 2.6), 0.17)
    glazing.ribbon(COBALT, curve((0, 2.3), (0.03, 2.88), -0.1), np.linspace(0.12, 0.05, 25), True)
    for angle in (-45, -15, 15):
        glazing.leaf(JADE, (0.04, 2.92), toward((0.04, 2.92), 0.32, angle), 0.035)
    glazing.piece(PEARL, [(0.12, 2.93), (0.28, 2.85), (0.11, 2.84)])
    glazing.disc(AZURE, (0.06, 2.89), 0.085)
    glazing.disc(LEAD_COLOR, (0.08, 2.9), 0.008)


def dove_and_lilies(glazing: Glazing) -> None:
    _halo(glazing, (0, 2.6), {2.9: VIOLET, 2.1: NAVY, 1.5: COBALT, 1.0: AZURE, 0.66: AMBER, 0.56: RUBY})
    _bird(glazing, (0.06, 2.48), 0.44, PEARL, PEARL)
    blooms = (
        (-0.38, 1.55, ORANGE),
        (0.36, 1.62, PINK),
        (0.0, 1.12, LEMON),
        (-0.42, 0.72, MAGENTA),
        (0.42, 0.78, SCARLET),
    )
    for x, y, _ in blooms:
        glazing.ribbon(GREEN, curve((0.3 * x, 0), (x, y), -0.15 * x), 0.022)
    for x, y in ((-0.66, 1.25), (0.66, 1.3), (-0.2, 0.9), (0.22, 0.92), (-0.68, 0.4), (0.68, 0.42), (0, 0.62)):
        glazing.leaf(LIME if y < 0.91 else GREEN, (0.15 * x, 0), (x, y), 0.07, -0.18 * x, vein=True)
    for x, y, color in blooms:
        glazing.flower(color, AMBER, (x, y), 0.27, 6, 50 * x)


def medallions(glazing: Glazing) -> None:
    for row in range(-1, 32):
        for column in range(-4, 5):
            center = (0.24 * (column + row % 2 / 2), 0.12 * row)
            glazing.piece((COBALT, AZURE)[row % 2], toward(center, 0.12, np.arange(0, 360, 90)))
    for y, ground, petal in ((0.68, RUBY, AMBER), (1.78, GREEN, PEARL), (2.82, MAGENTA, LEMON)):
        for angle in range(0, 360, 90):
            glazing.disc(AMBER, toward((0, y), 0.27, angle), 0.29, True)
        for angle in range(0, 360, 90):
            glazing.disc(ground, toward((0, y), 0.27, angle), 0.235, True)
        glazing.flower(ORANGE, ground, (0, y), 0.4, 8, 22.5)
        glazing.flower(petal, COBALT, (0, y), 0.44, 8)
    for x in (-0.5, 0.5):
        for y in (1.23, 2.3):
            glazing.flower(SCARLET, LEMON, (x, y), 0.15, 4)


LANCETS = {"left": (tree_of_life, voyage, night), "right": (peacock, dove_and_lilies, medallions)}


def lancet(design: Callable[[Glazing], None], size: tuple[int, int], seed: int) -> np.ndarray:
    foot = np.array([0, plan.GLASS[0, 1]])
    glazing = Glazing(tuple(LANCET_LOW - foot), tuple(LANCET_HIGH - foot), size, seed)
    design(glazing)
    outer = plan.GLASS - foot
    middle = (outer.min(axis=0) + outer.max(axis=0)) / 2
    for colors, length, insets in (((RUBY, COBALT), 0.18, (0.03, 0.11)), ((AMBER, LEMON, ORANGE), 0.3, (-0.1, 0.035))):
        edges = [
            middle + (outer - middle) * (1 - inset / middle[1] * np.array([middle[1] / 0.8, 1.2])) for inset in insets
        ]
        count = 0
        for a, b in pairwise([*range(len(outer)), 0]):
            steps = round(float(np.hypot(*(outer[b] - outer[a]))) / length) + 1
            outside, inside = (np.linspace(edge[a], edge[b], steps) for edge in edges)
            for i in range(steps - 1):
                glazing.piece(colors[count % len(colors)], [outside[i], outside[i + 1], inside[i + 1], inside[i]])
                count += 1
    return glazing.finish(0.19)


def rose(size: tuple[int, int]) -> np.ndarray:
    """The upper right quarter of the great window, which is mirrored into the other three."""
    glazing = Glazing((0, 0), (ROSE_REACH, ROSE_REACH), size, seed=12)
    hub = (0, 0)
    _halo(glazing, hub, {2.8: AMBER, 2.52: RUBY, 2.4: COBALT})
    for angle in range(-15, 120, 30):
        center = toward(hub, 2.12, angle)
        glazing.disc(LEAD_COLOR, center, 0.45)
        for start in range(0, 360, 30):
            glazing.sector(PEARL, center, (0, 0.41), (angle + start, angle + start + 30))
        glazing.disc(AZURE, center, 0.36, True)
        glazing.flower(GREEN, LEMON, center, 0.34, 6, angle + 30)
        glazing.flower((SCARLET, MAGENTA)[angle // 30 % 2], LEMON, center, 0.34, 6, angle)
        glazing.leaf(JADE, toward(hub, 1.15, angle), toward(hub, 1.68, angle), 0.09, vein=True)
    reach = np.linspace(0, 1, 40)
    swell = np.sin(np.pi * reach**1.5).clip(0) ** 0.75
    for angle in range(0, 120, 30):
        odd = angle // 30 % 2
        glazing.flower(AQUA, AMBER, toward(hub, 2.36, angle), 0.15, 4, angle)
        for color, inset in ((LEAD_COLOR, 0.0), (AMBER, 0.035), ((RUBY, COBALT)[odd], 0.09)):
            spine = toward(hub, 0.5 + 2 * inset + (1.62 - 4 * inset) * reach, angle)
            glazing.ribbon(color, spine, (0.36 - inset) * swell, color != LEAD_COLOR)
        for turn in (-28, 28, 0):
            base = toward(hub, 0.95, angle)
            glazing.leaf(LIME, base, toward(base, 0.36, angle + turn), 0.05, turn / -300, vein=True)
        glazing.flower((AQUA, AMBER)[odd], LEMON, toward(hub, 1.52, angle), 0.22, 8, angle)
        glazing.disc(PEARL, toward(hub, 1.81, angle), 0.045)
    glazing.disc(LEAD_COLOR, hub, 0.8)
    _halo(glazing, hub, {0.76: AQUA, 0.69: SCARLET})
    glazing.flower(ORANGE, AMBER, hub, 0.68, 12, 15)
    glazing.flower(LEMON, AMBER, hub, 0.66, 12)
    glazing.disc(AMBER, hub, 0.27)
    glazing.flower(PEARL, LEMON, hub, 0.26, 12, 15)
    return glazing.finish(0.17)
