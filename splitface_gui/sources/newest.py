"""Passing items between threads without a backlog."""

import threading
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Newest(Generic[Item]):
    """A queue of one item, in which a new item replaces one that has not been taken."""

    def __init__(self) -> None:
        self._item: Item | None = None
        self._closed = False
        self._changed = threading.Condition()

    def put(self, item: Item) -> bool:
        """Store the item, and return whether the consumer needs waking because the queue was empty."""
        with self._changed:
            was_empty = self._item is None
            self._item = item
            self._changed.notify()
            return was_empty and not self._closed

    def take(self, timeout: float | None = 0) -> Item | None:
        """Remove and return the item. Return None after the timeout, or if the queue is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._item is not None or self._closed, timeout)
            item = self._item
            self._item = None
            return None if self._closed else item

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
