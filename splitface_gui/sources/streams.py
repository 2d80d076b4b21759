"""Reading frames from a network stream."""

import time
from collections.abc import Iterator

import av
from av.container import InputContainer

from splitface_gui.errors import OUT_OF_MEMORY, SplitFaceError
from splitface_gui.passwords import without_password
from splitface_gui.sources.decoding import decode, to_rgb
from splitface_gui.sources.frame import Frame
from splitface_gui.sources.live import STALL_SECONDS

_HLS_STALL_SECONDS = 30.0  # HLS is silent between segments, which last up to ten seconds
_DAMAGE_SECONDS = 15.0  # a stream that is joined between key frames is damaged until the next
_OPTIONS = {
    # By default FFmpeg studies a stream for seconds, and the picture would start that late.
    "analyzeduration": "100000",
    "fpsprobesize": "0",
    # UDP loses packets, which smears the picture, and firewalls block it.
    "rtsp_flags": "prefer_tcp",
}


def _connect(url: str, patience: float) -> InputContainer:
    scheme, _, rest = url.partition("://")
    return av.open(
        f"{scheme.lower()}://{rest}", timeout=patience, container_options=_OPTIONS, metadata_errors="replace"
    )


def _open(url: str) -> InputContainer:
    if ".m3u8" not in url.lower():
        container = _connect(url, STALL_SECONDS)
        if container.format.name != "hls":
            return container
        container.close()
    return _connect(url, _HLS_STALL_SECONDS)


def _pictures(container: InputContainer, name: str) -> Iterator[av.VideoFrame]:
    last_whole = time.monotonic()

    def on_damage(error: av.FFmpegError) -> None:
        if time.monotonic() - last_whole > _DAMAGE_SECONDS:
            raise SplitFaceError(f"{name}: the stream's pictures are damaged") from error

    stream = container.streams.video[0]
    for frame in decode(container.demux(stream), stream, on_damage):
        yield frame
        last_whole = time.monotonic()


def _comes_in_bursts(container: InputContainer) -> bool:
    is_file = (container.size or 0) > 0 and "jpeg" not in container.format.name  # MJPEG cameras state any size
    return is_file or bool(container.duration) or container.format.name == "hls"


def _cause(error: av.FFmpegError, url: str) -> str:
    if isinstance(error, av.error.ExitError | TimeoutError):
        return "the stream has stalled"
    if isinstance(error, av.error.ProtocolNotFoundError):
        scheme = url.partition("://")[0].lower()
        return f"the FFmpeg in the av package was built without {scheme}://; have it sent as rtsp:// or udp:// instead"
    return OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error.strerror)


def stream_frames(url: str, paced: bool = False) -> Iterator[Frame]:
    """Yield frames until the stream ends. Live frames are timed as they arrive.

    HLS and files arrive in bursts, so they keep their own timestamps. If `paced`, they are also played at that speed.
    """
    name = without_password(url)
    try:
        with _open(url) as container:
            if not container.streams.video or container.streams.video[0].codec_context is None:
                raise SplitFaceError(f"{name}: the stream has no video in it that can be read")
            in_bursts = _comes_in_bursts(container)
            start = due = time.monotonic()
            previous = None
            for index, frame in enumerate(_pictures(container, name)):
                moment = frame.time if in_bursts and frame.time is not None else time.monotonic() - start
                image = to_rgb(frame, container.streams.video[0])
                if paced and in_bursts and previous is not None:
                    # Timestamps may jump at a splice, so wait a second at most. Catch up by a second at most, too.
                    due = max(due + min(max(moment - previous, 0), 1), time.monotonic() - 1)
                    time.sleep(max(due - time.monotonic(), 0))
                previous = moment
                yield Frame(image, index, moment)
            if previous is None:
                raise SplitFaceError(f"{name}: no picture arrived")
    except av.FFmpegError as error:  # its message has the URL's password, so it must not be chained
        raise SplitFaceError(f"{name}: {_cause(error, url)}") from None
