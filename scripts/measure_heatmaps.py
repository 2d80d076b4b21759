"""Do the heatmaps point at the evidence? The table in docs/results.md."""

import argparse
import dataclasses
import tempfile
from pathlib import Path

import numpy as np
import torch

from splitface_gui import read_photo
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import Experiment
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE, MAP_KINDS
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import Split
from splitface_gui.model.weights import load_network, packed
from splitface_gui.zoo.models import DEFAULT_MODEL, ModelFolder, write_model

# Upright ellipses, which serve only to measure: the points at each centre, then the half-width, the half-height
# and the shift down, in distances between the eyes.
PARTS = {
    "Smiling": ([[17, 18, 19]], 0.8, 0.5, 0),
    "Mouth_Slightly_Open": ([[17, 18, 19]], 0.8, 0.5, 0),
    "Mustache": ([[17, 18, 19]], 0.8, 0.5, -0.15),
    "Bushy_Eyebrows": ([[1], [4]], 0.55, 0.35, 0.1),
    "Arched_Eyebrows": ([[1], [4]], 0.55, 0.35, 0.1),
    "Narrow_Eyes": ([[7], [10]], 0.5, 0.35, 0),
    "Eyeglasses": ([[7, 10]], 1.3, 0.55, 0),
    "Big_Nose": ([[14]], 0.55, 0.65, -0.1),
    "Wearing_Earrings": ([[12], [16]], 0.5, 0.65, 0.15),
    "Wearing_Necktie": ([[20]], 0.7, 0.7, 0.6),
}
COLUMNS = "peak in the part", "heat in the part", "hottest 3% flips", "another face's flips", "r with random weights"


def part_of(face: Evidence, name: str) -> np.ndarray:
    centres, width, height, down = PARTS[name]
    points = face.detected.aligned.points
    unit = np.linalg.norm(points[7] - points[10])
    places = np.indices(face.hidden.shape)[::-1].transpose(1, 2, 0) + 0.5
    offsets = ((places - points[centre].mean(axis=0)) / unit - (0, down) for centre in centres)
    return np.logical_or.reduce([np.square(offset / (width, height)).sum(axis=2) <= 1 for offset in offsets])


def cases(classifier: AttributeClassifier, split: Split, attribute: int, count: int) -> list[Evidence]:
    """Faces that have the attribute and score at least 0.6."""
    sequence = FrameSequence(FacePipeline())
    found: list[Evidence] = []
    for index in np.random.default_rng(attribute).permutation(np.flatnonzero(split.labels[:, attribute] == 1)):
        sequence.detect(read_photo(split.photos[index]))
        faces = classifier.answer(sequence.masked()[:1], DEFAULT_COMMITTEE).faces
        found += [face.evidence for face in faces if face.evidence.scores[attribute] >= 0.6]
        if len(found) == count:
            break
    return found


def randomised(model: ModelFolder, folder: Path) -> AttributeClassifier:
    """The model with the weights of FULL's last two stages and of the heads shuffled within each layer."""
    network = load_network(model)
    torch.manual_seed(0)
    for layer in (network.full_trunk[5:], network.full_head, network.segment_head):  # type: ignore[index]
        for weight in (each.data for each in layer.parameters() if each.dim() > 1):
            weight.copy_(weight.flatten()[torch.randperm(weight.numel())].view_as(weight))
    record = {name: value for name, value in dataclasses.asdict(model).items() if name not in ("path", "sha256")}
    write_model(folder, packed(network), **record)
    return AttributeClassifier(folder, "cpu")


def figures(
    classifier: AttributeClassifier, shuffled: AttributeClassifier, faces: list[Evidence], name: str, kind: str
) -> np.ndarray:
    attribute = classifier.model.attributes.index(name)
    maps = np.array([heatmap(face, attribute, kind=kind) for face in faces])
    hottest = maps > np.quantile(maps, 0.97, axis=(1, 2), keepdims=True)
    rows = []
    for number, (face, heat) in enumerate(zip(faces, maps, strict=True)):
        part = part_of(face, name)
        experiment = Experiment(classifier, face, attribute)
        flips = [experiment.score(hottest[number - back]) < 0.5 for back in (0, 1)]
        likeness = np.nan
        if number % 5 == 0:
            other = shuffled.answer([masked_face(face.detected, None)], DEFAULT_COMMITTEE).faces[0].evidence
            likeness = np.corrcoef(heat.ravel(), np.ravel(np.array(heatmap(other, attribute, kind=kind))))[0, 1]
        rows.append([part.flat[heat.argmax()], heat.clip(0)[part].sum() / heat.clip(0).sum(), *flips, likeness])
    return np.nanmean(rows, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("celeba", type=Path)
    parser.add_argument("--faces", type=int, default=100, help="for each attribute")
    parser.add_argument("--split", choices=("test", "validation"), default="test")
    arguments = parser.parse_args()
    test = load_dataset(arguments.celeba).splits[arguments.split]
    live = AttributeClassifier(DEFAULT_MODEL, "cpu")
    results: dict[str, list[np.ndarray]] = {kind: [] for kind in MAP_KINDS}
    print(*COLUMNS, sep=" | ")
    with tempfile.TemporaryDirectory() as scratch:
        control = randomised(live.model, Path(scratch))
        for each in PARTS:
            chosen = cases(live, test, live.model.attributes.index(each), arguments.faces)
            for sort, table in results.items():
                table.append(figures(live, control, chosen, each, sort))
                print(f"{sort:7}{each:20}{len(chosen):4}", table[-1].round(2), flush=True)
    for sort, table in results.items():
        print(f"{sort:7}{'mean':24}", np.mean(table, axis=0).round(3))
