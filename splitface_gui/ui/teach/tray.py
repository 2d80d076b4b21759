"""The examples of one side, with or without: their thumbnails, and the buttons that add and remove them."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem, QWidget

from splitface_gui.sources.files import VIDEO_SUFFIXES
from splitface_gui.sources.photo import PHOTO_SUFFIXES
from splitface_gui.teaching.examples import Example
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import action, menu_button, push_button, tool_button
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.theme import colour

_THUMBNAIL = QSize(64, 78)


class Thumbnails(QListWidget):
    def __init__(self, ink: str) -> None:
        super().__init__()
        self._ink = ink
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setIconSize(_THUMBNAIL)
        self.setSpacing(2)
        self.setAcceptDrops(False)  # the page takes them
        self._style = ""
        self._recolour()

    def _recolour(self) -> None:
        edges = f"border: 1px solid {colour('line').name()}; border-top: 3px solid {colour(self._ink).name()}"
        style = (
            f"QListView {{ {edges}; background: {colour('panel').name()} }}"
            f"QListView::item:selected {{ background: {colour('accent').name()} }}"
        )
        if style != self._style:  # setting it changes the palette again
            self._style = style
            self.setStyleSheet(style)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and hasattr(self, "_style"):
            self._recolour()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.count():
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(8, 8, -8, -8), flags, "Drop photos or a folder here")


class Tray(QWidget):
    files_chosen = Signal(list)
    removed = Signal(list)  # of Examples

    def __init__(self, present: bool) -> None:
        super().__init__()
        self.present = present
        self._title = "With it" if present else "Without it"
        self._examples: list[Example] = []
        self._heading = label(role="heading")
        self.thumbnails = Thumbnails("yes" if present else "no")
        self.thumbnails.setAccessibleName(self._title)
        self.record = push_button("Hold to record", lambda: None, "Turn your head a little while you hold it")
        self.remove = action(self.thumbnails, "Remove", self._remove, "Del; Backspace", "close")
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.remove.setEnabled(False)
        self.thumbnails.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.thumbnails.itemSelectionChanged.connect(
            lambda: self.remove.setEnabled(bool(self.thumbnails.selectedItems()))
        )
        choices = action(self, "Photos or videos…", self._ask_files), action(self, "Folder…", self._ask_folder)
        self.setLayout(
            column(
                row(self._heading, None, tool_button(self.remove)),
                self.thumbnails,
                row(self.record, menu_button(self, "Add", "open", choices), grows=self.record),
                grows=self.thumbnails,
            )
        )
        self.show_examples([])

    def show_examples(self, examples: Sequence[Example]) -> None:
        """Only what has changed is redone, so the selection and the scrolling stay."""
        for place in reversed(range(len(self._examples))):
            if self._examples[place] not in examples:
                del self._examples[place]
                self.thumbnails.takeItem(place)
        for example in examples[len(self._examples) :]:
            self._examples.append(example)
            item = QListWidgetItem(QIcon(QPixmap.fromImage(to_qimage(example.image))), "")
            item.setSizeHint(_THUMBNAIL + QSize(6, 6))
            self.thumbnails.addItem(item)
            self.thumbnails.scrollToBottom()
        self._heading.setText(f"{self._title} ({len(examples)})" if examples else self._title)

    def _remove(self) -> None:
        self.removed.emit([self._examples[index.row()] for index in self.thumbnails.selectedIndexes()])

    def _ask_files(self) -> None:
        if names := dialogs.ask_open(self, self._title, "Photos and videos", [*PHOTO_SUFFIXES, *VIDEO_SUFFIXES]):
            self.files_chosen.emit(names)

    def _ask_folder(self) -> None:
        if name := dialogs.ask_folder(self, self._title):
            self.files_chosen.emit([name])
