"""Measuring each attribute's typical heatmap peak, so that weak evidence can be drawn faintly."""

from pathlib import Path

import numpy as np

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.analysis.detected_face import DetectedFace
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.analysis.heatmap import heatmap
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.choices import DEFAULT_COMMITTEE, MAP_KINDS
from splitface_gui.datasets.face_cache import Faces
from splitface_gui.face import affine
from splitface_gui.face.alignment import ALIGNED_SIZE
from splitface_gui.face.points import Landmarks
from splitface_gui.face.segments import segment_boxes

_CASES = 12  # faces for each attribute


def _read(classifier: AttributeClassifier, faces: Faces, index: int) -> Evidence:
    face = faces[index]
    landmarks = Landmarks(face.points, affine.bounds(face.points), np.zeros((0, 3)))
    detected = DetectedFace(0, landmarks, face, segment_boxes(face.points), np.zeros_like(face.outside), ALIGNED_SIZE)
    return classifier.answer([masked_face(detected, None)], DEFAULT_COMMITTEE).faces[0].evidence


def measure_map_scales(model: Path, faces: Faces, labels: np.ndarray) -> dict[str, list[float]]:
    """For each kind of map and each attribute, the median peak over a few faces that have it.

    `labels` may cover only the model's last attributes. The others then keep the scales that the model has.
    """
    classifier = AttributeClassifier(model, "cpu")
    first = len(classifier.model.attributes) - labels.shape[1]
    scales = {kind: classifier.calibration.map_scales.get(kind, [])[:first] for kind in MAP_KINDS}
    if any(len(known) < first for known in scales.values()):
        return {}
    for attribute, present in enumerate(labels.T, first):
        cases = [_read(classifier, faces, index) for index in np.argsort(present != 1, kind="stable")[:_CASES]]
        for kind, known in scales.items():
            peaks = [np.abs(heat).max() for case in cases if (heat := heatmap(case, attribute, kind=kind)) is not None]
            known.append(float(f"{np.median(peaks):.3g}"))
    return scales
