"""The Settings menu: all that few people need to change."""

import functools
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox, QToolButton, QWidget

from splitface_gui.choices import DEVICES, LANDMARKS
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.workspace.session import Session
from splitface_gui.zoo.models import model_names

_THEMES = ("system", "light", "dark")


def _add_choices(
    menu: QMenu,
    title: str,
    names: Callable[[], Iterable[str]],
    current: Callable[[], str],
    choose: Callable[[str], None],
) -> None:
    """A submenu, which is listed afresh whenever it opens."""
    submenu = menu.addMenu(title)

    def fill() -> None:
        submenu.clear()
        for name in dict.fromkeys([*names(), current()]):
            item = submenu.addAction(name.replace("&", "&&"), functools.partial(choose, name))
            item.setCheckable(True)
            item.setChecked(name == current())

    submenu.aboutToShow.connect(fill)


def _add_networks(menu: QMenu, session: Session) -> None:
    def in_use(field: str) -> str:
        """The landmarks in use may not be the ones that were asked for."""
        return (
            session.response.landmarks if field == "landmarks" and session.response else getattr(session.setup, field)
        )

    def choose(field: str, name: str) -> None:
        session.set_up(**{field: name})

    for title, field, names in (
        ("Model", "model", model_names),
        ("Compare with", "rival", model_names),
        ("Occlusion sensor", "sensor", lambda: model_names(sensors=True)),
        ("Device", "device", lambda: DEVICES),
        ("Landmarks", "landmarks", lambda: LANDMARKS),
    ):
        _add_choices(menu, title, names, functools.partial(in_use, field), functools.partial(choose, field))


def _switches(window: QWidget, tab: QWidget, session: Session) -> list[QAction]:
    def switch(owner: QWidget, text: str, is_on: Callable[[], bool], turn: Callable[[bool], None], key: str) -> QAction:
        made = action(owner, text, lambda: turn(not is_on()), key, checked=is_on())
        session.changed.connect(lambda: made.setChecked(is_on()))
        return made

    unbox = action(tab, "Forget the face box that I drew", lambda: session.select(face_box=None))
    session.changed.connect(lambda: unbox.setVisible(session.selection.face_box is not None))
    return [
        switch(
            window,
            "Show judgemental attributes",
            lambda: session.settings.show_judgemental,
            lambda on: session.prefer(show_judgemental=on),
            "",
        ),
        switch(
            tab,
            "Compare with another network",
            lambda: session.settings.compare,
            lambda on: session.prefer(compare=on),
            "O",
        ),
        switch(
            tab,
            "Sense hands, masks and objects",
            lambda: session.setup.sense_occlusion,
            lambda on: session.set_up(sense_occlusion=on),
            "",
        ),
        switch(
            tab,
            "Paint follows the face",
            lambda: session.selection.follows,
            lambda on: session.workspace.set_follows(on, session.placements),
            "L",
        ),
        unbox,
    ]


def _list_shortcuts(window: QWidget, tab: QWidget) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    cells = [
        f"<td><b>{each.shortcut().toString(native)}</b> &nbsp;</td><td>{each.text().rstrip('…')} &nbsp; &nbsp;</td>"
        for each in (*tab.actions(), *window.actions())
        if each.shortcuts()
    ]
    half = (len(cells) + 1) // 2
    rows = "".join(f"<tr>{''.join(cells[number::half])}</tr>" for number in range(half))
    table = f'<table style="white-space: pre">{rows}</table>'
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Keyboard shortcuts", table, parent=window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def settings_button(window: QWidget, tab: QWidget, session: Session) -> QToolButton:
    """Shortcuts that concern Explore belong to its `tab`."""
    button = menu_button(window, "Settings", "view", [*_switches(window, tab, session), None])
    menu = button.menu()
    _add_choices(
        menu, "Colours", lambda: _THEMES, lambda: session.settings.theme, lambda theme: session.prefer(theme=theme)
    )
    _add_networks(menu, session)
    menu.addSeparator()
    menu.addAction(action(window, "Keyboard shortcuts", lambda: _list_shortcuts(window, tab), "F1"))
    return button
