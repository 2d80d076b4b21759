"""Topics: what one row of answers is about. Most are one attribute, but hair colour and facial hair are several."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.view import AttributeView, verdict

_MERGED = {
    "Hair colour": ("Black_Hair", "Blond_Hair", "Brown_Hair", "Gray_Hair"),
    "Facial hair": ("No_Beard", "Mustache", "Goatee", "Sideburns", "5_o_Clock_Shadow"),
}
_TOPIC_OF = {name: topic for topic, names in _MERGED.items() for name in names}
Topic = tuple[str, ...]  # the names of its attributes
# The attributes of a topic that are found present. It is empty for "no", and None for "can't tell".
Claim = frozenset[str] | None


class TopicAnswer(NamedTuple):
    """What one network says about one topic."""

    label: str
    claim: Claim
    lead: AttributeView  # the attribute that stands for the topic: the likeliest of those that decide the claim

    @property
    def verdict(self) -> str:
        return verdict(bool(self.claim), self.claim is not None, self.lead.seen)


def topics_of(names: Iterable[str]) -> list[tuple[str, ...]]:
    """The attributes in their order, with those of a merged topic gathered at the place of the first."""
    topics: dict[tuple[bool, str], list[str]] = {}
    for name in names:
        topics.setdefault((name in _TOPIC_OF, _TOPIC_OF.get(name, name)), []).append(name)
    return [tuple(members) for members in topics.values()]


def title_of(name: str) -> str:
    """The title of the merged topic that an attribute belongs to, if any."""
    return _TOPIC_OF.get(name, "")


def answer_about(topic: Sequence[str], face: Evidence) -> TopicAnswer:
    """A yes needs one reliable yes among the topic's attributes. A no needs a reliable no for each."""
    views = sorted((AttributeView.for_people(face, name) for name in topic), key=lambda view: -view.score)
    if found := [view for view in views if view.reliable and view.present]:
        labels = [view.label for view in sorted(found, key=lambda view: topic.index(view.name))]
        label = ", ".join([labels[0], *(each.lower() for each in labels[1:])])
        return TopicAnswer(label, frozenset(view.name for view in found), found[0])
    label = _TOPIC_OF[topic[0]] if len(topic) > 1 else views[0].label
    unsure = [view for view in views if not view.reliable]
    return TopicAnswer(label, None, unsure[0]) if unsure else TopicAnswer(label, frozenset(), views[0])
