import numpy as np
from PySide6.QtCore import QPointF, Qt

from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.sources.samples import STILL_SAMPLE
from splitface_gui.ui.explore.tools.drawer import TOOLS


def run(user, tool, button):
    user.click(tool.buttons[button])
    user.wait(lambda: not tool.job.busy)
    user.settle()
    tool.refresh()


def test_asking_why_lists_the_voters_in_rank_order_then_the_dropped(user):
    user.paint()
    why, voters = user.tab.lab.open("Why"), list(user.face.attributes["Smiling"].predictors)
    why.refresh()
    shown = [voter.name for voter in why.strip.voters]
    assert shown[: len(voters)] == voters and "B12" in shown[len(voters) :]
    user.wait(lambda: why.strip.width() > 600)
    user.click(why.strip, why.strip.place_of("EP"))
    assert user.session.selection.heatmap == "EP"
    user.click(why.strip, why.strip.place_of("EP"), Qt.MouseButton.RightButton)
    assert user.session.workspace.paint.dropped == {"EP"}


def test_sweeping_from_the_bottom_and_hovering_shows_that_mask(user):
    sweep = user.tab.lab.open("Sweep")
    run(user, sweep, "bottom")
    sweep.plot.scene().sigMouseMoved.emit(sweep.plot.getViewBox().mapViewToScene(QPointF(33, 0.5)))
    assert user.session.preview[150:].all() and not user.session.preview[:140].any()
    user.paint()
    assert sweep.result is None


def test_sweeping_on_a_stream_freezes_it_first(user, stream):
    user.open(stream.url)
    sweep = user.tab.lab.open("Sweep")
    user.click(sweep.buttons["left"])
    user.wait(lambda: sweep.result)
    assert not user.player.playing and sweep.result.side == "left"


def test_seeing_what_the_paint_changed(user):
    user.open(STILL_SAMPLE)  # a broad smile can be told from the eyes and cheeks alone
    changes = user.tab.lab.open("What changed")
    assert "Paint over" in changes.absence.text()
    user.press("1")
    user.settle()
    changes.refresh()
    cells = [row[0] for row in changes.grid.rows.values()]
    order = [((cell.score >= 0.5) != (cell.was >= 0.5), abs(cell.score - cell.was)) for cell in cells]
    assert order == sorted(order, reverse=True) and order[0][1] > 0.05
    assert "can't tell" in changes.grid.rows["Mouth_Slightly_Open"][1].text


def test_watching_pinned_attributes_over_time_with_the_occluded_span_shaded(user, stream):
    user.open(stream.url)
    user.press("P")
    user.press("Down")
    plot = user.tab.lab.open("Over time")
    user.wait(lambda: len(user.session.history.moments) > 1)
    user.paint()
    user.wait(lambda: len(plot.shade.opts["x0"]))
    assert [len(curve.getData()[0]) > 1 for curve in plot.curves[:3]] == [True, True, False]
    assert plot.shade.opts["x0"][0] > plot.curves[0].getData()[0][0]


def test_clicking_a_cell_of_the_matrix_shows_that_map(user):
    cells = user.tab.lab.open("Predictors").cells
    user.wait(lambda: cells.width() > 600)
    user.click(cells, cells.cell(PREDICTORS.index("NS"), cells.names.index("Bangs")).center().toPoint())
    assert (user.session.attribute, user.session.selection.heatmap) == ("Bangs", "NS")


def test_measuring_sensitivity_after_cancelling_once(user):
    tool = user.tab.lab.open("Test the map")
    user.click(tool.buttons["sensitivity"])
    user.click(tool.progress.cancel)
    assert not tool.job.busy and tool.sensitivity.heat is None
    run(user, tool, "sensitivity")
    y, x = np.unravel_index(tool.sensitivity.heat.argmax(), (218, 178))
    assert 55 < x < 125 and 120 < y < 180  # the mouth


def test_hiding_the_evidence(user):
    before, tool = user.score(), user.tab.lab.open("Test the map")
    run(user, tool, "hide")
    assert user.score() < before and f"from {before:.2f} to {user.score():.2f}" in tool.outcome.text()


def test_searching_for_the_least_paint_that_flips_the_answer(user):
    user.session.select(attribute="Mouth_Slightly_Open")
    tool = user.tab.lab.open("Test the map")
    run(user, tool, "paint")
    assert user.score("Mouth_Slightly_Open") < 0.5 and "flipped the answer" in tool.outcome.text()


def test_searching_for_the_fewest_segments_that_flip_the_answer(user):
    evidence = user.face.evidence
    split = (evidence.prediction.logits[:2] > 0) != (evidence.scores >= 0.5)
    tool = user.tab.lab.open("Test the map")
    run(user, tool, "segments")
    assert not split[:, evidence.attributes.index("Smiling")].any() and "No segments" in tool.outcome.text()


def test_the_face_stays_the_largest_thing_at_720_lines(user):
    for title in TOOLS:
        tool = user.tab.lab.open(title)
        user.wait(lambda tool=tool: tool.width() > 600)
        user.window.grab()
        assert user.window.size().toTuple() == (1280, 720) and user.canvas.height() > tool.height()
    user.press("T")
    user.wait(lambda: user.canvas.height() > 550)
