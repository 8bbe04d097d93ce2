"""Threads that share one frame."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from jetpy.kernels.sharing import COUNTERS, Job, draw_shared, help_draw
from jetpy.render.machine import Instance, Machine

# How many times an idle helper looks for work before it sleeps. Waking takes longer than many a frame does, so it
# waits out the gap between two frames of a film, about half a millisecond, unless other jobs need its thread.
BETWEEN_FRAMES = 400_000
BRIEFLY = 10_000


class Crew:
    """One thread for each of a machine's workers: the caller's, and helpers that it keeps."""

    def __init__(self, machine: Machine) -> None:
        self.size = len(machine.workers)
        self._machine = machine
        self._process = 0

    def _helpers(self) -> ThreadPoolExecutor:
        if self._process != os.getpid():  # a forked child has none of its parent's threads
            self._process = os.getpid()
            self._pool = ThreadPoolExecutor(self.size - 1, "jetpy")
            self._helping: dict[int, Future[None]] = {}
        return self._pool

    def run(self, job: Callable[[int], object]) -> None:
        """Run a job once for each share."""
        others = [self._helpers().submit(job, share) for share in range(1, self.size)]
        try:
            job(0)
        finally:
            for other in others:
                other.result()


class BandCrew(Crew):
    """Also draws whole frames, a band of rows to whichever thread is free."""

    def __init__(self, machine: Machine, finish: bool) -> None:
        super().__init__(machine)
        self._job = Instance(Job)
        self._job.allocate({"counters": COUNTERS})
        self._job.struct["threads"], self._job.struct["finish"] = self.size, finish
        self._patience = BETWEEN_FRAMES if finish else BRIEFLY
        self._draw = machine.kernel(draw_shared)

    def draw(self, stored: int, top: int, bottom: int) -> None:
        for share in range(1, self.size):
            pool = self._helpers()
            if share not in self._helping or self._helping[share].done():
                self._helping[share] = pool.submit(self._help, share)
        machine = self._machine
        self._draw(machine.engine.address, machine.workers[0].address, self._job.address, stored, top, bottom)

    def _help(self, share: int) -> None:
        machine = self._machine
        machine.kernel(help_draw)(
            machine.engine.address, machine.workers[share].address, self._job.address, self._patience
        )
