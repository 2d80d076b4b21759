"""Options that several commands share."""

import argparse
from collections.abc import Callable

from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE, DEVICES, LANDMARKS
from splitface_gui.zoo.models import DEFAULT_MODEL, OCCLUSION


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=DEVICES, default="auto", help="auto takes CUDA, then Apple's GPU, then the CPU"
    )


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, metavar="NAME|DIR", help="default: %(default)s")
    add_device(parser)


def add_sensor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sensor", default=OCCLUSION, metavar="NAME|DIR", help="the occlusion sensor; default: %(default)s"
    )


def add_analysis(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--committee", choices=COMMITTEES, default=DEFAULT_COMMITTEE, help="default: %(default)s")
    parser.add_argument("--landmarks", choices=LANDMARKS, default=LANDMARKS[0], help="default: %(default)s")
    add_sensor(parser)
    parser.add_argument(
        "--no-occlusion-sensing",
        dest="sense_occlusion",
        action="store_false",
        help="do not look for hands, masks and objects over the face",
    )


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """An argument type for an int or a float above zero."""

    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < float("inf"):
            raise argparse.ArgumentTypeError(f"must be above zero, not {text}")
        return value

    return number
