"""`splitface teach`."""

import argparse
import os
import shlex
import sys

from splitface_gui.cli import options
from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo.models import DEFAULT_MODEL, open_model


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="what to call it")
    parser.add_argument("present", metavar="WITH", help="a folder or a video of faces that have it; about 20 will do")
    parser.add_argument("absent", metavar="WITHOUT", help="the same, of faces that do not")
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--add", action="store_true", help="add these to the examples that NAME already has")
    earlier.add_argument("--replace", action="store_true", help="replace a NAME that was recorded or imported")
    options.add_model(parser)
    options.add_sensor(parser)


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.analysis.face_pipeline import FacePipeline
    from splitface_gui.teaching import shelf
    from splitface_gui.teaching.gathering import gather
    from splitface_gui.teaching.teach import teach
    from splitface_gui.teaching.wording import report_lines

    model = open_model(arguments.model)
    try:
        name = shelf.checked_name(arguments.name, model.attributes)
    except SplitFaceError as error:
        raise argparse.ArgumentError(None, str(error)) from None
    for source in arguments.present, arguments.absent:
        os.stat(source)
    if os.path.samefile(arguments.present, arguments.absent):
        raise argparse.ArgumentError(None, f"WITH and WITHOUT are both {arguments.present}")
    earlier = [] if arguments.replace else shelf.examples_of(name)
    replaces = shelf.is_stored(name) and not arguments.add
    if arguments.add and not earlier:
        raise SplitFaceError(f"you have no examples of “{name}” to add to")
    if replaces and not arguments.replace and not (earlier and all(example.from_file for example in earlier)):
        raise argparse.ArgumentError(None, f"“{name}” was recorded or imported, and would be lost; give --replace")

    pipeline = FacePipeline(sensor=arguments.sensor)
    examples = earlier if arguments.add else []
    for source, present in (arguments.present, True), (arguments.absent, False):
        with tqdm(total=1, desc=source, delay=1, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar:
            gathered = gather(pipeline, [source], present, lambda fraction: bar.update(fraction - bar.n))
        for note in gathered.notes:
            print(f"splitface: {note}", file=sys.stderr)
        if not gathered.examples:
            raise SplitFaceError(f"{source}: there is no face to learn from")
        examples += gathered.examples
    record = teach(name, examples, model).record
    print(*report_lines(record), *(f"Warning: {warning}" for warning in record.warnings), sep="\n")
    if replaces:
        print(f"It replaces the earlier “{name}”.")
    choice = [] if arguments.model == DEFAULT_MODEL else ["--model", arguments.model]
    print("Use it with:", shlex.join(["splitface", "predict", "PHOTO", *choice, "--taught", name]))
    return 0
