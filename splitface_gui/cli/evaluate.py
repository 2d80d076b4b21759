"""`splitface evaluate`."""

import argparse
import sys
from pathlib import Path

from splitface_gui.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, nargs="+", metavar="DATA", help="CelebA's or LFWA's folder, or a CSV file of labels"
    )
    options.add_model(parser)
    parser.add_argument("--split", choices=("test", "validation"), default="test", help="default: %(default)s")
    parser.add_argument("--limit", type=options.positive(int), metavar="N", help="at most this many photos of each")
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("evaluation"),
        metavar="DIR",
        help="for the JSON and the report; default: %(default)s",
    )


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.analysis.reader import Reader
    from splitface_gui.datasets.layouts import load_dataset
    from splitface_gui.evaluation.evaluate import REPORT_FILE, evaluate

    datasets, reader = [load_dataset(path) for path in arguments.data], Reader(arguments.model, arguments.device)
    with tqdm(total=1, bar_format="{percentage:3.0f}%|{bar}| {elapsed}<{remaining}", disable=None) as bar:
        evaluation = evaluate(
            reader,
            datasets,
            arguments.output,
            arguments.split,
            arguments.limit,
            lambda share: bar.update(share - bar.n),
        )
    for result in evaluation["results"]:
        conditions = result["conditions"]
        print(f"{result['dataset']}, {result['photos']} {arguments.split} photos: mean accuracy in percent")
        print(" " * 12 + "".join(f"{name:>8}" for name in conditions))
        for committee in conditions["whole"]["committees"]:
            print(
                f"{committee:12}"
                + "".join(f"{each['committees'][committee]['accuracy']:8.2f}" for each in conditions.values())
            )
        print(f"{'found':12}" + "".join(f"{each['found']:8.2f}" for each in conditions.values()))
    print(f"The report is {arguments.output / REPORT_FILE}", file=sys.stderr)
    return 0
