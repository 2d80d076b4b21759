"""What to train on, how, and under which name."""

import contextlib
import os
import re
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import family_of
from splitface_gui.training.recipe import load_recipe, presets
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import Item, as_widget, column, row
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION, default_output, model_names, open_model, user_zoo


class Form(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.data = QLineEdit(placeholderText="A folder or a CSV file")
        self.start_from = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.keep = QCheckBox("Keep its attributes, and add mine")
        self.preset = QComboBox()
        self.minutes = QDoubleSpinBox(decimals=1, maximum=100_000, singleStep=5, suffix=" minutes")
        self.minutes.setSpecialValueText("As in the preset")
        self.name = QLineEdit()
        self.outcome = label(role="muted", wrap=True)
        self._description = label(role="muted", wrap=True)
        self.preset.addItems([name for name in presets() if name != OCCLUSION])
        self.preset.setCurrentText("trial")
        self.start_from.addItem("No model", "")
        self.list_models()

        browse = row(push_button("Folder…", self._pick_folder), push_button("CSV file…", self._pick_table), None)
        hint = label("A folder of photos for each class, a CSV file of labels, CelebA or LFWA.", "muted", wrap=True)
        parts: dict[str, tuple[Item, ...]] = {
            "Data set": (self.data, browse, hint),
            "Start from": (self.start_from, self.keep, self.outcome),
            "Preset and time budget": (row(self.preset, self.minutes), self._description),
            "Name": (self.name,),
        }
        groups = [as_widget(column(label(title, "heading"), *items, spacing=4)) for title, items in parts.items()]
        self._recipe_group = groups[2]
        self.setLayout(column(*groups, None, margin=12, spacing=10))
        for signal in (self.data.textChanged, self.preset.currentTextChanged, self.name.textChanged):
            signal.connect(self._edited)
        self.start_from.currentIndexChanged.connect(self._start_chosen)
        self.keep.toggled.connect(self._keep_toggled)
        self._edited()

    def list_models(self) -> None:
        for name in model_names():
            if self.start_from.findData(name) < 0:
                self.start_from.addItem(Path(name).name, name)

    def data_path(self) -> Path | None:
        text = self.data.text().strip().strip('"')  # Windows copies a path with its quotes
        return Path(os.path.abspath(os.path.expanduser(text))) if text else None

    def output(self) -> Path:
        name = re.sub(r'[\\/:*?"<>|]', "-", self.name.text()).strip(". ")
        ending = f"and-{self.start_from.currentText()}" if self.keep.isChecked() else self.preset.currentText()
        return user_zoo() / name if name else default_output(self.data_path() or Path("model"), ending)

    def options(self) -> list[str]:
        """The form's choices, as options for `splitface train`."""
        start = [f"--start-from={self.start_from.currentData()}"] if self.start_from.currentData() else []
        if self.keep.isChecked():
            return [*start, "--keep-attributes"]
        budget = ["--minutes", str(self.minutes.value())] if self.minutes.value() else []
        return [*start, "--preset", self.preset.currentText(), *budget]

    def _keep_toggled(self, keeps: bool) -> None:
        if keeps and not self.start_from.currentData():
            self.start_from.setCurrentIndex(self.start_from.findData(DEFAULT_MODEL))
        self._edited()

    def _start_chosen(self) -> None:
        if not (start := self.start_from.currentData()):
            self.keep.setChecked(False)
        else:
            with contextlib.suppress(SplitFaceError):  # a damaged model is named when the run starts
                architecture = family_of(open_model(start).architecture)
                if load_recipe(self.preset.currentText()).architecture != architecture:
                    self.preset.setCurrentText(architecture if architecture in presets() else "best")
        self._edited()

    def _edited(self) -> None:
        if self.keep.isChecked():
            self.outcome.setText("Its answers stay exactly as they are. This takes seconds or minutes.")
        elif self.start_from.currentData():
            self.outcome.setText("The new model loses every attribute that your data does not label.")
        else:
            self.outcome.setText("The new model reads only the attributes that your data labels.")
        self._recipe_group.setVisible(not self.keep.isChecked())
        self._description.setText(f"{load_recipe(self.preset.currentText()).description}.")
        self.name.setPlaceholderText(self.output().name)
        self.changed.emit()

    def _pick_folder(self) -> None:
        self.data.setText(dialogs.ask_folder(self, "The data set's folder") or self.data.text())

    def _pick_table(self) -> None:
        self.data.setText(next(iter(dialogs.ask_open(self, "The labels", "CSV files", [".csv"])), self.data.text()))
