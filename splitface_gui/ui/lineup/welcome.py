"""What the tab shows before a gallery is open."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.parts import button

_STEPS = {
    "1.  Build a gallery": "Choose a folder with a photo, or a subfolder of photos, for each person. The model rates"
    " 24 attributes of each face, so you can search at once. Use photos of people who have agreed to it.",
    "2.  Compare faces, if you like": "Whose nose is wider? Who looks older? People's answers overrule the model.",
    "3.  Search by description": "Think of someone, answer twenty questions or so, and watch the ranking narrow.",
}


class Welcome(QWidget):
    def __init__(self, new: Callable[[], None], open_gallery: Callable[[], None]) -> None:
        super().__init__()
        title = label("Find a face by comparing it with others", "heading")
        title.setStyleSheet("font-size: 24px")
        about = (
            "After Almudhahka, Nixon and Hare. It never matches a photo or a camera against the gallery,"
            " and nothing leaves this computer."
        )
        text = column(title, label(about, "muted", wrap=True))
        for heading, explanation in _STEPS.items():
            text.addSpacing(10)
            text.addWidget(label(heading, "heading"))
            text.addWidget(label(explanation, "muted", wrap=True))
        text.addSpacing(18)
        self.new, self.open = (
            button("New gallery from photos…", new, primary=True),
            button("Open a gallery…", open_gallery),
        )
        text.addLayout(row(self.new, self.open, None))
        middle = row(None, text, None)
        middle.setStretch(1, 2)
        self.setLayout(column(None, middle, None))
