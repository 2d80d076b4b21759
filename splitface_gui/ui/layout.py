"""Rows and columns of widgets."""

from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

Item = QWidget | QLayout | None  # None is empty room that stretches


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], grows: Item, margin: int, spacing: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grows))
        else:
            box.addWidget(item, int(item is grows))
    return box


def row(*items: Item, grows: Item = None, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, grows, margin, spacing)


def column(*items: Item, grows: Item = None, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, grows, margin, spacing)


def as_widget(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget
