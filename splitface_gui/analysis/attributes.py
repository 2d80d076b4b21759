"""What is known of an attribute besides its score: its label, its group and its part of the face."""

import difflib
import functools
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from splitface_gui.errors import SplitFaceError
from splitface_gui.places import RESOURCES

TAUGHT = "Taught"  # the group of the attributes that a user taught


class Attribute(NamedTuple):
    name: str  # as in the API and in files
    label: str  # as people read it
    group: str = "Other"
    part: str = "face"  # where on the face it shows: one of `parts.PARTS`
    judgemental: bool = False


@functools.cache
def _built_in() -> dict[str, Attribute]:
    entries = json.loads((RESOURCES / "attributes.json").read_bytes())
    return {name: Attribute(name, **entry) for name, entry in entries.items()}


def is_built_in(name: str) -> bool:
    """Whether a built-in attribute has this name, in any letter case."""
    return name.casefold() in map(str.casefold, _built_in())


def record_of(name: str) -> Attribute:
    """The record for one of a model's outputs. An output that is not built in is labelled with its name."""
    return _built_in().get(name) or Attribute(name, name)


def in_groups(records: Iterable[Attribute]) -> list[Attribute]:
    """In the order for display: taught attributes, then the built-in groups, then any others."""
    places = {name: place for place, name in enumerate(_built_in())}
    return sorted(records, key=lambda each: -1 if each.group == TAUGHT else places.get(each.name, len(places)))


def shown(records: Iterable[Attribute], judgemental: bool) -> list[str]:
    """The names to display, in order, with or without the judgemental ones."""
    return [each.name for each in in_groups(records) if judgemental or not each.judgemental]


def check_attributes(names: Iterable[str], known: Sequence[str]) -> None:
    """Refuse a name that is not known, and suggest the closest."""
    for name in names:
        if name not in known:
            spellings = {spelling.casefold(): each for each in known for spelling in (record_of(each).label, each)}
            close = difflib.get_close_matches(str(name).casefold(), spellings, 1)
            advice = f"did you mean {spellings[close[0]]}?" if close else f"choose from {', '.join(known)}"
            raise SplitFaceError(f"no attribute named {name!r}; {advice}")
