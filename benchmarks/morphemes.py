"""MeCab-ko content terms, for the peers that have no Korean analyser."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from mecab_ko import Tagger

from benchmarks.workspace import Workspace, read_records

# Nouns, numerals, verb and adjective stems, adverbs, roots, Latin, Hanja and digits.
CONTENT_TAGS = ("NN", "NR", "VV", "VA", "MAG", "XR", "SL", "SH", "SN")
ARTICLES_PER_FILE = 20_000

# Printing only the surface and tag spares MeCab and Python the other features.
_tagger = Tagger(r"-O '' -F '%f[0] %m\n' -U '%f[0] %m\n' -E ''")


def terms(text: str) -> list[str]:
    lines = _tagger.parse(text).split("\n")
    return [line.partition(" ")[2].lower() for line in lines if line.startswith(CONTENT_TAGS)]


def article_terms(workspace: Workspace) -> Iterator[str]:
    """Each article's terms, joined by spaces. This takes minutes, so it is kept, in parts that resume."""
    texts = [f"{record['title']}\n{record['text']}" for record in read_records(workspace.articles())]
    for start in range(0, len(texts), ARTICLES_PER_FILE):
        write = partial(_write_terms, texts[start : start + ARTICLES_PER_FILE])
        with workspace.prepared(f"terms-{start}.txt", write).open(encoding="utf-8") as lines:
            yield from lines


def _write_terms(texts: list[str], path: Path) -> None:
    path.write_text("".join(" ".join(terms(text)) + "\n" for text in texts), encoding="utf-8")
