"""Dates and promulgation numbers, as statutes spell them."""

import re
from datetime import date

_DATE = re.compile(
    r"(?<!\d)(\d{4})(?:\s{0,2}[.년/-]\s{0,2}(\d{1,2})\s{0,2}[.월/-]\s{0,2}(\d{1,2})|(\d\d)(\d\d))(?!\d)"
)


def iso_date(text: str) -> str | None:
    """The first date in `2025. 12. 1.`, `2025년 12월 1일`, `2025/12/01`, `20251201` and the like."""
    for found in _DATE.finditer(text):
        try:
            return date(*map(int, filter(None, found.groups()))).isoformat()
        except ValueError:
            continue
    return None


def unpadded(number: str) -> str | None:
    """`00454` as `454`."""
    return number.strip().lstrip("0") or None
