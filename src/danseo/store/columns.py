"""The values of each field, and the rows that have them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from danseo.arrays import Ints, Mask
from danseo.model import Scalar
from danseo.store.layout import Layout


class Columns:
    """Neighbouring rows mostly share all their fields, so the work is done on runs of rows."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._facets = [facet for part in layout.parts for facet in part.segment.facets]
        offsets = np.cumsum([0] + [len(part.segment.facets) for part in layout.parts])
        self._facet = layout.gather(
            [p.segment.facet + offsets[n] for n, p in enumerate(layout.parts)], np.int64
        )
        starts = np.flatnonzero(np.diff(self._facet, prepend=-1))
        self._runs, self._run_sizes = self._facet[starts], np.diff(starts, append=layout.size)
        self._present: list[int] = np.unique(self._facet[layout.live]).tolist()
        self._columns: dict[str, dict[Scalar, list[int]]] = {}

    @cached_property
    def fields(self) -> set[str]:
        return {name for number in self._present for name in self._facets[number]}

    def values(self, field: str) -> Iterable[Scalar]:
        return self._column(field).keys()

    def having(self, field: str, values: Iterable[Scalar]) -> Mask:
        column, wanted = self._column(field), np.zeros(len(self._facets), np.bool_)
        wanted[[number for value in values for number in column.get(value, ())]] = True
        return np.repeat(wanted[self._runs], self._run_sizes)

    def count(self, field: str, rows: Mask) -> dict[Scalar, int]:
        """How many of these passages have each value."""
        tally: Ints = np.bincount(self._facet[rows & self._layout.leading], minlength=len(self._facets))
        counts = tally.tolist()
        totals = {value: sum(counts[n] for n in numbers) for value, numbers in self._column(field).items()}
        return {value: total for value, total in totals.items() if total}

    def _column(self, field: str) -> dict[Scalar, list[int]]:
        if field not in self._columns:
            column = defaultdict(list)
            for number in self._present:
                value = self._facets[number].get(field, [])
                for each in dict.fromkeys(value) if isinstance(value, list) else [value]:
                    column[each].append(number)
            self._columns[field] = dict(column)
        return self._columns[field]
