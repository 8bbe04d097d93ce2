"""The coupe, the traffic and the police. A car's parts are added from the inside out, and sort together."""

from typing import Any

import numpy as np

import jetpy
from jetpy import Group, Track

from .art import Art, glow_patch
from .bodywork import AXLE, BLACK, RADIUS, SILL, TRACK, body, cabin, chassis, disc, ends, tyre
from .painting import BLUE, CYAN, RED, WHITE, Color
from .quads import Quads
from .street import CARS, SHADOWS, STREAKS

COUPE = (-2.2, 0.88, 0.88), (-1.8, 0.98, 0.91), (-1, 0.98, 0.89), (0, 0.93, 0.84), (1, 0.96, 0.85), (1.8, 0.94, 0.77), (2.15, 0.84, 0.62), (2.35, 0.62, 0.48)  # fmt: skip
COUPE_CABIN = (-1.95, 0.6, 0.95), (-1.2, 0.72, 1.15), (-0.6, 0.76, 1.26), (0.1, 0.76, 1.25), (0.6, 0.74, 1.08), (1.15, 0.62, 0.89)  # fmt: skip
SALOON = (-2.2, 0.88, 0.92), (1.8, 0.94, 0.88), (2.3, 0.8, 0.72)
SALOON_CABIN = (-1.6, 0.76, 0.95), (-1, 0.82, 1.42), (0.3, 0.82, 1.42), (1.05, 0.76, 0.92)
HEADLIGHT, STILL = (240, 250, 255), Track({0: (0, 0, 0)})
FAR = [(70, None)]


def halos(art: Art) -> jetpy.Mesh:
    quads = Quads()
    for x in (-0.58, 0.58):
        quads.wall((x + 0.36, 2.3), (x - 0.36, 2.3), 0.38, 0.76, glow_patch(WHITE))
        quads.wall((x - 0.45, -2.22), (x + 0.45, -2.22), 0.55, 0.95, glow_patch(RED))
    return quads.mesh(art.glow)


def reflection(art: Art) -> Group:
    """What a car shows in the road: a dark hull, and the streaks of its lamps."""
    hull, streaks, dark = Quads(), Quads(), (9, 8, 22)
    hull.floor(-0.95, 0.95, -2.15, 1.9, dark).add(
        [(-0.6, 0, 2.3), (0.6, 0, 2.3), (0.95, 0, 1.9), (-0.95, 0, 1.9)], dark
    )
    hull.pair([(0.95, 0, -2.15), (0.95, 0, 1.9), (0.9, -0.6, 1.7), (0.9, -0.8, -2.1)], (20, 18, 44))
    hull.pair([(0.95, 0, 1.9), (0.6, 0, 2.3), (0.6, -0.4, 2.3), (0.9, -0.6, 1.7)], (16, 14, 36))
    hull.wall((-0.95, -2.15), (0.95, -2.15), -0.8, 0, dark).wall((0.6, 2.3), (-0.6, 2.3), -0.4, 0, dark)
    for x in (-0.6, 0.6):
        streaks.wall((x + 0.2, 2.3), (x - 0.2, 2.3), -1.5, -0.1, glow_patch(WHITE, streak=True))
        streaks.wall((x - 0.26, -2.2), (x + 0.26, -2.2), -1.5, -0.1, glow_patch(RED, streak=True))
    return Group(hull.mesh(group=SHADOWS, lods=FAR), streaks.mesh(art.glow, group=STREAKS), sort="none")


def coupe_trim() -> Quads:
    trim, tail, nose = ends(COUPE, (170, 170, 250)), COUPE[0][0], COUPE[-1][0]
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
        self.art, self.halos, self.reflection = art, halos(art), reflection(art)
        self.chassis, self.tyre = chassis().mesh(), tyre().mesh()
        self.rim = Quads().wall((0.12, -0.28), (0.12, 0.28), -0.28, 0.28).mesh(art.rim)
        top = cabin(COUPE_CABIN, 0.88, 2, (255, 255, 255))
        self.shell = [part.update(material=art.paint) for part in (body(COUPE, arches=True), top)], coupe_trim().mesh()
        self.saloon_body = body(SALOON)

    def thruster(self, lit: Track) -> jetpy.Mesh:
        """The glow of a wheel whose rim faces +X, and the flame that it throws that way."""
        quads, flame = Quads().wall((0.13, -0.5), (0.13, 0.5), -0.5, 0.5, glow_patch(CYAN)), glow_patch(CYAN, True)
        for y, z in ((0.3, 0), (0, 0.3)):
            corners = [(0.05, y, z), (0.05, -y, -z), (1, -0.7 * y, -0.7 * z), (1, 0.7 * y, 0.7 * z)]
            quads.add(corners, flame).add([corners[index] for index in (1, 0, 3, 2)], flame)
        return quads.mesh(self.art.glow, alpha=lit)

    def coupe(self, roll: Track, fold: Track, lift: Track = STILL, tilt: Track = STILL, **properties: Any) -> Group:
        """Its wheels turn by `roll` degrees and hinge down by `fold`, 0..1. `lift` and `tilt` take it off the road."""
        hinge = fold.map(lambda share: (0, 0, -90 * share))
        face = [self.rim.copy(rotation=roll.map(lambda angle: (angle, 0, 0)))]
        if max(fold.values):
            face.append(self.thruster(fold.map(lambda share: round(255 * share))))
        hubs = [fold.map(lambda share, z=z: (TRACK + 0.3 * share, RADIUS - 0.3 * share, z)) for z in (-AXLE, AXLE)]  # type: ignore[misc]
        tyres = Group(self.tyre.copy(position=hub, rotation=hinge) for hub in hubs)
        rims = Group(Group(face, position=hub, rotation=hinge) for hub in hubs)
        wheels = [part.copy(scale=(side, 1, 1)) for part in (tyres, rims) for side in (-1, 1)]
        car = Group(self.chassis, wheels, self.shell, self.halos, position=lift, rotation=tilt, name="coupe")
        below = self.reflection.copy(
            position=lift.map(lambda at: (at[0], -at[1], at[2])), visible=lift.map(lambda at: at[1] < 1)
        )
        return Group(car, below, group=CARS, sort="together", **properties)

    def saloon(self, color: Color, **properties: Any) -> Group:
        tyres, trim = Quads(), ends(SALOON, color)
        for z in (-AXLE, AXLE):
            tyres.blade(-0.94, -0.66, z, 0, 0.4, BLACK).blade(0.66, 0.94, z, 0, 0.4, BLACK)
            for radius, segments, shade in ((RADIUS, 8, BLACK), (0.2, 6, (110, 116, 160))):
                for corners in disc((0.94, RADIUS, z), radius, segments):
                    trim.pair(corners, shade)
        trim.wall((-0.86, -2.2), (0.86, -2.2), SILL, 0.42, BLACK).wall((0.36, 2.3), (-0.36, 2.3), 0.3, 0.6, BLACK)
        trim.pair([(0.32, 0.81, -2.2), (0.84, 0.81, -2.2), (0.84, 0.67, -2.2), (0.32, 0.7, -2.2)], (255, 60, 56))
        trim.pair([(0.76, 0.62, 2.3), (0.4, 0.61, 2.3), (0.4, 0.51, 2.3), (0.76, 0.51, 2.3)], HEADLIGHT)
        parts = [
            tyres.mesh(lods=FAR),
            self.saloon_body.copy(material=self.art.paint.copy(color=color), lods=FAR),
            cabin(SALOON_CABIN, 0.92, 1, color).update(material=self.art.paint, lods=FAR),
            trim.mesh(lods=FAR),
        ]
        return Group(parts, self.halos, self.reflection, group=CARS, sort="together", **properties)

    def police(self, **properties: Any) -> Group:
        car = self.saloon((170, 190, 255), name="police", **properties)
        bar = Quads().blade(-0.56, -0.03, -0.3, 1.41, 1.53, RED).blade(0.03, 0.56, -0.3, 1.41, 1.53, BLUE)
        car.add(bar.mesh(lods=FAR))
        for x, color in ((-0.3, RED), (0.3, BLUE)):
            beacon = Quads().blade(x - 0.9, x + 0.9, -0.3, 0.95, 2, glow_patch(color))
            flash = Track({0: x < 0, 0.2: x > 0}, "step", loop=0.4)
            lamp = car.add(beacon.mesh(self.art.glow, visible=flash))
            streak = Quads().blade(*np.add(x, (-0.4, 0.4)), -0.3, -3.6, -1, glow_patch(color, streak=True))
            lamp.add(streak.mesh(self.art.glow, group=STREAKS))
        return car
