"""Decoding the packets of a video file or a stream to the pictures that a player would show."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import av
import numpy as np

from splitface_gui.sources.hdr import tone_map

_MAX_ASPECT = 8  # a pixel aspect ratio beyond this means that the header is damaged
_MAX_PIXELS_FOR_ONE_THREAD = 1280 * 720


def threads_for(stream: av.VideoStream) -> int:
    """FFmpeg's thread count, where 0 lets it choose. On small frames, its threads cost more than they save."""
    return 1 if stream.width * stream.height <= _MAX_PIXELS_FOR_ONE_THREAD else 0


def decode(
    packets: Iterator[av.Packet], stream: av.VideoStream, on_damage: Callable[[av.FFmpegError], None]
) -> Iterator[av.VideoFrame]:
    """Yield the frames. A damaged packet is reported to `on_damage` and skipped."""
    for packet in packets:
        try:
            if packet.size:  # an empty packet would tell the decoder that the stream has ended
                yield from stream.decode(packet)
        except av.error.MemoryError:
            raise
        except av.FFmpegError as error:
            on_damage(error)
    for frame in stream.decode(None):
        frame.time_base = stream.time_base
        yield frame


def displayed_width(width: int, stream: av.VideoStream) -> int:
    """Return the width in square pixels, which DVDs and camcorders do not store."""
    aspect = stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or Fraction(1)
    return max(1, round(width * aspect)) if 1 / _MAX_ASPECT <= aspect <= _MAX_ASPECT else width


def to_rgb(frame: av.VideoFrame, stream: av.VideoStream) -> np.ndarray:
    """Convert to upright 8-bit sRGB with square pixels. Phones store video sideways, with a rotation tag."""
    width = displayed_width(frame.width, stream)
    image = tone_map(frame.to_ndarray(width=width, format="rgb24", threads=threads_for(stream)), frame.color_trc)
    return np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)))
