"""Ending a command without losing its work."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def interrupted_once() -> Iterator[None]:
    """Turn the first Ctrl+C or request to end into an exception. Later ones are ignored while the block saves."""

    def interrupt(number: int, _frame: object) -> None:
        for each in before:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    # Only the main thread may handle signals, and one that is ignored, as under nohup, stays so.
    handled = _ENDINGS if threading.current_thread() is threading.main_thread() else []
    before = {number: signal.getsignal(number) for number in handled if signal.getsignal(number) != signal.SIG_IGN}
    for number in before:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
