"""An evaluation in words: its verdict, and what a reader must know before trusting it."""

from collections.abc import Iterator, Sequence

import numpy as np

from splitface_gui.choices import DEFAULT_COMMITTEE
from splitface_gui.datasets.splits import ALL, Dataset, attribute_key
from splitface_gui.evaluation.figures import Figures, area_under_curve
from splitface_gui.evaluation.measure import WHOLE, Measurement
from splitface_gui.face.presets import PARTIAL_FACES

_FEW_PHOTOS = 30
_SENSED_AS_OCCLUDER = 0.85  # the AUC at which the area that the sensor hides gives the label away


def headline(result: Figures, condition: str = WHOLE) -> Figures:
    """The figures of the committee that users get."""
    return result["conditions"][condition]["committees"][DEFAULT_COMMITTEE]


def _photos(count: int) -> str:
    return f"{count} photo{'' if count == 1 else 's'}"


def _with_bounds(figure: Figures) -> str:
    return f"{figure['accuracy']:.1f}% (95% interval {figure['low']:.1f} to {figure['high']:.1f})"


def _standing(gain: Figures) -> str:
    if abs(gain["points"]) <= gain["interval"]:
        return "cannot be told apart from"
    return "is better than" if gain["points"] > 0 else "is worse than"


def _on_partial_faces(result: Figures) -> str:
    means = [headline(result, name)["accuracy"] for name in PARTIAL_FACES]
    least, most = (f"{pick(means):.1f}%" for pick in (min, max))
    span = least if least == most else f"between {least} and {most}"
    return f"With a quarter to a half of the face hidden, it is right in {span}."


def _against_others(names: Sequence[str], compared: Figures) -> str:
    parts = []
    for number, name in enumerate(names):
        whole = compared["conditions"][WHOLE][number]
        partial = np.mean([compared["conditions"][each][number]["accuracy"] for each in PARTIAL_FACES])
        standing = f" (on whole faces it {_standing(whole['gain'])} {names[0]})" if number else ""
        parts.append(f"{name} gets {whole['accuracy']:.1f}% and {partial:.1f}%{standing}")
    return f"On whole and on partial faces, for the attributes that the models share, {'; '.join(parts)}."


def _overlap(name: str, result: Figures) -> str:
    rest = result["not_trained_on"]
    others = f"; on the other {rest['photos']} it is right in {_with_bounds(rest)}" if rest else ""
    return (
        f"{name} was trained or calibrated on {result['trained_on']} of the {_photos(result['photos'])}, "
        f"so its figures flatter it{others}."
    )


def _caveat(names: Sequence[str], results: Sequence[Figures]) -> str:
    """The one thing most worth knowing besides."""
    for name, result in zip(names, results, strict=True):
        if result["trained_on"]:
            return _overlap(name, result)
    result = results[0]
    if result["photos"] < _FEW_PHOTOS:
        return f"With only {_photos(result['photos'])}, go by the intervals rather than the figures."
    each = {name: figure for name, figure in headline(result)["attributes"].items() if figure["balanced"] is not None}
    if not each:
        return "No attribute has both a yes and a no here, so a model that always gave one answer could do as well."
    ranked = sorted(each, key=lambda name: each[name]["balanced"])
    if len(ranked) == 1:
        figure = each[ranked[0]]
        return f"For {ranked[0]}, balanced accuracy is {figure['balanced']:.1f}% and AUC {figure['auc']:.1f}%."
    worst, best = (f"{name} ({each[name]['balanced']:.1f}%)" for name in (ranked[0], ranked[-1]))
    return f"By balanced accuracy, {names[0]} does best on {best} and worst on {worst}."


def verdict(names: Sequence[str], results: Sequence[Figures], compared: Figures | None) -> list[str]:
    """Three sentences, from each model's result on one data set."""
    result = results[0]
    commoner = result["commoner_label"]
    first = (
        f"On {_photos(result['photos'])} of {result['dataset']}, {names[0]} is right in "
        f"{_with_bounds(headline(result))} of its answers, which {_standing(commoner['gain'])} "
        f"always giving the commoner label ({commoner['accuracy']:.1f}%)."
    )
    second = _against_others(names, compared) if compared else _on_partial_faces(result)
    return [first, second, _caveat(names, results)]


def _left_out(dataset: Dataset, split: str, tested: int) -> Iterator[str]:
    rows = sum(map(len, dataset.splits.values())) + dataset.missing
    offered = len(dataset.split(split))
    causes = {
        f"outside the {split} split (--split {ALL} tests every row)": rows - dataset.missing - offered,
        "beyond the limit": offered - tested,
        "with no photo on disk": dataset.missing,
    }
    if tested < rows:
        parts = " and ".join(f"{count} {cause}" for cause, count in causes.items() if count)
        yield f"Tested {tested} of the {rows} rows of {dataset.name}, and left out {parts}."


def _sensed_away(measurement: Measurement) -> Iterator[str]:
    for column, name in enumerate(measurement.attributes):
        rows = measurement.known[:, column] & measurement.outputs[WHOLE].found
        labels = measurement.labels[rows, column]
        enough = min(labels.sum(), (~labels).sum()) >= 3
        if enough and area_under_curve(measurement.sensed[rows], labels) >= _SENSED_AS_OCCLUDER:
            yield (
                f"Occlusion sensing hides part of most faces with {name}. If that part is the thing to be read, "
                "use --no-occlusion-sensing, here and in predict."
            )


def notes(names: Sequence[str], results: Sequence[Figures], measured: Sequence[Measurement], split: str) -> list[str]:
    """On one data set."""
    dataset = measured[0].dataset
    said = list(_left_out(dataset, split, results[0]["photos"]))
    if lost := int((~measured[0].outputs[WHOLE].found).sum()):
        said.append(f"No face was found in {_photos(lost)}, where the answers count as guesses.")
    for name, result, measurement in zip(names, results, measured, strict=True):
        read = set(map(attribute_key, measurement.classifier.model.attributes))
        if unread := [label for label in dataset.attributes if attribute_key(label) not in read]:
            listed = ", ".join(unread) if len(unread) <= 5 else f"{len(unread)} of the labelled attributes"
            said.append(f"{name} does not read {listed}.")
        if result["trained_on"]:
            said.append(_overlap(name, result))
        said += _sensed_away(measurement)
    return list(dict.fromkeys(said))
