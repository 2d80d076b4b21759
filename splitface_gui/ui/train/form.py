"""What to train on, how, and under which name."""

import os
import re
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from splitface_gui.training.recipe import load_recipe, presets
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.zoo.models import OCCLUSION, default_output, user_zoo


class Form(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.data, self.preset, self.name = (
            QLineEdit(placeholderText="A folder or a CSV file"),
            QComboBox(),
            QLineEdit(),
        )
        self.minutes = QDoubleSpinBox(decimals=1, maximum=100_000, singleStep=5, suffix=" minutes")
        self.minutes.setSpecialValueText("As in the preset")
        self._description = label(role="muted", wrap=True)
        self.preset.addItems([name for name in presets() if name != OCCLUSION])
        self.preset.setCurrentText("trial")
        browse = row(push_button("Folder…", self._pick_folder), push_button("CSV file…", self._pick_table), None)
        hint = label(
            "CelebA, LFWA, or a CSV file with your photos' file names in one column, and yes or no in the others.",
            "muted",
            wrap=True,
        )
        parts = {
            "Data set": (self.data, browse, hint),
            "Preset": (self.preset, self._description),
            "Time budget": (self.minutes,),
            "Name": (self.name,),
        }
        self.setLayout(
            column(*(column(label(title, "heading"), *items, spacing=4) for title, items in parts.items()), spacing=14)
        )
        for signal in (self.data.textChanged, self.preset.currentTextChanged, self.name.textChanged):
            signal.connect(self._edited)
        self._edited()

    def data_path(self) -> Path | None:
        text = self.data.text().strip().strip('"')  # Windows copies a path with its quotes
        return Path(os.path.abspath(os.path.expanduser(text))) if text else None

    def output(self) -> Path:
        name = re.sub(r'[\\/:*?"<>|]', "-", self.name.text()).strip(". ")
        return (
            user_zoo() / name if name else default_output(self.data_path() or Path("model"), self.preset.currentText())
        )

    def _edited(self) -> None:
        self._description.setText(f"{load_recipe(self.preset.currentText()).description}.")
        self.name.setPlaceholderText(self.output().name)
        self.changed.emit()

    def _pick_folder(self) -> None:
        self.data.setText(dialogs.ask_folder(self, "The data set's folder") or self.data.text())

    def _pick_table(self) -> None:
        self.data.setText(next(iter(dialogs.ask_open(self, "The labels", "CSV files", [".csv"])), self.data.text()))
