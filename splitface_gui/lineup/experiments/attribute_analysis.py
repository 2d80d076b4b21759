"""The paper's analysis of the attributes, from Elo ratings."""

import numpy as np
from scipy.special import entr

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.elo import standardise_rows, with_inferred

_BINS = 20


def normalised(ratings: np.ndarray) -> np.ndarray:
    """Scale the ratings to run from 0 to 1. All attributes share one scale, so that their spreads can be compared."""
    return (ratings - ratings.min()) / max(np.ptp(ratings), 1e-9)


def entropy(ratings: np.ndarray) -> np.ndarray:
    """The paper's eq. 2.5 over 20 bins, divided by the maximum, log 20."""
    counts = np.array([np.histogram(column, _BINS, (0, 1))[0] for column in normalised(ratings).T])
    return entr(counts / len(ratings)).sum(axis=1) / np.log(_BINS)


def correlations(ratings: np.ndarray) -> np.ndarray:
    return standardise_rows(ratings.T) @ standardise_rows(ratings.T).T


def five_numbers(ratings: np.ndarray) -> np.ndarray:
    """(24, 5): the minimum, quartiles and maximum of each attribute's normalised ratings."""
    return np.quantile(normalised(ratings), [0, 0.25, 0.5, 0.75, 1], axis=0).T


def two_groups(annotators: np.ndarray) -> np.ndarray:
    """Split the rows into two groups of about equal size, by annotator, or at random if there is only one."""
    _, who, counts = np.unique(annotators, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return np.random.default_rng(0).permutation(len(annotators)) % 2 == 1
    sizes, groups = [0, 0], np.zeros(len(counts), bool)
    for annotator in np.argsort(-counts):
        group = sizes.index(min(sizes))
        groups[annotator] = group
        sizes[group] += counts[annotator]
    return groups[who]


def semantic_stability(given: Comparisons, annotators: np.ndarray, people: int, k: float) -> np.ndarray:
    """Pearson's r between the ratings from two groups of annotators. It is NaN if they share fewer than 3 people."""
    group, rated, ratings = two_groups(annotators), np.ones((people, NUM_ATTRIBUTES), bool), []
    for half in given[group], given[~group]:
        counts = np.zeros((people, NUM_ATTRIBUTES), int)
        np.add.at(counts, half.pairs, half.known[:, None])
        rated &= counts > 0
        ratings.append(with_inferred(half, people).play(np.zeros((people, NUM_ATTRIBUTES)), k))
    stability = np.full(NUM_ATTRIBUTES, np.nan)
    for attribute in np.flatnonzero(rated.sum(axis=0) >= 3):
        one, other = standardise_rows(np.stack(ratings)[:, rated[:, attribute], attribute])
        stability[attribute] = one @ other
    return stability
