"""The Open, Camera and Samples menus."""

import functools
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton, QWidget

from splitface_gui.sources.files import VIDEO_SUFFIXES
from splitface_gui.sources.live import cameras, is_url, without_password
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.sources.samples import SAMPLES
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.workspace.workspace_file import SUFFIX


def _list_cameras(menu: QMenu, player: Player) -> None:
    menu.clear()
    for camera in cameras():
        menu.addAction(camera.name.replace("&", "&&"), functools.partial(player.open, camera))
    if menu.isEmpty():
        menu.addAction("No camera is connected").setEnabled(False)


def _get_portraits(progress: ProgressCallback) -> Path:
    from splitface_gui.zoo.portraits import fetch_portraits

    return fetch_portraits("samples", progress)


def source_buttons(tab: QWidget, player: Player, download: Job) -> list[QToolButton]:
    def open_files() -> None:
        if names := dialogs.ask_open(
            tab, "Open", "Photos, videos and workspaces", [*PHOTO_SUFFIXES, *VIDEO_SUFFIXES, SUFFIX]
        ):
            player.open(names)

    def open_folder() -> None:
        if name := dialogs.ask_folder(tab, "Open folder"):
            player.open([name])

    def open_stream() -> None:
        text, accepted = QInputDialog.getText(
            tab, "Open stream", "Its URL, which starts with http://, rtsp:// or the like:"
        )
        if accepted and is_url(text.strip()):
            player.open([text.strip()])
        elif accepted:
            player.troubled.emit(
                f"{without_password(text.strip())!r} is no stream's URL, which starts with rtsp:// or the like"
            )

    opening = [
        action(tab, "Photos, video or workspace…", open_files, "Ctrl+O"),
        action(tab, "Folder…", open_folder, "Ctrl+Shift+O"),
        action(tab, "Stream…", open_stream, "Ctrl+L"),
    ]
    camera = menu_button(tab, "Camera", "camera")
    camera.menu().aboutToShow.connect(functools.partial(_list_cameras, camera.menu(), player))
    samples = [action(tab, name, functools.partial(player.open, [str(path)])) for name, path in SAMPLES.items()]
    more = action(tab, "Get more: 24 synthetic portraits (6 MB)", lambda: download.start(_get_portraits))
    download.succeeded.connect(lambda folder: player.open([str(folder)]))
    return [
        menu_button(tab, "Open", "open", opening),
        camera,
        menu_button(tab, "Samples", "samples", [*samples, None, more]),
    ]
