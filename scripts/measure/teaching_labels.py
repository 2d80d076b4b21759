"""Measure attributes that are taught from CelebA's training photos, and then read on other people's test photos."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scripts.rebuild import markdown_table
from splitface_gui import Analyzer, Answer, read_photo
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.teaching.examples import Example, evenly_spaced
from splitface_gui.teaching.gathering import largest_face
from splitface_gui.teaching.teach import teach
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

_EXAMPLES = 20  # on each side
_TESTED = 100  # on each side
_LABELLED = {"glasses": "Eyeglasses", "a hat": "Wearing_Hat", "a smile": "Smiling"}


def _teach(name: str, with_it: Sequence[np.ndarray], without: Sequence[np.ndarray]) -> str:
    """Teach an attribute, and return the figure that Teach reports for it."""
    pipeline = FacePipeline()
    faces = (largest_face(pipeline, image) for image in (*with_it, *without))
    examples = [Example.of(face, take < len(with_it), take, True) for take, face in enumerate(faces) if face]
    record = teach(name, examples, open_model(DEFAULT_MODEL)).record
    return f"{record.right / record.tested:.0%}"


def _outcomes(with_it: Sequence[Answer], without: Sequence[Answer]) -> list[str]:
    """The fractions of reliable answers that are right and wrong. A face that was not found gave no answer."""
    right = [answer.present for answer in with_it if answer.reliable]
    right += [not answer.present for answer in without if answer.reliable]
    return [f"{right.count(each) / (2 * _TESTED):.1%}" for each in (True, False)]


def rebuild(data: Path) -> dict[str, str]:
    celeba = load_celeba(data / "celeba")
    train, test = celeba.splits["train"], celeba.splits["test"]
    rows = []
    for name, label in _LABELLED.items():
        column = celeba.attributes.index(label)
        examples, tested = (
            [
                evenly_spaced([split.photos[index] for index in np.flatnonzero(split.labels[:, column] == side)], count)
                for side in (True, False)
            ]
            for split, count in ((train, _EXAMPLES), (test, _TESTED))
        )
        reported = _teach(name, *([read_photo(photo) for photo in side] for side in examples))
        analyzer = Analyzer(taught=name)
        answers = (
            [face.attributes[name] for photo in side for face in analyzer.read(photo).faces[:1]] for side in tested
        )
        rows.append([name, reported, *_outcomes(*answers)])
    return {"labelled": markdown_table(["attribute", "reported", "right", "wrong"], rows)}
