"""Loads files on every core, in processes that can be stopped when a parser hangs or crashes."""

import signal
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import islice

from danseo.ingest.load import Job, Loaded, load

_PLAIN = frozenset({".md", ".markdown", ".txt", ".jsonl", ".ndjson"})
_WORTH_WORKERS = 2 << 20  # bytes that take longer to read than workers take to start
_AHEAD = 8


def load_all(jobs: list[Job], seconds: float) -> Iterator[tuple[Job, Loaded | str]]:
    """Each job with its outcome, in order."""
    plain = all(job.path.suffix.lower() in _PLAIN for job in jobs)
    if plain and (len(jobs) == 1 or sum(job.size for job in jobs) < _WORTH_WORKERS):
        yield from ((job, load(job)) for job in jobs)
        return
    import loky

    waiting = deque(jobs)
    while waiting:
        suspects = yield from _in_pool(waiting, min(loky.cpu_count(), len(waiting)), seconds)
        for suspect in suspects:  # any of them may have brought the pool down
            if (yield from _in_pool(deque([suspect]), 1, seconds)):
                yield suspect, "its reader crashed"


def _in_pool(
    waiting: deque[Job], workers: int, seconds: float
) -> Generator[tuple[Job, Loaded | str], None, list[Job]]:
    """Take jobs from `waiting` until the pool is lost, and return those that were under way if it crashed."""
    import loky

    # Unlike multiprocessing, loky neither forks nor runs the caller's script again.
    pool = loky.ProcessPoolExecutor(
        workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    running: deque[Future[Loaded | str]] = deque()
    try:
        while waiting:
            running.extend(
                [pool.submit(load, job) for job in islice(waiting, len(running), workers * _AHEAD)]
            )
            outcome = running[0].result(seconds)
            running.popleft()
            yield waiting.popleft(), outcome
    except TimeoutError:
        yield waiting.popleft(), f"its reader was stopped after {seconds:g} s"
    except BrokenExecutor:
        return [waiting.popleft() for _ in range(max(len(running), 1))]
    finally:
        pool.shutdown(kill_workers=True)
    return []
