"""Which photo each training example shows. The rare movements and the people whom CelebA lacks are drawn more often."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from scripts.recipes.finetune.labels import ADDED, ATTRIBUTES, LabelledPhotos
from scripts.recipes.finetune.movements import MOVEMENTS
from scripts.recipes.finetune.photo_sets import utkface_person
from scripts.recipes.finetune.warps import WARPS

_SOURCE_SHARES = {"celeba": 0.46, "utkface": 0.15, "ffhq": 0.06, "lfw": 0.02}
_POSITIVES, _LOOK_ALIKES, _WARPED, _TURNED = 0.022, 0.008, 0.024, 0.03  # the first three are for each attribute
_OLDER_WOMEN = 0.03
_LOOK_ALIKE_SCORE = 0.3  # the teacher's, on a photo that is labelled "no"
_TURNED_YAW = 25
_AGE_BANDS = (30, 45, 60)


class Pool(NamedTuple):
    share: float  # of all examples, roughly: the shares are normalised
    rows: np.ndarray  # indices of faces, in a random order. A face may be listed several times
    warp: str = ""  # the movement that its faces are given


def _balanced(photos: LabelledPhotos, rows: np.ndarray) -> np.ndarray:
    """Repeat UTKFace's photos by the inverse square root of the size of their group by age, sex and race."""
    people = [person for row in rows if (person := utkface_person(photos.photo(row)))]
    groups = [(np.digitize(person.age, _AGE_BANDS), person.male, person.race) for person in people]
    sizes = Counter(groups)
    weights = np.array([sizes[group] for group in groups]) ** -0.5
    weights[[person.age >= _AGE_BANDS[-1] and not person.male for person in people]] *= 2
    return rows.repeat((2 * weights / weights.min()).round().clip(max=12).astype(int))


def pools(photos: LabelledPhotos) -> list[Pool]:
    yes, no = (
        dict(zip(ATTRIBUTES, (photos.known & (photos.labels == value)).T, strict=True)) for value in (True, False)
    )
    scores = dict(zip(MOVEMENTS, photos.movement_scores.T, strict=True))
    # A warp looks right only on a face that is at rest and looks ahead. Lids need room under the brows.
    resting = np.logical_and.reduce([no[name] for name in ADDED]) & (photos.yaws < _TURNED_YAW)
    warpable = dict.fromkeys(WARPS, resting) | {
        "Eyes_Closed": resting & (scores["Frowning"] < 0.15),
        "Brows_Raised": resting & (scores["Frowning"] < 0.4),
        "Frowning": resting & ~yes["Smiling"] & (scores["Brows_Raised"] < 0.1),
        "Lips_Pursed": resting & no["Smiling"] & no["Mouth_Slightly_Open"],
    }
    chosen = [(share, photos.sources == source, "") for source, share in _SOURCE_SHARES.items()]
    chosen += [(_POSITIVES, yes[name], "") for name in ADDED]
    chosen += [(_LOOK_ALIKES, no[name] & (scores[name] > _LOOK_ALIKE_SCORE), "") for name in MOVEMENTS[:4]]
    chosen += [(_LOOK_ALIKES, yes["Eyeglasses"] & no["Wearing_Sunglasses"], "")]
    chosen += [(_WARPED, flags, name) for name, flags in warpable.items()]
    chosen += [(_TURNED, photos.yaws > _TURNED_YAW, ""), (_OLDER_WOMEN, no["Male"] & no["Young"], "")]
    random = np.random.default_rng(0)
    found = [Pool(share, np.flatnonzero(flags), warp) for share, flags, warp in chosen]
    utkface = list(_SOURCE_SHARES).index("utkface")
    found[utkface] = found[utkface]._replace(rows=_balanced(photos, found[utkface].rows))
    return [pool._replace(rows=random.permutation(pool.rows)) for pool in found if len(pool.rows)]


class Sampler:
    """Takes each pool's faces in turn, so that few are repeated before all have been seen."""

    def __init__(self, photos: LabelledPhotos, examples: int) -> None:
        self._pools = pools(photos)
        shares = np.array([pool.share for pool in self._pools])
        self._choices = np.random.default_rng(1).choice(len(shares), examples, p=shares / shares.sum())

    def __getitem__(self, number: int) -> tuple[int, str]:
        """The face of the example with this number, and the movement to give it, if any."""
        choice = self._choices[number]
        pool, turn = self._pools[choice], np.count_nonzero(self._choices[:number] == choice)
        return int(pool.rows[turn % len(pool.rows)]), pool.warp
