"""Finding the faces in one picture: whole, small, covered, turned, or cut by its edge."""

from collections.abc import Sequence

import numpy as np

from splitface_gui.face import affine
from splitface_gui.face.content import preprocessed
from splitface_gui.face.detector import Detector
from splitface_gui.face.fitting import PRESENT, MeshFitter
from splitface_gui.face.mean_face import mean_face
from splitface_gui.face.points import Landmarks, overlap
from splitface_gui.face.search import Search
from splitface_gui.face.verifier import Sensor
from splitface_gui.face.windows import Box

_MIN_TRACKED_ODDS = -1  # a face that was here a frame ago needs lower log odds from the verifier than a new one


class FaceFinder:
    """Without a `sensor`, every candidate is taken to be bare."""

    def __init__(self, sensor: Sensor = lambda face: np.ones(face.outside.shape)) -> None:
        self._detector = Detector()
        self._fitter = MeshFitter(self._detector, sensor)

    def find(self, image: np.ndarray, step: int | None = None, followed: Sequence[Landmarks] = ()) -> list[Landmarks]:
        """The faces, largest first.

        On video, `step` counts the searches, and each runs only some of the costlier passes. A `followed` face that
        the detector sees in the same place is returned as it is.
        """
        content, left, top = preprocessed(image)
        search = Search(self._detector, self._fitter, content, [face.moved(-left, -top) for face in followed])
        if step is None:
            search.exhaustive()
        else:
            search.one_step(step)
        return sorted((face.moved(left, top) for face in search.faces), key=lambda face: -face.area)

    def follow(self, image: np.ndarray, face: Landmarks) -> Landmarks | None:
        """Fit the mesh where a tracked face is expected, without running the detector. None if it has gone."""
        content, left, top = preprocessed(image)
        expected = face.moved(-left, -top)
        fit = self._fitter.fit(content, expected, passes=1)
        if np.abs(fit.face.box - expected.box).max() > 0.1 * expected.length:  # the first fit was off centre
            fit = self._fitter.fit(content, fit.face, passes=1)
        there = self._fitter.odds(content, fit, _MIN_TRACKED_ODDS, certain=PRESENT) >= _MIN_TRACKED_ODDS
        return fit.face.moved(left, top) if there else None

    def in_box(self, image: np.ndarray, box: Box | np.ndarray) -> Landmarks:
        """The face in a box that the user drew: the mesh's if it fits there, or else a mean face, which has no mesh."""
        drawn = affine.bounds(affine.corners(box))
        drawn[2:] = np.maximum(drawn[2:], drawn[:2] + 1)
        content, left, top = preprocessed(image)
        fits = []
        for quarters in range(4):
            start = mean_face(drawn, quarters)
            face, presence = self._fitter.fit(content, start.moved(-left, -top), passes=3)
            face = face.moved(left, top)
            if overlap(face.box, drawn) > 0.7 and 0.2 < face.area / start.area < 2:
                fits.append((presence - PRESENT * bool(quarters), face))
        presence, face = max(fits, key=lambda fit: fit[0], default=(0, start))
        return face if presence > 0 else mean_face(drawn)
