"""Runs the server, and meanwhile keeps the index in step with folders."""

import logging
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import msgspec
from uvicorn import Config, Server
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.supervisors import Multiprocess

from danseo.errors import DanseoError, InputError
from danseo.index import Index
from danseo.reports import SyncReport
from danseo.server.replies import Error
from danseo.server.site import VARIABLE, Site
from danseo.server.status import Progress

_RETRY_SECONDS = 5
_GRACE_SECONDS = 5
_BYTES_PER_CHARACTER = 12  # as in %F0%9F%98%80


class _Protocol(H11Protocol):
    """The other parser that Uvicorn offers takes no address with over 7,000 Korean letters."""

    def send_400_response(self, msg: str) -> None:
        body = msgspec.json.encode(Error("the request is not HTTP, or its address and headers are too long"))
        head = b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\nconnection: close\r\n"
        self.transport.write(head + b"content-length: %d\r\n\r\n" % len(body) + body)
        self.transport.close()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 0xFFFF:
        raise InputError("a port is a number up to 65535")
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen: {error.strerror}. Give another --port or --host") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits 40 ms
    return listener


def serve(
    site: Site, listener: socket.socket, workers: int, paths: list[Path], tell: Callable[[SyncReport], object]
) -> None:
    """Until it is interrupted or told to end. `tell` hears of each change that was indexed."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the scratch folder goes too
    stop = Event()
    with TemporaryDirectory(prefix="danseo-", ignore_cleanup_errors=True) as scratch:
        progress = Path(scratch, "progress.json")
        Progress(indexing=bool(paths)).write(progress)
        if paths:
            Thread(target=_follow, args=(site, paths, progress, tell, stop), daemon=True).start()
        site = msgspec.structs.replace(site, progress=str(progress))
        os.environ[VARIABLE] = msgspec.json.encode(site).decode()
        config = Config(
            "danseo.server.app:worker",
            factory=True,
            workers=workers,
            http=_Protocol,
            h11_max_incomplete_event_size=_BYTES_PER_CHARACTER * site.settings.limits.query_characters
            + 2**16,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        with suppress(KeyboardInterrupt):
            if workers > 1:
                Multiprocess(config, [listener]).run()
            else:
                Server(config).run([listener])
        stop.set()


def _follow(
    site: Site, paths: list[Path], progress: Path, tell: Callable[[SyncReport], object], stop: Event
) -> None:
    """A fault ends neither the server nor the following: the drive or the lock may come back."""
    index, told = Index(site.index, site.settings), None
    while not stop.is_set():
        try:
            for report in index.watch(paths, stop=stop):
                Progress(False, list(map(str, paths)), report.problems).write(progress)
                tell(report)
        except Exception as error:
            if str(error) != told and not stop.is_set():
                told = str(error)
                logging.getLogger("danseo").error("%s", told, exc_info=not isinstance(error, DanseoError))
            with suppress(OSError):
                Progress().write(progress)
            stop.wait(_RETRY_SECONDS)
