"""`splitface train`."""

import argparse
import dataclasses
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from splitface_gui.cli import options
from splitface_gui.zoo.models import DEFAULT_MODEL, default_output, open_model

log = logging.getLogger(__name__)
DATA_HELP = "a folder with a folder of photos for each class, a CSV file of labels, or CelebA's or LFWA's folder"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help=DATA_HELP)
    parser.add_argument("--preset", metavar="NAME|FILE", help="best, ordinary, paper, trial, occlusion or a TOML file")
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="default: a folder in your zoo; an unfinished run there is resumed"
    )
    parser.add_argument("--start-from", dest="start", metavar="NAME|DIR", help="begin with this model's weights")
    parser.add_argument(
        "--keep-attributes",
        action="store_true",
        help=f"add your attributes to those of that model (default: {DEFAULT_MODEL}), which stay as they are",
    )
    parser.add_argument("--minutes", type=options.positive(float), help="fit both stages into this time")
    parser.add_argument("--epochs", type=options.positive(float), help="passes over the data, in both stages together")
    parser.add_argument("--seed", type=int)
    options.add_device(parser)


@contextmanager
def stop_requests() -> Iterator[Callable[[], bool]]:
    """Yields whether Ctrl+C or SIGTERM has come. Stopping between two steps, not within one, keeps a run exact."""
    stop = threading.Event()
    handlers = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop.is_set
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoint, if there is one.", file=sys.stderr)
        raise
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def run(arguments: argparse.Namespace) -> int:
    from splitface_gui.datasets.layouts import load_dataset
    from splitface_gui.training.recipe import load_recipe, presets

    keeps = arguments.keep_attributes
    start = open_model(arguments.start or DEFAULT_MODEL) if arguments.start or keeps else None
    preset = arguments.preset or (start.architecture if start and start.architecture in presets() else "best")
    chosen = {name: value for name in ("minutes", "epochs", "seed") if (value := getattr(arguments, name)) is not None}
    recipe = dataclasses.replace(load_recipe(preset), **chosen)
    output = arguments.output or default_output(arguments.data, f"and-{start.name}" if start and keeps else preset)
    dataset = load_dataset(arguments.data)

    from splitface_gui.training.train import add_attributes, train  # a fault in the data need not wait for torch

    with stop_requests() as should_stop:
        if start and keeps:
            if arguments.minutes or arguments.epochs:
                log.info("--keep-attributes fits the new outputs in one pass, so it needs no budget.")
            add_attributes(dataset, recipe, output, start, should_stop)
        else:
            train(dataset, recipe, output, start, arguments.device, should_stop)
    print(output)
    return 0
