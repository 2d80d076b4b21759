"""Every choice that a training run makes, read from a TOML preset."""

import dataclasses
import tomllib
from dataclasses import dataclass
from pathlib import Path

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import ARCHITECTURES
from splitface_gui.model.inputs import PREDICTORS
from splitface_gui.places import RESOURCES

_PRESETS = RESOURCES / "presets"


@dataclass(frozen=True)
class Recipe:
    """The defaults are SPLITFACE §4.2's, with the partial faces of §4.7. docs/training.md explains each."""

    description: str = ""
    architecture: str = "paper"
    seed: int = 0

    epochs: float = 20
    minutes: float = 0
    max_photos: int = 0
    first_stage: float = 0.5
    kept_predictors: int = 7

    batch: int = 200
    learning_rate: float = 0.001
    weight_decay: float = 0
    muon: bool = False
    anneal: bool = False
    prior_weighted: bool = True
    distillation: float = 0
    freeze_early_layers: bool = False
    small_until: float = 0

    segments_per_face: int = 14
    segment_dropout: float = 0.3
    partial_faces: float = 0.3
    painted_faces: float = 0
    webcam_faces: float = 0
    jitter: bool = False

    real_occluders: str = ""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if type(value) is not field.type and (type(value), field.type) != (int, float):
                kind = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}
                raise SplitFaceError(f"{field.name} must be {kind[field.type]}, not {value!r}")  # type: ignore[index]
            low, high = _RANGES.get(field.name, (0, float("inf")))
            if not isinstance(value, str) and not low <= value <= high:
                allowed = f"from {low} to {high}" if high < float("inf") else f"at least {low}"
                raise SplitFaceError(f"{field.name} must be {allowed}, not {value}")
        if self.architecture not in ARCHITECTURES:
            raise SplitFaceError(f"architecture must be one of {', '.join(ARCHITECTURES)}, not {self.architecture!r}")


_FRACTIONS = "first_stage distillation small_until segment_dropout partial_faces painted_faces webcam_faces"
_RANGES = dict.fromkeys(_FRACTIONS.split(), (0.0, 1.0)) | {
    "epochs": (0.001, float("inf")),
    "batch": (2, float("inf")),
    "kept_predictors": (2, len(PREDICTORS)),
    "segments_per_face": (1, 14),
}


def presets() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def load_recipe(preset: str) -> Recipe:
    """A shipped preset by name, or a TOML file. Its `extends` key names a shipped preset to start from."""
    path = _PRESETS / f"{preset}.toml" if preset in presets() else Path(preset)
    if not path.is_file():
        raise SplitFaceError(f"{preset}: no such preset or file; the presets are {', '.join(presets())}")
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        base = settings.pop("extends", None)
        if base not in (None, *presets()):
            raise SplitFaceError(f"extends must be one of {', '.join(presets())}, not {base!r}")
        if unknown := settings.keys() - {field.name for field in dataclasses.fields(Recipe)}:
            raise SplitFaceError(f"unknown setting {', '.join(sorted(unknown))}")
        return dataclasses.replace(load_recipe(base) if base else Recipe(), **settings)
    except UnicodeDecodeError:
        raise SplitFaceError(f"{path}: not UTF-8 text") from None
    except (tomllib.TOMLDecodeError, SplitFaceError) as error:
        raise SplitFaceError(f"{path}: {error}") from None
