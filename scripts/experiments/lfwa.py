"""Training and testing on LFWA (SPLITFACE Table VIII), from weights that have seen only CelebA."""

from pathlib import Path

from scripts.experiments.runs import trained
from scripts.rebuild import markdown_table
from scripts.recipes.released import celeba_only
from splitface_gui.choices import COMMITTEES, DEFAULT_COMMITTEE
from splitface_gui.datasets.layouts import load_dataset
from splitface_gui.evaluation.conditions import named
from splitface_gui.evaluation.measure import Measurement, measure
from splitface_gui.evaluation.metrics import accuracy
from splitface_gui.evaluation.paper import PAPER_CONDITIONS, paper_tables
from splitface_gui.training.recipe import load_recipe
from splitface_gui.zoo.models import DEFAULT_MODEL

_PHOTOS = 2000


def rebuild(data: Path) -> dict[str, str]:
    lfwa, recipe = load_dataset(data / "lfw"), load_recipe(str(Path(__file__).with_suffix(".toml")))
    classifier = trained(data / "models" / "lfwa", lfwa, recipe, celeba_only(DEFAULT_MODEL, data))
    test = Measurement(classifier, lfwa, lfwa.split("test").sample(_PHOTOS), named(["paper"]))
    measure([test])
    ours = {
        title: [accuracy(test.scores(each, committee), test.labels, test.known) for each in PAPER_CONDITIONS]
        for title, committee in (("ours", DEFAULT_COMMITTEE), ("ours, FULL alone", "full"))
    }
    (paper,) = (table for table in paper_tables("LFWA", "LFWA") if table["table"] == "VIII")
    rows = {title: [each["accuracy"] for each in row] for title, row in ours.items()}
    rows["the paper's best"] = list(map(max, *(paper[name] for name in COMMITTEES if name in paper)))
    rows["the paper's FULL alone"] = paper["full"]
    caption = (
        f"On {len(test.photos):,} test photos, good to ±{ours['ours'][0]['interval']:.2f}. "
        f"Guessing scores {accuracy(test.guesses, test.labels, test.known)['accuracy']:.2f}."
    )
    cells = ([title, *(f"{value:.2f}" for value in row)] for title, row in rows.items())
    return {"accuracy": f"{caption}\n\n{markdown_table(['', *PAPER_CONDITIONS], cells)}"}
