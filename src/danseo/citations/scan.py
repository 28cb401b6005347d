"""Reads the citations of one text from left to right, carrying the law and the level along lists."""

import re

from danseo.citations import kinds
from danseo.citations.grammar import (
    AND,
    CARRIED,
    PARENTHESES,
    SAME_ARTICLE,
    SAME_PARAGRAPH,
    THIS_ARTICLE,
    Grammar,
    Provision,
    provisions,
)
from danseo.citations.laws import Laws, is_former
from danseo.citations.mention import OWN, UNNAMED, Mention

# `「도로법」 제10조에 따른 고속국도 및 제48조에 따른 자동차전용도로`
_MAY_CARRY = re.compile(
    rf"[ ]?\(|(?:[에의][^\n.]{{1,60}}|[^\n.]{{1,20}}){AND} ?|(?:의 규정)?에 (?:따라|의하여) 준용[하되]는 "
)
# `「형법」 제2편제32장 강간과 추행의 죄 중 제297조`
_DIVISION = re.compile(r"」 ?제\d+[편장](?:[^「」\n]{0,40}(?:중|,|및) |의?\d? ?\(| ?)$")
_TITLE = re.compile(
    r" ?\((?!이하|\d|제\d)([^()「」]{1,60})(?<![다함])(?<!참조|제외|한정|개정|신설|삭제|참고)\)"
)
_PROMULGATION = re.compile(
    r"(?:법률|령|규칙) ?(제\d+호),? ?([^\n「」]{0,60}?) ?(?:(?:[일전][부문]|중) ?개정|폐지)?(?:법률|령|규칙)? ?$"
)


class Scanner:
    """Finds the mentions in the texts of one document, one text at a time."""

    def __init__(self, laws: Laws, grammar: Grammar) -> None:
        self._laws = laws
        self._first = grammar.first.search
        self._more = grammar.more.match
        self._text = self._local = self._bare = ""
        self._earlier: list[str] = []
        self._penalty = False
        self._mentions: list[Mention] = []
        self._previous: Mention | None = None
        self._previous_end = 0

    def scan(
        self, text: str, bare: str, local: str = "", earlier: list[str] | None = None, penalty: bool = False
    ) -> list[Mention]:
        """The mentions in `text`, in order.

        `bare` is the law of an article that names none, `local` is the text's own local id, and
        `earlier` holds those of the articles before it.
        """
        self._text, self._bare, self._local, self._penalty = text, bare, local, penalty
        self._earlier = earlier or []
        self._mentions, self._previous = [], None
        self._read(0, len(text))
        return self._mentions

    def _read(self, at: int, stop: int) -> None:
        text = self._text
        while run := self._first(text, at, stop):
            start, at = run.span()
            members = self._open(start, provisions(run[0]))
            if not members:
                continue
            while text.startswith(("(", " ("), at) and (aside := PARENTHESES.match(text, at, stop)):
                if at - members[-1].end < 2 and (title := _TITLE.fullmatch(aside[0])):
                    members[-1].title = title[1].strip()
                self._previous, self._previous_end = members[-1], at
                self._read(at, aside.end())
                at = aside.end()
                if more := self._more(text, at, stop):
                    self._extend(members, at, provisions(more[0]))
                    at = more.end()
            self._previous, self._previous_end = members[-1], at
            kinds.mark(self._mentions, members, text, at, self._penalty and stop == len(text))

    def _open(self, at: int, listed: tuple[Provision, ...]) -> list[Mention]:
        """Start a list: settle its law from what stands before it, and add its members."""
        text, first = self._text, listed[0]
        # Stands for what the first member carries on from.
        before = Mention(at, at, self._bare, "")
        if first.unit in (SAME_ARTICLE, SAME_PARAGRAPH):
            previous = self._previous
            if not previous or (first.unit == SAME_PARAGRAPH and "항" in text[self._previous_end : at]):
                return []  # It is about a paragraph of the article that it stands in.
            before = previous
        elif text.endswith(("부칙 ", "부칙"), 0, at):
            self._addendum(before)
        elif named := self._laws.before(text, at):
            before.law, before.start, before.unsure = named
        elif text[at].isdigit():
            return []  # `3조` with neither 제 nor a law is a sum of money or a team.
        else:
            self._unnamed(before)
        members = [before]
        self._extend(members, at, listed)
        del members[0]
        if members and not before.unit[:1].strip("부"):
            members[0].start = min(before.start, members[0].start) if before.end == at else members[0].start
        return members

    def _unnamed(self, before: Mention) -> None:
        text, at, previous = self._text, before.start, self._previous
        before.unsure = is_former(text, at)
        if text.find("」", max(at - 60, 0), at) >= 0 and (
            division := _DIVISION.search(text, max(at - 60, 0), at)
        ):
            named = self._laws.before(text, division.start() + 1)
            before.law = named[0] if named else UNNAMED
        elif previous and previous.law != before.law:
            if before.law == UNNAMED:
                before.law, before.unsure = previous.law, True
            elif _MAY_CARRY.fullmatch(text, self._previous_end, at):
                before.other = previous.law
        elif previous and previous.other and _MAY_CARRY.fullmatch(text, self._previous_end, at):
            before.other = previous.other

    def _addendum(self, before: Mention) -> None:
        """`부칙 제2조` is in this addendum, or in the one whose promulgation number is given."""
        text = self._text
        before.start = at = text.rfind("부칙", 0, before.start)
        number = _PROMULGATION.search(text, max(at - 90, 0), at)
        before.unit = f"부칙{number[1] if number else ''}:"
        before.law = OWN if self._bare != UNNAMED else UNNAMED
        if number and number[2]:
            before.law = self._laws.titled(text[number.start(2) : at])
        elif not number and (named := self._laws.before(text, at)):
            before.law, before.start, before.unsure = named
        if not number and before.law == OWN and self._local.startswith("부칙"):
            before.unit = self._local.partition(":")[0] + ":"

    def _extend(self, members: list[Mention], at: int, listed: tuple[Provision, ...]) -> None:
        previous = members[-1]
        law, unsure, other = previous.law, previous.unsure, previous.other
        addendum = previous.unit[: previous.unit.find(":") + 1]
        for start, end, unit, paragraph, item, joint, plain in listed:
            if plain:
                mention = Mention(
                    at + start,
                    at + end,
                    law,
                    addendum + unit,
                    paragraph,
                    item,
                    "cites",
                    False,
                    unsure,
                    None,
                    other,
                )
            else:
                previous = members[-1]
                mention = Mention(
                    at + start, at + end, law, unit, paragraph, item, unsure=unsure, other=other
                )
                if not self._complete(mention, previous, joint):
                    continue
                law, other = mention.law, mention.other
            members.append(mention)
            self._mentions.append(mention)

    def _complete(self, mention: Mention, previous: Mention, joint: str) -> bool:
        """Fill in what a member takes from the one before. False if it is no mention of its own."""
        unit = mention.unit
        if unit == THIS_ARTICLE:
            mention.law, mention.other, mention.unit = OWN, None, self._local
        elif unit[:1] == "전":
            earlier = self._earlier[-int(unit[1:]) :]
            if not earlier:
                return False
            mention.law, mention.unit = OWN, earlier[0]
            mention.last = earlier[-1] if earlier[1:] else None
        elif unit in (SAME_ARTICLE, SAME_PARAGRAPH):
            mention.unit = previous.last or previous.unit
            if unit == SAME_PARAGRAPH:
                mention.paragraph = previous.paragraph
        elif unit == CARRIED:
            return _carry_level(mention, previous, joint)
        elif (
            joint == "to"
            and previous.unit[:2].rstrip("0123456789") == unit[:2].rstrip("0123456789")
            and previous.unit != unit
        ):
            previous.last, previous.end = unit, mention.end
            return False
        elif unit[0] == "제":
            mention.unit = previous.unit[: previous.unit.find(":") + 1] + unit
        if mention.unit[:1] == "별":
            mention.kind = "annex"
        return bool(mention.unit)


def _carry_level(mention: Mention, previous: Mention, joint: str) -> bool:
    """`제5조제1항 및 제3항` is 5③, but in `제5조 및 제3항` the paragraph is the citing article's own."""
    if not joint and previous.item is None and not (previous.paragraph and mention.paragraph):
        # `제38조(안전조치) 제1항`
        previous.paragraph = previous.paragraph or mention.paragraph
        previous.item, previous.end = mention.item, mention.end
        return False
    mention.unit, mention.kind = previous.unit, previous.kind
    if mention.paragraph is None:
        mention.paragraph = previous.paragraph
        return previous.item is not None
    return previous.paragraph is not None or previous.item is not None
