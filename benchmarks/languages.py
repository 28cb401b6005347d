"""English queries on FastAPI's Korean pages, and the reverse, with expansion off and on.

A query is a heading, and its answer is the page in the other language that has a heading of the same anchor.
"""

import re
import tarfile
from collections import Counter
from pathlib import Path

import ir_measures

import danseo
from benchmarks.queries import QuerySet
from benchmarks.table import print_table
from benchmarks.workspace import Workspace

ANCHORED = re.compile(r"^(#+ +(.+?)) *\{ *#([\w-]+) *\}$", re.MULTILINE)
HANGUL = re.compile("[가-힣]")
SECTIONS = 100
"""Hits that are asked for, to find ten pages among them."""


def read_pages(workspace: Workspace) -> dict[str, dict[str, str]]:
    """By language and path, the text of the pages that both languages have."""
    pages: dict[str, dict[str, str]] = {"en": {}, "ko": {}}
    with tarfile.open(workspace.data / "notes" / "fastapi-docs.tar.xz") as archive:
        for member in archive:
            if found := re.fullmatch(r"fastapi/docs/(en|ko)/docs/([\w/-]+\.md)", member.name):
                pages[found[1]][found[2]] = archive.extractfile(member).read().decode()
    both = sorted(pages["en"].keys() & pages["ko"].keys())
    return {language: {path: texts[path] for path in both} for language, texts in pages.items()}


def parallel_headings(pages: dict[str, dict[str, str]]) -> list[dict[str, str]]:
    """Those that are translated and, unlike `Recap`, occur once."""
    pairs = []
    for path in pages["en"]:
        en, ko = ({m[3]: m[2] for m in ANCHORED.finditer(pages[each][path])} for each in ("en", "ko"))
        pairs += [{"path": path, "en": en[name], "ko": ko[name]} for name in en if name in ko]
    seen = Counter(pair[language] for pair in pairs for language in pages)
    return [pair for pair in pairs if HANGUL.search(pair["ko"]) and seen[pair["en"]] == seen[pair["ko"]] == 1]


def index_of(workspace: Workspace, language: str, pages: dict[str, str]) -> danseo.Index:
    def write(folder: Path) -> None:
        for path, text in pages.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            # An anchor spells the English heading, which would give the answer away.
            (folder / path).write_text(ANCHORED.sub(r"\1", text), encoding="utf-8")

    index = danseo.open(workspace.folder / f"index-fastapi-{language}")
    index.sync(workspace.prepared(f"fastapi-{language}", write))
    return index


def page_ranking(hits: list[tuple[str, float]]) -> list[str]:
    return list(dict.fromkeys(id.partition("#")[0].partition("/")[2] for id, _ in hits))


def main() -> None:
    args = Workspace.parser(__doc__).parse_args()
    workspace = Workspace(args.data, args.work)
    pages = read_pages(workspace)
    pairs, rows = parallel_headings(pages), []
    labels = [ir_measures.Qrel(str(n), pair["path"], 1) for n, pair in enumerate(pairs)]
    for source, target in (("en", "ko"), ("ko", "en")):
        index = index_of(workspace, target, pages[target])
        asked = QuerySet({str(n): pair[source] for n, pair in enumerate(pairs)}, labels)
        runs = (index.run(asked.queries, SECTIONS, expand=expand) for expand in (False, True))
        scores = [asked.ndcg([page_ranking(hits) for _, hits in run]) for run in runs]
        rows.append([f"{source} → {target}", *(f"{score:.3f}" for score in scores)])
    title = f"nDCG@10, {len(pairs)} headings → {len(pages['en'])} pages"
    print_table([title, "Expansion off", "Expansion on"], rows)


if __name__ == "__main__":
    main()
