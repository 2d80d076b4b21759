"""Labels and tooltips in which users' text stays text. Qt would otherwise guess that `<b>` is markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` names a style in resources/style.qss, such as muted or heading."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def tooltip(*lines: str) -> str:
    return f"<p>{'<br>'.join(map(html.escape, lines))}</p>"
