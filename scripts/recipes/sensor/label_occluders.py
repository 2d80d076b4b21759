"""Model-label the real hands and microphones of a data set's training faces, so that none is taught as clear.

A first sensor picks the suspects. A small head on DINOv2, fitted to pasted occluders, gives a second opinion, and
what both find is marked. Training leaves out the suspects with no mark, since many of them show a hand as well.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.recipes.sensor.dinov2 import FEATURES, GRID, Dinov2
from splitface_gui.datasets.face_cache import FaceCache, cached_faces
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.face.alignment import ALIGNED_SIZE, filled
from splitface_gui.model.sensor import OcclusionSegmenter
from splitface_gui.training.augmentation.random_masks import blank
from splitface_gui.training.sensor_examples import SensorExamples
from splitface_gui.training.sensor_sources import MARKED_FACE, SUSPECTS_FILE, RealOccluders

_LESSONS = 1600
_STEPS = 900
_SUSPECTS = 1600
_BATCH = 8
_FINER = 3  # cells of the head's map along a patch
_MAP = GRID[0] * _FINER, GRID[1] * _FINER
_CORE = cv2.ellipse(blank(), ((89, 112), (104, 150), 0), (1,), -1).view(bool)  # beyond it both often miss a hand
_NEAR_FACE = np.s_[70:202, 37:141]


def lessons(dino: Dinov2, examples: SensorExamples) -> tuple[Tensor, Tensor, Tensor]:
    """Features, targets and the weight of each target."""
    features = []
    maps = []
    for start in range(0, _LESSONS, _BATCH):
        samples = [examples.sample(number) for number in range(start, start + _BATCH)]
        features.append(dino([filled(face.image, face.outside) for face, _, _ in samples]))
        for _, hidden, unsure in samples:
            layers = np.dstack([hidden / 255, ~unsure]).astype(np.float32)
            maps.append(cv2.resize(layers, _MAP, interpolation=cv2.INTER_AREA))
    targets, weights = torch.tensor(np.stack(maps)).permute(3, 0, 1, 2)
    return torch.cat(features), targets, weights


def fitted_head(features: Tensor, targets: Tensor, weights: Tensor) -> nn.Module:
    torch.manual_seed(0)
    head = nn.Sequential(
        nn.Conv2d(FEATURES, 96, 1),
        nn.GELU(),
        nn.Conv2d(96, 48, 3, padding=1),
        nn.GELU(),
        nn.Conv2d(48, _FINER**2, 3, padding=1),
        nn.PixelShuffle(_FINER),
    )
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.002, _STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        batch = torch.randint(len(features), (16,))
        logits = head(features[batch].float())[:, 0]
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, targets[batch], weights[batch]).backward()
        optimiser.step()
        schedule.step()
    return head.requires_grad_(False)


def suspects(sensor: OcclusionSegmenter, faces: FaceCache) -> np.ndarray:
    suspicion = [cv2.resize(sensor.probs(faces[index]), ALIGNED_SIZE)[_NEAR_FACE].sum() for index in range(len(faces))]
    return np.argsort(suspicion)[::-1][:_SUSPECTS]


def marks(of_head: np.ndarray, of_sensor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hidden and unsure pixels, from where the head finds something and from the sensor's chances.

    Both mark too little of a real hand, so either's word counts where they meet, and nothing near it is called clear.
    """
    _, patches = cv2.connectedComponents((of_head | (of_sensor > 0.4)).view(np.uint8))
    hidden = np.isin(patches, np.unique(patches[of_head & (of_sensor > 0.15)]))
    near = cv2.dilate((of_head | (of_sensor > 0.12)).view(np.uint8), np.ones((15, 15), np.uint8)).view(bool)
    return hidden, (near | ~_CORE) & ~hidden


def labelled(
    dino: Dinov2, head: nn.Module, sensor: OcclusionSegmenter, faces: FaceCache, indices: np.ndarray
) -> np.ndarray:
    records = np.zeros(len(indices), MARKED_FACE)
    for start in range(0, len(indices), _BATCH):
        batch = [faces[index] for index in indices[start : start + _BATCH]]
        maps = head(dino([filled(face.image, face.outside) for face in batch]).float()).sigmoid()[:, 0].numpy()
        for row, (face, coarse) in enumerate(zip(batch, maps, strict=True), start):
            of_head = (cv2.resize(coarse, ALIGNED_SIZE) > 0.15) & ~face.outside
            hidden, unsure = marks(of_head, cv2.resize(sensor.probs(face), ALIGNED_SIZE))
            records[row] = face.image, face.points, face.outside, 255 * hidden, unsure, indices[row]
    return records


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data set that the sensor trains on")
    parser.add_argument("occluders", type=Path, help="the folder from prepare_occluders.py, which gets the labels")
    parser.add_argument("sensor", help="a sensor that was trained with that folder")
    arguments = parser.parse_args()
    if (output := arguments.occluders / SUSPECTS_FILE).exists():
        parser.error(f"{output} exists already")
    dataset = load_dataset(arguments.data)
    training = cached_faces(dataset.splits["train"], dataset.centred)
    first = OcclusionSegmenter(arguments.sensor)
    teacher = Dinov2()
    outliner = fitted_head(*lessons(teacher, SensorExamples(training, 1, RealOccluders(arguments.occluders))))
    np.save(output, labelled(teacher, outliner, first, training, suspects(first, training)))
