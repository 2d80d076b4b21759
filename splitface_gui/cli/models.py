"""`splitface models`."""

import argparse
import sys
from pathlib import Path

from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo import landmark_files
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL, ModelFolder, model_paths, open_model


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="the shipped models and yours (the default)")
    verify = actions.add_parser("verify", help="check weights against their checksums")
    verify.add_argument("models", nargs="*", metavar="NAME|DIR", help="default: all")
    export = actions.add_parser("export", help="write a model as an ONNX file, checked against the API")
    export.add_argument("model", nargs="?", default=DEFAULT_MODEL, metavar="NAME|DIR", help="default: %(default)s")
    export.add_argument("--output", type=Path, metavar="FILE.onnx", help="default: NAME.onnx")
    fetch = actions.add_parser("fetch", help="get the face detector and mesh, and prepare the models for the CPU")
    fetch.add_argument(
        "--from", dest="source", type=Path, metavar="FOLDER", help="take the two .tflite files from here"
    )


def _listed(model: ModelFolder) -> str:
    task = f"{len(model.attributes)} attributes" if model.attributes else "senses occlusion"
    return f"{model.name:16} {model.architecture:10} {task:17} {model.training.get('dataset', ''):10} {model.path}"


def _verified(model: ModelFolder) -> str:
    model.weights()
    return f"{model.name}: ok"


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "export":
        from splitface_gui.export.onnx_file import write_onnx

        model = open_model(arguments.model)
        output = arguments.output or Path(f"{model.name}.onnx")
        difference = write_onnx(model, output)
        print(f"Wrote {output}. Its scores on a sample are within {difference:.3f} of the API's.", file=sys.stderr)
        return 0
    if arguments.action == "fetch":
        from splitface_gui.analysis.analyzer import Analyzer

        landmark_files.fetch(arguments.source)
        for shipped in (DEFAULT_MODEL, RIVAL):  # the first window then waits for no graph to be built
            Analyzer(shipped, device="cpu")
        print("The face detector, the mesh and the shipped models are ready.", file=sys.stderr)
        return 0
    failed = False
    for name in getattr(arguments, "models", None) or model_paths():
        try:
            print((_verified if arguments.action == "verify" else _listed)(open_model(name)))
        except SplitFaceError as error:
            failed = True
            print(f"splitface: {error}", file=sys.stderr)
    return int(failed)
