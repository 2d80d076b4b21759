"""`splitface` with no command: the window."""

import argparse

from splitface_gui.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("source", nargs="?", metavar="SOURCE", help="a photo, a video, a folder, a URL or a workspace")
    source.add_argument("--camera", type=int, metavar="N", help="open this camera; the first is usually 0")
    parser.add_argument("--present", action="store_true", help="fill the screen, and run as a stand for passers-by")
    options.add_analysis(parser)


def run(arguments: argparse.Namespace) -> int:
    from splitface_gui.ui.application import run_window
    from splitface_gui.workspace.requests import Setup

    setup = Setup(arguments.model, arguments.device, arguments.landmarks, arguments.sense_occlusion, arguments.sensor)
    return run_window(arguments.source, arguments.camera, setup, arguments.committee, arguments.present)
