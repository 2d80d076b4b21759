"""Small controls that leave the keys to the picture."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSlider


class Selector(QComboBox):
    def __init__(self, title: str, texts: Mapping[str, str], choose: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setToolTip(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(13)
        for name, text in texts.items():
            self.addItem(text, name)
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self.activated.connect(lambda index: choose(self.itemData(index)))


def slider(title: str, limits: tuple[int, int], value: int, changed: Callable[[int], object]) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(*limits)
    made.setValue(value)
    made.setAccessibleName(title)
    made.setToolTip(title)
    made.setFixedWidth(56)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.valueChanged.connect(changed)
    return made
