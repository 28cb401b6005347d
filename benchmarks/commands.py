"""Every command through each interface that offers it, on examples/, the statute book or ten times the book.

Queries are drawn from the index's own passages, and each is asked once, so no cache has seen it. What a first
call has to build is timed apart. Unless --only names them, the rows that go through the whole index are left
out at `tenfold`, and those that take a minute a call are left out at `book` too. It writes to the index, and
takes that out again. What needs a model or a PDF is not timed.
"""

import json
import random
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import danseo
from benchmarks.interfaces import COMMAND_LINE, HTTP, INTERFACES, LIBRARY, Call, Caller
from benchmarks.startup import EXAMPLES
from benchmarks.table import print_table
from benchmarks.workspace import Workspace
from danseo import Passage

SIZES = ("examples", "book", "tenfold")
COMMON = ("경우", "사항", "필요한", "해당", "따른", "대통령령", "안전", "작업")
PAGE = "A page of text"
QUERIES, ARTICLES = 100, 200
CITING = "SELECT ?from {{ ?to dct:identifier {} . ?from eli:cites ?to }}"
NO_MCP, NO_SERVER = (LIBRARY, HTTP, COMMAND_LINE), (LIBRARY, COMMAND_LINE)


class Row(NamedTuple):
    make: Callable[[Passage], Call]
    """It is not timed, so it may prepare files."""
    offered: tuple[str, ...] = tuple(INTERFACES)
    up_to: str = "tenfold"
    """The largest size at which it runs unasked."""
    once: bool = False
    """One call through each interface, with none before it."""
    builds: str = ""
    """What its first call builds and keeps."""


def words(passage: Passage, most: int) -> str:
    every = [word for word in passage.text.split() if word.isalpha()]
    return " ".join(every[len(every) // 3 :][:most])


def phrase(passage: Passage) -> str:
    inside = " ".join(passage.text.replace('"', "").split()[2:5])
    return f'"{inside}"'


def search(**options: object) -> Callable[[Passage], Call]:
    return lambda passage: Call("search", words(passage, 6), options)


READING = {
    "One word": Row(lambda p: Call("search", p.title.split()[0])),
    "A rare word": Row(lambda p: Call("search", max(words(p, 99).split(), key=len))),
    "Very common words": Row(lambda p: Call("search", " ".join(random.Random(p.id).sample(COMMON, 3)))),
    "A sentence": Row(lambda p: Call("search", words(p, 12))),
    PAGE: Row(lambda p: Call("search", p.text[:2000])),
    "A phrase": Row(lambda p: Call("search", phrase(p))),
    "A filter": Row(lambda p: Call("search", words(p, 6), {"where": f"document={p.document}"})),
    "k = 1,000": Row(search(k=1000), NO_MCP),
    "`--method bm25`": Row(search(method="bm25")),
    "`--method tfidf`": Row(search(method="tfidf")),
    "`--method lsa`": Row(search(method="lsa"), up_to="book", builds="The LSA fit"),
    "`--mmr 0.7`": Row(search(mmr=0.7), up_to="book", builds="The LSA fit"),
    "`rank`": Row(lambda p: Call("rank", words(p, 12)), (LIBRARY,)),
    "`compare`": Row(lambda p: Call("compare", words(p, 6)), NO_MCP),
    "`show`": Row(lambda p: Call("show", p.id)),
    "`definitions`": Row(lambda p: Call("definitions", p.id), (LIBRARY, HTTP)),
    "`versions`": Row(lambda p: Call("versions", p.id), (LIBRARY, HTTP)),
    "`graph`, two hops": Row(lambda p: Call("graph", p.id, {"hops": 2, "direction": "both"})),
    "`evidence`": Row(lambda p: Call("evidence", words(p, 8))),
    "`verify`": Row(lambda p: Call("verify", p.text)),
    "`topics`": Row(lambda p: Call("topics", words(p, 4)), NO_MCP, "book", builds="The topics"),
    "`sparql`, what cites an article": Row(
        lambda p: Call("sparql", CITING.format(json.dumps(p.id))), NO_MCP, "book", builds="The RDF store"
    ),
    "`status`": Row(lambda _: Call("status"), NO_MCP),
    "`health`": Row(lambda _: Call("health"), (HTTP,)),
    "`token list`": Row(lambda _: Call("token", "list"), NO_SERVER),
    "`check`": Row(lambda _: Call("check"), NO_SERVER, "book", once=True),
    "`export passages`": Row(lambda _: Call("export", "passages"), NO_SERVER, "book", once=True),
    "`export references`": Row(lambda _: Call("export", "references"), NO_SERVER, "examples", once=True),
    "`export rdf`": Row(lambda _: Call("export", "rdf"), NO_SERVER, "examples", once=True),
}


class Scratch:
    """The rows that need files or records of their own."""

    def __init__(self, index: danseo.Index, folder: Path) -> None:
        self._index, self._folder = index, folder
        self._names = (f"benchmark-{n}" for n in count())
        self._written: set[str] = set()

    def rows(self, source: Path, passages: list[Passage]) -> dict[str, Row]:
        """Those that write come last, since a commit empties the caches."""
        queries = self._labelled(passages[-QUERIES:])
        return {
            f"`run`, {QUERIES} queries": Row(lambda _: Call("run", str(queries)), NO_SERVER, once=True),
            f"`eval`, {QUERIES} queries": Row(
                lambda _: Call("eval", str(self._folder)), NO_SERVER, once=True
            ),
            "`copy`": Row(self._copy, NO_SERVER, "examples", once=True),
            f"`diff`, {ARTICLES} articles": Row(lambda _: self._diff(passages)),
            "`index`, nothing changed": Row(lambda _: Call("index", str(source)), NO_SERVER, once=True),
            "`index`, one changed note": Row(self._edit, NO_SERVER),
            "Add a record, then search": Row(self._add, (LIBRARY,)),
            "`remove`, one record": Row(self._remove, NO_SERVER, "book", once=True),
        }

    def clean_up(self) -> None:
        if self._written:
            self._index.remove(self._written)

    def _labelled(self, passages: list[Passage]) -> Path:
        """A BEIR folder, in which each passage is the answer to some of its words."""
        asked = list(enumerate(islice(cycle(passages), QUERIES)))
        (self._folder / "qrels").mkdir()
        labels = "".join(f"{n}\t{each.id}\t1\n" for n, each in asked)
        (self._folder / "qrels/test.tsv").write_text(labels, encoding="utf-8")
        file = self._folder / "queries.jsonl"
        file.write_text("".join(json.dumps({"id": n, "text": words(each, 12)}) + "\n" for n, each in asked))
        return file

    def _copy(self, _: Passage) -> Call:
        return Call("copy", str(self._folder / next(self._names)))

    def _diff(self, passages: list[Passage]) -> Call:
        """The corpora hold one version of a statute, so one is made up, and every tenth article amended."""
        if str(folder := self._folder / "versions") not in self._written:
            folder.mkdir()
            for year in (2020, 2022):
                lines = ["# 얼룩말법", f"[시행 {year}. 1. 1.] [법률 제{year}호, {year}. 1. 1., 일부개정]"]
                for n, each in enumerate(islice(cycle(passages), ARTICLES), 1):
                    lines.append(f"제{n}조(얼룩말) {2020 if n % 10 else year}년에는 {words(each, 99)}.")
                (folder / f"{year}.md").write_text("\n\n".join(lines), encoding="utf-8")
            self._index.sync(folder)
            self._written.add(str(folder))
        return Call("diff", "얼룩말법", {"since": "2021-01-01"})

    def _edit(self, passage: Passage) -> Call:
        (note := self._folder / "note.md").write_text(f"{next(self._names)} {passage.text}", encoding="utf-8")
        self._written.add(str(note))
        return Call("index", str(note))

    def _add(self, _: Passage) -> Call:
        self._written.add(name := next(self._names))
        return Call("add", name)

    def _remove(self, passage: Passage) -> Call:
        self._index.add([{"id": (name := next(self._names)), "text": passage.text}])
        return Call("remove", name)


def sample(index: danseo.Index, draws: int) -> list[Passage]:
    """Articles of some length."""
    view = index.view()
    drawn = view.passages(random.Random(0).choices(view.in_order(view.main), k=draws))
    return [
        each for each in drawn if each.kind == "article" and each.title and words(each, 12).count(" ") > 8
    ]


def seconds(caller: Caller, call: Call) -> float | None:
    start = perf_counter()
    if error := caller(call):
        print(f"{call.command} failed, and is not counted: {error.strip()}", file=sys.stderr)
        return None
    return perf_counter() - start


def milliseconds(spent: list[float | None]) -> str:
    done = [each for each in spent if each is not None]
    return f"{median(done) * 1000:,.1f}" if done else "failed"


def cell(caller: Caller, row: Row, passages: list[Passage], repeats: int) -> str:
    if row.once:
        return milliseconds([seconds(caller, row.make(passages[0]))])
    return milliseconds([seconds(caller, row.make(each)) for each in passages[: 1 + repeats]][1:])


def first_builds(path: Path, rows: dict[str, Row], passage: Passage) -> None:
    """Each in a process of its own, so that none gains from what another has worked out."""
    builders = {row.builds: row for row in rows.values() if row.builds}
    if not builders:
        return
    for kept in ("cache", "rdf"):
        shutil.rmtree(path / kept, ignore_errors=True)
    with INTERFACES[COMMAND_LINE](path) as caller:
        lines = ([name, milliseconds([seconds(caller, row.make(passage))])] for name, row in builders.items())
        print_table(["First call, which builds", "Command line, ms"], lines)


def later_calls(path: Path, size: str, rows: dict[str, Row], passages: list[Passage], repeats: int) -> None:
    longest = sorted(passages, key=lambda each: -len(each.text))
    needed = {interface for row in rows.values() for interface in row.offered}
    with ExitStack() as stack:
        callers = {name: stack.enter_context(INTERFACES[name](path)) for name in INTERFACES if name in needed}

        def line(name: str, row: Row) -> list[str]:
            # A row draws the same passages whichever others are run.
            drawn = longest if name == PAGE else random.Random(name).sample(passages, len(passages))
            times = dict.fromkeys(INTERFACES, repeats) | {COMMAND_LINE: max(repeats // 5, 1)}
            cells = {each: cell(callers[each], row, drawn, times[each]) for each in row.offered}
            return [name, *(cells.get(each, "") for each in INTERFACES)]

        print_table([f"Median ms, {size}", *INTERFACES], [line(*each) for each in rows.items()])


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("--repeats", type=int, default=15, help="a fifth as many for the command line")
    parser.add_argument("--only", nargs="+", metavar="TEXT", help="the rows with any of this in their names")
    args = parser.parse_args()
    workspace = Workspace(args.data, args.work)
    source = EXAMPLES if args.size == "examples" else getattr(workspace, args.size)()
    index = danseo.open(path := workspace.folder / f"index-{args.size}")
    index.sync(source)
    passages = sample(index, 40 * (args.repeats + 1))
    with TemporaryDirectory(dir=workspace.folder) as folder:
        scratch = Scratch(index, Path(folder))
        rows = READING | scratch.rows(source, passages)
        if args.only:
            if unknown := [text for text in args.only if not any(text in name for name in rows)]:
                parser.error(f"no row has {unknown[0]!r}; they are: {'; '.join(rows)}")
            chosen = {name: row for name, row in rows.items() if any(text in name for text in args.only)}
        else:
            chosen = {name: row for name, row in rows.items() if row.up_to in SIZES[SIZES.index(args.size) :]}
        try:
            first_builds(path, chosen, passages[0])
            later_calls(path, args.size, chosen, passages, args.repeats)
        finally:
            scratch.clean_up()
    if not args.only and (left := [name for name in rows if name not in chosen]):
        print(f"Left out at this size, unless --only names them: {'; '.join(left)}.")


if __name__ == "__main__":
    main()
