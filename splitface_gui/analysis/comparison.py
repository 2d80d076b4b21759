"""The fair score: what became of each network's answers when the face was painted."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.topics import Claim, Topic, TopicAnswer, answer_about, title_of, topics_of
from splitface_gui.face.alignment import INNER_FACE
from splitface_gui.face.segments import FACE_BOX
from splitface_gui.plurals import counted
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL

_TITLES = {DEFAULT_MODEL: "SplitFace", RIVAL: "Ordinary network"}
_CUT = 0.1  # with more of the inner face beyond the picture's edge, the edge counts as hiding the head


def head_fraction(hidden: np.ndarray) -> float:
    """How much of the head an aligned mask hides. The head is the box that the segments divide."""
    left, top, right, bottom = FACE_BOX
    return float(hidden[top:bottom, left:right].mean())


def title_of_model(name: str) -> str:
    return _TITLES.get(name, name)


class Change(StrEnum):
    KEPT = "kept"
    LOST = "lost"  # to "can't tell"
    FLIPPED = "flipped"


def change(before: Claim, after: Claim) -> Change | None:
    """What became of an answer, or None if there was none to lose. Every view takes these words from here."""
    if before is None:
        return None
    if after is None:
        return Change.LOST
    return Change.KEPT if before == after or before & after else Change.FLIPPED


def claim_of(score: float, reliable: bool) -> Claim:
    """One attribute's answer, in the form that `change` takes."""
    return frozenset(["present"] if score >= 0.5 else []) if reliable else None


class NetworkAnswer(NamedTuple):
    """One network's answer about a topic, and what it was without paint."""

    now: TopicAnswer
    was: TopicAnswer | None

    @property
    def change(self) -> Change | None:
        return change(self.was.claim, self.now.claim) if self.was else None


class Row(NamedTuple):
    topic: tuple[str, ...]
    ours: NetworkAnswer
    rival: NetworkAnswer | None

    @property
    def disputed(self) -> bool:
        """Both networks answer, and they disagree."""
        return bool(self.rival and change(self.ours.now.claim, self.rival.now.claim) == Change.FLIPPED)

    @property
    def changed(self) -> bool:
        """The paint cost either network this answer."""
        return any(each and each.change in (Change.LOST, Change.FLIPPED) for each in (self.ours, self.rival))


@functools.lru_cache(maxsize=4)
def _answers_about(topics: tuple[Topic, ...], face: Evidence) -> dict[Topic, TopicAnswer]:
    """The answer on each topic that the model reads. It is cached, since a stroke changes no unpainted answer."""
    return {topic: answer_about(topic, face) for topic in topics if all(name in face.records for name in topic)}


@dataclass(frozen=True)
class Comparison:
    names: Sequence[str]  # the attributes on show; no others are counted
    face: Evidence
    unpainted: Evidence | None = None
    rival: Evidence | None = None
    rival_unpainted: Evidence | None = None

    @property
    def is_default(self) -> bool:
        return self.face.model.name == DEFAULT_MODEL

    @property
    def title(self) -> str:
        """What our side is called."""
        return title_of_model(self.face.model.name)

    @property
    def rival_in_words(self) -> str:
        """What the other side is called inside a sentence."""
        name = self.rival.model.name if self.rival else RIVAL
        return "an ordinary network" if name == RIVAL else title_of_model(name)

    def row(self, topic: tuple[str, ...]) -> Row:
        return self._rows_of((topic,))[0]

    def _rows_of(self, topics: tuple[Topic, ...]) -> list[Row]:
        faces = self.face, self.unpainted, self.rival, self.rival_unpainted
        now, was, theirs, theirs_was = (_answers_about(topics, face) if face else {} for face in faces)
        return [
            Row(
                topic,
                NetworkAnswer(now[topic], was.get(topic)),
                NetworkAnswer(theirs[topic], theirs_was.get(topic)) if topic in theirs else None,
            )
            for topic in topics
        ]

    @functools.cached_property
    def rows(self) -> list[Row]:
        return self._rows_of(tuple(topics_of(self.names)))

    def search(self, query: str) -> list[Row]:
        """A row for each single attribute that has all the query's words in its name, label, group or topic."""

        def text(name: str) -> str:
            record = self.face.records[name]
            return " ".join((name, record.label, record.group, title_of(name))).casefold().replace("_", " ")

        words = query.casefold().replace("_", " ").split()
        return self._rows_of(tuple((name,) for name in self.names if all(word in text(name) for word in words)))

    @functools.cached_property
    def scores(self) -> dict[str, Counter[Change]]:
        """Each network's counts of changes, by its title, on the topics that both read. It is empty without paint."""
        if not self.unpainted:
            return {}
        sides = {self.title: [row.ours for row in self.rows if row.rival or not self.rival]}
        if self.rival:
            sides[title_of_model(self.rival.model.name)] = [row.rival for row in self.rows if row.rival]
        return {title: Counter(each.change for each in answers if each.change) for title, answers in sides.items()}

    @property
    def hidden_fraction(self) -> float:
        """How much of the head is hidden. Hair beyond the picture's edge counts only if the edge cuts the face too."""
        outside = self.face.detected.aligned.outside
        hidden = self.face.hidden if outside[INNER_FACE].mean() > _CUT else self.face.hidden & ~outside
        return head_fraction(hidden)

    @property
    def headline(self) -> str:
        """The score in a sentence, or nothing if nothing is hidden."""
        opening = f"With {max(self.hidden_fraction, 0.01):.0%} of the head hidden"
        if not self.hidden_fraction:
            opening = "With parts switched off"
        if self.scores:
            ours, *theirs = self.scores.values()
            sentence = f"{opening}, {self.title} kept {ours[Change.KEPT]} of its {counted(ours.total(), 'answer')}"
            rest = [f"{self.rival_in_words} {each[Change.KEPT]} of {each.total()}" for each in theirs]
            return ", and ".join([sentence, *rest]) + "."
        if self.rival and self.face.detected.sensed.any():  # a real cover has no "before" to count from
            count = sum(row.disputed for row in self.rows)
            return f"{opening}, {self.title} and {self.rival_in_words} disagree on {counted(count, 'answer')}."
        return ""
