"""Playing whole frames: the full and hd profiles."""

import numpy as np
from numpy.typing import NDArray

from jetpy.kernels.frame import begin_frame, draw_share, finish_rows
from jetpy.kernels.scanout import downsample_rows
from jetpy.render.crew import Crew
from jetpy.render.machine import Machine


class FramePlayer:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._target = target = machine.build.target
        self._duration = float(machine.build.pack.scene.duration)
        self._crew = Crew(len(machine.workers))
        self._begin, self._draw = machine.kernel(begin_frame), machine.kernel(draw_share)
        self._in_one_pass = not (target.supersampled or machine.build.has_water)
        self._samples = np.empty((target.rows, target.columns), np.uint16) if target.supersampled else None

    def forget(self) -> None:
        """The scene has changed; whole frames keep no history."""

    def play(self, time: float, frame: NDArray[np.uint16]) -> None:
        if time > self._duration > 0:
            time %= self._duration
        machine = self.machine
        while not self._begin(machine.engine.address, time, 0):
            machine.grow()
        pixels = frame.ctypes.data
        if self._in_one_pass:
            self._draw_rows(pixels, 0, self._target.rows, True)
            return
        stored = pixels if self._samples is None else self._samples.ctypes.data
        # Water reflects the rows above it, so those come first.
        waterline = int(machine.engine.struct["waterline"][0])
        self._draw_rows(stored, 0, waterline, False)
        self._draw_rows(stored, waterline, self._target.rows, False)
        self._crew.run(lambda share: self._finish(stored, pixels, share))

    def _draw_rows(self, stored: int, top: int, bottom: int, finish: bool) -> None:
        engine, workers = self.machine.engine.address, self.machine.workers
        shares = len(workers)
        self._crew.run(
            lambda share: self._draw(engine, workers[share].address, stored, top, bottom, share, shares, finish)
        )

    def _finish(self, stored: int, pixels: int, share: int) -> None:
        machine = self.machine
        top, bottom = (self._target.height * part // self._crew.size for part in (share, share + 1))
        if self._target.supersampled:
            machine.kernel(downsample_rows)(machine.engine.address, stored, pixels, top, bottom)
        machine.kernel(finish_rows)(machine.engine.address, pixels, top, bottom)
