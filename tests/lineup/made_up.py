"""Galleries of made-up people, whose ratings vary as the shipped fit says that real ones do."""

import io

import numpy as np
from PIL import Image

from splitface_gui.lineup.attributes import NUM_ATTRIBUTES, TRAITS, UNKNOWN, answers_to
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.experiments.simulation import clue_table
from splitface_gui.lineup.fit import shipped_fit
from splitface_gui.lineup.gallery import Gallery, PhotoScores
from splitface_gui.lineup.portrait import SIZE


def two_photos(people, seed=0):
    same, other = shipped_fit().covariance.same_photo, shipped_fit().covariance.other_photo
    both = np.random.default_rng(seed).multivariate_normal(
        np.zeros(2 * NUM_ATTRIBUTES), np.block([[same, other], [other.T, same]]), people, check_valid="ignore"
    )
    return both[:, :NUM_ATTRIBUTES], both[:, NUM_ATTRIBUTES:]


def trait_scores(people):
    return np.random.default_rng(1).choice([-6.0, 6.0], (people, len(TRAITS)))


def jpeg(shade):
    Image.new("RGB", SIZE, (shade % 256, 90, 140)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def make_gallery(path, names, photos=1):
    """`names` may be a number of people."""
    names = [f"Person {number}" for number in range(names)] if isinstance(names, int) else names
    gallery = Gallery(path, create=True)
    scores = trait_scores(len(names))
    for number, ratings in enumerate(two_photos(len(names))[:photos]):
        for person, name in enumerate(names):
            gallery.add_photo(
                name,
                f"{person}-{number}",
                ratings[person],
                jpeg(20 * person),
                PhotoScores(scores[person], np.ones(NUM_ATTRIBUTES)),
            )
    return gallery


def described(seen, gallery, references):
    references = np.array(references)
    return clue_table(references, answers_to(seen - gallery[references]))


def compared(*rows):
    """Comparisons of the first attribute, from (first, second, answer)."""
    table = np.array(rows, int).reshape(-1, 3)
    answers = np.full((len(table), NUM_ATTRIBUTES), UNKNOWN, np.int8)
    answers[:, 0] = table[:, 2]
    return Comparisons(table[:, :2], answers)
