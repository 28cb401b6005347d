"""Whether a space stood where a line was wrapped. Korean text wraps inside words, and the break hides it."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import log

# Syllables that mostly end a word, and that seldom start one. They decide where a text gives no evidence.
_ENDINGS = frozenset("을를은는에의와과며고여및등한할된될른로서게면나도")
_PARTICLES = frozenset("을를은는에의으며고여로와과다할된될른게면서야터까들")
_CLOSING = frozenset(",.)]>」』”’;:ㆍ·%")
_OPENING = frozenset("([<「『“‘ㆍ·/")


class Spacing:
    """Judges each break by how the same syllables are spaced elsewhere in the same text."""

    def __init__(self, lines: Iterable[str]) -> None:
        words: Counter[str] = Counter()
        self._apart: Counter[tuple[str, str]] = Counter()
        for line in lines:
            tokens = line.split()
            # A line's first and last tokens may be halves of words.
            words.update(tokens[1:-1])
            self._apart.update([(left[-1], right[0]) for left, right in pairwise(tokens)])
        self.words = words
        self._inside: Counter[str] = Counter()
        self._ends: Counter[str] = Counter()
        self._starts: Counter[str] = Counter()
        for word in words:
            self._inside.update([word[at : at + 2] for at in range(len(word) - 1)])
            self._ends[word[-2:]] += 1
            self._starts[word[:2]] += 1

    def between(self, above: str, below: str) -> str:
        """A space or nothing."""
        left, right = above.rpartition(" ")[2], below.partition(" ")[0]
        last, first = left[-1], right[0]
        if first in _CLOSING or last in _OPENING:
            return ""
        if last in ",.;:" or first in "<[「“":
            return " "
        if last.isascii() and first.isascii() and last.isalpha() and first.isalnum():
            return " "
        if left + right in self.words:
            return ""
        return " " if self._odds(left, right) > 0 else ""

    def _odds(self, left: str, right: str) -> float:
        """Log odds of a space. The weights are a logistic fit to statutes wrapped at random."""
        last, first = left[-1], right[0]
        return (
            -0.2
            + 2.6 * (last in _ENDINGS or not last.isalnum())
            - 1.9 * (first in _PARTICLES)
            + 1.3 * _log_ratio(self._apart[last, first], self._inside[last + first])
            + 0.7 * self._at_edge(left[-2:], self._ends)
            + 1.0 * self._at_edge(right[:2], self._starts)
            + 1.5 * ((left in self.words) + (right in self.words))
            - 2.1 * ((len(left) == 1) + (len(right) == 1))
        )

    def _at_edge(self, syllables: str, edges: Counter[str]) -> float:
        """How much more often these syllables stand at a word's edge than elsewhere in one."""
        return _log_ratio(edges[syllables], max(self._inside[syllables] - edges[syllables], 0))


def _log_ratio(for_: int, against: int) -> float:
    return log((for_ + 0.3) / (against + 0.3))
