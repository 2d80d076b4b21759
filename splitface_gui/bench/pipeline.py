"""The measurements of `splitface bench` that need no window."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from splitface_gui.batch import Batch
from splitface_gui.bench.figures import Figures, peak_megabytes, percentiles
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.export.records import WRITERS, Contents
from splitface_gui.sources.files import file_frames
from splitface_gui.sources.samples import MOVING_SAMPLE
from splitface_gui.workspace.requests import Setup
from splitface_gui.zoo.models import RIVAL, open_model


def baseline(_setup: Setup, _seconds: float) -> Figures:
    """The bare `paper` network on one face, in eager PyTorch and fp32, on all cores."""
    import torch

    from splitface_gui.face.segments import SEGMENTS
    from splitface_gui.model.architectures import ARCHITECTURES

    torch.set_num_threads(os.cpu_count() or 1)
    paper = ARCHITECTURES["paper"]
    network, visible, times = paper.network(40).eval(), torch.ones(1, len(SEGMENTS), dtype=torch.bool), []
    full = torch.randint(256, (1, *paper.full_size, 3), dtype=torch.uint8)
    crops = torch.randint(256, (len(SEGMENTS), paper.segment_side, paper.segment_side, 3), dtype=torch.uint8)
    with torch.inference_mode():
        for _ in range(35):
            start = time.perf_counter()
            network(full, crops, visible)
            times.append(time.perf_counter() - start)
    return {"frame": percentiles(times[5:])}


def plain(setup: Setup, _seconds: float) -> Figures:
    """A naive baseline: the ordinary network in eager PyTorch, behind the same tracker, with no sensing."""
    import torch

    from splitface_gui.model.architectures import architecture_of
    from splitface_gui.model.inputs import full_input
    from splitface_gui.model.weights import load_network

    torch.set_num_threads(os.cpu_count() or 1)
    model = open_model(RIVAL)
    network = load_network(model)
    sequence = replace(setup, sense_occlusion=False).sequences()()
    moments = [time.perf_counter()]
    with torch.inference_mode():
        for frame in file_frames(MOVING_SAMPLE):
            for face in sequence.detect(frame.image, frame.time):
                network.full(torch.tensor(full_input(face.aligned.image, architecture_of(model).full_size)[None]))
            moments.append(time.perf_counter())
    times = np.diff(moments)[5:]
    return {"mean_ms": round(1000 * float(times.mean()), 2), "frame": percentiles(times.tolist())}


@contextmanager
def _timing(methods: dict[str, tuple[Any, str]], times: dict[str, list[float]]) -> Iterator[None]:
    """Wrap the methods that the pipeline calls in timers, so that it needs none of its own."""

    def timed(stage: str, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start, result = time.perf_counter(), method(*arguments)
            times[stage].append(time.perf_counter() - start)
            return result

        return call

    originals = {stage: getattr(*place) for stage, place in methods.items()}
    for stage, (owner, name) in methods.items():
        setattr(owner, name, timed(stage, originals[stage]))
    yield
    for stage, (owner, name) in methods.items():
        setattr(owner, name, originals[stage])


def stages(setup: Setup, _seconds: float) -> Figures:
    """Time each stage on the moving sample. "observe" and "read" include the stages that are listed after them."""
    from splitface_gui.export.records import Result
    from splitface_gui.face.finder import FaceFinder
    from splitface_gui.model.sensor import OcclusionSegmenter

    sequence, classifier, times = setup.sequences()(), setup.classifier(), defaultdict[str, list[float]](list)
    methods = {
        "observe": (sequence, "detect"),
        "search": (FaceFinder, "find"),
        "track": (FaceFinder, "follow"),
        "sense": (OcclusionSegmenter, "probs"),
        "read": (sequence, "answer"),
        "networks": (classifier.runtime, "predict"),
    }
    with open(os.devnull, "w") as nowhere, _timing(methods, times):
        write = WRITERS["jsonl"](nowhere, Contents(classifier.model.name, classifier.attributes))
        start = time.perf_counter()
        for frame in file_frames(MOVING_SAMPLE):
            times["decode"].append(time.perf_counter() - start)
            sequence.detect(frame.image, frame.time)
            reading = sequence.answer(classifier, sequence.masked(), DEFAULT_COMMITTEE)
            start = time.perf_counter()
            write(Result("", frame, reading))
            times["write"].append(time.perf_counter() - start)
            start = time.perf_counter()
    return {stage: percentiles(times[stage]) for stage in ("decode", *methods, "write") if times[stage]}


def predict(setup: Setup, _seconds: float) -> Figures:
    """What `predict --format jsonl` does to 640×480 video with one face, from decoding to output."""
    batch = Batch(setup.sequences(), setup.classifier(), DEFAULT_COMMITTEE)
    with open(os.devnull, "w") as nowhere:
        write = WRITERS["jsonl"](nowhere, Contents(batch.classifier.model.name, batch.classifier.attributes))
        moments = [time.perf_counter()]
        for result in batch.results([str(MOVING_SAMPLE)] * 3):
            write(result)
            moments.append(time.perf_counter())
    mean = 1000 * (moments[-1] - moments[0]) / (len(moments) - 1)
    return {
        "runtime": batch.classifier.runtime.label,
        "mean_ms": round(mean, 2),
        "frame": percentiles(np.diff(moments).tolist()),
        "peak_mb": peak_megabytes(),
    }
