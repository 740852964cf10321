"""The files that JavaScript in a page imports."""

import re
from collections.abc import Iterator

from mnemo.model.refs import IMPORT, Ref

_IMPORT = (
    rb"(?:(?:\b(?P<name>\w++)[ \t]++)?\bfrom\s+|\bimport\s+|\b(?:require|import)\()"
    # Webpack's loaders stand before the path, and Vite's options after it.
    rb"""(?P<quote>["'])(?:[!\w-]*!)?(?P<path>[./@](?:\\.|(?!(?P=quote))[^\\\n?])*+)"""
)


def imports_in(utf8: bytes, start: int, end: int) -> Iterator[tuple[bytes, Ref]]:
    """Each with the name that it is given, if it has just one."""
    for found in re.compile(_IMPORT).finditer(utf8, start, end):
        path = unescaped(found["path"].decode())
        yield found["name"] or b"", Ref(IMPORT, path, *found.span("path"))


def unescaped(literal: str) -> str:
    """Of a string's escapes, those that a path may have."""
    return re.sub(r"""\\([\\/"'`$])""", r"\1", literal)
