"""Asking for files."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

_saved_in = [Path.home()]  # the folder of the last save


def ask_save(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each suffix. The path that comes back has one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(_saved_in[0]), filter=";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(stem.replace(".", "-"))
    accepted, names, suffix = dialog.exec(), dialog.selectedFiles(), dialog.defaultSuffix()
    dialog.deleteLater()
    if not accepted:
        return None
    _saved_in[0] = Path(names[0]).parent
    return Path(names[0] if Path(names[0]).suffix.lower() in kinds else f"{names[0]}.{suffix}")


def ask_open(parent: QWidget, title: str, kind: str, suffixes: list[str]) -> list[str]:
    patterns = " ".join(f"*{case}" for suffix in suffixes for case in (suffix, suffix.upper()))
    options = QFileDialog.Option.HideNameFilterDetails
    return QFileDialog.getOpenFileNames(parent, title, filter=f"{kind} ({patterns});;All files (*)", options=options)[0]


def ask_folder(parent: QWidget, title: str) -> str:
    return QFileDialog.getExistingDirectory(parent, title)
