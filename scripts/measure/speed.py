"""The table of speeds, from `splitface bench`. It needs a display, and an idle machine, so give it no other --jobs."""

import json
import subprocess
import sys
from pathlib import Path

from scripts.rebuild import ROOT, markdown_table

_PARTS = ("baseline", "predict", "stream", "one_core", "crowd", "stand", "stroke", "launch")


def _spread(times: dict[str, float]) -> str:
    return f"{times['median_ms']:.0f} and {times['p95_ms']:.0f} ms"


def rebuild(data: Path) -> dict[str, str]:
    command = [sys.executable, str(ROOT / "main.py"), "bench", "--seconds", "10", "--format", "json", "--only", *_PARTS]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    baseline, predict, stream, one_core, crowd, stand, stroke, launch = (results[part] for part in _PARTS)
    peak = max(part["peak_mb"] for part in (stream, one_core, crowd, stroke))
    rows = [
        (
            "`baseline`",
            "the bare `paper` network in eager PyTorch, for one face",
            f"{baseline['frame']['median_ms']:.0f} ms",
        ),
        (
            "`predict`",
            "a frame of 640×480 video with one face, from decoding to output",
            f"{predict['mean_ms']:.1f} ms, or {predict['times_the_baseline']:.1f} times as fast",
        ),
        ("`stream`", "readings a second of a 30 fps stream, with a taught attribute", stream["readings_per_s"]),
        ("", "from a frame to the screen, median and 95th percentile", _spread(stream["frame_to_screen"])),
        ("`one_core`", "readings a second, with the whole process held to one core", one_core["readings_per_s"]),
        ("`crowd`", "readings a second of the chosen face, among four", crowd["readings_per_s"]),
        ("`stand`", "readings a second in Present, while visitors come and go", stand["readings_per_s"]),
        ("`stroke`", "from a stroke on a 12-megapixel photo to its tiles and rows", _spread(stroke["stroke_to_bars"])),
        (
            "`launch`",
            "to the window, and to the first reading",
            f"{launch['window_s']} and {launch['first_reading_s']} s",
        ),
        ("", "peak memory in Explore, and at the stand", f"{peak} and {stand['peak_mb']} MB"),
    ]
    return {"table": markdown_table(["part", "what", "figure"], rows)}
