"""Delegations. `대통령령으로 정하는` has no number, so they are found backwards, from the decree."""

import re

from danseo.citations.laws import Laws
from danseo.citations.mention import OWN, Edge, Mention
from danseo.citations.parts import part_span
from danseo.model import Document, Passage

_DELEGATES = re.compile(
    r"(대통령령|총리령|[가-힣]{0,12}부령|[가-힣]{0,12}규칙)(?:[으이]?로|[이에]서?)? ?정[하한할함해]\w*"
)


def mark_fillers(mentions: list[Mention], text: str, laws: Laws) -> None:
    """Flag the mentions in an article that may take up a delegation of the law they cite."""
    parents = (laws.aliases.get("법"), laws.aliases.get("영"))
    for mention in mentions:
        if mention.law != OWN and mention.law in parents and mention.unit[0] == "제" and not mention.unsure:
            mention.fills = True


def delegation(mention: Mention, filler: Passage, home: Document, cited: Passage) -> Edge | None:
    """The edge from `cited` to `filler`, if the part cited leaves something to an instrument like `home`."""
    span = part_span(cited.text, mention.paragraph)
    if not span:
        return None
    for words in _DELEGATES.finditer(cited.text, *span):
        if (words[1] == "대통령령") == (home.rank == "대통령령"):
            return Edge(
                cited.id,
                filler.id,
                "delegates",
                "resolved",
                words[0],
                words.span(),
                mention.paragraph,
                mention.item,
            )
    return None
