"""Play, pause, seek and step. It hides for a single photo."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle, QWidget

from splitface_gui.sources.feeds import LiveFeed, VideoFeed
from splitface_gui.ui.actions import action, tool_button
from splitface_gui.ui.explore.player import Player
from splitface_gui.ui.icons import set_icon
from splitface_gui.ui.labels import label
from splitface_gui.ui.layout import row


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{seconds % 60:04.1f}"


class _Timeline(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the track goes to that moment, where Qt's own would take one step towards it."""
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), round(event.position().x()), self.width()))
        self.triggerAction(QSlider.SliderAction.SliderMove)
        super().mousePressEvent(event)


class Transport(QWidget):
    def __init__(self, tab: QWidget, player: Player) -> None:
        super().__init__(tab)
        self._player, self._playing = player, False
        self._play = action(tab, "Play or freeze", lambda: player.play(not player.playing), "Space", "play")
        back = action(tab, "Previous", lambda: player.step(False), "Left", "back")
        forward = action(tab, "Next", lambda: player.step(True), "Right", "forward")
        action(tab, "Previous frame", lambda: player.step_frame(False), ",")
        action(tab, "Next frame", lambda: player.step_frame(True), ".")
        self._buttons = [tool_button(each, text=False) for each in (self._play, back, forward)]
        self.slider, self._text = _Timeline(Qt.Orientation.Horizontal), label(role="muted")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setAccessibleName("Time")
        self.slider.setSingleStep(500)
        self.slider.actionTriggered.connect(self._seek)
        self._row = row(*self._buttons, self.slider, self._text, None, margin=2, spacing=6)
        self.setLayout(self._row)
        self._opened()
        self._refresh()
        player.opened.connect(self._opened)
        player.frame_changed.connect(self._refresh)

    def _seek(self) -> None:
        if isinstance(feed := self._player.feed, VideoFeed):
            feed.seek(feed.start_time + self.slider.sliderPosition() / 1000)

    def _opened(self) -> None:
        feed, files = self._player.feed, bool(self._player.files)
        video, live = isinstance(feed, VideoFeed), isinstance(feed, LiveFeed)
        for widget, shown in zip(
            (*self._buttons, self.slider), (video or live, video or files, video or files, video), strict=True
        ):
            widget.setVisible(shown)
        self._row.setStretchFactor(self.slider, 100)
        self.setVisible(video or live or files)

    def _refresh(self) -> None:
        player, parts = self._player, []
        if self._playing != player.playing:
            self._playing = player.playing
            set_icon(self._play, "pause" if player.playing else "play")
        if isinstance(feed := player.feed, VideoFeed) and player.frame:
            elapsed = max(0, (player.frame.time or 0) - feed.start_time)
            self.slider.setMaximum(round(1000 * feed.duration))
            if not self.slider.isSliderDown():
                self.slider.setValue(round(1000 * elapsed))
            parts.append(f"{_clock(elapsed)} / {_clock(feed.duration)}")
        elif isinstance(feed, LiveFeed):
            parts.append("Live. Space freezes the picture." if player.playing else "Frozen. Space lets it run.")
        if feed and feed.path in player.files:
            parts.append(f"{feed.title}, {player.files.index(feed.path) + 1} of {len(player.files)}")
        self._text.setText(" · ".join(parts))
