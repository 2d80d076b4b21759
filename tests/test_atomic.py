import errno
import os
from pathlib import Path

import pytest

from splitface_gui.atomic import replacing, write_text
from splitface_gui.errors import describe
from splitface_gui.places import data_folder


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path):
    target = tmp_path / "a.txt"
    target.write_text("old")
    with pytest.raises(OSError) as failure, replacing(target) as partial:
        partial.write_text("half of the n")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert describe(failure.value) == f"{target}: No space left on device"
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"


def test_a_locked_file_in_our_own_folders_leaves_no_copy(monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError):
        write_text(data_folder() / "faces.examples", "private")
    assert not list(data_folder().iterdir())


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes and links")
def test_a_pipe_and_a_link_are_written_through_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with replacing(tmp_path / "pipe") as place:
        assert place.is_fifo()
    (tmp_path / "link").symlink_to(tmp_path / "file")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "file").read_text() == "new"
