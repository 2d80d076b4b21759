"""Measures how a model's features usually differ between faces, for teaching, and writes it to resources/whitening."""

import argparse
from pathlib import Path

import numpy as np

from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.datasets.face_cache import cached_faces
from splitface_gui.teaching.examples import Example, spread
from splitface_gui.teaching.features import blocks, features_of, pooling
from splitface_gui.teaching.whitening import Whitening, write_whitenings
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--faces", type=int, default=1000)
    arguments = parser.parse_args()
    model = open_model(arguments.model)
    cache = cached_faces(load_celeba(arguments.celeba).splits["train"], True)
    faces = [cache[index] for index in spread(range(len(cache)), arguments.faces)]
    examples = [Example(face.image, face.points, face.outside, face.outside, False, 0, True) for face in faces]
    whitenings = {}
    for name, grids in features_of(examples, model, lambda _: None).items():
        plain = blocks(grids, pooling(name))
        whitenings[name] = Whitening.of(name, plain - np.mean(plain, axis=0))
    print(write_whitenings(model, whitenings, f"{len(faces)} CelebA training faces"))


if __name__ == "__main__":
    main()
