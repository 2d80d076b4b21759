"""Measure how well the sensor outlines hands and masks, and spares grimaces, profiles, beards and head coverings.

Besides `celeba/` and `lfw/`, the data folder needs the two clones of hands that docs/sensing.md lists, and:

- `mafa/`: photos from MAFA's test set, with their boxes and labels in `faces.csv`
- `video/`: three of LivePortrait's example clips, under the names in `GRIMACES`
- `turned/`: photos from the Face Research Lab London Set
"""

import cmath
import csv
from pathlib import Path

import cv2
import numpy as np

from scripts.rebuild import markdown_table
from scripts.recipes.sensor.prepare_occluders import UNSEEN_HANDS, photographed_hands
from splitface_gui import Analyzer, FaceReading, read_photo
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face import affine
from splitface_gui.face.points import overlap
from splitface_gui.sources.video import Video
from splitface_gui.training.augmentation.cut_outs import PALM, PALM_RADIUS

PHOTOS = 290
GRIMACES = ("grin.mp4", "grimaces.mp4", "mouths.mp4")
_MASKED, _PROFILES = "1", ("1", "5")  # MAFA's codes for the type of a face and for its orientation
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


def _row(title: str, faces: list[FaceReading | None], note: str) -> list[object]:
    found = [face for face in faces if face]
    return [title, len(faces), len(found), sum(face.covered().any() for face in found), note]


def pasted(photo: np.ndarray, hand: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A hand over the mouth of an aligned CelebA photo, in the mean colour of its cheeks."""
    turn = cmath.rect(random.uniform(22, 32) / PALM_RADIUS, random.uniform(-1.4, 1.4))
    matrix = affine.similarity(turn, PALM - 45j, complex(*random.normal((89, 165), 6)))
    moved = affine.resample(hand, matrix, affine.size_of(photo))
    alpha = cv2.GaussianBlur(moved[..., 3], (0, 0), 0.8)[..., None] / 255
    shape = alpha[..., 0] > 0.5
    colours = moved[..., :3] * (photo[122:140, 65:113].mean(axis=(0, 1)) / moved[shape, :3].mean(axis=0))
    return (photo + (colours - photo) * alpha).clip(0, 255).astype(np.uint8), shape


def _iou_in_box(face: FaceReading, truth: np.ndarray) -> float:
    left, top, right, bottom = np.clip(face.box, 0, None)
    sensed, true = (pixels[top:bottom, left:right] for pixels in (face.covered(), truth))
    return (sensed & true).sum() / max((sensed | true).sum(), 1)


def pasted_hands(analyzer: Analyzer, data: Path) -> list[object]:
    random = np.random.default_rng(0)
    hands = [picture for kind, _, picture in photographed_hands(data) if kind == UNSEEN_HANDS]
    photos = load_dataset(data / "celeba").splits["test"].sample(PHOTOS).photos
    cases = [pasted(read_photo(photo), hands[number % len(hands)], random) for number, photo in enumerate(photos)]
    faces = [_middle_face(analyzer, photo) for photo, _ in cases]
    iou = np.mean([_iou_in_box(face, truth) for face, (_, truth) in zip(faces, cases, strict=True) if face])
    return _row("hands pasted over the mouth", faces, f"The mean IoU in the face's box is {iou:.2f}.")


def real_masks(analyzer: Analyzer, folder: Path) -> list[object]:
    faces = []
    for row in csv.DictReader((folder / "faces.csv").read_text("utf-8-sig").splitlines()):
        x, y, width, height = (int(row[key]) for key in "xywh")
        if row["face_type"] == _MASKED and width >= 60 and row["orientation"] not in _PROFILES:
            box, found = np.array([x, y, x + width, y + height]), analyzer.read(folder / row["image"]).faces
            faces.append(next((face for face in found if overlap(np.array(face.box), box) > 0.5), None))
    split = sum(face.segments["EP"] and not face.segments["B12"] for face in faces if face)
    return _row("real masks, from MAFA", faces, f"{split} keep the eyes and lose the bottom half.")


def spared(title: str, analyzer: Analyzer, folder: Path, people: dict[str, list[int]]) -> list[object]:
    photos = [folder / "lfw" / name / f"{name}_{number:04}.jpg" for name in people for number in people[name]]
    faces = [_middle_face(analyzer, read_photo(photo)) for photo in photos]
    hats = sum(face.attributes["Wearing_Hat"].present for face in faces if face)
    return _row(f"{title}, from LFW", faces, f"{hats} are called `Wearing_Hat`." * (people is not _LONG_BEARDS))


def grimaces(folder: Path) -> list[object]:
    """Every frame is read as on video, and counted at once so that its pixels need not be kept."""
    frames, covered = 0, []
    for clip in GRIMACES:
        analyzer = Analyzer(device="cpu")
        with Video(folder / clip) as video:
            for frame in video.frames():
                frames += 1
                covered += [face.covered().any() for face in analyzer.read(frame.image, time=frame.time).faces[:1]]
    return ["bare, grimacing faces on video", frames, len(covered), sum(covered), f"That is {np.mean(covered):.1%}."]


def turned_heads(analyzer: Analyzer, folder: Path) -> list[object]:
    faces = [next(iter(analyzer.read(photo).faces), None) for photo in sorted(folder.glob("*.jpg"))]
    return _row("bare faces from five sides, up to full profile", faces, "")


def rebuild(data: Path) -> dict[str, str]:
    analyzer = Analyzer(device="cpu")
    rows = [
        pasted_hands(analyzer, data),
        real_masks(analyzer, data / "mafa"),
        grimaces(data / "video"),
        turned_heads(analyzer, data / "turned"),
        spared("long beards", analyzer, data / "lfw", _LONG_BEARDS),
        spared("turbans and headscarves", analyzer, data / "lfw", _TURBANS_AND_HEADSCARVES),
    ]
    return {"occluders": markdown_table(["", "faces", "found", "sensed as covered", ""], rows)}
