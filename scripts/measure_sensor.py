"""How well the sensor outlines hands, and spares what is no occluder. The figures in docs/sensing.md come from here."""

import argparse
import cmath
from pathlib import Path

import cv2
import numpy as np

from splitface_gui import Analyzer, FaceReading, read_mask, read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face import affine
from splitface_gui.training.augmentation.cut_outs import PALM, PALM_RADIUS
from splitface_gui.training.sensor_sources import read_cut_outs

_MASK_SUFFIX = ".mask.png"
# LFW's people, and the numbers of their photos that show it with nothing in front.
_LONG_BEARDS = {
    "Abdel_Aziz_Al-Hakim": [1],
    "Abdul_Rahman": [1],
    "Abdullah_Nasseef": [1],
    "Ali_Khamenei": [1, 2],
    "Fidel_Castro": [1, 2],
    "Hassan_Nasrallah": [1, 2],
    "Ismail_Khan": [1],
    "Mohammed_Baqir_al-Hakim": [1],
    "Osama_bin_Laden": [1, 2],
    "Rowan_Williams": [1],
    "Sheikh_Ahmed_Yassin": [1],
}
_TURBANS_AND_HEADSCARVES = {
    "Abdel_Aziz_Al-Hakim": [1],
    "Ali_Khamenei": [1, 2],
    "Begum_Khaleda_Zia": [1, 2],
    "Benazir_Bhutto": [1, 2, 3],
    "Harbhajan_Singh": [1, 2],
    "Hassan_Nasrallah": [1, 2],
    "Ismail_Khan": [1],
    "Mohammad_Khatami": [1],
    "Mohammed_Baqir_al-Hakim": [1],
    "Osama_bin_Laden": [1, 2],
    "Sheikh_Ahmed_Yassin": [1],
    "Yasser_Arafat": [1, 2],
}


def _middle_face(analyzer: Analyzer, photo: np.ndarray) -> FaceReading | None:
    x, y = np.divide(affine.size_of(photo), 2)
    faces = analyzer.read(photo).faces
    return next((face for face in faces if face.box[0] < x < face.box[2] and face.box[1] < y < face.box[3]), None)


def _report(title: str, analyzer: Analyzer, cases: list[tuple[np.ndarray, np.ndarray]]) -> None:
    """Each case is a photo and its truly covered pixels. IoU is taken in the face's box."""
    overlaps = []
    for photo, truth in cases:
        if face := _middle_face(analyzer, photo):
            left, top, right, bottom = np.clip(face.box, 0, None)
            sensed, true = (pixels[top:bottom, left:right] for pixels in (face.covered(), truth))
            overlaps.append((sensed & true).sum() / max((sensed | true).sum(), 1))
    print(
        f"{len(cases)} {title}: {len(overlaps) / len(cases):.1%} found; of those, "
        f"{np.mean(np.array(overlaps) > 0):.1%} noticed, mean IoU {np.mean(overlaps):.3f}"
    )


def real_hands(analyzer: Analyzer, folder: Path) -> None:
    masks = sorted(folder.glob(f"*{_MASK_SUFFIX}"))
    cases = [(read_photo(folder / mask.name.replace(_MASK_SUFFIX, ".png")), read_mask(mask)) for mask in masks]
    _report("real hands", analyzer, cases)


def pasted(photo: np.ndarray, hand: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A hand over the mouth of an aligned CelebA photo, in the mean colour of its cheeks."""
    turn = cmath.rect(random.uniform(22, 32) / PALM_RADIUS, random.uniform(-1.4, 1.4))
    matrix = affine.similarity(turn, PALM - 45j, complex(*random.normal((89, 165), 6)))
    moved = affine.resample(hand, matrix, affine.size_of(photo))
    alpha = cv2.GaussianBlur(moved[..., 3], (0, 0), 0.8)[..., None] / 255
    shape = alpha[..., 0] > 0.5
    colours = moved[..., :3] * (photo[122:140, 65:113].mean(axis=(0, 1)) / moved[shape, :3].mean(axis=0))
    return (photo + (colours - photo) * alpha).clip(0, 255).astype(np.uint8), shape


def pasted_hands(analyzer: Analyzer, folder: Path, photos: list[Path]) -> None:
    random = np.random.default_rng(0)
    hands = read_cut_outs(folder)
    cases = [pasted(read_photo(photo), hands[number % len(hands)], random) for number, photo in enumerate(photos)]
    _report("pasted hands", analyzer, cases)


def spared(title: str, analyzer: Analyzer, folder: Path, people: dict[str, list[int]]) -> None:
    photos = [folder / "lfw" / name / f"{name}_{number:04}.jpg" for name in people for number in people[name]]
    faces = {photo.stem: face for photo in photos if (face := _middle_face(analyzer, read_photo(photo)))}
    hats = sum(face.attributes["Wearing_Hat"].present for face in faces.values())
    sensed = [name for name, face in faces.items() if face.covered().any()]
    print(f"{len(photos)} {title}: {len(faces)} found, {hats} called Wearing_Hat, {len(sensed)} sensed", *sensed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=Path, help=f"photos as NAME.png, each with its NAME{_MASK_SUFFIX}")
    parser.add_argument("--paste", type=Path, nargs=2, metavar=("CUT_OUTS", "CELEBA"))
    parser.add_argument("--lfw", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, default=290)
    parser.add_argument("--sensor", default="occlusion")
    arguments = parser.parse_args()
    analyzer = Analyzer(sensor=arguments.sensor)
    if arguments.hands:
        real_hands(analyzer, arguments.hands)
    if arguments.paste:
        cut_outs, celeba = arguments.paste
        pasted_hands(analyzer, cut_outs, load_dataset(celeba).splits[arguments.split].sample(arguments.limit).photos)
    if arguments.lfw:
        spared("long beards", analyzer, arguments.lfw, _LONG_BEARDS)
        spared("turbans and headscarves", analyzer, arguments.lfw, _TURBANS_AND_HEADSCARVES)
