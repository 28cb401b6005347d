"""Runs the server, and meanwhile keeps the index in step with folders."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import msgspec
import uvicorn

from danseo.index import Index
from danseo.reports import SyncReport
from danseo.server.app import SITE
from danseo.server.site import Site
from danseo.server.status import Progress


def serve(
    site: Site, port: int, workers: int, paths: list[str], tell: Callable[[SyncReport], object]
) -> None:
    stop = Event()
    with TemporaryDirectory(prefix="danseo-") as scratch:
        file = Path(scratch, "progress.json")
        Progress(indexing=bool(paths)).write(file)

        def follow() -> None:
            for report in Index(site.index, site.settings).watch(paths, stop=stop):
                Progress().write(file)
                tell(report)

        if paths:
            Thread(target=follow, daemon=True).start()
        os.environ[SITE] = msgspec.json.encode(msgspec.structs.replace(site, progress=str(file))).decode()
        try:
            uvicorn.run(
                "danseo.server.app:worker",
                factory=True,
                host=site.host,
                port=port,
                workers=workers,
                log_level="warning",
                server_header=False,
            )
        finally:
            stop.set()
