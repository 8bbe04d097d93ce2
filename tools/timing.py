"""Timing rivals side by side, and printing the result as a Markdown table."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

LEAST_ROUNDS = 3


def race(rivals: Mapping[str, Callable[[Any], object]], inputs: Sequence[Any], seconds: float) -> dict[str, float]:
    """Milliseconds a call: the mean over the inputs of each one's best time.

    Rivals take turns, a pass over all the inputs each, so that a busy spell slows them alike. An untimed call
    comes first, which wakes the rival's threads and refills the caches.
    """
    best = {name: [float("inf")] * len(inputs) for name in rivals}
    deadline, rounds = time.perf_counter() + seconds, 0
    while rounds < LEAST_ROUNDS or time.perf_counter() < deadline:
        rounds += 1
        for name, rival in rivals.items():
            rival(inputs[-1])
            for index, item in enumerate(inputs):
                start = time.perf_counter()
                rival(item)
                best[name][index] = min(best[name][index], time.perf_counter() - start)
    return {name: 1000 * sum(times) / len(times) for name, times in best.items()}


def size_head(size: tuple[int, int]) -> str:
    return "{}\N{MULTIPLICATION SIGN}{}".format(*size)


def ratio_cell(ours: float, peers: float) -> str:
    """Our milliseconds, the peer's, and how many times faster we are."""
    return f"{_rounded(ours, 3)}, {_rounded(peers, 3)}, **{_rounded(peers / ours, 2)}x**"


def _rounded(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):g}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_head(*names: str) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))
