"""Explore's toolbar."""

import functools
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolBar, QToolButton, QWidget

from splitface_gui.face.presets import EYE_BAR, PARTIAL_FACES, SURGICAL_MASK
from splitface_gui.face.segments import DESCRIPTIONS
from splitface_gui.ui.actions import action, menu_button, tool_button
from splitface_gui.ui.explore.canvas import BRUSH, ERASER, PICK, Canvas
from splitface_gui.ui.explore.exports import Exports
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.source_buttons import source_buttons
from splitface_gui.workspace.paint import Paint
from splitface_gui.workspace.session import Session

_PRESETS = {f"Only the {DESCRIPTIONS[name]} ({name})": polygon for name, polygon in PARTIAL_FACES.items()}
_PRESETS |= {"Surgical mask": SURGICAL_MASK, "Bar over the eyes": EYE_BAR}
_TOOLS = (
    (BRUSH, "Brush", "B", "Paint over the face"),
    (ERASER, "Eraser", "E", "Rub paint out"),
    (PICK, "Pick", "V", "Click a segment to drop it, or to bring it back"),
)


def _slider(name: str, low: int, high: int, value: int, changed: Callable[[int], None]) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(low, high)
    slider.setValue(value)
    slider.setToolTip(name)
    slider.setAccessibleName(name)
    slider.setFixedWidth(70)
    slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    slider.valueChanged.connect(changed)
    return slider


class Toolbar(QToolBar):
    def __init__(self, tab: QWidget, session: Session, player: Player, canvas: Canvas, exports: Exports) -> None:
        super().__init__()
        self._session, self._labelled = session, list[QToolButton]()
        self._add(*source_buttons(tab, player))
        self._add_painting(tab, canvas)
        self._add_showing(tab)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.addAction(exports.stop)
        self.addWidget(export := menu_button(tab, "Export", "export", exports.menu))
        self._labelled.append(export)
        exports.stop.visibleChanged.connect(self._fit)
        session.changed.connect(self._refresh)
        self._refresh()

    def _add(self, *widgets: QWidget) -> None:
        if self.actions():
            self.addSeparator()
        for widget in widgets:
            self.addWidget(widget)
            if isinstance(widget, QToolButton) and widget.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly:
                self._labelled.append(widget)

    def _add_painting(self, tab: QWidget, canvas: Canvas) -> None:
        session, workspace, tools = self._session, self._session.workspace, QActionGroup(self)
        for tool, text, key, tip in _TOOLS:
            tools.addAction(action(tab, text, functools.partial(canvas.set_tool, tool), key, tool, tool == BRUSH, tip))
        size = _slider(
            "Brush size ([ and ])", 6, 160, session.settings.brush, lambda width: session.prefer(brush=width)
        )
        action(tab, "Smaller brush", lambda: size.setValue(round(size.value() / 1.25)), "[")
        action(tab, "Larger brush", lambda: size.setValue(round(size.value() * 1.25)), "]")
        self._presets = [
            action(tab, text, functools.partial(self._cover, polygon), str(key))
            for key, (text, polygon) in enumerate(_PRESETS.items(), 1)
        ]
        self._add(*map(tool_button, tools.actions()), size, menu_button(tab, "Presets", "presets", self._presets))

        self._undo = action(tab, "Undo", workspace.undo, "Ctrl+Z", "undo")
        self._redo = action(tab, "Redo", workspace.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo")
        self._clear = action(tab, "Clear", lambda: workspace.commit(Paint()), "C; Del", "clear", tip="Clear all paint")
        self._follow = action(
            tab,
            "Follow",
            lambda: workspace.set_follows(not workspace.selection.follows, session.placements),
            "L",
            "follow",
            True,
            "Paint follows the face; off, it stays put on the frame",
        )
        self._add(
            *(tool_button(each, text=False) for each in (self._undo, self._redo, self._clear)),
            tool_button(self._follow),
        )

    def _add_showing(self, tab: QWidget) -> None:
        session = self._session
        settings = session.settings
        segments = action(
            tab,
            "Segments",
            lambda: session.prefer(show_segments=not session.settings.show_segments),
            "S",
            "segments",
            settings.show_segments,
        )
        heatmap = action(
            tab,
            "Heatmap",
            lambda: session.prefer(show_heatmap=not session.settings.show_heatmap),
            "H",
            "heatmap",
            settings.show_heatmap,
        )
        opacity = _slider(
            "Heatmap opacity", 10, 100, settings.heatmap_opacity, lambda share: session.prefer(heatmap_opacity=share)
        )
        self._add(tool_button(segments), tool_button(heatmap), opacity)

    def _cover(self, polygon: np.ndarray) -> None:
        if (seat := self._session.seat) is not None:
            self._session.workspace.cover([polygon], seat, self._session.placements, afresh=True)

    def _refresh(self) -> None:
        workspace, has_face = self._session.workspace, self._session.seat is not None
        self._undo.setEnabled(workspace.can_undo)
        self._redo.setEnabled(workspace.can_redo)
        self._clear.setEnabled(bool(workspace.paint))
        self._follow.setChecked(workspace.selection.follows)
        for preset in self._presets:
            preset.setEnabled(has_face)

    def _fit(self) -> None:
        """Where there is no room for all the words, the plainest icons give theirs up first."""
        side = round(1.25 * self.fontMetrics().height())
        self.setIconSize(QSize(side, side))
        for button in self.findChildren(QToolButton):
            button.setIconSize(self.iconSize())
        for button in self._labelled:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        widgets = [widget for each in self.actions() if each.isVisible() and (widget := self.widgetForAction(each))]
        for button in sorted(self._labelled, key=lambda button: button.text() not in ("Brush", "Eraser", "Pick")):
            widths = (widget.sizeHint().boundedTo(widget.maximumSize()).width() for widget in widgets)
            if sum(widths) + 2 * len(widgets) + 16 > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()
