"""Occlusion sensing: which pixels of an aligned face are covered by something else."""

import os
from dataclasses import replace

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE, INNER_FACE, AlignedFace, filled
from splitface_gui.face.pose import yaw_of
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
# The limits below were chosen on the training photos of LFW and CelebA.
_TURNED = 20  # degrees of yaw, from which the ellipse takes in the wall beyond the far cheek
_OUTLINE_SLACK = 4  # pixels by which the mesh may overshoot the face there
_MOUTH_AND_CHIN = np.s_[132:182, 68:110]
_SQUASH = affine.scaling(1.25, 0.75, -22.25, 28)  # wider and shorter, about the point between the eyes
_BEYOND_DOUBT = 0.99  # a patch this likely needs no second look
_MIN_CONFIRMED = 0.75  # the fraction of its probability that a patch must keep on the second look


def sensor_input(image: np.ndarray, outside: np.ndarray) -> np.ndarray:
    doubled = cv2.resize(filled(image, outside), (2 * INPUT_SIZE[0], 2 * INPUT_SIZE[1]))
    return cv2.resize(doubled, INPUT_SIZE, interpolation=cv2.INTER_AREA)


def _components(pixels: np.ndarray, seeds: np.ndarray | tuple[slice, slice]) -> np.ndarray:
    """The connected components of `pixels` that have at least _MIN_PIXELS in the region `seeds`."""
    count, patches = cv2.connectedComponents(pixels.view(np.uint8))
    kept = np.bincount(patches[seeds].ravel(), minlength=count) >= _MIN_PIXELS
    kept[0] = False
    return kept.take(np.asarray(patches, np.int32))


def face_region(mesh: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The aligned pixels where a patch counts as lying on the face. On a turned head, they end at its outline."""
    yaw = yaw_of(mesh)
    if abs(yaw) < _TURNED:
        return _FACE_AND_CHEEKS
    points = affine.apply(matrix, mesh[:, :2]) - (np.sign(yaw) * _OUTLINE_SLACK, 0)
    outline = cv2.convexHull(points.round().astype(np.int32))
    return _FACE_AND_CHEEKS & cv2.fillConvexPoly(np.zeros_like(INNER_FACE, np.uint8), outline, (1,)).view(bool)


def covered_pixels(
    probs: np.ndarray,
    outside: np.ndarray,
    thresholds: Thresholds,
    glare: bool = False,
    region: np.ndarray = _FACE_AND_CHEEKS,
) -> np.ndarray:
    """The covered pixels of the aligned frame, from the sensor's coarse probabilities. See `face_region`."""
    likely = thresholds.likely_in_glare if glare else thresholds.likely
    if probs.max() <= min(likely, thresholds.faint):
        return np.zeros(ALIGNED_SIZE[::-1], bool)
    fine = cv2.resize(probs, ALIGNED_SIZE) * ~outside
    covered = _components(fine > thresholds.possible, region & (fine > likely))
    # The sensor is confident about a bare mouth, even in a beard, so doubt there means a cover such as a pale mask.
    faint = fine > thresholds.faint
    if (faint & ~covered)[_MOUTH].mean() > _MIN_FAINT_MOUTH:
        covered |= _components(faint, _MOUTH)
    return covered


def _peak(probs: np.ndarray) -> float:
    """The probability that _MIN_PIXELS of these pixels reach."""
    return float(np.sort(probs)[-_MIN_PIXELS:][0])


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

    def confirmed_probs(self, face: AlignedFace) -> np.ndarray:
        """As `probs`, but all zero if what seems to cover the mouth or the chin is only a grimace.

        The sensor learnt from faces that rest or smile, and takes the long, narrow lower face of a dropped jaw for a
        hand. So it looks again at the face squashed: a grimace then looks like a face, and a hand still like a hand.
        """
        probs = self.probs(face)
        patch = covered_pixels(probs, face.outside, self.thresholds) & _FACE_AND_CHEEKS
        if patch[_MOUTH_AND_CHIN].sum() < _MIN_PIXELS:
            return probs
        first = _peak(cv2.resize(probs, ALIGNED_SIZE)[patch])
        if first > _BEYOND_DOUBT:
            return probs
        squashed = affine.resample(filled(face.image, face.outside), _SQUASH, ALIGNED_SIZE, border=cv2.BORDER_REPLICATE)
        again = cv2.resize(self.probs(replace(face, image=squashed, outside=np.zeros_like(patch))), ALIGNED_SIZE)
        second = _peak(affine.resample(again, affine.invert(_SQUASH), ALIGNED_SIZE)[patch])
        return probs if second >= _MIN_CONFIRMED * first else np.zeros_like(probs)

    def bare(self, face: AlignedFace) -> np.ndarray:
        """For each aligned pixel, the probability that it shows a head. The sensor has learnt that scenery does not."""
        return 1 - cv2.resize(self.probs(face), ALIGNED_SIZE)
