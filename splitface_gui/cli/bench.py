"""`splitface bench`. Each part runs in a fresh process, so that none inherits another's memory or warm caches."""

import argparse
import importlib
import json
import multiprocessing
import os
import platform
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from splitface_gui.cli import options

_MODULES = {
    "pipeline": ("stages", "baseline", "plain", "predict"),
    "networks": ("peak", "check"),
    "on_screen": ("stream", "one_core", "crowd", "stand", "stroke", "launch"),
}
_PARTS = {part: module for module, parts in _MODULES.items() for part in parts}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument(
        "--only", nargs="+", choices=_PARTS, default=list(_PARTS), metavar="PART", help=", ".join(_PARTS)
    )
    parser.add_argument(
        "--seconds", type=options.positive(float), default=15, help="of the stream; default: %(default)s"
    )
    parser.add_argument("--format", choices=("table", "json"), default="table", help="default: %(default)s")


def _measure(part: str, model: str, device: str, seconds: float) -> dict[str, Any]:
    from splitface_gui.workspace.requests import Setup

    return getattr(importlib.import_module(f"splitface_gui.bench.{_PARTS.get(part, 'on_screen')}"), part)(
        Setup(model, device, taught=()), seconds
    )


def _lines(figures: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in figures.items():
        title = f"{indent}{name.replace('_', ' ')}"
        if not isinstance(value, dict):
            yield f"{title:26}{value}"
        elif "median_ms" in value:
            yield "{:26}{median_ms:.1f} ms median, {p95_ms:.1f} at the 95th percentile".format(title, **value)
        else:
            yield from [title, *_lines(value, f"{indent}  ")]


def run(arguments: argparse.Namespace) -> int:
    results: dict[str, Any] = {"system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"}

    def measure(part: str) -> dict[str, Any]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return fresh.submit(_measure, part, arguments.model, arguments.device, arguments.seconds).result()

    if any(part in _MODULES["on_screen"] for part in arguments.only):
        measure("prepare")
    for part in (part for part in _PARTS if part in arguments.only):
        print(f"Measuring {part}…", file=sys.stderr)
        start = time.time()
        figures = measure(part)
        results[part] = (
            {name: round(moment - start, 2) for name, moment in figures.items()} if part == "launch" else figures
        )
    if "baseline" in results and "predict" in results:
        results["predict"]["times_the_baseline"] = round(
            results["baseline"]["frame"]["median_ms"] / results["predict"]["mean_ms"], 2
        )
    if "plain" in results and "predict" in results:
        results["predict"]["times_the_plain_way"] = round(
            results["plain"]["mean_ms"] / results["predict"]["mean_ms"], 2
        )
    print(json.dumps(results, indent=1) if arguments.format == "json" else "\n".join(_lines(results)))
    return 0
