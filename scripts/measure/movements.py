"""The six added attributes: how often they are noticed in clips, and in CelebA's test photos. Labels are a model's.

The data folder needs `celeba/`, `teachers/face_landmarker.task`, and the clips in `video/`.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.finetune.blendshapes import BlendshapeTeacher
from scripts.recipes.finetune.labels import ADDED, ATTRIBUTES, labels_of
from scripts.recipes.finetune.movements import movement_labels
from scripts.recipes.finetune.photo_sets import PhotoSet
from splitface_gui import Analyzer, FaceReading
from splitface_gui.sources.video import Video

CLIPS = ("grimaces.mp4", "grin.mp4", "mouths.mp4", "WolfgangLanger_Pexels.mp4", "single_face.mp4")
_EVERY = 2  # frames


def _answers(faces: Sequence[FaceReading]) -> np.ndarray:
    """(faces, 6): 1 for a reliable "yes", 0 for a reliable "no", and NaN for "can't tell"."""
    rows = ([face.attributes[name] for name in ADDED] for face in faces)
    return np.array([[each.present if each.reliable else np.nan for each in row] for row in rows], float)


def _row(name: str, labels: np.ndarray, answers: np.ndarray) -> list[object]:
    cells: list[object] = [f"`{name}`"]
    for label in (1, 0):
        given = answers[labels == label]
        shares = [f"{np.mean(given == answer):.0%}" if len(given) else "-" for answer in (label, 1 - label)]
        cells += [len(given), *shares]
    return cells


def _in_clips(analyzer: Analyzer, data: Path) -> tuple[np.ndarray, np.ndarray]:
    """The five movements' labels, and the answers."""
    teacher, labels, answers = BlendshapeTeacher(data), [], []
    for clip in CLIPS:
        with Video(data / "video" / clip) as video:
            images = (frame.image for number, frame in enumerate(video.frames()) if number % _EVERY == 0)
            faces = [face for image in images for face in analyzer.read(image).faces[:1]]
        records = np.stack([teacher(face.evidence.detected.aligned) for face in faces])
        labels.append(movement_labels(records, [clip] * len(faces)))
        answers.append(_answers(faces))
    return np.concatenate(labels), np.concatenate(answers)


def _in_photos(analyzer: Analyzer, data: Path) -> tuple[np.ndarray, np.ndarray]:
    """All six labels, and the answers. Only people in glasses count for sunglasses."""
    test = PhotoSet(data, "celeba", "test")
    labels = labels_of(test)
    labels[labels[:, ATTRIBUTES.index("Eyeglasses")] == 0, ATTRIBUTES.index("Wearing_Sunglasses")] = np.nan
    readings = (analyzer.read(photo).faces[:1] for photo in test.found.photos)
    answers = {row: _answers(faces) for row, faces in enumerate(readings) if faces}
    return labels[list(answers), -len(ADDED) :], np.concatenate(list(answers.values()))


def rebuild(data: Path) -> dict[str, str]:
    analyzer, tables = Analyzer(device="cpu"), {}
    for name, (labels, answers) in {"clips": _in_clips(analyzer, data), "photos": _in_photos(analyzer, data)}.items():
        header = [f"in {name}", "cases", '"yes"', '"no"', "non-cases", '"no"', '"yes"']
        rows = (_row(ADDED[column], each, answers[:, column]) for column, each in enumerate(labels.T))
        tables[name] = markdown_table(header, rows)
    return tables
