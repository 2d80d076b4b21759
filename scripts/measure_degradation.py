"""Accuracy on CelebA test faces as a cover slides over them. It writes the curves that the window shows."""

import argparse
import json
from pathlib import Path

import numpy as np

from splitface_gui import read_photo
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.sweep import SIDES, sweep
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.places import RESOURCES
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL

FRACTIONS = np.array([0, 0.2, 0.35, 0.5, 0.65, 0.8, 1])

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("--limit", type=int, default=300)
    arguments = parser.parse_args()
    split = load_dataset(arguments.celeba).splits["test"].sample(arguments.limit)
    live, rival = (AttributeClassifier(name, "auto") for name in (DEFAULT_MODEL, RIVAL))
    sequence = FrameSequence(FacePipeline())
    right: dict[str, list[list[np.ndarray]]] = {side: [] for side in SIDES}
    guessed = []
    for photo, labels in zip(split.photos, split.labels == 1, strict=True):
        for face in sequence.detect(read_photo(photo))[:1]:
            guessed.append((live.calibration.priors >= 0.5) == labels)
            for side, rows in right.items():
                ours, theirs = (
                    sweep(classifier, face, DEFAULT_COMMITTEE, side, fractions=FRACTIONS)
                    for classifier in (live, rival)
                )
                rows.append([(scores >= 0.5) == labels for scores in (ours.scores, ours.full, theirs.scores)])
    record = {"faces": len(guessed), "guessing": round(100 * np.mean(guessed), 2), "shares": FRACTIONS.tolist()}
    for side, rows in right.items():
        curves = (100 * np.mean(rows, axis=(0, 3))).round(2).tolist()
        record[side] = dict(zip(("committee", "full", RIVAL), curves, strict=True))
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in record.items())
    print(text := "{\n" + ",\n".join(lines) + "\n}")
    (RESOURCES / "degradation.json").write_text(text + "\n", encoding="utf-8")
