"""Parsing the names of people, attributes and answers, however they were typed."""

import difflib
import re
from collections.abc import Iterable

from splitface_gui.analysis.attributes import record_of
from splitface_gui.errors import SplitFaceError
from splitface_gui.export.cells import as_text
from splitface_gui.lineup.attributes import ANSWERS, ATTRIBUTE_NAMES, ATTRIBUTES, NUM_ATTRIBUTES, TRAITS, UNKNOWN
from splitface_gui.lineup.clues import NO, NOBODY, PERSON, SIMILAR, TOPICS, YES, Clue
from splitface_gui.lineup.roster import name_key


def plain(word: str) -> str:
    """Keep only letters and digits, in lower case, so that `Nose width` matches `nose_width`."""
    return re.sub(r"[\W_]", "", name_key(word))


_ATTRIBUTES = {
    plain(word): index
    for index, attribute in enumerate(ATTRIBUTES)
    for word in (attribute.name, attribute.title, attribute.name.replace("colour", "color"))
}
_TRAITS = {
    plain(word): topic for topic, name in enumerate(TRAITS, NUM_ATTRIBUTES) for word in (name, record_of(name).label)
}
_YES_OR_NO = {"yes": YES, "no": NO, "unknown": UNKNOWN}
_FEEDBACK = {"similar": SIMILAR, "no": NO, "unknown": UNKNOWN}
_SYNONYMS = {"": "unknown", "dontknow": "unknown", "y": "yes", "true": "yes", "n": "no", "false": "no"}


def _hint(word: str, choices: Iterable[str]) -> str:
    by_key = {name_key(choice): choice for choice in choices}
    close = difflib.get_close_matches(name_key(word), by_key, 1)
    return f"; did you mean “{by_key[close[0]]}”?" if close else ""


def attribute_named(word: str) -> int:
    if (attribute := _ATTRIBUTES.get(plain(word))) is None:
        hint = _hint(word, ATTRIBUTE_NAMES) or f"; choose from {', '.join(ATTRIBUTE_NAMES)}"
        raise SplitFaceError(f"“{word}” is not an attribute{hint}")
    return attribute


def answers_about(topic: int) -> dict[str, int]:
    return ANSWERS if topic < NUM_ATTRIBUTES else _FEEDBACK if topic == PERSON else _YES_OR_NO


def answer_named(word: str, topic: int = 0) -> int:
    """Parse an answer about a topic. An empty cell means UNKNOWN."""
    answers = answers_about(topic)
    key = plain(word) or word
    if (answer := answers.get(_SYNONYMS.get(key, key))) is None:
        *others, last = answers
        raise SplitFaceError(f"the answer “{word}” is not {', '.join(others)} or {last}")
    return answer


def _trait_named(word: str) -> int:
    if plain(word) in _ATTRIBUTES or plain(word) == TOPICS[PERSON]:
        raise SplitFaceError(f"“{word}” needs a reference: the name of someone in the gallery")
    if (topic := _TRAITS.get(plain(word))) is None:
        hint = _hint(word, TRAITS) or f"; choose from {', '.join(TRAITS)}"
        raise SplitFaceError(f"with no reference, “{word}” must be one of the 40 plain words{hint}")
    return topic


class NameIndex:
    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._exact = {name_key(name): person for person, name in enumerate(names)}
        # A name may come back from a spreadsheet with the apostrophe that we added, or without its leading zeros.
        self._altered: dict[str, list[int]] = {}
        for key, person in self._exact.items():
            self._altered.setdefault(key.lstrip("0") or "0" if key.isdigit() else as_text(key), []).append(person)

    def named(self, name: str) -> int:
        key = name_key(name)
        found = [self._exact[key]] if key in self._exact else self._altered.get(key, [])
        if len(found) > 1:
            raise SplitFaceError(f"“{name}” could be {' or '.join(f'“{self._names[person]}”' for person in found)}")
        if not found:
            raise SplitFaceError(f"nobody in the gallery is named “{name}”{_hint(name, self._names)}")
        return found[0]


def clue_named(people: NameIndex, reference: str, attribute: str, answer: str) -> Clue:
    if not reference:
        topic = _trait_named(attribute)
    elif plain(attribute) in _TRAITS:
        raise SplitFaceError(f"“{attribute}” is answered yes or no, so leave its reference empty")
    else:
        topic = PERSON if plain(attribute) == TOPICS[PERSON] else attribute_named(attribute)
    return Clue(people.named(reference) if reference else NOBODY, topic, answer_named(answer, topic))
