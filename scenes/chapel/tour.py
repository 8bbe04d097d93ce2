"""The 90-second tour that both chapels share, in metres and degrees."""

from typing import Any

import jetpy

DURATION = 90
# seconds: (position, yaw, pitch, field of view). The camera rests at every stop.
STOPS = {
    0: ((0, 2.2, -12.5), 0, -7, 82),
    8: ((0, 2.4, -6), 0, -7, 78),
    14: ((-3.2, 2.6, -7), -90, -4, 78),
    19: ((-3.5, 2.8, -4.6), -76, 4, 78),
    26: ((-3.65, 2.35, -3.3), -110, 26, 75),
    34: ((-2.1, 2.6, -3.6), 27, -8, 84),
    41: ((-1, 3.5, -2.5), 10, -10, 82),
    49: ((0, 5.2, 1.1), 0, -6, 76),
    55: ((1.4, 3.6, -2.5), -18, 12, 84),
    58: ((2, 2.7, -2.9), 35, 7, 84),
    63: ((3.8, 2.3, -3.5), 105, 25, 78),
    70: ((3.7, 2.6, -4.4), 80, 14, 78),
    77: ((2, 2.5, -7.6), 165, 22, 80),
    84: ((0.3, 2.2, -11), 220, 8, 82),
    DURATION: ((0, 2.2, -12.5), 360, -7, 82),
}
HIGHLIGHTS = [(0.5, 3), (23.5, 25.5), (35, 37)]
NAVE = ((-4.7, 0.3, -12.75), (4.7, 6.2, 2.65))
DOORWAY_AND_AISLE = ((-0.75, 0.3, -14.6), (0.75, 6.2, 2.65))
ALTAR_STEPS = ((-3, 0), (-1, 1))


def camera() -> jetpy.Camera:
    position, yaw, pitch, fov = (
        jetpy.Track(zip(STOPS, column, strict=True), ease="smooth", loop=DURATION)
        for column in zip(*STOPS.values(), strict=True)
    )
    return jetpy.Camera(position, yaw=yaw, pitch=pitch, fov=fov, near=0.05)


def stage(**properties: Any) -> jetpy.Scene:
    """An empty scene with the tour's camera and controller."""
    controller = jetpy.Controller(bounds=[NAVE, DOORWAY_AND_AISLE], floor=ALTAR_STEPS)
    scene = jetpy.Scene(
        depth="painter", duration=DURATION, camera=camera(), controller=controller, highlights=HIGHLIGHTS
    )
    return scene.update(**properties)
