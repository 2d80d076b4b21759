"""`splitface models`."""

import argparse
import logging
import math
import sys
from pathlib import Path

from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo import landmark_files
from splitface_gui.zoo.models import (
    DEFAULT_MODEL,
    OUTPUT_KINDS,
    RIVAL,
    Conventions,
    ModelFolder,
    model_paths,
    open_model,
)

log = logging.getLogger(__name__)
_CELEBA = "CelebA"  # as --attributes, it stands for that data set's 40, which come first in the default model


def _channels(text: str) -> tuple[float, ...]:
    """An argument type for a number for each of red, green and blue."""
    try:
        red, green, blue = values = tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be three numbers, R,G,B, not {text}") from None
    if not math.isfinite(red + green + blue):
        raise argparse.ArgumentTypeError(f"must be finite, not {text}")
    return values


def _configure_import(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE.onnx", help="it gets the aligned face as RGB in NCHW")
    parser.add_argument(
        "--attributes",
        required=True,
        metavar="A,B",
        help=f"the names of its outputs, in order, or {_CELEBA} for its 40",
    )
    parser.add_argument("--name", help="default: the file's name, without .onnx")
    parser.add_argument(
        "--mean", type=_channels, default=(0, 0, 0), metavar="R,G,B", help="subtracted from pixels of 0 to 1"
    )
    parser.add_argument(
        "--std", type=_channels, default=(1, 1, 1), metavar="R,G,B", help="they are then divided by this"
    )
    parser.add_argument("--output-kind", choices=OUTPUT_KINDS, default=OUTPUT_KINDS[0], help="default: %(default)s")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="the shipped models and yours (the default)")
    verify = actions.add_parser("verify", help="check weights against their checksums")
    verify.add_argument("models", nargs="*", metavar="NAME|DIR", help="default: all")
    _configure_import(actions.add_parser("import", help="add a classifier of your own, from an ONNX file"))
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


def _import(arguments: argparse.Namespace) -> None:
    import numpy as np

    from splitface_gui.analysis.attributes import is_built_in
    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.analysis.sequence import FrameSequence
    from splitface_gui.face.alignment import ALIGNED_SIZE
    from splitface_gui.model.imported import checked_names
    from splitface_gui.model.importing import free_folder, import_onnx
    from splitface_gui.sources.photo import read_photo
    from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE

    if min(arguments.std) <= 0:
        raise argparse.ArgumentError(None, "argument --std: must be above zero")
    if max(*arguments.mean, *arguments.std) > 1:
        log.warning("Pixels run from 0 to 1. If your --mean and --std are for 0 to 255, divide them by 255.")
    shipped = open_model(DEFAULT_MODEL).attributes
    attributes = shipped[:40] if arguments.attributes == _CELEBA else checked_names(arguments.attributes)
    if respelt := [name for name in attributes if is_built_in(name) and name not in shipped]:
        log.warning("The window compares only names that are spelt as its own are, unlike %s.", ", ".join(respelt))
    folder = free_folder(arguments.file.stem if arguments.name is None else arguments.name)
    sequence = FrameSequence(FacePipeline(), sense_occlusion=False)
    samples = [sequence.detect(read_photo(path))[0].aligned.image for path in (SMILING_SAMPLE, STILL_SAMPLE)]
    conventions = Conventions(ALIGNED_SIZE, arguments.mean, arguments.std, arguments.output_kind)
    import_onnx(arguments.file, folder, attributes, conventions, np.stack(samples))
    print(f"Imported {folder.name} into {folder}. Choose it with --model, or as the window's rival.", file=sys.stderr)


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "import":
        _import(arguments)
        return 0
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
