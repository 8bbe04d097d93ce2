"""The plan: which pages the hot cache holds at each field of the tour, changing by at most one page a field.

The tour is cut into legs. What is held where two legs meet follows from the views just there, so any leg can be planned
alone. A seek, or an edit of the scene, costs one leg and not the whole tour.
"""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jetpy.kernels.animation import FIELD_RATE
from jetpy.kernels.hot_cache import SLOTS
from jetpy.kernels.hot_cache_probes import PROBE_TURNS
from jetpy.kernels.samplers import PAGES_PER_LEVEL
from jetpy.kernels.state import Swap
from jetpy.kernels.variant import Filter
from jetpy.render.build import Build
from jetpy.render.survey import Surveyor
from jetpy.spec import dtype_of

Pages = NDArray[np.int32]

SHORTEST_LEG = 2 * SLOTS  # fields: time to replace every page, and as much again
STRIDE = 6  # fields between surveys
# A page's worth is its votes in the surveys from the latest one on, by these weights.
WEIGHTS = (8, 8, 7, 6, 5, 4, 3, 2, 1)
LEGS_KEPT = 32
# The tables that an edit can change the votes through.
WATCHED = ("nodes", "materials", "cameras")


class PagePlan:
    """From boot, the cache is empty and the first `start` fields fill it. After those, the plan repeats by `loop`."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._surveyor = Surveyor(build)
        tour = int(build.tables["header"]["duration"][0] * FIELD_RATE + 0.5) or 1
        self.loop = tour * -(-SHORTEST_LEG // tour)
        self._legs = self.loop // SHORTEST_LEG
        self.start = self._leg_start(1)
        self._still = len(build.tables["tracks"]) == 0 and len(build.tables["cuts"]) == 1
        self._spare_pages = _first_cached_page(build) + np.arange(SLOTS, dtype=np.int32)
        self._leg = lru_cache(LEGS_KEPT)(self._plan_leg)
        self._state: list[bytes] = []
        self.follow_edits()

    def follow_edits(self) -> None:
        state = [self._build.tables[name].tobytes() for name in WATCHED]
        if state != self._state:
            self._state = state
            self._surveyor.machine.load_state()
            self._leg.cache_clear()

    def pages_at(self, field: int) -> Pages:
        """The SLOTS pages held while this field is drawn, in no order; 0 for an empty slot."""
        within = field % self.loop
        leg = ((within + 1) * self._legs - 1) // self.loop
        pages: Pages = self._leg(leg, field < self.start)[within - self._leg_start(leg)]
        return pages

    def pages_seen_by(self, camera: NDArray[Any], field: int) -> Pages:
        """What a camera that is off the tour would have in the cache after resting here."""
        engine = self._surveyor.machine.engine
        engine.arrays["given_camera"][:] = camera
        engine.struct["use_given_camera"] = 1
        try:
            votes = np.concatenate([self._surveyor.probe(field, turn) for turn in range(PROBE_TURNS)])
        finally:
            engine.struct["use_given_camera"] = 0
        pages, counts = np.unique(np.concatenate([votes, self._spare_pages]), return_counts=True)
        return pages[_best_first(counts)[:SLOTS]]

    def swaps(self) -> NDArray[Any]:
        """The plan as the device reads it: the start, and then the loop."""
        legs = [self._plan_leg(0, True), *(self._plan_leg(leg, False) for leg in range(self._legs))]
        before = np.concatenate([held[:-1] for held in legs])
        after = np.concatenate([held[1:] for held in legs])
        swaps = np.zeros(len(before), dtype_of(Swap))
        fields, slots = np.nonzero(before != after)
        swaps["entering"][fields], swaps["leaving"][fields] = after[fields, slots], before[fields, slots]
        return swaps

    def _leg_start(self, leg: int) -> int:
        return leg * self.loop // self._legs

    def _plan_leg(self, leg: int, from_boot: bool) -> Pages:
        """A row of pages for each field of the leg, and one for the first field of the next."""
        first, last = self._leg_start(leg), self._leg_start(leg + 1)
        # The end is surveyed as the next leg will survey its start, also where the loop closes.
        starts = [*range(first // STRIDE, (last - 1) // STRIDE + 1), last % self.loop // STRIDE]
        pages, worths = self._worths(starts)
        held = np.zeros(SLOTS, np.intp) if from_boot else self._meeting_set(pages, worths[0])
        needed = np.zeros(len(pages), bool)
        needed[self._meeting_set(pages, worths[-1])] = True
        rows = [held]
        for field in range(first, last):
            rows.append(_swapped(rows[-1], worths[field // STRIDE - starts[0]], needed, last - field))
        return pages[np.array(rows)]

    def _worths(self, starts: list[int]) -> tuple[Pages, NDArray[np.int64]]:
        """The pages that matter, with 0 first, and a row of their worths for each of these surveys."""
        probe = cache(self._surveyor.probe)
        numbers = np.add.outer(starts, np.arange(len(WEIGHTS)))
        surveyed, places = np.unique(numbers, return_inverse=True)
        surveys = [
            probe(0 if self._still else number * STRIDE % self.loop, number % PROBE_TURNS)
            for number in surveyed.tolist()
        ]
        pages = np.flatnonzero(np.bincount(np.concatenate([[0], self._spare_pages, *surveys]))).astype(np.int32)
        columns = np.zeros(pages[-1] + 1, np.intp)
        columns[pages] = np.arange(len(pages))
        votes = np.array([np.bincount(columns[survey], minlength=len(pages)) for survey in surveys])
        worths = np.einsum("swp,w->sp", votes[places.reshape(numbers.shape)], WEIGHTS)
        worths[:, 0] = -1
        return pages, worths

    def _meeting_set(self, pages: Pages, worth: NDArray[np.int64]) -> NDArray[np.intp]:
        """Always a full cache, made up with spare pages, so that nothing older can linger in it."""
        return _best_first(2 * worth + np.isin(pages, self._spare_pages))[:SLOTS]


def _best_first(worth: NDArray[Any]) -> NDArray[np.intp]:
    return np.argsort(-worth, kind="stable")


def _swapped(
    held: NDArray[np.intp], worth: NDArray[np.int64], needed: NDArray[np.bool_], fields_left: int
) -> NDArray[np.intp]:
    """After one field: the best absent page in place of the worst, so long as all `needed` ones can arrive in time."""
    absent, present = worth.copy(), worth[held]
    absent[held] = -1
    missing = SLOTS - np.count_nonzero(needed[held])
    hurried = missing >= fields_left - 1
    if hurried:
        absent[~needed] = -1
        present[needed[held]] = np.iinfo(np.int64).max
    page, slot = absent.argmax(), present.argmin()
    if missing == 0 if hurried else absent[page] <= max(present[slot], 0):
        return held
    held = held.copy()
    held[slot] = page
    return held


def _first_cached_page(build: Build) -> int:
    tables = build.tables
    cached = [number for number, variant in enumerate(build.variants) if variant.sampling.filter == Filter.CACHED]
    nodes = np.isin(tables["programs"]["opaque"], cached) | np.isin(tables["programs"]["blended"], cached)
    texture = tables["materials"]["texture"][tables["nodes"]["material"][nodes][0]]
    return 1 + int(tables["textures"]["first_level"][texture]) * PAGES_PER_LEVEL


def with_plan(build: Build) -> Build:
    """The build for a device: with the whole plan as a table, if it has a hot cache."""
    if not build.has_hot_cache:
        return build
    plan = PagePlan(build)
    settings = {"look_ahead": 1, "plan_start": plan.start, "plan_loop": plan.loop}
    return replace(build, tables=build.tables | {"plan": plan.swaps()}, settings=build.settings | settings)
