"""Everything that Explore saves."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from splitface_gui.analysis.comparison import Comparison
from splitface_gui.errors import SplitFaceError, WouldOverwriteError, describe
from splitface_gui.export.outputs import check_not_input
from splitface_gui.sources.feeds import VideoFeed
from splitface_gui.ui import dialogs
from splitface_gui.ui.actions import action
from splitface_gui.ui.explore.figure import draw_figure
from splitface_gui.ui.explore.painted_batch import painted_results, save_mask, save_results
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.explore.recorder import Drawing, Recorder
from splitface_gui.ui.explore.scene import Scene, scene_as_read, scene_of
from splitface_gui.ui.explore.slide import draw_slide
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.ui.notice import JobBar, Notice
from splitface_gui.ui.pictures import to_array
from splitface_gui.ui.saving import PICTURES, save_picture
from splitface_gui.workspace.requests import Response
from splitface_gui.workspace.session import Session
from splitface_gui.workspace.workspace_file import SUFFIX, Saved, save_workspace

_MP4 = {".mp4": "MP4 video"}


def _write_video(
    path: Path, source: Path, like: Response, style: Scene, names: list[str], progress: ProgressCallback
) -> None:
    from splitface_gui.export.video import VideoWriter

    with VideoWriter(path) as video:
        for result, placements in painted_results(like, [source], progress):
            if result.frame is None:
                raise SplitFaceError(result.error)
            faces = {slot: face.evidence for slot, face in zip(placements, result.reading.faces, strict=True)}
            slot = style.slot if style.slot in faces else next(iter(faces), None)
            scene = replace(
                style, image=result.frame.image, faces=faces, slot=slot, paint=like.request.paint.placed(placements)
            )
            video.write(
                to_array(draw_figure(scene, Comparison(names, scene.chosen) if scene.chosen else None)),
                result.frame.time or 0,
            )


class Exports(QObject):
    def __init__(self, tab: QWidget, session: Session, player: Player, notice: Notice) -> None:
        super().__init__(tab)
        self._player = player
        self._tab, self._session, self._notice = tab, session, notice
        self.job, self.recorder = Job(self), Recorder(self)
        self.bar = JobBar(self.job)
        self.bar.setContentsMargins(8, 4, 8, 4)
        self.slide = action(tab, "Save slide…", self._save_slide, "Ctrl+Shift+S")
        self.figure = action(tab, "Save figure…", self._save_figure, "Ctrl+E")
        self.copy = action(tab, "Copy figure", self._copy_figure, "Ctrl+Shift+C")
        self.record = action(tab, "Record…", self._record, "Ctrl+R")
        self.video = action(tab, "Export annotated video…", self._save_video)
        self.results = action(tab, "Export results as CSV or JSON Lines…", self._save_results)
        self.mask = action(tab, "Save mask…", self._save_mask)
        self.workspace = action(tab, "Save workspace…", self._save_workspace, "Ctrl+S")
        self.stop = action(tab, "● Stop recording", self.recorder.stop)
        self.menu = [
            self.slide,
            self.figure,
            self.copy,
            None,
            self.record,
            self.video,
            self.results,
            None,
            self.mask,
            self.workspace,
        ]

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
        feed, read, recording = self._player.feed, self._session.response is not None, self.recorder.job.busy
        for each in (self.figure, self.copy, self.mask):
            each.setEnabled(read)
        self.slide.setEnabled(self._session.evidence is not None)
        self.video.setEnabled(read and isinstance(feed, VideoFeed) and not self.job.busy)
        self.results.setEnabled(read and bool(feed and feed.path) and not self.job.busy)
        self.record.setEnabled(read or recording)
        self.record.setText("Stop recording" if recording else "Record…")
        self.stop.setVisible(recording)
        if recording and (response := self._session.response):
            self.recorder.add(self._drawing(response))

    def _drawing(self, response: Response, ratio: int = 1) -> Drawing:
        session = self._session
        scene = scene_as_read(session, response)
        return functools.partial(draw_figure, scene, session.comparison, ratio)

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

    def _save_picture(self, title: str, ending: str, picture: QImage) -> None:
        self._write(self._ask(title, ending, PICTURES), functools.partial(save_picture, picture))

    def _save_figure(self) -> None:
        if response := self._session.response:
            self._save_picture("Save figure", "-figure", self._drawing(response, 2)())

    def _save_slide(self) -> None:
        session = self._session
        if session.response and (scores := session.comparison):
            scene = scene_as_read(session, session.response)
            self._save_picture("Save slide", "-slide", draw_slide(scene, scores, scores.highlights(session.featured)))

    def _copy_figure(self) -> None:
        if response := self._session.response:
            QApplication.clipboard().setImage(self._drawing(response, 2)())
            self._notice.say("The figure is on the clipboard.", briefly=True)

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
        session, response, feed = self._session, self._session.response, self._player.feed
        if response and feed and feed.path:
            style, names = (
                replace(scene_of(session, feed.first.image), highlight=None),
                session.attributes,
            )
            if path := self._ask("Export annotated video", "-annotated", _MP4):
                self._start(path, functools.partial(_write_video, path, feed.path, response, style, names))

    def _save_results(self) -> None:
        response, player = self._session.response, self._player
        if response and player.feed and player.feed.path:
            sources = player.files or [player.feed.path]
            if path := self._ask("Export results", "-results", {".csv": "CSV table", ".jsonl": "JSON Lines"}):
                self._start(path, functools.partial(save_results, path, response, sources))
