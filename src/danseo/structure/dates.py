"""Dates and promulgation numbers, as statutes spell them."""

import re
from datetime import date

_DATE = re.compile(
    r"(?<!\d)(\d{4})(?:\s{0,2}[.년/-]\s{0,2}(\d{1,2})\s{0,2}[.월/-]\s{0,2}(\d{1,2})|(\d\d)(\d\d))(?!\d)"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_ENGLISH = re.compile(rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}\.? (\d{{1,2}}), (\d{{4}})")


def iso_date(text: str) -> str | None:
    """The first date in `2025. 12. 1.`, `2025년 12월 1일`, `20251201`, `Dec. 1, 2025` and the like."""
    if ", " in text:
        text = _ENGLISH.sub(lambda found: f"{found[3]}-{_MONTHS.index(found[1]) + 1}-{found[2]}", text)
    for found in _DATE.finditer(text):
        try:
            return date(*map(int, filter(None, found.groups()))).isoformat()
        except ValueError:
            continue
    return None


def unpadded(number: str) -> str | None:
    """`00454` as `454`."""
    return number.strip().lstrip("0") or None
