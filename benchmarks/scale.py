"""Indexing and plain BM25 at ten times the statute book, beside the book itself and tantivy."""

from contextlib import ExitStack

from benchmarks.engines import open_danseo, open_tantivy
from benchmarks.processes import DANSEO, run_watched
from benchmarks.queries import compare, phrases, questions, warm_up
from benchmarks.table import print_table
from benchmarks.workspace import COPIES, Workspace


def indexing(workspace: Workspace) -> None:
    rows = []
    for name, folder in (("book", workspace.book()), ("tenfold", workspace.tenfold())):
        index = workspace.cleared(f"index-{name}")
        done, peak = run_watched([DANSEO, "index", folder, "--index", index])
        size = sum(file.stat().st_size for file in index.iterdir())
        rows.append([name, f"{done.seconds:,.0f}", f"{peak / 1e9:.2f}", f"{size / 1e9:.2f}"])
    print_table(["Markdown", "Seconds", "Peak memory, GB", "Index, GB"], rows)


def queries(workspace: Workspace) -> None:
    sets = {name: questions(workspace, name, 200) for name in ("court", "everyday")}
    with ExitStack() as stack:
        engines = {
            "danseo-bm25": stack.enter_context(
                open_danseo(workspace, corpus="tenfold", method="bm25", expand=False)
            ),
            "tantivy": stack.enter_context(open_tantivy(workspace, COPIES)),
        }
        for answer in engines.values():
            warm_up(answer, list(sets["court"].queries.values()))
        sets["phrases"] = phrases(workspace, 200)
        rows = [row[:-1] for name, asked in sets.items() for row in compare(engines, name, asked, 3)]
    print_table(["Queries", "Engine", "µs a query", "Speed against tantivy"], rows)


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("--only", choices=["indexing", "queries"])
    args = parser.parse_args()
    for part in (indexing, queries):
        if args.only in (None, part.__name__):
            part(Workspace(args.data, args.work))


if __name__ == "__main__":
    main()
