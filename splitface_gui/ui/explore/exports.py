"""Everything that Explore saves."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QWidget

from splitface_gui.analysis.comparison import Comparison
from splitface_gui.errors import SplitFaceError, WouldOverwriteError, describe
from splitface_gui.export.outputs import check_not_input
from splitface_gui.sources.feeds import VideoFeed
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import action
from splitface_gui.ui.explore.draw.board import SLIDE, VIDEO, draw_board
from splitface_gui.ui.explore.painted_batch import painted_results, save_mask, save_results
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.recorder import Recorder
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.ui.notice import JobBar, Notice
from splitface_gui.ui.pictures import to_array
from splitface_gui.ui.saving import PICTURES, save_picture
from splitface_gui.workspace.requests import Response
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.snapshot import Snapshot
from splitface_gui.workspace.workspace_file import SUFFIX, Saved, save_workspace

_MP4 = {".mp4": "MP4 video"}


def _write_video(
    path: Path, source: Path, like: Response, style: Snapshot, names: list[str], progress: ProgressCallback
) -> None:
    from splitface_gui.export.video import VideoWriter

    with VideoWriter(path) as video:
        for result, placements in painted_results(like, [source], progress):
            if result.frame is None:
                raise SplitFaceError(result.error)
            faces = {slot: face.evidence for slot, face in zip(placements, result.reading.faces, strict=True)}
            slot = style.slot if style.slot in faces else next(iter(faces), None)
            snapshot = replace(
                style,
                image=result.frame.image,
                paint=like.request.paint.placed(placements),
                faces=faces,
                slot=slot,
                comparison=None if slot is None else Comparison(names, faces[slot]),
                heat=None,
            )
            if style.heat_opacity and snapshot.view:
                snapshot = replace(snapshot, heat=snapshot.view.heatmap())
            video.write(to_array(draw_board(snapshot, VIDEO)), result.frame.time or 0)


class Exports(QObject):
    def __init__(self, tab: QWidget, session: Session, player: Player, notice: Notice) -> None:
        super().__init__(tab)
        self._player = player
        self._tab, self._session, self._notice = tab, session, notice
        self.job, self.recorder = Job(self), Recorder(self)
        self.bar = JobBar(self.job)
        self.bar.setContentsMargins(8, 4, 8, 4)
        self.slide = action(tab, "Slide…", self._save_slide, "Ctrl+Shift+S; Ctrl+E")
        self.record = action(tab, "Recording…", self._record, "Ctrl+R")
        self.results = action(tab, "Results…", functools.partial(self._save_results, compared=False))
        self.workspace = action(tab, "Workspace…", self._save_workspace, "Ctrl+S")
        self.copy = action(tab, "Copy the slide", self._copy_slide, "Ctrl+Shift+C")
        self.compared = action(
            tab,
            "Results with the rival's and the unpainted scores…",
            functools.partial(self._save_results, compared=True),
        )
        self.video = action(tab, "Annotated video…", self._save_video)
        self.mask = action(tab, "Mask…", self._save_mask)
        self.stop = action(tab, "● Stop recording", self.recorder.stop)
        more = QMenu("More", tab)
        more.addActions([self.copy, self.compared, self.video, self.mask])
        self.menu: list[QAction] = [self.slide, self.record, self.results, self.workspace, more.menuAction()]

        self.job.succeeded.connect(lambda outcome: notice.say(*outcome))
        self.recorder.job.succeeded.connect(lambda path: notice.say(f"Saved {path}", True))
        for job in (self.job, self.recorder.job):
            job.failed.connect(notice.say)
            job.busy_changed.connect(self._refresh)
        session.changed.connect(self._refresh)
        self._refresh()

    def may_close(self) -> bool:
        """Asks first if that would cut an export short."""
        if not self.job.busy:
            return True
        question = f"{self.bar.text.text()} is not finished. Close anyway, and cut it short?"
        box = QMessageBox(QMessageBox.Icon.Question, "SplitFace", question, parent=self._tab)
        box.setTextFormat(Qt.TextFormat.PlainText)
        close = box.addButton("Close anyway", QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton("Keep writing", QMessageBox.ButtonRole.RejectRole))
        box.exec()
        return box.clickedButton() is close

    def shut_down(self) -> None:
        self.recorder.shut_down()
        self.job.shut_down()

    def _refresh(self) -> None:
        """A stand writes nothing to disk."""
        session, feed, recording = self._session, self._player.feed, self.recorder.job.busy
        read = session.response is not None and not session.presenting
        for each in (self.slide, self.copy, self.mask):
            each.setEnabled(read)
        for each in (self.results, self.compared):
            each.setEnabled(read and bool(feed and feed.path) and not self.job.busy)
        self.video.setEnabled(read and isinstance(feed, VideoFeed) and not self.job.busy)
        self.workspace.setEnabled(not session.presenting)
        self.record.setEnabled(read or recording)
        self.record.setText("Stop recording" if recording else "Recording…")
        if recording and session.snapshot:
            self.recorder.add(functools.partial(draw_board, session.snapshot, VIDEO))

    def _ask(self, title: str, ending: str, kinds: dict[str, str]) -> Path | None:
        player = self._player
        source = player.feed.path if player.feed else None
        path = dialogs.ask_save(self._tab, title, f"{source.stem if source else 'splitface'}{ending}", kinds)
        try:
            if path:
                check_not_input(path, [source, *player.files])
        except WouldOverwriteError:
            self._notice.say(f"{path} is open, so it was not overwritten. Choose another name.")
            return None
        return path

    def _write(self, path: Path | None, write: Callable[[Path], object]) -> None:
        if path:
            try:
                write(path)
                self._notice.say(f"Saved {path}", briefly=True)
            except (OSError, SplitFaceError) as error:
                self._notice.say(describe(error))

    def _save_slide(self) -> None:
        if snapshot := self._session.snapshot:
            slide = draw_board(snapshot, SLIDE)
            self._write(self._ask("Save slide", "-slide", PICTURES), functools.partial(save_picture, slide))

    def _copy_slide(self) -> None:
        if snapshot := self._session.snapshot:
            QApplication.clipboard().setImage(draw_board(snapshot, SLIDE))
            self._notice.say("The slide is on the clipboard.", briefly=True)

    def _save_mask(self) -> None:
        if response := self._session.response:
            self._write(
                self._ask("Save mask", "-mask", {".png": "PNG picture"}), lambda path: save_mask(path, response)
            )

    def _save_workspace(self) -> None:
        player = self._player
        source = player.feed.path if player.feed else None
        saved = Saved(self._session.workspace, source, player.frame.time if player.frame and source else None)
        self._write(
            self._ask("Save workspace", "", {SUFFIX: "SplitFace workspace"}), lambda path: save_workspace(path, saved)
        )

    def _record(self) -> None:
        if self.recorder.job.busy:
            self.recorder.stop()
        elif path := self._ask("Record to", "-recording", _MP4):
            self.recorder.start(path)
            self._refresh()

    def _start(self, path: Path, work: Callable[[ProgressCallback], list[str] | None]) -> None:
        def run(progress: ProgressCallback) -> tuple[str, bool]:
            if errors := work(progress):
                return f"Saved {path}. {len(errors)} of the files could not be read, starting with {errors[0]}", False
            return f"Saved {path}", True

        self.bar.text.setText(f"Writing {path.name}")
        self.job.start(run)

    def _save_video(self) -> None:
        session, feed = self._session, self._player.feed
        response, style, names = session.response, session.snapshot, session.attributes
        if (
            response
            and style
            and feed
            and feed.path
            and (path := self._ask("Save annotated video", "-annotated", _MP4))
        ):
            self._start(path, functools.partial(_write_video, path, feed.path, response, style, names))

    def _save_results(self, compared: bool) -> None:
        response, player = self._session.response, self._player
        if response and player.feed and player.feed.path:
            sources = player.files or [player.feed.path]
            if path := self._ask("Save results", "-results", {".csv": "CSV table", ".jsonl": "JSON Lines"}):
                self._start(path, functools.partial(save_results, path, response, sources, compared))
