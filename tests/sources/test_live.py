import queue

import cv2
import numpy as np
import pytest

from splitface_gui import SplitFaceError
from splitface_gui.sources import live
from splitface_gui.sources.feeds import open_feed
from splitface_gui.sources.live import Camera, without_password
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.sources.newest import Newest

PICTURE = np.full((48, 64, 3), (200, 100, 0), np.uint8)


class FakeCapture:
    def __init__(self, opens, frames):
        self.opens, self.frames, self.released = opens, frames, False

    def isOpened(self):
        return self.opens

    def read(self):
        self.frames -= 1
        return self.frames >= 0, PICTURE[..., ::-1].copy()

    def release(self):
        self.released = True


def test_only_the_newest_item_is_kept():
    newest = Newest()
    assert [newest.put(number) for number in (1, 2, 3)] == [True, False, False]
    assert (newest.take(), newest.take()) == (3, None)


@pytest.mark.parametrize(
    ("listed", "cause"), [([], "is not connected"), ([Camera(0, "")], "is in use by another program")]
)
def test_a_camera_that_does_not_open_names_the_cause(monkeypatch, listed, cause):
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: FakeCapture(False, 0))
    monkeypatch.setattr(live, "cameras", lambda: listed)
    with pytest.raises(SplitFaceError, match=f"Front {cause}"):
        open_feed(Camera(0, "Front"))


def test_an_unplugged_camera_is_reported_released_and_reopened(monkeypatch):
    captures, events = [], queue.Queue()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: captures.append(FakeCapture(True, 1)) or captures[-1])
    feed = open_feed(Camera(0, "Front"))
    feed.start(events.put, events.put)
    trouble, frame = events.get(timeout=20), events.get(timeout=20)
    feed.close()
    assert feed.join()
    assert "unplugged" in trouble and np.array_equal(frame.image, PICTURE)
    assert all(capture.released for capture in captures)


def test_a_stalled_stream_is_reported_and_comes_back(monkeypatch):
    monkeypatch.setattr(live, "STALL_SECONDS", 1)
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


def test_a_password_is_never_shown():
    assert without_password("rtsp://me:p@ss@localhost/a@b") == "rtsp://localhost/a@b"
