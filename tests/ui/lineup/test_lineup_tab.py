import shutil

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from splitface_gui.lineup.attributes import LESS, MORE, NAMES, SAME, UNKNOWN, answers_to
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.witness import Clue
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.ui.lineup.tab import LineupTab
from tests.lineup.made_up import make_gallery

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
    jobs = [each.job for each in (tab, tab.compare, tab.search, tab.evaluate)]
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
    assert "empty.jpg: the file is empty" in tab.notice.problems.item(0).text()
    assert tab.people.isVisible()
    assert "model-labelled" in {source for _, _, source in tab.people.scales.rows}
    assert "teaching and research" in tab.caution.text()


def test_opening_the_wrong_file_keeps_the_open_gallery(tab, gallery, settle):
    tab.open_gallery(STILL_SAMPLE)
    settle()
    assert "not a Line-up gallery" in tab.notice.text.text()
    assert tab.opened.gallery.path == gallery.path
    assert tab.people.isEnabled()


def test_answering_by_keyboard_saves_each_answer_with_a_name_and_undo_takes_it_back(
    qtbot, tab, gallery, turn_to, press
):
    turn_to("Compare")
    assert not tab.compare.question.buttons[MORE].isEnabled()
    qtbot.keyClicks(tab.focusWidget(), "tester")
    press(Qt.Key.Key_Return, KEYS[MORE], KEYS[UNKNOWN], Qt.Key.Key_1, KEYS[SAME], Qt.Key.Key_Backspace)
    roster = gallery.roster()
    assert roster.annotators.tolist() == ["tester"]
    assert roster.given.answers[roster.asked].tolist() == [MORE, UNKNOWN, LESS]
    assert tab.compare.question.title.text() == "Eyebrow shape"
    turn_to("People")
    assert tab.opened.search.ratings.answered.sum() == 4


def test_holding_a_key_down_answers_nothing_more(tab, gallery, turn_to):
    turn_to("Search")
    held = QKeyEvent(QEvent.Type.KeyPress, KEYS[MORE], Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(tab.search.question, held)
    assert not tab.search.interview.clues


def test_an_answer_that_cannot_be_saved_says_so_and_is_asked_again(tab, gallery, turn_to, press):
    tab.compare.annotator.setText("tester")
    turn_to("Compare")
    gallery.path.unlink()
    press(KEYS[MORE])
    assert "Not saved" in tab.notice.text.text()
    assert tab.compare.question.title.text() == "Chin height"


def test_twenty_questions_find_the_person_and_say_why(tab, gallery, turn_to, press, settle):
    turn_to("Search")
    ratings = gallery.roster().automatic
    for _ in range(20):
        reference, attribute = tab.search.interview.question
        press(KEYS[int(answers_to(ratings[11, attribute] - ratings[reference, attribute]))])
    best = tab.search.candidates.entries.entry(0)
    assert best.title == "1.  <b>Bold</b>"
    assert best.lines[0].startswith("For: ")
    assert "<b>" not in tab.search.candidates.entries.index(0).data(Qt.ItemDataRole.ToolTipRole)
    tab.search.method.setCurrentIndex(1)
    settle()
    assert tab.search.candidates.entries.entry(0).figure.startswith("r = ")


def test_a_witness_picks_a_question_saves_starts_again_and_reopens(tab, gallery, turn_to, press, choose, tmp_path):
    turn_to("Search")
    search = tab.search
    search.attribute.setCurrentText("Age")
    search.reference.setCurrentIndex(3)
    search.reference.activated.emit(3)
    press(KEYS[LESS])
    assert search.answers.item(0).text() == "1.  Age: younger than Person 3"
    choose(tmp_path / "answers.csv")
    search.save.click()
    search.again.click()
    assert not search.interview.clues
    search.open.click()
    assert search.interview.clues == [(3, NAMES.index("age"), LESS)]


def test_forgetting_someone_removes_them_from_every_page(tab, gallery, turn_to, settle):
    tab.search.interview.replace([Clue(2, 0, MORE), Clue(5, 1, LESS)])
    tab.people.filter.setText("person 2")
    tab.people.forget.click()
    tab.findChild(QMessageBox).button(QMessageBox.StandardButton.Yes).click()
    settle()
    assert "Person 2" not in gallery.roster().names
    assert tab.people.people.entries.rowCount() == 0
    assert tab.search.answers.count() == 1
    assert tab.search.answers.item(0).text().endswith("Person 5")


def test_importing_and_exporting_comparisons_from_the_menu(tab, gallery, settle, choose, tmp_path):
    (tmp_path / "class.csv").write_text("person,reference,attribute,answer\nPerson 0,Person 1,age,more\n")
    choose(tmp_path / "class.csv")
    pick(tab, "Import")
    settle()
    assert (NAMES.index("age"), "answered") in [(attribute, source) for attribute, _, source in tab.people.scales.rows]
    choose(tmp_path / "out.csv")
    tab.exports.actions()[0].trigger()
    settle()
    assert "Person 0,Person 1,age,more,class,given" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_judgemental_attributes_stay_hidden_until_asked_for(tab, gallery):
    def seen():
        in_people = NAMES.index("figure") in [attribute for attribute, _, _ in tab.people.scales.rows]
        return in_people, tab.search.attribute.findText("Figure") >= 0

    assert seen() == (False, False)
    tab.set_show_judgemental(True)
    assert seen() == (True, True)


def test_running_the_experiments_shows_every_plot_and_saves_a_report(tab, gallery, turn_to, settle, choose, tmp_path):
    turn_to("Evaluate")
    page = tab.evaluate
    page.run.click()
    settle()
    assert page.basis.text().startswith("Simulated")
    pictures = set()
    for place in range(page.titles.count()):
        page.titles.setCurrentRow(place)
        QApplication.processEvents()
        pictures.add(bytes(page.view.grab().toImage().constBits()))
    assert len(pictures) == 12
    choose(folder=tmp_path)
    page.save.click()
    settle()
    assert {path.name for path in (tmp_path / "g-report").iterdir()} == {"report.html", "results.json"}


@pytest.mark.parametrize("people", [0, 1])
def test_a_gallery_too_small_to_search_says_so(tab, settle, turn_to, tmp_path, people):
    tab.open_gallery(make_gallery(tmp_path / "small.lineup", people).path)
    settle()
    for name, page in (("Compare", tab.compare), ("Search", tab.search)):
        turn_to(name)
        assert "needs two people" in page.question.title.text()
