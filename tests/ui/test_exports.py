import csv
import json
import time

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QMessageBox

from splitface_gui.export.video import VideoWriter
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE, STILL_SAMPLE
from tests.lineup.portrait_server import serving

TIMES = [0, 0.05, 0.3, 0.32]


@pytest.fixture
def clip(tmp_path, portrait):
    with VideoWriter(tmp_path / "clip.mp4") as video:
        for moment in TIMES:
            video.write(portrait, moment)
    return tmp_path / "clip.mp4"


def test_saving_and_copying_a_slide(user, tmp_path):
    user.save(user.tab.exports.slide, tmp_path / "figure.png")
    user.press("Ctrl+Shift+C")
    figure = Image.open(tmp_path / "figure.png")
    assert figure.size == QApplication.clipboard().image().size().toTuple() and len(figure.getcolors(10**7)) > 10_000


def test_exporting_results_gives_predicts_numbers_with_the_saved_mask(user, splitface, tmp_path):
    user.paint()
    user.save(user.tab.exports.mask, tmp_path / "mask.png")
    user.save(user.tab.exports.results, tmp_path / "results.jsonl")
    user.wait(lambda: not user.tab.exports.job.busy)
    output = splitface(
        "predict", SMILING_SAMPLE, "--mask", tmp_path / "mask.png", "--format", "jsonl", "--device", "cpu"
    )[1]
    assert (tmp_path / "results.jsonl").read_text() == output
    assert json.loads(output)["faces"][0]["segments"] == user.face.segments


def test_results_can_hold_the_rivals_and_the_unpainted_scores(user, tmp_path):
    user.paint()
    user.save(user.tab.exports.compared, tmp_path / "results.csv")
    user.wait(lambda: "Saved" in user.notice)
    (row,) = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    answers = user.session.comparison.row(("Smiling",))
    shown = [each.lead.score for each in (*answers.ours, *answers.rival)]
    saved = [float(row[f"{label}Smiling"]) for label in ("", "unpainted:", "ordinary:", "ordinary unpainted:")]
    assert saved == pytest.approx(shown, abs=0.05)


def test_exporting_annotated_video_keeps_its_timing(user, clip, tmp_path):
    user.open(clip)
    user.save(user.tab.exports.video, tmp_path / "out.mp4")
    user.wait(lambda: "Saved" in user.notice)
    assert [frame.time for frame in file_frames(tmp_path / "out.mp4")] == pytest.approx(TIMES, abs=1e-3)


def test_cancelling_an_export_leaves_a_valid_file(user, tmp_path):
    user.open(MOVING_SAMPLE)
    user.press("Space")
    shares = []
    user.tab.exports.job.progressed.connect(shares.append)
    user.save(user.tab.exports.results, tmp_path / "results.jsonl")
    user.wait(lambda: len(shares) > 2)
    user.click(user.tab.exports.bar.cancel)
    user.wait((tmp_path / "results.jsonl").exists)
    frames = [json.loads(line)["frame"] for line in (tmp_path / "results.jsonl").read_text().splitlines()]
    assert frames == list(range(len(frames))) and 2 < len(frames) < 240


def test_closing_the_window_while_recording_keeps_the_recording(user, stream, tmp_path):
    user.open(stream.url)
    user.save(user.tab.exports.record, tmp_path / "live.mp4")
    count = len(user.session.history.moments)
    user.wait(lambda: len(user.session.history.moments) > count + 6)
    user.window.close()
    assert len(list(file_frames(tmp_path / "live.mp4"))) > 1


def test_saving_and_reopening_a_workspace(user, tmp_path):
    user.paint()
    user.session.select(attribute="Bangs")
    score = user.score()
    user.save(user.tab.exports.workspace, tmp_path / "a.splitface")
    user.open(STILL_SAMPLE)
    user.session.select(attribute="Bald")
    user.open(tmp_path / "a.splitface")
    user.settle()
    assert user.session.attribute == "Bangs" and user.score() == pytest.approx(score, abs=0.01)


def test_saving_over_the_open_file_or_into_a_bad_place_says_so(user, clip):
    user.open(clip)
    content = clip.read_bytes()
    user.save(user.tab.exports.video, clip)
    assert "was not overwritten" in user.notice
    user.save(user.tab.exports.mask, clip / "mask.png")
    assert str(clip) in user.notice and "Saved" not in user.notice and clip.read_bytes() == content


@pytest.mark.parametrize(("answer", "closed"), [("Keep writing", False), ("Close anyway", True)])
def test_closing_the_window_during_an_export_asks_first(user, monkeypatch, answer, closed):
    def press(box):
        next(button for button in box.buttons() if button.text() == answer).click()

    def write_for_ever(progress):
        while True:
            progress(0)
            time.sleep(0.01)

    monkeypatch.setattr(QMessageBox, "exec", press)
    user.tab.exports.job.start(write_for_ever)
    assert user.window.close() == closed and user.tab.exports.job.busy != closed
    user.tab.exports.job.cancel()


def test_getting_more_samples_downloads_them_and_opens_the_first(user, tmp_path, monkeypatch):
    with serving([SMILING_SAMPLE.read_bytes(), STILL_SAMPLE.read_bytes()], [1, 2], tmp_path, monkeypatch):
        next(each for each in user.tab.actions() if each.text().startswith("24 synthetic")).trigger()
        user.wait(lambda: "Synthetic portrait" in user.window.windowTitle())
    assert len(user.player.files) == 2


def test_a_slide_shows_the_paint_that_its_answers_are_of(user, tmp_path):
    user.paint()
    user.settle()
    user.save(user.tab.exports.slide, tmp_path / "settled.png")
    user.session.workspace.undo()  # the reading of the cleared face has not come back yet
    user.save(user.tab.exports.slide, tmp_path / "hasty.png")
    assert (tmp_path / "hasty.png").read_bytes() == (tmp_path / "settled.png").read_bytes()
