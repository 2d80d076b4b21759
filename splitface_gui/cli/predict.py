"""`splitface predict`."""

import argparse
import errno
import sys
from contextlib import nullcontext
from pathlib import Path

from splitface_gui.cli import options
from splitface_gui.cli.signals import interrupted_once
from splitface_gui.errors import SplitFaceError, describe


def _segments(text: str) -> list[str]:
    from splitface_gui.face.segments import check_segments

    names = text.upper().replace(",", " ").split()
    try:
        check_segments(names)
    except SplitFaceError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return names


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a photo, a video, a folder or a stream's URL")
    parser.add_argument("--mask", type=Path, metavar="MASK.png", help="white where it hides; stretched over each frame")
    parser.add_argument(
        "--drop", type=_segments, action="extend", default=[], metavar="EP,NS", help="segments that must not vote"
    )
    options.add_analysis(parser)
    parser.add_argument(
        "--taught", action="append", default=[], metavar="NAME|FILE", help="add a taught attribute; may be repeated"
    )
    parser.add_argument(
        "--format", choices=("table", "jsonl", "csv"), help="default: by the output's extension, or table"
    )
    parser.add_argument("--inferred", action="store_true", help="in CSV, list the inferred answers in a further column")
    parser.add_argument(
        "--show-judgemental", action="store_true", help="in the table, also show attributes such as Attractive"
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument("--heatmaps", type=Path, metavar="FOLDER", help="also write heatmaps here, as pictures")
    parser.add_argument(
        "--attributes",
        type=lambda text: [name.strip() for name in text.split(",") if name.strip()],
        action="extend",
        default=[],
        metavar="A,B",
        help="the attributes to map; default: those that each face has",
    )


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.analysis.attributes import check_attributes
    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.analysis.masks import PictureMask
    from splitface_gui.analysis.sequence import FrameSequence
    from splitface_gui.batch import Batch
    from splitface_gui.export.heat_pictures import HeatmapWriter
    from splitface_gui.export.outputs import check_replaceable
    from splitface_gui.export.records import SIGNATURE, WRITERS, Contents, format_of, results_file
    from splitface_gui.face.affine import size_of
    from splitface_gui.sources.files import sources_in
    from splitface_gui.sources.photo import read_mask

    sources = sources_in(arguments.inputs)
    output = arguments.output
    if output:
        check_replaceable(output, SIGNATURE, [*sources, arguments.mask])
    mask = read_mask(arguments.mask) if arguments.mask else None
    classifier = AttributeClassifier(arguments.model, arguments.device, arguments.taught)
    if arguments.attributes and not arguments.heatmaps:
        raise argparse.ArgumentError(None, "--attributes chooses the pictures of --heatmaps FOLDER, so give that too")
    try:
        check_attributes(arguments.attributes, classifier.attributes)
    except SplitFaceError as error:
        raise argparse.ArgumentError(None, str(error)) from None
    heatmaps = HeatmapWriter(arguments.heatmaps, arguments.attributes, sources) if arguments.heatmaps else None
    pipeline = FacePipeline(arguments.landmarks, arguments.sensor)
    batch = Batch(
        lambda: FrameSequence(pipeline, arguments.sense_occlusion),
        classifier,
        arguments.committee,
        lambda frame, _: None if mask is None else PictureMask(mask, size_of(frame.image)),
        arguments.drop,
    )
    kind = arguments.format or format_of(output)
    contents = Contents(
        classifier.model.name,
        classifier.attributes,
        inferred=arguments.inferred,
        judgemental=arguments.show_judgemental,
    )
    writing = results_file(output, contents, kind) if output else nullcontext(WRITERS[kind](sys.stdout, contents))
    results_on_terminal = not output and sys.stdout.isatty()  # a progress bar would garble them
    failed = False
    with interrupted_once(), writing as write:
        for result in tqdm(batch.results(sources), unit=" frames", delay=1, disable=results_on_terminal or None):
            write(result)
            sys.stdout.flush()
            problem = result.error
            try:
                if heatmaps:
                    heatmaps.write(result)
            except OSError as error:
                problem = describe(error)
                if error.errno in (errno.ENOSPC, errno.EDQUOT):  # leave what room there is for the results
                    problem += ". No more heatmaps are written."
                    heatmaps = None
            if problem:
                failed = True
                tqdm.write(f"splitface: {problem}", sys.stderr)
    return int(failed)
