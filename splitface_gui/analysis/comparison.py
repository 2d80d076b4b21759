"""One face's answers beside those without paint, and beside the ordinary network's: the rows, and the score."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.sweep import head_fraction
from splitface_gui.analysis.view import AttributeView
from splitface_gui.face.alignment import INNER_FACE
from splitface_gui.zoo.models import DEFAULT_MODEL

_CUT = 0.1  # of the inner face


class NetworkAnswer(NamedTuple):
    """One network's answer, and what it was without paint."""

    now: AttributeView
    was: AttributeView | None

    @property
    def flipped(self) -> bool:
        return bool(self.was and self.now.flips(self.was))

    @property
    def lost(self) -> bool:
        """It was clear, and now the network cannot tell."""
        return bool(self.was and self.was.reliable and not self.now.reliable)


class Row(NamedTuple):
    ours: NetworkAnswer
    rival: NetworkAnswer | None

    @property
    def flipped(self) -> bool:
        return self.ours.flipped or bool(self.rival and self.rival.flipped)

    @property
    def disputed(self) -> bool:
        """Both networks are clear, and disagree."""
        return bool(self.rival and self.rival.now.flips(self.ours.now))


def _answers(count: int) -> str:
    return f"{count} answer{'s' * (count != 1)}"


@dataclass(frozen=True)
class Comparison:
    names: Sequence[str]  # the attributes on show, which are all that is counted
    face: Evidence
    unpainted: Evidence | None = None
    rival: Evidence | None = None
    rival_unpainted: Evidence | None = None

    @property
    def title(self) -> str:
        """What our side is called."""
        return "SplitFace" if self.face.model.name == DEFAULT_MODEL else self.face.model.name

    @functools.cached_property
    def rows(self) -> dict[str, Row]:
        def answer(name: str, now: Evidence, was: Evidence | None) -> NetworkAnswer:
            return NetworkAnswer(AttributeView(now, name), AttributeView(was, name) if was else None)

        rival = self.rival
        return {
            name: Row(
                answer(name, self.face, self.unpainted),
                answer(name, rival, self.rival_unpainted) if rival and name in rival.attributes else None,
            )
            for name in self.names
        }

    @property
    def flips(self) -> tuple[int, int]:
        """Ours and the rival's."""
        rows = self.rows.values()
        return sum(row.ours.flipped for row in rows), sum(row.rival.flipped for row in rows if row.rival)

    @property
    def _opening(self) -> str:
        """What lies beyond the picture's edge counts once that cuts the face, and not for hair alone."""
        outside = self.face.detected.aligned.outside
        cut = outside[INNER_FACE].mean() > _CUT
        fraction = head_fraction(self.face.hidden if cut else self.face.hidden & ~outside)
        lost = "out of view" if cut else "hidden"
        return f"With {max(fraction, 0.01):.0%} of the head {lost}" if fraction else "With nothing hidden"

    @property
    def headline(self) -> str:
        opening = self._opening
        ours, theirs = self.flips
        if self.unpainted and self.rival:
            return f"{opening}, the ordinary network changed {_answers(theirs)} and {self.title} {ours}."
        if self.unpainted:
            return f"{opening}, {self.title} changed {_answers(ours)} of {len(self.rows)}."
        if self.rival:
            count = sum(row.disputed for row in self.rows.values())
            verdict = f"disagree on {_answers(count)}" if count else "agree wherever both can tell"
            return f"{opening}, {self.title} and the ordinary network {verdict}."
        clear = sum(row.ours.now.reliable for row in self.rows.values())
        return f"{opening}, {self.title} can tell {_answers(clear)} of {len(self.rows)}."

    @property
    def footnote(self) -> str:
        """What the paint cost short of a flip, which the headline would otherwise hide."""
        if not self.unpainted:
            return ""
        ours = sum(row.ours.lost for row in self.rows.values())
        theirs = sum(row.rival.lost for row in self.rows.values() if row.rival)
        return f"Turned to “can't tell”: {f'ordinary {theirs}, {self.title} ' if self.rival else ''}{ours}."

    def highlights(self, first: Sequence[str], count: int = 6) -> list[str]:
        """A few attributes worth showing large: those asked for, then the flipped, then what the face plainly has."""

        def interest(name: str) -> tuple[bool, ...]:
            ours = self.rows[name].ours
            before = ours.was or ours.now
            return self.rows[name].flipped or self.rows[name].disputed, before.reliable and before.present

        names = [*(name for name in first if name in self.rows), *sorted(self.rows, key=interest, reverse=True)]
        return list(dict.fromkeys(names))[:count]
