"""After a trial: the person's rank, and which answers helped or misled."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from splitface_gui.lineup.search import best_first
from splitface_gui.lineup.trial import Trial
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.open_gallery import OpenGallery
from splitface_gui.ui.lineup.phrases import clue_text
from splitface_gui.ui.lineup.portraits import CaptionedImage, Portraits
from splitface_gui.ui.lineup.widgets import button, centred, headline, plain_list
from splitface_gui.ui.pictures import to_qimage

_ALTERED = "You saw their photo mirrored, cropped and relit, so that you remember the face and not the picture."
_ODDS = (
    "Each figure is how an answer changed the right person's odds."
    " An answer counts as misleading only if the model clearly reads the photo otherwise."
)


class TrialReveal(QWidget):
    def __init__(self, again: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__()
        self.title = headline()
        self.portraits = Portraits()
        self.portraits.marked = 1
        self.about = centred(role="muted")
        self.about.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # for a long name
        self.helped = plain_list()
        self.misled = plain_list()
        for widget in (self.helped, self.misled):
            widget.setWordWrap(True)
        self.again = button("Another face", again, primary=True)
        self.back = button("My record", back)
        effects = row(
            column(label("Helped", "heading"), self.helped), column(label("Misled", "heading"), self.misled), spacing=16
        )
        heading = row(self.title, self.back, self.again, grows=self.title)
        layout = column(heading, self.portraits, self.about, effects, label(_ODDS, "muted", wrap=True), margin=10)
        layout.setStretch(1, 1)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def show_trial(self, trial: Trial, opened: OpenGallery) -> None:
        names = opened.roster.names
        rank = trial.rank
        self.title.setText(f"Your answers ranked them {rank:,} of {len(names):,}")
        seen = "You saw another photo of them." if trial.other_photo else _ALTERED
        self.about.setText(f"The right person is {names[trial.target]}. {seen}")
        faces: list[CaptionedImage] = [
            (to_qimage(trial.face), "You saw"),
            (opened.portrait(trial.target), f"{rank:,}.  Right person"),
        ]
        ahead = [person for person in best_first(trial.interview.posterior.probs) if person != trial.target][: rank - 1]
        faces += [(opened.portrait(person), f"{place}.  {names[person]}") for place, person in enumerate(ahead[:3], 1)]
        self.portraits.show_faces(*faces)
        helped, misled = trial.helped_and_misled()
        for widget, effects, change in ((self.helped, helped, "better"), (self.misled, misled, "worse")):
            lines = [f"{clue_text(clue, names)}  ·  odds {max(r, 1 / r):.1f} times {change}" for clue, r in effects]
            widget.clear()
            widget.addItems(lines or ["None by much"])
