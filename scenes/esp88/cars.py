"""The coupe, the traffic and the police. Each faces +Z, and its parts are added from the inside out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import jetpy

from .art import Art, glow_patch
from .painting import BLUE, CYAN, RED, WHITE, Color
from .quads import PLAIN, Quads
from .street import CARS, PUDDLES, SHADOWS

AXLE, TRACK, RADIUS, SILL = 1.38, 0.84, 0.35, 0.17
BLACK, GLASS, TAIL_LIGHT = (8, 8, 16), (52, 66, 104), (255, 70, 64)
# A body is lofted through sections of (z, half width, shoulder height), and a cabin of (z, half width, roof height).
COUPE = (
    (-2.2, 0.88, 0.88),
    (-1.8, 0.98, 0.91),
    (-1.0, 0.98, 0.89),
    (0, 0.93, 0.83),
    (1.0, 0.96, 0.84),
    (1.8, 0.94, 0.74),
    (2.15, 0.84, 0.6),
    (2.35, 0.62, 0.48),
)
COUPE_CABIN = (
    (-1.95, 0.6, 0.95),
    (-1.2, 0.72, 1.13),
    (-0.6, 0.76, 1.23),
    (0.1, 0.76, 1.22),
    (0.6, 0.74, 1.06),
    (1.15, 0.62, 0.87),
)
SALOON = (-2.2, 0.88, 0.92), (1.8, 0.94, 0.88), (2.3, 0.8, 0.66)
SALOON_CABIN = (-1.6, 0.76, 0.95), (-1.0, 0.8, 1.42), (0.3, 0.8, 1.42), (1.05, 0.76, 0.92)
ARCH = np.array([(-0.43, SILL), (-0.37, 0.56), (-0.16, 0.73), (0.16, 0.73), (0.37, 0.56), (0.43, SILL)])


def loft(half: NDArray[Any]) -> jetpy.Mesh:
    """A skin over (sections, points, 3), each running from the right-hand edge in towards x = 0, and its left twin."""
    points = np.concatenate([half, half[:, ::-1] * (-1, 1, 1)], axis=1)
    sections, around, _ = points.shape
    first = (np.arange(sections - 1)[:, None] * around + np.arange(around - 1)).reshape(-1, 1)
    faces = first + np.array((0, 1, around + 1, around + 1, around, 0))
    return jetpy.Mesh(points.reshape(-1, 3), faces.reshape(-1, 3))


def body(sections: Any, arches: bool) -> jetpy.Mesh:
    stations, widths, heights = np.transpose(sections)
    cutouts = np.vstack([ARCH - (AXLE, 0), ARCH + (AXLE, 0)])
    z = np.sort([stations[0], 0, *stations[-2:], *cutouts[:, 0]]) if arches else stations
    width, height = np.interp(z, stations, widths), np.interp(z, stations, heights)
    profile = [
        (0.97 * width, 0 * z + SILL),
        (width, height - 0.1),
        (0.88 * width, height),
        (0.4 * width, height + 0.05),
    ]
    half = np.stack([np.stack([x, y, z], axis=1) for x, y in profile], axis=1)
    # The normals are those of the uncut skin, so that reflections run straight past the wheels.
    normals = loft(half).vertex_normals()
    if arches:
        half[:, 0, 1] = np.minimum(np.interp(z, *cutouts.T), half[:, 1, 1])
    return loft(half).update(normals=normals)


def cabin(sections: Any, sill: float) -> jetpy.Mesh:
    half = [[(w, sill, z), (0.76 * w, h - 0.04, z), (0.66 * w, h - 0.012, z)] for z, w, h in sections]
    skin = loft(np.array(half))
    return skin.update(normals=skin.vertex_normals())


def shell(art: Art, skin: jetpy.Mesh, top: jetpy.Mesh, roof: range, color: Any) -> list[jetpy.Mesh]:
    """The body, then the cabin: glass, but for its pillars and the sections in `roof`."""
    section, strip = np.divmod(np.arange(len(top.faces)) // 2, 5)
    painted = (strip % 2 == 1) | ((strip == 2) & np.isin(section, roof))
    glazed = top.copy(material=art.paint, face_colors=np.where(painted[:, None], color, GLASS))
    return [skin.copy(material=art.paint.copy(color=color)), glazed]


def wheel(segments: int, spokes: bool) -> tuple[Quads, Quads]:
    """A tyre and its rim, with the rim towards +X."""
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    circle = np.stack([0 * angles, np.cos(angles), np.sin(angles)], axis=1)
    outer, inner = np.array((0.12, 0, 0)), np.array((-0.16, 0, 0))
    tyre, rim = Quads(), Quads()
    for a, b in zip(circle * RADIUS, circle[1:] * RADIUS, strict=False):
        tyre.add([a + inner, b + inner, b + outer, a + outer], (16, 16, 26))
    for a, b, c in zip(circle[::2], circle[1::2], circle[2::2], strict=False):
        tyre.add([outer, *(outer + RADIUS * p for p in (a, b, c))], (24, 24, 36))
        tyre.add([inner, *(inner + RADIUS * p for p in (c, b, a))], BLACK)
        rim.add([outer, *(outer + 0.26 * p for p in (a, b, c))], (120, 235, 255) if spokes else (84, 88, 124))
    if spokes:
        for a, b, c in zip(circle[::2], circle[1::2], circle[2::2], strict=False):
            rim.add([outer, *(outer + 0.235 * p for p in (a, b, c))], (14, 16, 32))
        for a in circle[:-1:2]:
            aside = 0.03 * np.cross(a, (1, 0, 0))
            rim.add(
                [outer + aside, outer + 0.24 * a + aside / 2, outer + 0.24 * a - aside / 2, outer - aside],
                (170, 182, 220),
            )
    return tyre, rim


def chassis() -> Quads:
    """The floor pan, and the dark that shows through the wheel arches."""
    pan = Quads().add([(-0.86, SILL, -2.2), (0.86, SILL, -2.2), (0.8, SILL, 2.2), (-0.8, SILL, 2.2)], (16, 16, 34))
    return pan.pair([(0.62, 0.8, -1.95), (0.62, 0.7, 1.9), (0.62, SILL, 1.9), (0.62, SILL, -1.95)], BLACK)


def ends(sections: Any) -> Quads:
    """Dark panels that close a body's tail and nose."""
    panels = Quads()
    for (z, width, height), facing in ((sections[0], 1), (sections[-1], -1)):
        w = width * facing
        panels.add(
            [(-w, height - 0.1, z), (w, height - 0.1, z), (0.97 * w, SILL, z), (-0.97 * w, SILL, z)], (20, 18, 40)
        )
        panels.add(
            [(-0.88 * w, height, z), (0.88 * w, height, z), (w, height - 0.1, z), (-w, height - 0.1, z)], (30, 28, 58)
        )
        panels.add(
            [(-0.4 * w, height + 0.05, z), (0.4 * w, height + 0.05, z), (0.88 * w, height, z), (-0.88 * w, height, z)],
            (70, 70, 120),
        )
    return panels


def lamps(art: Art, front: float, rear: float) -> tuple[jetpy.Mesh, jetpy.Group]:
    """The glows of lamps at these heights, and what the car casts on the road."""
    halos, streaks = Quads(), Quads()
    for x in (-0.62, 0.62):
        halos.wall((x + 0.5, 2.36), (x - 0.5, 2.36), front - 0.26, front + 0.26, glow_patch(WHITE))
        halos.wall((x - 0.5, -2.22), (x + 0.5, -2.22), rear - 0.26, rear + 0.26, glow_patch(RED))
        streaks.wall((x + 0.35, 2.3), (x - 0.35, 2.3), -2.2, -0.1, glow_patch(WHITE, streak=True))
        streaks.wall((x - 0.4, -2.2), (x + 0.4, -2.2), -2.2, -0.1, glow_patch(RED, streak=True))
    shadow = Quads().floor(-0.98, 0.98, -2.15, 2.15, (6, 5, 14)).mesh(group=SHADOWS)
    return halos.mesh(art.glow), jetpy.Group(shadow, streaks.mesh(art.glow, group=SHADOWS), sort="none")


class Coupe:
    """`roll` is how far its wheels have turned and `fold` how far they have hinged down, in degrees."""

    def __init__(self, art: Art, roll: jetpy.Track, fold: jetpy.Track) -> None:
        tyre, rim = (part.mesh() for part in wheel(10, spokes=True))
        jet = Quads().wall((0.14, -0.6), (0.14, 0.6), -0.6, 0.6, glow_patch(CYAN))
        lit = fold.map(lambda angle: 255 * angle / 90)
        thrust = jet.mesh(art.glow.copy(cull="none"), alpha=lit)
        tyres, rims = [], []
        for side in (-1, 1):
            hinge = fold.map(lambda angle: (0, 0, -angle))
            for z in (-AXLE, AXLE):
                place = fold.map(lambda angle: (TRACK + 0.2 * angle / 90, RADIUS - 0.2 * angle / 90, z))  # noqa: B023
                spin = rim.copy(rotation=roll.map(lambda angle: (angle, 0, 0)))
                tyres.append(jetpy.Group(tyre.copy(position=place, rotation=hinge), scale=(side, 1, 1)))
                rims.append(jetpy.Group(jetpy.Group(spin, thrust, position=place, rotation=hinge), scale=(side, 1, 1)))

        trim = ends(COUPE)
        trim.wall((-0.84, -2.2), (0.84, -2.2), 0.7, 0.79, RED).wall(
            (-0.8, -2.2), (0.8, -2.2), 0.735, 0.76, (255, 190, 170)
        )
        trim.wall((-0.72, -2.2), (0.72, -2.2), SILL, 0.4, BLACK).wall(
            (-0.2, -2.2), (0.2, -2.2), 0.48, 0.6, (130, 140, 180)
        )
        trim.pair([(0.36, 0.33, -2.2), (0.64, 0.33, -2.2), (0.6, 0.25, -2.2), (0.4, 0.25, -2.2)], CYAN)
        trim.wall((0.55, 2.35), (-0.55, 2.35), 0.22, 0.38, BLACK).wall((0.55, 2.35), (-0.55, 2.35), 0.41, 0.44, CYAN)
        trim.pair([(0.76, 0.615, 2.13), (0.42, 0.61, 2.21), (0.36, 0.565, 2.29), (0.66, 0.545, 2.25)], (240, 250, 255))
        trim.pair([(0.93, 0.25, -0.92), (0.92, 0.25, 0.92), (0.92, 0.21, 0.92), (0.93, 0.21, -0.92)], CYAN)
        trim.pair([(0.97, 0.72, -0.88), (0.94, 0.68, -0.3), (0.945, 0.42, -0.7), (0.955, 0.38, -0.88)], BLACK)
        halos, self.on_road = lamps(art, 0.56, 0.75)
        paint = shell(art, body(COUPE, arches=True), cabin(COUPE_CABIN, 0.87), range(2, 3), (255, 255, 255))
        self.solid = jetpy.Group(chassis().mesh(), tyres, rims, paint, trim.mesh())
        self.halos = halos


class Traffic:
    """Saloons that share their geometry."""

    def __init__(self, art: Art) -> None:
        self.art, self.skin, self.top = art, body(SALOON, arches=False), cabin(SALOON_CABIN, 0.92)
        tyre, rim = wheel(8, spokes=False)
        self.tyres, trim = Quads(), ends(SALOON)
        for z in (-AXLE, AXLE):
            self.tyres.blade(-0.94, -0.66, z, 0, 0.4, BLACK).blade(0.66, 0.94, z, 0, 0.4, BLACK)
            for corners, look in zip(tyre.corners[8::2] + rim.corners, tyre.looks[8::2] + rim.looks, strict=True):
                trim.pair(np.add(corners, (0.82, RADIUS, z)), look)
        trim.pair([(0.36, 0.8, -2.2), (0.84, 0.8, -2.2), (0.84, 0.66, -2.2), (0.36, 0.7, -2.2)], TAIL_LIGHT)
        trim.pair([(0.76, 0.6, 2.3), (0.4, 0.58, 2.3), (0.4, 0.48, 2.3), (0.76, 0.48, 2.3)], (240, 250, 255))
        self.under, self.trim = self.tyres.mesh(), trim.mesh()
        self.lamps = lamps(art, 0.54, 0.74)

    def saloon(self, color: Color, **properties: Any) -> jetpy.Group:
        paint = shell(self.art, self.skin, self.top, range(1, 2), color)
        return jetpy.Group(self.under, paint, self.trim, self.lamps, group=CARS, sort="together", **properties)

    def police(self, phase: float, **properties: Any) -> jetpy.Group:
        car = self.saloon((84, 96, 150), **properties)
        for x, color, offset in ((-0.32, RED, 0), (0.32, BLUE, 0.2)):
            car.add(Quads().blade(x - 0.3, x + 0.3, -0.3, 1.42, 1.54, color).mesh(PLAIN))
            flash = jetpy.Track({0: offset > 0, phase: offset == 0, phase + 0.2: offset > 0}, "step", loop=0.4)
            beacon = (
                Quads().blade(x - 1.3, x + 1.3, -0.3, 0.6, 2.4, glow_patch(color)).mesh(self.art.glow, visible=flash)
            )
            beacon.add(
                Quads()
                .blade(3 * x - 1, 3 * x + 1, 0, -5, -0.5, glow_patch(color, streak=True))
                .mesh(self.art.glow, group=PUDDLES)
            )
            car.add(beacon)
        return car
