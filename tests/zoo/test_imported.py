import json
import pickle
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper

from splitface_gui import Analyzer, SplitFaceError
from splitface_gui.model.imported import ImportedRuntime
from splitface_gui.places import PACKAGE_PARENT
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.zoo.models import Conventions, model_names, open_model, user_zoo

FIXTURE = Path(__file__).parent.parent / "fixtures" / "model-2"


def save_means(path, shape=(1, 3, 32, 24), last="Identity", kind=TensorProto.FLOAT, outputs=("y",), **saving):
    """A model whose three outputs are 8 × (each channel's mean - 0.4)."""
    numbers = {"middle": np.full(1, 0.4, np.float32), "gain": np.full(1, 8, np.float32)}
    nodes = [
        helper.make_node("Cast", ["x"], ["floats"], to=TensorProto.FLOAT),
        helper.make_node("ReduceMean", ["floats"], ["means"], axes=[2, 3], keepdims=0),
        helper.make_node("Sub", ["means", "middle"], ["centred"]),
        helper.make_node("Mul", ["centred", "gain"], ["logits"]),
        helper.make_node(last, ["logits"], ["y"]),
    ]
    graph = helper.make_graph(
        nodes,
        "means",
        [helper.make_tensor_value_info("x", kind, shape)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(array, name) for name, array in numbers.items()],
    )
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), path, **saving)
    return path


def expected(face, mean=0, std=1):
    pixels = (face.inputs()["faces"][0] / 255 - mean) / std
    return 1 / (1 + np.exp(-8 * (pixels.mean(axis=(0, 1)) - 0.4)))


def scores(face):
    return [answer.score for answer in face.attributes.values()]


def mouth_brightness(pixels):
    return 20 * (pixels[:, :, 140:165, 70:108].mean(axis=(1, 2, 3)) - 0.5)


@pytest.fixture
def mine(splitface, tmp_path):
    file = save_means(tmp_path / "mine.onnx")
    assert splitface("models", "import", file, "--attributes", "Smiling, Green,Blue")[0] == 0
    file.unlink()
    return "mine"


@pytest.mark.parametrize(
    ("saving", "options"),
    [
        ({}, ()),
        ({"shape": ("n", 3, "h", "w")}, ()),
        ({"shape": (4, 3, 64, 64)}, ()),
        ({"kind": TensorProto.FLOAT16}, ()),
        ({"last": "Sigmoid"}, ("--output-kind", "probabilities")),
        ({"save_as_external_data": True, "size_threshold": 0, "location": "beside.data"}, ()),
    ],
)
def test_it_gets_the_aligned_face_as_rgb_with_hidden_pixels_grey(splitface, portrait, tmp_path, saving, options):
    (tmp_path / "source").mkdir()
    file = save_means(tmp_path / "source" / "mine.onnx", **saving)
    assert splitface("models", "import", file, "--attributes", "R,G,B", *options)[0] == 0
    shutil.rmtree(file.parent)
    analyzer = Analyzer("mine")
    (whole,) = analyzer.read(portrait).faces
    (half,) = analyzer.read(portrait, whole.partial_mask("L12")).faces
    assert (half.crop("FULL")[:, 95:] == 128).all() and half.crop("FULL").shape == (218, 178, 3)
    for face in (whole, half):
        assert list(face.attributes) == ["R", "G", "B"] and scores(face) == pytest.approx(expected(face), abs=0.005)


def test_mean_and_std_are_applied_to_each_channel(splitface, portrait, tmp_path):
    options = ("--attributes", "R,G,B", "--name", "other", "--mean", "0.1,0.2,0.3", "--std", "0.9,0.6,0.3")
    assert splitface("models", "import", save_means(tmp_path / "mine.onnx"), *options)[0] == 0
    (face,) = Analyzer("other").read(portrait).faces
    assert scores(face) == pytest.approx(expected(face, (0.1, 0.2, 0.3), (0.9, 0.6, 0.3)), abs=0.005)


@pytest.mark.parametrize(
    ("saving", "options", "cause"),
    [
        ({}, ("--attributes", "A,B"), "which is 2, but it gives 3"),
        ({}, ("--attributes", "CelebA"), "which is 40, but it gives 3"),
        ({}, ("--attributes", "A,,B"), "needs a name"),
        ({}, ("--attributes", "A,B,a"), "named twice"),
        ({"shape": (1, 32, 32, 3)}, (), "looks like NHWC"),
        ({"shape": (1, 1, 32, 32)}, (), "must be RGB"),
        ({"kind": TensorProto.UINT8}, (), "must be floats"),
        ({"outputs": ("y", "means")}, (), "one output, but it has 2 (y, means)"),
        ({"last": "Sigmoid"}, (), "--output-kind probabilities"),
        ({"last": "Unheard"}, (), "cannot load"),
        ({"last": "Sqrt"}, ("--mean", "1,1,1"), "NaN"),
        ({}, ("--output-kind", "probabilities", "--mean", "1,1,1"), "not probabilities"),
        ({}, ("--std", "1,0,1"), "above zero"),
        ({}, ("--mean", "0.5"), "three numbers"),
        ({}, ("--mean", "nan,0,0"), "finite"),
        ({}, ("--name", "Live"), "is taken"),
        ({}, ("--name", "../up"), "cannot name a model"),
    ],
)
def test_a_mismatch_is_named_and_nothing_is_written(splitface, tmp_path, saving, options, cause):
    file = save_means(tmp_path / "mine.onnx", **saving)
    status, _, error = splitface("models", "import", file, "--attributes", "R,G,B", *options)
    assert status and cause in error and not user_zoo().exists()


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 a checkpoint", b"\x08\x08\x3a\xff\x01cut"])
def test_a_file_that_is_no_onnx_is_refused(splitface, tmp_path, content):
    (tmp_path / "mine.onnx").write_bytes(content)
    status, _, error = splitface("models", "import", tmp_path / "mine.onnx", "--attributes", "A")
    assert status == 1 and "mine.onnx: it is not an ONNX file" in error


def test_missing_weights_beside_the_file_are_named(splitface, tmp_path):
    file = save_means(tmp_path / "mine.onnx", save_as_external_data=True, size_threshold=0, location="beside.data")
    (tmp_path / "beside.data").unlink()
    status, _, error = splitface("models", "import", file, "--attributes", "R,G,B")
    assert status == 1 and "beside.data" in error


def test_a_second_import_replaces_nothing(splitface, mine, tmp_path):
    status, _, error = splitface("models", "import", save_means(tmp_path / "mine.onnx"), "--attributes", "A,B,C")
    assert status == 1 and "--name" in error and open_model(mine).attributes == ("Smiling", "Green", "Blue")


def test_it_works_wherever_a_model_does(splitface, mine, own_photos, portrait, tmp_path):
    assert mine in model_names() and splitface("models", "verify", mine)[1] == "mine: ok\n"
    maps = ("--heatmaps", tmp_path / "maps", "--attributes", "Green")
    status, lines, _ = splitface("predict", SMILING_SAMPLE, "--model", mine, "--format", "jsonl", *maps)
    line = json.loads(lines)
    assert status == 0 and line["model"] == mine and line["version"] and list((tmp_path / "maps").iterdir())

    analyzer = Analyzer(mine, committee="nsa-product")
    reading = pickle.loads(pickle.dumps(analyzer.read(portrait)))
    (face,) = reading.faces
    assert line["faces"][0]["attributes"]["Green"]["score"] == pytest.approx(face.attributes["Green"].score, abs=1e-3)
    assert analyzer.sweep(face)[1]["Green"][-1] == pytest.approx(1 / (1 + np.exp(-8 * (128 / 255 - 0.4))), abs=1e-3)
    assert (reading.draw(heatmap="Green") != reading.draw()).any()

    options = ("--model", "live", "--model", mine, "--limit", 2, "--condition", "bar", "--output", tmp_path)
    assert splitface("evaluate", own_photos, *options)[0] == 0
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "mine less live" in report and "mine: an imported model" in report and "patches, for mine" in report
    assert "predictors of mine" not in report and "committees of mine" not in report


def test_what_needs_its_layers_says_so(splitface, mine, own_photos, tmp_path):
    for command in (
        ("teach", "Dot", own_photos / "0.jpg", own_photos / "1.jpg", "--model", mine),
        ("models", "export", mine, "--output", tmp_path / "again.onnx"),
        ("train", own_photos, "--start-from", mine, "--output", tmp_path / "trained"),
        ("train", own_photos, "--start-from", mine, "--keep-attributes", "--output", tmp_path / "trained"),
    ):
        status, _, error = splitface(*command)
        assert status and "mine is an imported model" in error


def test_its_map_is_hot_only_where_it_looks(portrait):
    (face,) = Analyzer(lambda pixels: -np.abs(mouth_brightness(pixels)), attributes=["Grey"]).read(portrait).faces
    heat = face.heatmap("Grey")  # a grey patch over the mouth raises the score, so the mouth speaks against it
    y, x = np.unravel_index(heat.argmin(), heat.shape)
    eyes = np.linalg.norm(face.points[7] - face.points[10])
    assert np.linalg.norm(face.points[18] - (x, y)) < 0.7 * eyes
    assert np.abs(heat[: round(face.points[1, 1])]).max() < 0.05 * -heat.min()
    assert not face.heatmap("Grey", predictor="EP").any()


def test_it_cannot_tell_only_near_the_middle(portrait):
    names = ["Smiling", "Eyeglasses", "Bald", "Black_Hair"]
    analyzer = Analyzer(lambda pixels: [[1.5, -np.inf, 0.3, -1.5]] * len(pixels), attributes=names)
    (face,) = analyzer.read(portrait, analyzer.read(portrait).faces[0].partial_mask("U12")).faces
    assert [answer.reliable for answer in face.attributes.values()] == [True, True, False, True]
    assert not face.attributes["Smiling"].seen and face.attributes["Eyeglasses"].score == pytest.approx(0, abs=1e-6)


def test_a_torch_module_runs_in_eval_mode_and_is_left_as_it_was(portrait):
    module = torch.nn.Sequential(torch.nn.BatchNorm2d(3), torch.nn.AdaptiveAvgPool2d(1), torch.nn.Dropout()).double()
    (face,) = Analyzer(module, attributes="R,G,B").read(portrait).faces
    means = face.inputs()["faces"][0].mean(axis=(0, 1)) / 255
    assert scores(face) == pytest.approx(1 / (1 + np.exp(-means)), abs=1e-3)
    assert all(layer.training for layer in module.modules()) and not module[0].running_mean.any()


@pytest.mark.parametrize(
    ("model", "attributes", "cause"),
    [
        (mouth_brightness, None, "needs attributes="),
        ("live", ["Smiling"], "has its own"),
        (mouth_brightness, ["A", "B"], "which is 2"),
        (lambda pixels: {"A": 1}, ["A"], "not a dict"),
        (torch.nn.Linear(5, 1), ["A"], r"fails on a sample of the shape \(2, 3, 218, 178\)"),
    ],
)
def test_a_callable_that_does_not_fit_is_refused_at_once(model, attributes, cause):
    with pytest.raises(SplitFaceError, match=cause):
        Analyzer(model, attributes=attributes)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=4), st.integers(1, 3))
def test_probabilities_come_back_as_the_scores(probs, count):
    conventions = Conventions((2, 2), output_kind="probabilities")
    runtime = ImportedRuntime(lambda pixels: np.tile(probs, (len(pixels), 1)).squeeze(), probs, conventions)
    logits = runtime.logits(np.zeros((count, 218, 178, 3), np.uint8))
    assert 1 / (1 + np.exp(-logits)) == pytest.approx(np.tile(probs, (count, 1)), abs=1e-5)


def test_model_format_2_opens_whole(portrait):
    assert open_model(FIXTURE).conventions == ((24, 32), (0.1, 0.2, 0.3), (0.9, 0.6, 0.3), "probabilities")
    (face,) = Analyzer(FIXTURE).read(portrait).faces
    assert list(face.attributes) == ["Red", "Green", "Blue"]
    assert scores(face) == pytest.approx(expected(face, (0.1, 0.2, 0.3), (0.9, 0.6, 0.3)), abs=0.005)


@pytest.mark.parametrize(("file", "old", "new"), [("model.onnx", b"gain", b"gone"), ("model.json", b"0.9, ", b"")])
def test_a_damaged_folder_is_named(tmp_path, file, old, new):
    path = shutil.copytree(FIXTURE, tmp_path / "copy") / file
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(SplitFaceError, match="damaged"):
        Analyzer(path.parent)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_manuals_example_scores_alike_as_a_module_and_imported(splitface, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "argv", ["own_model.py", str(SMILING_SAMPLE), str(tmp_path / "mine.onnx")])
    runpy.run_path(str(PACKAGE_PARENT / "examples" / "own_model.py"))
    score = float(capsys.readouterr().out)
    assert splitface("models", "import", tmp_path / "mine.onnx", "--attributes", "Smiling,Eyeglasses")[0] == 0
    assert Analyzer("mine").read(SMILING_SAMPLE).faces[0].attributes["Smiling"].score == pytest.approx(score, abs=1e-5)
