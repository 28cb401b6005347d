"""Guesses what a wrong citation meant."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from danseo.citations import Catalog
from danseo.citations.laws import SUBORDINATE
from danseo.model import Document
from danseo.structure.ids import prefix

_FILLER = re.compile(r"[\W_ㆍ]+|등$")
_MOVED = re.compile(r"(제\d{1,4}조(?:의\d{1,3})?)으?로 이동")
_BRANCH = re.compile(r"의\d+$")
_MOST_GUESSES = 100  # For one text. Each compares a name with thousands.


def plain(title: str) -> str:
    """A title in the form in which quoted ones are compared."""
    return _FILLER.sub("", title).casefold()


class Suggester:
    def __init__(self, catalog: Catalog, statutes: list[Document]) -> None:
        self._catalog, self._guesses = catalog, 0
        self._titles: dict[str, dict[str, str]] = {}
        self._laws: dict[str, Document | None] = {}
        self._names = cache(lambda: {n: law for law in reversed(statutes) for n in catalog.names.of(law)})

    def law(self, name: str) -> Document | None:
        """The statute whose name is spelt most like this one."""
        if name not in self._laws:
            self._laws[name] = self._names().get(self._closest(name, self._names()))
        return self._laws[name]

    def titled(self, document: Document, title: str) -> str | None:
        """The article of this law that has exactly this title."""
        return self._articles(document).get(plain(title))

    def by_title(self, document: Document, title: str) -> str | None:
        """The article with such a title in this law, or else in its Act, decree or rule."""
        articles: dict[str, str] = {}
        for law in [*self._family(document), document]:
            articles |= self._articles(law)
        return articles.get(plain(title)) or articles.get(self._closest(plain(title), articles))

    def _closest(self, name: str, names: Iterable[str]) -> str:
        self._guesses += 1
        close = get_close_matches(name, names, 1, 0.75) if self._guesses <= _MOST_GUESSES else []
        return close[0] if close else ""

    def by_number(self, document: Document, local: str) -> str | None:
        """The article without its branch number, or the same one in the law's Act, decree or rule."""
        places = [(document, _BRANCH.sub("", local)), *((law, local) for law in self._family(document))]
        live = (f"{law.id}:{at}" for law, at in places if self._catalog.outline(law).get(at) is False)
        return next(live, None)

    def moved(self, document: Document, local: str) -> str | None:
        """Where a repealed article says that it has gone."""
        said = _MOVED.search(self._catalog.passage(document, local).text)
        return f"{document.id}:{said[1]}" if said and said[1] in self._catalog.outline(document) else None

    def _family(self, document: Document) -> list[Document]:
        act = SUBORDINATE.sub("", prefix(document.title))
        laws = (self._catalog.names.statutes(act + end)[0] for end in ("", "시행령", "시행규칙") if act)
        return [law for found in laws for law in found if law.id != document.id]

    def _articles(self, document: Document) -> dict[str, str]:
        if document.id not in self._titles:
            numbers = [local for local in self._catalog.outline(document) if local.startswith("제")]
            articles = [self._catalog.passage(document, local) for local in reversed(numbers)]
            self._titles[document.id] = {plain(p.title): p.id for p in articles if p.title and not p.repealed}
        return self._titles[document.id]
