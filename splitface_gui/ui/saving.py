"""Saving or copying any plot or diagram, as it is on screen but twice as sharp."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from splitface_gui.atomic import replacing
from splitface_gui.errors import describe
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import action
from splitface_gui.ui.pictures import to_array
from splitface_gui.ui.theme import colour

PICTURES = {".png": "PNG picture", ".jpg": "JPEG picture"}


def picture_of(widget: QWidget) -> QImage:
    picture = QImage(widget.size() * 2, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(2)
    picture.fill(colour("panel"))
    QWidget.render(widget, picture)  # a plot has a `render` of its own, which takes a painter
    picture.setDevicePixelRatio(1)
    return picture


def save_picture(picture: QImage, path: Path) -> None:
    with replacing(path) as partial:
        Image.fromarray(to_array(picture)).save(partial, compress_level=1, quality=92)


def saving_actions(owner: QWidget, picture: Callable[[], QImage]) -> list[QAction]:
    def save() -> None:
        drawn = picture()
        if path := dialogs.ask_save(owner, "Save picture", "splitface-plot", PICTURES):
            try:
                save_picture(drawn, path)
            except OSError as error:
                box = QMessageBox(QMessageBox.Icon.Warning, "Not saved", describe(error), parent=owner)
                box.setTextFormat(Qt.TextFormat.PlainText)
                box.open()

    return [
        action(owner, "Save as a picture…", save),
        action(owner, "Copy as a picture", lambda: QApplication.clipboard().setImage(picture())),
    ]


def offer_saving(widget: QWidget) -> None:
    """Give a widget a context menu that saves or copies it as a picture."""
    saving_actions(widget, lambda: picture_of(widget))
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
