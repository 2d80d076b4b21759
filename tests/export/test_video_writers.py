import contextlib
import errno
import shutil

import av
import numpy as np
import pytest

from splitface_gui import SplitFaceError
from splitface_gui.errors import describe
from splitface_gui.export.video import RecordingWriter, VideoWriter
from splitface_gui.sources.files import file_frames

PICTURES = np.random.default_rng(0).integers(0, 256, (60, 48, 64, 3), np.uint8)


def write_all(video):
    for number, picture in enumerate(PICTURES):
        video.write(picture, number / 10)


@contextlib.contextmanager
def room_for(size):
    """The system refuses to let a file grow further, as it does on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_kill_would_cost_a_recording_its_last_half_second(tmp_path):
    with RecordingWriter(tmp_path / "a.mp4") as video:
        write_all(video)
        shutil.copy(tmp_path / "a.mp4", tmp_path / "killed.mp4")
    assert len(list(file_frames(tmp_path / "killed.mp4"))) >= 55
    assert [frame.time for frame in file_frames(tmp_path / "a.mp4")] == pytest.approx(np.arange(60) / 10)


@pytest.mark.parametrize("share", [0.3, 0.7, 0.999])
def test_a_recording_plays_after_the_disk_fills(tmp_path, share):
    with RecordingWriter(tmp_path / "whole.mp4") as video:
        write_all(video)
    with (
        room_for(int(share * (tmp_path / "whole.mp4").stat().st_size)),
        pytest.raises(SplitFaceError, match=r"a\.mp4: File too large. The recording is kept"),
        RecordingWriter(tmp_path / "a.mp4") as video,
    ):
        write_all(video)
    assert len(list(file_frames(tmp_path / "a.mp4"))) >= 60 * share - 7


def test_an_export_that_fails_leaves_the_older_file(tmp_path):
    path = tmp_path / "a.mp4"
    path.write_bytes(b"older")
    with room_for(20_000), pytest.raises(OSError) as failure, VideoWriter(path) as video:
        write_all(video)
    assert failure.value.errno == errno.EFBIG and describe(failure.value).startswith(str(path))
    with pytest.raises(KeyboardInterrupt), VideoWriter(path) as video:
        write_all(video)
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"older"


@pytest.mark.parametrize("writer", [VideoWriter, RecordingWriter])
def test_no_frames_leave_the_older_file(tmp_path, writer):
    (tmp_path / "a.mp4").write_bytes(b"older")
    with pytest.raises(SplitFaceError, match="no frames"), writer(tmp_path / "a.mp4"):
        pass
    assert (tmp_path / "a.mp4").read_bytes() == b"older"


@pytest.mark.parametrize("writer", [VideoWriter, RecordingWriter])
def test_colours_are_tagged_and_stored_as_the_tags_say(tmp_path, writer):
    with writer(tmp_path / "a.mp4") as video:
        video.write(np.full((48, 64, 3), (255, 0, 0), np.uint8), 0)
    with av.open(tmp_path / "a.mp4") as file:
        frame = next(file.decode(video=0))
    assert (frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range) == (1, 1, 13, 1)
    assert frame.to_ndarray()[0, 0] == pytest.approx(63, abs=1)  # red's luma in BT.709; in BT.601 it is 81
    assert next(file_frames(tmp_path / "a.mp4")).image[0, 0] == pytest.approx([255, 0, 0], abs=3)
