"""`splitface lineup`. The networks load only to read photos, or the portraits of a format 1 gallery."""

import argparse
import csv
import json
import sys
from pathlib import Path

from splitface_gui.cli import options
from splitface_gui.export.cells import as_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "For teaching and research, not for identifying anyone. It searches by description only."
    actions = parser.add_subparsers(dest="action", required=True)

    def action(name: str, summary: str, **paths: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        for key, metavar in paths.items():
            command.add_argument(key, type=Path, metavar=metavar)
        return command

    build = action(
        "build",
        "make or extend a gallery; a person is a photo or a subfolder of photos",
        photos="PHOTOS",
        gallery="GALLERY",
    )
    options.add_device(build)

    search = action(
        "search",
        "list everyone, best match first, for the columns reference, attribute and answer,"
        " in rows such as Ann,age,more and ,Eyeglasses,yes",
        gallery="GALLERY",
        answers="ANSWERS.csv",
    )
    search.add_argument("--method", choices=("likelihood", "elo"), default="likelihood", help="default: %(default)s")
    search.add_argument("--format", choices=("table", "jsonl", "csv"), default="table", help="default: %(default)s")

    evaluate = action("evaluate", "test how well comparisons find the people of a gallery", gallery="GALLERY")
    evaluate.add_argument("--output", type=Path, metavar="FOLDER", help="write the plots and their data here")
    evaluate.add_argument("--simulate", action="store_true", help="simulate the comparisons even if people gave some")
    evaluate.add_argument("--show-judgemental", action="store_true", help="plot the judgemental attributes too")

    action(
        "import",
        "add comparisons from the columns person, reference, attribute, answer and annotator",
        gallery="GALLERY",
        file="COMPARISONS.csv",
    )
    export = action("export", "write comparisons or ratings", gallery="GALLERY", file="FILE.csv")
    export.add_argument(
        "--what", choices=("given", "inferred", "ratings"), default="given", help="default: %(default)s"
    )
    action("forget", "remove people and everything about them", gallery="GALLERY").add_argument(
        "names", nargs="+", metavar="NAME"
    )


def _print_table(rows: list[list[str]], left: int) -> None:
    """Column `left` holds text; the others hold numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(f"{cell:{'<' if n == left else '>'}{widths[n]}}" for n, cell in enumerate(row)).rstrip())


def _build(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from splitface_gui.lineup.albums import albums_in
    from splitface_gui.lineup.build import Builder
    from splitface_gui.lineup.gallery import Gallery

    albums = albums_in([arguments.photos])
    total = sum(len(album.photos) for album in albums)
    builder = Builder(Gallery(arguments.gallery, create=True), arguments.device)
    for failure in tqdm(builder.add(albums), total=total, unit=" photos", delay=1, disable=None):
        if failure:
            tqdm.write(f"splitface: {failure}", sys.stderr)
    print(f"{builder.summary()} People in the gallery: {len(builder.gallery.roster()):,}.", file=sys.stderr)
    return int(bool(builder.failures))


def _search(arguments: argparse.Namespace) -> int:
    from splitface_gui.lineup.clues import ATTRIBUTE_TOPICS
    from splitface_gui.lineup.csv_files import read_clues
    from splitface_gui.lineup.fit import caution
    from splitface_gui.lineup.gallery import Gallery
    from splitface_gui.lineup.rescoring import scored_roster
    from splitface_gui.lineup.search import LikelihoodSearch, best_first, elo_search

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
        scores = (elo_search(roster.automatic_ratings, roster.given) if by_elo else LikelihoodSearch.of(roster)).scores(
            clues
        )
        rows = [
            (rank, roster.names[person], float(f"{scores[person]:.6g}"))
            for rank, person in enumerate(best_first(scores), 1)
        ]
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
    from splitface_gui.lineup.attributes import shown
    from splitface_gui.lineup.experiments.figures import basis
    from splitface_gui.lineup.experiments.report import DATA, PAGE, summary, write_report
    from splitface_gui.lineup.experiments.results import evaluate
    from splitface_gui.lineup.gallery import Gallery

    gallery = Gallery(arguments.gallery)
    results = evaluate(gallery.roster(), arguments.simulate)
    print(basis(results))
    _print_table(summary(results), left=0)
    if arguments.output:
        write_report(arguments.output, results, gallery, shown(arguments.show_judgemental))
        print(f"Wrote {arguments.output / PAGE} and {arguments.output / DATA}.", file=sys.stderr)
    else:
        print("Add --output FOLDER for the plots and their data.", file=sys.stderr)
    return 0


def _import(arguments: argparse.Namespace) -> int:
    from splitface_gui.lineup.csv_files import import_comparisons
    from splitface_gui.lineup.gallery import Gallery

    print(import_comparisons(arguments.file, Gallery(arguments.gallery)), file=sys.stderr)
    return 0


def _export(arguments: argparse.Namespace) -> int:
    from splitface_gui.export.outputs import check_table_output
    from splitface_gui.lineup.csv_files import export
    from splitface_gui.lineup.gallery import Gallery

    check_table_output(arguments.file, [arguments.gallery])
    export(Gallery(arguments.gallery), arguments.what, arguments.file)
    return 0


def _forget(arguments: argparse.Namespace) -> int:
    from splitface_gui.lineup.gallery import Gallery
    from splitface_gui.lineup.parsing import NameIndex

    gallery = Gallery(arguments.gallery)
    roster = gallery.roster()
    people = sorted(set(map(NameIndex(roster.names).named, arguments.names)))
    gallery.forget(roster.ids[people].tolist())
    print(f"Forgot {', '.join(roster.names[person] for person in people)}.", file=sys.stderr)
    return 0


def run(arguments: argparse.Namespace) -> int:
    actions = {
        "build": _build,
        "search": _search,
        "evaluate": _evaluate,
        "import": _import,
        "export": _export,
        "forget": _forget,
    }
    return actions[arguments.action](arguments)
