"""Actions with their shortcuts, and the buttons that show them."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from splitface_gui.ui.icons import set_icon


def action(
    owner: QWidget,
    text: str,
    does: Callable[[], object],
    keys: str = "",
    icon: str = "",
    checked: bool | None = None,
    tip: str = "",
) -> QAction:
    """Make an action whose shortcut works while `owner` is on show. `keys` may hold several, joined by "; "."""
    made = QAction(text, owner)
    made.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
    shown = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{tip or text} ({shown})" if keys else tip or text)
    if icon:
        set_icon(made, icon)
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
    made.triggered.connect(lambda: does())
    owner.addAction(made)
    return made


def tool_button(shown: QAction, text: bool = True) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(shown)
    button.setAccessibleName(shown.text().removesuffix(" ▾"))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolButtonStyle(
        Qt.ToolButtonStyle.ToolButtonTextBesideIcon if text else Qt.ToolButtonStyle.ToolButtonIconOnly
    )
    return button


def menu_button(owner: QWidget, text: str, icon: str, actions: Iterable[QAction | None] = ()) -> QToolButton:
    """Make a button that opens a menu of these actions, where None stands for a separator."""
    title, menu = QAction(f"{text} ▾", owner), QMenu(owner)
    title.setToolTip(text)
    if icon:
        set_icon(title, icon)
    for item in actions:
        menu.addAction(item or menu.addSeparator())
    button = tool_button(title)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def push_button(text: str, does: Callable[[], object], tip: str = "") -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: does())
    return button
