"""Running every experiment on one gallery."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.experiments.attribute_analysis import semantic_stability
from splitface_gui.lineup.experiments.protocol import FOLDS, Errors, Protocol
from splitface_gui.lineup.experiments.simulation import Witnesses, simulated_votes
from splitface_gui.lineup.roster import Roster
from splitface_gui.lineup.search import METHODS

C_VALUES = (1, 2, 4, 6, 8, 10, 15, 20)
PARADE = 10  # the references that a witness who saw another photo is shown
_MAX_WITNESSES = 500


@dataclass(frozen=True, eq=False)
class Results:
    simulated: bool
    ids: np.ndarray  # of the people who took part
    names: list[str]
    given: int  # comparisons of one attribute
    inferred: int
    k: int
    ratings: np.ndarray  # (people, 24): Elo's
    stability: np.ndarray
    ranks: dict[int, np.ndarray]  # by c
    errors: dict[int, Errors]
    gallery_size: int
    other_photo: dict[str, np.ndarray]  # ranks by method; empty if nobody has two photos


def _other_photo(roster: Roster) -> dict[str, np.ndarray]:
    """The gallery has only each person's first photo here, and the witness saw the second."""
    first, seen = roster.photo(0), roster.photo(1)
    witnessed = np.flatnonzero(~np.isnan(seen).all(axis=1))
    if not len(witnessed):
        return {}
    seen[witnessed[_MAX_WITNESSES:]] = np.nan
    return {name: Witnesses(first, seen).parade_ranks(make(first).scores, PARADE) for name, make in METHODS.items()}


def evaluate(roster: Roster, simulate: bool = False, progress: Callable[[float], object] = float) -> Results:
    """On people's comparisons if they cover six people or more, and otherwise on simulated ones."""
    if len(roster) < FOLDS:
        raise SplitFaceError(f"six-fold cross-validation needs six people or more, and the gallery has {len(roster)}")
    answered = roster.given.known.any(axis=1)
    people, pairs = np.unique(roster.given.pairs[answered], return_inverse=True)
    if simulate := simulate or len(people) < FOLDS:
        people, given = np.arange(len(roster)), simulated_votes(roster.automatic)
        annotators = np.zeros(len(given))
    else:
        given, annotators = (
            Comparisons(pairs.reshape(-1, 2), roster.given.answers[answered]),
            roster.annotators[answered],
        )
    protocol = Protocol(given, len(people))
    values = [c for c in C_VALUES if c <= protocol.largest_c]
    ranks, errors = {}, {}
    for done, c in enumerate(values, 1):
        progress(done / (len(values) + 2))
        ranks[c], errors[c] = protocol.identification(c), protocol.verification(c)
    return Results(
        simulated=simulate,
        ids=roster.ids[people],
        names=[roster.names[person] for person in people],
        given=int(given.known.sum()),
        inferred=int(protocol.inferred.known.sum()),
        k=protocol.k,
        ratings=protocol.ratings,
        stability=semantic_stability(given, annotators, len(people), protocol.k),
        ranks=ranks,
        errors=errors,
        gallery_size=len(roster),
        other_photo=_other_photo(roster),
    )
