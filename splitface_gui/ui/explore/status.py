"""The status bar: how fast and how much is being read, and the options that few people need."""

import functools
import time
from collections import deque
from collections.abc import Callable, Iterable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QSizePolicy, QStatusBar, QWidget

from splitface_gui.choices import DEVICES, LANDMARKS
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.ui.labels import label
from splitface_gui.workspace.session import Session
from splitface_gui.zoo.models import model_names


class Status(QStatusBar):
    def __init__(self, tab: QWidget, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._readings: deque[tuple[float, bool]] = deque(maxlen=30)  # when, and whether it was done in turns
        self.figures = label(role="muted")
        self.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.figures.setIndent(6)
        self.addWidget(self.figures, 1)
        self._sensing = action(
            tab,
            "Sense hands, masks and objects",
            lambda: session.set_up(sense_occlusion=not session.setup.sense_occlusion),
            checked=True,
        )
        self._follow = action(
            tab,
            "Paint follows the face",
            lambda: session.workspace.set_follows(not session.selection.follows, session.placements),
            "L",
            checked=True,
        )
        self._boxes = action(
            tab,
            "Show the regions' boxes",
            lambda: session.prefer(show_segments=not session.settings.show_segments),
            "S",
            checked=False,
        )
        self._unbox = action(tab, "Forget the face box that I drew", lambda: session.select(face_box=None))
        options = menu_button(tab, "Options", "", [self._sensing, self._follow, self._boxes, self._unbox, None])
        self.addPermanentWidget(options)
        self.choosers = {
            field: self._chooser(options.menu().addMenu(title), field, choices)
            for title, field, choices in (
                ("Model", "model", model_names),
                ("Occlusion sensor", "sensor", lambda: model_names(sensors=True)),
                ("Device", "device", lambda: DEVICES),
                ("Landmarks", "landmarks", lambda: LANDMARKS),
            )
        }
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._refresh)
        session.responded.connect(self._note)
        session.changed.connect(lambda: self._soon.isActive() or self._soon.start(300 if session.playing else 0))
        self._refresh()

    def _chooser(self, menu: QMenu, field: str, choices: Callable[[], Iterable[str]]) -> QMenu:
        """For a field of the setup. The choices are listed afresh whenever it opens."""

        def fill() -> None:
            session = self._session
            in_use = vars(session.setup) | ({"landmarks": session.response.landmarks} if session.response else {})
            menu.clear()
            for name in dict.fromkeys([*choices(), in_use[field]]):
                item = menu.addAction(name.replace("&", "&&"), functools.partial(session.set_up, **{field: name}))
                item.setCheckable(True)
                item.setChecked(name == in_use[field])

        menu.aboutToShow.connect(fill)
        return menu

    def _note(self) -> None:
        self._readings.append((time.monotonic(), bool(self._session.response and self._session.response.in_turns)))

    def _refresh(self) -> None:
        session = self._session
        self._sensing.setChecked(session.setup.sense_occlusion)
        self._follow.setChecked(session.selection.follows)
        self._boxes.setChecked(session.settings.show_segments)
        self._unbox.setVisible(session.selection.face_box is not None)
        parts = []
        if response := session.response:
            parts.append(f"Model “{response.classifier.model.name}” on {response.classifier.runtime.label}")
            recent = [reading for reading in self._readings if reading[0] > time.monotonic() - 2]
            if session.playing and len(recent) > 1 and recent[-1][0] > recent[0][0]:
                parts.append(f"{(len(recent) - 1) / (recent[-1][0] - recent[0][0]):.0f} readings a second")
            if len(response.faces) > 1 and session.evidence:
                parts.append(f"answers for face {session.evidence.detected.id}; click another to choose it")
            if (face := session.evidence) and face.architecture.segment_side:
                parts.append(f"{face.visible.sum()} of {len(SEGMENTS)} regions in view")
            if session.selection.face_box:
                parts.append("face box drawn by you")
            if session.playing and sum(in_turns for _, in_turns in recent) > len(recent) / 3:
                parts.append("short of time, so some results refresh in turns; pause for exact ones")
        self.figures.setText(" · ".join(parts))
