"""Chooses the store that a path or URL names."""

import os
from pathlib import Path

from danseo.errors import InputError
from danseo.settings import Settings
from danseo.store.base import Store
from danseo.store.local import LocalStore


def open_store(location: str | os.PathLike[str], settings: Settings) -> Store:
    if "://" in os.fspath(location):
        raise InputError("an index is a folder on this machine, not a URL")
    return LocalStore(Path(location).expanduser(), settings)
