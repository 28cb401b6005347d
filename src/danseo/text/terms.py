"""Words to terms: morphemes, stems and syllable bigrams."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from danseo.text.keys import bigram, key
from danseo.text.korean import morphemes
from danseo.text.stop import ENGLISH, KOREAN, PARTICLES
from danseo.text.words import WORD, normalise

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af"
_LETTER = rf"[^\W\d_가-힣{_IDEOGRAPHS}]"
_is_hangul = re.compile("[가-힣]+").fullmatch
_RUN = re.compile(
    rf"""(?P<whole>제\d+[조항호편장절관](?:의\d+)?|\.net(?![a-z])|[a-z]\+\+|[a-z]\#(?![a-z\d]))
    |(?P<hangul>(?:(?!제\d+[조항호편장절관])[가-힣])+)
    |(?P<number>\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)*)
    |(?P<ideographs>[{_IDEOGRAPHS}]+)
    |(?P<letters>{_LETTER}(?:{_LETTER}|\d)*)""",
    re.VERBOSE,
)

Token = tuple[str, int, int, int]
"""A term, its key, and where it starts and ends in the normal form of its word."""


class Word(NamedTuple):
    tokens: list[Token]
    keys: list[int]
    """Of its terms and its bigrams."""
    head: int
    """The code point that makes a bigram with the word before, or 0."""
    tail: int
    """The code point that makes a bigram with the word after, or 0."""


@cache
def _stemmer() -> Callable[[str], str]:
    import Stemmer

    stem: Callable[[str], str] = Stemmer.Stemmer("english", 0).stemWord
    return stem


def _hangul(run: str, after: str = "") -> Word:
    tokens: list[Token] = []
    keys: list[int] = []
    start = previous = head = tail = 0
    parts = morphemes(run, after)
    for term, term_key, length, nominal in parts:
        end = start + length
        if term:
            tokens.append((term, term_key, start, end))
            keys.append(term_key)
        if nominal:
            for code in map(ord, run[start:end]):
                if previous:
                    keys.append(bigram(previous, code))
                previous = tail = code
        else:
            previous = 0
        start = end
    if not tokens:
        # Out of context, a short noun can pass for a verb or an ending: 하자, 인가.
        if after or run in KOREAN or not _may_be_noun(run):
            return _NOTHING
        tokens.append((run, key(run), 0, len(run)))
        keys.append(key(run))
    if parts[0].nominal:
        head = ord(run[0])
    # Likewise its last syllable can pass for a particle, so the first two always count.
    if len(run) > 1 and (first := bigram(ord(run[0]), ord(run[1]))) not in keys:
        keys.append(first)
    return Word(tokens, keys, head, tail)


def _may_be_noun(run: str) -> bool:
    if len(run) == 1:
        return True
    first = morphemes(run + "를")[0]
    return first.nominal and first.length == len(run)


_NOTHING = Word([], [], 0, 0)
_attached = lru_cache(maxsize=1 << 15)(_hangul)


def _single(term: str, length: int) -> Word:
    return Word([(term, key(term), 0, length)], [key(term)], 0, 0)


def _run(found: re.Match[str]) -> Word:
    run = found[0]
    match found.lastgroup:
        case "hangul":
            before = found.string[: found.start()][-1:]
            if before in ("", ",", "."):
                return _NOTHING if run in PARTICLES else _attached(run)
            return _attached(run, "1" if before.isdigit() else "A")
        case "ideographs":
            codes = list(map(ord, run))
            tokens = [(sign, key(sign), at, at + 1) for at, sign in enumerate(run)]
            return Word(tokens, [*map(key, run), *map(bigram, codes, codes[1:])], codes[0], codes[-1])
        case "letters":
            return _NOTHING if run in ENGLISH else _single(_stemmer()(run), len(run))
        case _:
            return _single(run.replace(",", ""), len(run))


def analyse_once(word: str) -> Word:
    """The terms of one match of `WORD`. They never depend on its neighbours, so they can be cached."""
    if _is_hangul(word):
        return _NOTHING if word in PARTICLES else _hangul(word)
    tokens: list[Token] = []
    keys: list[int] = []
    head = tail = 0
    for match in _RUN.finditer(normalise(word)):
        part, at = _run(match), match.start()
        if part.keys:
            head, tail = head if keys else part.head, part.tail
            tokens += [(term, number, at + start, at + end) for term, number, start, end in part.tokens]
            keys += part.keys
    return Word(tokens, keys, head, tail)


analyse = lru_cache(maxsize=1 << 16)(analyse_once)


def keys_of(text: str) -> list[int]:
    """Every term and bigram of a text, repeats included, with the bigrams that span two words."""
    keys: list[int] = []
    tail = 0
    for word in map(analyse, WORD.findall(text)):
        if tail and word.head:
            keys.append(bigram(tail, word.head))
        keys += word.keys
        tail = word.tail
    return keys


def terms_of(text: str) -> list[str]:
    """The morphemes and stems of a text, in order."""
    return [term for word in WORD.findall(text) for term, *_ in analyse(word).tokens]
