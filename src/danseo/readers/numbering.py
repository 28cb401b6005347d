"""Automatic paragraph numbers, which word processors draw but do not store in the text."""

import re

from msgspec import Struct

_PLACE = re.compile(r"[%^]([1-9])")
_LEVELS = 10  # Hangul has ten, and Word nine
_ALPHABETS = {
    "circled": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳㉑㉒㉓㉔㉕㉖㉗㉘㉙㉚㉛㉜㉝㉞㉟",
    "syllable": "가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허",
    "circled syllable": "㉮㉯㉰㉱㉲㉳㉴㉵㉶㉷㉸㉹㉺㉻",
    "jamo": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "upper": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "lower": "abcdefghijklmnopqrstuvwxyz",
    "upper roman": ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV"],
    "lower roman": ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv"],
}
HANGUL_STYLES = {
    1: "circled", 2: "upper roman", 3: "lower roman", 4: "upper", 5: "lower",
    8: "syllable", 9: "circled syllable", 10: "jamo",
}  # fmt: skip
"""By the number shapes of the HWP 5 specification."""


class Level(Struct):
    template: str
    """`제%1조` or `^2.`, where the digit is a level, counted from 1."""
    style: str = ""
    """A key of the alphabets above. Anything else is written in digits."""
    start: int = 1
    restarts: bool = True
    """Whether it starts again after a paragraph of a higher level."""


class NumberedList:
    def __init__(self, levels: dict[int, Level]) -> None:
        self.levels = {depth: level for depth, level in levels.items() if depth < _LEVELS}
        self._counts: dict[int, int] = {}

    def restart(self, depth: int, start: int) -> None:
        if depth < _LEVELS:
            self._counts[depth] = start - 1

    def next(self, depth: int) -> str:
        """The number of the next paragraph at this depth, from 0, with a space after it."""
        level = self.levels.get(depth)
        if level is None:
            return ""
        self._counts[depth] = self._counts.get(depth, level.start - 1) + 1
        for deeper in [each for each in self._counts if each > depth]:
            if deeper not in self.levels or self.levels[deeper].restarts:
                del self._counts[deeper]
        return _PLACE.sub(lambda place: self._written(int(place[1]) - 1), level.template[:100]) + " "

    def _written(self, depth: int) -> str:
        level = self.levels.get(depth, Level(""))
        count = self._counts.get(depth, level.start)
        alphabet = _ALPHABETS.get(level.style, "")
        return alphabet[count - 1] if 0 < count <= len(alphabet) else str(count)
