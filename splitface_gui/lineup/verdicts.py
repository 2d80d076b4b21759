"""What a witness says of a candidate: "not this one", or "more like this one"."""

import numpy as np

from splitface_gui.lineup.clues import NO, PERSON, SIMILAR, Clues, known_about
from splitface_gui.lineup.elo import unit_rows

_MISSED = 0.02  # the chance of turning down the right person
_PULL = 1.5  # in log-likelihood, for each unit of correlation with the candidate


class Verdicts:
    def __init__(self, appearances: np.ndarray) -> None:
        """A row for each person, with each column scaled by how much people notice it."""
        self._appearances = unit_rows(appearances - appearances.mean(axis=0))

    def hear(self, clues: Clues) -> np.ndarray:
        """Each person's log-likelihood."""
        people, _, answers = known_about(range(PERSON, PERSON + 1), clues)
        totals = np.zeros(len(self._appearances))
        totals[people[answers == NO]] = np.log(_MISSED)
        liked = np.unique(people[answers == SIMILAR])
        if len(liked):  # a witness picks faces for the same reasons each time, so they add up slowly
            likeness = self._appearances @ self._appearances[liked].T
            totals += _PULL * likeness.sum(axis=1) / np.sqrt(len(liked))
        return totals
