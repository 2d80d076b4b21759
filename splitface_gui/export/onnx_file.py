"""A model as an ONNX file, which is written only if its scores match the API's."""

from pathlib import Path

import numpy as np

from splitface_gui.analysis.analyzer import Analyzer
from splitface_gui.atomic import replacing
from splitface_gui.errors import SplitFaceError, WouldOverwriteError
from splitface_gui.model.sessions import session
from splitface_gui.model.whole import WholeModel, as_onnx
from splitface_gui.sources.samples import SMILING_SAMPLE
from splitface_gui.zoo.models import ModelFolder

_TOLERANCE = 0.03  # for the mean difference in score. The API runs in int8, and the file in floats


def write_onnx(model: ModelFolder, path: Path) -> float:
    """Returns the largest difference from the API's scores on a sample face, read whole and with half hidden."""
    if path.suffix.lower() != ".onnx":
        raise WouldOverwriteError(f"the output must be named FILE.onnx, not {path}")
    analyzer = Analyzer(model.path, device="cpu")
    whole = analyzer.read(SMILING_SAMPLE).faces[0]
    half = analyzer.read(SMILING_SAMPLE, whole.partial_mask("U12")).faces[0]
    graph = as_onnx(WholeModel(model), whole.inputs())
    exported = session(graph)
    differences = np.abs([exported.run(["scores"], face.inputs())[0] - face.evidence.scores for face in (whole, half)])
    if not differences.mean() <= _TOLERANCE:
        raise SplitFaceError(f"{model.name}: as ONNX its scores differ from the API's by {differences.mean():.3f}")
    with replacing(path) as partial:
        partial.write_bytes(graph)
    return float(differences.max())
