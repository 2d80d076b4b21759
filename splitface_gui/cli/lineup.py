"""`splitface lineup`. The networks load only to read photos, or the portraits of a format 1 gallery."""

import argparse
import csv
import json
import sys
from collections.abc import Callable
from pathlib import Path

from splitface_gui.cli import options
from splitface_gui.export.cells import as_text
from splitface_gui.export.outputs import check_replaceable
from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS, topics_shown
from splitface_gui.lineup.csv_files import EXPORT_SIGNATURE, export, import_comparisons, read_clues
from splitface_gui.lineup.fit import caution
from splitface_gui.lineup.gallery import Gallery
from splitface_gui.lineup.parsing import NameIndex
from splitface_gui.lineup.rescoring import scored_roster
from splitface_gui.lineup.search import LikelihoodSearch, best_first, elo_search


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "For teaching and research, not for identifying anyone. It searches by description only."
    actions = parser.add_subparsers(dest="action", required=True)

    def action(function: Callable[[argparse.Namespace], int], summary: str, **paths: str) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = actions.add_parser(function.__name__.lstrip("_"), help=summary, description=description)
        command.set_defaults(function=function)
        for key, metavar in paths.items():
            command.add_argument(key, type=Path, metavar=metavar)
        return command

    def choice(command: argparse.ArgumentParser, flag: str, *choices: str) -> None:
        command.add_argument(flag, choices=choices, default=choices[0], help="default: %(default)s")

    summary = "make or extend a gallery; a person is a photo or a subfolder of photos"
    options.add_device(action(_build, summary, photos="PHOTOS", gallery="GALLERY"))

    summary = "list everyone, best match first, for the columns reference, attribute and answer"
    search = action(_search, summary, gallery="GALLERY", answers="ANSWERS.csv")
    search.epilog = "Rows look like Ann,nose_width,more and ,Eyeglasses,yes"
    choice(search, "--method", "likelihood", "elo")
    choice(search, "--format", "table", "jsonl", "csv")

    evaluate = action(_evaluate, "test how well comparisons find the people of a gallery", gallery="GALLERY")
    evaluate.add_argument("--output", type=Path, metavar="FOLDER", help="write the plots and their data here")
    evaluate.add_argument("--simulate", action="store_true", help="simulate the comparisons even if people gave some")
    evaluate.add_argument("--show-judgemental", action="store_true", help="plot the judgemental attributes too")

    summary = "add comparisons from the columns person, reference, attribute, answer and annotator"
    action(_import, summary, gallery="GALLERY", file="COMPARISONS.csv")
    exporter = action(_export, "write comparisons or ratings", gallery="GALLERY", file="FILE.csv")
    choice(exporter, "--what", "given", "inferred", "ratings")
    forget = action(_forget, "remove people and everything about them", gallery="GALLERY")
    forget.add_argument("names", nargs="+", metavar="NAME")


def _print_table(rows: list[list[str]], left: int) -> None:
    """Print aligned columns. The column numbered `left` is aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(f"{cell:{'<' if n == left else '>'}{widths[n]}}" for n, cell in enumerate(row)).rstrip())


def _build(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.lineup.albums import albums_in
    from splitface_gui.lineup.build import Builder

    albums = albums_in([arguments.photos])
    total = sum(len(album.photos) for album in albums)
    builder = Builder(Gallery(arguments.gallery, create=True), arguments.device)
    for failure in tqdm(builder.add(albums), total=total, unit=" photos", delay=1, disable=None):
        if failure:
            tqdm.write(f"splitface: {failure}", sys.stderr)
    print(f"{builder.summary()} People in the gallery: {len(builder.gallery.roster()):,}.", file=sys.stderr)
    return int(bool(builder.failures))


def _search(arguments: argparse.Namespace) -> int:

    gallery = Gallery(arguments.gallery)
    roster = gallery.roster()
    clues = read_clues(arguments.answers, roster)
    if others := sum(clue.topic not in ATTRIBUTE_TOPICS for clue in clues):
        if arguments.method == "elo":
            print(f"splitface: elo uses only comparisons. Answers left out: {others:,}.", file=sys.stderr)
        elif unread := gallery.unscored_people():
            print(f"Scoring the portraits of an older gallery: {len(unread):,}…", file=sys.stderr)
            roster = scored_roster(gallery)
    rows = []
    if len(roster):
        by_elo = arguments.method == "elo"
        search = elo_search(roster.automatic_ratings, roster.given) if by_elo else LikelihoodSearch.of(roster)
        scores = search.scores(clues)
        rows = [(rank, roster.names[n], float(f"{scores[n]:.6g}")) for rank, n in enumerate(best_first(scores), 1)]
    header = ["rank", "name", "score"]
    if arguments.format == "jsonl":
        sys.stdout.writelines(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    elif arguments.format == "csv":
        csv.writer(sys.stdout).writerows([header, *([rank, as_text(name), score] for rank, name, score in rows)])
    else:
        _print_table([header, *([str(rank), name, f"{score:.4f}"] for rank, name, score in rows)], left=1)
        print(caution(), file=sys.stderr)
    return 0


def _evaluate(arguments: argparse.Namespace) -> int:
    from splitface_gui.lineup.experiments import report
    from splitface_gui.lineup.experiments.results import evaluate

    if folder := arguments.output:
        report.check_report_folder(folder)
    gallery = Gallery(arguments.gallery)
    results = evaluate(gallery.roster(), arguments.simulate)
    print(report.basis(results))
    _print_table(report.summary(results), left=0)
    if folder:
        attributes = [topic for topic in topics_shown(arguments.show_judgemental) if topic in ATTRIBUTE_TOPICS]
        report.write_report(folder, results, report.report_page(results, gallery, attributes))
        print(f"Wrote {folder / report.PAGE} and {folder / report.DATA}.", file=sys.stderr)
    else:
        print("Add --output FOLDER for the plots and their data.", file=sys.stderr)
    return 0


def _import(arguments: argparse.Namespace) -> int:

    print(import_comparisons(arguments.file, Gallery(arguments.gallery)), file=sys.stderr)
    return 0


def _export(arguments: argparse.Namespace) -> int:

    check_replaceable(arguments.file, EXPORT_SIGNATURE, [arguments.gallery])
    export(Gallery(arguments.gallery), arguments.what, arguments.file)
    return 0


def _forget(arguments: argparse.Namespace) -> int:

    gallery = Gallery(arguments.gallery)
    roster = gallery.roster()
    people = sorted(set(map(NameIndex(roster.names).named, arguments.names)))
    gallery.forget(roster.ids[people].tolist())
    print(f"Forgot {', '.join(roster.names[person] for person in people)}.", file=sys.stderr)
    return 0


def run(arguments: argparse.Namespace) -> int:
    return arguments.function(arguments)
