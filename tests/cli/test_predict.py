import csv
import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from splitface_gui import __version__
from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.export.video import VideoWriter
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_jsonl_has_the_released_keys_and_pythons_numbers(splitface, analyzer, portrait):
    status, output, _ = splitface("predict", SMILING_SAMPLE, "--format", "jsonl", "--device", "cpu")
    (line,) = lines(output)
    (face,) = line["faces"]
    assert status == 0 and line.keys() >= {"source", "frame", "time", "error", "faces"}
    assert (len(face["box"]), len(face["points"]), len(face["segments"]), face["id"]) == (4, 21, 14, 0)
    for name, answer in analyzer.read(portrait).faces[0].attributes.items():
        given = face["attributes"][name]
        assert given.pop("predictors") == pytest.approx(answer.predictors, abs=1e-4)
        assert given == {
            "score": pytest.approx(answer.score, abs=1e-4),
            "present": answer.present,
            "reliable": answer.reliable,
            "seen": answer.seen,
            "reason": answer.reason,
        }


def test_jsonl_names_the_model_the_troubles_and_the_reasons(splitface, tmp_path, portrait):
    Image.fromarray(portrait).convert("L").save(tmp_path / "grey.png")
    (line,) = lines(splitface("predict", tmp_path / "grey.png", "--format", "jsonl")[1])
    (face,) = line["faces"]
    assert (line["model"], line["version"]) == ("live", __version__) and "no colour" in face["troubles"]
    reasons = [answer["reason"] for answer in face["attributes"].values() if not answer["reliable"]]
    assert reasons and all(reasons)


def test_only_the_table_hides_judgemental_attributes(splitface):
    def shows(*options):
        return "Attractive" in splitface("predict", SMILING_SAMPLE, *options)[1]

    assert not shows()
    assert shows("--show-judgemental") and shows("--format", "csv") and shows("--format", "jsonl")


def test_a_mask_of_any_size_and_drop_take_segments_away(splitface, tmp_path):
    Image.fromarray((np.arange(64)[:, None] >= 20).repeat(9, axis=1)).save(tmp_path / "mask.png")
    output = splitface(
        "predict",
        SMILING_SAMPLE,
        "--mask",
        tmp_path / "mask.png",
        "--drop",
        "ep,NS",
        "--committee",
        "hrp",
        "--format",
        "jsonl",
    )[1]
    (face,) = lines(output)[0]["faces"]
    assert [face["segments"][name] for name in ("B12", "EP", "NS", "U12")] == [False, False, False, True]
    assert len(face["attributes"]["Smiling"]["predictors"]) == 1


def test_a_bad_file_costs_its_own_row_and_never_the_batch(splitface, tmp_path):
    (tmp_path / "1 empty.jpg").touch()
    (tmp_path / "2 text.png").write_text("hello\n" * 200)
    (tmp_path / "3 cut.jpg").write_bytes(SMILING_SAMPLE.read_bytes()[:9000])
    Image.new("RGB", (40, 40)).save(tmp_path / "4 blank.png")
    shutil.copy(SMILING_SAMPLE, tmp_path / "5 good.png")
    status, output, errors = splitface("predict", tmp_path, tmp_path / "6 gone.jpg", "--format", "jsonl")
    causes = ["is empty", "not a picture", "damaged", None, None, "No such file"]
    assert status == 1 and len(errors.splitlines()) == 4 and "Traceback" not in errors
    for line, cause in zip(lines(output), causes, strict=True):
        assert line["error"] is None if cause is None else cause in line["error"] and line["source"] in line["error"]
        assert len(line["faces"]) == ("good" in line["source"])


def test_every_frame_gets_a_row_with_its_true_time(splitface, tmp_path, portrait):
    with VideoWriter(tmp_path / "a.mp4") as video:
        for image, time in ((portrait, 0), (portrait, 0.01), (portrait * 0, 0.3), (portrait, 0.35)):
            video.write(image, time)
    splitface("predict", tmp_path / "a.mp4", "--output", tmp_path / "a.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert [(row["frame"], float(row["time"]), row["id"]) for row in rows] == [
        ("0", 0, "0"),
        ("1", 0.01, "0"),
        ("2", 0.3, ""),
        ("3", 0.35, "0"),
    ]


def test_a_name_like_a_formula_stays_text(splitface, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SMILING_SAMPLE, "=1+1, é.jpg")
    assert (
        next(csv.DictReader(io.StringIO(splitface("predict", "=1+1, é.jpg", "--format", "csv")[1])))["source"]
        == "'=1+1, é.jpg"
    )


@pytest.mark.parametrize("words", [[], [SMILING_SAMPLE, "--drop", "XX"], [SMILING_SAMPLE, "--committee", "best"]])
def test_wrong_usage_exits_with_two(splitface, words):
    assert splitface("predict", *words)[0] == 2


def test_an_unexpected_exception_costs_one_file_and_not_the_batch(splitface, monkeypatch):
    def answer(classifier, faces, *rest, usual=AttributeClassifier.answer):
        return 1 / 0 if faces[0].detected.landmarks.box[1] > 100 else usual(classifier, faces, *rest)

    monkeypatch.setattr(AttributeClassifier, "answer", answer)
    status, output, _ = splitface("predict", STILL_SAMPLE, SMILING_SAMPLE, "--format", "jsonl")
    failed, read = map(json.loads, output.splitlines())
    assert status == 1 and "ZeroDivisionError" in failed["error"] and read["faces"]
