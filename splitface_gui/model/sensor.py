"""Occlusion sensing: which pixels of an aligned face are covered by something else."""

import os

import cv2
import numpy as np

from splitface_gui.face.alignment import ALIGNED_SIZE, INNER_FACE, AlignedFace, filled
from splitface_gui.model.architectures import ARCHITECTURES, Thresholds, architecture_of
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.sessions import cached_graphs, session
from splitface_gui.zoo.models import OCCLUSION, ModelFolder, open_model

INPUT_SIZE = ARCHITECTURES[OCCLUSION].full_size
# Wider than the inner face, for a hand against a cheek.
_FACE_AND_CHEEKS = cv2.ellipse(np.zeros_like(INNER_FACE, np.uint8), ((89, 134), (88, 92), 0), (1,), -1).view(bool)
_MIN_PIXELS = 250  # of that; smaller patches are mostly glints on glasses, teeth and jewellery
_MOUTH = np.s_[132:166, 68:110]  # with the nose's tip
_DOUBTED = 0.35  # of that


def sensor_input(image: np.ndarray, outside: np.ndarray) -> np.ndarray:
    doubled = cv2.resize(filled(image, outside), (2 * INPUT_SIZE[0], 2 * INPUT_SIZE[1]))
    return cv2.resize(doubled, INPUT_SIZE, interpolation=cv2.INTER_AREA)


def _patches(pixels: np.ndarray, telling: np.ndarray | tuple[slice, slice]) -> np.ndarray:
    """Those of the pixels' patches that lie on enough of the `telling` ones."""
    count, patches = cv2.connectedComponents(pixels.view(np.uint8))
    kept = np.bincount(patches[telling].ravel(), minlength=count) >= _MIN_PIXELS
    kept[0] = False
    return kept.take(np.asarray(patches, np.int32))


def covered_pixels(probs: np.ndarray, outside: np.ndarray, thresholds: Thresholds, glare: bool = False) -> np.ndarray:
    """The covered pixels of the aligned frame, from the sensor's coarse chances."""
    likely = thresholds.likely_in_glare if glare else thresholds.likely
    if probs.max() <= min(likely, thresholds.faint):
        return np.zeros(ALIGNED_SIZE[::-1], bool)
    fine = cv2.resize(probs, ALIGNED_SIZE) * ~outside
    covered = _patches(fine > thresholds.possible, _FACE_AND_CHEEKS & (fine > likely))
    # The sensor is sure of a bare mouth, even in a beard. Doubt over much of it means a cover, such as a pale mask.
    faint = fine > thresholds.faint
    if (faint & ~covered)[_MOUTH].mean() > _DOUBTED:
        covered |= _patches(faint, _MOUTH)
    return covered


def _build(folder: ModelFolder) -> list[bytes]:
    from splitface_gui.model.int8 import Graph
    from splitface_gui.model.weights import unpack

    unpack(network := architecture_of(folder, "sensor").network(), folder)
    graph = Graph(network, folder.activation_ranges)
    return [graph.serialised(graph.trunk(network.trunk, INPUT_SIZE))]


class OcclusionSegmenter:
    def __init__(self, model: str | os.PathLike[str] = OCCLUSION) -> None:
        folder = open_model(model)
        self.thresholds = architecture_of(folder, "sensor").thresholds
        self._session = session(cached_graphs(folder, _build)[0], threads=1)

    def probs(self, face: AlignedFace) -> np.ndarray:
        """For each cell of a coarse grid over the aligned frame, the chance that it shows no part of a head."""
        (logits,) = self._session.run(None, {"pixels": sensor_input(face.image, face.outside)[None]})
        return sigmoid(logits[0, 0])

    def face_fraction(self, face: AlignedFace) -> float:
        """How much of the inner face shows a face. It was trained on scenery too, which shows none."""
        return float(((1 - cv2.resize(self.probs(face), ALIGNED_SIZE)) * ~face.outside)[INNER_FACE].mean())
