import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QMessageBox

from splitface_gui.lineup.attributes import (
    ATTRIBUTE_NAMES,
    LESS,
    MORE,
    NUM_ATTRIBUTES,
    SAME,
    TRAITS,
    UNKNOWN,
    answers_to,
)
from splitface_gui.lineup.clues import NO, NOBODY, PERSON, TOPICS, YES, Clue
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.recent import last_gallery
from splitface_gui.lineup.trial_record import TrialResult, add_result, read_results
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.lineup.phrases import title_of
from splitface_gui.ui.lineup.tab import LineupTab
from tests.lineup.made_up import make_gallery
from tests.lineup.portrait_server import serving

KEYS = {LESS: Qt.Key.Key_Left, SAME: Qt.Key.Key_Down, MORE: Qt.Key.Key_Right, UNKNOWN: Qt.Key.Key_Up}


@pytest.fixture
def tab(qtbot):
    tab = LineupTab()
    qtbot.addWidget(tab)
    tab.resize(1280, 660)
    tab.show()
    yield tab
    tab.shut_down()


@pytest.fixture
def settle(qtbot, tab):
    jobs = [each.job for each in (tab, tab.trial, tab.compare, tab.search, tab.evaluate)]
    return lambda: qtbot.waitUntil(lambda: not any(job.busy for job in jobs), timeout=120_000)


@pytest.fixture
def gallery(tmp_path, tab, settle):
    gallery = make_gallery(tmp_path / "g.lineup", [*(f"Person {n}" for n in range(11)), "<b>Bold</b>"], photos=2)
    tab.open_gallery(gallery.path)
    settle()
    return gallery


@pytest.fixture
def turn_to(tab, settle):
    def turn(name):
        tab.page_buttons[name].click()
        settle()

    return turn


@pytest.fixture
def press(qtbot, tab):
    """Keys go wherever the tab has put the focus."""
    return lambda *keys: [qtbot.keyClick(tab.focusWidget(), key) for key in keys]


@pytest.fixture
def choose(monkeypatch):
    def choose(file=None, folder=None):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(file), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([str(file)], ""))
        monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(file)])
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))

    return choose


@pytest.fixture
def questions(tab, gallery, turn_to):
    turn_to("Search")
    tab.search.steps.setCurrentIndex(1)
    return tab.search


def truthfully(roster, person, question):
    """The key that someone who knows the person's ratings and scores would press."""
    reference, topic, _ = question
    if topic < NUM_ATTRIBUTES:
        return KEYS[
            int(answers_to(roster.automatic_ratings[person, topic] - roster.automatic_ratings[reference, topic]))
        ]
    has = roster.trait_logits[person, topic - NUM_ATTRIBUTES] > 0
    return KEYS[YES if has != (TOPICS[topic] == "No_Beard") else NO]  # the window asks "Beard?"


def pick(tab, start):
    next(action for action in tab.menu.actions() if action.text().startswith(start)).trigger()


def test_making_a_gallery_from_a_folder_shows_its_people_and_what_was_left_out(tab, settle, choose, tmp_path):
    (tmp_path / "photos").mkdir()
    for sample in (SMILING_SAMPLE, STILL_SAMPLE):
        shutil.copy(sample, tmp_path / "photos")
    (tmp_path / "photos/empty.jpg").touch()
    choose(tmp_path / "class", tmp_path / "photos")
    pick(tab, "New")
    settle()
    assert Gallery(tmp_path / "class.lineup").roster().names == ["eileen-collins", "grace-hopper"]
    assert "empty.jpg: the file is empty" in tab.notice.text.text()
    assert tab.people.isVisible()
    assert "model-labelled" in {source for _, _, source in tab.people.scales.rows}
    assert "teaching and research" in tab.caution.text()


def test_opening_the_wrong_file_keeps_the_open_gallery(tab, gallery, settle):
    tab.open_gallery(STILL_SAMPLE)
    settle()
    assert "not a Line-up gallery" in tab.notice.text.text()
    assert tab.opened.gallery.path == gallery.path
    assert tab.people.isEnabled()


def test_the_sample_gallery_downloads_on_request_and_opens_at_a_trial(tab, settle, tmp_path, monkeypatch):
    with serving([SMILING_SAMPLE.read_bytes(), STILL_SAMPLE.read_bytes()], [], tmp_path, monkeypatch) as server:
        second = server.files.pop("2.jpg")
        assert not server.asked
        tab.welcome.sample.click()
        settle()
        assert "Could not download" in tab.notice.text.text()
        server.files["2.jpg"] = second
        tab.welcome.sample.click()
        settle()
    assert tab.opened.roster.names == ["Portrait 001", "Portrait 002"]
    assert tab.trial.start.begin.isVisible()


def test_cancelling_a_build_shows_the_people_added_so_far(qtbot, tab, settle, tmp_path):
    for number in range(60):
        shutil.copy(STILL_SAMPLE, tmp_path / f"{number}.jpg")
    with qtbot.waitSignal(tab.job.progressed, timeout=120_000):
        tab.add_photos(tmp_path / "g.lineup", [tmp_path])
    tab.working.cancel.click()
    settle()
    assert 0 < len(tab.opened.roster) == len(Gallery(tmp_path / "g.lineup").roster()) < 60


def test_the_last_gallery_is_reopened(qtbot, gallery):
    later = LineupTab()
    qtbot.addWidget(later)
    qtbot.waitUntil(lambda: later.opened is not None, timeout=60_000)
    later.shut_down()
    assert later.opened.gallery.path == gallery.path
    gallery.path.unlink()
    assert last_gallery() is None


def test_the_note_of_the_last_gallery_in_format_1_is_read(home, monkeypatch):
    fixtures = Path(__file__).parents[2] / "fixtures" / "lineup"
    monkeypatch.chdir(fixtures)
    (home / "settings").mkdir()
    shutil.copy("recent-1.json", home / "settings" / "lineup.json")
    assert last_gallery() == Path("format-1.lineup")


def test_every_page_fits_a_small_window(tab, gallery):
    assert tab.minimumSizeHint().width() <= 800
    assert tab.minimumSizeHint().height() <= 510


def test_in_a_round_each_arrow_chooses_the_face_on_its_side(qtbot, tab, gallery, turn_to, press):
    turn_to("Compare")
    page = tab.compare
    assert not page.begin.isEnabled()
    qtbot.keyClicks(tab.focusWidget(), "tester")
    page.offers.setCurrentItem(*page.offers.findItems("Whose nose is wider?", Qt.MatchFlag.MatchStartsWith))
    press(Qt.Key.Key_Return)
    roster = gallery.roster()
    shades = [tab.opened.portrait(person).pixel(0, 0) for person in range(len(roster))]
    for key, side in ((Qt.Key.Key_Right, 1), (Qt.Key.Key_Left, 0)):
        shown = [shades.index(image.pixel(0, 0)) for image, _ in page.question.portraits.faces]
        press(key)
        given = gallery.roster().given
        (answer,) = given.answers[(given.pairs == sorted(shown)).all(axis=1), ATTRIBUTE_NAMES.index("nose_width")]
        assert sorted(shown)[int(answer == LESS)] == shown[side]


def test_a_round_saves_each_answer_with_a_name_and_says_what_it_achieved(tab, gallery, turn_to, press):
    tab.compare.annotator.setText("tester")
    turn_to("Compare")
    press(Qt.Key.Key_Return, KEYS[MORE], KEYS[UNKNOWN], KEYS[SAME], Qt.Key.Key_Backspace)
    assert gallery.roster().annotators.tolist() == ["tester"] * 2
    press(*[Qt.Key.Key_1] * 8)
    assert tab.compare.title.isVisible()
    assert tab.compare.title.text().endswith("12 of 12 people compared")
    turn_to("People")
    assert tab.opened.search.ratings.answered.sum() == 12


def test_holding_a_key_down_answers_nothing_more(questions):
    held = QKeyEvent(QEvent.Type.KeyPress, KEYS[MORE], Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(questions.question, held)
    assert not questions.interview.clues


def test_an_answer_that_cannot_be_saved_says_so_and_is_asked_again(tab, gallery, turn_to, press):
    tab.compare.annotator.setText("tester")
    turn_to("Compare")
    gallery.path.unlink()
    press(Qt.Key.Key_Return, KEYS[MORE])
    assert "Not saved" in tab.notice.text.text()
    assert tab.compare.count.text().startswith("Pair 1 of 10")


def test_a_trial_takes_the_face_away_asks_reveals_and_is_recorded(
    qtbot, tab, gallery, turn_to, press, choose, tmp_path
):
    turn_to("Trial")
    page = tab.trial
    page.rng.seed(1)
    page.start.modes["words"].click()
    page.start.begin.click()
    qtbot.waitUntil(page.face.isVisible, timeout=60_000)
    page.countdown.setCurrentTime(page.countdown.duration())
    assert not page.face.isVisible()
    assert max(image.width() for image, _ in page.question.mosaic.tiles) < 10  # too blurred to look the face up
    for _ in range(20):
        press(truthfully(tab.opened.roster, page.trial.target, page.trial.interview.question))
    assert page.reveal.title.text() == "Your answers ranked them 1 of 12"
    assert page.reveal.helped.item(0).text().endswith("times better")
    assert page.reveal.portraits.faces[page.reveal.portraits.marked][1] == "1.  Right person"
    assert "another photo" in page.reveal.about.text()
    assert [outcome[1:] for outcome in read_results()] == [("g", 12, "words", "another", 20, 0, 1)]
    page.reveal.back.click()
    assert page.start.records["words"].text() == "1 full trial, median 9% down the list"
    choose(tmp_path / "trials.csv")
    page.start.export.click()
    assert ",g,12,words,another,20,0,1" in (tmp_path / "trials.csv").read_text(encoding="utf-8")


def test_the_record_lists_every_trial_but_counts_only_full_ones_and_never_flatters(tab, gallery):
    for mode, answers, rank in (("both", 20, 17), ("words", 20, 156), ("both", 1, 1)):
        add_result(TrialResult("2026-01-05T10:30:00+01:00", "g", 200, mode, "altered", answers, 0, rank))
    tab.trial.refresh()
    start = tab.trial.start
    assert start.records["both"].text() == "1 full trial, median 9% down the list"
    assert start.records["words"].text().endswith("78% down the list: no better than guessing")
    assert start.trials.count() == 3
    assert "1 answer, not counted" in start.trials.item(0).text()


def test_the_reveal_says_why_an_only_photo_was_mirrored(tab, settle, turn_to, tmp_path):
    tab.open_gallery(make_gallery(tmp_path / "one.lineup", 4).path)
    settle()
    turn_to("Trial")
    tab.trial.start.begin.click()
    settle()
    tab.trial.reveal.show_trial(tab.trial.trial, tab.opened)
    assert "mirrored" in tab.trial.reveal.about.text()


def test_a_word_that_the_photo_denies_is_against_and_the_search_says_when_nobody_fits(tab, questions):
    candidates = questions.candidates
    traits = tab.opened.roster.trait_logits
    for topic, answer in questions.description.toggles:
        if answer * traits[0, topic - NUM_ATTRIBUTES] > 0:
            questions.description.toggles[topic, answer].click()
    assert not candidates.note.isVisible()
    glasses = TOPICS.index("Eyeglasses")
    wears = traits[0, glasses - NUM_ATTRIBUTES] > 0
    questions.description.toggles[glasses, NO if wears else YES].click()
    candidates.people.choose(0)
    assert candidates.reasons["Against"].text() == "Against: eyeglasses" + " (no)" * int(wears)
    assert "eyeglasses" not in candidates.reasons["For"].text()
    assert candidates.note.text().startswith("Nobody's photo fits every word")


def test_elo_says_that_it_needs_a_comparison(questions):
    questions.description.toggles[TOPICS.index("Bangs"), YES].click()
    questions.candidates.method.setCurrentIndex(1)
    assert questions.candidates.status.text() == "Elo needs a comparison"
    assert questions.candidates.people.entries.rowCount() == 0


def test_in_a_small_window_each_scale_moves_under_its_title(qtbot, tab, gallery):
    scales = tab.people.scales
    tab.resize(1600, 660)
    qtbot.waitUntil(lambda: scales.scale_area(0).left() > 100)
    tab.resize(800, 510)
    qtbot.waitUntil(lambda: scales.scale_area(0).left() == 10)
    qtbot.waitUntil(lambda: scales.rect().contains(scales.scale_area(len(scales.rows) - 1).toRect()))


def test_word_of_a_saved_file_fades_but_a_warning_stays(tab, gallery, settle, choose, tmp_path):
    fading = tab.notice.findChild(QTimer)
    choose(tmp_path / "out.csv")
    tab.exports.actions()[0].trigger()
    settle()
    assert fading.isActive()
    tab.search.failed.emit("No room.")
    assert not fading.isActive()
    tab.search.told.emit("Saved.")
    assert fading.isActive()


def test_marking_a_beard_and_unmarking_it(tab, gallery, turn_to):
    turn_to("Search")
    toggle = tab.search.description.toggles[TOPICS.index("No_Beard"), NO]
    assert toggle.accessibleName() == "Beard: yes"
    toggle.click()
    assert tab.search.interview.clues == [(NOBODY, TOPICS.index("No_Beard"), NO)]
    assert tab.search.answers.item(0).text() == "Beard: yes"
    tab.search.description.grab()
    toggle.click()
    assert not tab.search.interview.clues


def test_not_this_one_needs_a_choice_moves_on_and_can_be_undone(questions):
    candidates = questions.candidates
    assert not candidates.verdicts[NO].isEnabled()
    assert not candidates.undo.isVisible()
    candidates.people.choose(0)
    candidates.verdicts[NO].click()
    assert questions.interview.clues == [(0, PERSON, NO)]
    assert (candidates.people.chosen, candidates.people.entries.entry(11).lines) == (1, ["not this one"])
    assert candidates.last_verdict.text() == "You said: Not Person 0"
    assert candidates.undo.isVisible()
    candidates.undo.click()
    assert (questions.interview.clues, candidates.people.chosen) == ([], 0)


def test_the_search_says_when_more_questions_will_not_help(questions, press):
    assert not questions.enough.isVisible()
    press(*[KEYS[UNKNOWN]] * 40)
    assert questions.enough.isVisible()


def test_twenty_questions_find_the_person_and_say_why(tab, questions, press, settle):
    for _ in range(20):
        press(truthfully(tab.opened.roster, 11, questions.interview.question))
    people = questions.candidates.people
    assert people.entries.entry(0).title == "1.  <b>Bold</b>"
    people.choose(11)
    assert questions.candidates.reasons["For"].text().startswith("For: ")
    assert "<b>" not in people.entries.index(0).data(Qt.ItemDataRole.ToolTipRole)
    questions.candidates.method.setCurrentIndex(1)
    settle()
    assert people.entries.entry(0).lines[0].startswith("r = ")


def test_a_witness_picks_a_question_saves_starts_again_and_reopens(questions, press, choose, tmp_path):
    search = questions
    search.attribute.activated.emit(search.attribute.findText("Nose width"))
    search.reference.activated.emit(3)
    press(KEYS[LESS])
    assert search.answers.item(0).text() == "Nose width: narrower than Person 3"
    choose(tmp_path / "answers.csv")
    search.save.click()
    search.again.click()
    assert not search.interview.clues
    search.open.click()
    assert search.interview.clues == [(3, ATTRIBUTE_NAMES.index("nose_width"), LESS)]


def test_forgetting_someone_removes_them_from_every_page(tab, gallery, turn_to, settle):
    tab.search.interview.replace([Clue(2, 0, MORE), Clue(5, 1, LESS), Clue(NOBODY, 39, YES)])
    tab.people.filter.setText("person 2")
    tab.people.forget.click()
    tab.findChild(QMessageBox).button(QMessageBox.StandardButton.Yes).click()
    settle()
    assert "Person 2" not in gallery.roster().names
    assert tab.people.people.entries.rowCount() == 0
    assert tab.search.answers.count() == 2
    assert tab.search.answers.item(0).text().endswith("Person 5")


def test_importing_and_exporting_comparisons_from_the_menu(tab, gallery, settle, choose, tmp_path):
    (tmp_path / "class.csv").write_text("person,reference,attribute,answer\nPerson 0,Person 1,eye_size,more\n")
    choose(tmp_path / "class.csv")
    pick(tab, "Import")
    settle()
    assert (ATTRIBUTE_NAMES.index("eye_size"), "answered") in [
        (attribute, source) for attribute, _, source in tab.people.scales.rows
    ]
    choose(tmp_path / "out.csv")
    tab.exports.actions()[0].trigger()
    settle()
    assert "Person 0,Person 1,eye_size,more,class,given" in (tmp_path / "out.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["age", "figure", "gender", "skin_colour"])
def test_judgemental_attributes_stay_hidden_until_asked_for(tab, gallery, name):
    def seen():
        in_people = ATTRIBUTE_NAMES.index(name) in [attribute for attribute, _, _ in tab.people.scales.rows]
        in_trial = ATTRIBUTE_NAMES.index(name) in tab.trial.topics
        offered = tab.search.attribute.findText(title_of(TOPICS.index(name))) >= 0
        described, pale = (
            (TOPICS.index(each), YES) in tab.search.description.toggles for each in ("Male", "Pale_Skin")
        )
        asked = TOPICS.index("Young") in [offer.topic for offer in tab.search.interview.questions]
        lines = [*tab.search.description.widget().findChildren(QLabel), tab.trial.start.pointer]
        pointers = sum("Show judgemental attributes" in line.text() for line in lines)
        assert pointers == (0 if described else 2)
        return {in_people, in_trial, offered, described, pale, asked}

    assert seen() == {False}
    tab.set_show_judgemental(True)
    assert seen() == {True}


def test_running_the_experiments_shows_every_plot_and_saves_a_report(tab, gallery, turn_to, settle, choose, tmp_path):
    turn_to("Evaluate")
    page = tab.evaluate
    page.run.click()
    settle()
    assert "Simulated" in page.report.toPlainText()
    assert page.report.toHtml().count("image/svg+xml") == 11
    assert "Nose width: narrower" in page.report.toPlainText()
    assert "Skin colour" not in page.report.toPlainText()
    choose(folder=tmp_path)
    page.save.click()
    settle()
    assert {path.name for path in (tmp_path / "g-report").iterdir()} == {"report.html", "results.json"}
    (tmp_path / "g-report/report.html").write_text("<p>My own notes</p>")
    page.save.click()
    assert "would overwrite" in tab.notice.text.text()
    assert (tmp_path / "g-report/report.html").read_text() == "<p>My own notes</p>"


def test_the_gallery_fades_with_an_answer_and_comes_back_with_undo(tab, questions, press):
    mosaic = questions.question.mosaic
    assert [opacity for _, opacity in mosaic.tiles] == [1] * 12
    before = mosaic.grab().toImage()
    questions.description.toggles[TOPICS.index("Eyeglasses"), YES].click()
    opacities = np.array([opacity for _, opacity in mosaic.tiles])
    wears = tab.opened.roster.trait_logits[:, TRAITS.index("Eyeglasses")] > 0
    assert opacities[wears].mean() > opacities[~wears].mean()
    assert mosaic.isVisible()
    assert mosaic.grab().toImage() != before
    press(Qt.Key.Key_Backspace)
    assert mosaic.accessibleName() == "12 of 12 still likely"


@pytest.mark.parametrize("people", [0, 1])
def test_a_gallery_too_small_to_search_says_so(tab, settle, turn_to, tmp_path, people):
    tab.open_gallery(make_gallery(tmp_path / "small.lineup", people).path)
    settle()
    for name, text in (
        ("Compare", tab.compare.title),
        ("Search", tab.search.question.title),
        ("Trial", tab.trial.start.note),
    ):
        turn_to(name)
        assert "needs two people" in text.text()
