"""Where SplitFace keeps things: what it ships, and the user's cache, data and settings."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
PACKAGE_PARENT = _PACKAGE.parent
# A wheel carries the shipped folders inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "resources").is_dir() else PACKAGE_PARENT

RESOURCES = _SHIPPED / "resources"
SHIPPED_ZOO = _SHIPPED / "model_zoo"


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("SPLITFACE_HOME")
    return Path(home) / name if home else usual


def cache_folder() -> Path:
    """The folder for what can be made again: downloads, built graphs and aligned faces."""
    usual = _folder("cache", platformdirs.user_cache_path("splitface", appauthor=False))
    return Path(os.environ.get("SPLITFACE_CACHE") or usual)


def data_folder() -> Path:
    """The folder for what the user made, such as trained models."""
    return _folder("data", platformdirs.user_data_path("splitface", appauthor=False))


def settings_folder() -> Path:
    return _folder("settings", platformdirs.user_config_path("splitface", appauthor=False))
