import traceback

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from splitface_gui import SplitFaceError, read_mask
from splitface_gui.batch import Batch
from splitface_gui.errors import describe
from splitface_gui.sources.live import shown_name, without_password
from splitface_gui.sources.loopback import LoopbackStream
from splitface_gui.workspace.opening import open_sources

STARTS = ["rtsp://", "rstp://", "rtsp:/", "rtsp//", "rtsp:", "rtsp;//", "rtsp:\\\\", "://", "", " rtsp://", "'http://"]


@pytest.fixture
def address():
    with LoopbackStream([np.zeros((16, 16, 3), np.uint8)]) as stream:
        yield stream.url.removeprefix("http://")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("rtsp://me:p@ss@localhost/a@b", "rtsp://localhost/a@b"),
        ("rtsp://token@127.0.0.1:554/a", "rtsp://127.0.0.1:554/a"),
        ("http://127.0.0.1/a?user=me&pwd=a&b&channel=2", "http://127.0.0.1/a?user=me&pwd=***&channel=2"),
        ("127.0.0.1/a?loginpas=x&Access_Token=y&p=z", "127.0.0.1/a?loginpas=***&Access_Token=***&p=***"),
        ("rtsp://127.0.0.1/user=me_password=x_channel=1", "rtsp://127.0.0.1/user=me_password=***"),
        ("http://127.0.0.1/a?src=rtsp://me:x@localhost/b", "http://127.0.0.1/a?src=rtsp://localhost/b"),
    ],
)
def test_only_the_secret_goes(text, shown):
    assert without_password(text) == shown


@pytest.mark.parametrize(
    "text", ["", "a@2x.png", r"C:\Users\me@work\a.jpg", "key=1.jpg", "http://127.0.0.1:80/a@2x.mp4?fps=5&step=2"]
)
def test_text_with_no_secret_stays(text):
    assert without_password(text) == text


@given(st.sampled_from(STARTS), st.text("@/:#?&%! 1a\\", max_size=4), st.text("@/:#?&%! 1a\\", max_size=4))
def test_no_password_survives_whatever_is_in_it(start, before, after):
    shown = without_password(f"{start}admin:{before}hunter{after}@127.0.0.1:554/live")
    assert "hunter" not in shown and shown.endswith("127.0.0.1:554/live")


def test_a_file_keeps_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr("os.path.lexists", lambda name: True)
    assert shown_name("at 12:30@home.jpg") == "at 12:30@home.jpg"


@pytest.mark.parametrize("start", STARTS[1:])
def test_a_mistyped_url_is_named_as_one_without_its_password(address, start):
    url = f"{start}admin:hunter2@{address}?password=hunter2"
    with pytest.raises(SplitFaceError, match="not a stream's URL") as failure:
        open_sources([url])
    (result,) = Batch(lambda: None, None, "weighted").results([url])
    with pytest.raises(SplitFaceError) as as_mask:
        read_mask(url)
    assert result.error == str(failure.value)
    assert "hunter" not in result.source + result.error + str(as_mask.value)


def test_a_stream_that_opens_or_fails_shows_no_password(address):
    feed = open_sources([f"http://admin:hunter2@{address}?pwd=hunter2"]).feed
    assert feed.title == f"http://{address}?pwd=***"
    del feed
    url = f"https://admin:hunter2@{address}?pwd=hunter2"  # the server speaks plain HTTP
    with pytest.raises(SplitFaceError) as failure:
        open_sources([url])
    assert "hunter" not in "".join(traceback.format_exception(failure.value))
    assert "hunter" not in describe(ValueError(f"cannot open {url!r} today")) + describe(OSError(2, "Gone", url))
