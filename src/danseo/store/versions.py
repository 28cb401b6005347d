"""Which stored documents are one instrument, and which of its versions holds on a date."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from msgspec import Struct

from danseo.store.listing import Held

_DATE_IN_NAME = re.compile(r"(?:19|20)\d\d[\d._ -]{0,7}")


class Instrument(Struct, gc=False):
    """A statute in all its versions and formats, or a note, or a batch of records."""

    id: str
    """What its passages' ids start with: the document's own id, with `~2` if that was taken."""
    versions: list[list[Held]]
    """Oldest first, each with its files, the preferred one first."""
    chosen: int
    loose: list[Held]
    """Files of annexes that name no version."""

    @property
    def current(self) -> list[Held]:
        return self.versions[self.chosen]

    @property
    def files(self) -> list[Held]:
        return [held for version in self.versions for held in version] + self.loose

    @property
    def annex_sources(self) -> list[Held]:
        """Where to look, in order, for an annex whose text the chosen version's files lack."""
        law = {held.document.law_id for held in self.current} | {None}
        earlier = [held for version in reversed(self.versions[: self.chosen]) for held in version]
        return self.loose + [held for held in earlier if law == {None} or held.document.law_id in law]


def instruments(documents: Iterable[Held], today: str, as_of: str | None) -> list[Instrument]:
    """Nothing here depends on the order of indexing."""
    grouped: dict[Hashable, list[Held]] = defaultdict(list)
    in_file: Counter[tuple[str, str]] = Counter()
    for held in sorted(documents, key=lambda held: (not _is_official(held), held.path, held.first)):
        in_file[held.path, held.document.id] += 1
        grouped[_identity(held, in_file[held.path, held.document.id])].append(held)
    taken: Counter[str] = Counter()
    found = []
    for files in grouped.values():
        name = files[0].document.id
        taken[name] += 1
        shown = f"{name}~{taken[name]}" if name and taken[name] > 1 else name
        found.append(_arrange(shown, files, today, as_of) if files[1:] else Instrument(shown, [files], 0, []))
    return found


def effective(version: list[Held]) -> str:
    """A format may print the date of a version's last provision, so the earliest date counts."""
    return min(
        filter(None, (held.document.effective or held.document.promulgated for held in version)), default=""
    )


def _is_official(held: Held) -> bool:
    return held.document.rank is not None or held.annexes_only


def _identity(held: Held, nth: int) -> Hashable:
    document = held.document
    if document.kind != "statute":
        return held.first
    if _is_official(held):
        return document.id
    # Many companies have a 취업규칙. Two are one only if they lie side by side under one name, dates aside.
    folder, name = posixpath.split(posixpath.splitext(held.path)[0])
    if document.promulgated or document.effective:
        name = _DATE_IN_NAME.sub("", name)
    return document.id, folder, name, nth


def _age(held: Held) -> tuple[str, str]:
    return held.document.promulgated or held.document.effective or "", (held.document.number or "").zfill(12)


def _arrange(shown: str, files: list[Held], today: str, as_of: str | None) -> Instrument:
    loose = [held for held in files if held.annexes_only]
    by_age: dict[tuple[str, str], list[Held]] = defaultdict(list)
    # The Open API and its Markdown have the exact text. A PDF has lost its tables and some of its spaces.
    for held in sorted(files, key=lambda held: (_age(held), not held.document.law_id, held.paged, held.path)):
        if not held.annexes_only:
            by_age[_age(held)].append(held)
    if not by_age:
        return Instrument(shown, [sorted(loose, key=_age, reverse=True)], 0, [])
    versions = list(by_age.values())
    laws = [next(filter(None, (held.document.law_id for held in version)), None) for version in versions]
    # An older law of the same title gives way even to one that has not taken effect, unless a date is asked.
    latest = next(filter(None, reversed(laws)), None)
    own = [n for n, law in enumerate(laws) if as_of or law in (latest, None)]
    in_force = [n for n in own if effective(versions[n]) <= (as_of or today)]
    chosen = in_force[-1] if in_force else own[0 if as_of else -1]
    return Instrument(shown, versions, chosen, sorted(loose, key=_age, reverse=True))
