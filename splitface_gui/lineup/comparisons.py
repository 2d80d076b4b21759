"""Comparisons between the people in a gallery, as arrays."""

from dataclasses import dataclass

import numpy as np

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, UNKNOWN


@dataclass(frozen=True, eq=False)
class Comparisons:
    """A row for each time that two people were compared: the first has LESS, the SAME or MORE than the second."""

    pairs: np.ndarray  # (rows, 2)
    answers: np.ndarray  # (rows, 24); UNKNOWN also where nobody was asked

    @classmethod
    def gather(cls, pairs: np.ndarray, rows: np.ndarray, attributes: np.ndarray, answers: np.ndarray) -> "Comparisons":
        """Build the table from single answers, each of which has a row in `pairs` and an attribute."""
        table = np.full((len(pairs), NUM_ATTRIBUTES), UNKNOWN, np.int8)
        table[rows, attributes] = answers
        return cls(pairs, table)

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, rows: np.ndarray) -> "Comparisons":
        return Comparisons(self.pairs[rows], self.answers[rows])

    def __add__(self, other: "Comparisons") -> "Comparisons":
        return Comparisons(np.concatenate([self.pairs, other.pairs]), np.concatenate([self.answers, other.answers]))

    @property
    def known(self) -> np.ndarray:
        return self.answers != UNKNOWN

    def mirrored(self) -> "Comparisons":
        """Return the same comparisons with the two people swapped."""
        return Comparisons(self.pairs[:, ::-1], np.where(self.known, -self.answers, self.answers))
