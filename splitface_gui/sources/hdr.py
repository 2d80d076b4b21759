"""Tone mapping from HDR video to sRGB (ITU-R BT.2100 and BT.2408).

FFmpeg can do this too, but takes seconds to prepare for each video.
"""

import cv2
import numpy as np
from av.video.reformatter import ColorTrc

_WHITE = 203  # cd/m², of white paper in an HDR picture
_HLG_PEAK = 1000  # cd/m²
_KNEE = 0.75  # a fraction of white, above which highlights are compressed
_BRIGHTEST = 4  # as a multiple of white
_BT2020_LUMINANCE = np.array([[0.2627, 0.6780, 0.0593]])
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
_ROWS = 64  # converted at a time, so that the floats stay in the processor's cache


def _hlg_inverse_oetf(signal: np.ndarray) -> np.ndarray:
    return np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)


def _pq_eotf(signal: np.ndarray) -> np.ndarray:
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)


def _srgb_encode(light: np.ndarray) -> np.ndarray:
    light = np.where(light <= _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE)))
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


_SIGNALS = np.linspace(0, 1, 256)
_LIGHT: dict[int, np.ndarray] = {
    ColorTrc.ARIB_STD_B67: _hlg_inverse_oetf(_SIGNALS).astype(np.float32),
    ColorTrc.SMPTE2084: _pq_eotf(_SIGNALS).astype(np.float32),
}
_STEPS = 2**14
_SRGB = np.round(255 * _srgb_encode(np.linspace(0, _BRIGHTEST, _STEPS))).astype(np.uint8)


def tone_map(image: np.ndarray, transfer: int) -> np.ndarray:
    """Convert 8-bit RGB with this transfer curve to sRGB. A picture that is not HDR is returned as it is."""
    if transfer not in _LIGHT:
        return image
    hlg = transfer == ColorTrc.ARIB_STD_B67
    to_steps = _BT2020_TO_BT709 * (_HLG_PEAK if hlg else 1) / _WHITE * (_STEPS - 1) / _BRIGHTEST
    shown = np.empty(image.shape, np.uint8)
    for top in range(0, len(image), _ROWS):
        light = cv2.LUT(image[top : top + _ROWS], _LIGHT[transfer])
        if hlg:  # HLG's OOTF: display light = scene light * luminance ** 0.2
            gain = cv2.transform(light, _BT2020_LUMINANCE) ** 0.2
            light = cv2.multiply(light, cv2.merge([gain] * 3))
        _SRGB.take(cv2.transform(light, to_steps).astype(np.int32), mode="clip", out=shown[top : top + _ROWS])
    return shown
