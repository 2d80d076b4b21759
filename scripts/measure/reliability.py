"""Measure the rule for "can't tell" under covers, blur, compression, bad light and a turned head.

Besides `celeba/`, the data folder needs `turned/`: the smiling photos of the Face Research Lab London Set, with names
such as `004-smiling_left_profile.jpg` and `004-smiling_right_3quarter.jpg`.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.spoiling import CELEBA, LIGHTS, Answers, blur, jpeg, read_answers, smear
from splitface_gui.analysis.troubles import Trouble
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Split
from splitface_gui.face.affine import corners
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.pose import far_segments
from splitface_gui.model.calibration import Calibration
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL, open_model

PHOTOS = 400
WEARERS = 150  # further photos, of people in glasses
FACTS = np.array(CELEBA) != "Attractive"  # that one is never reliable, so no figure counts it
SMILING, GLASSES = CELEBA.index("Smiling"), CELEBA.index("Eyeglasses")
COVERS = {
    "a mask": np.array([(46, 128), (89, 122), (132, 128), (126, 165), (105, 187), (73, 187), (52, 165)]),
    "a bar over the eyes": corners((48, 100, 130, 124)),
    "half the face": corners((89, 0, *ALIGNED_SIZE)),
}
BLURS = {
    "blurred by 7%": (blur(0.07), Trouble.BLURRED),
    "smeared by 30%": (smear(0.3), Trouble.BLURRED),
    "JPEG at quality 8": (jpeg(8), Trouble.COMPRESSED),
}
LIGHT_TROUBLES = {
    "half in shadow": Trouble.UNEVEN,
    "blue": Trouble.TINTED,
    "orange": Trouble.TINTED,
    "bright": Trouble.BRIGHT,
    "dark": Trouble.DARK,
    "washed out": Trouble.HAZY,
    "grey": Trouble.COLOURLESS,
}


def percent(flags: np.ndarray, among: np.ndarray | bool = True) -> str:
    return f"{100 * flags.mean(where=among):.1f}"


def right_and_wrong(answers: Answers, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Flags for the reliable answers that agree with their labels, and for those that do not."""
    right = np.where(labels, answers.yes, answers.no)
    return right, answers.reliable & ~right


def outcomes(answers: Answers, labels: np.ndarray) -> list[str]:
    return [percent(flags, FACTS) for flags in right_and_wrong(answers, labels)]


def named(answers: Answers, trouble: Trouble) -> str:
    return percent(answers.severities[answers.found, list(Trouble).index(trouble)] >= 1)


def cover_tables(split: Split, whole: Answers) -> dict[str, str]:
    rival = read_answers(split.photos, model=RIVAL)
    rows = [["none", *outcomes(whole, split.labels), *outcomes(rival, split.labels), ""]]
    covered = {}
    for name, outline in COVERS.items():
        paint = cv2.fillPoly(np.zeros(ALIGNED_SIZE[::-1], np.uint8), [outline.astype(np.int32)], (1,)) > 0
        ours, rival = (read_answers(split.photos, paint=paint, model=model) for model in (DEFAULT_MODEL, RIVAL))
        lost = percent(~ours.reliable, whole.reliable & ours.seen)
        rows.append([name, *outcomes(ours, split.labels), *outcomes(rival, split.labels), lost])
        covered[name] = ours
    header = ["cover", "`live`: right", "wrong", "`ordinary`: right", "wrong", "`live`: lost though in view"]

    masked = covered["a mask"]
    right, _ = right_and_wrong(masked, split.labels)
    rare = Calibration.of(open_model(DEFAULT_MODEL)).priors[: len(CELEBA)] < 0.2
    notes = (
        f"Behind the mask, `live` is reliable and right about `Smiling` on {percent(right[:, SMILING])}% of the faces, "
        f"and {percent(right, masked.reliable & ~masked.seen)}% of all its inferred answers are right.\n"
        f'With no cover, it gives a reliable "no" to {percent(whole.no, split.labels & rare)}% of the true cases of '
        "attributes that are rarer than one in five."
    )
    return {"covers": f"{markdown_table(header, rows)}\n\n{notes}"}


def blur_rows(split: Split, whole: Answers, wearers: list[Path]) -> Iterator[list[str]]:
    glasses = percent(read_answers(wearers).no[:, GLASSES])
    yield ["as taken", named(whole, Trouble.BLURRED), *outcomes(whole, split.labels), "", glasses]
    for name, (spoiler, trouble) in BLURS.items():
        answers = read_answers(split.photos, spoiler)
        denied = percent(answers.no, whole.yes), percent(read_answers(wearers, spoiler).no[:, GLASSES])
        yield [name, named(answers, trouble), *outcomes(answers, split.labels), *denied]


def light_rows(split: Split) -> Iterator[list[str]]:
    for name, trouble in LIGHT_TROUBLES.items():
        answers = read_answers(split.photos, LIGHTS[name])
        _, wrong = right_and_wrong(answers, split.labels)
        accuracy = percent((answers.odds >= 0) == split.labels, answers.found[:, None])
        reliable = percent(answers.reliable, FACTS & answers.found[:, None])
        yield [
            name,
            percent(answers.found),
            named(answers, trouble),
            accuracy,
            reliable,
            percent(wrong, answers.reliable),
        ]


def turn_rows(folder: Path) -> Iterator[list[object]]:
    if not (fronts := sorted(folder.glob("*-smiling_front.jpg"))):
        raise FileNotFoundError(f"{folder} has no photos named *-smiling_front.jpg")
    was_yes = np.repeat(read_answers(fronts).yes[:, SMILING], 2)
    far = np.tile([far_segments(-90), far_segments(90)], (len(fronts), 1))
    for name, view in ("three-quarter", "3quarter"), ("profile", "profile"):
        names = (front.name.replace("front", f"{side}_{view}") for front in fronts for side in ("left", "right"))
        answers = read_answers([folder / each for each in names])
        dropped = answers.found & ~(answers.visible & far).any(axis=1)
        yield [
            name,
            len(far),
            percent(dropped),
            percent(answers.yes[:, SMILING], was_yes),
            percent(answers.no[:, SMILING]),
        ]


def rebuild(data: Path) -> dict[str, str]:
    test = load_dataset(data / "celeba").splits["test"]
    split = test.sample(PHOTOS)
    wearers = test.take(np.flatnonzero(test.labels[:, GLASSES])).sample(WEARERS).photos
    whole = read_answers(split.photos)
    return cover_tables(split, whole) | {
        "blur": markdown_table(
            ["picture", "trouble named", "right", "wrong", '"yes" turned to "no"', "glasses denied"],
            blur_rows(split, whole, wearers),
        ),
        "turn": markdown_table(
            ["view", "photos", "far side dropped", '"yes" kept from the front', 'reliable "no"'],
            turn_rows(data / "turned"),
        ),
        "light": markdown_table(
            ["light", "face found", "trouble named", "accuracy", "reliable", "wrong, when reliable"], light_rows(split)
        ),
    }
