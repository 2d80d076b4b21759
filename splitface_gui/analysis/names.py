"""How attributes are named and grouped for people."""

import functools
import json
from collections.abc import Iterable
from typing import NamedTuple

from splitface_gui.places import RESOURCES


class Naming(NamedTuple):
    label: str
    group: str
    part: str  # of the face, where the attribute shows: one of `parts.PARTS`
    judgemental: bool


@functools.cache
def _known() -> dict[str, Naming]:
    return {name: Naming(**entry) for name, entry in json.loads((RESOURCES / "attributes.json").read_bytes()).items()}


@functools.cache
def naming(attribute: str) -> Naming:
    """An attribute of the user's own keeps its name."""
    return _known().get(attribute, Naming(attribute, "Other", "face", False))


@functools.cache
def shown(attributes: tuple[str, ...], judgemental: bool) -> tuple[str, ...]:
    return tuple(name for name in in_groups(attributes) if judgemental or not naming(name).judgemental)


def in_groups(attributes: Iterable[str]) -> list[str]:
    """Ordered so that each group's attributes stand together."""
    places = {name: place for place, name in enumerate(_known())}
    return sorted(attributes, key=lambda name: places.get(name, len(places)))
