"""Fit the line-up's ratings and its models of a witness to the default model. `lineup_data.py` lists the data."""

import itertools
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import log_ndtr, ndtr

from scripts.recipes.lineup_data import CelebA, crowd_agreement, lfw_test_people, ms4_labels, ms4_people, read_photos
from splitface_gui.atomic import write_text
from splitface_gui.lineup.attributes import ATTRIBUTE_NAMES, NUM_ATTRIBUTES, SAME_THRESHOLD, TRAITS
from splitface_gui.lineup.automatic.definitions import DEFINITIONS
from splitface_gui.lineup.automatic.regressor import RatingRegressor
from splitface_gui.lineup.covariance import RatingCovariance
from splitface_gui.lineup.elo import K_CHOICES, EloSearch
from splitface_gui.lineup.experiments.simulation import other_photo_ranks
from splitface_gui.lineup.fit import FIT_PATH, LineupFit
from splitface_gui.lineup.traits import TraitModel
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model


def fit_binary_witness(ratings: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return (2, 24) thresholds and scales, from a probit of the trait in each attribute's definition on its rating.

    An attribute whose definition has no trait keeps a threshold of 0 and a scale of 1.
    """

    def loss(line: np.ndarray, values: np.ndarray, signs: np.ndarray) -> float:
        return -np.nansum(log_ndtr(signs * (line[0] * values + line[1])))

    fitted = np.repeat([[0.0], [1.0]], NUM_ATTRIBUTES, axis=1)
    for attribute, name in enumerate(ATTRIBUTE_NAMES):
        for trait in DEFINITIONS[name].keys() & TRAITS:
            signs = np.sign(DEFINITIONS[name][trait]) * (2 * labels[:, TRAITS.index(trait)] - 1)
            slope, bias = minimize(loss, [1, 0], (ratings[:, attribute], signs)).x
            fitted[:, attribute] = -bias / slope, 1 / slope
    return fitted


def fit_crowd_correlations(ratings: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each attribute, find the correlation at which a `CrowdWitness` agrees with the ratings as the crowd did."""

    def excess_agreement(rho: float, gaps: np.ndarray, wanted: float) -> float:
        right, wrong = (
            np.nansum(ndtr((rho * gap - SAME_THRESHOLD) / np.sqrt(2 - 2 * rho**2))) for gap in (gaps, -gaps)
        )
        return right / (right + wrong) - wanted

    cases = zip(np.abs(np.diff(ratings, axis=0)).T, crowd_agreement(ratings, labels)[0], strict=True)
    return np.array([brentq(excess_agreement, -0.99, 0.99, case) for case in cases]).clip(0)


def fit_probe_k(gallery: np.ndarray, seen: np.ndarray) -> int:
    """Choose the K with which Elo most often puts the target in the top ten."""
    return max(
        (*K_CHOICES, 800),
        key=lambda k: np.mean(other_photo_ranks(EloSearch(gallery, None, k).scores, gallery, seen) <= 10),
    )


def fit_regressor(people: Sequence[Sequence[Path]]) -> tuple[RatingRegressor, RatingCovariance, int]:
    """Fit everything that is learnt from pairs of photos of one person."""
    photos = [photo for person in people for photo in person]
    features = read_photos(photos).features
    row_of = {photo: row for row, photo in enumerate(photos) if features[row]}
    rows = [[row_of[photo] for photo in person if photo in row_of] for person in people]
    pairs = np.array([pair for person in rows for pair in itertools.permutations(person, 2)])
    regressor = RatingRegressor.fit(features, pairs)
    ratings = regressor.predict(features)
    first, second = ratings[np.array([person[:2] for person in rows if len(person) > 1][:430]).T]
    return regressor, RatingCovariance.fit(ratings, pairs), fit_probe_k(first, second)


def rebuild(data: Path) -> None:
    celeba = CelebA(data)
    validation = [photos[:2] for photos in celeba.people("validation")]
    regressor, covariance, probe_k = fit_regressor([photos[:4] for photos in lfw_test_people(data)] + validation[:300])
    labelled = [photo for photo in itertools.chain(*validation) if read_photos([photo]).features[0]]
    features, logits, _ = read_photos(labelled)
    ms4_ratings = regressor.predict(read_photos(photos[0] for photos in ms4_people(data)).features)
    fit = LineupFit(
        model_sha256=open_model(DEFAULT_MODEL).sha256,
        regressor=regressor,
        covariance=covariance,
        traits=TraitModel.fit(logits, [celeba.other_labels(photo) for photo in labelled]),
        probe_k=probe_k,
        binary_witness=fit_binary_witness(regressor.predict(features), celeba.labels(labelled)),
        crowd_correlations=fit_crowd_correlations(ms4_ratings, ms4_labels(data)),
    )
    write_text(FIT_PATH, fit.to_json())


def up_to_date() -> bool:
    return json.loads(FIT_PATH.read_bytes())["model_sha256"] == open_model(DEFAULT_MODEL).sha256
