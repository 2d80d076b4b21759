"""How often faces are found and followed in hard pictures. The figures in docs/finding.md come from here."""

import argparse
import itertools
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import finding_cases as cases
import numpy as np
from finding_cases import Case

from splitface_gui import Analyzer, read_photo
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.datasets.face_cache import labelled_face
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face.affine import bounds, size_of
from splitface_gui.face.finder import FaceFinder
from splitface_gui.face.points import LEFT_EYE, NOSE, RIGHT_EYE, Landmarks, overlap
from splitface_gui.face.tracker import Tracker

PARTS = ("plain", "turned", "half", "hands", "light", "crops", "false", "crossing", "cuts")
_RIGHT = 0.15  # of the distance from the eyes to the chin
_CROPS = {"112×112": ((33, 72, 145, 184), (112, 112)), "close-up at a laptop": ((2, 66, 176, 196), cases.FRAME)}


def miss(face: Landmarks, case: Case) -> float:
    """The mean error of the eyes and nose that are in the frame."""
    judged = [LEFT_EYE, RIGHT_EYE, NOSE]
    truth = case.points[judged]
    inside = ((truth >= -2) & (truth <= np.add(size_of(case.image), 2))).all(axis=1)
    errors = np.linalg.norm(face.points[judged] - truth, axis=1)[inside]
    return float(errors.mean() / np.linalg.norm(case.points[20] - truth[:2].mean(axis=0)))


def outcome(faces: Iterable[Landmarks], case: Case) -> str:
    there = [face for face in faces if overlap(face.box, bounds(case.points)) > 0.5]
    return "none" if not there else "right" if min(miss(face, case) for face in there) < _RIGHT else "wrong"


def report(title: str, finder: FaceFinder, pictures: Iterable[Case]) -> None:
    outcomes = []
    seconds = 0.0
    for case in pictures:
        start = time.process_time()
        faces = finder.find(case.image)
        seconds += time.process_time() - start
        outcomes.append(outcome(faces, case))
    count = len(outcomes)
    print(
        f"{title}: {count} pictures, {outcomes.count('right') / count:.1%} with the right points, "
        f"{outcomes.count('wrong') / count:.1%} with wrong ones, {1000 * seconds / count:.1f} ms"
    )


def ordinary(finder: FaceFinder, photos: list[Path]) -> Iterator[Case]:
    for image in map(read_photo, photos):
        if faces := finder.find(image):
            yield Case(image, labelled_face(faces, size_of(image), centred=True).points)


def crops(plain: list[Case]) -> None:
    analyzer = Analyzer()
    for name, (box, size) in _CROPS.items():
        readings = [analyzer.read(cases.framed(case, box, size).image) for case in plain]
        voting = [sum(reading.faces[0].segments.values()) for reading in readings if reading.faces]
        print(f"{name}: {len(voting) / len(plain):.1%} of {len(plain)} found, {np.mean(voting):.1f} segments vote")


def false_faces(title: str, finder: FaceFinder, pictures: Iterable[np.ndarray]) -> None:
    found = [bool(finder.find(picture)) for picture in pictures]
    print(f"{title}: a false face in {sum(found)} of {len(found)}")


def id_at(faces: dict[int, Landmarks], case: Case) -> int | None:
    return next((number for number, face in faces.items() if miss(face, case) < 2 * _RIGHT), None)


def crossings(finder: FaceFinder, pairs: list[tuple[Case, Case]], random: cases.Random) -> None:
    kept = []
    for pair in pairs:
        tracker = Tracker(finder)
        ids = []
        for frame, moment, *both in cases.crossing(*pair, random):
            faces = tracker.update(frame, moment)
            ids.append([id_at(faces, Case(frame, points)) for points in both])
        front, back = zip(*ids, strict=True)
        kept.append([None is not each[0] == each[-1] for each in (front, back)] + [len(set(front) - {None}) == 1])
    print(
        "{} crossings: the front person ends with their id in {:.1%}, the other in {:.1%}; "
        "the front person never has another in {:.1%}".format(len(kept), *np.mean(kept, axis=0))
    )


def cuts(finder: FaceFinder, pairs: list[tuple[Case, Case]]) -> None:
    """The second shot has its face where the first had, so only the scene tells them apart."""
    changes = {"a cut to another photo": lambda _, other: other, "half the light": lambda same, _: same // 2}
    for name, change in changes.items():
        renewed = []
        for pair in pairs:
            first, second = (cases.framed(case, (-31, 30, 209, 210), (320, 240)).image for case in pair)
            tracker = Tracker(finder)
            shots = [first] * 3 + [change(first, second)] * 2
            ids = [set(tracker.update(frame, step / 30)) for step, frame in enumerate(shots)]
            if ids[2] and ids[-1]:
                renewed.append(not ids[2] & ids[-1])
        print(f"{name}: new ids in {np.mean(renewed):.1%} of {len(renewed)}")


def measure(part: str, finder: FaceFinder, plain: list[Case], hand_folder: Path | None) -> None:
    random = np.random.default_rng(0)
    pairs = list(zip(plain, plain[1:] + plain[:1], strict=True))
    match part:
        case "plain":
            report("unchanged", finder, plain)
        case "turned":
            for quarters in 1, 2, 3:
                report(f"turned by {90 * quarters}°", finder, (cases.turned(case, quarters) for case in plain))
        case "half":
            report("half a face beside a photo", finder, (cases.half_beside(*pair, random) for pair in pairs))
            report("half a face in a room", finder, (cases.half_in_a_room(*pair, random) for pair in pairs))
        case "hands" if hand_folder:
            hands = itertools.cycle([cases.cut_out(path) for path in sorted(hand_folder.iterdir())])
            report("behind a hand", finder, (cases.behind_hand(case, next(hands), random) for case in plain))
        case "light":
            for light in cases.LIGHTS:
                report(light, finder, (cases.lit(case, light, random) for case in plain))
        case "crops":
            crops(plain)
        case "false":
            false_faces("scenery", finder, cases.scenery(400, random))
        case "crossing":
            crossings(finder, pairs[::3], random)
        case "cuts":
            cuts(finder, pairs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="CelebA or LFWA")
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--hands", type=Path, help="a folder of photos of hands on plain black or white")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    face_finder = FacePipeline().finder
    found = list(
        ordinary(face_finder, load_dataset(arguments.data).splits[arguments.split].sample(arguments.limit).photos)
    )
    for each_part in arguments.parts:
        measure(each_part, face_finder, found, arguments.hands)
