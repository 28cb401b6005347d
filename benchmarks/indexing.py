"""Indexing time: the articles as JSON Lines beside Lucene + Nori, and the book from Markdown."""

import sys

from benchmarks import lucene
from benchmarks.processes import DANSEO, pinned, run, run_watched
from benchmarks.table import print_table
from benchmarks.workspace import Workspace, read_records

PARTS = ("danseo", "lucene", "book", "change")

# Lucene's clock starts with the JVM up and its dictionary loaded. This one starts before any import.
SYNC = """
import sys, time
start = time.perf_counter()
import danseo
danseo.open(sys.argv[1]).sync([sys.argv[2]])
print(time.perf_counter() - start)
"""


def danseo_seconds(workspace: Workspace, every: int) -> float:
    command = [sys.executable, "-c", SYNC, workspace.cleared("index-timed"), workspace.articles(every)]
    return float(run(command).stdout)


def lucene_seconds(workspace: Workspace, every: int, threads: int) -> float:
    arguments = ["index", workspace.cleared("index-timed"), workspace.articles(every), str(threads)]
    return float(run([*lucene.command(workspace), *arguments]).stdout)


def compare_records(workspace: Workspace, parts: list[str], every: int, cores: int) -> None:
    count = sum(1 for _ in read_records(workspace.articles(every)))
    seconds = {}
    with pinned(cores):
        if "danseo" in parts:
            seconds["danseo"] = danseo_seconds(workspace, every)
        if "lucene" in parts:
            seconds["lucene"] = lucene_seconds(workspace, every, cores)
    peer = seconds.get("lucene")
    print_table(
        [f"{count:,} articles, text stored", "Cores", "Seconds", "Articles a second", "Speed against Lucene"],
        [
            [
                engine,
                str(cores),
                f"{spent:.1f}",
                f"{count / spent:,.0f}",
                f"{peer / spent:.2f}x" if peer else "",
            ]
            for engine, spent in seconds.items()
        ],
    )


def measure_book(workspace: Workspace, parts: list[str]) -> None:
    command = [DANSEO, "index", workspace.book(), "--index", workspace.folder / "index-book"]
    runs = {}
    if "book" in parts:
        workspace.cleared("index-book")
        runs["everything"] = run_watched(command)
    if "change" in parts:
        run(command)
        runs["nothing changed"] = run_watched(command)
        law = workspace.book() / "산업안전보건법" / "법률.md"
        original = law.read_bytes()
        try:
            law.write_bytes(original.replace("사업주".encode(), "사업자".encode()))
            runs["one file changed"] = run_watched(command)
        finally:
            law.write_bytes(original)
    whole = runs.get("everything")
    print_table(
        ["`danseo index` on the book", "Seconds", "Peak MB, all processes", "Share of a full build"],
        [
            [
                name,
                f"{done.seconds:.2f}",
                f"{peak / 1e6:,.0f}",
                f"{done.seconds / whole[0].seconds:.1%}" if whole else "",
            ]
            for name, (done, peak) in runs.items()
        ],
    )


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="what to time")
    parser.add_argument("--cores", type=int, default=1, help="what danseo and Lucene are each pinned to")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="compare on every Nth article only")
    args = parser.parse_args()
    workspace = Workspace(args.data, args.work)
    if args.parts != ["lucene"]:
        danseo_seconds(workspace, every=100)  # leaves the kernels compiled
    if {"danseo", "lucene"} & set(args.parts):
        compare_records(workspace, args.parts, args.every, args.cores)
    if {"book", "change"} & set(args.parts):
        measure_book(workspace, args.parts)


if __name__ == "__main__":
    main()
