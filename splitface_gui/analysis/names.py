"""How attributes are named and grouped for people."""

import difflib
import functools
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from splitface_gui.errors import SplitFaceError
from splitface_gui.places import RESOURCES

REGIONS = {  # each predictor's plain name
    "FULL": "whole face",
    "GP": "all parts together",
    "UL12": "upper left",
    "U12": "upper half",
    "UR12": "upper right",
    "UL34": "upper left, wide",
    "U34": "all but the chin",
    "UR34": "upper right, wide",
    "L12": "left half",
    "L34": "left side, wide",
    "EP": "eyes",
    "NS": "nose",
    "R12": "right half",
    "R34": "right side, wide",
    "B34": "below the eyes",
    "B12": "mouth and chin",
}
TAUGHT = "Taught"
_taught: set[str] = set()  # widgets and writers have only an attribute's name to go by


class Naming(NamedTuple):
    label: str
    group: str
    part: str  # of the face, where the attribute shows: one of `parts.PARTS`
    judgemental: bool


@functools.cache
def _known() -> dict[str, Naming]:
    return {name: Naming(**entry) for name, entry in json.loads((RESOURCES / "attributes.json").read_bytes()).items()}


@functools.cache
def _places() -> dict[str, int]:
    return {name: place for place, name in enumerate(_known())}


def is_built_in(name: str) -> bool:
    """Whether it is the name of one of the 40, in any letter case."""
    return name.casefold() in map(str.casefold, _known())


def note_taught(names: Iterable[str]) -> None:
    """From now on these stand in the group of taught attributes. Any thread may call it."""
    _taught.update(names)


def naming(attribute: str) -> Naming:
    """An attribute of the user's own keeps its name."""
    return _known().get(attribute) or Naming(attribute, TAUGHT if attribute in _taught else "Other", "face", False)


def shown(attributes: tuple[str, ...], judgemental: bool) -> tuple[str, ...]:
    return tuple(name for name in in_groups(attributes) if judgemental or not naming(name).judgemental)


def in_groups(attributes: Iterable[str]) -> list[str]:
    """Ordered so that each group's attributes stand together, the taught ones first."""
    places = _places()
    return sorted(attributes, key=lambda name: places.get(name, -1 if name in _taught else len(places)))


def check_attributes(names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            spellings = {spelling.casefold(): each for each in known for spelling in (naming(each).label, each)}
            close = difflib.get_close_matches(str(name).casefold(), spellings, 1)
            advice = f"did you mean {spellings[close[0]]}?" if close else f"choose from {', '.join(known)}"
            raise SplitFaceError(f"no attribute named {name!r}; {advice}")
