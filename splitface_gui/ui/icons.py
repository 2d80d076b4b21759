"""Line icons in the theme's colours."""

import functools
import json

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from splitface_gui.places import RESOURCES
from splitface_gui.ui.theme import colour

_PATHS: dict[str, str] = json.loads((RESOURCES / "icons.json").read_bytes())
_STYLE = 'fill="none" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"'


@functools.cache
def _drawn(name: str, ink: str) -> QIcon:
    picture = QPixmap(72, 72)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(
            f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" stroke="{ink}" {_STYLE}/></svg>'.encode()
        ).render(painter)
    return QIcon(picture)


def icon(name: str, ink: str = "text") -> QIcon:
    return _drawn(name, colour(ink).name())


def set_icon(action: QAction, name: str) -> None:
    action.setProperty("icon_name", name)
    action.setIcon(icon(name))


def recolour_icons(parent: QObject) -> None:
    for action in parent.findChildren(QAction):
        if name := action.property("icon_name"):
            action.setIcon(icon(name))
