"""Checks that the database is sound and that the segments are as they were written."""

from pathlib import Path

import numpy as np
from msgspec import DecodeError

from danseo.errors import StoreError
from danseo.store.snapshot import Snapshot


def faults(folder: Path) -> list[str]:
    try:
        return _faults(Snapshot(folder))
    except (StoreError, DecodeError, IndexError, ValueError) as error:
        return [str(error)]


def _faults(snapshot: Snapshot) -> list[str]:
    found = [f"the database: {line}" for (line,) in snapshot.select("PRAGMA integrity_check") if line != "ok"]
    for table, blobs in (("documents", "header"), ("passages", "mentions, body")):
        [(wrong,)] = snapshot.select(f"SELECT count(*) FROM {table} WHERE checksum != checksum({blobs})") or [
            (0,)
        ]
        if wrong:
            found.append(f"{wrong} stored {table} are not as they were written")
    indexed = [np.empty(0, np.int64)]
    for listed in snapshot.segments:
        if listed.segment.checksum() != listed.checksum:
            found.append(f"{listed.name} is not as it was written")
        indexed.append(listed.segment.postings.passages[listed.live])
    stored = [number for (number,) in snapshot.select("SELECT id FROM passages ORDER BY id")]
    if not found and np.unique(np.concatenate(indexed)).tolist() != stored:
        found.append("the segments do not hold exactly the stored passages")
    return found
