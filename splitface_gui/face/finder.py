"""Finding the faces in one picture."""

import numpy as np

from splitface_gui.face.detector import Detector
from splitface_gui.face.mesh import Mesh
from splitface_gui.face.points import Landmarks


class FaceFinder:
    def __init__(self) -> None:
        self._detector, self._mesh = Detector(), Mesh()

    def find(self, image: np.ndarray) -> list[Landmarks]:
        """Largest first."""
        faces = []
        for detection in self._detector.detect(image, 0.3):
            rough, _ = self._mesh.locate(image, detection)
            face, presence = self._mesh.locate(image, rough)
            if presence > 0:
                faces.append(face)
        return sorted(faces, key=lambda face: -face.area)
