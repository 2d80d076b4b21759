"""A time budget for each frame of playing video. Work that may lag is done while time lasts, and otherwise in turns."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")
_BUDGET = 0.016  # seconds into a frame after which no more optional work starts; drawing needs the rest
_STARVED = 3  # work that has waited this many times its lag is done whatever it costs


class FrameBudget:
    """Decides which work to redo in this frame, and caches each result for as long as every frame asks for its key."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._results: dict[Hashable, tuple[float, Any]] = {}  # each with the time that it was made
        self.begin(playing=False)

    def begin(self, playing: bool) -> None:
        """Call this at the start of each request."""
        self._earlier = self._results
        self._results = {}
        self._playing = playing
        self._start = self._clock()
        self._overran = False  # whether one overdue job has already run past the budget
        self.deferred = False  # whether any work has waited for want of time

    @property
    def elapsed(self) -> float:
        return self._clock() - self._start

    def result(self, key: Hashable, work: Callable[[], Result], lag: float, eager: bool = True) -> Result:
        """The result of `work`, or the earlier one for this key.

        A still picture always reuses the earlier one. Playing video reuses it for about `lag` seconds, except that
        `eager` work is redone whenever there is time to spare.
        """
        if key in self._earlier:
            age = self._start - self._earlier[key][0]
            spare = self.elapsed < _BUDGET
            due = age >= lag and (spare or not self._overran or age >= _STARVED * lag)
            if not (self._playing and (due or (eager and spare))):
                self.deferred |= self._playing and eager
                self._results[key] = self._earlier[key]
                return self._results[key][1]
            self._overran |= not spare and lag > 0
        self._results[key] = self._start, work()
        return self._results[key][1]
