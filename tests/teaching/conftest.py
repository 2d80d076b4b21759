import shutil

import pytest

from splitface_gui.cli.main import main
from tests.teaching.marked import dot, folder_of


@pytest.fixture(scope="session")
def folders(tmp_path_factory, analyzer):
    root = tmp_path_factory.mktemp("examples")
    return folder_of(root / "with", range(6), dot), folder_of(root / "without", range(6, 12))


@pytest.fixture(scope="session")
def taught_home(tmp_path_factory, folders):
    folder = tmp_path_factory.mktemp("taught")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPLITFACE_HOME", str(folder))
        assert main(["teach", "Dot", *map(str, folders)]) == 0
    return folder


@pytest.fixture
def taught(taught_home, home):
    """The user has taught “Dot”."""
    shutil.copytree(taught_home, home, dirs_exist_ok=True)
