"""Each shipped model's accuracy as a cover slides over CelebA test faces. The window shows these curves."""

import json
from pathlib import Path

from scripts.measure.accuracy import measure_shipped
from scripts.rebuild import markdown_table
from splitface_gui.analysis.sweep import SIDES
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.conditions import CURVE_FRACTIONS, curve_steps
from splitface_gui.evaluation.curves import CURVES_FILE, Curves, shipped_curves
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.results import GUESSING, curve
from splitface_gui.places import SHIPPED_ZOO
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL, open_model

_PHOTOS = 250


def up_to_date() -> bool:
    return all(shipped_curves(name).sha256 == open_model(SHIPPED_ZOO / name).sha256 for name in (DEFAULT_MODEL, RIVAL))


def _write_curves(measured: Measurement) -> Curves:
    model = measured.classifier.model
    sides = {side: curve(measured, side) for side in SIDES}
    committee, full = ({side: each[name] for side, each in sides.items()} for name in (DEFAULT_COMMITTEE, "full"))
    curves = Curves(
        model.sha256, len(measured.photos), sides["bottom"][GUESSING], list(CURVE_FRACTIONS), committee, full
    )
    (model.path / CURVES_FILE).write_text(json.dumps(curves._asdict()) + "\n", "utf-8", newline="\n")
    return curves


def rebuild(data: Path) -> dict[str, str]:
    steps = [step for side in SIDES for step in curve_steps(side)]
    ours, rival = map(_write_curves, measure_shipped(load_dataset(data / "celeba"), steps, _PHOTOS))
    lines = {"the committee": ours.committee, "FULL alone": ours.full, f"`{RIVAL}`": rival.committee}
    table = markdown_table(
        ["hidden from below", *(f"{fraction:.0%}" for fraction in CURVE_FRACTIONS)],
        ([title, *(f"{value:.1f}" for value in line["bottom"])] for title, line in lines.items()),
    )
    return {"bottom": f"On {ours.faces} test photos, where guessing scores {ours.guessing:.1f}:\n\n{table}"}
