"""From a photo to a figure: how one answer holds up as a cover rises over the face, for both shipped models.

python examples/degradation.py photo.jpg figure.svg
"""

import sys
from pathlib import Path

from splitface_gui import Analyzer
from splitface_gui.drawing.charts import line_chart  # or any plotting library

ATTRIBUTE = "Smiling"

if len(sys.argv) != 3 or not sys.argv[2].endswith(".svg"):
    sys.exit("usage: degradation.py PHOTO FIGURE.svg")
photo, figure = sys.argv[1:]

lines = {}
for model in ("live", "ordinary"):
    analyzer = Analyzer(model)
    faces = analyzer.read(photo).faces
    if not faces:
        sys.exit(f"{photo}: no face")
    fractions, scores = analyzer.sweep(faces[0], "bottom")
    lines[model] = 100 * fractions, scores[ATTRIBUTE]

Path(figure).write_text(line_chart(lines, "% of the head hidden, from below", ATTRIBUTE), encoding="utf-8")
