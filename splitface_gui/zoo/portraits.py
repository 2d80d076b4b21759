"""Faker's CC0 portraits of people who do not exist, downloaded only when the user asks for them."""

import hashlib
import http.client
import json
import os
import ssl
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import truststore

from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError
from splitface_gui.places import RESOURCES, cache_folder

PINS = RESOURCES / "portraits.json"
_MAX_BYTES = 1 << 20  # A longer reply is cut short, and so fails its checksum.
_TIMEOUT = 15  # seconds


def _is_intact(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256


def _download(url: str, sha256: str) -> bytes:
    # Python's own list of certificates is empty on a fresh macOS, so take the system's.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT, context=context) as reply:
            content = reply.read(_MAX_BYTES)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise SplitFaceError(
            f"Could not download the portraits ({getattr(error, 'reason', error)}). "
            "Check the network and try again: those that arrived are kept."
        ) from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise SplitFaceError(
            "A portrait arrived with the wrong checksum. The network may be asking you to sign in. "
            "Try again: those that arrived whole are kept."
        )
    return content


def fetch_portraits(which: Literal["samples", "all"], progress: Callable[[float], None]) -> Path:
    """Return a folder of two dozen varied portraits, or of all 200. Only those that the cache lacks are downloaded.

    `progress` is called in this thread with the fraction that is done, and may raise to cancel.
    """
    pins = json.loads(PINS.read_bytes())
    base = (os.environ.get("SPLITFACE_PORTRAITS_URL") or pins["url"]).rstrip("/")
    files = list(pins["sha256"].items())
    numbers = {"samples": pins["samples"], "all": range(1, len(files) + 1)}[which]
    root = cache_folder() / "portraits"
    for done, number in enumerate(numbers):
        progress(done / len(numbers))
        remote, sha256 = files[number - 1]
        name = f"Synthetic portrait {number:03}.jpg"
        target = root / which / name
        if not _is_intact(target, sha256):
            copy = next((path for path in root.glob(f"*/{name}") if _is_intact(path, sha256)), None)
            content = copy.read_bytes() if copy else _download(f"{base}/{remote}", sha256)
            with replacing(target) as partial:
                partial.write_bytes(content)
    for leftover in (root / which).glob(".partial-*"):  # from a run that was killed
        leftover.unlink(missing_ok=True)
    progress(1.0)
    return root / which
