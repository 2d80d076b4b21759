"""One contract for the architectures and both runtimes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model import devices
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.calibration import sigmoid
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.graphs import predictor_graphs
from splitface_gui.model.inputs import PREDICTORS, full_input, segment_inputs
from splitface_gui.model.int8 import measuring_ranges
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
            floats,
            CpuRuntime(predictor_graphs(network, ranges, architecture), architecture),
            architecture,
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


@pytest.mark.parametrize("predictor", [0, EP])
def test_the_backward_graph_gives_autograds_gradient(built, inputs, predictor):
    network, runtime, architecture = built[0], built[3], built[4]
    trunk = network.full_trunk if predictor == 0 else network.segment_trunks[(EP - 2) % len(network.segment_trunks)]
    outputs = []
    hook = trunk[architecture.detail_layers[predictor > 0]].register_forward_hook(lambda *call: outputs.append(call[2]))
    if predictor == 0:
        branch = network.full(torch.tensor(full_input(inputs[0][0], architecture.full_size)[None]))
    else:
        crop = segment_inputs(inputs[0][0], inputs[1][0, [EP - 2]], architecture.segment_side)
        branch = network.segments(torch.tensor(crop), torch.tensor([EP - 2]))
    hook.remove()
    (gradient,) = torch.autograd.grad(branch.logits[0, 3], outputs)
    expected = (gradient * outputs[0])[0].permute(1, 2, 0).detach().numpy()
    products = runtime.products(predictor, runtime.predict(*inputs)[0].activations[predictor], 3)
    assert np.corrcoef(products.ravel(), expected.ravel())[0, 1] > 0.6  # 8 bits move some ReLUs across zero
    assert products.std() == pytest.approx(expected.std(), rel=0.25)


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
    assert runtime.predict(*inputs)[0].logits.shape == (16, 40)
    assert runtime.label == "CPU int8" and "not enough memory" in caplog.text


def test_auto_says_why_a_gpu_goes_unused(monkeypatch, caplog):
    monkeypatch.setattr(devices, "_likely_gpu", lambda: "cuda")
    monkeypatch.setattr(torch.version, "cuda", None)
    assert devices.choose_device("auto") == "cpu" and "has no CUDA" in caplog.text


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
