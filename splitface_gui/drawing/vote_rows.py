"""One answer's vote as a waterfall chart: each bar starts where the last one ended, and together they reach the sum."""

import itertools
from typing import NamedTuple

from splitface_gui.analysis.predictor_names import plain_name
from splitface_gui.analysis.view import OFFSET, AttributeView
from splitface_gui.plurals import counted

SUM = "sum"
_NETWORKS = ("FULL", "GP")


class Piece(NamedTuple):
    name: str  # a predictor's, OFFSET or SUM
    start: float  # in log odds
    end: float
    counts: bool = True  # false for a vote that is shown, but is no part of the sum


class VoteRow(NamedTuple):
    label: str
    note: str
    pieces: list[Piece]


def _weighted_groups(view: AttributeView, mirrored: bool) -> list[tuple[str, list[str]]]:
    """The same five rows whatever is hidden, so that none of them jumps."""
    pieces = view.pieces
    parts = sorted((name for name in pieces if name not in (*_NETWORKS, OFFSET)), key=lambda name: -abs(pieces[name]))
    groups = [(plain_name(name, mirrored), [name] if name in pieces else []) for name in _NETWORKS]
    for word, wanted in (("for", True), ("against", False)):
        names = [name for name in parts if (pieces[name] >= 0) == wanted]
        groups.append((f"{counted(len(names), 'part')} {word}", names))
    return [*groups, (OFFSET, [OFFSET])] if view.has_segments else [groups[0], (OFFSET, [OFFSET])]


def _ranked_rows(view: AttributeView, mirrored: bool) -> list[VoteRow]:
    """The paper's committees: those that were chosen, best first. HRP also shows the better ones it passed over."""
    committee = view.evidence.committee
    chosen = [voter for voter in view.voters.values() if voter.weight]
    better = [voter for voter in view.voters.values() if voter.kept and voter.rank < chosen[0].rank]
    rows = [
        VoteRow(plain_name(voter.name, mirrored), f"rank {voter.rank}, hidden", [])
        for voter in (better[:4] if committee == "hrp" else [])
    ]
    total = 0.0
    for voter in chosen:
        if committee == "nsa-median":  # each vote stands alone, and the middle one decides
            piece = Piece(voter.name, 0, voter.odds, voter.name in view.pieces)
            note = f"rank {voter.rank}, middle" if piece.counts else f"rank {voter.rank}"
        else:
            piece, note = Piece(voter.name, total, total + view.pieces[voter.name]), f"rank {voter.rank}"
        total = piece.end
        rows.append(VoteRow(plain_name(voter.name, mirrored), note, [piece]))
    return rows


def _weighted_rows(view: AttributeView, mirrored: bool) -> list[VoteRow]:
    rows: list[VoteRow] = []
    total = 0.0
    for label, names in _weighted_groups(view, mirrored):
        ends = list(itertools.accumulate((view.pieces[name] for name in names), initial=total))
        weight = sum(view.voters[name].weight for name in names if name != OFFSET)
        note = f"{weight:.0%}" if rows else f"{weight:.0%} of the say"
        rows.append(VoteRow(label, note if weight else "", list(map(Piece, names, ends, ends[1:]))))
        total = ends[-1]
    return rows


def vote_rows(view: AttributeView, mirrored: bool = False) -> list[VoteRow]:
    """At most five rows, and then their sum."""
    rows = (_weighted_rows if view.evidence.committee == "weighted" else _ranked_rows)(view, mirrored)
    note = f"score {view.score:.2f}" if view.reliable else "not enough"
    return [*rows, VoteRow("sum", note, [Piece(SUM, 0, sum(view.pieces.values()))])]
