"""`splitface taught`."""

import argparse
import sys
from pathlib import Path

from splitface_gui.errors import SplitFaceError
from splitface_gui.zoo.taught import SUFFIX, stored_name, stored_paths


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="each with its model, examples and test (the default)")
    rename = actions.add_parser("rename", help="give one another name")
    rename.add_argument("name", metavar="NAME")
    rename.add_argument("new_name", metavar="NEW")
    share = actions.add_parser("share", help="write one to a file, which holds no photo")
    share.add_argument("name", metavar="NAME")
    share.add_argument("file", type=Path, metavar=f"FILE{SUFFIX}")
    share.add_argument("--with-examples", action="store_true", help="put the examples' faces in the file too")
    importing = actions.add_parser("import", help="add a shared file to yours")
    importing.add_argument("file", type=Path, metavar=f"FILE{SUFFIX}")
    importing.add_argument("--name", help="default: the name in the file")
    forget = actions.add_parser("forget", help="delete one, and its examples")
    forget.add_argument("name", metavar="NAME")


def _list() -> int:
    from splitface_gui.model.taught_head import read_head
    from splitface_gui.teaching.wording import accuracy_in_words

    failed = False
    paths = stored_paths()
    for path in paths:
        try:
            record = read_head(path).record
        except SplitFaceError as error:
            failed = True
            print(f"splitface: “{stored_name(path)}” cannot be used: {error}", file=sys.stderr)
        else:
            examples = "{} with, {} without".format(*record.examples)
            print(f"{record.name:20} {record.model:10} {examples:22} {accuracy_in_words(record)}")
    if not paths:
        print("Nothing is taught yet; see `splitface teach --help`.", file=sys.stderr)
    return int(failed)


def run(arguments: argparse.Namespace) -> int:
    if arguments.action in (None, "list"):
        return _list()
    from splitface_gui.teaching import store
    from splitface_gui.teaching.wording import fit_in_words

    if arguments.action == "rename":
        done = f"“{arguments.name}” is now “{store.rename(arguments.name, arguments.new_name).name}”."
    elif arguments.action == "share":
        store.share(arguments.name, arguments.file, arguments.with_examples)
        faces = "the faces of its examples" if arguments.with_examples else "no photo"
        done = f"Wrote {arguments.file}, which holds {faces}."
    elif arguments.action == "import":
        record = store.import_file(arguments.file, arguments.name)
        done = f"Imported “{record.name}”. {fit_in_words(record)}"
    else:
        store.forget(arguments.name)
        done = f"Forgot “{arguments.name}” and its examples."
    print(done, file=sys.stderr)
    return 0
