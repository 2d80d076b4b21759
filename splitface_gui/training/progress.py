"""A run's progress, as lines of JSON in its folder and as a bar on standard error."""

import contextlib
import json
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)
CHECKPOINT_FILE = "checkpoint.safetensors"
PROGRESS_FILE = "progress.jsonl"
STOP_FILE = "stop"  # creating it in a run's folder asks the run to save and stop, on any system


class ProgressLog:
    def __init__(self, folder: Path, should_stop: Callable[[], bool] = lambda: False) -> None:
        self._folder = folder
        self._should_stop = should_stop
        self._bar: Any = None
        self._phase = ""
        self._fraction = 0.0
        self._written = 0.0

    def should_stop(self) -> bool:
        return self._should_stop() or (self._folder / STOP_FILE).exists()

    def report(self, phase: str, fraction: float, **figures: float) -> None:
        """A report with figures, such as `loss`, is always logged. One without is logged at most once a second."""
        from tqdm import tqdm

        if phase != self._phase:
            self.close()
            layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
            self._phase, self._bar = phase, tqdm(desc=phase, total=1, initial=fraction, bar_format=layout, disable=None)
        if figures:
            self._bar.set_postfix(figures, refresh=False)
        self._fraction = fraction
        self._bar.update(fraction - self._bar.n)
        if figures or time.monotonic() - self._written > 1:
            self._written = time.monotonic()
            self._write({"phase": phase, "share": fraction, **figures})

    def note(self, note: str) -> None:
        """Warn the user, in the terminal and, through the file, in the window."""
        self.close()
        log.warning("%s", note)
        self._write({"phase": self._phase or "starting", "share": self._fraction, "note": note})

    def _write(self, line: dict[str, Any]) -> None:
        with (self._folder / PROGRESS_FILE).open("a", encoding="utf-8") as file:
            file.write(json.dumps(line) + "\n")

    def callback(self, phase: str) -> Callable[[float], None]:
        """Make a progress callback for work that has no state to save, and so can stop at once."""

        def report(fraction: float) -> None:
            if self.should_stop():
                raise KeyboardInterrupt
            self.report(phase, fraction)

        return report

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def read_progress(folder: Path) -> list[dict[str, Any]]:
    """The lines so far, without any that a kill cut short."""
    path = folder / PROGRESS_FILE
    lines = []
    for line in path.read_text(encoding="utf-8").splitlines() if path.is_file() else []:
        with contextlib.suppress(ValueError):
            lines.append(json.loads(line))
    return lines
