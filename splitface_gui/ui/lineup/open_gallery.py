"""An open gallery, as every page needs it."""

import functools

from PySide6.QtGui import QImage

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.rescoring import scored_roster
from splitface_gui.lineup.search import LikelihoodSearch
from splitface_gui.ui.job import ProgressCallback


class OpenGallery:
    """It can take a second to make, or longer for a gallery of format 1, so make it in a job."""

    def __init__(self, gallery: Gallery, progress: ProgressCallback) -> None:
        self.gallery = gallery
        self.roster = scored_roster(gallery, progress)
        self.search = LikelihoodSearch.of(self.roster) if len(self.roster) else None
        self._portraits = functools.lru_cache(200)(lambda person: QImage.fromData(gallery.portrait(person)))

    def portrait(self, person: int) -> QImage:
        """By the gallery's id. It is called while painting, so a gallery that has gone gives an empty picture."""
        try:
            return self._portraits(person)
        except SplitFaceError:
            return QImage()

    def portrait_of(self, row: int) -> QImage:
        """By the number in the roster."""
        return self.portrait(self.roster.ids[row])
