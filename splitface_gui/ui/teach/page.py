"""Teach an attribute of your own: name it, show it faces with and without it, and take it to Explore."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPixmap
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit, QMessageBox, QProgressBar, QWidget

from splitface_gui.drawing.place_picture import place_picture
from splitface_gui.teaching.examples import new_take
from splitface_gui.teaching.gathering import FRAME_SECONDS
from splitface_gui.teaching.shelf import MAX_NAME
from splitface_gui.teaching.wording import report_lines
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import menu_button, push_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, holding, row
from splitface_gui.ui.pictures import to_qimage
from splitface_gui.ui.teach.teacher import Teacher
from splitface_gui.ui.teach.tray import Tray
from splitface_gui.ui.teach.viewfinder import Viewfinder
from splitface_gui.zoo.taught import SUFFIX, stored_records

_WELCOME = "Name something that a face can have, then record or drop about 20 faces with it and 20 without."
_PRIVACY = "The faces stay on this computer, until you forget the attribute."


class TeachPage(QWidget):
    show_attribute = Signal(str)

    def __init__(self, player: Player, model: Callable[[], str]) -> None:
        super().__init__()
        self.teacher = Teacher(self, model)
        self.viewfinder = Viewfinder(player.release_camera)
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
        self._note = ""
        self._shown_name = ""
        self._take: tuple[bool, int] | None = None  # the side and the take being recorded
        self._due = 0.0
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)
        self._refresh()

    def _lay_out(self) -> None:
        for button in self.teach, self.see:
            button.setProperty("primary", True)
        self.name.setMaximumWidth(360)
        camera = holding(column(self.viewfinder, self.viewfinder.switch, grows=self.viewfinder))
        middle = row(camera, *self.trays.values(), spacing=12)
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
        self.teacher.errands.changed.connect(self._refresh_words)
        self.teacher.errands.job.progressed.connect(lambda share: self._bar.setValue(round(1000 * share)))
        self.viewfinder.troubled.connect(self._say)
        self.viewfinder.frame_changed.connect(self._record)
        self.name.textEdited.connect(lambda _: self._say(""))
        self.name.returnPressed.connect(self.teach.click)
        self.shelf.menu().aboutToShow.connect(self._fill_menu)
        for present, tray in self.trays.items():
            tray.record.pressed.connect(functools.partial(self._press, present))
            tray.record.released.connect(self._release)
            tray.files_chosen.connect(lambda names, present=present: self.teacher.add_files(names, present))
            tray.removed.connect(self.teacher.remove)

    def may_close(self) -> bool:
        return True

    def shut_down(self) -> None:
        self.viewfinder.turn_off()
        self.teacher.errands.shut_down()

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
            tray.show_examples(draft.side(present))
        self._place.setVisible(bool(draft.head and draft.side(True)))
        if draft.head and draft.side(True):
            picture = QPixmap.fromImage(to_qimage(place_picture(draft.side(True)[0].image, draft.head.place)))
            self._place.setPixmap(picture.scaledToHeight(90, Qt.TransformationMode.SmoothTransformation))
        self._refresh_words()

    def _refresh_words(self) -> None:
        draft = self.teacher.draft
        working = self.teacher.errands.title
        lack = draft.lack() or ("" if self.name.text().strip() else "Give it a name.")
        if working:
            lines = [f"{working}…"]
        elif draft.head and draft.updates:
            lines = [lack] if lack else report_lines(draft.head.record)
        elif draft.head:
            lines = [
                *report_lines(draft.head.record),
                "It came without its examples, so teaching it again starts anew.",
            ]
        else:
            lines = [lack or "Ready to teach.", _PRIVACY] if draft.examples else [_WELCOME, _PRIVACY]
        self.state.setText("\n".join(lines))
        warnings = draft.head.record.warnings if draft.head and not working else ()
        self.warning.setText(self._note or " ".join(warnings))
        self.warning.setVisible(bool(self.warning.text()))
        if not working:
            self._bar.setValue(0)
        self._bar.setVisible(bool(working))
        self.teach.setVisible(not draft.updates and bool(draft.examples or not draft.head))
        self.teach.setEnabled(not lack and not working and not draft.updates)
        self.see.setVisible(bool(draft.head))

    def _teach(self) -> None:
        self._say("")
        self.teacher.teach(self.name.text())

    def _press(self, present: bool) -> None:
        self._say("")
        self._take = present, new_take()
        self.teacher.set_recording(True)
        self.viewfinder.show_recording(present)
        self.viewfinder.turn_on()
        self._record()

    def _release(self) -> None:
        self._take = None
        self.viewfinder.show_recording(None)
        self.teacher.set_recording(False)

    def _record(self) -> None:
        frame = self.viewfinder.frame
        if self._take and frame and frame.arrived >= self._due and not self.teacher.errands.busy:
            self._due = frame.arrived + FRAME_SECONDS
            self.teacher.add_frame(frame.image, *self._take)

    def _confirm(self, question: str) -> bool:
        buttons = QMessageBox.StandardButton.Yes | QMessageBox.StandardButton.Cancel
        box = QMessageBox(QMessageBox.Icon.Question, "Teach", question, buttons, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        box.deleteLater()
        return answer == QMessageBox.StandardButton.Yes

    def _may_leave(self) -> bool:
        draft = self.teacher.draft
        self._say("")
        return draft.updates or not draft.examples or self._confirm("These faces are not taught yet. Discard them?")

    def _fill_menu(self) -> None:
        menu = self.shelf.menu()
        draft = self.teacher.draft
        menu.clear()
        for record in stored_records():
            item = menu.addAction(record.name.replace("&", "&&"), functools.partial(self._begin, record.name))
            item.setCheckable(True)
            item.setChecked(record.name == draft.name)
        menu.addSeparator()
        menu.addAction("Import…", self._ask_import)
        menu.addSeparator()
        menu.addAction("Rename…", self._rename).setEnabled(bool(draft.name))
        menu.addAction("Share…", functools.partial(self._share, False)).setEnabled(bool(draft.name))
        menu.addAction("Share with its faces…", functools.partial(self._share, True)).setEnabled(draft.updates)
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
