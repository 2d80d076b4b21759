"""The two sample portraits, varied, with and without something drawn on them."""

import functools

import cv2
import numpy as np
from PIL import Image

from splitface_gui import Analyzer, read_photo
from splitface_gui.face import affine
from splitface_gui.face.presets import SURGICAL_MASK
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE

CHEEK = (64, 136)


@functools.cache
def _aligned(person):
    face = Analyzer(device="cpu").read(read_photo((SMILING_SAMPLE, STILL_SAMPLE)[person])).faces[0]
    return face.evidence.detected.aligned.image


def dot(image):
    cv2.circle(image, CHEEK, 5, (0, 200, 0), -1)


def surgical_mask(image):
    cv2.fillPoly(image, [SURGICAL_MASK.astype(np.int32)], (120, 180, 225))


def photo(number, draw=None, person=None):
    """Each number has its own exposure and tilt. CHEEK stays where it is."""
    random = np.random.default_rng(number)
    image = (_aligned(number % 2 if person is None else person) * random.uniform(0.75, 1)).astype(np.uint8)
    if draw:
        draw(image)
    tilt = cv2.getRotationMatrix2D(CHEEK, random.uniform(-6, 6), random.uniform(0.95, 1.05))
    return affine.warp(image, tilt, affine.size_of(image))


def folder_of(path, numbers, draw=None, person=None):
    path.mkdir(parents=True)
    for number in numbers:
        Image.fromarray(photo(number, draw, person)).save(path / f"{number}.jpg", quality=92)
    return path


def video(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, (178, 218))
    for frame in frames:
        writer.write(frame[..., ::-1].copy())
    writer.release()
    return path
