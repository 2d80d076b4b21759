"""Measure how the features that taught heads read vary between faces, and save that in each model's folder."""

from pathlib import Path

from splitface_gui.analysis.face_pipeline import FacePipeline
from splitface_gui.datasets.celeba import load_celeba
from splitface_gui.teaching.examples import evenly_spaced
from splitface_gui.teaching.features import block_side, features_of, pooled
from splitface_gui.teaching.gathering import gather
from splitface_gui.teaching.whitening import Whitening, load_whitenings, save_whitenings
from splitface_gui.zoo.models import DEFAULT_MODEL, RIVAL, open_model

_PHOTOS = 1000  # of CelebA's training split
_MODELS = DEFAULT_MODEL, RIVAL


def up_to_date() -> bool:
    return all(load_whitenings(open_model(name)) for name in _MODELS)


def rebuild(data: Path) -> None:
    photos = evenly_spaced(load_celeba(data / "celeba").splits["train"].photos, _PHOTOS)
    examples = gather(FacePipeline(), list(map(str, photos)), False, limit=_PHOTOS).examples
    for model in map(open_model, _MODELS):
        features = features_of(examples, model, lambda _: None)
        whitenings = {name: Whitening.fit(name, pooled(grids, block_side(name))) for name, grids in features.items()}
        save_whitenings(model, whitenings)
