"""After a trial: the person's rank, and which answers helped or misled."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from splitface_gui.lineup.interview import WORTH_SAYING
from splitface_gui.lineup.search import best_first
from splitface_gui.lineup.trial import Trial
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.parts import button, headline, plain_list
from splitface_gui.ui.lineup.phrases import told
from splitface_gui.ui.lineup.portraits import Face, Portraits
from splitface_gui.ui.pictures import to_qimage


class TrialReveal(QWidget):
    def __init__(self, again: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__()
        self.title = headline()
        self.portraits = Portraits()
        self.helped = plain_list()
        self.misled = plain_list()
        self.again = button("Another face", again, primary=True)
        self.back = button("My record", back)
        note = "Each figure is how far an answer moved the odds. Where one misled, the mistake may be the model's."
        effects = row(
            column(label("Helped", "heading"), self.helped), column(label("Misled", "heading"), self.misled), spacing=16
        )
        heading = row(self.title, self.back, self.again, grows=self.title)
        layout = column(heading, self.portraits, effects, label(note, "muted", wrap=True), margin=10)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_trial(self, trial: Trial, opened: OpenGallery) -> None:
        names = opened.roster.names
        rank = trial.rank
        self.title.setText(f"Your answers ranked them {rank:,} of {len(names):,}")
        faces: list[Face] = [
            (to_qimage(trial.face), "You saw"),
            (opened.portrait_of(trial.person), f"{rank:,}.  {names[trial.person]}"),
        ]
        ahead = [person for person in best_first(trial.interview.belief.chances) if person != trial.person][: rank - 1]
        faces += [
            (opened.portrait_of(person), f"{place}.  {names[person]}") for place, person in enumerate(ahead[:3], 1)
        ]
        self.portraits.show_faces(*faces)
        effects = trial.effects()
        helped = [f"× {factor:.1f}   {told(clue, names)}" for clue, factor in effects if factor >= WORTH_SAYING]
        misled = [f"÷ {1 / factor:.1f}   {told(clue, names)}" for clue, factor in effects if 1 / factor >= WORTH_SAYING]
        for lines, widget in ((helped, self.helped), (misled[::-1], self.misled)):
            widget.clear()
            widget.addItems(lines or ["None by much"])
