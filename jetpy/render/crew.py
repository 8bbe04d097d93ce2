"""Threads that share one frame."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


class Crew:
    """Runs a job once for each of `size` shares: one on the calling thread, the rest on threads that it keeps."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._process = 0

    def run(self, job: Callable[[int], object]) -> None:
        if self.size == 1:
            job(0)
            return
        if self._process != os.getpid():  # a forked child has none of its parent's threads
            self._process = os.getpid()
            self._pool = ThreadPoolExecutor(self.size - 1, "jetpy")
        others = [self._pool.submit(job, share) for share in range(1, self.size)]
        try:
            job(0)
        finally:
            for other in others:
                other.result()
