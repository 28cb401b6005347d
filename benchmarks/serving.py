"""Searches a second over HTTP with many clients, beside the library in as many processes.

The clients run on this machine too, and take some of its time.
"""

import asyncio
import json
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import quantiles
from urllib.parse import urlencode, urlsplit

import danseo
from benchmarks.processes import DANSEO
from benchmarks.table import print_table
from benchmarks.workspace import Workspace, read_records

WARM_UP_SECONDS = 4.0
START_SECONDS = 3.0


def library(path: Path, queries: list[str], start: float, seconds: float) -> int:
    """How many searches end within `seconds` from `start`. Those before it warm the process up."""
    index, done, endless = danseo.open(path), 0, cycle(queries)
    while time.time() < start + seconds:
        index.search(next(endless), groups=())
        done += time.time() > start
    return done


async def clients(port: int, queries: list[str], count: int, seconds: float) -> list[tuple[int, float]]:
    """The status and latency of each reply. A full HTTP client would take more time than the server."""
    endless = cycle(
        f"GET /api/search?{urlencode({'q': q})} HTTP/1.1\r\nHost: localhost\r\n\r\n" for q in queries
    )
    replies, end = [], time.perf_counter() + seconds

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=1 << 22)
        while (sent := time.perf_counter()) < end:
            writer.write(next(endless).encode())
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            replies.append((int(head.split()[1]), time.perf_counter() - sent))
        writer.close()

    await asyncio.gather(*(client() for _ in range(count)))
    return replies


def served(
    path: Path, queries: list[str], workers: int, count: int, seconds: float
) -> tuple[float, list[str]]:
    command = [DANSEO, "serve", "--index", path, "--port=0", f"--workers={workers}", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            port = urlsplit(json.loads(server.stdout.readline())["url"]).port
            time.sleep(START_SECONDS)
            first = asyncio.run(clients(port, queries, count, WARM_UP_SECONDS))
            start = time.perf_counter()
            replies = asyncio.run(clients(port, queries, count, seconds))
            rate = len(replies) / (time.perf_counter() - start)
        finally:
            server.terminate()
    statuses = Counter(status for status, _ in first + replies)
    latencies = quantiles((1000 * latency for _, latency in replies), n=100)
    errors = f"{statuses.total() - statuses[200]} of {statuses.total():,}"
    return rate, [f"{latencies[49]:.0f}", f"{latencies[98]:.0f}", errors]


def main() -> None:
    parser = Workspace.parser(__doc__)
    parser.add_argument("--index", type=Path, help="an index of the statute book, if there is one already")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--queries", default="everyday", help="a set in the data folder")
    given = parser.parse_args()
    workspace = Workspace(given.data, given.work)
    path = given.index or workspace.prepared("served", lambda new: danseo.open(new).sync(workspace.book()))
    queries = [
        each["text"] for each in read_records(given.data / "queries" / given.queries / "queries.jsonl")
    ]
    rows = []
    for workers in given.workers:
        with ProcessPoolExecutor(workers) as pool:
            start = time.time() + START_SECONDS + WARM_UP_SECONDS
            runs = [pool.submit(library, path, queries, start, given.seconds) for _ in range(workers)]
            alone = sum(run.result() for run in runs) / given.seconds
        rate, rest = served(path, queries, workers, given.clients, given.seconds)
        rows.append([str(workers), f"{alone:.0f}", f"{rate:.0f}", f"{rate / alone:.2f}", *rest])
    print_table(["processes", "library /s", "HTTP /s", "ratio", "median ms", "99% ms", "errors"], rows)


if __name__ == "__main__":
    main()
