"""Running every experiment on one gallery."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.experiments.attribute_analysis import semantic_stability
from splitface_gui.lineup.experiments.protocol import FOLDS, ErrorRates, PaperProtocol
from splitface_gui.lineup.experiments.simulation import other_photo_ranks, simulated_comparisons
from splitface_gui.lineup.graph import MIN_COMPARISONS
from splitface_gui.lineup.roster import Roster
from splitface_gui.lineup.search import LikelihoodSearch, elo_search

C_VALUES = (1, 2, 4, 6, 8, 10, 15, 20)
_MAX_WITNESSES = 500
# The experiments use people's answers once there are enough to give everyone four pairs, each on six attributes.
_ATTRIBUTES_NEEDED = 6
_FROM_ONE_PAIR = 8  # No more answers than this count from one pair, because a few pairs cannot rank everyone.
_PEOPLE_NEEDED = 100  # In a larger gallery, it is enough that this many people have been compared.


@dataclass(frozen=True, eq=False)
class Results:
    simulated: bool
    missing: int  # see `answers_missing`
    ids: np.ndarray  # of the people who took part
    names: list[str]
    given: int  # the number of answers, where each is about one pair and one attribute
    inferred: int
    k: int
    ratings: np.ndarray  # (people, 24): Elo ratings
    stability: np.ndarray
    ranks: dict[int, np.ndarray]  # by c
    errors: dict[int, ErrorRates]
    gallery_size: int
    other_photo: dict[str, np.ndarray]  # ranks by method; empty if nobody has two photos


def _other_photo(roster: Roster) -> dict[str, np.ndarray]:
    """Search a gallery of everyone's first photos, for witnesses who saw the second."""
    first, seen = roster.nth_photo_ratings(0), roster.nth_photo_ratings(1)
    witnessed = np.flatnonzero(~np.isnan(seen).all(axis=1))
    if not len(witnessed):
        return {}
    seen[witnessed[_MAX_WITNESSES:]] = np.nan
    methods = {"likelihood": LikelihoodSearch(first).scores, "elo": elo_search(first).scores}
    return {name: other_photo_ranks(scores, first, seen) for name, scores in methods.items()}


def answers_missing(roster: Roster) -> int:
    """How many more comparisons people must give, at least, before the experiments can run on theirs."""
    given = roster.given[np.flatnonzero(roster.given.known.any(axis=1))]
    pairs, rows = np.unique(given.pairs, axis=0, return_inverse=True)
    known = np.zeros((len(pairs), NUM_ATTRIBUTES), bool)
    np.logical_or.at(known, rows.ravel(), given.known)
    people = len(np.unique(pairs))
    pairs_needed = max(people, min(len(roster), _PEOPLE_NEEDED)) * MIN_COMPARISONS // 2
    by_pair = known.sum(axis=1).clip(max=_FROM_ONE_PAIR).sum()
    by_attribute = known.sum(axis=0).clip(max=pairs_needed).sum()
    return int(max(pairs_needed * _ATTRIBUTES_NEEDED - min(by_pair, by_attribute), FOLDS - people, 0))


def evaluate(roster: Roster, simulate: bool = False, progress: Callable[[float], object] = float) -> Results:
    """Run the experiments on people's comparisons if there are enough, and otherwise on simulated ones."""
    if len(roster) < FOLDS:
        raise SplitFaceError(f"six-fold cross-validation needs six people or more, and the gallery has {len(roster)}")
    answered = roster.given.known.any(axis=1)
    people, pairs = np.unique(roster.given.pairs[answered], return_inverse=True)
    missing = answers_missing(roster)
    if simulate := simulate or missing > 0:
        people = np.arange(len(roster))
        given = simulated_comparisons(roster.automatic_ratings)
        annotators = np.zeros(len(given))
    else:
        given = Comparisons(pairs.reshape(-1, 2), roster.given.answers[answered])
        annotators = roster.annotators[answered]
    protocol = PaperProtocol(given, len(people))
    values = [c for c in C_VALUES if c <= protocol.largest_c]
    ranks, errors = {}, {}
    for done, c in enumerate(values, 1):
        progress(done / (len(values) + 2))
        ranks[c], errors[c] = protocol.identification(c), protocol.verification(c)
    return Results(
        simulated=simulate,
        missing=missing,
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
