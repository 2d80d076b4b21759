"""`splitface teach`."""

import argparse
import os
import shlex
import sys
from typing import TYPE_CHECKING

from splitface_gui.cli import options
from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo.models import DEFAULT_MODEL, ModelFolder, open_model

if TYPE_CHECKING:
    from splitface_gui.teaching.examples import Example


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="what to call it")
    parser.add_argument("present", metavar="WITH", help="a folder or a video of faces that have it; about 20 will do")
    parser.add_argument("absent", metavar="WITHOUT", help="the same, of faces that do not")
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--add", action="store_true", help="add these to the examples that NAME already has")
    earlier.add_argument("--replace", action="store_true", help="replace a NAME that was recorded or imported")
    parser.add_argument("--model", metavar="NAME|DIR", help=f"default: {DEFAULT_MODEL}, or with --add, NAME's own")
    options.add_device(parser)
    options.add_sensor(parser)


def _model(arguments: argparse.Namespace) -> ModelFolder:
    from splitface_gui.teaching import store

    if arguments.model or not (arguments.add and store.is_stored(arguments.name)):
        return open_model(arguments.model or DEFAULT_MODEL)
    if (model := store.model_of(arguments.name)) is None:
        raise SplitFaceError(f"the model that “{arguments.name}” was taught with is not installed; give --model")
    return model


def _kept_examples(name: str, arguments: argparse.Namespace) -> list["Example"]:
    """The stored examples that stay. Any that would go must be in the user's own files too, or be given up."""
    from splitface_gui.teaching import store

    stored = [] if arguments.replace else store.examples_of(name)
    if arguments.add:
        if not stored:
            raise SplitFaceError(f"you have no examples of “{name}” to add to")
        return stored
    if store.is_stored(name) and not arguments.replace and not (stored and all(each.from_file for each in stored)):
        raise argparse.ArgumentError(None, f"“{name}” was recorded or imported, and would be lost; give --replace")
    return []


def _new_examples(arguments: argparse.Namespace, kept: list["Example"]) -> list["Example"]:
    from tqdm import tqdm

    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.teaching.examples import FULL_SIDE, room_in
    from splitface_gui.teaching.gathering import gather

    pipeline = FacePipeline(sensor=arguments.sensor)
    examples = []
    for source, present in (arguments.present, True), (arguments.absent, False):
        if not (room := room_in(kept, present)):
            print(f"splitface: {source} is left out. {FULL_SIDE}", file=sys.stderr)
            continue
        with tqdm(total=1, desc=source, delay=1, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar:
            gathered = gather(pipeline, [source], present, lambda fraction: bar.update(fraction - bar.n), room)
        for note in gathered.notes:
            print(f"splitface: {note}", file=sys.stderr)
        if not gathered.examples:
            raise SplitFaceError(f"{source}: there is no face to learn from")
        examples += gathered.examples
    if not examples:
        raise SplitFaceError("nothing was added")
    return examples


def run(arguments: argparse.Namespace) -> int:
    from splitface_gui.teaching import store
    from splitface_gui.teaching.teach import teach
    from splitface_gui.teaching.wording import report_lines

    for source in arguments.present, arguments.absent:
        os.stat(source)
    if os.path.samefile(arguments.present, arguments.absent):
        raise argparse.ArgumentError(None, f"WITH and WITHOUT are both {arguments.present}")
    with store.locked():
        model = _model(arguments)
        try:
            name = store.checked_name(arguments.name, model.attributes)
        except SplitFaceError as error:
            raise argparse.ArgumentError(None, str(error)) from None
        replaces = store.is_stored(name) and not arguments.add
        kept = _kept_examples(name, arguments)
        record = teach(name, kept + _new_examples(arguments, kept), model).record
    print(*report_lines(record), *(f"Warning: {warning}" for warning in record.warnings), sep="\n")
    if replaces:
        print(f"It replaces the earlier “{name}”.")
    chosen = arguments.model or model.name
    choice = [] if chosen == DEFAULT_MODEL else ["--model", chosen]
    print("Use it with:", shlex.join(["splitface", "predict", "PHOTO", *choice, "--taught", name]))
    return 0
