"""The same as the `splitface` command."""

import sys

from splitface_gui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
