"""The committee against FULL alone and the rival, under grey covers and under things that no mask tells of.

The data folder needs a clone of github.com/NetoPedro/OCFR-2022, whose objects none of the shipped models trained on.
"""

from pathlib import Path

import cv2
import numpy as np

from scripts.measure.accuracy import measure_shipped
from scripts.rebuild import markdown_table
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.drawing.covers import COVERS
from splitface_gui.evaluation.conditions import WHOLE, Condition, named, pasted_objects
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.metrics import Metrics, accuracy, paired_gain, signed
from splitface_gui.face import affine
from splitface_gui.face.presets import EYE_BAR
from splitface_gui.zoo.models import RIVAL

_PHOTOS = 400


def _black_bar(image: np.ndarray, face: DetectedFace, _: np.random.Generator) -> np.ndarray:
    outline = affine.apply(affine.invert(face.aligned.matrix), EYE_BAR)
    return cv2.fillPoly(image.copy(), [outline.round().astype(np.int32)], (0, 0, 0))


def _gain(measured: Measurement, condition: str) -> Metrics:
    """Of the committee over FULL alone."""
    return paired_gain(measured.scores(condition), measured.scores(condition, "full"), measured.labels, measured.known)


def _row(title: str, condition: str, ours: Measurement, rival: Measurement) -> list[str]:
    scores = ours.scores(condition), ours.scores(condition, "full"), rival.scores(condition)
    cells = [f"{accuracy(each, ours.labels, ours.known)['accuracy']:.2f}" for each in scores]
    return [title, *cells, signed(_gain(ours, condition)), f"{ours.outputs[condition].found.mean():.0%}"]


def _gains(points: float) -> str:
    return f"{'gains' if points >= 0 else 'loses'} {abs(points):.2f} points"


def _finding(ours: Measurement, rival: Measurement, unaware: Measurement) -> str:
    """The README's sentence. `unaware` was measured with occlusion sensing off."""
    truth = ours.labels, ours.known
    training = np.mean(
        [paired_gain(ours.scores(name, "full"), rival.scores(name), *truth)["points"] for name in COVERS]
    )
    segments = np.mean([_gain(ours, name)["points"] for name in COVERS])
    worst = min(unaware.conditions, key=lambda name: _gain(unaware, name)["points"])
    return (
        f"Under the window's grey covers, FULL, which was trained on partial faces, {_gains(training)} on the ordinary "
        f"network, and the segments' vote {_gains(segments)} more; under an unnoticed {worst}, that vote "
        f"{_gains(_gain(unaware, worst)['points'])}."
    )


def rebuild(data: Path) -> dict[str, str]:
    celeba = load_dataset(data / "celeba")
    whole, webcam, *covers = named(["webcam", "covers"])
    untold = [
        Condition("black bar over the eyes", "", alter=_black_bar),
        pasted_objects(data / "OCFR-2022/occluders/lower_face")._replace(name="pasted object"),
    ]
    sensing = measure_shipped(celeba, [whole, webcam, *covers, *untold], _PHOTOS)
    no_sensing = measure_shipped(celeba, untold, _PHOTOS, sense_occlusion=False)
    rows = [_row("whole", WHOLE, *sensing), *(_row(f"grey {each.name}", each.name, *sensing) for each in covers)]
    for each in untold:
        rows += [_row(each.name, each.name, *sensing), _row("the same, with sensing off", each.name, *no_sensing)]
    rows.append(_row(webcam.name, webcam.name, *sensing))
    header = ["condition", "committee", "FULL alone", f"`{RIVAL}`", "committee over FULL", "faces found"]
    ours, rival = sensing
    guessing = accuracy(ours.guesses, ours.labels, ours.known)["accuracy"]
    caption = f"On {len(ours.photos)} test photos, where guessing scores {guessing:.2f}:"
    return {"covers": f"{caption}\n\n{markdown_table(header, rows)}", "finding": _finding(ours, rival, no_sensing[0])}
