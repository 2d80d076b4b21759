"""`Male`, `Young` and the six added attributes on the adults of UTKFace's test part, by age, sex and skin tone.

The data folder needs UTKFace's cropped photos in `utkface/`, and `teachers/face_landmarker.task`.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np

from scripts.measure.skin import TONES, cheeks, skin_tone
from scripts.rebuild import markdown_table
from scripts.recipes.finetune.labels import ADDED, labels_of
from scripts.recipes.finetune.photo_sets import PhotoSet, utkface_person
from splitface_gui import Analyzer, read_photo

_AGES, _AGE_LIMITS = ("18 to 29", "30 to 44", "45 to 59", "60 and over"), (30, 45, 60)
_SEXES = ("women", "men")
_RACES = ("White", "Black", "Asian", "Indian", "other")


def rebuild(data: Path) -> dict[str, str]:
    analyzer, test = Analyzer(device="cpu"), PhotoSet(data, "utkface", "test")
    impressions, false_alarms = defaultdict(list), defaultdict(list)
    for path, labels in zip(test.found.photos, labels_of(test), strict=True):
        photo, person = read_photo(path), utkface_person(path)
        assert person is not None
        for face in analyzer.read(photo).faces[:1]:
            male, young, *added = (face.attributes[name] for name in ("Male", "Young", *ADDED))
            right = male.present == person.male
            yes = [each.reliable and each.present for each in added]
            # Nothing here says who wears sunglasses, so every face counts for them.
            counted = np.append(labels[-len(ADDED) : -1] == 0, True)
            tone = skin_tone(photo, cheeks(face.points), 21)
            sex = _SEXES[person.male]
            groups = "all", _AGES[np.digitize(person.age, _AGE_LIMITS)], tone, _RACES[person.race]
            for group in groups:
                impressions[group, sex].append([male.reliable and right, male.reliable and not right, young.present])
            for group in (*groups, sex):
                false_alarms[group].append(np.where(counted, yes, np.nan))

    def cells(group: str, sex: str) -> list[str]:
        rows = impressions[group, sex]
        return [str(len(rows)), *(f"{100 * mean:.0f}" for mean in np.mean(rows, axis=0))]

    header = ["", *(title for sex in _SEXES for title in (sex, "`Male` right", "wrong", "called `Young`"))]
    rows = ([group, *cells(group, "women"), *cells(group, "men")] for group in ("all", *_AGES, *TONES, *_RACES))
    at_rest = (
        [group, *(f"{100 * mean:.1f}" for mean in np.nanmean(false_alarms[group], axis=0))]
        for group in (*_SEXES, *_AGES, *TONES, *_RACES)
    )
    return {
        "utkface": markdown_table(header, rows),
        "at-rest": markdown_table(["", *(f"`{name}`" for name in ADDED)], at_rest),
    }
