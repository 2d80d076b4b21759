"""The status bar: the selectors, and how fast and how much is being read."""

import time
from collections import deque
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QStatusBar

from splitface_gui.choices import COMMITTEES, DEVICES, LANDMARKS
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.ui.labels import label
from splitface_gui.workspace.session import Session
from splitface_gui.zoo.models import model_names


class Selector(QComboBox):
    """Its choices, with a tooltip each, are listed afresh whenever it opens."""

    def __init__(self, choices: Callable[[], Mapping[str, str]], choose: Callable[[str], object]) -> None:
        super().__init__()
        self._choices = choices
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(220)
        self.textActivated.connect(choose)
        self._list()

    def _list(self) -> None:
        for name, tip in self._choices().items():
            if self.findText(name) < 0:
                self.addItem(name)
                self.setItemData(self.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)

    def show_choice(self, name: str) -> None:
        if self.findText(name) < 0:
            self.addItem(name)
        self.setCurrentText(name)

    def showPopup(self) -> None:
        self._list()
        super().showPopup()


class Status(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._readings: deque[float] = deque(maxlen=30)
        self.model = Selector(
            lambda: dict.fromkeys(model_names(), ""),
            lambda name: session.set_up(model=name),
        )
        self.committee = Selector(lambda: COMMITTEES, lambda name: session.select(committee=name))
        self.device = Selector(lambda: dict.fromkeys(DEVICES, ""), lambda name: session.set_up(device=name))
        self.landmarks = Selector(lambda: dict.fromkeys(LANDMARKS, ""), lambda name: session.set_up(landmarks=name))
        self.sensing = QCheckBox("Sense occlusion")
        self.sensing.setToolTip("Look for hands, masks and objects over the face, and treat them as paint")
        self.sensing.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sensing.clicked.connect(lambda on: session.set_up(sense_occlusion=on))
        for title, selector in zip(
            ("Model", "Committee", "Device", "Landmarks"),
            (self.model, self.committee, self.device, self.landmarks),
            strict=True,
        ):
            selector.setAccessibleName(title)
            self.addWidget(label(f" {title}", "muted"))
            self.addWidget(selector)
        self.addWidget(self.sensing)
        self.figures = label(role="muted")
        self.figures.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.figures.setIndent(6)
        self.addWidget(self.figures, 1)

        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._refresh)
        session.responded.connect(lambda: self._readings.append(time.monotonic()))
        session.changed.connect(lambda: self._soon.isActive() or self._soon.start(300 if session.playing else 0))
        self._refresh()

    def _refresh(self) -> None:
        session, response, setup = self._session, self._session.response, self._session.setup
        self.model.show_choice(setup.model)
        self.committee.show_choice(session.selection.committee)
        self.device.show_choice(setup.device)
        self.landmarks.show_choice(response.landmarks if response else setup.landmarks)
        self.sensing.setChecked(setup.sense_occlusion)
        parts = []
        if response:
            parts.append(response.reader.runtime.label)
            recent = [moment for moment in self._readings if moment > time.monotonic() - 2]
            if session.playing and len(recent) > 1 and recent[-1] > recent[0]:
                parts.append(f"{(len(recent) - 1) / (recent[-1] - recent[0]):.0f} fps")
            parts.append(f"{1000 * response.seconds:.0f} ms")
            face = session.evidence
            parts.append(f"{face.visible.sum()} of {len(SEGMENTS)} segments" if face else "no face")
        self.figures.setText(" · ".join(parts))
