import errno

import pytest

from splitface_gui.atomic import replacing
from splitface_gui.errors import describe


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path):
    target = tmp_path / "a.txt"
    target.write_text("old")
    with pytest.raises(OSError) as failure, replacing(target) as partial:
        partial.write_text("half of the n")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert describe(failure.value) == f"{target}: No space left on device"
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"
