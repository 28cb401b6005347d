"""Repeats a sync while files are edited."""

import time
from collections.abc import Callable, Iterator
from threading import Event

from danseo.errors import DanseoError
from danseo.reports import Problem, SyncReport

_SHORTEST_PAUSE = 0.5
_LONGEST_PAUSE = 10
_IDLE_SHARE = 4


def watch(
    first: Callable[[], SyncReport], again: Callable[[], SyncReport], stop: Event
) -> Iterator[SyncReport]:
    """Yield the first report, and then each one that has news.

    It looks rather than listens, because shared drives send no notice of a change. A large folder is looked
    at less often, so that watching takes a fifth of a core at most.
    """
    yield (last := first())
    pause = _SHORTEST_PAUSE
    while not stop.wait(pause):
        started = time.monotonic()
        try:
            report = again()
        except DanseoError as error:  # a drive that is away, or another writer, may be gone by the next look
            report = SyncReport(problems=[Problem("sync", str(error))])
        if report.added or report.changed or report.removed or report.problems != last.problems:
            yield report
        last = report
        pause = min(max(_IDLE_SHARE * (time.monotonic() - started), _SHORTEST_PAUSE), _LONGEST_PAUSE)
