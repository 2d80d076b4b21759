"""What a poor camera does to a picture."""

from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True)
class Webcam:
    blur: float  # Gaussian sigma, in pixels
    gain: float  # on pixel values
    noise: float  # Gaussian sigma, in levels of 255
    quality: int  # of JPEG

    def __call__(self, image: np.ndarray, random: np.random.Generator) -> np.ndarray:
        blurred = cv2.GaussianBlur(image, (0, 0), self.blur)
        noisy = blurred * np.float32(self.gain) + random.standard_normal(image.shape, np.float32) * self.noise
        bgr = noisy.clip(0, 255).astype(np.uint8)[..., ::-1]
        decoded = cv2.imdecode(
            cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1], cv2.IMREAD_COLOR_RGB
        )
        assert decoded is not None
        return decoded


DIM_WEBCAM = Webcam(blur=1.0, gain=0.5, noise=5.0, quality=60)  # the condition that `evaluate` reports


def random_webcam(random: np.random.Generator) -> Webcam:
    blur, gain, noise, quality = random.uniform((0.2, 0.35, 0, 35), (1.5, 1.1, 8, 95))
    return Webcam(float(blur), float(gain), float(noise), int(quality))
