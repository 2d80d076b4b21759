"""Set a sample portrait in motion, as a seamless loop for people with no camera."""

import cmath
import math

import cv2

from splitface_gui.export.video import VideoWriter
from splitface_gui.face import affine
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE

FRAMES, RATE, SIZE = 240, 30, (640, 480)
FACE = complex(226, 128)


def main() -> None:
    portrait = read_photo(SMILING_SAMPLE)
    with VideoWriter(MOVING_SAMPLE, quality=25) as video:
        for index in range(FRAMES):
            phase = 2 * math.pi * index / FRAMES
            factor = cmath.rect(1.68 + 0.08 * math.sin(phase + 1), 0.08 * math.sin(2 * phase))
            centre = complex(315 + 45 * math.sin(phase), 244 + 8 * math.sin(3 * phase))
            matrix = affine.similarity(factor, FACE, centre)
            video.write(affine.resample(portrait, matrix, SIZE, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE), index / RATE)


if __name__ == "__main__":
    main()
