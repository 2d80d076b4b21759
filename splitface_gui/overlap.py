"""Overlapping work that must be done in order with the jobs that it hands on."""

from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

Item = TypeVar("Item")
_AHEAD = 4


def ahead(items: Generator[Item, None, None]) -> Generator[Item, None, None]:
    """The same items, made in another thread and at most a few before they are needed."""
    with closing(items), ThreadPoolExecutor(1, "ahead") as pool:
        coming = deque(pool.submit(next, items, None) for _ in range(_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item


def when_ready(items: Generator[Item, None, None], is_ready: Callable[[Item], bool]) -> Generator[Item, None, None]:
    """The same items, made in this thread. While the first is not ready, a few more are made."""
    waiting: deque[Item] = deque()
    with closing(items):
        for item in items:
            waiting.append(item)
            while waiting and (is_ready(waiting[0]) or len(waiting) > 2 * _AHEAD):
                yield waiting.popleft()
    yield from waiting


class Helper(ThreadPoolExecutor):
    """One thread. When it has a few jobs waiting, the caller does the next itself."""

    def __init__(self) -> None:
        super().__init__(1, "helper")
        self._jobs: deque[Future[Any]] = deque(maxlen=_AHEAD)

    def submit(self, work: Callable[..., Item], /, *arguments: Any, **options: Any) -> Future[Item]:
        if len(self._jobs) < _AHEAD or self._jobs[0].done():
            self._jobs.append(super().submit(work, *arguments, **options))
            return self._jobs[-1]
        done: Future[Item] = Future()
        try:
            done.set_result(work(*arguments, **options))
        except Exception as error:
            done.set_exception(error)
        return done
