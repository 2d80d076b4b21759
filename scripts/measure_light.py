"""How faces fare in bad light. The figures in docs/sensing.md come from here."""

import argparse
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from splitface_gui import Analyzer, read_photo
from splitface_gui.datasets.layouts import load_dataset

Change = Callable[[np.ndarray, np.random.Generator], np.ndarray]
_HALF_SHADOW = (0.3 + 0.7 / (1 + np.exp((89 - np.arange(178)) / 4)))[:, None]
LIGHTS: dict[str, Change] = {
    "as taken": lambda image, _: image,
    "half in shadow": lambda image, random: image * _HALF_SHADOW[:: random.choice([-1, 1])],
    "blue": lambda image, _: image * [0.45, 0.65, 1.25],
    "orange": lambda image, _: image * [1.15, 0.8, 0.4],
    "bright": lambda image, _: image * 2.0,
    "dark": lambda image, random: image * 0.12 + random.normal(0, 3, image.shape),
    "washed out": lambda image, _: image * 0.3 + 120,
    "grey": lambda image, _: cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB),
}


def measure(analyzer: Analyzer, photos: list[Path], labels: np.ndarray, light: str) -> None:
    random = np.random.default_rng(0)
    pictures = (LIGHTS[light](read_photo(photo), random).round().clip(0, 255).astype(np.uint8) for photo in photos)
    readings = [analyzer.read(picture).faces for picture in pictures]
    found = np.array([bool(faces) for faces in readings])
    faces = [faces[0] for faces in readings if faces]
    wrong = np.array([[answer.present for answer in face.attributes.values()] for face in faces]) != labels[found]
    reliable = np.array([[answer.reliable for answer in face.attributes.values()] for face in faces])
    losing = np.mean([not all(face.segments.values()) for face in faces])
    troubles = Counter(trouble for face in faces for trouble in face.evidence.detected.troubles)
    print(
        f"{light}: {found.mean():.1%} found, {losing:.1%} lose a segment, accuracy {1 - wrong.mean():.2%}, "
        f"{reliable.mean():.1%} reliable, {wrong[reliable].mean():.1%} of those wrong;",
        ", ".join(f"{trouble} {count / len(faces):.0%}" for trouble, count in troubles.most_common()),
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, default=200)
    parser.add_argument("--sensor", default="occlusion")
    arguments = parser.parse_args()
    split = load_dataset(arguments.celeba).splits[arguments.split].sample(arguments.limit)
    for name in LIGHTS:
        measure(Analyzer(sensor=arguments.sensor), split.photos, split.labels, name)
