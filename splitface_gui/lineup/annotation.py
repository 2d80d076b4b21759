"""Working through the comparison graph's questions, with every answer saved as it is given."""

import numpy as np

from splitface_gui.lineup.attributes import COUNT
from splitface_gui.lineup.gallery import Ballot, Gallery
from splitface_gui.lineup.roster import name_key


class Annotation:
    """Questions that nobody has answered come first, then those that only others have."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self.pairs = gallery.plan()
        roster = gallery.roster()
        self._spellings = roster.spellings()
        self._rows = {(first, second): row for row, (first, second) in enumerate(self.pairs.tolist())}
        self._answered: dict[str, np.ndarray] = {}  # by annotator: (pairs, 24)
        self._counts = np.zeros((len(self.pairs), COUNT), int)
        sittings = roster.ids[roster.given.pairs].tolist(), roster.annotators.tolist(), roster.asked
        for (first, second), annotator, asked in zip(*sittings, strict=True):
            if (row := self._rows.get((first, second))) is not None:
                self._by(annotator)[row] = asked
                self._counts[row] += asked
        self._history: list[Ballot] = []

    def _by(self, annotator: str) -> np.ndarray:
        if annotator not in self._answered:
            self._answered[annotator] = np.zeros(self._counts.shape, bool)
        return self._answered[annotator]

    def question(self, annotator: str, attributes: list[int]) -> tuple[int, int, int] | None:
        """Two people's ids and an attribute, or None when this annotator has answered everything."""
        waiting = self._counts[:, attributes] == 0
        if not waiting.any():
            known = self._spellings.get(name_key(annotator))
            waiting = ~waiting if known is None else ~self._by(known)[:, attributes]
        if not waiting.any():
            return None
        row, column = divmod(int(waiting.argmax()), len(attributes))
        first, second = self.pairs[row].tolist()
        return first, second, attributes[column]

    def progress(self, attributes: list[int]) -> tuple[int, int]:
        """How many questions have an answer from anyone, and how many there are."""
        return int(np.count_nonzero(self._counts[:, attributes])), len(self.pairs) * len(attributes)

    def answer(self, vote: Ballot) -> None:
        vote = vote._replace(annotator=self._spellings.setdefault(name_key(vote.annotator), vote.annotator))
        self._gallery.record([vote])
        self._history.append(vote)
        self._mark(vote, True)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> None:
        if self._history:
            self._gallery.retract(self._history[-1])
            self._mark(self._history.pop(), False)

    def _mark(self, vote: Ballot, answered: bool) -> None:
        cell = self._rows[vote.first, vote.second], vote.attribute
        self._by(vote.annotator)[cell] = answered
        self._counts[cell] += 1 if answered else -1
