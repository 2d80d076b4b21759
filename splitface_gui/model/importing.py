"""Checking a user's ONNX file, and copying it into their zoo."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.model.imported import ImportedRuntime, OnnxFunction
from splitface_gui.zoo.models import Conventions, model_paths, user_zoo, write_imported

log = logging.getLogger(__name__)
_NAME = re.compile(r"\w(?:[\w .,+=()-]{0,98}[\w)])?")  # a folder can be called this on every system


def free_folder(name: str) -> Path:
    """The folder for a new model of this name. No model is ever replaced."""
    if not _NAME.fullmatch(name):
        raise SplitFaceError(f"{name!r} cannot name a model; give --name a short one of letters, digits, - and _")
    for path in [*model_paths(), *user_zoo().glob("*")]:
        if path.name.casefold() == name.casefold():
            raise SplitFaceError(f"the name {name} is taken by {path}; choose another with --name")
    return user_zoo() / name


def _read(file: Path) -> onnx.ModelProto:
    """The model with all its weights, including those that the exporter put in a file beside it."""
    content = file.read_bytes()
    try:
        model = onnx.load_model_from_string(content)
    except Exception as error:  # protobuf's own
        raise SplitFaceError("it is not an ONNX file, or it is cut short") from error
    if not model.graph.output:
        raise SplitFaceError("it is not an ONNX file, or it is empty")
    try:
        onnx.load_external_data_for_model(model, str(file.parent))
    except (onnx.checker.ValidationError, ValueError) as error:
        raise SplitFaceError(f"its weights are in another file, which cannot be read ({describe(error)})") from error
    return model


def _check_logits(model: onnx.ModelProto, outputs: np.ndarray) -> None:
    """Probabilities that are taken for logits would all score over 0.5, so that every answer would be yes."""
    last = next((node.op_type for node in model.graph.node if model.graph.output[0].name in node.output), None)
    if last in ("Sigmoid", "Softmax"):
        raise SplitFaceError(f"the model ends in a {last}, so it gives no logits; add --output-kind probabilities")
    if ((outputs >= 0) & (outputs <= 1)).all():
        log.warning(
            "Every output on the samples is from 0 to 1. If they are no logits, use --output-kind probabilities."
        )


def import_onnx(file: Path, folder: Path, attributes: Sequence[str], given: Conventions, samples: np.ndarray) -> None:
    """Write the model's folder, but only if it runs on the aligned `samples`. Its size comes from the file."""
    try:
        model = _read(file)
        graph = model.SerializeToString()
        function = OnnxFunction(graph)
        conventions = given._replace(size=function.size)
        outputs = ImportedRuntime(function, attributes, conventions).check(samples)
        if conventions.output_kind == "logits":
            _check_logits(model, outputs)
    except SplitFaceError as error:
        raise SplitFaceError(f"{file}: {error}") from error
    write_imported(folder, graph, attributes, conventions)
