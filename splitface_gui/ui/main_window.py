"""The window: four tabs, the buttons beside them, and dropping files."""

import functools
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QTabBar, QWidget

from splitface_gui.sources.live import is_url
from splitface_gui.ui.actions import action
from splitface_gui.ui.explore.tab import ExploreTab
from splitface_gui.ui.icons import icon, recolour_icons
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
from splitface_gui.ui.lazy import LazyPage
from splitface_gui.ui.settings_menu import settings_button
from splitface_gui.ui.theme import apply_theme, font_sheet
from splitface_gui.workspace.requests import Setup
from splitface_gui.workspace.settings import Settings

if TYPE_CHECKING:
    from splitface_gui.ui.lineup.tab import LineupTab
    from splitface_gui.ui.teach.page import TeachPage
    from splitface_gui.ui.train.tab import TrainTab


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
        self._saved = self._applied = settings
        self.explore = ExploreTab(settings, setup, committee)
        self.session = self.explore.session
        self.teach = LazyPage(self._teach)
        self.train = LazyPage(self._train)
        self.lineup = LazyPage(self._lineup)
        self.pages = QStackedWidget()
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Pages")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for number, (title, page) in enumerate(
            {"Explore": self.explore, "Teach": self.teach, "Train": self.train, "Line-up": self.lineup}.items()
        ):
            self.tabs.addTab(title)
            self.pages.addWidget(page)
            action(self, title, functools.partial(self.tabs.setCurrentIndex, number), f"Ctrl+{number + 1}")
        brand = label("SplitFace", "brand")
        self.settings = settings_button(self, self.explore, self.session)
        self._sources = as_widget(row(self.explore.sources.camera, self.explore.sources.open, spacing=2))
        self._header = as_widget(
            row(brand, self.tabs, None, self._sources, self.explore.buttons, self.settings, spacing=2)
        )
        self._header.setContentsMargins(0, 0, 8, 0)
        self.setCentralWidget(as_widget(column(self._header, self.pages, grows=self.pages, spacing=0)))
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("splitface", "accent"))
        self.setWindowTitle("SplitFace")
        # The title bar and the frame come on top of this.
        self.resize((self.screen().availableSize() - QSize(20, 60)).boundedTo(QSize(1440, 900)))

        self.explore.player.opened.connect(self._retitle)
        self.explore.presenting_wanted.connect(lambda: self.present(not self.session.presenting))
        self.session.changed.connect(self._apply_settings)
        self.session.corrected.connect(lambda *example: self.teach.content().teacher.correct(*example))
        self.tabs.currentChanged.connect(self._tab_changed)
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        action(self, "Full screen", self._toggle_full_screen, "F11")
        action(self, "Close the close-up, or leave full screen", self._back_out, "Esc")
        action(self, "Quit", self.close, "Ctrl+Q")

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
        self.turn_to(self.explore)

    def _lineup(self) -> "LineupTab":
        from splitface_gui.ui.lineup.tab import LineupTab

        tab = LineupTab()
        tab.set_show_judgemental(self.session.settings.show_judgemental)
        return tab

    def _explore_with(self, model: str) -> None:
        self.session.set_up(model=model)
        self.turn_to(self.explore)

    def turn_to(self, page: QWidget) -> None:
        self.tabs.setCurrentIndex(self.pages.indexOf(page))

    def _tab_changed(self, number: int) -> None:
        self.pages.setCurrentIndex(number)
        exploring = self.pages.currentWidget() is self.explore
        self.explore.buttons.setVisible(exploring)
        self._sources.setVisible(exploring or self.pages.currentWidget() is self.teach)
        if not exploring:  # nobody is watching, and the other tabs need the cores
            self.explore.player.play(False)
            self.present(False)

    def _retitle(self) -> None:
        if feed := self.explore.player.feed:
            self.setWindowTitle(f"{feed.title.replace('[*]', '[*][*]')} – SplitFace")

    def _apply_settings(self) -> None:
        before, self._applied = self._applied, self.session.settings
        if self._applied.theme != before.theme:
            self._restyle()
        if self._applied.show_judgemental != before.show_judgemental:
            self._applied.save_changes(self._saved)
            self._saved = self._applied
            if self.lineup.built:
                self.lineup.built.set_show_judgemental(self._applied.show_judgemental)

    def _restyle(self) -> None:
        apply_theme(self.session.settings.theme)
        recolour_icons(self)
        self.session.changed.emit()

    def _fill_screen(self, full: bool) -> None:
        state, flag = self.windowState(), Qt.WindowState.WindowFullScreen
        self.setWindowState(state | flag if full else state & ~flag)

    def _toggle_full_screen(self) -> None:
        self._fill_screen(not self.isFullScreen())

    def present(self, presenting: bool) -> None:
        if presenting != self.session.presenting:
            self._header.setVisible(not presenting)
            self.explore.present(presenting)
            self._fill_screen(presenting)
            self._fit_font()

    def _fit_font(self) -> None:
        """Explore's font grows with the window, so that a large screen shows the same picture, not an emptier one."""
        height = min(self.height(), 9 / 16 * self.width())
        sheet = font_sheet(round(height / 42 if self.session.presenting else max(11, 4 + height / 80)))
        if sheet != self.explore.styleSheet():
            for widget in (self.explore, self._header):
                widget.setStyleSheet(sheet)
            self.session.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_font()

    def _back_out(self) -> None:
        if self.session.enlarged:
            self.session.enlarge(None)
        else:
            self.present(False)
            self._fill_screen(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self.turn_to(self.explore)
        self.explore.player.open(_dropped(event))

    def end(self) -> None:
        """Close with no question, as when the system asks."""
        self._shut_down()
        QApplication.exit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.explore.exports.may_close() or (self.teach.built and not self.teach.built.may_close()):
            event.ignore()
        else:
            self._shut_down()

    def _shut_down(self) -> None:
        self.hide()  # at once, though a thread may take a moment to end
        self.session.settings.save_changes(self._saved)
        for tab in (self.explore, self.teach.built, self.train.built, self.lineup.built):
            if tab:
                tab.shut_down()
