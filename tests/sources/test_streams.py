import base64
import contextlib
import functools
import queue
import re
import socket
import socketserver
import struct
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import pytest

from splitface_gui import SplitFaceError
from splitface_gui.sources import streams
from splitface_gui.sources.feeds import open_feed
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.sources.newest import Newest
from splitface_gui.sources.streams import stream_frames

PICTURE = np.full((48, 64, 3), (200, 100, 0), np.uint8)


@contextlib.contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def take(frames, count):
    with contextlib.closing(frames):
        return [next(frames) for _ in range(count)]


def test_only_the_newest_item_is_kept():
    newest = Newest()
    assert [newest.put(number) for number in (1, 2, 3)] == [True, False, False]
    assert (newest.take(), newest.take()) == (3, None)


def test_a_stalled_stream_is_reported_and_comes_back(monkeypatch):
    monkeypatch.setattr(streams, "STALL_SECONDS", 1)
    frames, troubles = Newest(), queue.Queue()
    with LoopbackStream([PICTURE]) as stream:
        feed = open_feed(stream.url)
        feed.start(frames.put, troubles.put)
        stream.stalled = True
        assert "Reconnecting" in troubles.get(timeout=20)
        frames.take()
        stream.stalled = False
        assert np.abs(frames.take(20).image - PICTURE.astype(int)).max() < 6
        feed.close()
        assert feed.join()


@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize("bad", [b"not a JPEG", b"\xff\xd8\xff\xe0\x00\x10JFIF", b""])
def test_one_bad_jpeg_costs_one_frame(bad, place):
    with LoopbackStream([PICTURE] * 4, rate=200) as stream:
        stream.pictures[place] = bad
        frames = take(stream_frames(stream.url), 10)
    assert all(np.abs(frame.image - PICTURE.astype(int)).max() < 6 for frame in frames)


def test_nothing_but_bad_jpegs_is_an_error(monkeypatch):
    monkeypatch.setattr(streams, "_DAMAGE_SECONDS", 0.1)
    with LoopbackStream([PICTURE], rate=200) as stream, pytest.raises(SplitFaceError, match="damaged"):
        for _ in stream_frames(stream.url):
            stream.pictures = [b"not a JPEG"]


class RtspCamera(socketserver.StreamRequestHandler):
    """Notes the transport that it is asked for, and sends H.264 inside the connection."""

    def handle(self):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.height, encoder.width = PICTURE.shape[:2]
        encoder.pix_fmt = "yuv420p"
        encoder.options = {"tune": "zerolatency", "threads": "1"}
        pictures = [bytes(encoder.encode(av.VideoFrame.from_ndarray(PICTURE, "rgb24"))[0]) for _ in range(30)]
        units = [re.split(b"\0?\0\0\1", picture)[1:] for picture in pictures]
        sets = b",".join(map(base64.b64encode, units[0][:2])).decode()
        sdp = f"v=0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=fmtp:96 sprop-parameter-sets={sets}\r\n"
        with contextlib.suppress(ConnectionError):
            while method := self.rfile.readline().decode().partition(" ")[0]:
                headers = dict(line.decode().strip().split(": ", 1) for line in iter(self.rfile.readline, b"\r\n"))
                reply = f"RTSP/1.0 200 OK\r\nCSeq: {headers['CSeq']}\r\nSession: 1\r\n"
                if method == "SETUP":
                    self.server.transports.append(headers["Transport"])
                    reply += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
                body = sdp if method == "DESCRIBE" else ""
                self.wfile.write(f"{reply}Content-Length: {len(body)}\r\n\r\n{body}".encode())
                if method == "PLAY":
                    for count, (number, unit) in enumerate((n, unit) for n, each in enumerate(units) for unit in each):
                        packet = struct.pack(">BBHII", 0x80, 96, count, 3000 * number, 1) + unit
                        self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)


def test_rtsp_asks_for_tcp():
    server = socketserver.TCPServer(("127.0.0.1", 0), RtspCamera)
    server.transports = []
    with serving(server) as address:
        frames = take(stream_frames(f"RTSP://{address}/camera"), 3)
    assert [transport.partition(";")[0] for transport in server.transports] == ["RTP/AVP/TCP"]
    assert np.abs(frames[-1].image - PICTURE.astype(int)).max() < 8


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.mark.parametrize("name", ["live.m3u8", "recorded.m3u8", "part0.ts"])
def test_hls_and_files_play_at_their_own_pace(tmp_path, monkeypatch, name):
    options = {"hls_time": "1", "hls_segment_filename": str(tmp_path / "part%d.ts")}
    with av.open(str(tmp_path / "recorded.m3u8"), "w", container_options=options) as file:
        stream = file.add_stream("libx264", 20, {"g": "20"}, width=64, height=48)
        for number in range(60):
            frame = av.VideoFrame.from_ndarray(PICTURE, "rgb24")
            frame.pts = 72_000 + number  # an hour into the broadcast
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    (tmp_path / "live.m3u8").write_text((tmp_path / "recorded.m3u8").read_text().replace("#EXT-X-ENDLIST", ""))
    clock = Clock()
    monkeypatch.setattr(streams, "time", clock)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    count = 20 if name.endswith(".ts") else 41
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as address:
        frames = take(stream_frames(f"http://{address}/{name}", paced=True), count)
    assert np.diff([frame.time for frame in frames]) == pytest.approx(0.05)
    assert clock.now == pytest.approx(0.05 * (count - 1))


def test_srt_is_taken_for_a_stream_and_its_failure_is_explained():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(SplitFaceError, match=r"^srt://.*=\*\*\*: .*built without srt://"):
            open_feed(f"srt://127.0.0.1:{silent.getsockname()[1]}?passphrase=hunter2hunter2")
