"""Light and dark colours."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from splitface_gui.drawing.colours import THEMES
from splitface_gui.places import RESOURCES

_ROLES = {
    "window": ["Window", "AlternateBase"],
    "panel": ["Base", "Button", "ToolTipBase"],
    "text": ["WindowText", "Text", "ButtonText", "ToolTipText"],
    "muted": ["PlaceholderText"],
    "accent": ["Highlight", "Link", "Accent"],
    "on_accent": ["HighlightedText"],
    "line": ["Mid", "Dark", "Light", "Midlight"],
}
_colours = dict(THEMES["light"])


def colour(name: str, alpha: int = 255) -> QColor:
    """A colour of the current theme. Widgets get a PaletteChange event when the theme changes."""
    return QColor.fromRgba(alpha << 24 | int(_colours[name][1:], 16))


def font_sheet(pixels: int) -> str:
    """A style sheet that gives a widget and all inside it a font of this size."""
    scales = {"*": 1, '[role="title"], [role="task"]': 1.15, '[role="brand"]': 1.3, '[role="prompt"]': 2}
    fonts = (f"{selector} {{ font-size: {round(scale * pixels)}px; }}" for selector, scale in scales.items())
    return f"{' '.join(fonts)} QToolButton {{ icon-size: {round(1.25 * pixels)}px; }}"


def apply_theme(theme: str) -> None:
    """`theme` is light, dark or system."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if theme not in THEMES:
        theme = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    _colours.update(THEMES[theme])
    palette = QPalette(colour("panel"), colour("window"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(name))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("absent"))
    application.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(_colours, large=round(1.25 * application.font().pointSizeF())))
