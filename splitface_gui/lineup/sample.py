"""The sample gallery: 200 people who do not exist."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from splitface_gui.lineup.albums import Album, albums_in
from splitface_gui.places import data_folder
from splitface_gui.zoo.portraits import fetch_portraits


def sample_path() -> Path:
    return data_folder() / "lineup" / "Synthetic portraits.lineup"


def sample_albums(progress: Callable[[float], None]) -> list[Album]:
    """Download any portraits that are not cached, and name each person by their number."""
    albums = albums_in([fetch_portraits("all", progress)])
    return [replace(album, name=f"Portrait {album.name.split()[-1]}") for album in albums]
