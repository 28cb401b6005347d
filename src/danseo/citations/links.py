"""Wiki links and relative Markdown links in notes."""

import posixpath
import re
from urllib.parse import unquote

from danseo.citations.mention import OWN, ROOT, Mention
from danseo.model import Passage
from danseo.structure.lines import nfc
from danseo.structure.sections import ANCHORS

_FENCE = re.compile(r"^[ \t>]{0,12}(`{3,}+(?!.*`)|~{3,}+)(.*)$", re.MULTILINE)
_LINK = re.compile(
    r"(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,500}?(?<!`)(?P=ticks)(?!`)"
    r"|(?<!\\)\[\[(?P<wiki>[^\[\]|\n]{1,300}+)(?:\|[^\[\]\n]{0,300}+)?\]\]"
    r"|(?<![\\!])\[(?:[^\[\]\n]|\[[^\[\]\n]{0,100}+\]){0,300}+\]\( ?"
    r"(?:<(?P<angled>[^<>\n]{1,500}+)>|(?P<inline>(?:[^()\"\n]|\([^()\n]{0,100}+\)){1,500}+))(?:\"[^\"\n]{0,300}+\")?\)"
    r"|^ {0,3}\[(?!\^)[^\[\]\n]{1,300}+\]: (?P<defined>\S{1,500}+)",
    re.MULTILINE,
)
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|bmp|avif|mp[34]|m4a|wav|mov|webm|canvas|pdf)$", re.IGNORECASE
)
_NOTE = re.compile(r"\.(?:md|markdown|txt)$", re.IGNORECASE)
_ANCHOR = re.compile(r"\{ ?#([^{}\s]{1,200}+) ?\}")
_HEADING = re.compile(r"^#{1,6} (.+)|^(.+)\n[=-]{3}", re.MULTILINE)
_NOT_LETTERS = re.compile(r"[\W_]+")


def without_code(text: str) -> str:
    """`text` with its fenced code blanked, so that offsets stay the same."""
    pieces, done, opened = [], 0, None
    for fence in _FENCE.finditer(text):
        if opened is None:
            opened = fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            pieces += [text[done : opened.start()], "\n" * (fence.end() - opened.start())]
            done, opened = fence.end(), None
    rest = opened.start() if opened else len(text)
    return "".join([*pieces, text[done:rest], "\n" * (len(text) - rest)])


def find_links(text: str, note: str) -> list[Mention]:
    """The links from the note with the id `note` to notes. Links to the web and to pictures are none."""
    mentions = []
    for link in _LINK.finditer(text):
        if link["ticks"]:
            continue
        written = (link["wiki"] or link["angled"] or link["inline"] or link["defined"]).strip().rstrip("\\")
        written = nfc(written if link["wiki"] else unquote(written))
        name, _, heading = written.partition("#")
        if not link["wiki"] and name:
            if _ELSEWHERE.match(name) or not _NOTE.search(name):
                continue
            name = ROOT + posixpath.normpath(posixpath.join(posixpath.dirname(note), name))
        elif _ATTACHMENT.search(name) or not (name or heading):
            continue
        elif name.startswith(("./", "../")):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(note), name))
        else:
            name = name.strip().lstrip(ROOT)
        # `#^block` names a paragraph, and `#a#b` a heading under another.
        heading = "" if heading.startswith("^") else heading.rpartition("#")[2].strip()
        mentions.append(Mention(*link.span(), name or OWN, heading, kind="links"))
    return mentions


def note_name(name: str) -> str:
    """A note's path, title or alias in the form in which wiki links are compared."""
    return _NOTE.sub("", name).casefold()


def anchors(heading: str) -> list[str]:
    """The slugs that lead to a heading: its own, and that of a `{ #name }` in it."""
    return [slug(_ANCHOR.sub("", heading)), *map(slug, _ANCHOR.findall(heading))]


def anchors_within(passage: Passage) -> list[str]:
    """The slugs of the headings above a passage and inside it, and of the ids that they give themselves."""
    inside = [atx or setext for atx, setext in _HEADING.findall(without_code(passage.text))]
    given = passage.fields.get(ANCHORS)
    own = map(str, given) if isinstance(given, list) else ()
    return [
        anchor for heading in (*passage.path, passage.title, *inside, *own) for anchor in anchors(heading)
    ]


def slug(heading: str) -> str:
    """A heading in a form that it shares with its anchor: `Set up (macOS)` and `set-up-macos`."""
    return _NOT_LETTERS.sub("", heading).casefold()
