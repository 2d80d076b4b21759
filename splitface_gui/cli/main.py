"""`splitface`: picks the command, and turns failures into one line and an exit status."""

import argparse
import difflib
import importlib
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from splitface_gui.errors import SplitFaceError, WouldOverwriteError, describe, is_missing_dll, is_out_of_memory
from splitface_gui.passwords import without_password

COMMANDS = {
    "predict": "read the attributes in photos, videos, folders and streams",
    "teach": "teach an attribute of your own from a few examples",
    "taught": "list, rename, share and forget taught attributes",
    "train": "train a model",
    "evaluate": "measure a model on a data set's test images",
    "bench": "measure speed and memory on this machine",
    "models": "list, verify, fetch, import and export models",
    "lineup": "build a gallery and search it by comparisons",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Hide passwords, since the message may quote a stream's URL."""
        super().error(" ".join(map(without_password, message.split(" "))))


def _parser(command: str) -> argparse.ArgumentParser:
    if command != "window":
        return _Parser(f"splitface {command}", description=COMMANDS[command].capitalize() + ".")
    lines = (f"  {name:10}{summary}" for name, summary in COMMANDS.items())
    return _Parser(
        "splitface",
        description="Open the window, by default on a sample photo.",
        epilog="\n".join(["other commands, each with its own --help:", *lines]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def _refuse_mistyped(word: str) -> None:
    """Refuse a bare word that names no file, since it was meant as a command. The window reports missing paths."""
    if re.fullmatch(r"\w[\w-]*", word) and not os.path.lexists(word):
        close = difflib.get_close_matches(word.casefold(), COMMANDS, 1)
        advice = f"did you mean {close[0]}?" if close else f"the commands are {', '.join(COMMANDS)}"
        _parser("window").error(f"no command or file named {word!r}; {advice}")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in COMMANDS else "window"
    if name == "window" and words:  # the parser would complain of the mistyped command's arguments instead
        _refuse_mistyped(words[0])
    # Our matrices are tiny; BLAS threads would only spin on the cores that the networks need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    logging.basicConfig(format="splitface: %(message)s")
    logging.getLogger("splitface_gui").setLevel(logging.INFO)
    parser = _parser(name)
    try:
        command = importlib.import_module(f"splitface_gui.cli.{name}")
        command.configure(parser)
        arguments = parser.parse_args(words)
        if name == "window":
            _refuse_mistyped(arguments.source or "")
        return command.run(arguments)
    except (argparse.ArgumentError, WouldOverwriteError) as error:
        parser.error(str(error))
    except BrokenPipeError:  # as under `| head`. Python flushes once more at exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not (isinstance(error, SplitFaceError | OSError) or is_out_of_memory(error) or is_missing_dll(error)):
            raise
        print(f"splitface: {describe(error)}", file=sys.stderr)
        return 1
