"""A request, worked out against one view."""

from msgspec import Struct

from danseo.arrays import Mask
from danseo.search.conditions import Condition
from danseo.search.operators import Operators
from danseo.search.request import Request
from danseo.search.results import Expansion
from danseo.store.query import Clauses


class Question(Struct, frozen=True, gc=False):
    request: Request
    operators: Operators
    where: tuple[Condition, ...]
    eligible: Mask
    unfiltered: bool
    clauses: Clauses
    fired: list[Expansion]
    groups: dict[str, slice]
    """The clauses that expansion added for each stretch of the query."""
