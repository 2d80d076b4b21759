import ssl
import subprocess

import pytest
import truststore

from splitface_gui import SplitFaceError
from splitface_gui.face.fan import Fan
from splitface_gui.zoo import landmark_files

NOTICE = "\n[notice] A new release of pip is available: 24.0 -> 26.1\n[notice] To update, run: pip install -U pip\n"
OFFLINE = (
    "WARNING: Retrying (Retry(total=0)) after connection broken by 'NewConnectionError('<HTTPSConnection object at "
    "0x7f>: Failed to establish a new connection: [Errno -3] Temporary failure in name resolution')': /mediapipe/\n"
    "ERROR: No matching distribution found for mediapipe==0.10.21"
)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (OFFLINE, "name resolution"),
        ("WARNING: An old option\nERROR: HTTP error 403 while getting it", "HTTP error 403"),
        ("python: No module named pip", "No module named pip"),
    ],
)
def test_a_failed_download_quotes_the_cause_and_not_pips_notice(monkeypatch, tmp_path, output, cause):
    monkeypatch.setenv("SPLITFACE_CACHE", str(tmp_path))
    monkeypatch.setattr(
        subprocess, "run", lambda words, **_: subprocess.CompletedProcess(words, 1, "", output + NOTICE)
    )
    with pytest.raises(SplitFaceError, match=cause) as failure:
        landmark_files.fetch()
    assert "notice" not in str(failure.value)


def test_face_alignment_downloads_with_the_systems_certificates(monkeypatch):
    contexts = []
    monkeypatch.setattr("face_alignment.FaceAlignment", lambda *_, **__: contexts.append(ssl.create_default_context()))
    Fan()
    assert isinstance(contexts[0], truststore.SSLContext) and ssl.SSLContext is not truststore.SSLContext
