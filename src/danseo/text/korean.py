"""Korean morphemes, from MeCab-ko."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from danseo.text.keys import key
from danseo.text.stop import KOREAN

_NOMINAL = ("NN", "NR", "XR", "XPN", "MAG", "MM", "UN")
_PREDICATE = ("VV", "VA")


class Morpheme(NamedTuple):
    term: str
    """The stem, or nothing for a particle, an ending or a stop word."""
    key: int
    length: int
    """Syllables that it takes up in the word."""
    nominal: bool
    """Whether it is part of a noun phrase, and so yields syllable bigrams."""


@cache
def _tagger() -> Callable[[str], str]:
    import mecab_ko

    parse: Callable[[str], str] = mecab_ko.Tagger(r'-F "%m,%H\\n" -E ""').parse
    return parse


@lru_cache(maxsize=1 << 17)
def _morpheme(line: str) -> Morpheme:
    surface, tag, *features = line.split(",")
    stem = features[6].partition("/")[0] if features[3] == "Inflect" else surface
    nominal = tag.startswith(_NOMINAL)
    term = stem if (nominal or tag.startswith(_PREDICATE)) and stem not in KOREAN else ""
    return Morpheme(term, key(term), len(surface), nominal or tag == "XSN")


def morphemes(syllables: str, after: str = "") -> list[Morpheme]:
    """Cut a run of Hangul. `after` is a stand-in for what it is attached to, as 로 is in `C++로`."""
    lines = _tagger()(after + syllables).splitlines()
    if after:
        if not lines[0].startswith(after + ","):  # the dictionary has a few words such as 1인
            return morphemes(syllables)
        del lines[0]
    return list(map(_morpheme, lines))
