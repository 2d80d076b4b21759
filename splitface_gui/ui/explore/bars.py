"""The list of attributes, as live bars."""

import functools

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from splitface_gui.analysis.attributes import TAUGHT, record_of
from splitface_gui.teaching.wording import accuracy_in_words
from splitface_gui.ui.explore.rows import draw_row, draw_titles, draw_words, row_height
from splitface_gui.ui.icons import icon
from splitface_gui.ui.labels import tooltip
from splitface_gui.ui.theme import colour
from splitface_gui.workspace.session import Session


def percent(share: float) -> str:
    """At most 99.9: rounding up to 100 would claim no mistakes."""
    return f"{min(share, 0.999):.1%}"


class Bars(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: list[str] = []
        self._rows: list[tuple[str, str | None]] = []  # a heading with no name, or a name
        self._hovered: str | None = None
        self._looks: dict[str, tuple[object, ...]] = {}
        self.setMouseTracking(True)
        self.setAccessibleName("Attributes")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_groups(self, groups: dict[str, list[str]]) -> None:
        rows: list[tuple[str, str | None]] = []
        for heading, names in groups.items():
            rows += [(heading, None), *(("", name) for name in names)]
        self.setMinimumHeight(row_height(self.fontMetrics()) * len(rows) + 4)
        if rows != self._rows:
            self._rows = rows
            self.names = [name for _, name in rows if name]
            self.update()

    def update_changed(self) -> None:
        """Only the rows that would look different, which on video are few."""
        before = self._looks
        self._looks = {}
        scores = self._session.comparison
        for name, row in scores.rows.items() if scores else ():
            views = [view for answer in row if answer for view in answer if view]
            marks = name == self._session.attribute, name in self._session.selection.pinned
            self._looks[name] = *((round(40 * view.score), view.verdict) for view in views), marks
        height = row_height(self.fontMetrics())
        for number, (_, shown) in enumerate(self._rows):
            if shown and self._looks.get(shown) != before.get(shown):
                self.update(0, number * height, self.width(), height)

    def place_of(self, name: str) -> QPoint:
        return QPoint(self.width() // 2, round((self._rows.index(("", name)) + 0.5) * row_height(self.fontMetrics())))

    def _name_at(self, y: float) -> str | None:
        row = int(y // row_height(self.fontMetrics()))
        return self._rows[row][1] if 0 <= row < len(self._rows) else None

    def explanation(self, name: str) -> list[str]:
        scores = self._session.comparison
        if not scores or name not in scores.rows:
            return [record_of(name).label]
        ours, rival = scores.rows[name]
        lines = [record_of(name).label]
        for title, (now, was) in ((scores.title, ours), *([("The ordinary network", rival)] if rival else [])):
            score = f", with a score of {now.score:.2f}" * now.reliable
            lines.append(
                f"{title}: {now.verdict}{score}." + (f" Without paint, at the mark: {was.verdict}." if was else "")
            )
        right, guessing = map(percent, ours.now.accuracy)
        measured = (
            f"On whole faces like those it learned from, {scores.title} is {right} right, and guessing {guessing}."
        )
        if taught := scores.face.taught_at(ours.now.index):
            measured = f"On your examples: {accuracy_in_words(taught[0].record)}. Right-click to correct it."
        return list(filter(None, [*lines, ours.now.reason, measured]))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            name = self._name_at(event.y())
            QToolTip.showText(event.globalPos(), tooltip(*self.explanation(name)) if name else "", self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._name_at(event.position().y())
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._name_at(event.position().y()):
            if event.position().x() < row_height(self.fontMetrics()):
                self._session.workspace.toggle_pin(name)
            else:
                self._session.pick(name)

    def corrections(self, name: str) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, present in (("Teach it that this face has it", True), ("Teach it that this face does not", False)):
            menu.addAction(text, functools.partial(self._session.correct, name, present))
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (name := self._name_at(event.y())) and record_of(name).group == TAUGHT and self._session.evidence:
            self.corrections(name).popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        height = row_height(self.fontMetrics())
        scores = self._session.comparison
        chosen = self._session.attribute
        small = self.font()
        small.setPointSizeF(0.82 * small.pointSizeF())
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, (heading, name) in enumerate(self._rows):
                box = QRectF(0, number * height, self.width(), height)
                if not event.region().intersects(box.toRect()):
                    continue
                painter.setFont(self.font() if name else small)
                if not name:
                    draw_words(painter, box.adjusted(height, 3, 0, 0), heading.upper(), "muted")
                    continue
                if name in (chosen, self._hovered):
                    painter.fillRect(box, colour("selected" if name == chosen else "window"))
                if (pinned := name in self._session.selection.pinned) or name == self._hovered:
                    pin = icon("pin", "accent" if pinned else "absent")
                    pin.paint(painter, QRectF(2, box.y() + 2, height - 4, height - 4).toRect())
                if scores and name in scores.rows:
                    draw_row(painter, box.adjusted(height, 0, 0, 0), scores.rows[name], scores.rival is not None)
                else:
                    draw_words(painter, box.adjusted(height, 0, 0, 0), record_of(name).label, "absent")


class Titles(QWidget):
    """The heads of the bars' columns, which do not scroll."""

    def __init__(self, session: Session, bars: Bars) -> None:
        super().__init__()
        self._session = session
        self._bars = bars
        self._shown: object = None

    def refresh(self) -> None:
        scores = self._session.comparison
        self.setFixedHeight(row_height(self.fontMetrics()))
        if (shown := (scores and (scores.title, scores.rival is None), self._bars.width())) != self._shown:
            self._shown = shown
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if scores := self._session.comparison:
            with QPainter(self) as painter:
                draw_titles(
                    painter, QRectF(self.height(), 0, self._bars.width() - self.height(), self.height()), scores
                )
