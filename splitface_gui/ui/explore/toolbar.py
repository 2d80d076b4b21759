"""Explore's toolbar."""

import functools

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.face.segments import DESCRIPTIONS
from splitface_gui.ui.actions import action, menu_button, tool_button
from splitface_gui.ui.controls import slider
from splitface_gui.ui.explore.canvas import Canvas
from splitface_gui.ui.explore.exports import Exports
from splitface_gui.workspace.paint import Paint
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import RANGES

_COVERS = {"mask": ("A mask", "7"), "bar": ("A bar", "8"), "hand": ("A hand", "9"), "sunglasses": ("Sunglasses", "G")}
_PLAINEST = ("Eraser", "Brush", "Present", "Lesson", "Samples ▾", "Open ▾", "Camera ▾", "Save ▾")


class Toolbar(QToolBar):
    def __init__(
        self,
        tab: QWidget,
        session: Session,
        canvas: Canvas,
        sources: list[QToolButton],
        exports: Exports,
        *more: QAction,
    ) -> None:
        super().__init__()
        self._session = session
        self._labelled: list[QToolButton] = []
        self._add(*sources)
        self._add_painting(tab, canvas)
        self._add_showing(tab)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.addAction(exports.stop)
        self._add(*map(tool_button, more), menu_button(tab, "Save", "export", exports.menu), apart=False)
        exports.stop.visibleChanged.connect(self._fit)
        session.changed.connect(self._refresh)
        self._refresh()

    def _add(self, *widgets: QWidget, apart: bool = True) -> None:
        if apart and self.actions():
            self.addSeparator()
        for widget in widgets:
            self.addWidget(widget)
            if isinstance(widget, QToolButton) and widget.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly:
                self._labelled.append(widget)

    def _add_painting(self, tab: QWidget, canvas: Canvas) -> None:
        session = self._session
        workspace = session.workspace

        def use(erases: bool) -> None:
            canvas.erases = erases

        tools = QActionGroup(self)
        tools.addAction(action(tab, "Brush", lambda: use(False), "B", "brush", True, "Paint over the face"))
        tools.addAction(action(tab, "Eraser", lambda: use(True), "E", "eraser", False, "Rub paint out"))
        size = slider(
            "Brush size ([ and ])", RANGES["brush"], session.settings.brush, lambda new: session.prefer(brush=new)
        )
        action(tab, "Smaller brush", lambda: size.setValue(round(size.value() / 1.25)), "[")
        action(tab, "Larger brush", lambda: size.setValue(round(size.value() * 1.25)), "]")
        things = [
            action(tab, text, functools.partial(self._put_on, name), key) for name, (text, key) in _COVERS.items()
        ]
        halves = [
            action(tab, f"All but the {DESCRIPTIONS[name]} ({name})", functools.partial(self._keep, name), str(key))
            for key, name in enumerate(PARTIAL_FACES, 1)
        ]
        self._need_face = things + halves
        covering = menu_button(tab, "Cover with", "presets", [*things, None, *halves])
        self._undo = action(tab, "Undo", workspace.undo, "Ctrl+Z", "undo")
        self._redo = action(tab, "Redo", workspace.redo, "Ctrl+Shift+Z; Ctrl+Y")
        self._clear = action(tab, "Clear", lambda: workspace.commit(Paint()), "C; Del", "clear", tip="Clear all paint")
        editing = (tool_button(each, text=False) for each in (self._undo, self._clear))
        self._add(*map(tool_button, tools.actions()), size, covering, *editing)

    def _add_showing(self, tab: QWidget) -> None:
        session = self._session
        self._heatmap = action(
            tab,
            "Heatmap",
            lambda: session.prefer(show_heatmap=not session.settings.show_heatmap),
            "H",
            "heatmap",
            True,
            "Show the evidence for the chosen attribute, over a grey picture",
        )
        self._compare = action(
            tab,
            "Compare",
            lambda: session.prefer(compare=not session.settings.compare),
            "O",
            "compare",
            True,
            "Set an ordinary network beside SplitFace: it learned from whole faces only",
        )
        self._add(tool_button(self._heatmap), tool_button(self._compare))

    def _put_on(self, name: str) -> None:
        if (slot := self._session.slot) is not None:
            self._session.workspace.put_on(name, slot, self._session.placements)

    def _keep(self, part: str) -> None:
        if (slot := self._session.slot) is not None:
            self._session.workspace.fill([PARTIAL_FACES[part]], slot, self._session.placements, afresh=True)

    def _refresh(self) -> None:
        session = self._session
        self._undo.setEnabled(session.workspace.can_undo)
        self._redo.setEnabled(session.workspace.can_redo)
        self._clear.setEnabled(bool(session.workspace.paint))
        self._heatmap.setChecked(session.settings.show_heatmap)
        self._compare.setChecked(session.settings.compare)
        for each in self._need_face:
            each.setEnabled(session.slot is not None)

    def _fit(self) -> None:
        """Where there is no room for all the words, the plainest icons give theirs up first."""
        side = round(1.25 * self.fontMetrics().height())
        self.setIconSize(QSize(side, side))
        for button in self.findChildren(QToolButton):
            button.setIconSize(self.iconSize())
        for button in self._labelled:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widgets = [widget for each in self.actions() if each.isVisible() and (widget := self.widgetForAction(each))]
        for button in sorted(self._labelled, key=lambda button: (*_PLAINEST, button.text()).index(button.text())):
            widths = (widget.sizeHint().boundedTo(widget.maximumSize()).width() for widget in widgets)
            if sum(widths) + 2 * len(widgets) + 16 > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()
