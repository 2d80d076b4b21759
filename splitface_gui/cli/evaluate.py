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
    print(" " * 12 + "".join(f"{name:>8}" for name in conditions))
    for name in committees:
        print(f"{name:12}" + "".join(f"{each['committees'][name]['accuracy']:8.2f}" for each in conditions.values()))
    print(f"{'found':12}" + "".join(f"{each['found']:8.2f}" for each in conditions.values()))


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.analysis.classifier import AttributeClassifier
    from splitface_gui.datasets.layouts import load_dataset
    from splitface_gui.evaluation.evaluate import FIGURES_FILE, REPORT_FILE, evaluate
    from splitface_gui.evaluation.figures import GUESSING
    from splitface_gui.evaluation.tables import TABLE_FILES, committees_of, models_of
    from splitface_gui.export.outputs import check_not_input

    for name in (FIGURES_FILE, REPORT_FILE, *TABLE_FILES):
        check_not_input(arguments.output / name, arguments.data)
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
        )
    which = "" if arguments.split == "all" else f" {arguments.split}"
    for number, summary in enumerate(evaluation["summaries"]):
        for model in models_of(evaluation):
            result = model["results"][number]
            title = f"{model['model']} on " * bool(others) + f"{result['dataset']}, {result['photos']}{which} photos"
            _print_table(title, result["conditions"], [*committees_of(model), GUESSING])
        sys.stdout.flush()
        print(*(line for line in summary["verdict"] if line not in summary["notes"]), sep="\n", file=sys.stderr)
        for note in summary["notes"]:
            log.warning("%s", note)
    print(f"The report is {arguments.output / REPORT_FILE}", file=sys.stderr)
    return 0
