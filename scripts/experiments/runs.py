"""Training a model for an experiment, once."""

from pathlib import Path

from splitface_gui.analysis.classifier import AttributeClassifier
from splitface_gui.datasets.splits import Dataset
from splitface_gui.training.recipe import Recipe
from splitface_gui.training.train import train
from splitface_gui.zoo.models import ModelFolder, is_model


def trained(folder: Path, dataset: Dataset, recipe: Recipe, start: ModelFolder | None = None) -> AttributeClassifier:
    """The model in `folder`. It is trained first if it is not there, and a stopped run resumes."""
    if not is_model(folder):
        train(dataset, recipe, folder, start)
    return AttributeClassifier(folder, "cpu")
