"""Whether ids survive when one person passes in front of another. The table is in docs/finding.md."""

from pathlib import Path

import cv2
import numpy as np

from scripts.measure.finding_cases import Case, celeba_cases, crossing, point_error, yaw
from scripts.rebuild import markdown_table
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.points import Landmarks
from splitface_gui.face.tracker import Tracker

_CROSSINGS = 100
_PHOTOS = 400
_MAX_ERROR = 0.3  # see `point_error`


def pairs(cases: list[Case], count: int) -> list[tuple[Case, Case]]:
    """The heads in front and behind. A third of them are the most turned of all the cases."""
    by_yaw, random = sorted(cases, key=yaw, reverse=True), np.random.default_rng(0)
    turned = 2 * count // 3
    chosen = [*range(turned), *random.choice(range(turned, len(cases)), 2 * count - turned, replace=False)]
    return [(by_yaw[front], by_yaw[back]) for front, back in random.permutation(chosen).reshape(count, 2)]


def id_at(faces: dict[int, Landmarks], case: Case) -> int | None:
    errors = {number: point_error(face, case) for number, face in faces.items()}
    return min((number for number in errors if errors[number] < _MAX_ERROR), key=errors.__getitem__, default=None)


def outcomes(finder: FaceFinder, pair: tuple[Case, Case], seed: int) -> dict[str, bool]:
    tracker, front, back = Tracker(finder), [], []
    for time, in_front, behind in crossing(*pair, np.random.default_rng(seed)):
        faces = tracker.update(in_front.image, time)
        front.append(id_at(faces, in_front))
        back.append(id_at(faces, behind))
    return {
        "The one in front is found in every frame, under one id": None not in front and len(set(front)) == 1,
        "The one in front never has a second id": len(set(front) - {None}) == 1,
        "The one behind comes out with the id that they went in with": back[0] is not None and back[0] == back[-1],
    }


def rebuild(data: Path) -> dict[str, str]:
    cv2.setNumThreads(1)
    finder = FacePipeline().finder
    chosen = pairs(celeba_cases(finder, data, "test", _PHOTOS), _CROSSINGS)
    results = [outcomes(finder, pair, seed) for seed, pair in enumerate(chosen)]
    rows = [(name, sum(result[name] for result in results)) for name in results[0]]
    return {"ids": markdown_table(["outcome", f"of {_CROSSINGS} crossings"], rows)}
