"""The window: four tabs, the View menu, and dropping files."""

import functools
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox, QTabWidget

from splitface_gui.sources.live import is_url
from splitface_gui.ui.actions import action, menu_button
from splitface_gui.ui.explore.tab import ExploreTab
from splitface_gui.ui.icons import icon, recolour_icons
from splitface_gui.ui.lazy import LazyPage
from splitface_gui.ui.theme import apply_theme
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.settings import Settings

if TYPE_CHECKING:
    from splitface_gui.ui.lineup.tab import LineupTab
    from splitface_gui.ui.teach.page import TeachPage
    from splitface_gui.ui.train.tab import TrainTab

_THEMES = {"system": "System colours", "light": "Light", "dark": "Dark"}


def _dropped(event: QDropEvent) -> list[str]:
    names = (
        url.toLocalFile() or url.toString()
        for url in event.mimeData().urls()
        if url.isLocalFile() or is_url(url.toString())
    )
    return list(names)


class MainWindow(QMainWindow):
    def __init__(self, settings: Settings, setup: Setup, committee: str) -> None:
        super().__init__()
        apply_theme(settings.theme)
        self.explore = ExploreTab(settings, setup, committee)
        self.session = self.explore.session
        self.teach = LazyPage(self._teach)
        self.train = LazyPage(self._train)
        self.lineup = LazyPage(self._lineup)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for number, (title, page) in enumerate(
            {"Explore": self.explore, "Teach": self.teach, "Train": self.train, "Line-up": self.lineup}.items()
        ):
            self.tabs.addTab(page, title)
            action(self, title, functools.partial(self.tabs.setCurrentIndex, number), f"Ctrl+{number + 1}")
        self.tabs.setCornerWidget(menu_button(self, "View", "view", self._view_actions()))
        self.setCentralWidget(self.tabs)
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("splitface", "accent"))
        self.setWindowTitle("SplitFace")
        # The title bar and the frame come on top of this.
        self.resize((self.screen().availableSize() - QSize(20, 60)).boundedTo(QSize(1440, 900)))
        self.explore.setFocus()

        self.explore.player.opened.connect(self._retitle)
        self.explore.panel.judgemental_toggled.connect(self._show_judgemental)
        self.explore.presenting_wanted.connect(lambda: self._present(not self.explore.presenter.isVisible()))
        self.session.corrected.connect(lambda *example: self.teach.content().teacher.correct(*example))
        self.tabs.currentChanged.connect(self._turned)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def _view_actions(self) -> list[QAction | None]:
        settings, themes = self.session.settings, QActionGroup(self)
        for theme, text in _THEMES.items():
            themes.addAction(
                action(self, text, functools.partial(self.set_theme, theme), checked=theme == settings.theme)
            )
        self._projector = action(self, "Full screen with large type", self._project, "F11", checked=False)
        self._judgemental = action(
            self,
            "Show judgemental attributes",
            lambda: self._show_judgemental(not self.session.settings.show_judgemental),
            checked=settings.show_judgemental,
        )
        self._leave = action(self, "Leave full screen", self._leave_full_screen, "Esc")
        self._leave.setEnabled(False)
        action(self, "Quit", self.close, "Ctrl+Q")
        keys = action(self, "Keyboard shortcuts", self._list_shortcuts, "F1")
        return [*themes.actions(), None, self._projector, self._judgemental, None, keys]

    def _teach(self) -> "TeachPage":
        from splitface_gui.ui.teach.page import TeachPage

        page = TeachPage(self.explore.player, lambda: self.session.setup.model)
        page.teacher.taught_changed.connect(lambda: self.session.set_up(edition=self.session.setup.edition + 1))
        page.show_attribute.connect(self._explore_attribute)
        return page

    def _train(self) -> "TrainTab":
        from splitface_gui.ui.train.tab import TrainTab

        tab = TrainTab()
        tab.model_chosen.connect(self._explore_with)
        return tab

    def _explore_attribute(self, name: str) -> None:
        self.explore.panel.reveal(name)
        self.tabs.setCurrentWidget(self.explore)

    def _lineup(self) -> "LineupTab":
        from splitface_gui.ui.lineup.tab import LineupTab

        tab = LineupTab()
        tab.set_show_judgemental(self.session.settings.show_judgemental)
        return tab

    def _explore_with(self, model: str) -> None:
        self.session.set_up(model=model)
        self.tabs.setCurrentWidget(self.explore)

    def _turned(self) -> None:
        if self.tabs.currentWidget() is not self.explore:  # nobody is watching, and the other tabs need the cores
            self.explore.player.play(False)
            if self.explore.presenter.isVisible():
                self._present(False)

    def _retitle(self) -> None:
        if feed := self.explore.player.feed:
            self.setWindowTitle(f"{feed.title.replace('[*]', '[*][*]')} – SplitFace")

    def _show_judgemental(self, shown: bool) -> None:
        self.session.prefer(show_judgemental=shown)
        self.session.settings.save()
        self._judgemental.setChecked(shown)
        if self.lineup.built:
            self.lineup.built.set_show_judgemental(shown)

    def set_theme(self, theme: str) -> None:
        self.session.prefer(theme=theme)
        self._restyle()

    def _restyle(self) -> None:
        apply_theme(self.session.settings.theme, large=self._projector.isChecked())
        recolour_icons(self)
        self.session.changed.emit()

    def _fill_screen(self) -> None:
        full = self._projector.isChecked() or self.explore.presenter.isVisible()
        self._leave.setEnabled(full)
        state = self.windowState()
        self.setWindowState(
            state | Qt.WindowState.WindowFullScreen if full else state & ~Qt.WindowState.WindowFullScreen
        )
        self.explore.fit_to_type()

    def _project(self) -> None:
        self._restyle()
        self._fill_screen()

    def _present(self, presenting: bool) -> None:
        self.tabs.setCurrentWidget(self.explore)
        self.tabs.tabBar().setVisible(not presenting)
        self.tabs.cornerWidget().setVisible(not presenting)
        self.explore.present(presenting)
        self._fill_screen()

    def _leave_full_screen(self) -> None:
        if self.explore.presenter.isVisible():
            self._present(False)
        else:
            self._projector.trigger()

    def _list_shortcuts(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        cells = [
            f"<td><b>{each.shortcut().toString(native)}</b> &nbsp;</td><td>{each.text().rstrip('…')} &nbsp; &nbsp;</td>"
            for each in (*self.explore.actions(), *self.actions())
            if each.shortcuts()
        ]
        half = (len(cells) + 1) // 2
        rows = "".join(f"<tr>{''.join(cells[number::half])}</tr>" for number in range(half))
        box = QMessageBox(
            QMessageBox.Icon.NoIcon,
            "Keyboard shortcuts",
            f'<table style="white-space: pre">{rows}</table>',
            parent=self,
        )
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.tabs.setCurrentWidget(self.explore)
        self.explore.player.open(_dropped(event))

    def end(self) -> None:
        """Close with no question, as when the system asks."""
        self.explore.exports.job.cancel()
        if self.teach.built:
            self.teach.built.shut_down()
        self.close()
        QApplication.quit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.explore.exports.may_close() or (self.teach.built and not self.teach.built.may_close()):
            event.ignore()
            return
        self.hide()  # at once, though a thread may take a moment to end
        self.session.settings.save()
        for tab in (self.explore, self.teach.built, self.train.built, self.lineup.built):
            if tab:
                tab.shut_down()
