"""The tiles, the vote and the answers."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication

from splitface_gui.analysis.view import AttributeView
from splitface_gui.drawing.answer_rows import Section, row_in_full
from splitface_gui.drawing.tiles import TILES, Tiles
from splitface_gui.sources.samples import STILL_SAMPLE
from splitface_gui.workspace.answer_order import AnswerOrder


def test_painted_tiles_fade_and_say_why(user):
    split = user.tab.split
    assert len(split.cells()) == 15 and min(split.brightness.values()) == 1
    user.paint()
    user.wait(lambda: split.brightness["B12"] == 0)
    absences = user.session.snapshot.absences
    assert absences["B12"] == "painted" and split.brightness["EP"] == 1
    assert {*TILES} - {*absences} | {"GP"} == {*user.face.attributes["Smiling"].predictors}


def test_a_tile_shows_only_the_pixels_that_its_predictor_gets(analyzer, portrait):
    face = analyzer.read(portrait).faces[0].evidence
    view = AttributeView(face, "Smiling")
    for name in TILES:
        left, top, right, bottom = view.voters[name].box
        image = 255 - face.image
        image[top:bottom, left:right] = face.image[top:bottom, left:right]
        other = AttributeView(replace(face, image=image), "Smiling")
        assert np.array_equal(Tiles(view).picture(name, (40, 40)), Tiles(other).picture(name, (40, 40)))


def test_pointing_at_a_tile_lights_its_box_and_a_click_enlarges_it(user, qtbot):
    plain, split = user.canvas.grab().toImage(), user.tab.split
    qtbot.mouseMove(split, split.cells()["EP"].center().toPoint())
    user.wait(lambda: user.session.highlight == "EP")
    lit = user.canvas.grab().toImage()
    eye, chin = user.place((70, 112)), user.place((89, 175))
    assert lit.pixel(eye) == plain.pixel(eye) and lit.pixelColor(chin).value() < plain.pixelColor(chin).value()

    user.click_tile("EP")
    user.settle()
    assert split.close_up.title.text() == "Eyes (EP)"
    user.click(split.close_up.switch)
    user.settle()
    assert not user.face.segments["EP"] and "switched off" in split.close_up.facts.text()
    user.press("Esc")
    assert not split.close_up.isVisible()


def test_the_keyboard_enlarges_a_tile(user, qtbot):
    user.tab.split.setFocus()
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        qtbot.keyClick(user.tab.split, key)
    assert user.session.enlarged == "U12"


@pytest.mark.parametrize(("committee", "voters"), [("full", 1), ("hrp", 1), ("nsa-product", 5)])
def test_a_committee_shows_its_own_working(user, committee, voters):
    vote = user.tab.tools.vote
    vote.committees[committee].trigger()
    user.settle()
    vote.grab()
    assert {*vote.places} - {"sum"} == {*user.face.attributes["Smiling"].predictors} and len(vote.places) == voters + 1


def test_the_answers_lead_with_what_it_sees_and_fold_the_rest(user):
    assert user.words[:2] == ["Says yes", "Smiling"] and "Hat" not in user.words and not user.tab.panel.score.height()
    user.click_row(Section.NO)
    assert {"Hat", "Facial hair"} <= {*user.words} and "No beard" not in user.words
    user.click_row("Wearing_Hat")
    assert user.tab.titles[1].text().endswith("“Hat”")


def test_the_fair_score_appears_once_something_is_hidden_and_the_reason_is_given(user):
    user.open(STILL_SAMPLE)
    user.press("1")
    user.settle()
    scores = user.session.comparison.scores
    shown = [shape.text for shape in user.tab.panel.score.shown.shapes if shape.text]
    assert {"SplitFace", "Ordinary", *(str(each["kept"]) for each in scores.values())} <= {*shown}
    assert "mouth cannot be seen" in " ".join(row_in_full(user.session.comparison.row(("Mouth_Slightly_Open",))))


def test_searching_finds_a_folded_answer_or_says_that_nothing_matches(user, qtbot):
    panel = user.tab.panel
    qtbot.keyClicks(panel.search, "BLOND hair")
    assert user.listed == ["Blond_Hair"]
    qtbot.keyClick(panel.search, Qt.Key.Key_Return)
    assert user.session.attribute == "Blond_Hair"
    panel.search.setText("tail")
    assert panel.answers.message == "No attribute matches “tail”."


def test_rows_stay_put_under_the_pointer(user, qtbot):
    def places():
        return [(top, getattr(target, "topic", target)) for top, _, target in answers.shown.targets]

    answers = user.tab.panel.answers
    bare = places()
    qtbot.mouseMove(answers, QPoint(40, 50))
    user.wait(answers.underMouse)
    user.press("7")
    user.settle()
    assert any(row.changed for row in answers.rows) and places() == bare
    QApplication.sendEvent(answers, QEvent(QEvent.Type.Leave))
    assert places() != bare and "Changed by the cover" in user.words


def test_on_video_a_row_moves_only_once_its_answer_has_lasted():
    order, topic, places = AnswerOrder(), ("Smiling",), []
    for frame, sees in enumerate([True, False] * 10 + [False] * 20):
        order.update({topic: Section.YES if sees else Section.UNSURE}, frame / 30, playing=True, pointed_at=False)
        places.append(order.sections[topic])
    assert set(places[:20]) == {Section.YES} and places[-1] == Section.UNSURE
