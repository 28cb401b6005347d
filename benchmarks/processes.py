"""Runs a whole process and measures it."""

import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

DANSEO = Path(sysconfig.get_path("scripts")) / "danseo"
SAMPLE_SECONDS = 0.05


@dataclass
class Run:
    seconds: float
    stdout: str
    stderr: str


def run(command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> Run:
    start = time.perf_counter()
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace")
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with status {done.returncode}:\n{done.stderr}")
    return Run(seconds, done.stdout, done.stderr)


def run_watched(command: Sequence[str | Path]) -> tuple[Run, int]:
    """Also gives the peak resident bytes of the process and its children together, by sampling."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run, command)
        while wait([running], SAMPLE_SECONDS).not_done:
            with suppress(psutil.NoSuchProcess):
                tree = psutil.Process().children(recursive=True)
                peak = max(peak, sum(process.memory_info().rss for process in tree))
    return running.result(), peak


@contextmanager
def pinned(cores: int) -> Iterator[None]:
    """Holds the processes started meanwhile, and all their threads, to this many cores."""
    this = psutil.Process()
    if not hasattr(this, "cpu_affinity"):
        sys.exit("this system cannot pin a process to cores")
    allowed = this.cpu_affinity()
    this.cpu_affinity(allowed[-cores:])
    try:
        yield
    finally:
        this.cpu_affinity(allowed)
