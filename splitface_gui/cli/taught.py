"""`splitface taught`."""

import argparse
import sys
from pathlib import Path

from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo.taught import SUFFIX, read_record, stored_paths


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="each with its model, examples and test (the default)")
    rename = actions.add_parser("rename", help="give one another name")
    rename.add_argument("name", metavar="NAME")
    rename.add_argument("new_name", metavar="NEW")
    fraction = actions.add_parser("share", help="write one to a file, which holds no photo")
    fraction.add_argument("name", metavar="NAME")
    fraction.add_argument("file", type=Path, metavar=f"FILE{SUFFIX}")
    fraction.add_argument("--with-examples", action="store_true", help="put the examples' faces in the file too")
    importing = actions.add_parser("import", help="add a shared file to yours")
    importing.add_argument("file", type=Path, metavar=f"FILE{SUFFIX}")
    importing.add_argument("--name", help="default: the name in the file")
    forget = actions.add_parser("forget", help="delete one, and its examples")
    forget.add_argument("name", metavar="NAME")


def _list() -> int:
    from splitface_gui.teaching.wording import accuracy_in_words

    failed = False
    paths = stored_paths()
    for path in paths:
        try:
            record = read_record(path)
        except SplitFaceError as error:
            failed = True
            print(f"splitface: {error}", file=sys.stderr)
        else:
            examples = "{} with, {} without".format(*record.examples)
            print(f"{record.name:20} {record.model:10} {examples:22} {accuracy_in_words(record)}")
    if not paths:
        print("Nothing is taught yet; see `splitface teach --help`.", file=sys.stderr)
    return int(failed)


def run(arguments: argparse.Namespace) -> int:
    if arguments.action in (None, "list"):
        return _list()
    from splitface_gui.teaching import shelf

    if arguments.action == "rename":
        done = f"“{arguments.name}” is now “{shelf.rename(arguments.name, arguments.new_name).name}”."
    elif arguments.action == "share":
        shelf.share(arguments.name, arguments.file, arguments.with_examples)
        faces = "the faces of its examples" if arguments.with_examples else "no photo"
        done = f"Wrote {arguments.file}, which holds {faces}."
    elif arguments.action == "import":
        record = shelf.import_file(arguments.file, arguments.name)
        done = f"Imported “{record.name}”, which fits the model {record.model}."
    else:
        shelf.forget(arguments.name)
        done = f"Forgot “{arguments.name}” and its examples."
    print(done, file=sys.stderr)
    return 0
