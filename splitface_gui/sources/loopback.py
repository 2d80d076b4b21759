"""An MJPEG stream on this machine, which stands in for a camera in benchmarks and tests."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

import cv2
import numpy as np


class _Handler(BaseHTTPRequestHandler):
    server: "LoopbackStream"

    def do_GET(self) -> None:
        stream = self.server
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        stream.sent = sent = list[float]()
        due = time.perf_counter()
        with contextlib.suppress(ConnectionError):
            for number in itertools.count():
                due = max(due + 1 / stream.rate, time.perf_counter() - 0.1)
                if stream.closing.wait(due - time.perf_counter()):
                    return
                if not stream.stalled:
                    picture = stream.pictures[number % len(stream.pictures)]
                    sent.append(time.perf_counter())
                    self.wfile.write(
                        b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
                        % (len(picture), picture)
                    )

    def log_message(self, *_: object, **__: object) -> None:
        pass


class LoopbackStream(ThreadingHTTPServer):
    """Inside a `with` block, it serves its pictures in a loop."""

    def __init__(self, images: Iterable[np.ndarray], rate: float = 30) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/stream"
        self.rate, self.stalled, self.closing = rate, False, threading.Event()
        self.sent: list[float] = []  # when each frame of the newest connection left
        self.show(images)

    def show(self, images: Iterable[np.ndarray]) -> None:
        self.pictures = [
            cv2.imencode(".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for image in images
        ]

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), name="loopback", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()
