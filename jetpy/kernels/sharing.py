"""Sharing a frame's bands among the desktop's threads. Whoever is free takes the next band, and none waits for a
thread that has not started, so the frame is the same and soon done however the threads are scheduled."""

from jetpy.kernels.frame import draw_rows, finish_rows
from jetpy.kernels.state import Engine, Worker
from jetpy.spec import Array, atomic_add, i32, spec, struct, u16

BANDS_PER_THREAD = 12
FEWEST_ROWS = 8

# The counters, each on a cache line of its own.
TICKETS = 0
TAKEN = 16
DRAWN = 32
COUNTERS = 48


@struct
class Job:
    counters: Array[i32]
    stored: Array[u16]
    top: i32
    bottom: i32
    band_rows: i32
    bands: i32
    threads: i32
    finish: bool  # each band at once, while it is in the cache


@spec
def draw_next_band(engine: Engine, worker: Worker, job: Job) -> bool:
    if atomic_add(job.counters, TICKETS, 0) <= 0:
        return False
    if atomic_add(job.counters, TICKETS, -1) <= 0:
        atomic_add(job.counters, TICKETS, 1)
        return False
    top = job.top + job.band_rows * atomic_add(job.counters, TAKEN, 1)
    bottom = min(top + job.band_rows, job.bottom)
    draw_rows(engine, worker, job.stored, job.stored, top, bottom)
    if job.finish:
        finish_rows(engine, job.stored, top, bottom)
    atomic_add(job.counters, DRAWN, 1)
    return True


@spec
def help_draw(engine: Engine, worker: Worker, job: Job, patience: i32) -> None:
    """Draw whatever is offered, until there has been nothing for `patience` looks."""
    idle = 0
    while idle < patience:
        idle = 0 if draw_next_band(engine, worker, job) else idle + 1


@spec
def draw_shared(engine: Engine, worker: Worker, job: Job, stored: Array[u16], top: i32, bottom: i32) -> None:
    """Offer stored rows top..bottom to the helpers, join in, and return when all are drawn."""
    job.stored, job.top, job.bottom = stored, top, bottom
    job.band_rows = engine.band_rows
    if job.threads > 1:
        job.band_rows = min(max((bottom - top) // (BANDS_PER_THREAD * job.threads), FEWEST_ROWS), engine.band_rows)
    job.bands = (bottom - top + job.band_rows - 1) // job.band_rows
    job.counters[TAKEN] = 0
    job.counters[DRAWN] = 0
    atomic_add(job.counters, TICKETS, job.bands)
    while atomic_add(job.counters, DRAWN, 0) < job.bands:
        draw_next_band(engine, worker, job)
