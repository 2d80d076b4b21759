"""An open gallery with its search and its portraits, which all the pages share."""

import functools

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from splitface_gui.errors import SplitFaceError
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.portrait import decode_portrait
from splitface_gui.lineup.rescoring import scored_roster
from splitface_gui.lineup.search import LikelihoodSearch
from splitface_gui.ui.job import ProgressCallback
from splitface_gui.ui.pictures import to_qimage


class OpenGallery:
    """Make it in a job, because it can take a second, and longer for a gallery of format 1."""

    def __init__(self, gallery: Gallery, progress: ProgressCallback) -> None:
        self.gallery = gallery
        self.roster = scored_roster(gallery, progress)
        self.search = LikelihoodSearch.of(self.roster) if len(self.roster) else None
        self.portrait = functools.lru_cache(200)(self._load)
        self.thumbnail = functools.cache(self._thumbnail)

    def _load(self, person: int, reduction: int = 1) -> QImage:
        """This runs while painting, so a missing gallery or a damaged portrait gives an empty picture."""
        try:
            return to_qimage(decode_portrait(self.gallery.portrait(self.roster.ids[person]), reduction))
        except (SplitFaceError, OSError):
            return QImage()

    def _thumbnail(self, person: int, width: int) -> QImage:
        return self._load(person, 4).scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
