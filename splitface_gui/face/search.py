"""The search for faces in one picture: a cascade of detector passes, cheapest first.

Each pass runs the detector on one window at one rotation. The mesh is fitted to each detection, and the verifier
accepts or rejects the fit. Weak detections are kept as hints of where a closer pass is worthwhile.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine, windows
from splitface_gui.face.detector import Detection, Detector
from splitface_gui.face.fitting import CERTAIN, PRESENT, Fit, MeshFitter, near_edge
from splitface_gui.face.points import SAME_FACE, Landmarks, overlap, quarters_of
from splitface_gui.face.windows import Box

# Thresholds on the detector's score.
_SURE = 0.58
_LIKELY = 0.3
_FAINT = 0.12
# Thresholds on the verifier's log odds. Many tries give many false faces, so video and rotated passes need more.
_NEEDED = 0.5
_NEEDED_ON_VIDEO = 1.5
_NEEDED_ROTATED = 2.5
_NEEDED_AGREED = -1  # where the detector is sure and the mesh sees a face too, as in most profiles
# A covered face is fitted again between these log odds, chosen with hands pasted on CelebA's training photos.
_HOPELESS = -6
_CONVINCING = 3.5
_LARGE = 0.35  # a large face's length, as a fraction of the picture's shorter side
_ROOM = 0.75  # an edge is searched only if the largest face is this many of its lengths away from it


class _Found(NamedTuple):
    face: Landmarks
    presence: float
    odds: float

    def is_beaten_by(self, other: Fit) -> bool:
        """The other fit must be clearly surer and not much smaller, since an eye can pass for a face upside down."""
        return other.presence > self.presence + PRESENT and other.face.length > 0.7 * self.face.length


class Search:
    def __init__(
        self, detector: Detector, fitter: MeshFitter, image: np.ndarray, followed: Sequence[Landmarks] = ()
    ) -> None:
        self._detect = functools.partial(detector.detect, image)
        self._fitter = fitter
        self._image = image
        self._size = affine.size_of(image)
        self._followed = followed
        self._needed = _NEEDED
        self._found: list[_Found] = []
        self._hints: list[Detection] = []  # detections that were too weak, or gave no certain face
        rotations = {quarters_of(face.eyes) for face in followed}
        self._quarters = rotations.pop() if len(rotations) == 1 else 0  # the picture's rotation, in quarter turns

    @property
    def faces(self) -> list[Landmarks]:
        return [found.face for found in self._found]

    def exhaustive(self) -> None:
        """Run every pass that could still find a face, as for a photo."""
        self._whole()
        self._widen_if_in_doubt()
        self._rotate_if_in_doubt([None])
        self._tiles()
        if not self._quarters and windows.tiles(self._size):  # a small face shows only close up
            self._rotate_if_in_doubt([windows.around(hint.box) for hint in self._best_hints()])
            if self._quarters:
                self._tiles()
        sides = [side for side in windows.side_windows(self._size, self._quarters) if self._has_room(side)]
        for side in sides:
            self._mirrored(side)
        if not self._found:
            self._wide()
        if sides:
            self._zoom_on_hints()

    def one_step(self, step: int) -> None:
        """Run the first pass, and one of the costlier ones in rotation, as for a frame of video."""
        self._needed = _NEEDED_ON_VIDEO
        if self._followed and step % 2:
            self._verify(self._detect(_SURE, windows.both_sides_window(self._size), cv2.BORDER_REFLECT, self._quarters))
        else:
            self._whole()
        if tiles := windows.tiles(self._size):
            self._tile(tiles[step % len(tiles)])
        if self._found:
            if not self._followed:
                self._widen_if_in_doubt()
                self._rotate_if_in_doubt([None])
            return
        last_resorts: list[Callable[[], object]] = [
            *(functools.partial(self._mirrored, window) for window in windows.side_windows(self._size, self._quarters)),
            self._wide,
            self._zoom_on_hints,
        ]
        if not self._followed:  # a followed face shows which way is up, and a covered one can pass for upside down
            last_resorts.append(functools.partial(self._rotated, None, 1 + step // 5 % 3))
        last_resorts[step % len(last_resorts)]()

    def _whole(self) -> None:
        detections = self._detect(_FAINT, quarters=self._quarters)
        self._verify([detection for detection in detections if detection.score >= _LIKELY])
        self._hints += [detection for detection in detections if detection.score < _LIKELY]

    def _tiles(self) -> None:
        for window in windows.tiles(self._size):
            self._tile(window)

    def _tile(self, window: Box) -> None:
        detections = self._detect(_LIKELY, window, quarters=self._quarters)
        self._verify([detection for detection in detections if detection.score >= _SURE])
        self._hints += [detection for detection in detections if detection.score < _SURE]

    def _mirrored(self, window: Box) -> None:
        detections = self._detect(_LIKELY, window, cv2.BORDER_REFLECT, self._quarters)
        self._verify([detection for detection in detections if near_edge(self._image, detection)])

    def _wide(self, may_replace: bool = False) -> None:
        self._verify(
            self._detect(_LIKELY, windows.wide_window(self._size), cv2.BORDER_REPLICATE, self._quarters), may_replace
        )

    def _widen_if_in_doubt(self) -> None:
        """If a face fills the picture, the first pass may have taken a part of it for a whole face."""
        if not self._knows_rotation() and any(face.length > _LARGE * min(self._size) for face in self.faces):
            self._wide(may_replace=True)

    def _zoom_on_hints(self) -> None:
        """A covered face often gives only a faint or misplaced detection, and a better one close up."""
        for hint in self._best_hints():
            if self._found_at(hint.box):
                continue
            detections = self._detect(_FAINT, windows.around(hint.box), cv2.BORDER_REPLICATE, self._quarters)
            self._verify([detection for detection in detections if overlap(detection.box, hint.box) > 0][:1])
            self._verify([hint] if hint.score < _LIKELY else [])

    def _best_hints(self) -> list[Detection]:
        """The two best hints that are in different places, and not where a certain face is."""
        best: list[Detection] = []
        for hint in sorted(self._hints, key=lambda hint: -hint.score):
            explained = any(found.presence > CERTAIN for found in self._found_at(hint.box))
            if len(best) < 2 and not explained and all(overlap(hint.box, other.box) <= SAME_FACE for other in best):
                best.append(hint)
        return best

    def _has_room(self, side: Box) -> bool:
        """Whether the faces so far leave room for half of another at the edge that this window is centred on."""
        across = self._quarters % 2
        edge = (side[across] + side[across + 2]) / 2
        if not self._found:
            return True
        largest = max(self.faces, key=lambda face: face.area)
        roomy = self._size[1 - across] > 3 * largest.length  # there is room above it or below
        return roomy or np.abs(largest.box[across::2] - edge).min() > _ROOM * largest.length

    def _knows_rotation(self) -> bool:
        return any(found.presence > CERTAIN and quarters_of(found.face.eyes) == self._quarters for found in self._found)

    def _rotate_if_in_doubt(self, views: Sequence[Box | None]) -> None:
        """Try the other three rotations, until a certain face shows which way is up."""
        for window in views:
            for quarters in 1, 3, 2:
                if not self._knows_rotation():
                    self._rotated(window, quarters)

    def _rotated(self, window: Box | None, quarters: int) -> None:
        before = self.faces
        detections = self._detect(_SURE, window, quarters=quarters)
        self._verify([each for each in detections if quarters_of(each.eyes) == quarters], may_replace=True)
        if self._found:
            best = max(self._found, key=lambda found: (found.odds, found.presence)).face
            self._quarters = self._quarters if best in before else quarters_of(best.eyes)

    def _verify(self, detections: list[Detection], may_replace: bool = False) -> None:
        """Fit and verify detections. Those of a rotated or wider pass `may_replace` an earlier fit of the face."""
        for detection in detections:
            if not may_replace and self._found_at(detection.box):
                continue
            tolerance = 0.1 * (detection.box[3] - detection.box[1])
            if same := [face for face in self._followed if np.abs(face.eyes - detection.eyes).max() < tolerance]:
                self._found.append(_Found(same[0], math.inf, math.inf))
                continue
            fit = self._fitter.fit(self._image, detection, passes=2)
            if fit.presence <= CERTAIN and not may_replace and detection.score >= _LIKELY:
                self._hints.append(detection)
            earlier = self._found_at(fit.face.box)
            if not all(may_replace and found.is_beaten_by(fit) for found in earlier):
                continue
            agreed = detection.score >= _SURE and fit.presence > PRESENT and not near_edge(self._image, fit.face)
            needed = _NEEDED_ROTATED if may_replace else _NEEDED_AGREED if agreed else self._needed
            if accepted := self._accepted(fit, needed):
                self._found = [found for found in self._found if found not in earlier] + [accepted]

    def _accepted(self, fit: Fit, needed: float) -> _Found | None:
        """The mesh takes knuckles for a nose and a mouth, so a doubtful fit is made again without what covers it."""
        odds = self._fitter.odds(self._image, fit, needed)
        if fit.presence < PRESENT and _HOPELESS < odds < _CONVINCING:
            cleared = self._fitter.without_cover(self._image, fit.face)
            if cleared is not None:
                refit = self._fitter.fit(cleared, fit.face, passes=2)
                if (new_odds := self._fitter.odds(cleared, refit, needed)) >= needed:
                    return _Found(*refit, new_odds)
        return _Found(*fit, odds) if odds >= needed else None

    def _found_at(self, box: np.ndarray) -> list[_Found]:
        return [found for found in self._found if overlap(box, found.face.box) > SAME_FACE]
