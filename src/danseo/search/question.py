"""A request, worked out against one view."""

from msgspec import Struct, field

from danseo.arrays import Mask, Vectors
from danseo.inference.cost import Cost
from danseo.search.conditions import Condition
from danseo.search.operators import Operators
from danseo.search.request import Request
from danseo.search.results import Expansion, Generated
from danseo.store.query import Clauses


class Trace(Struct):
    """What the model stages gave and spent while they answered one request."""

    cost: Cost = field(default_factory=Cost)
    generated: list[Generated] = field(default_factory=list)
    keys: set[int] = field(default_factory=set)
    """The terms of the generated queries."""
    vectors: dict[str, Vectors] = field(default_factory=dict)
    """Of the query and the generated ones, by their text."""
    cosines: dict[int, float] = field(default_factory=dict)
    """With the query as it was asked, by row."""
    reranked: dict[int, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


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
    trace: Trace | None = None
    """None unless the request uses models."""
