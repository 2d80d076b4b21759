"""Keeping the rows of answers still enough to read and to click."""

from collections.abc import Mapping

from splitface_gui.analysis.topics import Topic
from splitface_gui.drawing.answer_rows import Section

_DEBOUNCE = 0.4  # seconds that a row of playing video must belong to another section before it moves there


class AnswerOrder:
    def __init__(self) -> None:
        self.sections: dict[Topic, Section] = {}
        self._misplaced_since: dict[Topic, float] = {}

    def update(self, wanted: Mapping[Topic, Section], now: float, playing: bool, pointed_at: bool) -> None:
        """Move rows to the sections where they belong. None moves while the pointer is on the list."""
        self._misplaced_since = {
            topic: self._misplaced_since.get(topic, now)
            for topic, section in wanted.items()
            if self.sections.get(topic, section) != section
        }
        staying = {
            topic: self.sections[topic]
            for topic, since in self._misplaced_since.items()
            if pointed_at or (playing and now - since < _DEBOUNCE)
        }
        self.sections = {**wanted, **staying}
