"""From a video's packets to the pictures that a player would show, for files and streams alike."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import av
import numpy as np

from splitface_gui.sources.hdr import tone_mapped

_MOST_STRETCH = 8  # pixels said to be further from square than this come from a damaged header


def decoded(
    packets: Iterator[av.Packet], stream: av.VideoStream, on_damage: Callable[[av.FFmpegError], None]
) -> Iterator[av.VideoFrame]:
    """A packet that cannot be decoded costs its own frame, and not the rest."""
    for packet in packets:
        try:
            if packet.size:  # the decoder would take an empty one for the end
                yield from stream.decode(packet)
        except av.error.MemoryError:
            raise
        except av.FFmpegError as error:
            on_damage(error)
    for frame in stream.decode(None):
        frame.time_base = stream.time_base
        yield frame


def displayed_width(width: int, stream: av.VideoStream) -> int:
    """DVDs and camcorders store pixels that are not square."""
    aspect = stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or Fraction(1)
    return max(1, round(width * aspect)) if 1 / _MOST_STRETCH <= aspect <= _MOST_STRETCH else width


def displayed(frame: av.VideoFrame, stream: av.VideoStream) -> np.ndarray:
    """8-bit RGB with square pixels, upright: phones store video sideways, with a note of how to turn it."""
    image = tone_mapped(frame.to_ndarray(width=displayed_width(frame.width, stream), format="rgb24"), frame.color_trc)
    return np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)))
