"""Looking at fields ahead of time, to learn which pages of the hot cache they sample."""

import numpy as np
from numpy.typing import NDArray

from jetpy.kernels.frame import begin_field
from jetpy.kernels.hot_cache_survey import draw_probed_rows
from jetpy.render.build import Build
from jetpy.render.machine import Machine


class Surveyor:
    """Has an engine of its own, so that it never disturbs a picture."""

    def __init__(self, build: Build) -> None:
        self.machine = machine = Machine(build, 1)
        self._begin, self._draw = machine.kernel(begin_field), machine.kernel(draw_probed_rows)
        self._buffer = np.zeros((build.target.rows, build.target.columns), np.uint16)

    def probe(self, field: int, turn: int) -> NDArray[np.int32]:
        """The page under each probe that meets a cached texture."""
        machine = self.machine
        while not self._begin(machine.engine.address, field):
            machine.grow()
        machine.workers[0].struct["probed_spans"] = 0
        self._draw(machine.engine.address, machine.workers[0].address, self._buffer.ctypes.data, turn)
        probes = machine.engine.arrays["probes"].reshape(-1, machine.build.settings["probe_count"])[turn]
        pages: NDArray[np.int32] = probes[probes != 0]
        return pages

    def spans_per_row(self) -> float:
        """Of cached textures, in the field last probed."""
        settings = self.machine.build.settings
        rows = settings["probe_count"] // settings["probe_columns"]
        return int(self.machine.workers[0].struct["probed_spans"][0]) / rows
