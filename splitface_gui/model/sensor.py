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
# This ellipse is wider than the inner face, so that it takes in a hand against a cheek.
_FACE_AND_CHEEKS = cv2.ellipse(np.zeros_like(INNER_FACE, np.uint8), ((89, 134), (88, 92), 0), (1,), -1).view(bool)
_MIN_PIXELS = 250  # of that ellipse. Smaller patches are mostly glints on glasses, teeth and jewellery
_MOUTH = np.s_[132:166, 68:110]  # and the tip of the nose
_MIN_FAINT_MOUTH = 0.35  # the fraction of that box at which faint pixels count as a cover


def sensor_input(image: np.ndarray, outside: np.ndarray) -> np.ndarray:
    doubled = cv2.resize(filled(image, outside), (2 * INPUT_SIZE[0], 2 * INPUT_SIZE[1]))
    return cv2.resize(doubled, INPUT_SIZE, interpolation=cv2.INTER_AREA)


def _components(pixels: np.ndarray, seeds: np.ndarray | tuple[slice, slice]) -> np.ndarray:
    """The connected components of `pixels` that have at least _MIN_PIXELS in the region `seeds`."""
    count, patches = cv2.connectedComponents(pixels.view(np.uint8))
    kept = np.bincount(patches[seeds].ravel(), minlength=count) >= _MIN_PIXELS
    kept[0] = False
    return kept.take(np.asarray(patches, np.int32))


def covered_pixels(probs: np.ndarray, outside: np.ndarray, thresholds: Thresholds, glare: bool = False) -> np.ndarray:
    """The covered pixels of the aligned frame, from the sensor's coarse probabilities."""
    likely = thresholds.likely_in_glare if glare else thresholds.likely
    if probs.max() <= min(likely, thresholds.faint):
        return np.zeros(ALIGNED_SIZE[::-1], bool)
    fine = cv2.resize(probs, ALIGNED_SIZE) * ~outside
    covered = _components(fine > thresholds.possible, _FACE_AND_CHEEKS & (fine > likely))
    # The sensor is confident about a bare mouth, even in a beard, so doubt there means a cover such as a pale mask.
    faint = fine > thresholds.faint
    if (faint & ~covered)[_MOUTH].mean() > _MIN_FAINT_MOUTH:
        covered |= _components(faint, _MOUTH)
    return covered


def _build(folder: ModelFolder) -> dict[str, bytes]:
    from splitface_gui.model.int8 import Graph
    from splitface_gui.model.weights import unpack

    unpack(network := architecture_of(folder, "sensor").network(), folder)
    graph = Graph(network, folder.activation_ranges)
    return {"sensor": graph.serialised(graph.trunk(network.trunk, INPUT_SIZE))}


class OcclusionSegmenter:
    def __init__(self, model: str | os.PathLike[str] = OCCLUSION) -> None:
        folder = open_model(model)
        self.thresholds = architecture_of(folder, "sensor").thresholds
        self._session = session(cached_graphs(folder, _build)["sensor"], threads=1)

    def probs(self, face: AlignedFace) -> np.ndarray:
        """For each cell of a coarse grid over the aligned frame, the probability that it shows no part of a head."""
        (logits,) = self._session.run(None, {"pixels": sensor_input(face.image, face.outside)[None]})
        return sigmoid(logits[0, 0])

    def face_fraction(self, face: AlignedFace) -> float:
        """The fraction of the inner face that looks like a face. The sensor has also learnt that scenery does not."""
        return float(((1 - cv2.resize(self.probs(face), ALIGNED_SIZE)) * ~face.outside)[INNER_FACE].mean())
