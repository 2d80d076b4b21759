"""The words that the window uses for topics and answers."""

from splitface_gui.analysis.attributes import record_of
from splitface_gui.lineup.attributes import ATTRIBUTES, LESS, MORE, NUM_ATTRIBUTES, SAME, UNKNOWN
from splitface_gui.lineup.clues import NO, PERSON, TOPICS, YES, Clue

_NO_BEARD = TOPICS.index("No_Beard")  # It is shown as "Beard", to spare the witness a double negative.


def hidden_pointer(topics: list[int]) -> str:
    """Say how to show the judgemental attributes, or nothing if they are shown already."""
    shown = TOPICS.index("Male") in topics
    return "" if shown else "For age, gender and skin colour, choose Settings › Show judgemental attributes."


def title_of(topic: int) -> str:
    if topic < NUM_ATTRIBUTES:
        return ATTRIBUTES[topic].title
    return "Beard" if topic == _NO_BEARD else record_of(TOPICS[topic]).label


def as_titled(topic: int, answer: int) -> int:
    """Convert between an answer about a topic and one about its title. They differ only for No_Beard."""
    return -answer if topic == _NO_BEARD and answer != UNKNOWN else answer


def clue_text(clue: Clue, names: list[str]) -> str:
    reference, topic, answer = clue
    if topic == PERSON:
        return f"{ {NO: 'Not', UNKNOWN: 'Not sure about'}.get(answer, 'More like') } {names[reference]}"
    if answer == UNKNOWN:
        return f"{title_of(topic)}: don't know"
    if topic >= NUM_ATTRIBUTES:
        return f"{title_of(topic)}: {'yes' if as_titled(topic, answer) == YES else 'no'}"
    words = ATTRIBUTES[topic]
    said = {LESS: f"{words.less} than", SAME: "the same as", MORE: f"{words.more} than"}
    return f"{words.title}: {said[answer]} {names[reference]}"
