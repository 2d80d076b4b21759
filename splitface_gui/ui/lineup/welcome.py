"""What the tab shows before a gallery is open."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import column, row
from splitface_gui.ui.lineup.widgets import button, centred_column, headline

_ABOUT = (
    "Describe someone in plain words, compare them with other faces, and watch the ranking narrow. It searches"
    " by description only, and never matches a photo or a camera against the gallery."
)
_SAMPLE = "Downloads 200 portraits of people who do not exist (49 MB, from GitHub)."
_OWN = (
    "Or choose a folder with a photo, or a subfolder of photos, for each person. Use photos of people who have agreed"
    " to it. They never leave this computer."
)


class Welcome(QWidget):
    def __init__(self, sample: Callable[[], None], new: Callable[[], None], open_gallery: Callable[[], None]) -> None:
        super().__init__()
        self.sample = button("Get a sample gallery", sample, primary=True)
        self.new = button("New gallery from photos…", new)
        self.open = button("Open a gallery…", open_gallery)
        text = column(
            column(headline("Find a face from a witness's memory"), label(_ABOUT, wrap=True)),
            column(row(self.sample, None), label(_SAMPLE, "muted", wrap=True)),
            column(row(self.new, self.open, None), label(_OWN, "muted", wrap=True)),
            spacing=24,
        )
        self.setLayout(centred_column(text))
