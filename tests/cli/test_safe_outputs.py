import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from splitface_gui import Reading, SplitFaceError
from splitface_gui.export.records import Contents, Result, results_file
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE

FIXTURES = Path(__file__).parent.parent / "fixtures"
GALLERY = FIXTURES / "lineup" / "format-1.lineup"


@pytest.mark.parametrize("name", ["a.jpg", "photo-with-no-suffix", "renamed.csv"])
@pytest.mark.parametrize("original", [SMILING_SAMPLE, GALLERY, FIXTURES / "workspace-1.splitface"])
def test_a_table_never_replaces_a_file_of_another_kind(splitface, tmp_path, original, name):
    other = shutil.copy(original, tmp_path / name)
    status, _, error = splitface("predict", "--output", other, SMILING_SAMPLE)
    assert status == 2 and "not an earlier result" in error and other.read_bytes() == original.read_bytes()


def test_the_output_never_overwrites_an_input_under_any_name(splitface, tmp_path):
    photo = shutil.copy(SMILING_SAMPLE, tmp_path / "a.jpg")
    os.link(photo, tmp_path / "same.csv")
    status, _, error = splitface("predict", photo, "--output", tmp_path / "same.csv")
    assert status == 2 and "overwrite the input" in error and photo.read_bytes() == SMILING_SAMPLE.read_bytes()


def test_exporting_a_gallery_never_replaces_another(splitface, tmp_path):
    first, second = (shutil.copy(GALLERY, tmp_path / name) for name in ("a.lineup", "b.lineup"))
    assert splitface("lineup", "export", first, second)[0] == 2 and second.read_bytes() == GALLERY.read_bytes()


@pytest.mark.parametrize("kind", ["csv", "jsonl", "table"])
@pytest.mark.parametrize(
    "text",
    [
        "photo,Smiling\na.jpg,1\n",
        "source,frame,Smiling\n",
        '{"source": "a.jpg", "hat": 1}\n',
        "a.jpg: no face\nAsk Bo\n",
    ],
)
def test_a_users_labels_and_notes_are_never_replaced(splitface, tmp_path, text, kind):
    (labels := tmp_path / "labels.csv").write_text(text)
    status, _, error = splitface("predict", SMILING_SAMPLE, "--output", labels, "--format", kind)
    assert status == 2 and "not an earlier result" in error and labels.read_text() == text


@pytest.mark.parametrize("options", ["csv", "csv --inferred", "jsonl", "table"])
def test_earlier_results_are_replaced_only_if_something_was_read(splitface, tmp_path, options):
    output = "--output", tmp_path / "old", "--format", *options.split()
    assert splitface("predict", tmp_path / 'a "b".jpg', SMILING_SAMPLE, *output)[0] == 1
    earlier = (tmp_path / "old").read_text()
    assert splitface("predict", tmp_path / "mistyped.jpg", *output)[0] == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == [earlier]
    assert splitface("predict", SMILING_SAMPLE, *output)[0] == 0
    assert "Smiling" in (tmp_path / "old").read_text() != earlier


def test_results_are_kept_under_another_name_when_excel_holds_the_file(splitface, tmp_path, monkeypatch, analyzer):
    def refuse(source, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))

    (tmp_path / "a.csv").touch()
    (tmp_path / "a (new).csv").write_text("kept before")
    monkeypatch.setattr(Path, "replace", refuse)
    status, _, error = splitface("predict", SMILING_SAMPLE, "--output", tmp_path / "a.csv")
    assert status == 1 and "has it open" in error and "a (new) (2).csv" in error
    assert "Smiling" in (tmp_path / "a (new) (2).csv").read_text()
    assert (tmp_path / "a (new).csv").read_text() == "kept before"


def test_a_cancelled_run_keeps_its_rows(tmp_path):
    with pytest.raises(KeyboardInterrupt), results_file(tmp_path / "a.txt", Contents("live", ["Hat"])) as write:
        write(Result("a.jpg", None, Reading(())))
        raise KeyboardInterrupt
    assert (tmp_path / "a.txt").read_text() == "a.jpg: no face\n"


def test_a_full_disk_keeps_the_old_file_and_the_whole_rows_beside_it(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    failure = pytest.raises(SplitFaceError, match=r"No space.*a \(unfinished\)\.txt")
    with failure, results_file(tmp_path / "a.txt", Contents("live", ["Hat"])) as write:
        write(Result("a.jpg", None, Reading(())))
        with next(tmp_path.glob(".partial-*")).open("a") as file:
            file.write("half a r")
        raise OSError(errno.ENOSPC, "No space left on device")
    files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert files == {"a.txt": "old", "a (unfinished).txt": "a.jpg: no face\n"}


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT] * 5])
def test_ending_a_run_keeps_the_rows_so_far(analyzer, tmp_path, signals):
    command = [sys.executable, PACKAGE_PARENT / "main.py", "predict", *[MOVING_SAMPLE] * 20, "--output", "a.csv"]
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(file.stat().st_size > 3000 for file in tmp_path.iterdir()):
            time.sleep(0.02)
        for number in signals:
            process.send_signal(number)
            time.sleep(0.003)
    rows = (tmp_path / "a.csv").read_text().splitlines()
    assert process.returncode and len(rows) > 3 and len({row.count(",") for row in rows}) == 1
