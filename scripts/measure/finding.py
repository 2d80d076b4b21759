"""How often faces are found in hard pictures, and cuts are noticed. The tables are in docs/finding.md.

Besides `celeba/`, the data needs clones of 11k-hands-prediction-image-search and ASL-Finger-Spelling-Recognition.
"""

import itertools
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from scripts.measure import finding_cases as cases
from scripts.measure.finding_cases import Case, point_error
from scripts.rebuild import markdown_table
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.face.affine import bounds
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.points import overlap
from splitface_gui.face.tracker import Tracker

_PHOTOS = 120
_HANDS = 20  # from each source
_SCENES = 200
_MAX_ERROR = 0.15  # see `point_error`


def right_and_wrong(finder: FaceFinder, pictures: Iterable[Case]) -> list[str]:
    """How often a face is found with the right points, and how often with wrong ones."""
    errors = []
    for case in pictures:
        there = [face for face in finder.find(case.image) if overlap(face.box, bounds(case.points)) > 0.5]
        errors.append(min((point_error(face, case) for face in there), default=np.nan))
    return [f"{np.mean(np.less(errors, _MAX_ERROR)):.0%}", f"{np.mean(np.greater_equal(errors, _MAX_ERROR)):.0%}"]


def gets_new_id(finder: FaceFinder, first: np.ndarray, second: np.ndarray) -> bool:
    tracker = Tracker(finder)
    ids = [set(tracker.update(frame, step / 30)) for step, frame in enumerate([first, first, second])]
    return bool(ids[2] - ids[1])


def hand_cut_outs(data: Path) -> list[np.ndarray]:
    sources = "11k-hands-prediction-image-search/**/Hand_*.jpg", "ASL-Finger-Spelling-Recognition/asl_dataset/*/*.jpeg"
    found = [sorted(data.glob(pattern)) for pattern in sources]
    if not all(found):
        raise FileNotFoundError(f"{data} needs the photos {' and '.join(sources)}")
    return [cases.cut_out(path) for paths in found for path in paths[:: len(paths) // _HANDS + 1]]


def rebuild(data: Path) -> dict[str, str]:
    cv2.setNumThreads(1)
    finder, random = FacePipeline().finder, np.random.default_rng(0)
    plain = cases.celeba_cases(finder, data, "test", _PHOTOS)
    pairs = list(zip(plain, plain[1:] + plain[:1], strict=True))
    randoms, hands = itertools.repeat(random), itertools.cycle(hand_cut_outs(data))
    pictures: dict[str, Iterable[Case]] = {
        "turned by 90°, 180° or 270°": map(cases.turned, plain, itertools.cycle((1, 2, 3))),
        "cut through the nose, beside another photo": (cases.half_beside(*pair, random) for pair in pairs),
        "half a face at the edge of a room with a whole one": (cases.half_in_a_room(*pair, random) for pair in pairs),
        "a large hand over the lower face, often up to the eyes": map(cases.behind_hand, plain, hands, randoms),
        "very dark, bright, washed out or coloured": map(cases.lit, plain, itertools.cycle(cases.LIGHTS), randoms),
    }
    rows = [[title, *right_and_wrong(finder, each)] for title, each in pictures.items()]
    false_faces = sum(bool(finder.find(picture)) for picture in cases.scenery(_SCENES, random))
    # Every shot has its face in the same place, so that only the scene tells them apart.
    shots = [cases.framed(case, (-31, 30, 209, 210), (320, 240)).image for case in plain]
    after_cuts = sum(gets_new_id(finder, *pair) for pair in itertools.pairwise(shots))
    after_dimming = sum(gets_new_id(finder, shot, shot // 2) for shot in shots)
    return {
        "photos": markdown_table([f"{len(plain)} pictures each", "right points", "wrong points"], rows)
        + f"\n\nA false face is found in {false_faces} of {_SCENES} crops of scikit-image's pictures with no person.",
        "cuts": f"A face gets a new id after {after_cuts} of {len(shots) - 1} cuts to another photo with its face in"
        f" the same place,\nand after {after_dimming} of {len(shots)} sudden halvings of the light.",
    }
