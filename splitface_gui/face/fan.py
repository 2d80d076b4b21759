"""face-alignment's FAN as a landmark back end. Unlike the mesh, it scores each point."""

import contextlib
import dataclasses
import io

import numpy as np

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.face.points import Landmarks, averaging, quarters_of
from splitface_gui.zoo.certificates import system_certificates

# fmt: off
_TO_21 = averaging((
    (17,), (19,), (21,), (22,), (24,), (26,),
    (36,), tuple(range(36, 42)), (39,), (42,), tuple(range(42, 48)), (45,),
    (2,), (31,), (30,), (35,), (14,), (48,), tuple(range(60, 68)), (54,), (8,),
), 68)
# fmt: on


class Fan:
    def __init__(self) -> None:
        """The library downloads its weights here, the first time."""
        try:
            import face_alignment

            with system_certificates(), contextlib.redirect_stdout(io.StringIO()):  # standard output is for results
                self._network = face_alignment.FaceAlignment(
                    face_alignment.LandmarksType.TWO_D,
                    device="cpu",
                    flip_input=False,
                    face_detector="folder",
                    compile=False,
                )
        except Exception as error:  # the network, the disk or a damaged download
            raise SplitFaceError(f"face-alignment's weights could not be loaded ({describe(error)})") from error

    def refine(self, image: np.ndarray, face: Landmarks) -> Landmarks:
        if quarters_of(face.eyes):  # FAN knows only upright faces
            return face
        points, scores, _ = self._network.get_landmarks_from_image(image, [face.box], return_landmark_score=True)
        return dataclasses.replace(face, points=_TO_21 @ points[0], confidence=_TO_21 @ scores[0])
