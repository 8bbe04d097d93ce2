"""Finds the moment of a scene's timeline that asks most of the chip."""

from typing import NamedTuple

import numpy as np

from jetpy.kernels.animation import FIELD_RATE
from jetpy.kernels.frame import begin_field
from jetpy.render.machine import Machine
from jetpy.render.renderer import Renderer
from jetpy.scene.scene import Scene

SAMPLES_PER_SECOND = 4
MOST_SAMPLES = 500
MOST_MEASURED_TRIANGLES = 2000
# Roughly what a triangle and one row of it cost to set up, counted in pixels.
TRIANGLE_PIXELS, SPAN_PIXELS = 50, 5


class Moment(NamedTuple):
    time: float
    triangles: int
    spans: int  # rows of triangles
    pixels: int  # that those spans paint, in a half-width field

    @property
    def cost(self) -> int:
        return TRIANGLE_PIXELS * self.triangles + SPAN_PIXELS * self.spans + self.pixels


def costliest_moment(scene: Scene, size: tuple[int, int], filter: str | None = None) -> Moment:
    """Of evenly spaced moments, and the middle of every cut."""
    count = min(int(scene.duration * SAMPLES_PER_SECOND) + 1, MOST_SAMPLES)
    times = [*np.linspace(0, scene.duration, count, endpoint=False), *((cut.start + cut.end) / 2 for cut in scene.cuts)]
    machine = Renderer(scene, size, "s3", filter=filter).machine
    fields = sorted({int(time * FIELD_RATE) for time in times})
    return max((measure(machine, field) for field in fields), key=lambda moment: moment.cost)


def measure(machine: Machine, field: int) -> Moment:
    engine, target = machine.engine, machine.build.target
    while not machine.kernel(begin_field)(engine.address, field):
        machine.grow()
    count = int(engine.struct["triangle_count"][0])
    stride = count // MOST_MEASURED_TRIANGLES + 1
    triangles = engine.arrays["triangles"][:count:stride]

    # One span for each row of each triangle, between the places where its edges cross that row.
    tops = triangles["top"].clip(0, target.rows)
    heights = (triangles["bottom"].clip(0, target.rows) - tops).clip(0)
    rows = np.arange(heights.sum()) - np.repeat(np.cumsum(heights) - heights - tops, heights)
    corners = np.repeat([triangles["a"], triangles["b"], triangles["c"]], heights, axis=1)
    x, y = engine.arrays["screen_x"][corners], engine.arrays["screen_y"][corners]
    next_x, next_y = np.roll(x, 1, axis=0), np.roll(y, 1, axis=0)
    crosses = (y <= rows) != (next_y <= rows)
    crossings = (x + (next_x - x) * (rows - y) / np.where(crosses, next_y - y, 1)).clip(0, target.columns)
    widths = np.where(crosses, crossings, 0).max(axis=0) - np.where(crosses, crossings, target.columns).min(axis=0)

    pixels = int(stride * widths.clip(0).sum())
    if machine.build.settings["front_to_back"]:  # hidden pixels are skipped
        pixels = min(pixels, target.columns * target.rows)
    return Moment(field / FIELD_RATE, count, stride * len(rows), pixels)
