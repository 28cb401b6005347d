"""The whole graph without its wording. Resolving every mention is slow, so this is kept on disk."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import msgpack

from danseo.citations.mention import EdgeKind, Status
from danseo.search.references import all_edges
from danseo.store import cache
from danseo.store.view import View

_SLOW = 20_000  # passages


class Arc(NamedTuple):
    """The edges of one kind and status from one passage to another."""

    source: str
    target: str
    kind: EdgeKind
    status: Status


# Few distinct ids make up the many arcs, so each is stored once and then by its number.
_decode = msgpack.Decoder(tuple[list[str], list[int]]).decode


def arcs(view: View) -> Iterator[Arc]:
    """Each once, in the order of `all_edges`."""
    words, numbers = _decode(cache.remembered(view, "arcs", _packed))
    parts = map(words.__getitem__, numbers)
    return map(Arc._make, zip(*[parts] * len(Arc._fields), strict=True))


def _packed(view: View) -> bytes:
    if view.size > _SLOW:
        logging.getLogger("danseo").warning("Resolving every reference. This can take a minute, once.")
    distinct = dict.fromkeys((edge.source, edge.target, edge.kind, edge.status) for edge in all_edges(view))
    words: dict[str, int] = {}
    numbers = [words.setdefault(word, len(words)) for arc in distinct for word in arc]
    return msgpack.encode((list(words), numbers))
