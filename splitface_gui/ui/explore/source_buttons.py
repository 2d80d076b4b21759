"""The Camera and Open menus."""

import functools
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog, QWidget

from splitface_gui.sources.files import VIDEO_SUFFIXES
from splitface_gui.sources.live import cameras, is_url, without_password
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.sources.samples import SAMPLES
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.workspace.workspace_file import SUFFIX

_NO_CAMERA = "No camera is connected"


def _fetch_portraits(progress: ProgressCallback) -> Path:
    from splitface_gui.zoo.portraits import fetch_portraits

    return fetch_portraits("samples", progress)


class SourceButtons(QObject):
    def __init__(self, tab: QWidget, player: Player) -> None:
        super().__init__(tab)
        self._tab = tab
        self._player = player
        self.download = Job(self)
        self.download.succeeded.connect(lambda folder: player.open([str(folder)]))
        self.camera = menu_button(tab, "Camera", "camera")
        self.camera.menu().aboutToShow.connect(self._list_cameras)
        items = [
            action(tab, "Photos, video or workspace…", self._open_files, "Ctrl+O"),
            action(tab, "Folder…", self._open_folder, "Ctrl+Shift+O"),
            action(tab, "Stream…", self._open_stream, "Ctrl+L"),
            None,
            *(action(tab, name, functools.partial(player.open, [str(path)])) for name, path in SAMPLES.items()),
            action(tab, "24 synthetic portraits (a 6 MB download)", self.open_portraits),
        ]
        self.open = menu_button(tab, "Open", "open", items)

    def open_portraits(self) -> None:
        self.download.start(_fetch_portraits)

    def open_first_camera(self) -> None:
        if found := cameras():
            self._player.open(found[0])
        else:
            self._player.troubled.emit(f"{_NO_CAMERA}.")

    def _list_cameras(self) -> None:
        menu = self.camera.menu()
        menu.clear()
        for camera in cameras():
            menu.addAction(camera.name.replace("&", "&&"), functools.partial(self._player.open, camera))
        if menu.isEmpty():
            menu.addAction(_NO_CAMERA).setEnabled(False)

    def _open_files(self) -> None:
        suffixes = [*PHOTO_SUFFIXES, *VIDEO_SUFFIXES, SUFFIX]
        if names := dialogs.ask_open(self._tab, "Open", "Photos, videos and workspaces", suffixes):
            self._player.open(names)

    def _open_folder(self) -> None:
        if name := dialogs.ask_folder(self._tab, "Open folder"):
            self._player.open([name])

    def _open_stream(self) -> None:
        text, accepted = QInputDialog.getText(self._tab, "Open stream", "Its URL, such as http://… or rtsp://…")
        url = text.strip()
        if accepted and is_url(url):
            self._player.open([url])
        elif accepted:
            trouble = f"{without_password(url)!r} is no stream's URL, which starts with rtsp:// or the like"
            self._player.troubled.emit(trouble)
