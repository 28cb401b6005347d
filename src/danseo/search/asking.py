"""What a question asks for, apart from what it is about."""

import re

_PENALTY = r"처벌|벌칙|벌금|과태료|징역|형량|제재|(?i:penalt|\bfine[sd]?\b|punish|\bjail|prison)"
_ASKS_FOR_PENALTY = re.compile(_PENALTY)
_PENALTY_TALK = re.compile(rf"(?:{_PENALTY}|위반|어기|어겼|(?i:violat|breach))\w*")
# Korean sets the scene with a clause in -데 as often as with a sentence.
_BREAK = re.compile(r"(?<=[^\d\s][.?!])\s+|(?<=데),?\s+")


def for_penalty(question: str) -> bool:
    return bool(_ASKS_FOR_PENALTY.search(question))


def offence(question: str) -> str:
    """A question on a penalty, without the words that every penalty clause has."""
    return _PENALTY_TALK.sub(" ", question)


def sentence(question: str) -> str:
    """The sentences that end in a question mark. All of the text, if none does."""
    if "?" not in question:
        return question
    return " ".join(part for part in _BREAK.split(question) if "?" in part)
