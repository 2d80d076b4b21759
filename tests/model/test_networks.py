"""One contract for the architectures and both runtimes."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from splitface_gui import SplitFaceError
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model import devices
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.backward import Backward, saved_layers
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.graphs import predictor_graphs
from splitface_gui.model.inputs import PREDICTORS, full_input, segment_inputs
from splitface_gui.model.int8 import measuring_ranges
from splitface_gui.model.layers import forward_hooks
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.model.weights import load_network
from splitface_gui.zoo.models import open_model

B12, EP = SEGMENTS.index("B12"), PREDICTORS.index("EP")


@pytest.fixture(scope="module")
def inputs(analyzer, portrait):
    evidence = analyzer.read(portrait).faces[0].evidence
    return evidence.image[None], evidence.detected.boxes[None], np.ones((1, 14), bool)


@pytest.fixture(scope="module", params=["live", "slim", "paper"])
def built(request, inputs):
    torch.manual_seed(0)
    architecture = ARCHITECTURES[request.param]
    network = architecture.network(5)
    arguments = [
        torch.tensor(part)
        for part in (
            full_input(inputs[0][0], architecture.full_size)[None],
            segment_inputs(inputs[0][0], inputs[1][0], architecture.segment_side),
            inputs[2],
        )
    ]
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1  # one pass gives each layer a sensible scale
    with torch.no_grad():
        network.train()(*arguments)
        floats = TorchRuntime(network, architecture, "cpu")
        with measuring_ranges(network) as ranges:
            floats.predict(*inputs)
        return (
            network,
            network(*arguments)[0].numpy(),
            TorchRuntime(network, architecture, "cpu", ranges),
            CpuRuntime(predictor_graphs(network, ranges, architecture), architecture),
            architecture,
            ranges,
        )


@pytest.fixture(params=[2, 3], ids=["torch", "int8"])
def runtime(request, built):
    return built[request.param]


def test_the_paper_network_has_table_ones_parameters():
    assert sum(parameter.numel() for parameter in ARCHITECTURES["paper"].network(40).parameters()) == 26_071_776


def test_each_runtime_gives_what_the_trained_network_gives(built, runtime, inputs):
    errors = np.abs(runtime.predict(*inputs)[0].logits - built[1])
    assert errors.mean() < (0.05 if isinstance(runtime, TorchRuntime) else 0.2) * built[1].std()


def test_a_maps_mean_plus_the_bias_is_the_logit(built, runtime, inputs):
    (prediction,), network = runtime.predict(*inputs), built[0]
    assert prediction.full_map.mean(axis=(1, 2)) + network.full_head.bias.detach().numpy() == pytest.approx(
        prediction.logits[0], abs=1e-4
    )
    biases = network.segment_head.weights()[1].detach().numpy()
    assert prediction.segment_maps.mean(axis=(2, 3)) + biases == pytest.approx(prediction.logits[2:], abs=1e-4)


def autograd_products(built, inputs, predictor, attribute):
    """Gradient × activation by autograd, and the bytes for the backward graph, from a pass that both agree on.

    The saved layers' outputs are rounded up to their 8-bit grid, with a straight-through gradient. Rounding up leaves
    each ReLU open or closed as it was.
    """
    network, architecture, ranges = built[0], built[4], built[5]
    trunk = network.full_trunk if predictor == 0 else network.segment_trunks[(EP - 2) % len(network.segment_trunks)]
    layers = saved_layers(trunk, architecture.detail_layers[predictor > 0])
    steps = {layer: ranges[name][1] / 255 for name, layer in network.named_modules() if layer in layers}
    outputs, saved = {}, {}

    def round_up(layer, _, output):
        levels = (output.detach() / steps[layer]).ceil().clamp(max=255)
        saved[layer] = levels[0].permute(1, 2, 0).byte().numpy()
        outputs[layer] = (output - output.detach()) + levels * steps[layer]
        return outputs[layer]

    with forward_hooks(layers, round_up):
        if predictor == 0:
            branch = network.full(torch.tensor(full_input(inputs[0][0], architecture.full_size)[None]))
        else:
            crop = segment_inputs(inputs[0][0], inputs[1][0, [EP - 2]], architecture.segment_side)
            branch = network.segments(torch.tensor(crop), torch.tensor([EP - 2]))
    (gradient,) = torch.autograd.grad(branch.logits[0, attribute], outputs[layers[0]])
    return (gradient * outputs[layers[0]])[0].permute(1, 2, 0).detach().numpy(), [saved[layer] for layer in layers]


def relative_error(given, expected):
    return np.linalg.norm(given.astype(float) - expected) / np.linalg.norm(expected.astype(float))


def test_the_backward_graph_is_autograds_gradient(built, inputs, monkeypatch):
    """With float products it is exact. With its own 8-bit ones, it is off by their rounding."""
    monkeypatch.setattr(Backward, "_matmul", lambda graph, gradient, weight: graph.node("MatMul", gradient, weight))
    in_floats = CpuRuntime(predictor_graphs(built[0], built[5], built[4]), built[4])
    for predictor in 0, EP:
        expected, saved = autograd_products(built, inputs, predictor, 3)
        assert relative_error(in_floats.gradient_times_activation(predictor, saved, 3), expected) < 1e-4
        assert relative_error(built[3].gradient_times_activation(predictor, saved, 3), expected) < 0.1


def test_both_runtimes_hand_back_the_same_activations(built, inputs):
    faces = np.concatenate([inputs[0], inputs[0][:, :, ::-1]])
    visible = np.arange(14) % [[2], [3]] == 0
    by_torch, by_int8 = (runtime.predict(faces, inputs[1].repeat(2, axis=0), visible) for runtime in built[2:4])
    for ours, theirs, flags in zip(by_torch, by_int8, visible, strict=True):
        assert ours.activations.keys() == theirs.activations.keys() == {0, *(flags.nonzero()[0] + 2)}
        for predictor, layers in ours.activations.items():
            expected = theirs.activations[predictor]
            assert [(each.shape, each.dtype) for each in layers] == [(each.shape, each.dtype) for each in expected]
            assert relative_error(layers[0], expected[0]) < 0.25


@pytest.mark.parametrize("visible", [np.arange(14) % 3 == 0, np.zeros(14, bool)], ids=["some", "none"])
def test_the_visible_crops_alone_give_the_same_logits_as_all(built, inputs, visible):
    network, architecture = built[0], built[4]
    full = torch.tensor(full_input(inputs[0][0], architecture.full_size)[None])
    crops = torch.tensor(segment_inputs(inputs[0][0], inputs[1][0], architecture.segment_side))
    flags = torch.tensor(visible)
    with torch.no_grad():
        sparse, dense = (network(full, each, flags[None]) for each in (crops[flags], crops))
    assert torch.allclose(sparse, dense, atol=1e-4) and not dense[0, 2:][~flags].any()


def test_a_segment_sees_only_its_own_pixels(runtime, inputs):
    faces, boxes, visible = inputs
    left, top, right, bottom = boxes[0, EP - 2]
    changed = 255 - faces
    changed[:, top:bottom, left:right] = faces[:, top:bottom, left:right]
    before, after = (runtime.predict(each, boxes, visible)[0].logits for each in (faces, changed))
    assert after[EP] == pytest.approx(before[EP], abs=1e-3) and np.abs(after[0] - before[0]).max() > 0.01


def test_a_dropped_segment_gives_gp_nothing(runtime, inputs):
    faces, boxes, visible = inputs[0], inputs[1], np.arange(14)[None] != B12
    moved = boxes.copy()
    moved[0, B12] = 0, 0, 50, 50
    assert np.array_equal(
        runtime.predict(faces, boxes, visible)[0].logits, runtime.predict(faces, moved, visible)[0].logits
    )
    assert np.isfinite(runtime.predict(faces, boxes, ~inputs[2])[0].logits).all()


@pytest.mark.shipped_weights
def test_the_shipped_model_scores_alike_in_int8_and_in_floats(inputs):
    model = open_model("live")
    runtimes = CpuRuntime.of(model), TorchRuntime(load_network(model), ARCHITECTURES[model.architecture], "cpu")
    integers, floats = (sigmoid(runtime.predict(*inputs)[0].logits) for runtime in runtimes)
    assert np.abs(integers - floats).mean() < 0.015


def test_a_gpu_out_of_memory_hands_over_to_the_cpu(monkeypatch, inputs, caplog):
    def exhausted(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    runtime = devices.GpuOrCpu(open_model("live"), "cpu")
    monkeypatch.setattr(TorchRuntime, "predict", exhausted)
    assert runtime.predict(*inputs)[0].logits.shape == (16, 46)
    assert runtime.label == "CPU int8" and "not enough memory" in caplog.text


def test_auto_says_why_a_gpu_goes_unused(monkeypatch, caplog):
    monkeypatch.setattr(devices, "_likely_gpu", lambda: "cuda")
    monkeypatch.setattr(torch.version, "cuda", None)
    assert devices.choose_device("auto") == "cpu" and "has no CUDA" in caplog.text


@pytest.mark.parametrize(
    ("driver_works", "capability", "cause"),
    [(False, (8, 6), "driver that is 580 or later"), (True, (6, 1), "capability 6.1.*needs 7.5"), (True, (7, 5), None)],
)
def test_a_card_or_driver_that_torch_cannot_use_is_named_at_once(monkeypatch, caplog, driver_works, capability, cause):
    monkeypatch.setattr(devices, "_likely_gpu", lambda: "cuda")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: driver_works)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "GeForce")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "sm_120", "compute_120"])
    assert devices.choose_device("auto") == ("cpu" if cause else "cuda")
    if cause:
        assert re.search(cause, caplog.text)
        with pytest.raises(SplitFaceError, match=cause):
            devices.choose_device("cuda")


def test_two_torch_runtimes_never_use_the_device_at_once(inputs, monkeypatch):
    running, most = [], []

    def forward(runtime, *tensors, usual=TorchRuntime._forward):
        running.append(runtime)
        most.append(len(running))
        result = usual(runtime, *tensors)
        running.pop()
        return result

    monkeypatch.setattr(TorchRuntime, "_forward", forward)
    ordinary = ARCHITECTURES["ordinary"]
    runtimes = [TorchRuntime(ordinary.network(2), ordinary, "cpu") for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        predictions = list(pool.map(lambda runtime: runtime.predict(*inputs)[0], runtimes * 3))
    assert max(most) == 1 and predictions[0].logits.shape == (16, 2) and not predictions[0].logits[1:].any()
