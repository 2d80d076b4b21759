"""The gallery that was open last."""

import json
import logging
from pathlib import Path

from splitface_gui.atomic import write_text
from splitface_gui.errors import describe
from splitface_gui.places import settings_folder

FORMAT = 1
log = logging.getLogger(__name__)


def _path() -> Path:
    return settings_folder() / "lineup.json"


def last_gallery() -> Path | None:
    """Return None if there is no note of a gallery, the note is damaged, or the gallery no longer exists."""
    try:
        path = Path(json.loads(_path().read_bytes())["gallery"])
        return path if path.is_file() else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def remember_gallery(path: Path) -> None:
    try:
        write_text(_path(), json.dumps({"format": FORMAT, "gallery": str(path.absolute())}) + "\n")
    except OSError as error:
        log.warning("The gallery will not reopen by itself (%s).", describe(error))
