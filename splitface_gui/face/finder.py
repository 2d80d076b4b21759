"""Finding the faces in one picture: whole, small, covered, turned, or cut by its edge."""

from collections.abc import Callable, Sequence

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.alignment import AlignedFace
from splitface_gui.face.content import content_of
from splitface_gui.face.detector import Detector
from splitface_gui.face.fitting import PRESENT, Fitter
from splitface_gui.face.mean_face import mean_face
from splitface_gui.face.points import Landmarks, overlap
from splitface_gui.face.search import Search
from splitface_gui.face.windows import Box

# A face that was here a frame ago needs less proof than a new one.
_STILL_THERE = -1  # the judge's log odds


class FaceFinder:
    """`face_fraction` says how much of a supposed face looks like one."""

    def __init__(self, face_fraction: Callable[[AlignedFace], float] = lambda _: 1) -> None:
        self._detector = Detector()
        self._fitter = Fitter(self._detector, face_fraction)

    def find(self, image: np.ndarray, turn: int | None = None, followed: Sequence[Landmarks] = ()) -> list[Landmarks]:
        """Largest first.

        Video gives a `turn`, and the costlier looks are spread over its frames. A `followed` face that the detector
        sees in the same place is returned as it is.
        """
        content, left, top = content_of(image)
        search = Search(self._detector, self._fitter, content, [face.moved(-left, -top) for face in followed])
        if turn is None:
            search.everywhere()
        else:
            search.in_part(turn)
        return sorted((face.moved(left, top) for face in search.faces), key=lambda face: -face.area)

    def follow(self, image: np.ndarray, face: Landmarks) -> Landmarks | None:
        """The face that is expected about here, without the detector."""
        content, left, top = content_of(image)
        expected = face.moved(-left, -top)
        fit = self._fitter.fit(content, expected, passes=1)
        if np.abs(fit.face.box - expected.box).max() > 0.1 * expected.length:  # the first look was off centre
            fit = self._fitter.fit(content, fit.face, passes=1)
        there = self._fitter.odds(content, fit, _STILL_THERE, plain=PRESENT) >= _STILL_THERE
        return fit.face.moved(left, top) if there else None

    def in_box(self, image: np.ndarray, box: Box | np.ndarray) -> Landmarks:
        """The face in a box that the user drew: the mesh's if it fits there, or else a mean face, which has no mesh."""
        drawn = affine.bounds(affine.corners(box))
        drawn[2:] = np.maximum(drawn[2:], drawn[:2] + 1)
        content, left, top = content_of(image)
        fits = []
        for quarters in range(4):
            start = mean_face(drawn, quarters)
            face, presence = self._fitter.fit(content, start.moved(-left, -top), passes=3)
            face = face.moved(left, top)
            if overlap(face.box, drawn) > 0.7 and 0.2 < face.area / start.area < 2:
                fits.append((presence - PRESENT * bool(quarters), face))
        presence, face = max(fits, key=lambda fit: fit[0], default=(0, start))
        return face if presence > 0 else mean_face(drawn)
