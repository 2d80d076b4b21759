"""Train a model, watch it learn, read its report and take it to Explore."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QScrollArea, QTabWidget, QTextBrowser, QWidget

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.datasets.splits import ALL
from splitface_gui.evaluation.evaluate import REPORT_FILE, evaluate
from splitface_gui.training.progress import CHECKPOINT_FILE, read_progress
from splitface_gui.ui.actions import push_button
from splitface_gui.ui.job import Job, ProgressCallback
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import as_widget, column, row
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
        self.form = Form()
        self.curves = Curves()
        self.report = QTextBrowser(openLinks=False)
        self.report.setStyleSheet("QTextBrowser { background: white; color: #1b2028; border: none; }")
        self.trainer = Trainer(self)
        self.evaluation = Job(self)
        self.state = label(wrap=True)
        self.error = label(role="warning", wrap=True)
        self.notes = label(role="warning", wrap=True)
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._shown_report = ""
        self.start = push_button("Start", self._start)
        self.start.setProperty("primary", True)
        self.stop = push_button("Stop", self._stop, "Stop after this step, with a checkpoint to resume from")
        self.use = push_button("Use in Explore", lambda: self.model_chosen.emit(name_of(self.form.output())))
        self.evaluate = push_button(
            "Make the report", self._evaluate, f"Measure it on up to {_REPORT_PHOTOS} test photos"
        )
        self._browser = push_button(
            "Open in a browser", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._report_path()))
        )
        evaluating = JobBar(self.evaluation)
        evaluating.text.setText("Evaluating")

        self._pages = QTabWidget(documentMode=True)
        self._pages.tabBar().setDrawBase(False)
        self._pages.addTab(self.curves, "Curves")
        self._pages.addTab(self.report, "Report")
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scrolled.setWidget(self.form)
        controls = column(row(self.start, self.stop), self._bar, self.state, margin=12)
        side = as_widget(column(scrolled, controls, grows=scrolled, spacing=0))
        side.setFixedWidth(20 * self.fontMetrics().height())
        below = column(self.notes, self.error, evaluating, row(None, self.evaluate, self._browser, self.use), margin=10)
        results = column(self._pages, below, grows=self._pages, spacing=0)
        self.setLayout(row(side, results, grows=results, spacing=0))

        self._polling = QTimer(self, interval=700)
        self._polling.timeout.connect(self._refresh)
        self.form.changed.connect(self._refresh)
        self.trainer.ended.connect(self._ended)
        self.evaluation.failed.connect(self._failed)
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
            self.trainer.start(data, self.form.output(), self.form.options())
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
            self.form.list_models()
            self._evaluate()

    def _failed(self, cause: str) -> None:
        self.error.setText(cause)
        self._refresh()

    def _evaluate(self) -> None:
        data = self.form.data_path()
        output = self.form.output()

        def work(progress: ProgressCallback) -> None:
            if data:
                dataset = load_dataset(data)
                split = "test" if len(dataset.splits["test"]) else ALL  # the report then says what that is worth
                evaluate(AttributeClassifier(output, "auto"), [dataset], output, split, _REPORT_PHOTOS, progress)

        self.evaluation.start(work)

    def _refresh(self) -> None:
        output = self.form.output()
        running = self.trainer.running
        has_data = self.form.data_path() is not None
        lines = read_progress(output)
        done = is_model(output)
        resumes = (output / CHECKPOINT_FILE).exists()
        phase, share = (lines[-1]["phase"], lines[-1]["share"]) if lines else ("starting", 0)
        if running and self.trainer.stopping:
            self.trainer.stop()
            self.state.setText("Stopping…")
        elif running:
            self.state.setText(f"{phase.capitalize()}, {share:.0%}")
        elif done:
            self.state.setText(f"{output.name} is trained. Give another name to train another.")
        else:
            self.state.setText(
                f"Stopped in {phase}, at {share:.0%}." if resumes else "" if has_data else "Choose a data set to begin."
            )
        self.notes.setText("\n".join(dict.fromkeys(line["note"] for line in lines if "note" in line)))
        for message in (self.notes, self.error):
            message.setVisible(bool(message.text()))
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
