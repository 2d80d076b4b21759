import av
import numpy as np
import pytest

from splitface_gui import SplitFaceError
from splitface_gui.export.video import VideoWriter
from splitface_gui.sources.files import file_frames, media_in
from splitface_gui.sources.video import Video

TIMES = [0, 0.02, 0.1, 0.11, 0.5, 0.9]


@pytest.fixture
def uneven(tmp_path):
    with VideoWriter(tmp_path / "a.mp4") as video:
        for number, time in enumerate(TIMES):
            video.write(np.full((33, 47, 3), 40 * number, np.uint8), time)
    return tmp_path / "a.mp4"


def test_uneven_times_survive_writing_and_reading(uneven):
    assert [frame.time for frame in file_frames(uneven)] == pytest.approx(TIMES, abs=1e-4)


def test_seeking_gives_the_frame_on_show_at_that_time(uneven):
    with Video(uneven) as video:
        assert [next(video.frames_from(time)).time for time in (0.3, 0, 5)] == pytest.approx([0.11, 0, 0.9])


def test_phone_video_is_turned_upright(tmp_path):
    upright = np.zeros((64, 32, 3), np.uint8)
    upright[:16] = 255
    with av.open(str(tmp_path / "phone.mov"), "w") as file:
        stream = file.add_stream("libx264", 30, width=64, height=32)
        stream.set_display_rotation(-90)
        file.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(upright)), "rgb24")))
        file.mux(stream.encode())
    assert np.abs(next(file_frames(tmp_path / "phone.mov")).image - upright.astype(int)).mean() < 5


def test_a_video_that_was_cut_short_says_so(uneven):
    uneven.write_bytes(uneven.read_bytes()[:600])
    with pytest.raises(SplitFaceError, match="cut short"):
        list(file_frames(uneven))


def test_a_folder_lists_its_media_in_natural_order(tmp_path):
    for name in ("10.jpg", "2.JPG", "notes.txt", "._2.JPG", "3.MP4"):
        (tmp_path / name).touch()
    assert [path.name for path in media_in(tmp_path)] == ["2.JPG", "3.MP4", "10.jpg"]
