"""The written form of a list of provisions, such as `제2조제1항ㆍ제3항 및 제5조부터 제7조까지`."""

import re
from functools import lru_cache
from typing import NamedTuple

DOTS = "ㆍ·‧•・･⋅"
CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳㉑㉒㉓㉔㉕㉖㉗㉘㉙㉚㉛㉜㉝㉞㉟㊱㊲㊳㊴㊵㊶㊷㊸㊹㊺㊻㊼㊽㊾㊿"
AND = rf"(?:[,{DOTS}]|및|또는|혹은|그리고|[와과나]|이나)"
_TO = r"(?:부터|내지|[~∼～])"

_N = r"\d{1,4}+"
# `제3조의 2배` is no branch, but `제3조의 2에` is one typed with a space.
_BRANCH = rf"(?:의(?:{_N}| {_N}(?=제\d|[에의를을와과는은]|부터|까지|서식|[^\w.%]|\.(?!\d)|$)))?+"
_JO = rf"\s?조(?![합사정선건직달립]| ?원(?![칙문])){_BRANCH}"
_ANNEX = (
    rf"별(?:표(?:\s?제?{_N}(?:호(?!\s?[가-하]목))?{_BRANCH}|(?![시준]))"
    rf"|지\s?(?:제?\s?{_N}{_BRANCH}\s?호{_BRANCH}(?:의?\s?서식)?|서식(?:\s?제?{_N}호?)?))"
)
_LETTER = "[가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허고노도로모보소오조초코토포호]"
_SAME = r"(?:같은\s?|동)(?:조(?![가-힣])|조(?=[제에의를와는])|항(?![가-힣])|항(?=[제에의을과은]))"
_THIS = r"이(?<![가-힣]이) 조(?=\s?제\d)"
_BEFORE = r"전(?<![가-힣]전)\d?조(?=[제에의를와는 ])(?!의 (?:발생|감지)|등)"
_ASIDE = (
    rf"각\s?[호목항](?:\s?외의\s?부분|의 어느 하나)?|본문|단서|전단|후단|까지|{_LETTER}목|\d\d?\)(?=[,{DOTS}]| 및)"
    r"|같은 [호목]|의 (?:개정)?규정|의 제목|제목"
)
# Round brackets, three deep at most.
PARENTHESES = re.compile(r"[ ]?\((?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))*+\)")


class Grammar(NamedTuple):
    """`first` finds the start of a list and reads on; `more` reads on after a parenthesis."""

    first: re.Pattern[str]
    more: re.Pattern[str]


def _grammar(je: str, circled: str) -> Grammar:
    part = rf"{je}{_N}(?:{_JO}|\s?항|\s?호{_BRANCH})|{_ANNEX}|{_SAME}|{_THIS}|{_ASIDE}{circled}"
    more = rf"(?:[ ]?(?:(?:{AND}|{_TO})[ ]?){{0,2}}(?:{part}))"
    # Every branch starts with a letter of its own, so that the engine can skip ahead to one.
    first = rf"{je}{_N}{_JO}|{_ANNEX}|같(?<=(?={_SAME}).)은\s?.|동(?<![가-힣]동)(?<=(?={_SAME}).).|{_THIS}|{_BEFORE}"
    return Grammar(re.compile(rf"(?:{first}){more}*+"), re.compile(rf"{more}++"))


DRAFTED = _grammar(r"제\s?", "")
"""As statutes are drafted."""
TYPED = _grammar(r"(?:제\s?|(?<![\d.]))", rf"|(?<=[조\d) ])(?<!\n )[{CIRCLED}]항?")
"""As people type: 제 may be left out, and a paragraph may be a circled number."""

_PART = re.compile(
    rf"(?P<to>{_TO})|(?P<same>{_SAME})|(?P<this>이 조)|전(?P<before>\d?)조|(?P<annex>{_ANNEX})|(?P<and>{AND}(?!목))"
    rf"|(?:제\s?)?(?P<number>{_N})\s?(?P<level>[조항호])(?:의 ?(?P<branch>{_N}))?|(?P<circled>[{CIRCLED}])항?"
    rf"|(?P<aside>{_ASIDE})"
)
_DIGITS = re.compile(r"\d+")

SAME_ARTICLE, SAME_PARAGRAPH, THIS_ARTICLE, CARRIED = "같은 조", "같은 항", "이 조", ""


class Provision(NamedTuple):
    """One member of a list. Offsets count from the start of the list."""

    start: int
    end: int
    unit: str
    """A local id; `SAME_ARTICLE`, `SAME_PARAGRAPH`, `THIS_ARTICLE`; `전N` for 전N조; or `CARRIED`."""
    paragraph: int | None
    item: str | None
    joint: str
    """What joins it to the member before: `and`, `to` or nothing."""
    plain: bool
    """It is an article named by its number and ends no range: nothing before it matters but the law."""


@lru_cache(maxsize=1 << 16)
def provisions(written: str) -> tuple[Provision, ...]:
    """The members of a list that a `Grammar` matched."""
    found: list[Provision] = []
    start = end = depth = 0  # depth: 1 after a unit, 2 after a paragraph, 3 after an item
    unit, joint, pending = CARRIED, "", ""
    paragraph: int | None = None
    item: str | None = None

    def close() -> None:
        if depth:
            plain = unit[:1] == "제" and joint != "to"
            found.append(Provision(start, end, unit, paragraph, item, joint, plain))

    for part in _PART.finditer(written):
        group = part.lastgroup
        if group == "and" or group == "to":
            pending = "to" if pending == "to" else group
        elif group == "aside":
            if not pending and (part[0] == "까지" or part[0][1:] == "목"):
                end = part.end()
            pending = ""
        else:
            level, value = _read(part[0])
            if pending or level <= depth or not depth:
                close()
                start, unit, paragraph, item, joint = part.start(), CARRIED, None, None, pending
            if level == 1:
                unit = value
            elif level == 2:
                paragraph = int(value)
            else:
                item = value
            end, depth, pending = part.end(), level, ""
    close()
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def _read(written: str) -> tuple[int, str]:
    """The level of one part of a provision, and its value in the form that ids use."""
    number = "의".join(str(int(digits)) for digits in _DIGITS.findall(written))
    main, _, branch = number.partition("의")
    branch = branch and f"의{branch}"
    if written[0] in CIRCLED:
        return 2, str(CIRCLED.index(written[0]) + 1)
    if written.startswith("별표"):
        return 1, f"별표{number}"
    if written.startswith("별지"):
        return 1, f"별지제{main}호{branch}서식" if main else "별지서식"
    if written[0] == "전":
        return 1, f"전{main or 1}"
    if not number:
        return 1, THIS_ARTICLE if written[0] == "이" else SAME_ARTICLE if "조" in written else SAME_PARAGRAPH
    if "조" in written:
        return 1, f"제{main}조{branch}"
    return (2, main) if "항" in written else (3, number)


@lru_cache(maxsize=1 << 14)
def position(local: str) -> tuple[str, tuple[int, ...]]:
    """The series of a local id (articles, annexes, forms) and its place in it: 3 < 3의2 < 4."""
    return local[:2] if local[:1] != "제" else "제", tuple(map(int, _DIGITS.findall(local)))
