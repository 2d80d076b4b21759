import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from scripts.setup import environment, torch_build
from scripts.setup.platforms import Machine
from scripts.setup.torch_build import Card

NEW_CARD = Card(8.6, 580)


@pytest.fixture
def installs(monkeypatch):
    """The pip commands that an install would run on a system. None is run."""

    def commands_on(system, card, own_index=False, status=0):
        commands = []
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", system)
            patch.setattr(environment, "nvidia_card", lambda: card)
            patch.setattr(environment, "has_own_index", lambda _: own_index)
            patch.setattr(environment, "run", lambda *command: commands.append(command))
            patch.setattr(
                subprocess, "run", lambda words, **_: commands.append(words) or subprocess.CompletedProcess([], status)
            )
            environment.install()
        assert "--editable" in commands[-1] and "--index-url" not in commands[-1]
        return [" ".join(command) for command in commands]

    return commands_on


@pytest.mark.parametrize(
    ("system", "card", "build"),
    [
        ("linux", None, "cpu"),
        ("win32", NEW_CARD, "cu130"),
        ("win32", Card(12.0, 591), "cu130"),
        ("linux", Card(6.1, 580), "cu126"),
        ("win32", Card(7.0, 580), "cu126"),
        ("linux", Card(8.6, 550), "cu126"),
        ("linux", Card(12.0, 570), "cpu"),
        ("linux", Card(3.5, 470), "cpu"),
    ],
)
def test_torch_alone_comes_from_its_own_index_where_the_usual_build_is_wrong(installs, system, card, build):
    torch, _ = installs(system, card)
    assert torch.endswith(f"constraints.txt --no-deps --index-url https://download.pytorch.org/whl/{build} torch")
    assert len(installs(system, card, own_index=True)) == 1


@pytest.mark.parametrize(("system", "card"), [("linux", NEW_CARD), ("win32", None), ("darwin", None)])
def test_elsewhere_the_usual_build_is_right(installs, system, card):
    assert len(installs(system, card)) == 1


@pytest.mark.parametrize(
    ("listing", "card"),
    [
        (b"6.1, 580.65.06\r\n12.0, 580.65.06\r\n", Card(12.0, 580)),
        (b'Field "compute_cap" is not a valid field to query.', None),
    ],
)
def test_the_card_is_read_from_nvidia_smi(monkeypatch, listing, card):
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=listing))
    assert torch_build.nvidia_card() == card


def test_start_reaches_fetch_from_a_folder_without_a_download(monkeypatch, tmp_path):
    wanted = b"".join((environment.ROOT / name).read_bytes() for name in ("constraints.txt", "pyproject.toml"))
    (tmp_path / "installed").write_bytes(wanted)
    commands = []
    monkeypatch.setattr(environment, "_FOLDER", tmp_path)
    monkeypatch.setattr(environment, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(environment, "missing_libraries", lambda _: [])
    monkeypatch.setattr(environment, "run", lambda *command: commands.append(command[-2:]))
    monkeypatch.setitem(sys.modules, "setup.environment", environment)
    monkeypatch.setattr(sys, "argv", ["start.py", "models", "fetch", "--from", "stick"])
    with pytest.raises(SystemExit):
        runpy.run_path(str(environment.ROOT / "scripts" / "start.py"), run_name="__main__")
    assert commands == [("--from", "stick")]


def test_installing_the_package_leaves_a_users_torch_alone():
    assert '"torch>=' in (environment.ROOT / "pyproject.toml").read_text(encoding="utf-8")


def test_where_that_index_is_blocked_the_install_goes_on_and_says_so(installs, capsys):
    assert len(installs("linux", None, status=1)) == 2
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
def test_an_index_of_ones_own_is_found_in_variables_and_files(monkeypatch, tmp_path, variable, file, own):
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
def test_a_machine_with_no_wheels_is_told_so_before_anything_is_made(monkeypatch, tmp_path, machine, reason):
    monkeypatch.setattr(environment, "_FOLDER", tmp_path / ".venv")
    monkeypatch.setattr(environment, "this_machine", lambda: Machine(*machine))
    monkeypatch.setattr(environment, "create", lambda _: sys.exit("it began to install"))
    with pytest.raises(SystemExit, match=reason or "it began to install"):
        environment.prepare("offscreen")


def test_under_a_deep_checkout_the_environment_gets_a_short_path_of_its_own():
    deep = Path("/", "folder" * 12)
    assert environment.environment_folder(deep, long_paths=True) == deep / ".venv"
    assert environment.environment_folder(Path("/splitface"), long_paths=False) == Path("/splitface/.venv")
    moved = {environment.environment_folder(deep / name, long_paths=False) for name in "ab"}
    assert [folder.parent for folder in moved] == [Path.home() / ".splitface"] * 2


def test_the_environment_is_made_on_a_drive_with_no_symbolic_links(monkeypatch, tmp_path):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "symlink", refuse)
    environment.create(tmp_path / ".venv", with_pip=False)
    python = next(tmp_path.glob(".venv/*/python.exe"), tmp_path / ".venv/bin/python")
    prefix = subprocess.check_output([python, "-c", "import sys; print(sys.prefix)"], text=True)
    assert Path(prefix.strip()).samefile(tmp_path / ".venv")
