"""How real partial faces fare with no mask given. The figures in docs/sensing.md come from here."""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np

from splitface_gui import Analyzer, FaceReading, read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face.points import overlap
from splitface_gui.model.calibration import Calibration
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model

_KEPT: dict[str, tuple[slice, slice]] = {"L12": np.s_[:, :89], "R12": np.s_[:, 88:], "U12": np.s_[:140, :]}
_HIDDEN_SIDE = {"L12": ("R12", "R34", "UR12", "UR34"), "R12": ("L12", "L34", "UL12", "UL34"), "U12": ("B12", "B34")}
_MASKED, _PROFILES = "1", ("1", "5")  # MAFA's face type and orientations


def _whitened(image: np.ndarray, kept: str) -> np.ndarray:
    white = np.full_like(image, 255)
    white[_KEPT[kept]] = image[_KEPT[kept]]
    return white


def _cut(image: np.ndarray, kept: str) -> np.ndarray:
    return image[_KEPT[kept]]


def celeba(analyzer: Analyzer, folder: Path, split_name: str, limit: int) -> None:
    dataset = load_dataset(folder)
    split, guess = dataset.splits[split_name].sample(limit), Calibration.of(open_model(DEFAULT_MODEL)).priors >= 0.5

    def read(change: Callable[[np.ndarray, str], np.ndarray], kept: str) -> tuple[list[FaceReading | None], float]:
        faces = [next(iter(analyzer.read(change(read_photo(photo), kept)).faces), None) for photo in split.photos]
        answers = np.array([face.evidence.scores >= 0.5 if face else guess for face in faces])
        return faces, 100 * (answers == split.labels).mean()

    faces, whole = read(lambda image, _: image, "")
    found, lost = (
        np.array([face is not None for face in faces]),
        np.array([bool(face and not face.segments["B12"]) for face in faces]),
    )
    print(
        f"{len(split)} {split_name} photos: {found.mean():.1%} found, "
        f"accuracy {whole:.2f}, {lost[found].mean():.1%} lose B12"
    )
    for name, value in (("No_Beard", False), ("Eyeglasses", True), ("Bangs", True), ("Wearing_Hat", True)):
        group = found & (split.labels[:, dataset.attributes.index(name)] == value)
        any_lost = [
            not all(face.segments.values()) for face, member in zip(faces, group, strict=True) if face and member
        ]
        print(
            f"  {name} = {value}: {group.sum()} faces, "
            f"{lost[group].mean():.1%} lose B12, {np.mean(any_lost):.1%} lose any segment"
        )
    for title, change in (("rest white", _whitened), ("cut by the frame", _cut)):
        for kept, hidden in _HIDDEN_SIDE.items():
            faces, accuracy = read(change, kept)
            good = [face for face in faces if face and not any(face.segments[name] for name in hidden)]
            keeping = np.mean([any(face.segments.values()) for face in good])
            print(
                f"{kept} kept, {title}: {np.mean([face is not None for face in faces]):.1%} found, "
                f"{len(good) / len(faces):.1%} with the hidden side dropped, "
                f"{keeping:.1%} of those keep a segment, accuracy falls {whole - accuracy:.2f}"
            )


def mafa(analyzer: Analyzer, folder: Path) -> None:
    with (folder / "faces.csv").open(newline="") as file:
        rows = [
            row
            for row in csv.DictReader(file)
            if row["face_type"] == _MASKED and int(row["w"]) >= 60 and row["orientation"] not in _PROFILES
        ]
    outcomes = []
    for row in rows:
        x, y, width, height = (int(row[key]) for key in "xywh")
        box, faces = np.array([x, y, x + width, y + height]), analyzer.read(read_photo(folder / row["image"])).faces
        face = next((face for face in faces if overlap(np.array(face.box), box) > 0.5), None)
        dropped, kept = bool(face and not face.segments["B12"]), bool(face and face.segments["EP"])
        outcomes.append((face is not None, dropped, kept, dropped and kept))
    print(
        "{} masked faces: {:.1%} found, {:.1%} with B12 dropped, {:.1%} with EP kept, {:.1%} with both".format(
            len(rows), *np.mean(outcomes, axis=0)
        )
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--celeba", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, default=1000)
    parser.add_argument("--mafa", type=Path, help="photos of masked faces, with their boxes in faces.csv")
    arguments = parser.parse_args()
    if arguments.celeba:
        celeba(Analyzer(), arguments.celeba, arguments.split, arguments.limit)
    if arguments.mafa:
        mafa(Analyzer(), arguments.mafa)
