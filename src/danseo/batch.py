"""Ranks many queries, on every core once there are enough of them."""

import gc
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from functools import cache
from itertools import islice
from time import perf_counter
from typing import TypeAlias

from danseo.errors import DanseoError, InputError

Hits: TypeAlias = list[tuple[str, float]]
Ranker: TypeAlias = Callable[[str], Hits]

_SAMPLE_SECONDS = 0.1
_WORTH_WORKERS = 4.0
"""Seconds of work. A worker takes about one to start."""
_CHUNK_SECONDS = 0.1
_AHEAD = 4
_in_worker: list[Ranker] = []


def rank_all(
    texts: list[str], rank: Ranker, opener: Callable[[], Ranker], workers: int | None
) -> Iterator[Hits]:
    """In order. `opener` gives a worker its own `rank`: threads would mostly wait for the GIL."""
    if workers is not None and workers < 1:
        raise InputError("the number of workers is at least 1")
    waiting, spent, timed = deque(texts), 0.0, -1
    while waiting and (workers == 1 or spent < _SAMPLE_SECONDS):
        start = perf_counter()
        hits = rank(waiting.popleft())
        timed += 1
        spent += (perf_counter() - start) * (timed > 0)  # the first also opens the index, or fits LSA
        yield hits
        if workers not in (None, 1) and timed:
            break
    if waiting and (workers or spent / timed * len(waiting) > _WORTH_WORKERS):
        import loky

        if (count := workers or loky.cpu_count()) > 1:
            size = max(1, min(round(_CHUNK_SECONDS * timed / spent), len(waiting) // count))
            yield from _in_pool(iter(waiting), opener, count, size)
            return
    yield from map(rank, waiting)


def _in_pool(texts: Iterator[str], opener: Callable[[], Ranker], workers: int, size: int) -> Iterator[Hits]:
    import loky

    # loky would take the pages of the mapped index for a leak, and start the worker again.
    unlimited = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
    pool = loky.ProcessPoolExecutor(workers, initializer=_start, initargs=(opener,), env=unlimited)
    submitted = (pool.submit(_rank, chunk) for chunk in iter(lambda: list(islice(texts, size)), []))
    try:
        running = deque(islice(submitted, workers * _AHEAD))
        while running:
            done = running.popleft().result()
            running.extend(islice(submitted, 1))
            for outcome in done:
                if isinstance(outcome, DanseoError):
                    raise outcome
                yield outcome
    except BrokenExecutor as error:
        raise DanseoError("a worker process ended early; try again with --workers 1") from error
    finally:
        pool.shutdown(kill_workers=True)


def _start(opener: Callable[[], Ranker]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _in_worker.append(opener())


def _rank(texts: list[str]) -> list[Hits | DanseoError]:
    """The queries before a wrong one are still answered, as they are in one process."""
    done: list[Hits | DanseoError] = []
    try:
        done.extend(map(_in_worker[0], texts))
    except DanseoError as error:
        done.append(error)
    _freeze()
    return done


@cache
def _freeze() -> None:
    """Once the index is open: collections need not go through its objects and Numba's again."""
    gc.freeze()
