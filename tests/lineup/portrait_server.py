"""A stand-in for the portraits' host, on this machine."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from splitface_gui.zoo import portraits


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.asked.append(name)
        if name not in self.server.files:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.files[name])

    def log_message(self, *_):
        pass


@contextmanager
def serving(contents, samples, folder, monkeypatch):
    """Pins `contents` as the portraits, and serves them. The server's `files` can be changed, and `asked` read."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.files = {f"{number}.jpg": content for number, content in enumerate(contents, 1)}
    server.asked = []
    sha256 = {name: hashlib.sha256(content).hexdigest() for name, content in server.files.items()}
    (folder / "pins.json").write_text(json.dumps({"url": "", "samples": samples, "sha256": sha256}))
    monkeypatch.setattr(portraits, "PINS", folder / "pins.json")
    monkeypatch.setattr(portraits, "cache_folder", lambda: folder / "cache")
    monkeypatch.setenv("SPLITFACE_PORTRAITS_URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield server
    finally:
        server.shutdown()
        thread.join()
        server.server_close()
