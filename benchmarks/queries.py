"""Query time and nDCG@10 of danseo and its peers, on the same articles in the same run."""

import csv
import random
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import fmean, median

import ir_measures

from benchmarks.engines import ENGINES, PEERS, Round
from benchmarks.table import print_table
from benchmarks.workspace import Workspace, read_records

SETS = ("court", "everyday", "multihop", "phrases")
PHRASES = 500
WARM_UP_SECONDS = 2.0


@dataclass
class QuerySet:
    queries: dict[str, str]
    labels: list[ir_measures.Qrel]

    def ndcg(self, rankings: list[list[str]]) -> float:
        """The mean over all queries, so that one with no hits counts as 0."""
        run = {
            query: {id: -float(place) for place, id in enumerate(ranking)}
            for query, ranking in zip(self.queries, rankings, strict=True)
        }
        scores = {
            row.query_id: row.value
            for row in ir_measures.iter_calc([ir_measures.nDCG @ 10], self.labels, run)
        }
        return fmean(scores.get(query, 0.0) for query in self.queries)


def questions(workspace: Workspace, name: str, limit: int | None) -> QuerySet:
    folder = workspace.data / "queries" / name
    records = list(read_records(folder / "queries.jsonl"))
    if limit and limit < len(records):
        records = random.Random(0).sample(records, limit)
    with (folder / "qrels" / "test.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    labels = [ir_measures.Qrel(row["query-id"], row["corpus-id"], int(row["score"])) for row in rows]
    return QuerySet({record["_id"]: " ".join(record["text"].split()) for record in records}, labels)


def phrases(workspace: Workspace, limit: int | None) -> QuerySet:
    """A sample of the distinct article headings, without law name and number. They have no labels."""
    headings = {
        record["title"].partition(f" {record['_id'].rpartition(':')[2]} ")[2]
        for record in read_records(workspace.articles())
    }
    sample = random.Random(0).sample(sorted(headings - {""}), min(limit or PHRASES, PHRASES))
    return QuerySet({heading: " ".join(heading.split()) for heading in sample}, [])


def warm_up(answer: Round, queries: list[str]) -> None:
    """Loads kernels, then keeps the engine busy for long enough that the JVM compiles its hot paths."""
    answer(queries[:1])
    spent = 0.0
    while spent < WARM_UP_SECONDS:
        spent += answer(queries[:100])[0]


def compare(engines: dict[str, Round], name: str, query_set: QuerySet, rounds: int) -> list[list[str]]:
    """Engines take turns in each round, so that a slow spell of the machine falls on all of them."""
    queries = list(query_set.queries.values())
    seconds: dict[str, list[float]] = {engine: [] for engine in engines}
    rankings = {}
    for _ in range(rounds):
        for engine, answer in engines.items():
            spent, rankings[engine] = answer(queries)
            seconds[engine].append(spent / len(queries))
    typical = {engine: median(means) for engine, means in seconds.items()}
    fastest_peer = min((typical[engine] for engine in engines if engine in PEERS), default=None)
    return [
        [
            f"{name} ({len(queries):,})",
            engine,
            f"{typical[engine] * 1e6:,.0f}",
            f"{fastest_peer / typical[engine]:.2f}x" if fastest_peer else "",
            f"{query_set.ndcg(rankings[engine]):.3f}" if query_set.labels else "",
        ]
        for engine in engines
    ]


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES), help="what to time")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS, help="what to ask")
    parser.add_argument("--rounds", type=int, default=5, help="the median of their means is reported")
    parser.add_argument("--limit", type=int, help="ask a seeded sample of at most this many queries a set")
    parser.add_argument("--rebuild", action="store_true", help="build these engines' indexes anew")
    args = parser.parse_args()
    workspace = Workspace(args.data, args.work)
    if args.rebuild:
        for engine in args.engines:
            workspace.cleared(f"index-{engine.partition('-')[0]}")

    sets = {
        name: phrases(workspace, args.limit) if name == "phrases" else questions(workspace, name, args.limit)
        for name in args.sets
    }
    with ExitStack() as stack:
        engines = {name: stack.enter_context(ENGINES[name](workspace)) for name in args.engines}
        for answer in engines.values():
            warm_up(answer, list(sets[args.sets[0]].queries.values()))
        rows = [row for name in sets for row in compare(engines, name, sets[name], args.rounds)]
    print_table(["Queries", "Engine", "µs a query", "Speed against the fastest peer", "nDCG@10"], rows)


if __name__ == "__main__":
    main()
