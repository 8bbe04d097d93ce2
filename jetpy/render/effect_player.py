"""Playing whole frames with post effects. Those that need earlier pictures draw them again, so no history is kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jetpy.kernels.animation import FIELD_RATE
from jetpy.kernels.effects import run_checkerboard, run_effects
from jetpy.kernels.filters import expose
from jetpy.render.effects import effects_by_name
from jetpy.render.frames import FramePlayer
from jetpy.render.machine import Machine


class EffectPlayer(FramePlayer):
    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._effects = machine.build.effects
        self._run_effects = machine.kernel(run_effects, effects=self._effects)
        scene = machine.build.pack.scene
        self._cut_times = [
            0.0,
            *(time for cut in scene.cuts for time in (cut.start, cut.end) if time != self._duration),
        ]
        self._lags = [0.0]
        if blur := effects_by_name(scene).get("motion_blur"):
            self._lags = np.linspace(blur.shutter, 0, blur.samples).tolist()
            self._totals = np.empty(self._target.width * self._target.height, np.int32)

    def play(self, time: float, frame: NDArray[np.uint16]) -> None:
        time = self._looped(time)
        # No picture reaches back past a cut. The latest is drawn last, so that sprites and picks are of that one.
        earliest = max(start for start in self._cut_times if np.float32(start) <= np.float32(time))
        pixels = frame.ctypes.data
        for number, lag in enumerate(self._lags):
            self._make_picture(max(time - lag, earliest), earliest, pixels)
            if self._effects.motion_blur:
                self._expose(pixels, number)
        self._crew.run(lambda share: self._finish(pixels, share))

    def _make_picture(self, time: float, earliest: float, pixels: int) -> None:
        machine = self.machine
        if self._effects.checkerboard:
            self._draw_scene(max(time - 1 / FIELD_RATE, earliest), machine.engine.arrays["earlier"].ctypes.data)
        self._draw_scene(time, pixels)
        if self._effects.checkerboard:
            self._share(machine.kernel(run_checkerboard), pixels, round(time * FIELD_RATE) & 1)
        for stage in self._effects.stages:
            self._share(self._run_effects, pixels, stage)

    def _share(self, kernel: Any, pixels: int, argument: int) -> None:
        engine, workers = self.machine.engine.address, self.machine.workers
        self._crew.run(lambda share: kernel(engine, workers[share].address, pixels, argument, share, len(workers)))

    def _expose(self, pixels: int, number: int) -> None:
        kernel, totals, count = self.machine.kernel(expose), self._totals.ctypes.data, len(self._lags)
        ends = [len(self._totals) * share // self._crew.size for share in range(self._crew.size + 1)]
        self._crew.run(lambda share: kernel(pixels, totals, ends[share], ends[share + 1], number, count))
