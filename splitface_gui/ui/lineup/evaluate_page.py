"""The page that runs the paper's experiments on the open gallery and shows their report."""

from pathlib import Path

from PySide6.QtWidgets import QTextBrowser

from splitface_gui.lineup.experiments.report import report_page, shortfall, write_report
from splitface_gui.lineup.experiments.results import Results, answers_missing, evaluate
from splitface_gui.ui.dialogs import ask_folder
from splitface_gui.ui.job import ProgressCallback
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.widgets import button, centred
from splitface_gui.ui.notice import JobBar

_INTRODUCTION = "Tests how well comparisons find each person in this gallery, and which attributes tell people apart."


class EvaluatePage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.run = button("Run the experiments", self._run, primary=True)
        self.save = button("Save report…", self._save)
        self.about = centred(role="muted")
        self.report = QTextBrowser(openLinks=False)
        self.report.setAccessibleName("Report")
        self.report.setStyleSheet("QTextBrowser { background: white; color: #1b2028; border: none; }")
        working = JobBar(self.job)
        working.text.setText("Running the experiments…")
        body = column(self.about, self.report)
        self.setLayout(column(row(self.run, self.save, None), working, body, grows=body, margin=10))
        self.job.succeeded.connect(self._show)
        self._show(None)

    def refresh(self) -> None:
        """Discard the report, which was of other people or other attributes."""
        self.job.cancel()
        missing = answers_missing(self.opened.roster) if self.opened else 0
        source = f"{shortfall(missing)} Until then they are simulated." if missing else "They use people's comparisons."
        self.about.setText(f"{_INTRODUCTION}\n{source}")
        self._show(None)

    def _run(self) -> None:
        def work(opened: OpenGallery, progress: ProgressCallback) -> tuple[Results, str]:
            results = evaluate(opened.roster, progress=progress)
            return results, report_page(results, opened.gallery, self.attributes)

        if opened := self.opened:
            self.job.start(lambda progress: work(opened, progress))

    def _show(self, outcome: tuple[Results, str] | None) -> None:
        self._outcome = outcome
        self.report.setHtml(outcome[1] if outcome else "")
        self.report.setVisible(bool(outcome))
        self.about.setVisible(not outcome)
        self.save.setEnabled(bool(outcome))

    def _save(self) -> None:
        if self._outcome and self.opened and (parent := ask_folder(self, "Save the report in")):
            folder = Path(parent, f"{self.opened.gallery.path.stem}-report")
            with self.reporting(f"Saved the report in {folder}."):
                write_report(folder, *self._outcome)
