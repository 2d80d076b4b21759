"""Do the heatmaps point at the evidence? This measures where they are hot, and what hiding those places does."""

import tempfile
from pathlib import Path

import numpy as np
import torch

from scripts.rebuild import markdown_table
from splitface_gui import read_photo
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.experiments import Experiment
from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.sequence import FrameSequence
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE, MAP_KINDS
from splitface_gui.cores import limit_opencv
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
_FACES = 30  # for each attribute
_FIGURES = {  # each title, with its number's format
    "the hottest pixel is in the part": ".0%",
    "share of the positive heat that is in the part": ".0%",
    "painting the hottest 3% of the picture flips the answer": ".0%",
    "painting another face's hottest 3% flips it": ".0%",
    "correlation with the map from shuffled weights": ".2f",
}


def part_of(face: Evidence, name: str) -> np.ndarray:
    centres, width, height, down = PARTS[name]
    points = face.detected.aligned.points
    unit = np.linalg.norm(points[7] - points[10])
    places = np.indices(face.hidden.shape)[::-1].transpose(1, 2, 0) + 0.5
    offsets = ((places - points[centre].mean(axis=0)) / unit - (0, down) for centre in centres)
    return np.logical_or.reduce([np.square(offset / (width, height)).sum(axis=2) <= 1 for offset in offsets])


def cases(classifier: AttributeClassifier, split: Split, attribute: int) -> list[Evidence]:
    """Faces that have the attribute and score at least 0.6."""
    sequence = FrameSequence(FacePipeline())
    found: list[Evidence] = []
    for index in np.random.default_rng(attribute).permutation(np.flatnonzero(split.labels[:, attribute] == 1)):
        sequence.detect(read_photo(split.photos[index]))
        faces = classifier.answer(sequence.masked()[:1], DEFAULT_COMMITTEE).faces
        found += [face.evidence for face in faces if face.evidence.scores[attribute] >= 0.6]
        if len(found) == _FACES:
            break
    return found


def randomised(model: ModelFolder, folder: Path) -> AttributeClassifier:
    """The model with the weights of FULL's last two stages and of the heads shuffled within each layer."""
    network = load_network(model)
    torch.manual_seed(0)
    for layer in (network.full_trunk[5:], network.full_head, network.segment_head):  # type: ignore[index]
        for weight in (each.data for each in layer.parameters() if each.dim() > 1):
            weight.copy_(weight.flatten()[torch.randperm(weight.numel())].view_as(weight))
    kept = ("architecture", "attributes", "training", "activation_ranges", "calibration")
    record = {name: getattr(model, name) for name in kept}
    write_model(folder, packed(network), **record)
    return AttributeClassifier(folder, "cpu")


def figures(
    classifier: AttributeClassifier, shuffled: AttributeClassifier, faces: list[Evidence], name: str, kind: str
) -> np.ndarray:
    """The `_FIGURES` for one attribute and one kind of map."""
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


def rebuild(data: Path) -> dict[str, str]:
    limit_opencv()
    test = load_dataset(data / "celeba").splits["test"]
    live = AttributeClassifier(DEFAULT_MODEL, "cpu")
    results = []  # by attribute, kind of map and figure
    with tempfile.TemporaryDirectory() as scratch:
        control = randomised(live.model, Path(scratch))
        for name in PARTS:
            faces = cases(live, test, live.model.attributes.index(name))
            results.append([figures(live, control, faces, name, kind) for kind in MAP_KINDS])
    rows = (
        [title, *(format(mean, style) for mean in means)]
        for (title, style), means in zip(_FIGURES.items(), np.mean(results, axis=0).T, strict=True)
    )
    caption = f"Means over {len(PARTS)} attributes, with up to {_FACES} CelebA test faces for each:"
    return {"pointing": f"{caption}\n\n{markdown_table(['', *(f'`{kind}`' for kind in MAP_KINDS)], rows)}"}
