"""Set everything up if need be, then run the tests. Arguments go to pytest."""

import os
import sys

from setup.environment import PYTHON, ROOT, prepare, run

if __name__ == "__main__":
    prepare("offscreen")
    os.chdir(ROOT)
    sys.exit(run(PYTHON, "-m", "pytest", *sys.argv[1:]))
