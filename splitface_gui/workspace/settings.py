"""What the window remembers between runs."""

import json
import logging
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from splitface_gui import atomic
from splitface_gui.errors import describe
from splitface_gui.places import settings_folder

FORMAT = 2  # 1 lacks `compare` and `lesson_done`
RANGES = {"heatmap_opacity": (10, 100), "brush": (6, 160)}
log = logging.getLogger(__name__)


def _path() -> Path:
    return settings_folder() / "settings.json"


@dataclass(frozen=True)
class Settings:
    theme: str = "system"
    show_judgemental: bool = False
    show_heatmap: bool = False
    heatmap_opacity: int = 75  # percent
    brush: int = 48  # its width on screen
    compare: bool = True
    lesson_done: bool = False  # or skipped

    def save_changes(self, since: "Settings") -> None:
        """Only what differs from `since` is written, so that one window does not revert another's settings."""
        changes = {name: value for name, value in asdict(self).items() if value != getattr(since, name)}
        try:
            if changes:
                merged = asdict(load_settings()) | changes
                atomic.write_text(_path(), json.dumps({"format": FORMAT, **merged}, indent=2) + "\n")
        except OSError as error:
            log.warning("The settings could not be saved (%s).", describe(error))


def load_settings() -> Settings:
    """Settings that are missing or make no sense take their defaults: they must never keep the window shut."""
    defaults = Settings()
    try:
        stored = dict(json.loads(_path().read_bytes()))
    except FileNotFoundError:
        return defaults
    except (OSError, ValueError, TypeError) as error:
        log.warning("%s could not be read, so the defaults apply (%s).", _path(), describe(error))
        return defaults
    usable = {name: stored[name] for name, usual in asdict(defaults).items() if type(stored.get(name)) is type(usual)}
    absurd = {name for name, (low, high) in RANGES.items() if not low <= usable.get(name, low) <= high}
    return replace(defaults, **{name: value for name, value in usable.items() if name not in absurd})
