"""Which photo each training example shows. The rare movements and the people whom CelebA lacks are drawn more often."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from scripts.measure.skin import TONES
from scripts.recipes.finetune.labels import ADDED, ATTRIBUTES, LabelledPhotos
from scripts.recipes.finetune.movements import MOVEMENTS
from scripts.recipes.finetune.photo_sets import utkface_person
from scripts.recipes.finetune.warps import WARPS

_SOURCE_SHARES = {"celeba": 0.52, "utkface": 0.09, "ffhq": 0.045, "lfw": 0.05}
_POSITIVES, _LOOK_ALIKES, _WARPED = 0.016, 0.01, 0.018  # for each attribute
_TURNED, _OLDER_WOMEN = 0.03, 0.025
_DARKER_SKIN = 0.02  # for each sex
_LINED = 0.015  # for older faces that are given a frown, and as many again that are not
_YES, _NO = 0.7, 0.2  # a target beyond these is a clear case
_LOOK_ALIKE_SCORE = 0.3  # MediaPipe's, on a photo that is labelled "no"
_TURNED_YAW = 25
_AGE_BANDS = (30, 45, 60)


class Pool(NamedTuple):
    share: float  # of all examples, roughly: the shares are normalised
    rows: np.ndarray  # indices of faces, in a random order. A face may be listed several times
    warp: str = ""  # the movement that its faces are given
    faint: bool = False  # if so, the movement is too slight to count


def _pool(share: float, flags: np.ndarray, warp: str = "", faint: bool = False) -> Pool:
    return Pool(share, np.flatnonzero(flags), warp, faint)


def _balanced(photos: LabelledPhotos, rows: np.ndarray) -> np.ndarray:
    """Repeat UTKFace's photos by the inverse square root of the size of their group by age, sex and race."""
    people = [person for row in rows if (person := utkface_person(photos.photo(row)))]
    groups = [(np.digitize(person.age, _AGE_BANDS), person.male, person.race) for person in people]
    sizes = Counter(groups)
    weights = np.array([sizes[group] for group in groups]) ** -0.5
    weights[[person.age >= _AGE_BANDS[-1] and not person.male for person in people]] *= 2
    return rows.repeat((2 * weights / weights.min()).round().clip(max=12).astype(int))


def pools(photos: LabelledPhotos, targets: np.ndarray) -> list[Pool]:
    yes, no = (dict(zip(ATTRIBUTES, flags.T, strict=True)) for flags in (targets > _YES, targets < _NO))
    scores = dict(zip(MOVEMENTS, photos.movement_scores.T, strict=True))
    # A whole warp looks right only on a face that is at rest and looks ahead. Lids need room under the brows.
    resting = np.logical_and.reduce([no[name] for name in ADDED]) & (photos.yaws < _TURNED_YAW)
    warpable = dict.fromkeys(WARPS, resting) | {
        "Eyes_Closed": resting & (scores["Frowning"] < 0.15),
        "Brows_Raised": resting & (scores["Frowning"] < 0.4),
        "Frowning": resting & ~yes["Smiling"] & (scores["Brows_Raised"] < 0.1),
        "Lips_Pursed": resting & no["Smiling"] & no["Mouth_Slightly_Open"],
    }
    chosen = [_pool(share, photos.sources == source) for source, share in _SOURCE_SHARES.items()]
    chosen += [_pool(_POSITIVES, yes[name]) for name in ADDED]
    chosen += [_pool(_LOOK_ALIKES, no[name] & (scores[name] > _LOOK_ALIKE_SCORE)) for name in MOVEMENTS[:4]]
    chosen += [_pool(_LOOK_ALIKES, yes["Eyeglasses"] & no["Wearing_Sunglasses"])]
    chosen += [_pool(_WARPED, flags, name) for name, flags in warpable.items()]
    chosen += [_pool(_TURNED, photos.yaws > _TURNED_YAW), _pool(_OLDER_WOMEN, no["Male"] & no["Young"])]
    chosen += [_pool(_DARKER_SKIN, (photos.skin_tones == TONES[0]) & sex["Male"]) for sex in (yes, no)]
    # Lines between the brows at rest are not a frown, and a mouth that narrows a little, open or shut, is not pursed.
    chosen += [_pool(_LINED, warpable["Frowning"] & no["Young"], "Frowning")]
    chosen += [_pool(_LINED, no["Frowning"] & no["Young"] & no["Smiling"])]
    chosen += [_pool(2 * _WARPED, no["Lips_Pursed"] & no["Smiling"], "Lips_Pursed", faint=True)]
    random = np.random.default_rng(0)
    utkface = list(_SOURCE_SHARES).index("utkface")
    chosen[utkface] = chosen[utkface]._replace(rows=_balanced(photos, chosen[utkface].rows))
    return [pool._replace(rows=random.permutation(pool.rows)) for pool in chosen if len(pool.rows)]


class Sampler:
    """Takes each pool's faces in turn, so that few are repeated before all have been seen."""

    def __init__(self, photos: LabelledPhotos, targets: np.ndarray, examples: int) -> None:
        self._pools = pools(photos, targets)
        shares = np.array([pool.share for pool in self._pools])
        self._choices = np.random.default_rng(1).choice(len(shares), examples, p=shares / shares.sum())
        self._turns = np.zeros(examples, int)
        for choice in range(len(shares)):
            self._turns[self._choices == choice] = range(np.count_nonzero(self._choices == choice))

    def __getitem__(self, number: int) -> tuple[int, Pool]:
        """The face of the example with this number, and its pool."""
        number %= len(self._choices)  # a loader reads ahead of the last step
        pool = self._pools[self._choices[number]]
        return int(pool.rows[self._turns[number] % len(pool.rows)]), pool
