"""An attribute as the window's user works on it: its examples, and what was last taught from them."""

from dataclasses import dataclass, field

from splitface_gui.model.taught_head import TaughtHead, read_head
from splitface_gui.teaching import shelf
from splitface_gui.teaching.examples import MAX_EXAMPLES, Example
from splitface_gui.teaching.trust import MIN_EXAMPLES
from splitface_gui.zoo.taught import find_taught


@dataclass(eq=False)
class Draft:
    examples: list[Example] = field(default_factory=list)
    head: TaughtHead | None = None
    updates: bool = False  # each change teaches it again; not so for one that came without its examples

    @classmethod
    def of(cls, name: str) -> "Draft":
        examples = shelf.examples_of(name)
        return cls(examples, read_head(find_taught(name)), bool(examples))

    @property
    def name(self) -> str:
        """Empty until it is taught."""
        return self.head.name if self.head else ""

    def side(self, present: bool) -> list[Example]:
        return [example for example in self.examples if example.present == present]

    def room(self, present: bool) -> int:
        return MAX_EXAMPLES - len(self.side(present))

    def lack(self) -> str:
        """What it needs before it can be taught, in words."""
        for present, word in (True, "with"), (False, "without"):
            if len(self.side(present)) < MIN_EXAMPLES:
                return f"Add faces {word} it: at least {MIN_EXAMPLES}, and about 20 for a good result."
        return ""
