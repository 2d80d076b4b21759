"""Telling listeners of a change, without Qt."""

from collections.abc import Callable
from typing import Any


class Announcer:
    """Listeners run at once, in the announcing thread."""

    def __init__(self) -> None:
        self._listeners: list[Callable[..., object]] = []

    def connect(self, listener: Callable[..., object]) -> None:
        self._listeners.append(listener)

    def emit(self, *news: Any) -> None:
        for listener in self._listeners:
            listener(*news)
