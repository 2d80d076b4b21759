"""`python -m splitface_gui`, which is how `torchrun` and the Train tab start the trainer."""

import sys

from splitface_gui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
