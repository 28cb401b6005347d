"""Collects the paragraphs and tables of a format that has neither pages nor lines."""

from danseo.structure.lines import LONGEST_HEADING, Lines, tidy
from danseo.structure.tables import Table, table_lines


class Flow:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self._headings: dict[int, int] = {}

    def paragraph(self, text: str, level: int = 0) -> None:
        """Adds a paragraph, or a heading of this level. Line breaks inside a paragraph are kept."""
        if level and len(tidy(text)) > LONGEST_HEADING:
            level = 0
        for line in filter(None, map(tidy, [text] if level else text.split("\n"))):
            if level:
                self._headings[len(self.texts)] = level
            self.texts.append(line)

    def table(self, table: Table) -> None:
        self.texts.extend(table_lines(table))

    def lines(self) -> Lines:
        return Lines(self.texts, headings=self._headings)
