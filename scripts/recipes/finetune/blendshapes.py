"""MediaPipe's face mesh and blendshape models, as a teacher of facial movements. They are not shipped."""

import zipfile
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from splitface_gui.face.alignment import AlignedFace

# Places among the blendshape model's 52 scores.
BROW_DOWN, BROW_UP, EYE_BLINK, JAW_OPEN, MOUTH_PUCKER, MOUTH_SMILE = [1, 2], [3, 4, 5], [9, 10], 25, 38, [44, 45]
RECORD = np.dtype([("scores", np.float32, 52), ("mesh", np.float16, (478, 3)), ("presence", np.float32)])

_SIDE = 256
# The mesh points that the blendshape model reads, as MediaPipe's face_blendshapes_graph.cc lists them.
# fmt: off
_POINTS = [
    0, 1, 4, 5, 6, 7, 8, 10, 13, 14, 17, 21, 33, 37, 39, 40, 46, 52, 53, 54, 55, 58, 61, 63, 65, 66, 67, 70, 78, 80,
    81, 82, 84, 87, 88, 91, 93, 95, 103, 105, 107, 109, 127, 132, 133, 136, 144, 145, 146, 148, 149, 150, 152, 153,
    154, 155, 157, 158, 159, 160, 161, 162, 163, 168, 172, 173, 176, 178, 181, 185, 191, 195, 197, 234, 246, 249, 251,
    263, 267, 269, 270, 276, 282, 283, 284, 285, 288, 291, 293, 295, 296, 297, 300, 308, 310, 311, 312, 314, 317, 318,
    321, 323, 324, 332, 334, 336, 338, 356, 361, 362, 365, 373, 374, 375, 377, 378, 379, 380, 381, 382, 384, 385, 386,
    387, 388, 389, 390, 397, 398, 400, 402, 405, 409, 415, 454, 466, *range(468, 478),
]
# fmt: on


def _run(model: Interpreter, values: np.ndarray) -> list[np.ndarray]:
    model.set_tensor(model.get_input_details()[0]["index"], values[None].astype(np.float32))
    model.invoke()
    return [model.get_tensor(output["index"]) for output in model.get_output_details()]


class BlendshapeTeacher:
    def __init__(self, data: Path) -> None:
        with zipfile.ZipFile(data / "teachers" / "face_landmarker.task") as task:
            self._mesh, self._blendshapes = (
                Interpreter(model_content=task.read(f"{name}.tflite"), num_threads=1)
                for name in ("face_landmarks_detector", "face_blendshapes")
            )
        self._mesh.allocate_tensors()
        self._blendshapes.allocate_tensors()

    def in_square(self, image: np.ndarray, centre: np.ndarray, side: float) -> np.ndarray:
        """A RECORD for the upright face that fills about two thirds of this square."""
        scale = _SIDE / side
        shift = _SIDE / 2 - scale * centre
        crop = cv2.warpAffine(image, np.c_[scale * np.eye(2), shift], (_SIDE, _SIDE))
        points, presence, *_ = _run(self._mesh, crop / np.float32(255))
        mesh = points.reshape(-1, 3)
        (scores,) = _run(self._blendshapes, mesh[_POINTS, :2])
        return np.array((scores.ravel(), (mesh - (*shift, 0)) / scale, presence.item()), RECORD)

    def __call__(self, face: AlignedFace) -> np.ndarray:
        """A RECORD, with the mesh in the aligned frame."""
        (left, brows), (right, chin) = face.points.min(axis=0), face.points.max(axis=0)
        top = brows - 0.22 * (chin - brows)  # MediaPipe crops around the whole mesh, which takes in the forehead
        centre = np.array([left + right, top + chin]) / 2
        return self.in_square(face.image, centre, 1.5 * max(right - left, chin - top))
