"""The buttons under the picture: the brush, and things to cover the face with."""

import functools

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from splitface_gui.analysis.predictor_names import plain_name
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.ui.actions import action, menu_button, tool_button
from splitface_gui.ui.controls import slider
from splitface_gui.ui.explore.canvas import Canvas
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.workspace.paint import Paint
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.settings import RANGES

_COVERS = {
    "mask": ("Mask", "7"),
    "hand": ("Hand", "9"),
    "sunglasses": ("Glasses", "G"),
    "bar": ("A bar over the eyes", "8"),
}
_WORDED_WIDTH = 27  # in ems


class PaintBar(QFrame):
    def __init__(self, tab: QWidget, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session = session
        self.setObjectName("card")
        *things, bar = self.covers = [
            action(tab, text, functools.partial(self._put_on, name), key, tip="Cover the face, then drag the cover")
            for name, (text, key) in _COVERS.items()
        ]
        halves = [
            action(tab, f"All but the {plain_name(name)}", functools.partial(self._keep, name), str(key))
            for key, name in enumerate(PARTIAL_FACES, 1)
        ]
        self._need_face = self.covers + halves
        self._clear = action(tab, "Clear", lambda: session.workspace.commit(Paint()), "C; Del", tip="Clear all paint")
        self._more = menu_button(tab, "Half", "", [*halves, None, bar])
        buttons = [*map(tool_button, things), self._more, tool_button(self._clear)]
        for button in buttons:
            button.setProperty("raised", True)
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._brushes = self._brush_row(tab, canvas)
        self.setLayout(column(row(*buttons, spacing=5), self._brushes, margin=6, spacing=4))
        session.changed.connect(self._refresh)
        self._refresh()

    def _brush_row(self, tab: QWidget, canvas: Canvas) -> QWidget:
        session = self._session

        def use(erases: bool) -> None:
            canvas.erases = erases

        def toggle_heatmap() -> None:
            session.prefer(show_heatmap=not session.settings.show_heatmap)

        tools = QActionGroup(self)
        tools.addAction(action(tab, "Brush", lambda: use(False), "B", "brush", True, "Paint over the face"))
        tools.addAction(
            action(tab, "Eraser", lambda: use(True), "E", "eraser", False, "Rub out paint or a wrong hatch")
        )
        size = slider("Brush size", RANGES["brush"], session.settings.brush, lambda new: session.prefer(brush=new))
        action(tab, "Smaller brush", lambda: size.setValue(round(size.value() / 1.25)), "[")
        action(tab, "Larger brush", lambda: size.setValue(round(size.value() * 1.25)), "]")
        self._undo = action(tab, "Undo", session.workspace.undo, "Ctrl+Z", "undo")
        action(tab, "Redo", session.workspace.redo, "Ctrl+Shift+Z; Ctrl+Y")
        tip = "Show the evidence for the chosen answer on the picture"
        self._heatmap: QAction = action(tab, "Heatmap", toggle_heatmap, "H", "heatmap", False, tip)
        brush, eraser, heatmap = self._worded = [tool_button(each) for each in (*tools.actions(), self._heatmap)]
        return as_widget(row(brush, eraser, size, tool_button(self._undo, text=False), None, heatmap, spacing=2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window, the brushes show only their icons."""
        styles = Qt.ToolButtonStyle
        roomy = self.width() > _WORDED_WIDTH * self.fontInfo().pixelSize()
        for button in self._worded:
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly)

    def _put_on(self, name: str) -> None:
        if (slot := self._session.slot) is not None:
            self._session.workspace.put_on(name, slot, self._session.placements)

    def _keep(self, part: str) -> None:
        if (slot := self._session.slot) is not None:
            self._session.workspace.fill([PARTIAL_FACES[part]], slot, self._session.placements, afresh=True)

    def _refresh(self) -> None:
        session = self._session
        self._undo.setEnabled(session.workspace.can_undo)
        self._clear.setEnabled(bool(session.workspace.paint))
        self._heatmap.setChecked(session.settings.show_heatmap)
        for cover in self._need_face:
            cover.setEnabled(session.slot is not None and not session.demo)
        self._more.setEnabled(session.slot is not None)
        for widget in (self._brushes, self._more):
            widget.setVisible(not session.presenting)
