"""One face's recent scores on video."""

from collections import deque
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.face.alignment import INNER_FACE

SECONDS = 20
_OCCLUDED = 0.03  # of the inner face


class Moment(NamedTuple):
    time: float
    scores: np.ndarray | None  # none while the face is away
    occluded: bool


class History:
    def __init__(self) -> None:
        self.moments: deque[Moment] = deque()

    def add(self, time: float, evidence: Evidence | None) -> None:
        """A moment replaces those that do not come before it, as after a seek back."""
        while self.moments and self.moments[-1].time >= time:
            self.moments.pop()
        while self.moments and self.moments[0].time < time - SECONDS:
            self.moments.popleft()
        if evidence is None:
            self.moments.append(Moment(time, None, False))
        else:
            # The picture's edge hides nothing that could be seen, however close the face comes.
            occluded = (evidence.hidden & ~evidence.detected.aligned.outside)[INNER_FACE].mean() > _OCCLUDED
            self.moments.append(Moment(time, evidence.scores, bool(occluded)))

    def series(self, attribute: int) -> tuple[np.ndarray, np.ndarray]:
        """Times and scores, NaN where there was no face."""
        scores = [np.nan if moment.scores is None else moment.scores[attribute] for moment in self.moments]
        return np.array([moment.time for moment in self.moments]), np.array(scores)

    def occluded_spans(self) -> list[tuple[float, float]]:
        times = [moment.time for moment in self.moments]
        edges = np.flatnonzero(np.diff([False, *(moment.occluded for moment in self.moments), False]))
        return [(times[start], times[min(end, len(times) - 1)]) for start, end in edges.reshape(-1, 2)]
