"""Set everything up if need be, then run `splitface` with these arguments: with none, the window."""

import sys

from environment import PYTHON, ROOT, prepare, run

if __name__ == "__main__":
    prepare("xcb")
    sys.exit(run(PYTHON, ROOT / "main.py", *sys.argv[1:]))
