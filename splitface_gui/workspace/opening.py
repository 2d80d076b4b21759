"""From what the user named, dropped or picked to a feed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from splitface_gui.errors import SplitFaceError
from splitface_gui.sources.feeds import Feed, open_feed
from splitface_gui.sources.files import sources_in
from splitface_gui.sources.live import Camera, is_url, refuse_mistyped_url
from splitface_gui.workspace.workspace import Workspace
from splitface_gui.workspace.workspace_file import SUFFIX, load_workspace


class Opened(NamedTuple):
    feed: Feed | None  # none for a workspace that was saved on a camera or a stream
    files: list[Path]  # to step through, if there are several
    workspace: Workspace | None = None
    trouble: str = ""


def open_sources(sources: Sequence[str] | Camera) -> Opened:
    """A camera, a URL, a workspace, or files and folders, of which the first that can be read is shown."""
    if isinstance(sources, Camera):
        return Opened(open_feed(sources), [])
    refuse_mistyped_url(sources[0])
    if is_url(sources[0]):
        return Opened(open_feed(sources[0]), [])
    if sources[0].lower().endswith(SUFFIX):
        saved = load_workspace(Path(sources[0]))
        try:
            return Opened(open_feed(str(saved.source), saved.time) if saved.source else None, [], saved.workspace)
        except SplitFaceError as error:
            return Opened(None, [], saved.workspace, f"{error}. The workspace's paint is on the picture that was open.")
    files = [Path(name) for name in sources_in(sources)]
    errors: list[SplitFaceError] = []
    for file in files:
        try:
            return Opened(
                open_feed(str(file)), files if len(files) > 1 else [], trouble=str(errors[0]) if errors else ""
            )
        except SplitFaceError as error:
            errors.append(error)
    raise errors[0]
