"""`splitface train`."""

import argparse
import dataclasses
import signal
import sys
import threading
from pathlib import Path

from splitface_gui.cli import options
from splitface_gui.zoo.models import default_output, open_model


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="CelebA's or LFWA's folder, or a CSV file of labels")
    parser.add_argument(
        "--preset", default="best", metavar="NAME|FILE", help="best, paper, trial, occlusion or a TOML file"
    )
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="default: a folder in your zoo; an unfinished run there is resumed"
    )
    parser.add_argument("--start-from", dest="start", metavar="NAME|DIR", help="begin with this model's weights")
    parser.add_argument("--minutes", type=options.positive(float), help="fit both stages into this time")
    parser.add_argument("--epochs", type=options.positive(float), help="passes over the data, in both stages together")
    parser.add_argument("--seed", type=int)
    options.add_device(parser)


def run(arguments: argparse.Namespace) -> int:
    from splitface_gui.datasets.layouts import load_dataset
    from splitface_gui.training.recipe import load_recipe
    from splitface_gui.training.train import train

    chosen = {name: value for name in ("minutes", "epochs", "seed") if (value := getattr(arguments, name)) is not None}
    recipe = dataclasses.replace(load_recipe(arguments.preset), **chosen)
    output = arguments.output or default_output(arguments.data, arguments.preset)
    dataset, start = load_dataset(arguments.data), open_model(arguments.start) if arguments.start else None

    # Stopping between two steps, not within one, leaves a checkpoint that is exact.
    stop = threading.Event()
    handlers = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        train(dataset, recipe, output, start, arguments.device, stop.is_set)
    except KeyboardInterrupt:
        print("Stopped. The same command resumes the run.", file=sys.stderr)
        raise
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    print(output)
    return 0
