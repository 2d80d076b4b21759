"""Set everything up if need be, then run `splitface` with these arguments. With none, the window opens."""

import sys

from setup.environment import PYTHON, ROOT, prepare, run

if __name__ == "__main__":
    prepare("xcb", fetch=sys.argv[1:3] != ["models", "fetch"])  # that command may name a folder to fetch from
    sys.exit(run(PYTHON, ROOT / "main.py", *sys.argv[1:]))
