"""`splitface evaluate`."""

import argparse
import logging
import sys
from pathlib import Path
from typing import Any

from splitface_gui.cli import options
from splitface_gui.cli.train import DATA_HELP
from splitface_gui.zoo.models import DEFAULT_MODEL

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help=DATA_HELP)
    parser.add_argument(
        "--model", action="append", metavar="NAME|DIR", help=f"default: {DEFAULT_MODEL}; repeat it to compare models"
    )
    options.add_device(parser)
    parser.add_argument(
        "--split", choices=("test", "validation", "all"), default="test", help="default: test; all tests every row"
    )
    parser.add_argument("--limit", type=options.positive(int), metavar="N", help="at most this many photos of each")
    conditions = parser.add_argument_group("conditions", "Each option may be repeated. Whole photos are always tested.")
    conditions.add_argument(
        "--condition",
        action="append",
        metavar="NAME",
        help="paper (U12, U34, L12, L34, R12, R34), covers (mask, sunglasses, hand, bar), one of those, webcam or "
        "whole; default: paper and webcam",
    )
    for option, kind, metavar, text in (
        ("--mask", Path, "MASK.png", "also hide where this picture is white; it is stretched over each photo"),
        ("--blur", options.positive(float), "SIGMA", "also blur, by this many pixels of the aligned 178×218 face"),
        ("--paste", Path, "PICTURE|DIR", "also paste this object, or one from this folder, on each face"),
    ):
        conditions.add_argument(option, type=kind, action="append", default=[], metavar=metavar, help=text)
    parser.add_argument(
        "--no-occlusion-sensing",
        dest="sense_occlusion",
        action="store_false",
        help="do not hide hands, masks and objects over the face",
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("evaluation"),
        metavar="DIR",
        help="for the report, the JSON and the tables; default: %(default)s",
    )


def _print_table(title: str, conditions: dict[str, Any], committees: list[str]) -> None:
    print(f"{title}: mean accuracy in percent")
    rows = {name: [each["committees"][name]["accuracy"] for each in conditions.values()] for name in committees}
    rows["found"] = [each["found"] for each in conditions.values()]
    widths = [max(8, len(name) + 2) for name in conditions]
    print(" " * 12 + "".join(map(str.rjust, conditions, widths)))
    for name, values in rows.items():
        print(f"{name:12}" + "".join(f"{value:{width}.2f}" for value, width in zip(values, widths, strict=True)))


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.datasets.layouts import load_dataset
    from splitface_gui.evaluation import conditions
    from splitface_gui.evaluation.evaluate import REPORT_FILE, SIGNATURES, evaluate
    from splitface_gui.evaluation.results import GUESSING, committees_of
    from splitface_gui.evaluation.tables import models_of
    from splitface_gui.export.outputs import check_not_input

    for name in SIGNATURES:
        check_not_input(arguments.output / name, arguments.data)
    chosen = [
        *(conditions.named(arguments.condition) if arguments.condition else conditions.DEFAULT_CONDITIONS),
        *map(conditions.mask_file, dict.fromkeys(arguments.mask)),
        *map(conditions.blur, dict.fromkeys(arguments.blur)),
        *map(conditions.pasted_objects, dict.fromkeys(arguments.paste)),
    ]
    datasets = [load_dataset(path) for path in arguments.data]
    first, *others = (
        AttributeClassifier(name, arguments.device) for name in dict.fromkeys(arguments.model or [DEFAULT_MODEL])
    )
    with tqdm(total=1, bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}", disable=None) as bar:
        evaluation = evaluate(
            first,
            datasets,
            arguments.output,
            arguments.split,
            arguments.limit,
            lambda fraction: bar.update(fraction - bar.n),
            others,
            arguments.sense_occlusion,
            chosen,
        )
    which = "" if arguments.split == "all" else f" {arguments.split}"
    for number, summary in enumerate(evaluation["summaries"]):
        for model in models_of(evaluation):
            result = model["results"][number]
            title = f"{result['dataset']}, {result['photos']}{which} photos"
            title = f"{model['model']} on {title}" if others else title
            _print_table(title, result["conditions"], [*committees_of(result), GUESSING])
        sys.stdout.flush()
        print(*(line for line in summary["verdict"] if line not in summary["notes"]), sep="\n", file=sys.stderr)
        for note in summary["notes"]:
            log.warning("%s", note)
    print(f"The report is {arguments.output / REPORT_FILE}", file=sys.stderr)
    return 0
