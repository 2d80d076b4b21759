"""Finding the faces in one picture: whole, small, covered, or cut by its edge."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import cv2
import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import INNER_FACE, AlignedFace, align
from splitface_gui.face.detector import Detection, Detector
from splitface_gui.face.mean_face import mean_face
from splitface_gui.face.mesh import Mesh, from_mesh
from splitface_gui.face.points import LEFT_EYE, RIGHT_EYE, SAME_FACE, Landmarks, overlap
from splitface_gui.face.windows import Box, content_box, side_windows, tiles, wide_window

Item = TypeVar("Item")
_SURE, _LIKELY, _FAINT = 0.58, 0.3, 0.12  # the detector's scores
_PRESENT = 4  # the mesh's logit
_CLOSE_UP, _MAX_MISS = (-61, -20, 239, 280), 6  # in the aligned frame
_MIN_SHARE = 0.25  # of a face that must be in the picture, and look like one
_NEAR_EDGE = 0.3  # of a face's height, from its middle to the picture's side
_MIN_HEIGHT = 16  # pixels


def _in_turn(items: list[Item], turn: int | None) -> list[Item]:
    return items if turn is None or not items else [items[turn % len(items)]]


def _near_edge(image: np.ndarray, box: np.ndarray) -> bool:
    middle = (box[0] + box[2]) / 2
    return bool(min(abs(middle), abs(image.shape[1] - middle)) < _NEAR_EDGE * (box[3] - box[1]))


class FaceFinder:
    """`face_share` says how much of a supposed face looks like one."""

    def __init__(self, face_share: Callable[[AlignedFace], float] = lambda _: 1) -> None:
        self._detector, self._mesh, self._face_share = Detector(), Mesh(), face_share

    def find(self, image: np.ndarray, turn: int | None = None, followed: Sequence[Landmarks] = ()) -> list[Landmarks]:
        """Largest first.

        Video gives a `turn`, and the costlier looks are spread over its frames. A `followed` face that the detector
        sees in the same place is returned as it is.
        """
        left, top, right, bottom = content_box(image)
        content, found = image[top:bottom, left:right], list[Landmarks]()
        for detection in self._detections(content, turn, found):
            if any(overlap(detection.box, face.box) > SAME_FACE for face in found):
                continue
            eyes, tolerance = np.add(detection.eyes, (left, top)), 0.1 * (detection.box[3] - detection.box[1])
            if same := [
                face for face in followed if np.abs(face.points[[LEFT_EYE, RIGHT_EYE]] - eyes).max() < tolerance
            ]:
                found.append(from_mesh(np.subtract(same[0].mesh, (left, top, 0))))
                continue
            face, presence = self._locate(content, detection, passes=2)
            if all(overlap(face.box, other.box) <= SAME_FACE for other in found) and self._is_face(
                content, face, detection.score >= _SURE, presence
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
        return from_mesh(np.add(now.mesh, (left, top, 0))) if self._is_face(content, now, True, presence) else None

    def in_box(self, image: np.ndarray, box: Box | np.ndarray) -> Landmarks:
        """The face in a box that the user drew: the mesh's if it fits there, or else a mean face, which has no mesh."""
        drawn = affine.bounds(affine.corners(box))
        drawn[2:] = np.maximum(drawn[2:], drawn[:2] + 1)
        for quarters in 0, 1, 3, 2:
            start = mean_face(drawn, quarters)
            face, presence = self._locate(image, start, passes=3)
            needed = _PRESENT if quarters else 0
            if presence > needed and overlap(face.box, drawn) > 0.7 and 0.2 < face.area / start.area < 2:
                return face
        return mean_face(drawn)

    def _detections(self, image: np.ndarray, turn: int | None, found: list[Landmarks]) -> Iterator[Detection]:
        """The cheapest looks first. The caller adds to `found` as they come."""
        size, detect = affine.size_of(image), self._detector.detect
        whole = detect(image, _FAINT)
        yield from (detection for detection in whole if detection.score >= _LIKELY)
        for window in _in_turn(tiles(size), turn):
            yield from detect(image, _SURE, window)
        last_resorts: list[Callable[[], list[Detection]]] = [
            *(functools.partial(self._mirrored, image, window) for window in side_windows(size)),
            lambda: detect(image, _LIKELY, wide_window(size), cv2.BORDER_REPLICATE),
            lambda: [detection for detection in whole if detection.score < _LIKELY][:2],
        ]
        for look in _in_turn(last_resorts, turn):
            yield from () if found else look()

    def _mirrored(self, image: np.ndarray, window: Box) -> list[Detection]:
        detections = self._detector.detect(image, _SURE, window, cv2.BORDER_REFLECT)
        return [detection for detection in detections if _near_edge(image, detection.box)]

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

    def _is_face(self, image: np.ndarray, face: Landmarks, detected: bool, presence: float) -> bool:
        """Each judge alone sees faces in cups and wheels, or misses masked ones. `detected` is a sure detection."""
        frame = np.array([0, 0, *affine.size_of(image)])
        if face.box[3] - face.box[1] < _MIN_HEIGHT or overlap(face.box, frame) < _MIN_SHARE:
            return False
        plain = detected and presence > _PRESENT
        if plain and not _near_edge(image, face.box):  # a mirror makes faces of many things
            return True
        aligned = align(image, face.points)
        if not plain:
            score, miss = self._second_look(aligned)
            needed = 0 if aligned.outside[INNER_FACE].any() else _PRESENT  # the mesh doubts any face that is cut
            if not ((presence > needed and score >= _LIKELY) or (score >= _SURE and miss < _MAX_MISS)):
                return False
        return self._face_share(aligned) >= _MIN_SHARE

    def _second_look(self, face: AlignedFace) -> tuple[float, float]:
        """The detector's score for the face upright and close up, and how far it puts the eyes from the mesh's."""
        eyes = face.points[[LEFT_EYE, RIGHT_EYE]]
        for detection in self._detector.detect(face.image, _LIKELY, _CLOSE_UP, cv2.BORDER_REPLICATE):
            if overlap(detection.box, affine.bounds(face.points)) > SAME_FACE:
                return detection.score, float(np.abs(detection.eyes - eyes).mean())
        return 0, np.inf
