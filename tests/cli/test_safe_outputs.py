import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from splitface_gui import Reading
from splitface_gui.export.records import Result, results_file
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import MOVING_SAMPLE, SMILING_SAMPLE

FIXTURES = Path(__file__).parent.parent / "fixtures"
GALLERY = FIXTURES / "lineup" / "format-1.lineup"


@pytest.mark.parametrize("name", ["a.jpg", "photo-with-no-suffix", "renamed.csv"])
@pytest.mark.parametrize("original", [SMILING_SAMPLE, GALLERY, FIXTURES / "workspace-1.splitface"])
def test_a_table_never_replaces_a_file_of_another_kind(splitface, tmp_path, original, name):
    other = shutil.copy(original, tmp_path / name)
    status, _, error = splitface("predict", "--output", other, SMILING_SAMPLE)
    assert status == 2 and "not a table of results" in error and other.read_bytes() == original.read_bytes()


def test_the_output_never_overwrites_an_input_under_any_name(splitface, tmp_path):
    photo = shutil.copy(SMILING_SAMPLE, tmp_path / "a.jpg")
    os.link(photo, tmp_path / "same.csv")
    status, _, error = splitface("predict", photo, "--output", tmp_path / "same.csv")
    assert status == 2 and "overwrite the input" in error and photo.read_bytes() == SMILING_SAMPLE.read_bytes()


def test_exporting_a_gallery_never_replaces_another(splitface, tmp_path):
    first, second = (shutil.copy(GALLERY, tmp_path / name) for name in ("a.lineup", "b.lineup"))
    assert splitface("lineup", "export", first, second)[0] == 2 and second.read_bytes() == GALLERY.read_bytes()


def test_earlier_results_stay_unless_something_was_read(splitface, tmp_path):
    old = tmp_path / "old.csv"
    old.write_text("good results")
    assert splitface("predict", tmp_path / "mistyped.jpg", "--output", old)[0] == 1
    assert old.read_text() == "good results" and list(tmp_path.iterdir()) == [old]
    assert splitface("predict", SMILING_SAMPLE, "--output", old)[0] == 0 and "Smiling" in old.read_text()


@pytest.mark.parametrize(("ending", "kept"), [(KeyboardInterrupt, "row"), (OSError, "old")])
def test_a_cancelled_run_keeps_its_rows_and_a_failed_one_the_old_file(tmp_path, ending, kept):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(ending), results_file(tmp_path / "a.csv", lambda file: lambda r: file.write(r.source)) as write:
        write(Result("row", None, Reading(())))
        raise ending
    assert (tmp_path / "a.csv").read_text() == kept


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
