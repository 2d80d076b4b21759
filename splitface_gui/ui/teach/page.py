"""Teach an attribute of your own: name it, show it faces with and without it, and take it to Explore."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPixmap
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit, QMessageBox, QProgressBar, QWidget

from splitface_gui.drawing.place_picture import place_picture
from splitface_gui.model.layer_digests import model_for
from splitface_gui.sources.feeds import VideoFeed
from splitface_gui.sources.frame import Frame
from splitface_gui.teaching.examples import new_take, side_of
from splitface_gui.teaching.store import MAX_NAME
from splitface_gui.teaching.wording import fit_in_words, report_lines
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import menu_button, push_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.teach.teacher import Teacher
from splitface_gui.ui.teach.tray import Tray
from splitface_gui.ui.teach.viewfinder import Viewfinder
from splitface_gui.zoo.taught import SUFFIX, stored_name, stored_paths

_WELCOME = "Name something that a face can have, then record or drop about 20 faces with it and 20 without."
_PRIVACY = "The faces stay on this computer, until you forget the attribute."
_RECORDING_GAP = 0.1  # the least time between two recorded frames, in seconds
_BACKLOG = 50  # how many recorded frames may wait while an attribute is being taught


class TeachPage(QWidget):
    show_attribute = Signal(str)

    def __init__(self, player: Player, model: Callable[[], str]) -> None:
        super().__init__()
        self.teacher = Teacher(self, model)
        self._player = player
        self.viewfinder = Viewfinder(player, self._say)
        self.trays = {present: Tray(present) for present in (True, False)}
        self.name = QLineEdit(placeholderText="such as Sunglasses", maxLength=MAX_NAME)
        self.name.setAcceptDrops(False)
        self.name.setAccessibleName("Name")
        self.new = push_button("New", functools.partial(self._begin, None), "Begin on another attribute")
        self.shelf = menu_button(self, "Your attributes", "open")
        self.state = label(wrap=True)
        self.warning = label(role="warning", wrap=True)
        self.teach = push_button("Teach", self._teach)
        self.see = push_button("See it in Explore", lambda: self.show_attribute.emit(self.teacher.draft.name))
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._place = QLabel()
        self._place.setToolTip("Where the faces with it differ from those without")
        self._note = ""  # about what the user has just done
        self._warning = ""  # about the attribute, shown when there is no note
        self._fits = False  # whether it is taught, and an installed model can read it
        self._shown_name = ""
        self._take: tuple[bool, int] | None = None  # the side and the take being recorded
        self._recorded: Frame | None = None  # the last frame of that take
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)
        self._refresh()

    def _lay_out(self) -> None:
        for button in self.teach, self.see:
            button.setProperty("primary", True)
        self.name.setMaximumWidth(360)
        middle = row(self.viewfinder, *self.trays.values(), spacing=12)
        for place in range(3):
            middle.setStretch(place, 1)
        words = column(None, self.state, self._bar, self.warning, None, spacing=3)
        top = row(label("Name", role="heading"), self.name, self.new, None, self.shelf, grows=self.name)
        bottom = row(self._place, words, self.teach, self.see, grows=words, spacing=12)
        bottom.addStrut(92)
        self.setLayout(column(top, middle, bottom, grows=middle, margin=12, spacing=10))

    def _connect(self) -> None:
        self.teacher.changed.connect(self._refresh)
        self.teacher.noted.connect(self._say)
        self.teacher.tasks.changed.connect(self._refresh_words)
        self.teacher.tasks.job.progressed.connect(lambda done: self._bar.setValue(round(1000 * done)))
        self._player.troubled.connect(self._say_if_shown)
        self._player.recovered.connect(self._withdraw)
        self._player.frame_changed.connect(self._record)
        self.name.textEdited.connect(lambda _: self._say(""))
        self.name.returnPressed.connect(self.teach.click)
        self.shelf.menu().aboutToShow.connect(self._fill_menu)
        for present, tray in self.trays.items():
            tray.record.pressed.connect(functools.partial(self._press, present))
            tray.record.released.connect(self._release)
            tray.files_chosen.connect(lambda names, present=present: self.teacher.add_files(names, present))
            tray.removed.connect(self.teacher.remove)

    def may_close(self) -> bool:
        unsaved = self.teacher.draft.untaught or self.teacher.tasks.title
        return not unsaved or self._confirm("The Teach tab has faces that are not taught yet. Discard them?")

    def shut_down(self) -> None:
        self.teacher.shut_down()

    def _say_if_shown(self, trouble: str) -> None:
        if self.isVisible():
            self._say(trouble)

    def _withdraw(self) -> None:
        self._say("")

    def _say(self, note: str) -> None:
        self._note = note[:1].upper() + note[1:] if note.split(" ")[0].isalpha() else note  # not a path
        self._refresh_words()

    def _refresh(self) -> None:
        draft = self.teacher.draft
        if draft.name != self._shown_name:
            self._shown_name = draft.name
            self.name.setText(draft.name)
        self.new.setVisible(bool(draft.name or draft.examples))
        self.name.setReadOnly(bool(draft.name))
        for present, tray in self.trays.items():
            tray.show_examples(side_of(draft.examples, present))
        with_it = side_of(draft.examples, True)
        self._place.setVisible(bool(draft.head and with_it))
        if draft.head and with_it:
            picture = QPixmap.fromImage(to_qimage(place_picture(with_it[0].image, draft.head.place)))
            self._place.setPixmap(picture.scaledToHeight(90, Qt.TransformationMode.SmoothTransformation))
        self._fits = bool(draft.head and model_for(draft.head.record))
        self._warning = draft.damage
        if draft.head and not draft.damage:
            self._warning = " ".join(draft.head.record.warnings) if self._fits else fit_in_words(draft.head.record)
        self._refresh_words()

    def _refresh_words(self) -> None:
        draft = self.teacher.draft
        working = self.teacher.tasks.title
        lack = draft.lack() or ("" if self.name.text().strip() else "Give it a name.")
        if working:
            lines = [f"{working}…"]
        elif draft.head and draft.up_to_date:
            lines = report_lines(draft.head.record)
            lines += [] if draft.saved else ["It is here without its examples, so teaching it again starts anew."]
        else:
            lines = [lack or "Ready to teach." if draft.examples else _WELCOME, _PRIVACY]
        self.state.setText("\n".join(lines))
        self.warning.setText(self._note or ("" if working else self._warning))
        self.warning.setVisible(bool(self.warning.text()))
        if not working:
            self._bar.setValue(0)
        self._bar.setVisible(bool(working))
        self.teach.setVisible(not (draft.up_to_date and self._fits))
        self.teach.setEnabled(not lack and not working)
        self.see.setVisible(self._fits)

    def _teach(self) -> None:
        self._say("")
        self.teacher.teach(self.name.text())

    def _press(self, present: bool) -> None:
        self._say("")
        self._take = present, new_take()
        self._recorded = None
        self.teacher.set_recording(True)
        self.viewfinder.start_recording(present)
        self._record()

    def _release(self) -> None:
        self._take = None
        self.viewfinder.stop_recording()
        self.teacher.set_recording(False)

    def _record(self) -> None:
        if not self._take or (frame := self._player.frame) is None:
            return
        last = self._recorded
        if last and isinstance(self._player.feed, VideoFeed) and (frame.time or 0) < (last.time or 0):
            self._release()  # The video has started again.
        elif (not last or frame.arrived >= last.arrived + _RECORDING_GAP) and self.teacher.tasks.waiting < _BACKLOG:
            self._recorded = frame
            self.teacher.add_frame(frame.image, *self._take)

    def _confirm(self, question: str) -> bool:
        buttons = QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel
        box = QMessageBox(QMessageBox.Icon.Question, "Teach", question, buttons, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        box.deleteLater()
        return answer == QMessageBox.StandardButton.Yes

    def _may_leave(self) -> bool:
        self._say("")
        return not self.teacher.draft.untaught or self._confirm("These faces are not taught yet. Discard them?")

    def _fill_menu(self) -> None:
        menu = self.shelf.menu()
        draft = self.teacher.draft
        menu.clear()
        for name in map(stored_name, stored_paths()):
            item = menu.addAction(name.replace("&", "&&"), functools.partial(self._begin, name))
            item.setCheckable(True)
            item.setChecked(name == draft.name)
        menu.addSeparator()
        menu.addAction("Import…", self._ask_import)
        menu.addSeparator()
        menu.addAction("Rename…", self._rename).setEnabled(bool(draft.head))
        menu.addAction("Share…", functools.partial(self._share, False)).setEnabled(bool(draft.head))
        menu.addAction("Share with its faces…", functools.partial(self._share, True)).setEnabled(bool(draft.saved))
        menu.addAction("Forget", self._forget).setEnabled(bool(draft.name))

    def _begin(self, name: str | None) -> None:
        if self._may_leave():
            if not self._shown_name:
                self.name.clear()
            self.teacher.begin(name)

    def _ask_import(self) -> None:
        self._import(dialogs.ask_open(self, "Import", "Taught attributes", [SUFFIX]))

    def _import(self, names: list[str]) -> None:
        if names and self._may_leave():
            for name in names:
                self.teacher.import_file(Path(name))

    def _rename(self) -> None:
        name, accepted = QInputDialog.getText(self, "Rename", "Its new name:", text=self.teacher.draft.name)
        if accepted:
            self._say("")
            self.teacher.rename(name)

    def _share(self, with_examples: bool) -> None:
        stem = self.teacher.draft.name.replace("/", "-").replace("\\", "-")
        if target := dialogs.ask_save(self, "Share", stem, {SUFFIX: "Taught attribute"}):
            self.teacher.share(target, with_examples)

    def _forget(self) -> None:
        if self._confirm(f"Forget “{self.teacher.draft.name}”, and delete its examples?"):
            self._say("")
            self.teacher.forget()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        names = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        tray = next(
            (tray for tray in self.trays.values() if tray.geometry().contains(event.position().toPoint())), None
        )
        if shared := [name for name in names if name.endswith(SUFFIX)]:
            self._import(shared)
        elif tray:
            self.teacher.add_files(names, tray.present)
        else:
            self._say("Drop them on “With it” or on “Without it”.")
