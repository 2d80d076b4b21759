"""The networks alone: how near they run to this CPU's peak, and whether a GPU gives the CPU's answers."""

import platform
import time
from collections.abc import Callable

import numpy as np
import torch

from splitface_gui.analysis.experiments import box_mask
from splitface_gui.analysis.sweep import sliding_box
from splitface_gui.analysis.visibility import masked_face
from splitface_gui.bench.figures import Figures, percentiles
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.calibration import Calibration
from splitface_gui.model.committees import vote
from splitface_gui.model.cpu_runtime import CpuRuntime
from splitface_gui.model.devices import choose_device
from splitface_gui.model.graphs import predictor_graphs
from splitface_gui.model.inputs import full_input, segment_inputs
from splitface_gui.model.int8 import Graph, measuring_ranges
from splitface_gui.model.layers import Conv, forward_hooks
from splitface_gui.model.runtime import Runtime
from splitface_gui.model.sessions import session
from splitface_gui.model.torch_runtime import TorchRuntime
from splitface_gui.model.weights import load_network
from splitface_gui.sources.photo import read_photo
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE
from splitface_gui.workspace.requests import Setup
from splitface_gui.zoo.models import open_model

_AGREES = 0.02  # the most that a score may differ between a GPU and the CPU, both in floats


def _times(work: Callable[[], object], count: int = 30) -> list[float]:
    times = []
    for _ in range(count + 3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return times[3:]


def _sample_faces(setup: Setup) -> list[np.ndarray]:
    """What `Runtime.predict` takes, for both samples whole and with their lower halves hidden."""
    sequence = setup.sequences()()
    faces = []
    for photo in (SMILING_SAMPLE, STILL_SAMPLE):
        detected = sequence.detect(read_photo(photo))[0]
        faces += [masked_face(detected, mask) for mask in (None, box_mask(sliding_box("bottom", 0.35)))]
    return [np.stack(part) for part in zip(*((f.image, f.detected.boxes, f.visible) for f in faces), strict=True)]


def _count_macs(module: torch.nn.Module, run: Callable[[], object]) -> int:
    """The multiply-accumulates of the convolutions, which are 99% of the work."""
    counts: list[int] = []
    convolutions = (layer for layer in module.modules() if isinstance(layer, torch.nn.Conv2d))
    with (
        torch.inference_mode(),
        forward_hooks(convolutions, lambda conv, _, output: counts.append(output.numel() * conv.weight[0].numel())),
    ):
        run()
    return sum(counts)


def _peak_rate() -> float:
    """Multiply-accumulates a second on one core, in a stack of the layer that suits the 8-bit kernels best."""
    ideal = torch.nn.Sequential(Conv(3, 128, 1), *(Conv(128, 128) for _ in range(12))).eval()
    pixels = np.zeros((1, 32, 32, 3), np.uint8)
    with measuring_ranges(ideal) as ranges:
        count = _count_macs(ideal, lambda: ideal(torch.rand(1, 3, 32, 32)))
    graph = Graph(ideal, ranges)
    runner = session(graph.serialised(graph.trunk(ideal, (32, 32))), threads=1)
    return count / min(_times(lambda: runner.run(None, {"pixels": pixels})))


def peak(setup: Setup, _seconds: float) -> Figures:
    """Time one face's forward graphs on one core, and compare their rate with the core's peak."""
    model = open_model(setup.model)
    architecture = architecture_of(model)
    network = load_network(model)
    face, boxes, _ = (part[0] for part in _sample_faces(setup))
    full = full_input(face, architecture.full_size)[None]
    crops = segment_inputs(face, boxes[: len(SEGMENTS) * bool(architecture.segment_side)], architecture.segment_side)
    count = _count_macs(network, lambda: network(*map(torch.tensor, (full, crops, np.ones((1, 14), bool)))))
    graphs = predictor_graphs(network, model.activation_ranges, architecture)
    forward = session(graphs["full"], 1)
    trunks = [session(graphs[name], 1) for name in graphs if name.removeprefix("segments").isdigit()]

    def run() -> None:
        forward.run(None, {"pixels": full})
        for number, trunk in enumerate(trunks):
            which = np.arange(number, len(SEGMENTS), len(trunks))
            trunk.run(None, {"pixels": crops[which], "which": which})

    seconds = min(_times(run))
    best = _peak_rate()
    return {
        "million_products": round(count / 1e6),
        "one_core_ms": round(1000 * seconds, 2),
        "peak_billion_per_s": round(best / 1e9),
        "share_of_peak": round(count / seconds / best, 2),
    }


def check(setup: Setup, _seconds: float) -> Figures:
    """Compare the torch runtime on the chosen device with the CPU's, in floats and in int8."""
    model = open_model(setup.model)
    calibration = Calibration.of(model)
    device = choose_device(setup.device)
    tested, floats = (
        TorchRuntime(load_network(model), architecture_of(model), each, model.activation_ranges)
        for each in (device, "cpu")
    )
    faces, boxes, visible = _sample_faces(setup)

    def scores(runtime: Runtime, count: int = len(faces)) -> np.ndarray:
        logits = np.stack([each.logits for each in runtime.predict(faces[:count], boxes[:count], visible[:count])])
        return vote(DEFAULT_COMMITTEE, logits, visible[:count], calibration).scores

    expected = scores(floats)
    # Each batch size runs twice, because its CUDA graph is captured the first time and replayed the second.
    worst = max(float(np.abs(scores(tested, count) - expected[:count]).max()) for count in (1, len(faces)) * 2)
    return {
        "runtime": tested.label,
        "hardware": torch.cuda.get_device_name() if device == "cuda" else platform.processor() or platform.machine(),
        "torch": torch.__version__,
        "most_off_cpu_floats": round(worst, 4),
        "mean_off_cpu_int8": round(float(np.abs(scores(tested) - scores(CpuRuntime.of(model))).mean()), 4),
        "agrees": worst <= _AGREES,
        "one_face": percentiles(_times(lambda: scores(tested, 1), 10 if device == "cpu" else 200)),
    }
