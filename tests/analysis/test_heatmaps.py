import dataclasses
import pickle

import numpy as np
import pytest
import torch
from PIL import Image

from splitface_gui import Analyzer, SplitFaceError, read_photo
from splitface_gui.analysis.heatmap import heatmap, map_scale, scaled_heatmap
from splitface_gui.model import devices
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE


@pytest.fixture(scope="module")
def face(analyzer, portrait):
    return analyzer.read(portrait).faces[0]


def peak(heat):
    return np.array(np.unravel_index(heat.argmax(), heat.shape))[::-1]


def eye_distances(face, heat, point):
    return np.linalg.norm(peak(heat) - face.points[point]) / np.linalg.norm(face.points[7] - face.points[10])


@pytest.mark.shipped_weights
@pytest.mark.parametrize("predictor", ["all", "FULL", "B12"])
def test_an_open_mouth_is_hottest_at_the_mouth(face, portrait, predictor):
    heat = face.heatmap("Mouth_Slightly_Open", predictor=predictor)
    assert heat.shape == portrait.shape[:2] and heat.dtype == np.float32 and eye_distances(face, heat, 18) < 0.5


@pytest.mark.shipped_weights
def test_a_smile_glows_at_the_mouth_and_not_in_the_hair(face):
    """The networks read this broad smile from the eyes and nose too, which is why it survives paint."""
    heat, (x, y) = face.heatmap("Smiling"), face.points[18].astype(int)
    assert heat[y - 10 : y + 10, x - 20 : x + 20].max() > 0.6 * heat.max() > 10 * heat[:85].max()


@pytest.mark.shipped_weights
def test_evidence_against_is_negative(face):
    heat = face.heatmap("Eyeglasses")
    assert -heat.min() > 3 * heat.max() and min(eye_distances(face, -heat, eye) for eye in (7, 10)) < 0.7


@pytest.mark.parametrize("kind", ["detail", "cam"])
def test_the_glow_leaves_what_is_painted(analyzer, portrait, face, kind):
    mask = np.indices(portrait.shape[:2])[0] >= face.points[14, 1] + 4
    heat = analyzer.read(portrait, mask).faces[0].heatmap("Smiling", kind)
    assert not heat[mask].any() and heat.max() > 0


def test_an_older_reading_and_a_copy_of_it_still_give_their_own_map(analyzer, portrait, face):
    older = analyzer.read(portrait).faces[0]
    analyzer.read(read_photo(STILL_SAMPLE)).faces[0].heatmap("Bangs")
    for each in (pickle.loads(pickle.dumps(older)), older):
        assert np.array_equal(each.heatmap("Bangs"), face.heatmap("Bangs"))


def test_the_gpu_path_gives_the_same_maps_from_one_forward_pass(face, portrait, monkeypatch):
    monkeypatch.setattr(devices, "choose_device", lambda _: "gpu")
    monkeypatch.setattr(devices, "GpuOrCpu", lambda folder, _, usual=devices.GpuOrCpu: usual(folder, "cpu"))
    monkeypatch.setattr(CpuRuntime, "predict", lambda *_: pytest.fail("the CPU ran the network again"))
    analyzer, layers_run = Analyzer(), []
    with torch.nn.modules.module.register_module_forward_hook(lambda layer, *_: layers_run.append(layer)):
        evidence = analyzer.read(portrait).faces[0].evidence
        smiling = evidence.attributes.index("Smiling")
        maps = {source: heatmap(evidence, smiling, source) for source in ("all", "FULL", "B12")}
    assert len(layers_run) == len(set(layers_run)) > 0
    for source, heat in maps.items():
        assert np.corrcoef(heat.ravel(), heatmap(face.evidence, smiling, source).ravel())[0, 1] > 0.95


def test_the_predictors_maps_share_one_scale(face):
    evidence, smiling = face.evidence, face.evidence.attributes.index("Smiling")
    raw, drawn = (
        np.array([np.abs(make(evidence, smiling, source, "cam")).max() for source in ("FULL", "B12", "UL12", "EP")])
        for make in (heatmap, scaled_heatmap)
    )
    assert drawn == pytest.approx((raw / map_scale(evidence, smiling, "cam")).clip(max=1)) and drawn.min() < 1


def test_making_a_map_leaves_the_evidence_unchanged(face):
    before = pickle.dumps(face.evidence)
    heatmap(face.evidence, 7)[:] = 0
    assert scaled_heatmap(face.evidence, 7).any() and pickle.dumps(face.evidence) == before


@pytest.mark.parametrize("kind", ["detail", "cam"])
def test_no_map_clips_and_weak_evidence_looks_weak_with_or_without_stored_scales(face, kind):
    unscaled = dataclasses.replace(face.evidence.calibration, map_scales={})
    for evidence in (face.evidence, dataclasses.replace(face.evidence, calibration=unscaled)):
        maps = [np.abs(scaled_heatmap(evidence, attribute, kind=kind)) for attribute in range(0, 40, 3)]
        assert all(each.max() <= 1 and (each > 0.99).mean() < 0.01 for each in maps)
        assert min(each.max() for each in maps) < 0.6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["smile"], "did you mean Smiling"),
        (["Bald", "fine"], "no kind"),
        (["Bald", "cam", "X"], "predictor"),
    ],
)
def test_wrong_names_name_the_cause(face, arguments, cause):
    with pytest.raises(SplitFaceError, match=cause):
        face.heatmap(*arguments)


@pytest.mark.shipped_weights
def test_predict_writes_a_picture_for_each_photo_and_attribute(splitface, tmp_path):
    words = "predict", SMILING_SAMPLE, SMILING_SAMPLE, "--heatmaps", tmp_path, "--attributes"
    assert splitface(*words, "Mouth_Slightly_Open, Bangs")[0] == 0 and len(list(tmp_path.iterdir())) == 4
    red, _, blue = np.asarray(Image.open(tmp_path / "eileen-collins-Mouth_Slightly_Open.png"), int)[:512].transpose(
        2, 0, 1
    )
    assert np.abs(peak(red - blue) - (224, 146)).max() < 30
    assert splitface(*words, "Smilling")[0] == 2
