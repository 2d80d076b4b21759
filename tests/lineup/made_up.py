"""Galleries of made-up people, whose ratings vary as the shipped fit says that real ones do."""

import io

import numpy as np
from PIL import Image

from splitface_gui.lineup.attributes import COUNT, TRAITS, UNKNOWN, answers_to
from splitface_gui.lineup.comparisons import Comparisons
from splitface_gui.lineup.experiments.simulation import clue_table
from splitface_gui.lineup.fitted import shipped
from splitface_gui.lineup.gallery import Gallery, Look


def two_photos(people, seed=0):
    same, other = shipped().stability.same_photo, shipped().stability.other_photo
    both = np.random.default_rng(seed).multivariate_normal(
        np.zeros(2 * COUNT), np.block([[same, other], [other.T, same]]), people, check_valid="ignore"
    )
    return both[:, :COUNT], both[:, COUNT:]


def trait_scores(people):
    return np.random.default_rng(1).choice([-6.0, 6.0], (people, len(TRAITS)))


def jpeg(shade):
    Image.new("RGB", (24, 30), (shade % 256, 90, 140)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def make_gallery(path, names, photos=1):
    """`names` may be a number of people."""
    names = [f"Person {number}" for number in range(names)] if isinstance(names, int) else names
    gallery = Gallery(path, create=True)
    scores = trait_scores(len(names))
    for number, ratings in enumerate(two_photos(len(names))[:photos]):
        for person, name in enumerate(names):
            gallery.add_photo(
                name, f"{person}-{number}", ratings[person], jpeg(20 * person), Look(scores[person], np.ones(COUNT))
            )
    return gallery


def described(seen, gallery, references):
    references = np.array(references)
    return clue_table(references, answers_to(seen - gallery[references]))


def compared(*rows):
    """Comparisons of the first attribute, from (first, second, answer)."""
    table = np.array(rows, int).reshape(-1, 3)
    answers = np.full((len(table), COUNT), UNKNOWN, np.int8)
    answers[:, 0] = table[:, 2]
    return Comparisons(table[:, :2], answers)
