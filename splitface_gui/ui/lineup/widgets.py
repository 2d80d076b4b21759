"""Small widgets that several pages use."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QListWidget, QPushButton, QSizePolicy, QWidget

from splitface_gui.ui.actions import push_button
from splitface_gui.ui.dialogs import ask_open
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = push_button(text, action)
    widget.setProperty("primary", primary)
    return widget


def centred(text: str = "", role: str = "") -> QLabel:
    widget = label(text, role, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


def name_label(role: str = "") -> QLabel:
    """Make a label that never widens the window, however long its text."""
    widget = label(role=role)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def csv_to_open(parent: QWidget, title: str) -> Path | None:
    return next(map(Path, ask_open(parent, title, "CSV files", [".csv", ".tsv", ".txt"])), None)


def headline(text: str = "") -> QLabel:
    widget = label(text, "heading", wrap=True)
    widget.setStyleSheet("font-size: 22px")
    return widget


def plain_list(selectable: bool = False) -> QListWidget:
    widget = QListWidget()
    widget.setFrameShape(QListWidget.Shape.NoFrame)
    widget.setSpacing(2)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if not selectable:
        widget.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def centred_column(content: QBoxLayout) -> QBoxLayout:
    """Centre a layout, at a width that is easy to read."""
    held = as_widget(content)
    held.setMaximumWidth(720)
    middle = row(None, held, None, margin=10)
    middle.setStretch(1, 20)
    return column(None, middle, None)
