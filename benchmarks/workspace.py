"""The data that the speed benchmarks share, prepared once in a work folder."""

import argparse
import json
import re
import shutil
import sys
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from danseo.model import Document

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
COPIES = 10


@dataclass
class Workspace:
    data: Path
    folder: Path

    @staticmethod
    def parser(description: str | None) -> argparse.ArgumentParser:
        parser = argparse.ArgumentParser(
            description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
        )
        work = user_cache_path("danseo") / "benchmarks"
        parser.add_argument("--data", type=Path, default=DATA, help="holds statute-book.tar.xz and queries/")
        parser.add_argument(
            "--work", type=Path, default=work, help="where prepared data and indexes are kept"
        )
        return parser

    def __post_init__(self) -> None:
        if not (self.data / "statute-book.tar.xz").is_file():
            sys.exit(f"{self.data} has no statute-book.tar.xz; name the data folder with --data")
        self.folder = self.folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    def cleared(self, name: str) -> Path:
        """A path in the work folder with nothing at it."""
        path = self.folder / name
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        return path

    def prepared(self, name: str, make: Callable[[Path], object]) -> Path:
        """A file or folder that is made unless it is there. An interrupted one is never taken for whole."""
        path = self.folder / name
        if not path.exists():
            print(f"preparing {path}", file=sys.stderr)
            partial = self.cleared(f"partial-{name}")
            make(partial)
            partial.rename(path)
        return path

    def book(self) -> Path:
        def unpack(path: Path) -> None:
            with tarfile.open(self.data / "statute-book.tar.xz") as archive:
                archive.extractall(path, filter="data")

        return self.prepared("book", unpack) / "kr"

    def tenfold(self) -> Path:
        """Copies of the book, each of whose laws has a title of its own."""

        def write(path: Path) -> None:
            for file in self.book().rglob("*.md"):
                text, name = file.read_bytes(), file.relative_to(self.book())
                for copy in range(COPIES):
                    (target := path / str(copy) / name).parent.mkdir(parents=True, exist_ok=True)
                    mark = f"사본{copy} " if copy else ""
                    target.write_bytes(
                        re.sub("(?m)^(제목: ['\"]?|# )".encode(), rb"\g<1>" + mark.encode(), text)
                    )

        return self.prepared("tenfold", write)

    def articles(self, every: int = 1) -> Path:
        """The book's live articles, or every nth of them, as JSON Lines."""

        def write(path: Path) -> None:
            records = [record for law in _current_laws(self.book()) for record in _live_articles(law)]
            with path.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

        def sample(path: Path) -> None:
            path.write_bytes(b"".join(whole.read_bytes().splitlines(keepends=True)[::every]))

        whole = self.prepared("articles.jsonl", write)
        return whole if every == 1 else self.prepared(f"articles-every-{every}.jsonl", sample)


def read_records(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _current_laws(book: Path) -> list[Document]:
    """Of laws that share a title, the one promulgated last."""
    from danseo.readers import read

    laws = [
        law for file in sorted(book.rglob("*.md")) for law in read(file.read_bytes(), file.name).documents
    ]
    return list({law.id: law for law in sorted(laws, key=lambda law: law.promulgated or "")}.values())


def _live_articles(law: Document) -> Iterator[dict[str, str]]:
    for passage in law.passages:
        if passage.kind == "article" and not passage.repealed:
            number = passage.id.removeprefix(f"{law.id}:")
            title = f"{law.title} {number} {passage.title}".strip()
            yield {"_id": passage.id, "title": title, "text": passage.text}
