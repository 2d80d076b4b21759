"""Searching a gallery by description, with either method."""

from collections.abc import Callable

import numpy as np

from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.elo import EloSearch
from splitface_gui.lineup.fitted import shipped
from splitface_gui.lineup.likelihood import LikelihoodSearch
from splitface_gui.lineup.ratings import Ratings, combined
from splitface_gui.lineup.witness import kinds_of_witness


def likelihood_search(automatic: np.ndarray, given: Comparisons | None = None) -> LikelihoodSearch:
    ratings = combined(automatic, given) if given else Ratings.unanswered(automatic)
    return LikelihoodSearch(ratings, shipped().stability, kinds_of_witness(*shipped().sorting))


def elo_search(automatic: np.ndarray, given: Comparisons | None = None) -> EloSearch:
    return EloSearch(automatic, given, shipped().probe_k)


METHODS: dict[str, Callable[..., LikelihoodSearch | EloSearch]] = {"likelihood": likelihood_search, "elo": elo_search}


def best_first(scores: np.ndarray) -> list[int]:
    """People who tie stay in the gallery's order."""
    return np.argsort(-scores, kind="stable").tolist()
