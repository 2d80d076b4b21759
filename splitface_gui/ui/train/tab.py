"""Train a model, watch it learn, read its report and take it to Explore."""

from pathlib import Path

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QTabWidget, QTextBrowser, QWidget

from splitface_gui.analysis.reader import Reader
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.evaluate import REPORT_FILE, evaluate
from splitface_gui.training.progress import CHECKPOINT_FILE, read_progress
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.job import Job, Progress
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, holding, row
from splitface_gui.ui.notice import JobBar
from splitface_gui.ui.train.curves import Curves
from splitface_gui.ui.train.form import Form
from splitface_gui.ui.train.trainer import Trainer
from splitface_gui.zoo.models import is_model, name_of

_REPORT_PHOTOS = 300


class TrainTab(QWidget):
    """The run's folder is the only state, so a run that was stopped on another day resumes too."""

    model_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.form, self.curves, self.report = Form(), Curves(), QTextBrowser(openLinks=False)
        self.report.setStyleSheet("QTextBrowser { background: white; color: #1b2028; border: none; }")
        self.trainer, self.evaluation = Trainer(self), Job(self)
        self.state, self.error = label(wrap=True), label(role="warning", wrap=True)
        self._bar, self._shown_report = QProgressBar(maximum=1000, textVisible=False), ""
        self.start, self.stop = (
            push_button("Start", self._start),
            push_button("Stop", self._stop, "Save a checkpoint and stop"),
        )
        self.start.setProperty("primary", True)
        self.use = push_button("Use in Explore", lambda: self.model_chosen.emit(name_of(self.form.output())))
        self.evaluate = push_button(
            "Make the report", self._evaluate, f"Measure it on up to {_REPORT_PHOTOS} test photos"
        )
        self._browser = push_button(
            "Open the report in a browser", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._report_path()))
        )
        evaluating = JobBar(self.evaluation)
        evaluating.text.setText("Evaluating")

        self._pages = QTabWidget(documentMode=True)
        self._pages.tabBar().setDrawBase(False)
        self._pages.addTab(self.curves, "Curves")
        self._pages.addTab(self.report, "Report")
        controls = (
            row(self.start, self.stop),
            self._bar,
            self.state,
            self.error,
            evaluating,
            None,
            self.evaluate,
            self._browser,
            self.use,
        )
        side = holding(column(self.form, column(*controls), margin=14, spacing=18))
        side.setFixedWidth(21 * self.fontMetrics().height())
        self.setLayout(row(side, self._pages, grows=self._pages, spacing=0))

        self._polling = QTimer(self, interval=700)
        self._polling.timeout.connect(self._refresh)
        self.form.changed.connect(self._refresh)
        self.trainer.ended.connect(self._ended)
        self.evaluation.failed.connect(self.error.setText)
        self.evaluation.busy_changed.connect(self._refresh)
        self._refresh()

    def shut_down(self) -> None:
        self._polling.stop()
        self.trainer.shut_down()
        self.evaluation.shut_down()

    def _report_path(self) -> Path:
        return self.form.output() / REPORT_FILE

    def _start(self) -> None:
        if data := self.form.data_path():
            self.error.clear()
            self.trainer.start(data, self.form.preset.currentText(), self.form.minutes.value(), self.form.output())
            self._polling.start()
            self._pages.setCurrentWidget(self.curves)
            self._refresh()

    def _stop(self) -> None:
        self.trainer.stop()
        self._refresh()

    def _ended(self, failure: str) -> None:
        self._polling.stop()
        self.error.setText(failure)
        self._refresh()
        if is_model(self.form.output()):
            self._evaluate()

    def _evaluate(self) -> None:
        data, output = self.form.data_path(), self.form.output()

        def work(progress: Progress) -> None:
            if data:
                evaluate(Reader(output, "auto"), [load_dataset(data)], output, limit=_REPORT_PHOTOS, progress=progress)

        self.evaluation.start(work)

    def _refresh(self) -> None:
        output, running, has_data = self.form.output(), self.trainer.running, self.form.data_path() is not None
        lines, done, resumes = read_progress(output), is_model(output), (output / CHECKPOINT_FILE).exists()
        phase, share = (lines[-1]["phase"], lines[-1]["share"]) if lines else ("starting", 0)
        if running and self.trainer.stopping:
            self.trainer.stop()
            self.state.setText("Saving a checkpoint…")
        elif running:
            self.state.setText(f"{phase.capitalize()}, {share:.0%}")
        elif done:
            self.state.setText(f"{output.name} is trained. Give another name to train another.")
        else:
            self.state.setText(
                f"Stopped in {phase}, at {share:.0%}." if resumes else "" if has_data else "Choose a data set to begin."
            )
        self.curves.show_progress(lines)
        self._bar.setValue(round(1000 * share))
        self.form.setEnabled(not running and not self.evaluation.busy)
        self.start.setText("Resume" if resumes and not running else "Start")
        self.start.setEnabled(has_data and not running and not done)
        self.stop.setEnabled(running and not self.trainer.stopping)
        self.use.setEnabled(done)
        self.evaluate.setEnabled(done and has_data and not self.evaluation.busy)
        self._show_report()

    def _show_report(self) -> None:
        path = self._report_path()
        page = path.read_text(encoding="utf-8") if path.is_file() else ""
        self._browser.setEnabled(bool(page))
        self._pages.setTabEnabled(1, bool(page))
        if page != self._shown_report:
            self._shown_report = page
            self.report.setHtml(page)
            self._pages.setCurrentWidget(self.report if page else self.curves)
