"""The shipped models' accuracy on CelebA's test photos, whole and as the paper's six partial faces."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from scripts.measure.skin import TONES, skin_tone
from scripts.rebuild import markdown_table
from splitface_gui import read_photo
from splitface_gui.analysis.attributes import record_of, shown
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.cores import limit_opencv
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Dataset
from splitface_gui.evaluation.conditions import WHOLE, Condition, named
from splitface_gui.evaluation.measure import Measurement, measure
from splitface_gui.evaluation.metrics import accuracy, paired_gain, signed
from splitface_gui.evaluation.paper import PAPER_CONDITIONS, paper_tables
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL

_CHEEKS = np.array([[68.0, 131], [110, 131]])  # in CelebA's photos
_MIN_CASES = 20


def measure_shipped(
    celeba: Dataset, conditions: Sequence[Condition], limit: int | None, sense_occlusion: bool = True
) -> list[Measurement]:
    """Measure the default model and its rival on test photos. Only the 40 attributes that CelebA labels count."""
    limit_opencv()
    photos = celeba.split("test").sample(limit)
    pair = [
        Measurement(AttributeClassifier(name, "cpu"), celeba, photos, conditions) for name in (DEFAULT_MODEL, RIVAL)
    ]
    measure(pair, sense_occlusion)
    return pair


def _papers_best(committees: Collection[str]) -> list[str]:
    rows = [table[name] for table in paper_tables("CelebA", "CelebA") for name in committees if name in table]
    return [f"{value:.2f}" for value in np.max(rows, axis=0)]


def _groups(measured: Measurement) -> str:
    """The attributes that are shown by default, by group: accuracy, and the true cases that get a reliable "no"."""
    tones = np.array([skin_tone(read_photo(photo), _CHEEKS, 11) for photo in measured.photos])
    male, young = (measured.labels[:, measured.attributes.index(name)] for name in ("Male", "Young"))
    groups = {"women": ~male, "men": male, "young": young, "older": ~young} | {tone: tones == tone for tone in TONES}
    present = measured.scores(WHOLE) >= 0.5
    denied = ~present & measured.outputs[WHOLE].reliable[:, measured.columns]

    def cell(column: int, members: np.ndarray) -> str:
        labels = measured.labels[members, column]
        missed = f"{100 * denied[members, column][labels].mean():.0f}" if labels.sum() >= _MIN_CASES else "-"
        return f"{100 * np.mean(present[members, column] == labels):.0f} / {missed}"

    rows = [["photos", *(f"{members.sum():,}" for members in groups.values())]]
    for name in shown(map(record_of, measured.attributes), judgemental=False):
        rows.append([f"`{name}`", *(cell(measured.attributes.index(name), members) for members in groups.values())])
    return markdown_table(["", *groups], rows)


def rebuild(data: Path) -> dict[str, str]:
    ours, rival = measure_shipped(load_dataset(data / "celeba"), named(["paper"]), None)
    truth = ours.labels, ours.known
    scores = {name: [ours.scores(condition, name) for condition in PAPER_CONDITIONS] for name in COMMITTEES}
    scores[RIVAL] = [rival.scores(condition) for condition in PAPER_CONDITIONS]
    metrics = {name: [accuracy(each, *truth) for each in row] for name, row in scores.items()}

    def row(title: str, name: str, metric: str = "accuracy") -> list[str]:
        return [title, *(f"{each[metric]:.2f}" for each in metrics[name])]

    def gain(title: str, name: str, baseline: str) -> list[str]:
        pairs = zip(scores[name], scores[baseline], strict=True)
        return [title, *(signed(paired_gain(*pair, *truth)) for pair in pairs)]

    def table(*rows: list[str]) -> str:
        return markdown_table(["", *PAPER_CONDITIONS], rows)

    caption = (
        f"Mean accuracy in percent over {len(ours.attributes)} attributes and {len(ours.photos):,} CelebA test photos. "
        "U12 leaves the upper half in view, L34 the left three quarters, and so on. "
        f"Guessing scores {accuracy(ours.guesses, *truth)['accuracy']:.2f}, and our figures are good to "
        f"±{max(each['interval'] for each in metrics[DEFAULT_COMMITTEE] + metrics[RIVAL]):.2f}."
    )
    headline = table(
        row("SplitFace", DEFAULT_COMMITTEE),
        row("its whole-face network alone (FULL)", "full"),
        row("an ordinary ResNet-18, trained on whole faces", RIVAL),
        ["the best of Mahbub, Sarkar and Chellappa", *_papers_best(COMMITTEES)],
    )
    committees = table(
        row(f"**`{DEFAULT_COMMITTEE}`**, the default", DEFAULT_COMMITTEE),
        *(row(f"`{name}`", name) for name in COMMITTEES if name not in (DEFAULT_COMMITTEE, "full")),
        row("FULL alone", "full"),
        row(f"`{RIVAL}`", RIVAL),
        ["the paper's best", *_papers_best(COMMITTEES)],
        ["the paper's FULL alone", *_papers_best(["full"])],
        row(f"`{DEFAULT_COMMITTEE}`, balanced", DEFAULT_COMMITTEE, "balanced"),
        row("FULL alone, balanced", "full", "balanced"),
        row(f"`{RIVAL}`, balanced", RIVAL, "balanced"),
    )
    gains = table(
        gain(f"FULL alone over `{RIVAL}`", "full", RIVAL),
        gain("the committee over FULL alone", DEFAULT_COMMITTEE, "full"),
    )
    found = f"The face is found in {ours.outputs[WHOLE].found.mean():.1%} of the photos."
    return {
        "headline": f"{caption}\n\n{headline}",
        "committees": f"{caption} {found}\n\n{committees}",
        "gains": gains,
        "groups": _groups(ours),
    }
