import io
import json
import runpy
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import splitface_gui
from splitface_gui import SplitFaceError
from splitface_gui.face.presets import PARTIAL_FACES
from splitface_gui.model.committees import vote
from splitface_gui.model.sessions import session
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


def test_a_path_and_a_pil_image_read_as_the_array_does(analyzer, portrait, face):
    turned = Image.fromarray(portrait).transpose(Image.Transpose.ROTATE_90).convert("RGBA")
    turned.getexif()[0x0112] = 6
    pixels = turned.tobytes()
    for frame in SMILING_SAMPLE, str(SMILING_SAMPLE), turned:
        assert analyzer.read(frame).faces[0].attributes == face.attributes
    assert turned.tobytes() == pixels
    with pytest.raises(SplitFaceError, match=r"missing\.jpg"):
        analyzer.read("missing.jpg")


@pytest.mark.parametrize(("drop", "dropped"), [("EP", {"EP"}), ("EP, NS", {"EP", "NS"}), ("", set())])
def test_drop_takes_a_string(analyzer, portrait, drop, dropped):
    segments = analyzer.read(portrait, drop=drop).faces[0].segments
    assert {name for name, visible in segments.items() if not visible} == dropped


@pytest.mark.parametrize("kept", PARTIAL_FACES)
def test_a_partial_face_keeps_its_own_segment(analyzer, portrait, face, kept):
    segments = analyzer.read(portrait, face.partial_mask(kept)).faces[0].segments
    assert segments[kept]
    assert not segments[{"U": "B12", "L": "R12", "R": "L12"}[kept[0]]]


@pytest.mark.shipped_weights
def test_a_sweep_starts_at_the_reading_and_ends_hidden(analyzer, face):
    fractions, scores = analyzer.sweep(face, "left")
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert scores["Smiling"][0] == pytest.approx(face.attributes["Smiling"].score)
    assert scores["Smiling"][-1] < 0.8


def test_a_crop_is_its_segments_box(face):
    height, width, _ = face.crop("EP").shape
    assert width > 1.5 * height
    assert face.crop("FULL").shape == (200, 160, 3)


def test_wrong_names_list_the_right_ones(analyzer, face):
    for ask, right in (face.crop, "EP"), (face.partial_mask, "U12"), (lambda side: analyzer.sweep(face, side), "top"):
        with pytest.raises(SplitFaceError, match=right):
            ask("mouth")


def test_rows_are_plain_values(analyzer, portrait):
    rows = json.loads(json.dumps(analyzer.read(np.hstack([portrait, portrait])).rows()))
    assert len(rows) == 2 * 46
    assert list(rows[0]) == ["face", "attribute", "score", "present", "reliable", "seen"]


def test_drawing_shows_heat_and_judgements_only_when_asked(analyzer, portrait, face):
    reading = analyzer.read(portrait, face.partial_mask("U12"))
    plain = reading.draw(portrait)
    assert plain.dtype == np.uint8
    assert not np.array_equal(plain, reading.draw(portrait, judgemental=True))
    assert not np.array_equal(plain, reading.draw(portrait, heatmap="Eyeglasses"))
    assert np.array_equal(Image.open(io.BytesIO(reading._repr_png_())), reading.draw())
    assert face._repr_png_().startswith(b"\x89PNG")
    assert analyzer.read(portrait[:40, :40]).draw().size
    with pytest.raises(SplitFaceError, match="size"):
        reading.draw(portrait[:100])


def test_the_module_reads_a_batch_as_the_api_does_and_has_gradients(analyzer, face):
    import torch

    faces = face, analyzer.read(STILL_SAMPLE, drop="EP,B12").faces[0]
    inputs = {name: torch.from_numpy(np.concatenate([each.inputs()[name] for each in faces])) for name in face.inputs()}
    module = analyzer.module().requires_grad_(False)
    scores, logits = module(**inputs | {"faces": inputs["faces"].requires_grad_()})
    assert logits.shape == (2, 16, 46)
    # Against floats it must agree closely. The 8-bit graphs, which `read` uses, agree on average.
    evidence = [each.evidence for each in faces]
    visible = np.stack([each.visible for each in evidence])
    floats = TorchRuntime(module.network, face.evidence.architecture, "cpu").predict(
        np.stack([each.image for each in evidence]), np.stack([each.detected.boxes for each in evidence]), visible
    )
    voted = vote("weighted", np.stack([each.logits for each in floats]), visible, face.evidence.calibration)
    assert scores.detach().numpy() == pytest.approx(voted.scores, abs=0.01)
    assert np.abs(scores.detach().numpy() - [each.scores for each in evidence]).mean() < 0.015
    scores[0, module.attributes.index("Smiling")].backward()
    assert inputs["faces"].grad[0].any()


@pytest.mark.parametrize("model", ["live", "ordinary"])
def test_the_onnx_file_answers_as_the_api_does_on_another_photo(splitface, tmp_path, model):
    assert splitface("models", "export", model, "--output", tmp_path / "photo.jpg")[0] == 2
    assert splitface("models", "export", model, "--output", tmp_path / "model.onnx")[0] == 0
    exported = session((tmp_path / "model.onnx").read_bytes())
    face = splitface_gui.Analyzer(model, device="cpu").read(STILL_SAMPLE, drop="EP").faces[0]
    names = json.loads(exported.get_modelmeta().custom_metadata_map["attributes"])
    scores = exported.run(["scores"], face.inputs())[0][0]
    errors = np.abs(scores - [face.attributes[name].score for name in names])
    # One network has no committee to average out its 8-bit rounding.
    assert errors.mean() < 0.015 and errors.max() < (0.15 if model == "ordinary" else 0.1)


def test_the_example_goes_from_a_photo_to_a_figure(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["degradation.py", str(SMILING_SAMPLE), str(tmp_path / "figure.svg")])
    axes = runpy.run_path(str(ROOT / "examples" / "degradation.py"))["axes"]
    assert [line.get_label() for line in axes.lines] == ["live", "ordinary"]
    assert "ordinary" in (tmp_path / "figure.svg").read_text()


def test_the_version_is_the_projects():
    assert splitface_gui.__version__ == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
