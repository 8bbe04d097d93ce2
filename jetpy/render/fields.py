"""Playing half-width alternating fields, as the device does: the s3 profile."""

import numpy as np
from numpy.typing import NDArray

from jetpy.errors import JetpyError
from jetpy.kernels.animation import FIELD_RATE
from jetpy.kernels.frame import begin_field, draw_field_rows
from jetpy.kernels.scanout import show_field
from jetpy.render.crew import Crew
from jetpy.render.machine import Machine

LAST_FIELD = 2**31 - 1


def field_at(time: float) -> int:
    """The field that starts at or just before this time; a time such as 7 / 60 is not put a field early by rounding."""
    field = int(time * FIELD_RATE + 1e-6)
    if field > LAST_FIELD:
        raise JetpyError(f"time {time:g} s is past the s3 profile's limit of {LAST_FIELD // FIELD_RATE} s")
    return field


class FieldPlayer:
    """`panel` is the LCD after `field`, and `buffers[field & 1]` is that field as stored."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        target = machine.build.target
        self.panel = np.zeros((target.height, target.width), np.uint16)
        self.buffers = np.zeros((2, target.rows, target.columns), np.uint16)
        self.field: int | None = None
        self._crew = Crew(len(machine.workers))
        self._begin, self._draw, self._show = map(machine.kernel, (begin_field, draw_field_rows, show_field))
        # The panel holds two fields, and water in the older one reflects a third.
        self._history = 3 if machine.build.has_water else 2

    def forget(self) -> None:
        self.field = None

    def play(self, time: float, frame: NDArray[np.uint16]) -> None:
        self.seek(field_at(time))
        frame[:] = self.panel

    def seek(self, field: int) -> None:
        """Show what the device would after stepping from boot to this field."""
        first = max(field + 1 - self._history, 0)
        if self.field is None or not first - 1 <= self.field <= field:
            self._restart(first)
        else:
            first = self.field + 1
        for number in range(first, field + 1):
            self.step(number)

    def _restart(self, field: int) -> None:
        self.machine.engine.arrays["waterlines"][:] = 0
        if field == 0:
            self.panel[:] = 0
            self.buffers[:] = 0

    def step(self, field: int) -> None:
        """Draw the next field and send it to the panel."""
        self.field = None
        machine = self.machine
        engine, workers, rows = machine.engine.address, machine.workers, machine.build.target.rows
        while not self._begin(engine, field):
            machine.grow()
        buffer, previous = self.buffers[field & 1].ctypes.data, self.buffers[~field & 1].ctypes.data

        def draw(share: int) -> None:
            top, bottom = rows * share // len(workers), rows * (share + 1) // len(workers)
            self._draw(engine, workers[share].address, buffer, previous, top, bottom)

        self._crew.run(draw)
        self._show(engine, field, buffer, self.panel.ctypes.data)
        self.field = field
