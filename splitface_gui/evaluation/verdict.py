"""An evaluation in words: its verdict, and what a reader must know before trusting it."""

from collections.abc import Iterator, Sequence

from splitface_gui.datasets.splits import ALL, Dataset, attribute_key
from splitface_gui.evaluation.conditions import WHOLE
from splitface_gui.evaluation.measure import Measurement
from splitface_gui.evaluation.metrics import Metrics, roc_auc, signed
from splitface_gui.evaluation.results import headline
from splitface_gui.plurals import counted

_FEW_PHOTOS = 30
_SENSED_AS_OCCLUDER = 0.85  # if the area that sensing hides predicts a label with this AUC, the attribute is hidden


def _with_bounds(metrics: Metrics) -> str:
    return f"{metrics['accuracy']:.1f}% (95% interval {metrics['low']:.1f} to {metrics['high']:.1f})"


def _standing(gain: Metrics) -> str:
    if abs(gain["points"]) <= gain["interval"]:
        return "cannot be told apart from"
    return "is better than" if gain["points"] > 0 else "is worse than"


def _hardest_condition(result: Metrics) -> str:
    scores = {name: headline(result, name)["accuracy"] for name in result["conditions"] if name != WHOLE}
    if not scores:
        return "Only whole photos were tested."
    hardest = min(scores, key=scores.__getitem__)
    return f"Under {hardest}, the hardest of the other conditions, it is right in {scores[hardest]:.1f}%."


def _against_others(names: Sequence[str], compared: Metrics) -> str:
    parts = []
    for index, name in enumerate(names[1:], 1):
        gains = {condition: models[index]["gain"] for condition, models in compared["conditions"].items()}
        widest = max(gains, key=lambda condition: abs(gains[condition]["points"]))
        part = f"{name} {_standing(gains[WHOLE])} {names[0]} ({signed(gains[WHOLE])} points)"
        if widest != WHOLE:
            part += f", and they differ most under {widest} ({signed(gains[widest])})"
        parts.append(part)
    return f"On whole faces, {'; '.join(parts)}."


def _overlap(name: str, result: Metrics) -> str:
    rest = result["not_trained_on"]
    others = f"; on the other {rest['photos']} it is right in {_with_bounds(rest)}" if rest else ""
    return (
        f"{name} was trained or calibrated on {result['trained_on']:,} of the {counted(result['photos'], 'photo')}, "
        f"so its figures flatter it{others}."
    )


def _caveat(names: Sequence[str], results: Sequence[Metrics]) -> str:
    """The most important warning, or else the best and worst attributes."""
    for name, result in zip(names, results, strict=True):
        if result["trained_on"]:
            return _overlap(name, result)
    result = results[0]
    if result["photos"] < _FEW_PHOTOS:
        return f"With only {counted(result['photos'], 'photo')}, go by the intervals rather than the figures."
    each = {
        name: metrics for name, metrics in headline(result)["attributes"].items() if metrics["balanced"] is not None
    }
    if not each:
        return "No attribute has both a yes and a no here, so a model that always gave one answer could do as well."
    ranked = sorted(each, key=lambda name: each[name]["balanced"])
    if len(ranked) == 1:
        metrics = each[ranked[0]]
        return f"For {ranked[0]}, balanced accuracy is {metrics['balanced']:.1f}% and AUC {metrics['auc']:.1f}%."
    worst, best = (f"{name} ({each[name]['balanced']:.1f}%)" for name in (ranked[0], ranked[-1]))
    return f"By balanced accuracy, {names[0]} does best on {best} and worst on {worst}."


def verdict(names: Sequence[str], results: Sequence[Metrics], compared: Metrics | None) -> list[str]:
    """Three sentences, from each model's result on one data set."""
    result = results[0]
    commoner = result["commoner_label"]
    first = (
        f"On {counted(result['photos'], 'photo')} of {result['dataset']}, {names[0]} is right in "
        f"{_with_bounds(headline(result))} of its answers, which {_standing(commoner['gain'])} "
        f"always giving the commoner label ({commoner['accuracy']:.1f}%)."
    )
    second = _against_others(names, compared) if compared else _hardest_condition(result)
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
        parts = "; ".join(f"{count} {cause}" for cause, count in causes.items() if count)
        yield f"Tested {tested} of the {rows} rows of {dataset.name}, and left out {parts}."


def _shared_people(measured: Measurement) -> Iterator[str]:
    dataset = measured.dataset
    tested = set(measured.photos).intersection(dataset.splits["test"].photos)
    if count := dataset.shared_people(tested):
        yield (
            f"The same people are in training and test: the person in {count:,} of the {counted(len(tested), 'photo')} "
            "of the test split is also in the training or validation split. That flatters any model trained on this "
            "data set, so split it by person."
        )


def _sensed_away(measured: Measurement) -> Iterator[str]:
    for column, name in enumerate(measured.attributes):
        rows = measured.known[:, column] & measured.outputs[WHOLE].found
        labels = measured.labels[rows, column]
        enough = min(labels.sum(), (~labels).sum()) >= 3
        if enough and roc_auc(measured.sensed[rows], labels) >= _SENSED_AS_OCCLUDER:
            yield (
                f"Occlusion sensing hides part of most faces with {name}. If that part is the thing to be read, "
                "use --no-occlusion-sensing, here and in predict."
            )


def notes(names: Sequence[str], results: Sequence[Metrics], group: Sequence[Measurement], split: str) -> list[str]:
    """What a reader should know about the models' results on one data set."""
    dataset = group[0].dataset
    lines = [*_left_out(dataset, split, results[0]["photos"]), *_shared_people(group[0])]
    if lost := int((~group[0].outputs[WHOLE].found).sum()):
        lines.append(f"No face was found in {counted(lost, 'photo')}, where the answers count as guesses.")
    for name, result, measured in zip(names, results, group, strict=True):
        read = set(map(attribute_key, measured.classifier.model.attributes))
        if unread := [label for label in dataset.attributes if attribute_key(label) not in read]:
            listed = ", ".join(unread) if len(unread) <= 5 else f"{len(unread)} of the labelled attributes"
            lines.append(f"{name} does not read {listed}.")
        if result["trained_on"]:
            lines.append(_overlap(name, result))
        if measured.classifier.model.imported:
            lines.append(f"{name} was imported, so only you can know whether it was trained on these photos.")
        lines += _sensed_away(measured)
    return list(dict.fromkeys(lines))
