import queue
from fractions import Fraction

import av
import numpy as np
import pytest

from splitface_gui import SplitFaceError
from splitface_gui.export.video import VideoWriter
from splitface_gui.sources.feeds import open_feed
from splitface_gui.sources.files import file_frames, media_in
from splitface_gui.sources.video import Video

TIMES = [0, 0.02, 0.1, 0.11, 0.5, 0.9]
# sRGB's skin, mid grey and blue, as 10-bit BT.2020 YCbCr by the zimg library, with white at 203 cd/m².
HLG = [(562, 450, 560), (476, 512, 512), (370, 653, 485)]
PQ = [(482, 487, 534), (439, 512, 512), (382, 573, 499)]
CODECS = {".mts": "libx264", ".ts": "mpeg2video", ".mpg": "mpeg2video", ".avi": "mpeg4", ".wmv": "wmv2"}
CODECS |= {".mp4": "libx264", ".mov": "libx264", ".mkv": "libx264", ".webm": "libvpx"}


def write_clip(path, codec, muxing):
    noise = np.random.default_rng(0).integers(0, 256, (96, 256, 3), np.uint8)
    with av.open(path, "w", container_options=muxing) as file:
        stream = file.add_stream(codec, 25, {"g": "12"}, width=128, height=96)
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.max_b_frames = 2 if codec in ("libx264", "mpeg2video") else 0
        for number in range(60):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(noise[:, number : number + 128].copy(), "rgb24")))
        file.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return {
        kind: write_clip(folder / f"a{kind}", codec, {"movflags": "faststart"} if kind == ".mov" else {})
        for kind, codec in CODECS.items()
    }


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


@pytest.mark.parametrize(
    ("suffix", "codec", "aspect", "turn", "shape"),
    [
        (".mp4", "libx264", Fraction(4, 3), 0, (48, 85)),
        (".mov", "libx264", Fraction(2), 90, (128, 48)),
        (".mkv", "libx264", Fraction(3, 4), 0, (48, 48)),
        (".mpg", "mpeg2video", Fraction(4, 3), 0, (48, 85)),
    ],
)
def test_pixels_come_out_square(tmp_path, suffix, codec, aspect, turn, shape):
    path = tmp_path / f"a{suffix}"
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, 25, width=64, height=48)
        stream.codec_context.sample_aspect_ratio = aspect
        stream.set_display_rotation(turn)
        for _ in range(5):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "rgb24")))
        file.mux(stream.encode())
    assert next(file_frames(path)).image.shape[:2] == shape


@pytest.mark.parametrize(("transfer", "stored"), [(18, HLG), (16, PQ)])
def test_hdr_comes_out_in_ordinary_colours(tmp_path, transfer, stored):
    planes = np.array(stored, np.uint16).T[:, None].repeat(16, 1).repeat(16, 2)
    with av.open(tmp_path / "a.mov", "w") as file:
        stream = file.add_stream("libx264", 25, {"qp": "0"}, width=48, height=16, pix_fmt="yuv444p10le")
        frame = av.VideoFrame(48, 16, "yuv444p10le")
        for plane, values in zip(frame.planes, planes, strict=True):
            np.frombuffer(plane, np.uint16).reshape(16, -1)[:, :48] = values
        stream.color_trc = frame.color_trc = transfer
        stream.colorspace = stream.color_primaries = frame.colorspace = frame.color_primaries = 9
        file.mux(stream.encode(frame) + stream.encode())
    colours = next(file_frames(tmp_path / "a.mov")).image[8, 8::16]
    assert np.abs(colours - np.array([[210, 150, 120], [128, 128, 128], [60, 90, 180]])).max() <= 4


@pytest.mark.parametrize("kind", CODECS)
def test_every_seek_lands_on_the_frame_that_playing_shows(clips, kind):
    played = list(file_frames(clips[kind]))
    assert len(played) == 60
    with Video(clips[kind]) as video:
        for number in (30, 0, 59, 11, 12, 13, 1, 47, 24):
            frames = video.frames_from(played[number].time + 0.01)
            for expected, frame in zip(played[number : number + 2], frames, strict=False):
                assert frame.time == pytest.approx(expected.time) and np.array_equal(frame.image, expected.image)
        assert next(video.frames_from(1e6)).time == played[-1].time


def test_a_step_straight_after_a_seek_goes_on_from_there(clips):
    feed = open_feed(str(clips[".mp4"]), 0)
    frames = queue.Queue()
    feed.seek(0.2)
    feed.seek(1.01)
    feed.play(False)
    feed.step(True)
    feed.step(True)
    feed.step(False)
    feed.start(frames.put, frames.put)
    assert [frames.get(timeout=20).index for _ in range(4)] == [25, 26, 27, 26]
    feed.close()


@pytest.mark.parametrize("kind", [".mkv", ".webm", ".avi", ".wmv", ".mov"])
def test_a_video_that_was_cut_short_keeps_its_frames_and_says_so(clips, tmp_path, kind):
    with av.open(clips[kind]) as file:
        between_frames = [packet.pos for packet in file.demux(video=0)][40]
    path = tmp_path / f"cut{kind}"
    path.write_bytes(clips[kind].read_bytes()[:between_frames])
    frames = []
    with pytest.raises(SplitFaceError, match=r"the video is cut short after 1\.\d s"):
        frames.extend(file_frames(path))
    assert len(frames) >= 35


def test_an_mp4_without_its_end_is_told_from_an_unknown_format(clips, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(clips[".mp4"].read_bytes()[:3000])
    (tmp_path / "text.mp4").write_text("This is no video.")
    with pytest.raises(SplitFaceError, match=r"the video is cut short$"):
        list(file_frames(tmp_path / "cut.mp4"))
    with pytest.raises(SplitFaceError, match=r"in any known format$"):
        list(file_frames(tmp_path / "text.mp4"))


def test_a_file_that_states_no_size_or_has_a_tail_is_whole(clips, tmp_path):
    write_clip(tmp_path / "live.mkv", "libx264", {"live": "1"})
    (tmp_path / "tail.mp4").write_bytes(clips[".mp4"].read_bytes() + b"a camera's own notes")
    assert [len(list(file_frames(tmp_path / name))) for name in ("live.mkv", "tail.mp4")] == [60, 60]


def test_the_frames_after_a_damaged_one_are_read(tmp_path):
    path = write_clip(tmp_path / "a.avi", "mjpeg", {})
    with av.open(path) as file:
        lost = [bytes(packet) for packet in file.demux(video=0)][20]
    path.write_bytes(path.read_bytes().replace(lost, bytes(len(lost))))
    frames = []
    with pytest.raises(SplitFaceError, match="1 of its frames could not be read"):
        frames.extend(file_frames(path))
    assert len(frames) == 59


def test_a_folder_lists_its_media_in_natural_order(tmp_path):
    for name in ("10.jpg", "2.JPG", "notes.txt", "._2.JPG", "3.MP4"):
        (tmp_path / name).touch()
    assert [path.name for path in media_in(tmp_path)] == ["2.JPG", "3.MP4", "10.jpg"]
