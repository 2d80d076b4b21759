"""Finding the faces in one picture: whole, small, covered, or cut by its edge."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.detector import Detection, Detector
from splitface_gui.face.mesh import Mesh, from_mesh
from splitface_gui.face.points import SAME_FACE, Landmarks, overlap
from splitface_gui.face.windows import content_box, side_windows, tiles, wide_window

_SURE, _LIKELY, _FAINT = 0.6, 0.3, 0.12  # the detector's scores
_NEAR_EDGE = 0.3  # of a face's height, from its middle to the picture's side
_MIN_HEIGHT = 16  # pixels


class Candidate(NamedTuple):
    face: Landmarks
    score: float  # the detector's
    presence: float  # the mesh's logit


def _near_edge(image: np.ndarray, box: np.ndarray) -> bool:
    middle = (box[0] + box[2]) / 2
    return bool(min(abs(middle), abs(image.shape[1] - middle)) < _NEAR_EDGE * (box[3] - box[1]))


class FaceFinder:
    """`face_share` says how much of a supposed face looks like one. Without it, doubtful faces are left out."""

    def __init__(self, face_share: Callable[[np.ndarray, Landmarks], float] | None = None) -> None:
        self._detector, self._mesh, self._face_share = Detector(), Mesh(), face_share

    def find(self, image: np.ndarray, turn: int | None = None) -> list[Landmarks]:
        """Largest first. Video gives a `turn`, and is searched in only one of the closer views each time."""
        left, top, right, bottom = content_box(image)
        content, found = image[top:bottom, left:right], list[Landmarks]()
        for detection in self._detections(content, turn, found):
            if any(overlap(detection.box, face.box) > SAME_FACE for face in found):
                continue
            face, presence = self._locate(content, detection, passes=2)
            if all(overlap(face.box, other.box) <= SAME_FACE for other in found) and self._is_face(
                content, Candidate(face, detection.score, presence)
            ):
                found.append(face)
        return sorted((from_mesh(np.add(face.mesh, (left, top, 0))) for face in found), key=lambda face: -face.area)

    def follow(self, image: np.ndarray, face: Landmarks) -> Landmarks | None:
        """Where a face of the last frame is now, without the detector."""
        left, top, right, bottom = content_box(image)
        content, before = image[top:bottom, left:right], from_mesh(np.subtract(face.mesh, (left, top, 0)))
        now, presence = self._locate(content, before, passes=1)
        if np.abs(now.box - before.box).max() > 0.1 * (before.box[3] - before.box[1]):  # the first look was off centre
            now, presence = self._locate(content, now, passes=1)
        return (
            from_mesh(np.add(now.mesh, (left, top, 0)))
            if self._is_face(content, Candidate(now, _SURE, presence))
            else None
        )

    def _detections(self, image: np.ndarray, turn: int | None, found: list[Landmarks]) -> Iterator[Detection]:
        """The cheapest looks first. The caller adds to `found` as they come."""
        size, detect = affine.size_of(image), self._detector.detect
        whole = detect(image, _FAINT)
        yield from (detection for detection in whole if detection.score >= _LIKELY)
        closer = tiles(size)
        for window in closer if turn is None or not closer else [closer[turn % len(closer)]]:
            yield from detect(image, _SURE, window)
        if not found:
            for window in side_windows(size):
                yield from (
                    each for each in detect(image, _SURE, window, cv2.BORDER_REFLECT) if _near_edge(image, each.box)
                )
        if not found:
            yield from detect(image, _LIKELY, wide_window(size), cv2.BORDER_REPLICATE)
        yield from (detection for detection in whole if detection.score < _LIKELY and not found)

    def _locate(self, image: np.ndarray, near: Detection | Landmarks, passes: int) -> tuple[Landmarks, float]:
        """At the picture's side, the mesh also tries the half face with its mirror image."""
        results = []
        for border in (cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT)[: 1 + _near_edge(image, near.box)]:
            result = self._mesh.locate(image, near, border)
            for _ in range(passes - 1):
                result = self._mesh.locate(image, result[0], border)
            if border == cv2.BORDER_REPLICATE or _near_edge(image, result[0].box):
                results.append(result)
        return max(results, key=lambda result: result[1])

    def _is_face(self, image: np.ndarray, candidate: Candidate) -> bool:
        face, score, presence = candidate
        if (
            face.box[3] - face.box[1] < _MIN_HEIGHT
            or overlap(face.box, np.array([0, 0, *affine.size_of(image)])) < 0.25
        ):
            return False
        if self._face_share is None:
            return score >= _LIKELY and presence > 0
        if score >= _SURE and presence > 0 and not _near_edge(image, face.box):
            return True
        return self._face_share(image, face) >= 0.2
