"""Draw the pictures of docs/how-it-works.md from the bundled samples."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scripts.rebuild import ROOT
from splitface_gui import Analyzer, FaceReading, read_photo
from splitface_gui.analysis.heatmap import scaled_heatmap
from splitface_gui.analysis.view import verdict
from splitface_gui.drawing.colours import with_heat
from splitface_gui.face.segments import SEGMENTS
from splitface_gui.sources.samples import SMILING_SAMPLE, STILL_SAMPLE

_YES, _NO, _DROPPED = "#c24e00", "#1464eb", "#777777"


def _show(axes: Axes, image: np.ndarray, title: str, colour: str = "black", opacity: float = 1) -> None:
    axes.imshow(image, interpolation="lanczos", alpha=opacity)
    axes.set_title(title, color=colour, fontsize=11)
    axes.set_axis_off()


def aligned_figure(photo: np.ndarray, whole: FaceReading, covered: FaceReading) -> Figure:
    figure = Figure((8, 3.2), layout="constrained")
    found, aligned, hidden = figure.subplots(1, 3, width_ratios=(218, 178, 178))
    _show(found, photo, "21 points")
    found.plot(*whole.points.T - 0.5, "o", color="cyan", markersize=2.5)
    x, y = whole.points.mean(axis=0)
    found.axis((x - 120, x + 120, y + 120, y - 120))
    _show(aligned, whole.evidence.image, "aligned")
    _show(hidden, covered.evidence.image, "with the mouth hidden")
    return figure


def segments_figure(faces: dict[str, FaceReading], attribute: str) -> Figure:
    figure = Figure((9, 7.6), layout="constrained")
    grid = figure.add_gridspec(len(faces), hspace=0.06)
    for row, (title, face) in enumerate(faces.items()):
        panel = figure.add_subfigure(grid[row])
        answer = face.attributes[attribute]
        said = verdict(answer.present, answer.reliable, answer.seen)
        panel.suptitle(f"{title}: {attribute} scores {answer.score:.2f} ({said})", fontweight="bold")
        for axes, name in zip(panel.subplots(2, 7).flat, SEGMENTS, strict=True):
            if (score := answer.predictors.get(name)) is None:
                _show(
                    axes, face.crop(name), f"{name}  {'no vote' if face.segments[name] else 'dropped'}", _DROPPED, 0.3
                )
            else:
                _show(axes, face.crop(name), f"{name}  {score:.2f}", _YES if score >= 0.5 else _NO)
            axes.set_anchor("N")
    return figure


def maps_figure(faces: dict[str, FaceReading]) -> Figure:
    figure = Figure((7.5, 3.3), layout="constrained")
    for axes, (attribute, face) in zip(figure.subplots(1, len(faces)), faces.items(), strict=True):
        heat = scaled_heatmap(face.evidence, face.evidence.attributes.index(attribute), "FULL", "cam")
        assert heat is not None
        _show(axes, with_heat(face.evidence.image, heat), f"{attribute}  {face.attributes[attribute].score:.2f}")
    return figure


def rebuild(data: Path) -> None:
    analyzer, photo = Analyzer(device="cpu"), read_photo(SMILING_SAMPLE)
    whole, hopper = (analyzer.read(each).faces[0] for each in (photo, STILL_SAMPLE))
    below_nose = np.indices(photo.shape[:2])[0] > whole.points[13:16, 1].max() + 3
    covered = analyzer.read(photo, below_nose).faces[0]
    figures = {
        "aligned": aligned_figure(photo, whole, covered),
        "segments": segments_figure({"The whole face": whole, "With the mouth hidden": covered}, "Mouth_Slightly_Open"),
        "maps": maps_figure({"Smiling": whole, "Eyeglasses": hopper, "Wearing_Hat": hopper}),
    }
    for name, figure in figures.items():
        figure.savefig(
            ROOT / "docs" / "images" / f"how-{name}.jpg", dpi=110, bbox_inches="tight", pil_kwargs={"quality": 88}
        )
