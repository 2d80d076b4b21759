"""Rebuild everything that depends on the shipped weights: fitted files, then measured tables, then screenshots.

A step is a module in the folder of one of the STAGES that defines `rebuild(data: Path)`. It may return Markdown tables
by name. The table `NAME` of the step `measure.example` goes between the lines `<!-- measure.example/NAME -->` and
`<!-- end -->`, in whichever document has them, and the first line is stamped with the weights. A step that writes a
fitted file also defines `up_to_date() -> bool`.

An experiment trains its own models, so its tables have no stamp, and it runs only if it is named or forced.
"""

import argparse
import hashlib
import importlib
import os
import re
import tempfile
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from splitface_gui.places import SHIPPED_ZOO, cache_folder
from splitface_gui.zoo.models import open_model

ROOT = Path(__file__).resolve().parents[1]
STAGES = ("recipes", "measure", "screenshots", "experiments")
_TABLE = re.compile(r"<!-- (?P<step>\w+\.\w+)/(?P<name>[\w-]+)(?: weights (?P<stamp>\w+))? -->\n.*?<!-- end -->", re.S)


def weights_stamp() -> str:
    """A short digest of the weights of all the shipped models."""
    digests = [open_model(record.parent).sha256 for record in sorted(SHIPPED_ZOO.glob("*/model.json"))]
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:12]


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def find_steps() -> list[str]:
    modules = (path for stage in STAGES for path in sorted((ROOT / "scripts" / stage).glob("*.py")))
    return [f"{path.parent.name}.{path.stem}" for path in modules if "\ndef rebuild(" in path.read_text("utf-8")]


def documents() -> list[Path]:
    return [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("model_zoo/*/README.md")]


def table_markers() -> list[re.Match[str]]:
    return [match for path in documents() for match in _TABLE.finditer(path.read_text("utf-8"))]


def freshness(step: str) -> list[bool]:
    """Whether each output of a step is of the shipped weights. Screenshots carry no stamp, so theirs is empty."""
    if step.startswith("experiments."):
        return [True]
    fresh = [marker["stamp"] == weights_stamp() for marker in table_markers() if marker["step"] == step]
    if "\ndef up_to_date(" in (ROOT / "scripts" / f"{step.replace('.', '/')}.py").read_text("utf-8"):
        fresh.append(importlib.import_module(f"scripts.{step}").up_to_date())
    return fresh


def write_table(step: str, name: str, table: str) -> None:
    for path in documents():
        text = path.read_text("utf-8")
        for marker in _TABLE.finditer(text):
            if (marker["step"], marker["name"]) == (step, name):
                stamp = "" if step.startswith("experiments.") else f" weights {weights_stamp()}"
                block = f"<!-- {step}/{name}{stamp} -->\n\n{table.strip()}\n\n<!-- end -->"
                path.write_text(text.replace(marker[0], block), "utf-8", newline="\n")
                return
    raise LookupError(f"No document has the lines <!-- {step}/{name} --> and <!-- end --> for:\n{table}")


def _run(step: str, data: Path) -> dict[str, str]:
    """Run a step with an empty SplitFace home, so that the user's settings and taught attributes play no part."""
    started = time.monotonic()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update(SPLITFACE_CACHE=str(cache_folder()), SPLITFACE_HOME=home)
        tables = importlib.import_module(f"scripts.{step}").rebuild(data)
    print(f"{step}: took {time.monotonic() - started:.0f} s", flush=True)
    return tables or {}


def run_steps(steps: Sequence[str], data: Path, jobs: int) -> list[str]:
    """Run each step in a process of its own, write its tables, and return the steps that failed."""
    failed = []
    with ProcessPoolExecutor(jobs, max_tasks_per_child=1) as pool:
        running = {pool.submit(_run, step, data): step for step in steps}
        for future in as_completed(running):
            try:
                for name, table in future.result().items():
                    write_table(running[future], name, table)
            except Exception as error:  # One failure should not cost the other steps their results.
                print(f"{running[future]}: failed\n{error.__cause__ or error}", flush=True)
                failed.append(running[future])
    return failed


def main() -> None:
    steps = find_steps()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], epilog=f"Steps: {', '.join(steps)}.")
    parser.add_argument("data", type=Path, help="a folder with celeba/, lfw/ and the other data that the steps name")
    parser.add_argument("steps", nargs="*", metavar="STEP", help="run only these, even if they are up to date")
    parser.add_argument("--force", action="store_true", help="also run the steps that are up to date")
    parser.add_argument("--jobs", type=int, default=1, help="how many measurements run at once")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.steps) - set(steps):
        parser.error(f"no such step: {', '.join(sorted(unknown))}. The steps are {', '.join(steps)}.")
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    if not arguments.steps and not arguments.force:
        steps = [step for step in steps if not all(freshness(step) or [False])]
    for stage in STAGES:
        chosen = [step for step in steps if step.startswith(stage) and step in (arguments.steps or steps)]
        # A fit may read an earlier fit, and screenshots share one display, so only measurements run in parallel.
        if failed := run_steps(chosen, arguments.data.absolute(), arguments.jobs if stage == "measure" else 1):
            raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
