"""The list of answers, laid out as boxes and words. The window and the notebook only paint what they are given.

Lengths are in units: the height of a line of ordinary text.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from splitface_gui.analysis.attributes import TAUGHT
from splitface_gui.analysis.comparison import Change, Comparison, NetworkAnswer, Row, title_of_model
from splitface_gui.analysis.view import AttributeView

CAVEAT = "Labellers' impressions of a photo, not facts about a person."
_CHANGE_INKS = {Change.KEPT: "kept", Change.LOST: "muted", Change.FLIPPED: "flipped"}
_CHANGE_WORDS = {Change.KEPT: "kept", Change.LOST: "can't tell", Change.FLIPPED: "flipped"}


class Section(StrEnum):
    YES = "Says yes"
    CHANGED = "Changed by the cover"
    UNSURE = "Can't tell"
    NO = "Says no"


FOLDED = frozenset({Section.UNSURE, Section.NO})  # until the user opens them


class Shape(NamedTuple):
    """A rounded box, or words that are centred on its height and cut short at its width."""

    box: tuple[float, float, float, float]  # left, top, width, height
    ink: str  # a colour of the theme
    text: str | None = None
    size: float = 1
    align: str = "left"  # or centre, or right
    bold: bool = False


@dataclass
class Layout:
    width: float
    height: float = 0
    shapes: list[Shape] = field(default_factory=list)
    targets: list[tuple[float, float, Row | Section]] = field(default_factory=list)  # each with its top and bottom

    def add(self, height: float, target: Row | Section | None, *shapes: Shape) -> None:
        """Add a line whose shapes are placed from its own top."""
        for shape in shapes:
            left, top, width, tall = shape.box
            self.shapes.append(shape._replace(box=(left, top + self.height, width, tall)))
        if target:
            self.targets.append((self.height, self.height + height, target))
        self.height += height


def section_of(row: Row) -> Section:
    if row.ours.now.claim:
        return Section.YES
    lead = row.ours.now.lead
    # A sensed cover has no uncovered reading to compare with, so it is blamed for any "can't tell" about a hidden part.
    silenced = row.ours.now.claim is None and not lead.seen and lead.evidence.detected.sensed.any()
    if row.changed or row.disputed or silenced:
        return Section.CHANGED
    return Section.UNSURE if row.ours.now.claim is None else Section.NO


def answer_in_words(answer: NetworkAnswer) -> tuple[str, str]:
    """A verdict and its ink. An answer that the paint changed says what it was."""
    now, was = answer
    if was and answer.change == Change.FLIPPED:
        return ("flipped" if was.claim and now.claim else f"flipped to {'yes' if now.claim else 'no'}"), "flipped"
    if now.claim is None:
        return now.verdict, "muted"
    return now.verdict, "yes" if now.claim else "no"


def _network(answer: NetworkAnswer) -> str:
    return title_of_model(answer.now.lead.evidence.model.name)


def _note(row: Row) -> tuple[str, str]:
    """What the paint did to this answer, if the verdict does not show it, and the rival's answer where that differs."""
    if row.rival and (row.changed or row.disputed):
        words, ink = answer_in_words(row.rival)
        if row.rival.now.claim and row.rival.now.label != row.ours.now.label:
            words = row.rival.now.label.lower()
        elif row.rival.was and row.rival.change == Change.LOST:
            words = f"{'yes' if row.rival.was.claim else 'no'} → {words}"
        return f"{_network(row.rival)}: {words}", "flipped" if ink == "flipped" else "muted"
    was = row.ours.was
    return (f"before the paint: {was.verdict}" if was and row.changed else ""), "muted"


def _add_row(layout: Layout, row: Row, section: Section, chosen: bool, pinned: bool, pointed: bool) -> None:
    width = layout.width
    large = section == Section.YES
    height = {Section.YES: 2.9, Section.CHANGED: 2.6}.get(section, 1.6)
    words, ink = answer_in_words(row.ours)
    if row.ours.change == Change.LOST:
        words = f"now {words}"
    note, note_ink = _note(row) if section not in FOLDED else ("", "")
    line = (0.2, height - 1.3) if note else (0, height)  # the top and the height of the label's line
    room = 0.42 * len(words) + 0.5
    label = f"• {row.ours.now.label}" if pinned else row.ours.now.label
    background = "selected" if chosen else "hover" if pointed else "panel"
    layout.add(
        height + 0.25,
        row,
        Shape((0, 0, width, height), background),
        Shape((0.7, line[0], width - room - 1.4, line[1]), "text", label, 1.25 if large else 1, bold=large),
        Shape((0, line[0], width - 0.7, line[1]), ink, words, 0.95, "right"),
        *([Shape((0.7, height - 1.25, width - 1.4, 1), note_ink, note, 0.85)] if note else []),
    )


def lay_out_rows(
    rows: Sequence[Row],
    width: float,
    sections: Mapping[tuple[str, ...], Section] | None = None,
    folded: Collection[Section] | None = None,
    chosen: str | None = None,
    pinned: Collection[str] = (),
    pointed: tuple[str, ...] | None = None,
) -> Layout:
    """`sections` overrides each row's section, so that rows do not jump. With `folded=None`, nothing can be folded.

    A folded section still shows its chosen, pinned and taught rows.
    """
    layout = Layout(width)
    for section in Section:
        members = [row for row in rows if (sections[row.topic] if sections else section_of(row)) == section]
        if not members:
            if section == Section.YES and rows and folded is not None:
                layout.add(1.75, None, Shape((0.2, 0.25, width, 1.4), "muted", "Says yes to nothing", 0.95))
            continue
        title = section.value
        foldable = folded is not None and section in FOLDED
        closed = folded is not None and section in folded
        if foldable:
            title = f"{'▸' if closed else '▾'}  {title} ({len(members)})"
        heading = Shape((0.2, 0.25, width, 1.4), "muted", title, 0.95)
        layout.add(1.75, section if foldable else None, heading)
        for row in members:
            is_pinned = any(name in pinned for name in row.topic)
            taught = row.ours.now.lead.evidence.records[row.topic[0]].group == TAUGHT
            if not closed or chosen in row.topic or is_pinned or taught:
                _add_row(layout, row, section, chosen in row.topic, is_pinned, row.topic == pointed)
    return layout


def lay_out_highlights(
    rows: Sequence[Row],
    width: float,
    height: float,
    sections: Mapping[tuple[str, ...], Section] | None = None,
    chosen: str | None = None,
    pinned: Collection[str] = (),
) -> Layout:
    """Lay out as many rows as fit, the most telling first, for a slide or a stand where nothing scrolls."""

    def is_featured(row: Row) -> bool:
        return any(name == chosen or name in pinned for name in row.topic)

    wanted = [
        row for row in rows if is_featured(row) or (sections[row.topic] if sections else section_of(row)) not in FOLDED
    ]
    ranked = sorted(wanted, key=lambda row: (not is_featured(row), not row.ours.now.claim))
    while True:
        layout = lay_out_rows([row for row in wanted if row in ranked], width, sections, None, chosen, pinned)
        if layout.height <= height or not ranked:
            return layout
        ranked.pop()


def row_in_full(row: Row) -> list[str]:
    """All that there is to say of a row, for its tooltip."""
    lead = row.ours.now.lead
    views = [AttributeView.for_people(lead.evidence, name) for name in row.topic]
    lines = [f"{view.label}: {view.verdict} (score {view.score:.2f})" for view in views]
    lines += [lead.reason] if lead.reason else []
    if row.ours.was:
        lines.append(f"Before the paint: {row.ours.was.verdict}.")
    if row.rival:
        lines.append(f"{_network(row.rival)}: {answer_in_words(row.rival)[0]}.")
    if lead.tested_on:
        right, guessing = lead.accuracy
        lines.append(f"“{lead.label}” is right on {right:.0%} of {lead.tested_on}, where guessing gets {guessing:.0%}.")
    return lines


def _score_bar(counts: Counter[Change], left: float, width: float, longest: int) -> list[Shape]:
    lengths = {outcome: width * counts[outcome] / longest for outcome in Change if counts[outcome]}
    # Each piece is wide enough for a digit, at the cost of the widest, so that equal totals stay equally long.
    widened = {outcome: max(1.1, length) for outcome, length in lengths.items()}
    shapes = []
    for outcome, length in widened.items():
        if outcome == counts.most_common(1)[0][0]:
            length = max(1.1, length - sum(widened.values()) + sum(lengths.values()))
        box = left, 0.15, length - 0.12, 1.25
        shapes += [Shape(box, _CHANGE_INKS[outcome]), Shape(box, "on_bar", str(counts[outcome]), 0.9, "centre", True)]
        left += length
    return shapes


def lay_out_score(comparison: Comparison, width: float) -> Layout:
    """For each network, a bar of the answers that the paint kept, lost and flipped. Empty while nothing is hidden."""
    layout = Layout(width)
    scores = comparison.scores
    inner = width - 1.4
    if not comparison.headline:
        return layout
    layout.add(0.4, None)
    if scores:
        layout.add(1.4, None, Shape((0.7, 0, inner, 1.3), "muted", "What became of the answers", 0.9))
        longest = max(1, *(counts.total() for counts in scores.values()))
        for title, counts in scores.items():
            name = Shape((0.7, 0.15, 4.6, 1.25), "text", title.removesuffix(" network"), bold=title == comparison.title)
            layout.add(1.55, None, name, *_score_bar(counts, 5.5, inner - 4.7, longest))
        keys = []
        for left, outcome in zip((0.7, 4.6, 10.4), Change, strict=True):
            keys.append(Shape((left, 0.42, 0.6, 0.6), _CHANGE_INKS[outcome]))
            keys.append(Shape((left + 0.85, 0.1, 5, 1.25), "muted", _CHANGE_WORDS[outcome], 0.9))
        layout.add(1.3, None, *keys)
    else:
        count = sum(row.disputed for row in comparison.rows)
        layout.add(1.3, None, Shape((0.7, 0, inner, 1.3), "text", "Something covers the face", bold=True))
        words = f"Disputed by {comparison.rival_in_words}: {count or 'none'}"
        layout.add(1.3, None, Shape((0.7, 0, inner, 1.3), "muted", words, 0.9))
    layout.add(0.4, None)
    layout.shapes.insert(0, Shape((0, 0, width, layout.height), "panel"))
    return layout
