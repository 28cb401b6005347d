"""Bytes to text."""

import logging

from danseo.errors import UnreadableError

_ENCODINGS = ("utf-8", "cp949")
_BY_BYTE_ORDER_MARK = ("utf-16le", "utf-16be", "utf-32le", "utf-32be")

# Its warning about undecodable bytes would reach the terminal beside our own message.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, CP949, or UTF-16 with a byte order mark."""
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup
    # Any other encoding is a guess, and a wrong guess would index nonsense without a word.
    known = decoded.original_encoding in _ENCODINGS + _BY_BYTE_ORDER_MARK
    if text is None or not known or decoded.contains_replacement_characters or "\0" in text:
        raise UnreadableError("not a known format, nor text in UTF-8, UTF-16 or CP949 (binary or cut short?)")
    return text
