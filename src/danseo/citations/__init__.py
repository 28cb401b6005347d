"""Citations and links: `find` them in one document, then `resolve` them against a `Catalog`.

Both steps are pure. Mentions are stored and edges are not, so indexing an Act later completes the
edges of its decree.
"""

from danseo.citations.catalog import Catalog, MemoryCatalog
from danseo.citations.find import find, find_in
from danseo.citations.keys import keys, keys_of
from danseo.citations.mention import Edge, EdgeKind, Mention, Status
from danseo.citations.names import Names
from danseo.citations.parts import cut, is_repealed, paragraphs, part_span
from danseo.citations.resolve import Target, locate, resolve

__all__ = [
    "Catalog",
    "Edge",
    "EdgeKind",
    "MemoryCatalog",
    "Mention",
    "Names",
    "Status",
    "Target",
    "cut",
    "find",
    "find_in",
    "is_repealed",
    "keys",
    "keys_of",
    "locate",
    "paragraphs",
    "part_span",
    "resolve",
]
