"""Whether a space stood where a line was wrapped. Korean text wraps inside words, and the break hides it."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import log

# Syllables that mostly end a word. They decide in a text too short to have evidence of its own.
_ENDINGS = frozenset("을를은는에의와과며고여및등한할된될른로서게면나도")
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
        """Log odds of a space."""
        last, first, tail, head = left[-1], right[0], left[-2:], right[:2]
        odds = 1.0 if last in _ENDINGS or not last.isalnum() else -1.0
        odds += log((self._apart[last, first] + 0.3) / (self._inside[last + first] + 0.3))
        odds += 0.5 * log(
            (self._ends[tail] + 0.3) / (self._inside[tail] - self._ends[tail] * (len(tail) > 1) + 0.3)
        )
        odds += 0.5 * log(
            (self._starts[head] + 0.3) / (self._inside[head] - self._starts[head] * (len(head) > 1) + 0.3)
        )
        for word in (left, right):
            odds += 0.7 if word in self.words else -0.7 * bool(self.words)
        return odds
