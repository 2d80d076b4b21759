"""The paper's experiments on the open gallery."""

from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QListWidget, QProgressBar, QWidget

from splitface_gui.lineup.experiments.figures import Extremes, Figure, basis, figures, shortfall
from splitface_gui.lineup.experiments.report import DATA, PAGE, write_report
from splitface_gui.lineup.experiments.results import Results, answers_missing, evaluate
from splitface_gui.ui.dialogs import ask_folder
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.drawings import plotted
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.page import GalleryPage
from splitface_gui.ui.lineup.people_list import PeopleList, PersonTile
from splitface_gui.ui.lineup.widgets import button, centred

_INTRODUCTION = "Tests how well comparisons find each person in this gallery, and which attributes tell people apart."


class EvaluatePage(GalleryPage):
    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self._figures: list[Figure] = []
        self.run, self.save = (
            button("Run the experiments", self._run_or_stop, primary=True),
            button("Save report…", self._save),
        )
        self.basis, self.caption, self.titles = label(wrap=True), label(role="muted", wrap=True), QListWidget()
        self.titles.setFrameShape(QListWidget.Shape.NoFrame)
        self.titles.setSpacing(3)
        self._bar = QProgressBar(textVisible=False)
        self._bar.hide()
        self.view: QWidget = QWidget()
        self._stage = column(self.view, self.caption, grows=self.view)
        body, heading = row(self.titles, self._stage), row(self.run, self.save, self.basis, grows=self.basis)
        body.setStretch(0, 1)
        body.setStretch(1, 5)
        self.setLayout(column(heading, self._bar, body, grows=body, margin=10))
        self.titles.currentRowChanged.connect(self._draw)
        self.job.progressed.connect(self._progress)
        self.job.busy_changed.connect(self._show_busy)
        self.job.succeeded.connect(self._finish)

    def show_gallery(self, opened: OpenGallery) -> None:
        self.job.cancel()
        self.results = None
        super().show_gallery(opened)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.results:
            self._draw()

    def refresh(self) -> None:
        self._figures, place = figures(self.results, self.attributes) if self.results else [], self.titles.currentRow()
        self.basis.setText(basis(self.results) if self.results else "")
        self.save.setEnabled(bool(self.results))
        self.titles.setVisible(bool(self.results))
        self.titles.clear()
        self.titles.addItems([figure.title for figure in self._figures])
        self.titles.setCurrentRow(max(place, 0))
        if not self._figures:
            self._draw()

    def _draw(self) -> None:
        view: QWidget
        if not (self._figures and (opened := self.opened) and self.titles.currentRow() >= 0):
            missing = answers_missing(self.opened.roster) if self.opened else 0
            source = (
                f"{shortfall(missing)} Until then they are simulated." if missing else "They use people's comparisons."
            )
            view = centred(f"{_INTRODUCTION}\n{source}", "muted")
            caption = ""
        else:
            _, caption, drawing = self._figures[self.titles.currentRow()]
            if isinstance(drawing, Extremes):
                ends = [end for pair in drawing.rows for end in pair]
                view = PeopleList(lines=2)
                view.show_people(
                    list(range(len(ends))),
                    lambda n: PersonTile(opened.portrait(ends[n].id), ends[n].name, [ends[n].attribute, ends[n].word]),
                )
            else:
                view = plotted(drawing)
        self._stage.replaceWidget(self.view, view)
        self.view.hide()
        self.view.deleteLater()
        self.view = view
        self.caption.setText(caption)

    def _run_or_stop(self) -> None:
        if self.job.busy:
            self.job.cancel()
        elif opened := self.opened:
            self.job.start(lambda progress: evaluate(opened.roster, progress=progress))

    def _progress(self, fraction: float) -> None:
        self._bar.setValue(round(100 * fraction))

    def _show_busy(self, busy: bool) -> None:
        self._bar.setValue(0)
        self._bar.setVisible(busy)
        self.run.setText("Stop" if busy else "Run the experiments")

    def _finish(self, outcome: Results | str) -> None:
        if isinstance(outcome, str):
            self.told.emit(outcome)
        else:
            self.results = outcome
            self.refresh()

    def _save(self) -> None:
        if (results := self.results) and (opened := self.opened) and (parent := ask_folder(self, "Save the report in")):
            folder, attributes = Path(parent, f"{opened.gallery.path.stem}-report"), self.attributes

            def write(_: object) -> str:
                write_report(folder, results, opened.gallery, attributes)
                return f"Saved {PAGE} and {DATA} in {folder}."

            self.job.start(write)
