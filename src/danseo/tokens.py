"""Bearer tokens, each standing for some reader groups. Only their hashes are kept."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from danseo.errors import NotFoundError, StoreError
from danseo.readers.records import groups as group_names

_ID_LENGTH = 12


class Grant(Struct):
    id: str
    """The start of the token's hash. It names the token, and opens nothing."""
    groups: list[str]
    label: str
    created: str


class Tokens:
    """One file for each token, so that every process sees a new or revoked one at once, without a lock."""

    def __init__(self, index: Path) -> None:
        self._folder = index / "tokens"

    def create(self, groups: Iterable[str] = (), label: str = "") -> tuple[str, Grant]:
        """The token, which cannot be had again, and what it grants."""
        token = f"danseo_{secrets.token_urlsafe(32)}"
        file, now = self._file(token), datetime.now(UTC).isoformat(timespec="seconds")
        named = ",".join(groups)
        grant = Grant(file.stem[:_ID_LENGTH], group_names(named) if named else [], label, now)
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            file.write_bytes(msgspec.json.encode(grant))
        except OSError as error:
            raise StoreError(f"cannot write to {self._folder}: {error.strerror}") from None
        return token, grant

    def groups(self, token: str) -> frozenset[str] | None:
        """None if the token is unknown or revoked."""
        grant = _read(self._file(token))
        return None if grant is None else frozenset(grant.groups)

    def grants(self) -> list[Grant]:
        found = filter(None, map(_read, self._folder.glob("*.json")))
        return sorted(found, key=lambda grant: (grant.created, grant.id))

    def revoke(self, name: str) -> None:
        """`name` is a token or its id."""
        own = self._file(name)
        files = [
            file for file in self._folder.glob("*.json") if file == own or file.stem[:_ID_LENGTH] == name
        ]
        if not files:
            raise NotFoundError("there is no such token: `danseo token list` gives their ids")
        for file in files:
            file.unlink(missing_ok=True)

    def _file(self, token: str) -> Path:
        # 256 random bits cannot be guessed, so they need no salt and no slow hash.
        return self._folder / f"{hashlib.sha256(token.encode(errors='replace')).hexdigest()}.json"


def _read(file: Path) -> Grant | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Grant)
    except (OSError, msgspec.DecodeError):
        return None
