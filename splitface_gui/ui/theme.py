"""Light and dark colours, and the size of type."""

import json
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from splitface_gui.places import RESOURCES

_THEMES: dict[str, dict[str, str]] = json.loads((RESOURCES / "themes.json").read_bytes())
_ROLES = {
    "window": ["Window", "AlternateBase"],
    "panel": ["Base", "Button", "ToolTipBase"],
    "text": ["WindowText", "Text", "ButtonText", "ToolTipText"],
    "muted": ["PlaceholderText"],
    "accent": ["Highlight", "Link", "Accent"],
    "on_accent": ["HighlightedText"],
    "line": ["Mid", "Dark", "Light", "Midlight"],
}
_LARGE = 1.45
_colours = dict(_THEMES["light"])


def colour(name: str, alpha: int = 255) -> QColor:
    """A colour of the current theme. Widgets get a PaletteChange event when the theme changes."""
    return QColor.fromRgba(alpha << 24 | int(_colours[name][1:], 16))


def apply_theme(theme: str, large: bool = False) -> None:
    """`theme` is light, dark or system; `large` is for a projector."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if theme not in _THEMES:
        theme = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    _colours.update(_THEMES[theme])
    palette = QPalette(colour("panel"), colour("window"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(name))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("absent"))
    font = QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont))
    font.setPointSizeF(font.pointSizeF() * (_LARGE if large else 1))
    application.setPalette(palette)
    application.setFont(font)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(_colours, large=round(1.25 * font.pointSizeF())))
