"""An attribute that the user is working on, whose stored files other windows and commands may change meanwhile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from splitface_gui.errors import SplitFaceError, describe
from splitface_gui.model.taught_head import TaughtHead, read_head
from splitface_gui.teaching import store
from splitface_gui.teaching.examples import MIN_EXAMPLES, Example, side_of
from splitface_gui.teaching.teach import teach
from splitface_gui.zoo.models import open_model
from splitface_gui.zoo.taught import find_stored


def merged(base: Sequence[Example], ours: Sequence[Example], theirs: Sequence[Example]) -> list[Example]:
    """A three-way merge: `ours`, with the additions and removals that turned `base` into `theirs`."""
    added, removed = list(theirs), []
    for example in base:
        if twin := next((each for each in added if each.key == example.key), None):
            added.remove(twin)
        else:
            removed.append(example)
    return [example for example in ours if example not in removed] + added


@dataclass(frozen=True)
class Draft:
    name: str = ""  # empty until it is stored
    head: TaughtHead | None = None
    saved: list[Example] = field(default_factory=list)  # the stored examples, as last read or written
    examples: list[Example] = field(default_factory=list)
    damage: str = ""  # why one of its files could not be read

    @classmethod
    def of(cls, name: str) -> "Draft":
        """A stored attribute. A damaged one opens as far as it can, so that it can be taught again or forgotten."""
        path = find_stored(name)
        draft = cls(name)
        try:
            draft = replace(draft, head=read_head(path))
        except SplitFaceError as error:
            draft = replace(draft, damage=describe(error))
        try:
            examples = store.examples_of(name)
        except SplitFaceError as error:
            return replace(draft, damage=describe(error))
        return replace(draft, saved=examples, examples=examples)

    @property
    def untaught(self) -> bool:
        """Whether it has faces that are stored nowhere."""
        return any(example not in self.saved for example in self.examples)

    @property
    def up_to_date(self) -> bool:
        """Whether its heads were fitted to just these examples."""
        return bool(self.head) and self.examples == self.saved

    def lack(self) -> str:
        """What it needs before it can be taught, in words."""
        for present, word in (True, "with"), (False, "without"):
            if len(side_of(self.examples, present)) < MIN_EXAMPLES:
                return f"Add faces {word} it: at least {MIN_EXAMPLES}, and about 20 for a good result."
        return ""

    def taught(self, name: str, model_name: str, progress: Callable[[float], None]) -> "Draft":
        """Teach and store it, along with whatever examples were stored meanwhile.

        If its examples were deleted meanwhile, nothing is stored, and the result is a new draft with the same faces.
        `name` and `model_name` are for a new attribute. A stored one keeps its name, and its model if that is there.
        """
        with store.locked(lambda: progress(0)):
            stored = Draft.of(self.name) if self.name and store.is_stored(self.name) else Draft()
            if stored.name != self.name or (self.saved and not stored.saved and not stored.damage):
                return Draft(examples=self.examples)
            model = (self.name and store.model_of(self.name)) or open_model(model_name)
            name = self.name or store.checked_name(name, model.attributes)
            if not self.name:
                store.check_free(name)
            examples = merged(self.saved, self.examples, stored.saved or self.saved)
            return Draft(name, teach(name, examples, model, progress), examples, examples)
