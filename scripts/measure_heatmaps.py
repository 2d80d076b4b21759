"""Does hiding a map's hottest tenth move the score more than hiding a random tenth? For docs/results.md."""

import argparse
from pathlib import Path

import cv2
import numpy as np

from splitface_gui import read_photo
from splitface_gui.analysis.experiments import Experiment, hottest
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.observer import Observer
from splitface_gui.analysis.reader import Reader
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.figures import interval
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.zoo.models import DEFAULT_MODEL


def falls(photos: list[Path]) -> np.ndarray:
    """For one present attribute of each face: its score, and then with each of three tenths hidden."""
    sequence, reader, random, rows = (
        FrameSequence(Observer()),
        Reader(DEFAULT_MODEL, "auto"),
        np.random.default_rng(0),
        [],
    )
    borrowed = None
    for photo in photos:
        sequence.observe(read_photo(photo))
        for face in reader.answer(sequence.masked()[:1], DEFAULT_COMMITTEE).faces:
            if len(present := np.flatnonzero(face.evidence.scores >= 0.5)):
                experiment = Experiment(reader, face.evidence, int(random.choice(present)))
                heat = heatmap(face.evidence, experiment.attribute)
                assert heat is not None
                # Noise as smooth as the map, so that the random tenth also comes in a few blobs.
                noise = cv2.resize(random.standard_normal((6, 5)), ALIGNED_SIZE, interpolation=cv2.INTER_CUBIC)
                if borrowed is not None:
                    rows.append(
                        [
                            experiment.score(),
                            *(experiment.score(hottest(each, True)) for each in (heat, noise, borrowed)),
                        ]
                    )
                borrowed = heat
    return np.array(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int, default=500)
    arguments = parser.parse_args()
    before, *after = falls(load_dataset(arguments.data).splits["test"].sample(arguments.limit).photos).T
    print(f"{len(before)} faces")
    for name, scores in zip(("hottest", "random", "hottest of another face's map"), after, strict=True):
        fall = before - scores
        print(f"{name}: the fall is {fall.mean():.3f} ± {interval(fall) / 100:.3f}; {(scores < 0.5).mean():.1%} flip")
    print(f"The hottest tenth moves it further than the random one on {(after[0] < after[1]).mean():.1%} of faces")
