"""The trainer, in a process of its own."""

import contextlib
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal

from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.training.progress import STOP_FILE

_STOPPED = 130


class Trainer(QObject):
    ended = Signal(str)  # the cause of a failure, or nothing

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process = QProcess(self)
        self._output = Path()
        self.stopping = False
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self._process.setWorkingDirectory(str(PACKAGE_PARENT))  # so that it runs this very copy, installed or not
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(self._failed)

    @property
    def running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, data: Path, output: Path, options: list[str]) -> None:
        self._output = output
        self.stopping = False
        command = ["-m", "splitface_gui", "train", str(data), "--output", str(output), *options]
        self._process.start(sys.executable, command)

    def stop(self) -> None:
        """Call again while it runs: a trainer that is only starting removes the file."""
        if self.running:
            self.stopping = True
            with contextlib.suppress(OSError):  # the folder may not be there yet
                (self._output / STOP_FILE).touch()

    def shut_down(self) -> None:
        """A step that takes longer than the wait is killed, which loses the steps since the last checkpoint."""
        self.blockSignals(True)
        self.stop()
        if self.running and not self._process.waitForFinished(8000):
            self._process.kill()
            self._process.waitForFinished()

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(f"The trainer could not start: {self._process.errorString()}")

    def _finished(self, code: int, status: QProcess.ExitStatus) -> None:
        last_line = bytes(self._process.readAll().data()).decode(errors="replace").strip().rpartition("\n")[2]
        if status == QProcess.ExitStatus.CrashExit:
            self.ended.emit("The trainer was killed, perhaps for want of memory.")
        else:
            self.ended.emit("" if code in (0, _STOPPED) else last_line.removeprefix("splitface: "))
