"""The Explore tab's state, joined to the worker. Widgets show it and change it, and know nothing of each other."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from splitface_gui.analysis import names
from splitface_gui.analysis.evidence import Evidence
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.worker import Failure, Worker
from splitface_gui.workspace.history import History
from splitface_gui.workspace.opening import Opened
from splitface_gui.workspace.paint import Paint, Placements
from splitface_gui.workspace.responder import Request, Response, Setup
from splitface_gui.workspace.settings import Settings
from splitface_gui.workspace.workspace import Workspace


class Explorer(QObject):
    changed = Signal()  # the response, the workspace or the settings
    responded = Signal()
    pointed = Signal()  # the highlight or the preview
    noticed = Signal(str)

    def __init__(self, parent: QObject, settings: Settings, setup: Setup, committee: str) -> None:
        super().__init__(parent)
        self.settings, self.setup, self.workspace = settings, setup, Workspace(committee=committee)
        self.player, self.history = Player(self), History()
        self.response: Response | None = None
        self.failure: Failure | None = None
        self.highlight: str | None = None  # a segment under the pointer
        self.preview: np.ndarray | None = None  # an aligned mask that is shown, but not applied
        self._request: Request | None = None
        self._working: Setup | None = None  # the last setup that loaded
        self._worker = Worker(self)
        self._worker.answered.connect(self._answered)
        self.player.opened.connect(self._opened)
        self.player.frame_changed.connect(self._submit)
        self.player.troubled.connect(self.noticed)

    @property
    def seat(self) -> int | None:
        """The chosen face's or, while that is away, the largest face's."""
        faces = self.response.faces if self.response else {}
        return self.workspace.seat if self.workspace.seat in faces else next(iter(faces), None)

    @property
    def evidence(self) -> Evidence | None:
        return self.response.faces[self.seat].evidence if self.response and self.seat is not None else None

    @property
    def unpainted(self) -> Evidence | None:
        face = self.response.unpainted.get(self.seat) if self.response and self.seat is not None else None
        return face.evidence if face else None

    @property
    def placements(self) -> Placements:
        return self.response.placements if self.response else {}

    @property
    def attributes(self) -> list[str]:
        """Those that the user wants to see, in their groups."""
        known = self.response.reader.model.attributes if self.response else ()
        return list(names.shown(known, self.settings.show_judgemental))

    @property
    def attribute(self) -> str | None:
        """The chosen one, unless the model lacks it or it is hidden."""
        shown = self.attributes
        return self.workspace.attribute if self.workspace.attribute in shown else next(iter(shown), None)

    @property
    def settled(self) -> bool:
        """The picture stands still, and the response is to the last change."""
        return bool(self.response and self.response.request is self._request and not self.player.playing)

    def edited(self) -> None:
        """Call after changing the workspace or the settings."""
        self._submit()
        self.changed.emit()

    def select(self, **choices: Any) -> None:
        """Set fields of the workspace."""
        if choices.get("seat", self.workspace.seat) != self.workspace.seat:
            self.history = History()
        for name, value in choices.items():
            setattr(self.workspace, name, value)
        self.edited()

    def set_up(self, **choices: Any) -> None:
        """Set fields of the setup."""
        if self.failure:  # choosing the same again is a way to retry
            self._request = None
        self.setup, self.failure = replace(self.setup, **choices), None
        if self.response and self.response.request.setup != self.setup:
            self.response, self.history = None, History()
        self.edited()

    def point_at(self, highlight: str | None = None, preview: np.ndarray | None = None) -> None:
        if highlight != self.highlight or preview is not self.preview:
            self.highlight, self.preview = highlight, preview
            self.pointed.emit()

    def shut_down(self) -> None:
        self.player.shut_down()
        self._worker.shut_down()

    def _opened(self, opened: Opened, stepped: bool) -> None:
        if opened.feed:
            self.response, self.failure, self.history = None, None, History()
        if opened.workspace:
            self.workspace.restore(opened.workspace)
        elif not stepped:
            self.workspace.commit(Paint())
            self.workspace.seat = 0
        self.noticed.emit(opened.trouble)
        self.edited()

    def _submit(self) -> None:
        player, workspace = self.player, self.workspace
        if player.frame is None or (self.failure and self.failure.in_setup):
            return
        request = Request(player.source, player.frame, player.playing, workspace.paint, workspace.committee, self.setup)
        if request != self._request:
            self._request = request
            self._worker.submit(request)

    def _answered(self, answer: Response | Failure) -> None:
        request = answer.request
        if (request.source, request.setup) != (self.player.source, self.setup):
            return
        if isinstance(answer, Failure):
            self.response, self.failure = None, answer
            self.noticed.emit(answer.message)
            if answer.in_setup and self._working not in (None, self.setup):
                self.set_up(**vars(self._working))
        else:
            self.response, self.failure, self._working = answer, None, self.setup
            if request.frame.time is not None:
                self.history.add(request.frame.time, self.evidence)
            self.responded.emit()
        self.changed.emit()
