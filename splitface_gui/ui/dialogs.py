"""Asking for files."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

_saved_in = [Path.home()]  # the folder of the last save


def _confirm_replacing(parent: QWidget, path: Path) -> bool:
    buttons = QMessageBox.StandardButton
    question = f"{path.name} already exists. Do you want to replace it?"
    box = QMessageBox(QMessageBox.Icon.Warning, "Replace the file?", question, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    answer = box.exec()
    box.deleteLater()
    return answer == buttons.Yes


def ask_save(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """Ask for a path with one of the suffixes that `kinds` names. If the file exists, the user agreed to replace it."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    # It gets no default suffix, since Qt adds that only after a native dialog has asked about replacing.
    dialog = QFileDialog(parent, title, str(_saved_in[0]), filter=";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(stem.replace(".", "-"))
    try:
        while dialog.exec():
            path = Path(dialog.selectedFiles()[0])
            _saved_in[0] = path.parent
            if path.suffix.lower() in kinds:
                return path
            path = Path(f"{path}{filters.get(dialog.selectedNameFilter(), next(iter(kinds)))}")
            if not path.exists() or _confirm_replacing(parent, path):
                return path
        return None
    finally:
        dialog.deleteLater()


def ask_open(parent: QWidget, title: str, kind: str, suffixes: list[str]) -> list[str]:
    patterns = " ".join(f"*{case}" for suffix in suffixes for case in (suffix, suffix.upper()))
    options = QFileDialog.Option.HideNameFilterDetails
    return QFileDialog.getOpenFileNames(parent, title, filter=f"{kind} ({patterns});;All files (*)", options=options)[0]


def ask_folder(parent: QWidget, title: str) -> str:
    return QFileDialog.getExistingDirectory(parent, title)
