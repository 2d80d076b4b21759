import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtWidgets import QApplication, QScrollArea, QSplitter

from splitface_gui.analysis.experiments import Experiment
from splitface_gui.analysis.view import AttributeView
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.ui.explore.tools.drawer import TOOLS


def run(user, tool, button):
    user.click(tool.buttons[button])
    user.wait(lambda: not tool.job.busy)
    user.settle()
    tool.refresh()


def test_who_voted_shows_each_vote_its_weight_and_why_a_region_dropped(user):
    user.paint()
    picture = user.tool("Who voted").picture
    words = {voter.name: picture.words(voter) for voter in picture.voters}
    assert {name for name in words if words[name].startswith(("yes", "no,"))} == {
        *user.face.attributes["Smiling"].predictors
    }
    assert words["B12"].endswith("% painted") and sum(voter.weight for voter in picture.voters) == pytest.approx(1)
    assert f"{sum(user.face.segments.values())} of 14 regions voted" in user.tool("Who voted").title.text()
    user.click(picture, picture.dot("EP").toPoint())
    user.settle()
    assert not user.face.segments["EP"] and picture.words(user.session.view.voters["EP"]) == "switched off"


def test_choosing_how_the_votes_are_counted(user):
    committee = user.tool("Who voted").committee
    committee.activated.emit(committee.findData("full"))
    user.settle()
    assert list(user.face.attributes["Smiling"].predictors) == ["FULL"]


def test_pointing_at_the_sweep_shows_that_cover_in_the_bars_until_the_pointer_leaves(user):
    whole, tool = user.score(), user.tool("How it degrades")
    user.wait(lambda: tool.result)
    assert all(len(curve.getData()[0]) == 21 for curve in tool.curves.values())
    tool.plot.scene().sigMouseMoved.emit(tool.plot.getViewBox().mapViewToScene(QPointF(50, 0.5)))
    user.settle()
    assert user.score() == pytest.approx(tool.curves["committee"].getData()[1][10], abs=0.1)
    assert "With 50% of the head" in user.tab.panel.headline.text().replace("51%", "50%")
    QApplication.sendEvent(tool.plot, QEvent(QEvent.Type.Leave))
    user.settle()
    assert user.score() == whole and not user.session.workspace.can_undo


def test_sweeping_on_a_stream_freezes_it_first(user, stream):
    user.open(stream.url)
    tool = user.tool("How it degrades")
    user.click(tool.freeze)
    user.wait(lambda: tool.result)
    assert not user.player.playing


def test_where_it_looked_sets_both_networks_and_the_pinned_maps_side_by_side(user, tmp_path):
    user.session.select(pinned=("Bangs", "Eyeglasses"))
    tool = user.tool("Where it looked")
    cards = [(scene.mapped.name, scene.chosen.model.name) for _, scene in tool.sheet.cards]
    assert cards == [("Smiling", "live"), ("Smiling", "ordinary"), ("Bangs", "live"), ("Eyeglasses", "live")]
    detail = user.canvas.grab().toImage()
    tool.kind.activated.emit(tool.kind.findData("cam"))
    user.settle()
    assert user.canvas.grab().toImage() != detail


@pytest.mark.parametrize("title", ["Who voted", "How it degrades", "Where it looked"])
def test_saving_and_copying_a_tools_picture(user, tmp_path, title):
    tool = user.tool(title)
    save, copy = (each for each in user.tab.drawer.actions() if "as a picture" in each.text())
    user.save(save, tmp_path / "plot.png")
    copy.trigger()
    picture = Image.open(tmp_path / "plot.png")
    assert picture.size == (tool.content.size() * 2).toTuple() == QApplication.clipboard().image().size().toTuple()
    assert len(picture.getcolors(10**7)) > 100


def test_over_time_shades_paint_but_not_a_close_up_and_stays_when_the_face_leaves(user, stream, portrait):
    stream.show([portrait[60:200, 160:290].repeat(2, axis=0).repeat(2, axis=1)])
    user.open(stream.url)
    user.press("P")
    user.press("Down")
    plot, moments = user.tool("Over time"), lambda: user.session.history.moments
    user.wait(lambda: len(moments()) > 2)
    assert user.session.evidence.detected.aligned.outside.any() and not user.session.history.occluded_spans()
    user.paint()
    user.wait(lambda: len(plot.shade.opts["x0"]))
    assert [len(curve.getData()[0]) > 1 for curve in plot.curves[:3]] == [True, True, False]
    stream.show([portrait[:280, :260] * 0])
    user.wait(lambda: moments()[-1].scores is None)
    plot.refresh()
    assert plot.content.isVisible() and np.isnan(plot.curves[0].getData()[1][-1])


def test_clicking_a_cell_of_the_matrix_shows_that_map(user):
    cells = user.tool("Every vote").cells
    user.click(cells, cells.cell(PREDICTORS.index("NS"), cells.names.index("Bangs")).center().toPoint())
    assert (user.session.attribute, user.session.selection.heatmap) == ("Bangs", "NS")


def test_measuring_sensitivity_after_cancelling_once(user):
    tool = user.tool("What flips it")
    user.click(tool.buttons["sensitivity"])
    user.click(tool.progress.cancel)
    assert not tool.job.busy and tool.sensitivity.heat is None
    run(user, tool, "sensitivity")
    y, x = np.unravel_index(tool.sensitivity.heat.argmax(), (218, 178))
    assert 55 < x < 125 and 120 < y < 180  # the mouth


def test_hiding_the_evidence(user):
    before, tool = user.score(), user.tool("What flips it")
    run(user, tool, "hide")
    assert user.score() < before and f"from {before:.2f} to {user.score():.2f}" in tool.outcome.text()


def test_searching_for_the_least_paint_that_flips_the_answer(user):
    user.session.select(attribute="Mouth_Slightly_Open")
    user.settle()
    tool = user.tool("What flips it")
    run(user, tool, "paint")
    assert user.score("Mouth_Slightly_Open") < 0.5 and "flipped the answer" in tool.outcome.text()


def test_searching_for_the_fewest_regions_flips_an_answer_that_they_dispute(user):
    user.session.prefer(show_judgemental=True)

    def rests_on_the_regions(view):
        alone = Experiment(user.session.response.classifier, view.evidence, view.index).score(drop=SEGMENTS)
        return alone < 0.45 if view.present else alone > 0.55

    def answers():
        for key in "C123456":
            user.press(key)
            user.settle()
            yield from (AttributeView(user.session.evidence, name) for name in user.session.attributes)

    view = next(filter(rests_on_the_regions, answers()))
    user.session.select(attribute=view.name)
    user.settle()
    tool = user.tool("What flips it")
    run(user, tool, "segments")
    assert user.session.workspace.paint.dropped and user.session.view.present != view.present


def test_searching_for_the_fewest_regions_says_so_when_there_are_none(user):
    tool = user.tool("What flips it")
    run(user, tool, "segments")
    assert "does not flip" in tool.outcome.text() and not user.session.workspace.paint


@pytest.mark.parametrize("size", [(1280, 720), (800, 550)])
def test_no_tool_grows_the_window_or_outgrows_the_face(user, size):
    user.window.resize(*size)
    for title in TOOLS:
        user.tool(title)
        user.window.grab()
        assert (
            user.window.size().toTuple() == size and user.canvas.height() > (0.45 if size[1] > 700 else 0.3) * size[1]
        )
        if size == (1280, 720) and title != "Every vote":
            (area,) = (area for area in user.tab.drawer.findChildren(QScrollArea) if area.isVisible())
            user.wait(lambda area=area: not area.verticalScrollBar().maximum(), 5)
    splitter, height = user.tab.drawer.parentWidget(), user.tab.drawer.height()
    QSplitter.moveSplitter(splitter, splitter.sizes()[0] + 60, 1)
    assert user.tab.drawer.height() == height - 60
    user.press("T")
    user.wait(lambda: user.canvas.height() > size[1] - 180)
