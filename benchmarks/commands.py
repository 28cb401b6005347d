"""Everyday work through each interface, on examples/, the statute book or ten times the book.

Queries are drawn from the index's own passages, and each is asked once, so no cache has seen it.
"""

import json
import random
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import danseo
from benchmarks.processes import DANSEO
from benchmarks.startup import EXAMPLES
from benchmarks.table import print_table
from benchmarks.workspace import Workspace

COMMON = ("경우", "사항", "필요한", "해당", "따른", "대통령령", "안전", "작업")


class Call(NamedTuple):
    command: str
    argument: str
    options: dict[str, Any] = {}  # noqa: RUF012


def words(passage: danseo.Passage, count: int) -> str:
    every = [word for word in passage.text.split() if word.isalpha()]
    return " ".join(every[len(every) // 3 :][:count])


WORK: dict[str, Callable[[danseo.Passage], Call]] = {
    "One word": lambda p: Call("search", p.title.split()[0]),
    "A rare word": lambda p: Call("search", max(words(p, 99).split(), key=len)),
    "Very common words": lambda p: Call("search", " ".join(random.Random(p.id).sample(COMMON, 3))),
    "A sentence": lambda p: Call("search", words(p, 12)),
    "A page of text": lambda p: Call("search", p.text[:2000]),
    "A phrase": lambda p: Call("search", f'"{" ".join(p.text.split()[2:5]).replace(chr(34), "")}"'),
    "A filter": lambda p: Call("search", words(p, 6), {"where": [f"document={p.document}"]}),
    "k = 1,000": lambda p: Call("search", words(p, 6), {"k": 1000}),
    "`show`": lambda p: Call("show", p.id),
    "`graph`, two hops": lambda p: Call("graph", p.id, {"hops": 2, "direction": "both"}),
    "`evidence`": lambda p: Call("evidence", words(p, 8)),
    "`verify`": lambda p: Call("verify", p.text),
}
Caller = Callable[[Call], bool]
"""Makes a call, and says whether the interface offers it."""


@contextmanager
def library(path: Path) -> Iterator[Caller]:
    index = danseo.open(path)
    yield lambda call: getattr(index, call.command)(call.argument, **call.options) is not None


@contextmanager
def http(path: Path) -> Iterator[Caller]:
    def ask(call: Call) -> bool:
        if call.command == "verify":
            reply = client.post("verify", json={"text": call.argument})
        elif call.command == "show":
            reply = client.get(f"passages/{quote(call.argument)}")
        else:
            name = "id" if call.command == "graph" else "q"
            reply = client.get(call.command, params={name: call.argument, **call.options})
        return reply.is_success

    command = [DANSEO, "serve", "--index", path, "--port=0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            with httpx.Client(
                base_url=json.loads(server.stdout.readline())["url"] + "api", timeout=600
            ) as client:
                yield ask
        finally:
            server.terminate()


@contextmanager
def mcp(path: Path) -> Iterator[Caller]:
    def ask(call: Call) -> bool:
        name = {"show": "id", "graph": "id", "verify": "text"}.get(call.command, "query")
        return not portal.call(client.call_tool, call.command, {name: call.argument, **call.options}).is_error

    server = StdioServerParameters(command=str(DANSEO), args=["mcp", "--index", str(path)])
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield ask


@contextmanager
def command_line(path: Path) -> Iterator[Caller]:
    def ask(call: Call) -> bool:
        flags = [
            f"{'-k' if name == 'k' else f'--{name}='}{value[0] if name == 'where' else value}"
            for name, value in call.options.items()
        ]
        argument = "-" if call.command == "verify" else call.argument
        command = [DANSEO, call.command, "--index", path, *flags, "--", argument]
        return subprocess.run(command, input=call.argument.encode(), capture_output=True).returncode < 2

    yield ask


def sample(index: danseo.Index, count: int) -> list[danseo.Passage]:
    """Articles of some length, and for the page of text the longest among several."""
    view = index.view()
    rows = view.in_order(view.main)
    drawn = view.passages(random.Random(0).choices(rows, k=40 * count))
    return [
        each for each in drawn if each.kind == "article" and each.title and words(each, 12).count(" ") > 8
    ]


def updates(index: danseo.Index, count: int) -> float:
    spent = []
    for n in range(count):
        start = perf_counter()
        index.add([{"id": f"benchmark-{n}", "text": f"얼룩말 {n}번을 점검한다."}])
        index.search("얼룩말")
        spent.append(perf_counter() - start)
    index.remove([f"benchmark-{n}" for n in range(count)])
    return median(spent)


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("size", choices=["examples", "book", "tenfold"])
    parser.add_argument("--repeats", type=int, default=15, help="a fifth as many for the command line")
    args = parser.parse_args()
    workspace = Workspace(args.data, args.work)
    index = danseo.open(path := workspace.folder / f"index-{args.size}")
    index.sync(EXAMPLES if args.size == "examples" else getattr(workspace, args.size)())
    passages = sample(index, args.repeats + 1)
    longest = sorted(passages, key=lambda each: -len(each.text))
    interfaces = {"Library": library, "HTTP": http, "MCP": mcp, "Command line": command_line}
    rows = []
    with ExitStack() as stack:
        callers = [stack.enter_context(opened(path)) for opened in interfaces.values()]
        for place, (name, make) in enumerate(WORK.items()):
            drawn = longest if name == "A page of text" else passages[place::3] * args.repeats
            rows.append([name])
            for caller in callers:
                spent = []
                for call in map(make, drawn[: 1 + args.repeats // (5 if caller is callers[-1] else 1)]):
                    start = perf_counter()
                    if caller(call):
                        spent.append(perf_counter() - start)
                rows[-1].append(f"{median(spent[1:]) * 1000:,.1f}" if spent else "not offered")
    rows.append(["Add a record, then search", f"{updates(index, args.repeats) * 1000:,.1f}", "", "", ""])
    print_table([f"Median ms, {args.size}", *interfaces], rows)


if __name__ == "__main__":
    main()
