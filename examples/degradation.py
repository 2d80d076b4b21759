"""Plot how one answer holds up as a cover rises over a face, for both shipped models.

python examples/degradation.py photo.jpg figure.svg
"""

import sys

from matplotlib.figure import Figure

from splitface_gui import Analyzer

ATTRIBUTE = "Smiling"

if len(sys.argv) != 3 or not sys.argv[2].endswith(".svg"):
    sys.exit("usage: degradation.py PHOTO FIGURE.svg")
photo, output = sys.argv[1:]

figure = Figure()
axes = figure.add_subplot(xlabel="% of the head hidden, from below", ylabel=ATTRIBUTE)
for model in ("live", "ordinary"):
    analyzer = Analyzer(model)
    faces = analyzer.read(photo).faces
    if not faces:
        sys.exit(f"{photo}: no face")
    fractions, scores = analyzer.sweep(faces[0], "bottom")
    axes.plot(100 * fractions, scores[ATTRIBUTE], label=model)
axes.legend()
figure.savefig(output)
