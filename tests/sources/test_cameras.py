import queue
import sys
import threading
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from splitface_gui import SplitFaceError
from splitface_gui.sources import capture, feeds
from splitface_gui.sources.feeds import open_feed
from splitface_gui.sources.live import Camera, cameras, located


@pytest.fixture
def plugged(monkeypatch):
    """The (name, socket) of each fake camera, in the order of their indices. Each films its socket's number."""

    class Devices(list):
        busy = False
        failing_reads = 0

    class Capture:
        def __init__(self, index, _back_end):
            self.device = devices[index] if index < len(devices) else None
            self.released = False
            self.threads = {threading.current_thread()}
            devices.captures.append(self)

        def isOpened(self):
            return self.device is not None and not devices.busy

        def read(self):
            self.threads.add(threading.current_thread())
            if devices.failing_reads:
                devices.failing_reads -= 1
                return False, None
            return self.device in devices, np.full((2, 2, 3), (0, 0, self.device[1]), np.uint8)

        def release(self):
            self.threads.add(threading.current_thread())
            self.released = True

    def listing(_back_end):
        return [
            SimpleNamespace(index=index, name=name, path=f"usb-{socket}", vid=1, pid=2)
            for index, (name, socket) in enumerate(devices)
        ][::-1]  # Linux lists them in no order

    devices = Devices([("Front", 1), ("Desk", 2)])
    devices.captures = []
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listing)
    monkeypatch.setattr(feeds, "_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(sys, "platform", "linux")
    return devices


def test_a_camera_that_does_not_open_names_the_cause(plugged):
    with pytest.raises(SplitFaceError, match="Camera 5 is not connected"):
        open_feed(Camera(5, "Camera 5"))
    plugged.busy = True
    with pytest.raises(SplitFaceError, match="Front is in use by another program"):
        open_feed(cameras()[0])


@pytest.mark.parametrize("by_number", [False, True])
def test_reconnecting_waits_for_the_same_camera_and_never_opens_another(plugged, by_number):
    feed = open_feed(Camera(0, "Camera 0") if by_number else cameras()[0])
    troubles = queue.Queue()
    frames = queue.Queue()
    del plugged[0]
    feed.start(lambda frame: frames.put(frame) or feed.close(), troubles.put)
    assert "unplugged" in troubles.get(timeout=20)
    assert "Front is not connected" in troubles.get(timeout=20)
    plugged.append(("Front", 3))
    assert frames.get(timeout=20).image[0, 0].tolist() == [3, 0, 0]
    assert feed.join()
    assert [(each.device[0], each.released, len(each.threads)) for each in plugged.captures] == [("Front", True, 1)] * 2


def test_a_camera_gets_time_to_start_but_not_for_ever(plugged, monkeypatch):
    plugged.failing_reads = 3
    assert open_feed(cameras()[0]).first.index == 0
    plugged.failing_reads = 10**6
    monkeypatch.setattr(capture, "_START_SECONDS", 0.1)
    with pytest.raises(SplitFaceError, match="sends no pictures"):
        open_feed(cameras()[0])
    # The first feed was dropped without being started, as when the user opens something else meanwhile.
    assert [each.released for each in plugged.captures] == [True, True]


def test_cameras_are_listed_by_index_with_infrared_ones_last(plugged):
    plugged[:] = [("Integrated IR Camera", 1), ("Mirror", 2), ("Desk", 3)]
    assert [camera.index for camera in cameras()] == [1, 2, 0]


def test_twins_are_told_apart_by_their_sockets(plugged):
    plugged[:] = [("Webcam", 1), ("Webcam", 2)]
    first, second = cameras()
    del plugged[0]
    assert located(first) is None
    assert located(second).index == 0


@pytest.mark.parametrize("allowed", [True, False])
def test_on_macos_opening_waits_for_the_answer(plugged, monkeypatch, allowed):
    status = [0]

    def ask(_kind, handler):
        threading.Timer(0.05, lambda: status.append(3 if allowed else 2) or handler(allowed)).start()

    device = SimpleNamespace(
        authorizationStatusForMediaType_=lambda _: status[-1], requestAccessForMediaType_completionHandler_=ask
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide"))
    monkeypatch.setattr(sys, "platform", "darwin")
    if allowed:
        assert open_feed(cameras()[1]).first.image[0, 0, 0] == 2
    else:
        with pytest.raises(SplitFaceError, match="System Settings > Privacy & Security > Camera"):
            open_feed(cameras()[1])
        assert not plugged.captures
