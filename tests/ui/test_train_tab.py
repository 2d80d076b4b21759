import pytest
from PySide6.QtCore import QProcess

from splitface_gui.training.progress import CHECKPOINT_FILE, read_progress


@pytest.fixture
def tab(user, monkeypatch):
    start = QProcess.start
    # From the shipped model, since the tests download nothing.
    monkeypatch.setattr(
        QProcess, "start", lambda process, program, words: start(process, program, [*words, "--start-from", "live"])
    )
    user.press("Ctrl+2")
    return user.window.train.content()


def test_training_stopping_resuming_and_exploring_with_the_new_model(user, tab, own_photos):
    tab.form.data.setText(f'"{own_photos}"')
    tab.form.name.setText("mine")
    user.click(tab.start)
    user.wait(lambda: any("loss" in line for line in read_progress(tab.form.output())), 300)
    user.click(tab.stop)
    user.wait(lambda: tab.start.isEnabled() or tab.use.isEnabled(), 300)
    assert (
        tab.start.text() == "Resume"
        and (tab.form.output() / CHECKPOINT_FILE).exists()
        and len(tab.curves.loss.getData()[0])
    )
    tab.form.minutes.setValue(0.1)
    user.click(tab.start)
    user.wait(lambda: "evaluation of mine" in tab.report.toPlainText() or tab.error.text(), 300)
    assert "<b>Cap</b>" in tab.report.toPlainText(), tab.error.text()
    user.click(tab.use)
    user.wait(lambda: user.session.response)
    assert user.window.tabs.currentWidget() is user.tab and user.tab.panel.bars.names == ["Smiling", "<b>Cap</b>"]


def test_training_on_an_empty_folder_shows_the_cause(user, tab, tmp_path):
    tab.form.data.setText(str(tmp_path))
    user.click(tab.start)
    user.wait(tab.error.text, 300)
    assert "found no list_attr_celeba.txt" in tab.error.text() and tab.start.isEnabled()
