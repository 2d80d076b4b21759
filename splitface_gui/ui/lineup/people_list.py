"""Grids of people, which load only the portraits in view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.lineup.portraits import ASPECT, draw_portrait
from splitface_gui.ui.theme import colour

Index = QModelIndex | QPersistentModelIndex


class PersonTile(NamedTuple):
    portrait: QImage
    title: str
    lines: Sequence[str] = ()
    details: Sequence[str] = ()  # for the tooltip


class _Model(QAbstractListModel):
    def __init__(self, view: "PeopleList") -> None:
        super().__init__(view)
        self.people: list[int] = []
        self.describe: Callable[[int], PersonTile] = lambda _: PersonTile(QImage(), "")

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.people)

    def entry(self, row: int) -> PersonTile:
        return self.describe(self.people[row])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.entry(index.row()).title
        if role == Qt.ItemDataRole.ToolTipRole:
            entry = self.entry(index.row())
            return tooltip(entry.title, *entry.details)
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "PeopleList", lines: int) -> None:
        super().__init__(view)
        self._view = view
        self._lines = lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._view.fontMetrics().height()
        width = max(116, 7 * line)
        return QSize(width, round((width - 16) / ASPECT) + 14 + line * (1 + self._lines))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._view.entries.entry(index.row())
        metrics = self._view.fontMetrics()
        tile = QRectF(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(tile, colour("selected"))
        picture = QRectF(tile.left() + 8, tile.top() + 7, tile.width() - 16, (tile.width() - 16) / ASPECT)
        draw_portrait(painter, picture, entry.portrait)
        for number, text in enumerate([entry.title, *entry.lines]):
            area = QRectF(tile.left(), picture.bottom() + 3 + number * metrics.height(), tile.width(), metrics.height())
            painter.setPen(colour("muted" if number else "text"))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(area.width()) - 2)
            painter.drawText(area, Qt.AlignmentFlag.AlignHCenter, text)


class PeopleList(QListView):
    def __init__(self, lines: int = 0) -> None:
        """`lines` is the number of lines of text under each title."""
        super().__init__()
        self.entries = _Model(self)
        self.setModel(self.entries)
        self.setItemDelegate(_Delegate(self, lines))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)

    def show_people(self, people: list[int], describe: Callable[[int], PersonTile]) -> None:
        self.entries.beginResetModel()
        self.entries.people = people
        self.entries.describe = describe
        self.entries.endResetModel()

    def choose(self, person: int) -> None:
        if person in self.entries.people:
            self.setCurrentIndex(self.entries.index(self.entries.people.index(person)))

    @property
    def chosen(self) -> int | None:
        index = self.currentIndex()
        return self.entries.people[index.row()] if index.isValid() else None
