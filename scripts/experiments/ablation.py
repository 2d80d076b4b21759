"""What each of the paper's ideas adds, among four short runs from ImageNet with the same photos and budget.

The data folder needs `celeba/`, and a clone of github.com/NetoPedro/OCFR-2022 for the pasted objects.
"""

from dataclasses import replace
from pathlib import Path

from scripts.experiments.runs import trained
from scripts.rebuild import markdown_table
from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.conditions import named, pasted_objects
from splitface_gui.evaluation.measure import Measurement, measure
from splitface_gui.evaluation.metrics import accuracy, paired_gain
from splitface_gui.evaluation.paper import PAPER_CONDITIONS, paper_tables
from splitface_gui.training.recipe import load_recipe

_TRAINING_PHOTOS, _TEST_PHOTOS = 20_000, 1_000
_PARTIAL = replace(load_recipe("best"), epochs=1, max_photos=_TRAINING_PHOTOS, batch=24, webcam_faces=0)
_WHOLE = replace(_PARTIAL, partial_faces=0, painted_faces=0)
_RUNS = {
    "plain": replace(_WHOLE, architecture="ordinary"),
    "segments": _WHOLE,
    "pruned": replace(_WHOLE, kept_predictors=7),
    "partial": _PARTIAL,
}
# Each row's title, its run and its committee, and the paper's table that has the same row.
_ROWS = (
    ("a whole-face network", "plain", "full", ""),
    ("with segments: FULL alone", "segments", "full", ""),
    ("`hrp`", "segments", "hrp", ""),
    ("`nsa-product`", "segments", "nsa-product", ""),
    ("`nsa-median`", "segments", "nsa-median", ""),
    ("`weighted`", "segments", "weighted", ""),
    ("with segments and pruning: FULL alone", "pruned", "full", "V"),
    ("`nsa-product`", "pruned", "nsa-product", "V"),
    ("`weighted`", "pruned", "weighted", ""),
    ("with segments and partial faces: FULL alone", "partial", "full", "VII"),
    ("`nsa-product`", "partial", "nsa-product", "VII"),
    ("`weighted`", "partial", "weighted", ""),
)
_IN_PAPER = ("whole", "U12", "L12")


def _papers(table: str, committee: str) -> str:
    rows = [each[committee] for each in paper_tables("CelebA", "CelebA") if each["table"] == table]
    return ", ".join(f"{row[PAPER_CONDITIONS.index(name)]:.1f}" for row in rows for name in _IN_PAPER)


def rebuild(data: Path) -> dict[str, str]:
    celeba = load_dataset(data / "celeba")
    photos = celeba.split("test").sample(_TEST_PHOTOS)
    objects = pasted_objects(data / "OCFR-2022/occluders/lower_face")._replace(name="pasted object")
    conditions = [*named([*_IN_PAPER, "mask"]), objects]
    models = {name: trained(data / "models" / f"ablation-{name}", celeba, recipe) for name, recipe in _RUNS.items()}
    runs = {name: Measurement(model, celeba, photos, conditions) for name, model in models.items()}
    sensing = Measurement(models["partial"], celeba, photos, conditions)
    measure(list(runs.values()), sense_occlusion=False)
    measure([sensing])
    truth = sensing.labels, sensing.known

    def cells(measured: Measurement, committee: str) -> list[str]:
        return [f"{accuracy(measured.scores(each.name, committee), *truth)['accuracy']:.1f}" for each in conditions]

    rows = [[title, *cells(runs[run], committee), _papers(table, committee)] for title, run, committee, table in _ROWS]
    rows.append(["the same, with sensing", *cells(sensing, DEFAULT_COMMITTEE), ""])
    interval = max(
        paired_gain(runs["partial"].scores(each.name), runs["plain"].scores(each.name), *truth)["interval"]
        for each in conditions
    )
    caption = (
        f"Each network saw {_TRAINING_PHOTOS:,} training photos once. On {len(photos):,} test photos, guessing scores "
        f"{accuracy(sensing.guesses, *truth)['accuracy']:.1f}, and a difference in a column is good to ±{interval:.1f}."
    )
    header = ["", *(each.name for each in conditions), f"the paper: {', '.join(_IN_PAPER)}"]
    return {"ideas": f"{caption}\n\n{markdown_table(header, rows)}"}
