"""Lists of people, which load only the portraits in view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.lineup.parts import ASPECT, draw_portrait
from splitface_gui.ui.theme import colour

Index = QModelIndex | QPersistentModelIndex


class Entry(NamedTuple):
    portrait: QImage
    title: str
    lines: Sequence[str] = ()
    figure: str = ""
    share: float | None = None  # the length of a bar under the figure
    details: Sequence[str] = ()  # for the tooltip


class _Model(QAbstractListModel):
    def __init__(self, view: "PeopleList") -> None:
        super().__init__(view)
        self.people: list[int] = []
        self.describe: Callable[[int], Entry] = lambda _: Entry(QImage(), "")

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.people)

    def entry(self, row: int) -> Entry:
        return self.describe(self.people[row])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.entry(index.row()).title
        if role == Qt.ItemDataRole.ToolTipRole:
            entry = self.entry(index.row())
            return tooltip(entry.title, *entry.details)
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: "PeopleList", tiles: bool, columns: int) -> None:
        super().__init__(view)
        self._view, self._tiles, self._columns = view, tiles, columns

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._view.fontMetrics().height()
        return (
            QSize(116, 140 + line) if self._tiles else QSize((self._view.width() - 24) // self._columns, 3 * line + 24)
        )

    def _write(
        self, painter: QPainter, area: QRectF, text: str, ink: str, side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    ) -> None:
        painter.setPen(colour(ink))
        painter.drawText(
            area, side, self._view.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, metrics = self._view.entries.entry(index.row()), self._view.fontMetrics()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colour("selected"))
        area, line = QRectF(option.rect).adjusted(8, 5, -8, -5), metrics.height()
        if self._tiles:
            draw_portrait(
                painter, QRectF(area.left(), area.top() + 2, area.width(), area.width() / ASPECT), entry.portrait
            )
            self._write(
                painter,
                area.adjusted(-6, area.height() - line, 6, 0),
                entry.title,
                "text",
                Qt.AlignmentFlag.AlignHCenter,
            )
            return
        width = round(area.height() * ASPECT)
        draw_portrait(painter, QRectF(area.left(), area.top(), width, area.height()), entry.portrait)
        area.adjust(width + 10, 5, 0, 0)
        figure = metrics.horizontalAdvance("over 99% ") if entry.figure else 0
        self._write(painter, area, entry.figure, "text", Qt.AlignmentFlag.AlignRight)
        if entry.share is not None:
            painter.fillRect(QRectF(area.right() - figure, area.top() + line + 4, figure, 5), colour("line"))
            painter.fillRect(
                QRectF(area.right() - figure, area.top() + line + 4, figure * entry.share, 5), colour("accent")
            )
        for number, text in enumerate([entry.title, *entry.lines]):
            self._write(
                painter, area.adjusted(0, number * (line + 2), -figure - 8, 0), text, "muted" if number else "text"
            )


class PeopleList(QListView):
    def __init__(self, tiles: bool = False, columns: int = 1) -> None:
        super().__init__()
        self.entries = _Model(self)
        self.setModel(self.entries)
        self.setItemDelegate(_Painter(self, tiles, columns))
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QListView.Shape.NoFrame)
        if tiles or columns > 1:
            self.setFlow(QListView.Flow.LeftToRight)
            self.setWrapping(True)
            self.setResizeMode(QListView.ResizeMode.Adjust)

    def show_people(self, people: list[int], describe: Callable[[int], Entry]) -> None:
        self.entries.beginResetModel()
        self.entries.people, self.entries.describe = people, describe
        self.entries.endResetModel()

    @property
    def chosen(self) -> int | None:
        index = self.currentIndex()
        return self.entries.people[index.row()] if index.isValid() else None
