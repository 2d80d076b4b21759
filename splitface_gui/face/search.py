"""One search of one picture: the looks to take, cheapest first, and the faces that they have given."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from splitface_gui.face import affine, windows
from splitface_gui.face.detector import Detection, Detector
from splitface_gui.face.fitting import PLAIN, PRESENT, Fit, Fitter, near_edge
from splitface_gui.face.points import SAME_FACE, Landmarks, overlap, quarters_of
from splitface_gui.face.windows import Box

# The detector's scores.
_SURE = 0.58
_LIKELY = 0.3
_FAINT = 0.12
# The judge's log odds. More is needed where there are many tries: in each frame of a video, and in three turns.
_NEEDED = 0.5
_NEEDED_ON_VIDEO = 1.5
_NEEDED_TURNED = 2.5
_NEEDED_AGREED = -1  # where the detector is sure and the mesh sees a face too, as in most profiles
_LARGE = 0.35  # of the picture's shorter side
_ROOM = 0.75  # of a face's length: with less beside it, no other face is looked for at that edge


class _Found(NamedTuple):
    face: Landmarks
    presence: float
    odds: float

    def yields_to(self, rival: Fit) -> bool:
        """To a clearly better reading of the whole face. One eye and a brow can pass for a small face upside down."""
        return rival.presence > self.presence + PRESENT and rival.face.length > 0.7 * self.face.length


class Search:
    def __init__(
        self, detector: Detector, fitter: Fitter, image: np.ndarray, followed: Sequence[Landmarks] = ()
    ) -> None:
        self._detect = functools.partial(detector.detect, image)
        self._fitter = fitter
        self._image = image
        self._size = affine.size_of(image)
        self._followed = followed
        self._needed = _NEEDED
        self._found: list[_Found] = []
        self._hints: list[Detection] = []  # those that gave no plain face
        turns = {quarters_of(face.eyes) for face in followed}
        self._quarters = turns.pop() if len(turns) == 1 else 0

    @property
    def faces(self) -> list[Landmarks]:
        return [found.face for found in self._found]

    def everywhere(self) -> None:
        self._whole()
        self._widen_if_in_doubt()
        self._turn_if_in_doubt([None])
        self._tiles()
        if not self._quarters and windows.tiles(self._size):  # a small face shows only close up
            self._turn_if_in_doubt([windows.around(hint.box) for hint in self._best_hints()])
            if self._quarters:
                self._tiles()
        sides = [side for side in windows.side_windows(self._size, self._quarters) if self._has_room(side)]
        for side in sides:
            self._mirrored(side)
        if not self._found:
            self._wide()
        if sides:
            self._closer()

    def in_part(self, turn: int) -> None:
        """For a video, which spreads the costlier looks over its frames."""
        self._needed = _NEEDED_ON_VIDEO
        if self._followed and turn % 2:
            self._take(self._detect(_SURE, windows.both_sides_window(self._size), cv2.BORDER_REFLECT, self._quarters))
        else:
            self._whole()
        if tiles := windows.tiles(self._size):
            self._tile(tiles[turn % len(tiles)])
        if self._found:
            if not self._followed:
                self._widen_if_in_doubt()
                self._turn_if_in_doubt([None])
            return
        last_resorts: list[Callable[[], object]] = [
            *(functools.partial(self._mirrored, window) for window in windows.side_windows(self._size, self._quarters)),
            self._wide,
            self._closer,
            functools.partial(self._turned, None, 1 + turn // 5 % 3),
        ]
        last_resorts[turn % len(last_resorts)]()

    def _whole(self) -> None:
        detections = self._detect(_FAINT, quarters=self._quarters)
        self._take([detection for detection in detections if detection.score >= _LIKELY])
        self._hints += [detection for detection in detections if detection.score < _LIKELY]

    def _tiles(self) -> None:
        for window in windows.tiles(self._size):
            self._tile(window)

    def _tile(self, window: Box) -> None:
        detections = self._detect(_LIKELY, window, quarters=self._quarters)
        self._take([detection for detection in detections if detection.score >= _SURE])
        self._hints += [detection for detection in detections if detection.score < _SURE]

    def _mirrored(self, window: Box) -> None:
        detections = self._detect(_LIKELY, window, cv2.BORDER_REFLECT, self._quarters)
        self._take([detection for detection in detections if near_edge(self._image, detection)])

    def _wide(self, rival: bool = False) -> None:
        self._take(self._detect(_LIKELY, windows.wide_window(self._size), cv2.BORDER_REPLICATE, self._quarters), rival)

    def _widen_if_in_doubt(self) -> None:
        """Of a face that fills the picture, the first look may take a part for the whole."""
        if not self._is_settled() and any(face.length > _LARGE * min(self._size) for face in self.faces):
            self._wide(rival=True)

    def _closer(self) -> None:
        """A covered face often gives only a faint or misplaced detection, and a better one close up."""
        for hint in self._best_hints():
            if self._at(hint.box):
                continue
            detections = self._detect(_FAINT, windows.around(hint.box), cv2.BORDER_REPLICATE, self._quarters)
            self._take([detection for detection in detections if overlap(detection.box, hint.box) > 0][:1])
            self._take([hint] if hint.score < _LIKELY else [])

    def _best_hints(self) -> list[Detection]:
        """The two surest that are in different places, and not where a plain face is."""
        best: list[Detection] = []
        for hint in sorted(self._hints, key=lambda hint: -hint.score):
            explained = any(found.presence > PLAIN for found in self._at(hint.box))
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
        roomy = self._size[1 - across] > 3 * largest.length  # above it or below
        return roomy or np.abs(largest.box[across::2] - edge).min() > _ROOM * largest.length

    def _is_settled(self) -> bool:
        return any(found.presence > PLAIN and quarters_of(found.face.eyes) == self._quarters for found in self._found)

    def _turn_if_in_doubt(self, views: Sequence[Box | None]) -> None:
        """Unless a plain face shows which way is up, tries the other ways."""
        for window in views:
            for quarters in 1, 3, 2:
                if not self._is_settled():
                    self._turned(window, quarters)

    def _turned(self, window: Box | None, quarters: int) -> None:
        before = self.faces
        detections = self._detect(_SURE, window, quarters=quarters)
        self._take([each for each in detections if quarters_of(each.eyes) == quarters], rival=True)
        if self._found:
            best = max(self._found, key=lambda found: (found.odds, found.presence)).face
            self._quarters = self._quarters if best in before else quarters_of(best.eyes)

    def _take(self, detections: list[Detection], rival: bool = False) -> None:
        """A `rival` is from a turned or wider look, and may replace an earlier reading of the same face."""
        for detection in detections:
            if not rival and self._at(detection.box):
                continue
            tolerance = 0.1 * (detection.box[3] - detection.box[1])
            if same := [face for face in self._followed if np.abs(face.eyes - detection.eyes).max() < tolerance]:
                self._found.append(_Found(same[0], math.inf, math.inf))
                continue
            fit = self._fitter.fit(self._image, detection, passes=2)
            if fit.presence <= PLAIN and not rival and detection.score >= _LIKELY:
                self._hints.append(detection)
            earlier = self._at(fit.face.box)
            if not all(rival and found.yields_to(fit) for found in earlier):
                continue
            agreed = detection.score >= _SURE and fit.presence > PRESENT and not near_edge(self._image, fit.face)
            needed = _NEEDED_TURNED if rival else _NEEDED_AGREED if agreed else self._needed
            if (odds := self._fitter.odds(self._image, fit, needed)) >= needed:
                self._found = [found for found in self._found if found not in earlier] + [_Found(*fit, odds)]

    def _at(self, box: np.ndarray) -> list[_Found]:
        return [found for found in self._found if overlap(box, found.face.box) > SAME_FACE]
