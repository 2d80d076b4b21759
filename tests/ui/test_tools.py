import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication

from splitface_gui.ui.explore.tools.panel import TOOLS
from splitface_gui.workspace.session import MAPS, OVER_TIME, SWEEP, TEST
from tests.zoo.test_imported import save_means


def run(user, tool, button):
    user.click(tool.buttons[button])
    user.wait(lambda: not tool.job.busy)
    user.settle()
    tool.refresh()


def test_pointing_at_the_sweep_shows_that_cover_in_the_answers_until_the_pointer_leaves(user):
    whole, tool = user.score(), user.tool(SWEEP)
    user.wait(lambda: tool.result)
    assert all(len(curve.getData()[0]) == 21 for curve in tool.curves)
    tool.plot.scene().sigMouseMoved.emit(tool.plot.getViewBox().mapViewToScene(QPointF(50, 0.5)))
    user.settle()
    assert user.score() == pytest.approx(tool.curves[0].getData()[1][10], abs=0.1)
    assert "With 50% of the head" in user.session.comparison.headline.replace("51%", "50%")
    QApplication.sendEvent(tool.plot, QEvent(QEvent.Type.Leave))
    user.settle()
    assert user.score() == whole and not user.session.workspace.can_undo


def test_sweeping_on_a_stream_freezes_it_first(user, stream):
    user.open(stream.url)
    tool = user.tool(SWEEP)
    user.click(tool.freeze)
    user.wait(lambda: tool.result)
    assert not user.player.playing


def test_both_maps_sets_the_networks_and_the_pinned_answers_side_by_side(user):
    user.session.select(pinned=("Bangs",))
    cards = user.tool(MAPS).sheet.cards
    captions = [(title, verdict) for title, verdict, _ in cards]
    assert captions == [
        ("SplitFace", "Smiling: yes"),
        ("Ordinary network", "Smiling: yes"),
        ("SplitFace", "Bangs: yes"),
    ]
    assert user.session.comparison.rival is None and "Changed by the cover" not in user.words
    user.session.select(map_kind="cam")
    assert not np.allclose(user.tool(MAPS).sheet.cards[0][2].heat, cards[0][2].heat, atol=0.05)


def test_saving_and_copying_the_vote_as_a_picture(user, tmp_path):
    vote = user.tab.tools.vote
    save, copy = (each for each in vote.actions() if "as a picture" in each.text())
    user.save(save, tmp_path / "vote.png")
    copy.trigger()
    picture = Image.open(tmp_path / "vote.png")
    assert picture.size == (vote.size() * 2).toTuple() == QApplication.clipboard().image().size().toTuple()
    assert len(picture.getcolors(10**7)) > 100


def test_over_time_shades_paint_but_not_a_close_up_and_stays_when_the_face_leaves(user, stream, portrait):
    stream.show([portrait[60:200, 160:290].repeat(2, axis=0).repeat(2, axis=1)])
    user.open(stream.url)
    user.press("P")
    user.press("Down")
    plot, moments = user.tool(OVER_TIME), lambda: user.session.history.moments
    user.wait(lambda: len(moments()) > 2)
    assert user.session.evidence.detected.aligned.outside.any() and not user.session.history.occluded_spans()
    user.paint()
    user.wait(lambda: len(plot.shade.opts["x0"]))
    assert [len(curve.getData()[0]) > 1 for curve in plot.curves[:3]] == [True, True, False]
    stream.show([portrait[:280, :260] * 0])
    user.wait(lambda: moments()[-1].scores is None)
    plot.refresh()
    assert plot.content.isVisible() and np.isnan(plot.curves[0].getData()[1][-1])


def test_measuring_sensitivity_after_cancelling_once(user):
    tool = user.tool(TEST)
    user.click(tool.buttons["sensitivity"])
    user.click(tool.progress.cancel)
    assert not tool.job.busy and tool.sensitivity.heat is None
    run(user, tool, "sensitivity")
    y, x = np.unravel_index(tool.sensitivity.heat.argmax(), (218, 178))
    assert 55 < x < 125 and 120 < y < 180  # the mouth


def test_hiding_the_evidence(user):
    before, tool = user.score(), user.tool(TEST)
    run(user, tool, "hide")
    assert user.score() < before and f"from {before:.2f} to {user.score():.2f}" in tool.outcome.text()


def test_searching_for_the_least_paint_that_changes_the_answer(user):
    user.session.select(attribute="Mouth_Slightly_Open")
    user.settle()
    tool = user.tool(TEST)
    run(user, tool, "paint")
    change = user.session.comparison.row(("Mouth_Slightly_Open",)).ours.change
    assert change in ("lost", "flipped") and change in tool.outcome.text()


@pytest.mark.parametrize("size", [(1280, 720), (1000, 600)])
def test_no_tool_grows_the_window_or_pushes_the_split_out(user, size):
    user.window.resize(*size)
    for title in TOOLS:
        user.tool(title)
        user.window.grab()
        assert user.window.size().toTuple() == size and user.tab.split.height() > 0.38 * size[1]


@pytest.mark.parametrize("role", ["Model", "Compare with"])
def test_an_imported_model_works_in_every_tool(user, splitface, tmp_path, role):
    assert (
        splitface("models", "import", save_means(tmp_path / "mine.onnx"), "--attributes", "Smiling,Green,Blue")[0] == 0
    )
    user.choose(role, "mine")
    user.settle()
    user.paint()
    assert "mine" in user.session.comparison.scores
    assert "mine" in [title for title, _, _ in user.tool(MAPS).sheet.cards]
    sweep = user.tool(SWEEP)
    user.wait(lambda: sweep.result)
    assert "mine" in sweep.key.text() and all(len(curve.getData()[0]) == 21 for curve in sweep.curves)
    user.click_tile("FULL")
    user.settle()
    user.window.grab()
    claims_an_accuracy = "it is right on" in user.tab.split.close_up.facts.text()
    assert claims_an_accuracy == (role == "Compare with")
