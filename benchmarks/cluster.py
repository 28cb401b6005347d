"""The OpenSearch store beside the local one: indexing rate, agreement, latency and round trips."""

import logging
from statistics import fmean, median
from time import perf_counter
from typing import Any

import danseo
from benchmarks.queries import phrases, questions
from benchmarks.ranking import SETS, index_for
from benchmarks.table import print_table
from benchmarks.workspace import Workspace

SETTINGS: dict[str, dict[str, Any]] = {"plain": {"method": "bm25", "expand": False}, "default": {}}


class Trips(logging.Handler):
    """opensearch-py logs one line for each request."""

    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1


def load(workspace: Workspace, url: str) -> None:
    index, start = danseo.open(f"{url}-book"), perf_counter()
    if index.sync(workspace.book()).added:
        seconds, status = perf_counter() - start, index.status()
        print(f"{status.passages:,} passages in {seconds:.0f} s: {status.passages / seconds:,.0f} a second")
        print(f"{status.bytes / 1e6:,.0f} MB in the cluster")
    start = perf_counter()
    danseo.open(f"{url}-book").view()
    print(f"a new process reads the catalogue in {perf_counter() - start:.1f} s")


def agreement(workspace: Workspace, url: str, limit: int) -> None:
    rows = []
    for name in SETS:
        corpus = workspace.data / "queries" / name / "corpus.jsonl"
        remote = danseo.open(f"{url}-{name if corpus.exists() else 'book'}")
        if corpus.exists():
            remote.sync(corpus)
        asked = questions(workspace, name, limit)
        ours, theirs = (
            [[id for id, _ in hits] for _, hits in index.run(asked.queries)]
            for index in (index_for(workspace, name), remote)
        )
        overlap = fmean(len({*a} & {*b}) / len(a) if a else not b for a, b in zip(ours, theirs, strict=True))
        figures = asked.ndcg(ours), asked.ndcg(theirs), overlap
        rows.append([f"{name} ({len(ours):,})", *(f"{figure:.3f}" for figure in figures)])
    print_table(["Default ranking", "nDCG@10, local", "nDCG@10, cluster", "Top 10 shared"], rows)


def latency(workspace: Workspace, url: str, limit: int) -> None:
    trips, log = Trips(), logging.getLogger("opensearch")
    log.addHandler(trips)
    log.setLevel(logging.INFO)
    sets = {name: questions(workspace, name, limit) for name in ("everyday", "court")}
    rows = []
    for name, asked in (sets | {"phrases": phrases(workspace, limit)}).items():
        for label, options in SETTINGS.items():
            index = danseo.open(f"{url}-book")  # anew, so that it knows no term's frequency
            index.search("준비", **options)
            times, counts = [], []
            for query in asked.queries.values():
                trips.count, start = 0, perf_counter()
                index.search(query, **options)
                times.append(1000 * (perf_counter() - start))
                counts.append(trips.count)
            slow = sorted(times)[len(times) * 95 // 100]
            rows.append(
                [
                    f"{name}, {label}",
                    f"{median(times):.0f}",
                    f"{slow:.0f}",
                    f"{median(counts):g}",
                    str(max(counts)),
                ]
            )
    print_table(["`search`", "Median ms", "95th percentile", "Round trips, median", "Most"], rows)


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument(
        "url", help="such as http://127.0.0.1:9200/bench; indexes are named bench-book and so on"
    )
    parser.add_argument("--limit", type=int, default=100, help="queries from each set")
    parser.add_argument("--only", choices=["load", "agreement", "latency"])
    args = parser.parse_args()
    workspace = Workspace(args.data, args.work)
    if args.only in (None, "load"):
        load(workspace, args.url)
    for part in (agreement, latency):
        if args.only in (None, part.__name__):
            part(workspace, args.url, args.limit)


if __name__ == "__main__":
    main()
