"""The Train tab: Teach first, and the full trainer second."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from splitface_gui.ui.lazy import LazyPage
from splitface_gui.ui.train.teach_page import TeachPage
from splitface_gui.zoo.models import DEFAULT_MODEL

if TYPE_CHECKING:
    from splitface_gui.ui.train.tab import TrainTab


class TrainPages(QTabWidget):
    model_chosen = Signal(str)
    taught_changed = Signal()  # something was taught, updated, renamed, imported or forgotten
    show_attribute = Signal(str)

    def __init__(self, camera_wanted: Callable[[], None], model: Callable[[], str] = lambda: DEFAULT_MODEL) -> None:
        """`camera_wanted` is called before the camera is opened. `model` names the one to teach new attributes to."""
        super().__init__(documentMode=True)
        self.tabBar().setDrawBase(False)
        self.teach = TeachPage(camera_wanted, model)
        self.trainer = LazyPage(self._build_trainer)
        self.addTab(self.teach, "Teach an attribute")
        self.addTab(self.trainer, "Train a model")
        self.teach.show_attribute.connect(self.show_attribute)
        self.teach.teacher.taught_changed.connect(self.taught_changed)

    def _build_trainer(self) -> "TrainTab":
        from splitface_gui.ui.train.tab import TrainTab  # it imports torch

        tab = TrainTab()
        tab.model_chosen.connect(self.model_chosen)
        return tab

    def add_example(self, name: str, image: np.ndarray, present: bool) -> None:
        """Teach `name` again, with the largest face in this RGB frame as a further example. It logs how that went."""
        self.teach.teacher.correct(name, image, present)

    def shut_down(self) -> None:
        self.teach.shut_down()
        if self.trainer.built:
            self.trainer.built.shut_down()
