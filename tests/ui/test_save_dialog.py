import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from splitface_gui.ui import dialogs
from splitface_gui.ui.saving import PICTURES


@pytest.mark.parametrize(
    ("typed", "replace", "chosen", "asked"),
    [
        (["run.1"], True, "run.1.png", 1),
        (["run.1"], False, None, 1),
        (["run.1", "run.2"], False, "run.2.png", 1),
        (["run"], False, None, 1),
        (["run.1.png"], False, "run.1.png", 0),  # the dialog itself has asked
    ],
)
def test_a_name_that_gains_a_suffix_replaces_nothing_unasked(
    qtbot, monkeypatch, tmp_path, typed, replace, chosen, asked
):
    names = iter(typed)
    questions = []

    def type_name(dialog):
        name = next(names, None)
        dialog.selectFile(str(tmp_path / (name or "")))
        return name is not None

    def answer(box):
        questions.append(box.text())
        return QMessageBox.StandardButton.Yes if replace else QMessageBox.StandardButton.No

    for name in ("run.png", "run.1.png"):
        (tmp_path / name).write_text("earlier work")
    monkeypatch.setattr(QFileDialog, "exec", type_name)
    monkeypatch.setattr(QMessageBox, "exec", answer)
    qtbot.addWidget(parent := QWidget())
    assert dialogs.ask_save(parent, "Save", "plot", PICTURES) == (chosen and tmp_path / chosen)
    assert len(questions) == asked
