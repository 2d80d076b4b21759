"""Sharing out a frame's time. On playing video, work that may lag is done while time lasts, and otherwise in turns."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Made = TypeVar("Made")
_BUDGET = 0.016  # seconds of a frame after which no more optional work starts; drawing needs the rest
_STARVED = 3  # times its patience


class FrameBudget:
    """A result is kept for as long as each frame asks for it by the same key."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._results: dict[Hashable, tuple[float, Any]] = {}  # each with the time that it was made
        self.begin(playing=False)

    def begin(self, playing: bool) -> None:
        """For each request."""
        self._earlier = self._results
        self._results = {}
        self._playing = playing
        self._start = self._clock()
        self._overran = False
        self.deferred = False  # whether work has waited for want of time

    @property
    def elapsed(self) -> float:
        return self._clock() - self._start

    def take(self, key: Hashable, work: Callable[[], Made], patience: float, eager: bool = True) -> Made:
        """On a still picture, the earlier result for this key. On video, that is used for about `patience` seconds
        if there is no time to spare; and even if there is, unless the work is `eager`."""
        if key in self._earlier:
            age = self._start - self._earlier[key][0]
            spare = self.elapsed < _BUDGET
            due = age >= patience and (spare or not self._overran or age >= _STARVED * patience)
            if not (self._playing and (due or (eager and spare))):
                self.deferred |= self._playing and eager
                self._results[key] = self._earlier[key]
                return self._results[key][1]
            self._overran |= not spare and patience > 0
        self._results[key] = self._start, work()
        return self._results[key][1]
