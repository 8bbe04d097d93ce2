"""The coupe, the traffic and the police. A car's parts are added from the inside out, and sort together."""

from itertools import pairwise
from typing import Any

import numpy as np

import jetpy
from jetpy import Group, Track

from .art import Art, glow_patch
from .bodywork import AXLE, BLACK, RADIUS, SILL, TRACK, body, cabin, chassis, disc, ends, tyre
from .painting import BLUE, CYAN, RED, WHITE, Color
from .quads import Quads
from .street import CARS, MIRROR, SHADOWS, STREAKS

# Sections of (z, half width, height), from the tail forwards.
COUPE = (
    *((-2.2, 0.88, 0.88), (-1.8, 0.98, 0.91), (-1, 0.98, 0.89), (0, 0.93, 0.84)),
    *((1, 0.96, 0.85), (1.8, 0.94, 0.77), (2.15, 0.84, 0.62), (2.35, 0.62, 0.48)),
)
COUPE_CABIN = (
    *((-1.95, 0.6, 0.95), (-1.2, 0.72, 1.15), (-0.6, 0.76, 1.26)),
    *((0.1, 0.76, 1.25), (0.6, 0.74, 1.08), (1.15, 0.62, 0.89)),
)
SALOON = (-2.2, 0.88, 0.92), (1.8, 0.94, 0.88), (2.3, 0.8, 0.72)
SALOON_CABIN = (-1.6, 0.76, 0.95), (-1, 0.82, 1.42), (0.3, 0.82, 1.42), (1.05, 0.76, 0.92)
HEADLIGHT = (240, 250, 255)
ROLLING = Track({0: 0, 2: 1800}, loop=2)


def halos(art: Art) -> jetpy.Mesh:
    quads = Quads()
    for x in (-0.58, 0.58):
        quads.wall((x + 0.36, 2.3), (x - 0.36, 2.3), 0.38, 0.76, glow_patch(WHITE))
        quads.wall((x - 0.45, -2.22), (x + 0.45, -2.22), 0.55, 0.95, glow_patch(RED))
    return quads.mesh(art.glow, name="halos")


def on_road(art: Art) -> Group:
    """A car's shadow, and the streaks of its lamps on the wet road."""
    outline = (0.6, 2.3), (0.98, 1.8), (1.02, -1.8), (0.8, -2.2)
    shadow, streaks = Quads(), Quads()
    for (x0, z0), (x1, z1) in pairwise(outline):
        shadow.add([(-x0, 0, z0), (x0, 0, z0), (x1, 0, z1), (-x1, 0, z1)], (6, 5, 16))
    for x in (-0.6, 0.6):
        streaks.wall((x + 0.18, 2.3), (x - 0.18, 2.3), -1.1, -0.05, glow_patch(WHITE, streak=True))
        streaks.wall((x - 0.24, -2.2), (x + 0.24, -2.2), -1.1, -0.05, glow_patch(RED, streak=True))
    return Group(shadow.mesh(group=SHADOWS, lods=[(30, None)]), streaks.mesh(art.glow, group=STREAKS), sort="none")


def distant_saloon(color: Color) -> jetpy.Mesh:
    quads, paint, glass = Quads(), np.multiply(color, (0.5, 0.5, 0.66)), (20, 24, 52)
    quads.floor(-0.9, 0.9, -2.2, 2.3, np.multiply(color, 0.75), y=0.88)
    quads.pair([(0.9, 0.88, -2.2), (0.9, 0.88, 2.3), (0.9, 0.1, 2.3), (0.9, 0.1, -2.2)], paint)
    quads.pair([(0.6, 1.4, -1), (0.6, 1.4, 0.3), (0.8, 0.88, 1), (0.8, 0.88, -1.6)], glass)
    quads.floor(-0.6, 0.6, -1, 0.3, paint, y=1.4)
    for side, z, roof, base in ((1, -2.2, -1, -1.6), (-1, 2.3, 0.3, 1)):
        quads.add(
            [(-0.6 * side, 1.4, roof), (0.6 * side, 1.4, roof), (0.8 * side, 0.88, base), (-0.8 * side, 0.88, base)],
            glass,
        )
        quads.wall((-0.9 * side, z), (0.9 * side, z), 0.1, 0.88, paint * 0.6)
        quads.wall((-0.9 * side, z), (0.9 * side, z), 0, 0.36, BLACK)
        axle = side * AXLE
        quads.pair(
            [(0.9, 0.6, axle - 0.25), (0.9, 0.6, axle + 0.25), (0.9, 0, axle + 0.35), (0.9, 0, axle - 0.35)], BLACK
        )
    return quads.mesh()


def coupe_trim() -> Quads:
    trim, tail, nose = ends(COUPE, (160, 145, 290)), COUPE[0][0], COUPE[-1][0]
    for half, bottom, top, color in (
        (0.86, 0.64, 0.82, BLACK),
        (0.84, 0.7, 0.79, RED),
        (0.8, 0.735, 0.76, (255, 190, 170)),
        (0.72, SILL, 0.4, BLACK),
        (0.18, 0.47, 0.58, (150, 160, 200)),
    ):
        trim.wall((-half, tail), (half, tail), bottom, top, color)
    trim.wall((0.55, nose), (-0.55, nose), 0.2, 0.38, BLACK).wall((0.55, nose), (-0.55, nose), 0.41, 0.44, CYAN)
    trim.pair([(0.36, 0.33, tail), (0.64, 0.33, tail), (0.6, 0.25, tail), (0.4, 0.25, tail)], CYAN)
    trim.pair([(0.8, 0.66, 2.04), (0.38, 0.64, 2.17), (0.3, 0.55, 2.32), (0.68, 0.52, 2.27)], BLACK)
    trim.pair([(0.76, 0.62, 2.13), (0.42, 0.61, 2.22), (0.36, 0.565, 2.29), (0.67, 0.555, 2.24)], HEADLIGHT)
    trim.pair([(0.93, 0.25, -0.92), (0.92, 0.25, 0.92), (0.92, 0.21, 0.92), (0.93, 0.21, -0.92)], CYAN)
    return trim.pair([(0.97, 0.72, -0.88), (0.94, 0.68, -0.3), (0.945, 0.42, -0.7), (0.955, 0.38, -0.88)], BLACK)


class Garage:
    """Makes cars that share their geometry."""

    def __init__(self, art: Art) -> None:
        self.art, self.halos, self.on_road = art, halos(art), on_road(art)
        self.chassis, self.tyre = chassis().mesh(), tyre(12).mesh(lods=[(9, tyre(6).mesh())])
        self.rim = Quads().wall((0.12, -0.28), (0.12, 0.28), -0.28, 0.28).mesh(art.rim)
        frame, glass = cabin(COUPE_CABIN, 0.88, roof=2)
        self.shell = (
            body(COUPE, arches=True).update(material=art.paint, lods=[(20, body(COUPE[::2] + COUPE[-1:]))]),
            frame.update(material=art.paint),
            glass.update(material=art.glass),
            coupe_trim().mesh(name="trim"),
        )
        self.wet_paint = art.tinted_paint((130, 116, 160))
        self.saloon_skins = body(SALOON), *cabin(SALOON_CABIN, 0.92, roof=1)

    def thruster(self, lit: Track) -> jetpy.Mesh:
        """The glow of a wheel whose rim faces +X, and the flame that it throws that way."""
        quads, flame = Quads().wall((0.13, -0.5), (0.13, 0.5), -0.5, 0.5, glow_patch(CYAN)), glow_patch(CYAN, True)
        quads.wall((-0.15, 0.42), (-0.15, -0.42), -0.42, 0.42, glow_patch(CYAN))
        for y, z in ((0.3, 0), (0, 0.3)):
            corners = [(0.05, y, z), (0.05, -y, -z), (1, -0.7 * y, -0.7 * z), (1, 0.7 * y, 0.7 * z)]
            quads.add(corners, flame).add([corners[index] for index in (1, 0, 3, 2)], flame)
        return quads.mesh(self.art.glow, alpha=lit)

    def wheels(self, roll: Track, fold: Track) -> tuple[Group, Group]:
        """Four tyres and four rims. All tyres are dark, so any rim may be drawn after any tyre."""
        hinge = fold.map(lambda share: (0, 0, -90 * share))
        hub = fold.map(lambda share: (TRACK + 0.3 * share, RADIUS - 0.3 * share, 0))
        face = [self.rim.copy(rotation=roll.map(lambda angle: (angle, 0, 0)))]
        if max(fold.values):
            face.append(self.thruster(Track({fold.end - 1.5: 0, fold.end: 255})))

        def four(part: jetpy.Node) -> Group:
            hinged = part.copy(position=hub, rotation=hinge)
            return Group(
                Group(hinged, position=(0, 0, z), scale=(side, 1, 1)) for side in (-1, 1) for z in (-AXLE, AXLE)
            )

        return four(self.tyre), four(Group(face))

    def coupe(self, roll: Track, fold: Track, **properties: Any) -> Group:
        """Its wheels turn by `roll` degrees and hinge down by `fold`, 0..1."""
        tyres, rims = self.wheels(roll, fold)
        parts = self.chassis, tyres, rims, self.shell, self.halos
        return Group(parts, group=CARS, sort="together", name="coupe", **properties)

    def reflected(self, coupe: Group) -> tuple[Group, Group]:
        """It and a copy under the road. Painting that darker costs less than a translucent floor."""
        image = coupe.instance(group=MIRROR, sort="none", name="")
        image.remove(image.find("halos"))
        image.find("trim").material = jetpy.Material((124, 112, 140))
        for part in image.children:
            if getattr(part, "material", None) is self.art.paint:
                part.material = self.wet_paint
        return coupe, Group(image, scale=(1, -1, 1), name="reflection")

    def driving(self, **properties: Any) -> tuple[Group, Group]:
        """The coupe on its wheels, and its reflection."""
        return self.reflected(self.coupe(ROLLING, Track({0: 0}), **properties))

    def saloon(self, color: Color, **properties: Any) -> Group:
        tyres, trim = Quads(), ends(SALOON, color)
        for z in (-AXLE, AXLE):
            tyres.blade(-0.94, -0.66, z, 0, 0.4, BLACK).blade(0.66, 0.94, z, 0, 0.4, BLACK)
            for radius, shade in ((RADIUS, BLACK), (0.21, (110, 116, 160))):
                for corners in disc((0.94, RADIUS, z), radius, 8):
                    trim.pair(corners, shade)
        trim.wall((-0.86, -2.2), (0.86, -2.2), SILL, 0.42, BLACK).wall((0.36, 2.3), (-0.36, 2.3), 0.3, 0.6, BLACK)
        trim.pair([(0.32, 0.81, -2.2), (0.84, 0.81, -2.2), (0.84, 0.67, -2.2), (0.32, 0.7, -2.2)], (255, 60, 56))
        trim.pair([(0.76, 0.62, 2.3), (0.4, 0.61, 2.3), (0.4, 0.51, 2.3), (0.76, 0.51, 2.3)], HEADLIGHT)
        paint = self.art.tinted_paint(color)
        skins = [
            skin.copy(material=coat)
            for skin, coat in zip(self.saloon_skins, (paint, paint, self.art.glass), strict=True)
        ]
        parts = [part.update(lods=[(24, None)]) for part in (tyres.mesh(), *skins)]
        parts.append(trim.mesh(lods=[(22, distant_saloon(color)), (70, None)]))
        return Group(parts, self.halos, self.on_road, group=CARS, sort="together", **properties)

    def police(self, **properties: Any) -> Group:
        car = self.saloon((96, 116, 210), name="police", **properties)
        doors = [(0.92, 0.8, -0.85), (0.935, 0.79, 0.85), (0.91, 0.24, 0.85), (0.89, 0.24, -0.85)]
        bar = Quads().blade(-0.56, -0.03, -0.3, 1.41, 1.53, RED).blade(0.03, 0.56, -0.3, 1.41, 1.53, BLUE)
        car.add(bar.pair(doors, (176, 184, 226)).mesh())
        for x, color in ((-0.3, RED), (0.3, BLUE)):
            beacon = Quads().blade(x - 0.75, x + 0.75, -0.3, 1.1, 1.85, glow_patch(color))
            flash = Track({0: x < 0, 0.2: x > 0}, "step", loop=0.4)
            lamp = car.add(beacon.mesh(self.art.glow, visible=flash))
            streak = Quads().blade(x - 0.25, x + 0.25, -0.3, -2.4, -1, glow_patch(color, streak=True))
            lamp.add(streak.mesh(self.art.glow, group=STREAKS))
        return car
