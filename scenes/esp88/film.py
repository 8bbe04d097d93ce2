"""The twelve cuts. Lengths are in metres, and a cut's tracks count from its start."""

from typing import Any

import jetpy
from jetpy import Camera, Group, Track

from .art import Art
from .cars import Coupe, Traffic
from .cockpit import cockpit
from .skyline import downtown, riverside
from .street import CARS, rain, spray, street

NIGHT = [(8, 6, 30), (30, 14, 64), (96, 36, 116), (110, 48, 124), (60, 28, 90)]
RIVER_NIGHT = [(4, 4, 22), (14, 10, 48), (40, 18, 84), (104, 36, 120), (214, 84, 130), (40, 18, 84), (14, 10, 48)]
# These run on the film's clock: metres driven, the street's half width, miles an hour, and the wheels' angles.
ODOMETER = Track({12: 0, 22: 0, 29: 110, 38: 250, 47: 430, 53: 620, 55: 660, 57: 680, 64: 830, 78: 1220, 93: 1640})
HALF_WIDTH = Track({0: 6, 53: 9.6}, "step")
SPEED = Track({0: 68, 41: 69, 44: 70} | {47 + step / 3.6: 70 + step for step in range(19)}, "step")
ROLL = Track({22: 0, 80: 52200, 82: 53100})
FOLD = Track({81: 0, 86: 90}, "smooth")


def camera(*keys: tuple[float, Any, Any, float], ease: Any = "linear", **properties: Any) -> Camera:
    """Each key is (seconds, position, look_at, fov). Two at one time make a cut."""
    position, look_at, fov = (Track([(key[0], key[part]) for key in keys], ease) for part in (1, 2, 3))
    return Camera(position, look_at=look_at, fov=fov, near=0.1, **properties)


def lane(x: float, start: float, end: float, seconds: float) -> Track:
    return Track({0: (x, 0, start), seconds: (x, 0, end)})


def film(indexed: bool) -> jetpy.Scene:
    art = Art(indexed)
    scene = jetpy.Scene(depth="painter", duration=116, canvas=(480, 320), background=NIGHT, fog=jetpy.Fog(20, 125))
    town = scene.add(street(art, ODOMETER, HALF_WIDTH, visible=Track({0: False, 12: True, 93: False}, "step")))
    river, inside, traffic = riverside(art), cockpit(art, SPEED), Traffic(art)

    def coupe(
        cut: jetpy.Cut,
        position: Any = (0, 0, 0),
        rotation: Any = (0, 0, 0),
        lift: Any = (0, 0, 0),
        tilt: Any = (0, 0, 0),
    ) -> Group:
        shift = lambda track: Track(
            zip([time - cut.start for time in track.times], track.values, strict=True), track.ease
        )
        model = Coupe(art, shift(ROLL), shift(FOLD))
        car = cut.add(Group(position=position, rotation=rotation, group=CARS, sort="together"))
        car.add(Group(model.solid, model.halos, position=lift, rotation=tilt), model.on_road)
        return car

    pan = camera((0, (-9, 2.2, -52), (-7, 9, 0), 62), (15, (12, 2.2, -48), (8, 9, 0), 62))
    cut = scene.cut(0, 12, name="The River", camera=pan, background=RIVER_NIGHT)
    cut.add(river, jetpy.Fade(Track({0: 255, 3: 0})))

    cut = scene.cut(12, 22, name="Rain District")
    cut.camera = camera((0, (1, 13, -12), (0, 8, 20), 68), (10, (-1.2, 1.3, 4), (1, 3.5, 30), 68))
    cut.add(
        rain(Track({0: 0}) and (0, 4, 4)), spray(position=(0, 0, 12), box=(8, 0, 10), velocity=(0, 1.2, 0), count=34)
    )

    cut = scene.cut(22, 29, name="The Courier")
    cut.camera = camera((0, (0.5, 5, -9), (1.4, 0.5, 3), 62), (7, (-1, 1.7, -6), (1.6, 1, 2), 62))
    coupe(cut, (1.8, 0, 0))
    cut.add(rain((0, 1, 0), 8))

    cut = scene.cut(29, 38, name="Rear View")
    cut.camera = camera((0, (-0.2, 0.8, 5), (1.8, 0.9, 0), 62), (9, (-2.2, 1.1, 3.4), (1.8, 0.8, 0.3), 62))
    coupe(cut, (1.8, 0, 0))
    cut.add(rain((2, 0, -2), 8))

    cut = scene.cut(38, 47, name="No Driver")
    cut.camera = camera((0, (-0.1, 1.1, -0.25), (0.1, 0.95, 3), 74), (9, (0.06, 1.05, -0.05), (-0.05, 0.8, 3), 74))
    cut.add(inside)

    cut = scene.cut(47, 53, name="Eighty Eight")
    cut.camera = camera((0, (-0.1, 0.96, 0.1), (0, 0.87, 0.6), 62), (6, (0.02, 0.93, 0.2), (0, 0.84, 0.6), 50))
    cut.add(inside)

    cut = scene.cut(53, 64, name="Boulevard")
    cut.camera = camera(
        (0, (5, 0.8, 6), (-2, 1.5, -20), 62),
        (4, (5, 0.8, 6), (1, 1, -2), 62),
        (6, (5, 0.9, 4), (1.8, 0.8, 4), 62),
        (11, (4, 1.6, -4), (0, 1.5, 20), 62),
    )
    coupe(cut, Track({0: (-1.8, 0, -20), 3: (-1.8, 0, -6), 4.2: (1.8, 0, -2), 6: (1.8, 0, 3), 11: (1.8, 0, 12)}))
    cut.add(
        traffic.police(0.05, position=lane(-1.8, -60, -10, 11)),
        traffic.saloon((255, 190, 60), position=lane(-5.4, 10, 16, 11)),
    )

    cut = scene.cut(64, 78, name="Pursuit")
    cut.camera = camera(
        (0, (0, 2, -17), (0, 1, 0), 62),
        (7, (1, 1.4, -15), (0, 1, 0), 62),
        (7, (-1, 1, 7), (0, 1, -3), 62),
        (14, (2, 1.5, 6), (0, 1, -3), 62),
    )
    coupe(cut)
    cut.add(traffic.police(0.05, position=(-2.5, 0, -9)), traffic.police(0.15, position=(2.8, 0, -7)))
    cut.add(traffic.saloon((255, 80, 120), position=lane(5.4, 40, -40, 14)), rain((0, 0, -4), 10))

    cut = scene.cut(78, 88, name="Flight Mode")
    cut.camera = camera((0, (-4, 0.7, 3.5), (0, 0.6, 0.5), 56), (10, (-4.2, 0.5, -4.2), (0, 1, 0), 56))
    coupe(cut, lift=Track({2: (0, 0, 0), 8: (0, 0.7, 0)}, "smooth"))

    cut = scene.cut(88, 93, name="Ignition")
    cut.camera = camera((0, (2, 0.8, -8), (0, 1, 0), 54), (5, (2, 6, -6), (0, 12, 8), 70))
    coupe(cut, lift=Track({0: (0, 0.7, 0), 5: (0, 14, 8)}), tilt=Track({0: (0, 0, 0), 1: (-18, 0, 0)}))

    cut = scene.cut(93, 101, name="Above It All")
    cut.camera = camera(
        (0, (0, 34, -14), (0, 34, 40), 50), (3, (0, 34, -12), (0, 30, 40), 56), (8, (0, 34, -8), (0, 8, 40), 68)
    )
    cut.add(downtown(art), jetpy.Fade(Track({5: 0, 8: 255})))
    coupe(cut, Track({0: (3, 31, -12), 8: (-6, 34, 40)}))

    cut = scene.cut(101, 116, name="ESP 88", camera=pan, background=RIVER_NIGHT)
    cut.add(river, jetpy.Fade(Track({0: 255, 2: 0, 12: 0, 15: 255})))
    cut.add(jetpy.Text("ESP 88", 240, 90, 60, align="center", bold=True, alpha=Track({2: 0, 4: 255})))

    scene.add(jetpy.Sprite2D(size=(480, 12), y=y, color="black") for y in (0, 308))
    return scene
