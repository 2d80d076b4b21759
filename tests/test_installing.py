import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent.parent / "scripts"


@pytest.fixture
def environment(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    return importlib.import_module("environment")


@pytest.fixture
def installs(environment, monkeypatch):
    """The pip commands that an install would run on a system. None is run."""

    def commands_on(system, nvidia, own_index=False, status=0):
        commands = []
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", system)
            patch.setattr(environment, "has_nvidia_card", lambda: nvidia)
            patch.setattr(environment, "has_own_index", lambda _: own_index)
            patch.setattr(environment, "run", lambda *command: commands.append(command))
            patch.setattr(
                subprocess, "run", lambda words, **_: commands.append(words) or subprocess.CompletedProcess([], status)
            )
            environment.install()
        assert "--editable" in commands[-1] and "--index-url" not in commands[-1]
        return [" ".join(command) for command in commands]

    return commands_on


@pytest.mark.parametrize(("system", "nvidia", "build"), [("linux", False, "cpu"), ("win32", True, "cu130")])
def test_torch_alone_comes_from_its_own_index_where_the_usual_build_is_wrong(installs, system, nvidia, build):
    torch, _ = installs(system, nvidia)
    assert torch.endswith(f"constraints.txt --no-deps --index-url https://download.pytorch.org/whl/{build} torch")
    assert len(installs(system, nvidia, own_index=True)) == 1


@pytest.mark.parametrize(("system", "nvidia"), [("linux", True), ("win32", False), ("darwin", False)])
def test_elsewhere_the_usual_build_is_right(installs, system, nvidia):
    assert len(installs(system, nvidia)) == 1


def test_where_that_index_is_blocked_the_install_goes_on_and_says_so(installs, capsys):
    assert len(installs("linux", False, status=1)) == 2
    assert "3 GB larger" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("variable", "file", "own"),
    [
        ("PIP_TIMEOUT", "", False),
        ("PIP_INDEX_URL", "", True),
        ("PIP_FIND_LINKS", "", True),
        ("PIP_TIMEOUT", "[install]\nextra_index_url =\n  wheels\n  more\n", True),
    ],
)
def test_an_index_of_ones_own_is_found_in_variables_and_files(environment, monkeypatch, tmp_path, variable, file, own):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    (tmp_path / "pip.conf").write_text(file)
    # With the null device for its file, pip reads none of the machine's.
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf") if file else os.devnull)
    monkeypatch.setenv(variable, "1")
    assert environment.has_own_index(sys.executable) == own


@pytest.mark.parametrize(
    ("machine", "reason"),
    [
        (("linux", "x86_64", "2.36", "3.11"), None),
        (("darwin", "arm64", "14", "3.14"), None),
        (("win32", "win-amd64", "", "3.13"), None),
        (("linux", "x86_64", "2.9", "3.11"), "glibc 2.34"),
        (("linux", "x86_64", "", "3.11"), "glibc 2.34"),
        (("darwin", "arm64", "13.6", "3.12"), "macOS 14"),
        (("darwin", "x86_64", "15.1", "3.12"), "no build for Intel Macs"),
        (("win32", "win-arm64", "", "3.12"), "Windows on x86-64"),
        (("linux", "x86_64", "2.41", "3.15"), "Python 3.11 to 3.14, and this is 3.15"),
        (("darwin", "arm64", "15.0", "3.9"), "Python 3.11 to 3.14, and this is 3.9"),
    ],
)
def test_a_machine_with_no_wheels_is_told_so_before_anything_is_made(
    environment, monkeypatch, tmp_path, machine, reason
):
    monkeypatch.setattr(environment, "_FOLDER", tmp_path / ".venv")
    monkeypatch.setattr(environment, "this_machine", lambda: sys.modules["platforms"].Machine(*machine))
    monkeypatch.setattr(environment, "create", lambda _: sys.exit("it began to install"))
    with pytest.raises(SystemExit, match=reason or "it began to install"):
        environment.prepare("offscreen")


def test_under_a_deep_checkout_the_environment_gets_a_short_path_of_its_own(environment):
    deep = Path("/", "folder" * 12)
    assert environment.environment_folder(deep, long_paths=True) == deep / ".venv"
    assert environment.environment_folder(Path("/splitface"), long_paths=False) == Path("/splitface/.venv")
    moved = {environment.environment_folder(deep / name, long_paths=False) for name in "ab"}
    assert [folder.parent for folder in moved] == [Path.home() / ".splitface"] * 2


def test_the_environment_is_made_on_a_drive_with_no_symbolic_links(environment, monkeypatch, tmp_path):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "symlink", refuse)
    environment.create(tmp_path / ".venv", with_pip=False)
    python = next(tmp_path.glob(".venv/*/python.exe"), tmp_path / ".venv/bin/python")
    prefix = subprocess.check_output([python, "-c", "import sys; print(sys.prefix)"], text=True)
    assert Path(prefix.strip()).samefile(tmp_path / ".venv")
