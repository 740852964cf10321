"""The files that JavaScript in a page imports."""

import re
from collections.abc import Iterator

from mnemo.core.model.refs import IMPORT, Ref

# `import Name from "./a.mdx"`, `import "./a.css"` or `require("@site/a.png")`.
_IMPORT = (
    rb"(?:(?:\b(?P<name>\w++)[ \t]++)?\bfrom\s+|\bimport\s+|\b(?:require|import)\()"
    # Webpack's loaders stand before the path, and Vite's options after it.
    rb"""(?P<quote>["'])(?:[!\w-]*!)?(?P<path>[./@](?:\\.|(?!(?P=quote))[^\\\n?])*+)"""
)


def imports_in(utf8: bytes, start: int, end: int) -> Iterator[tuple[bytes, Ref]]:
    """Yield `(name, reference)` for each local file that the JavaScript in a span imports.

    `import Intro from "./a.mdx"` has the name `Intro`. It is empty if no single name is bound.
    """
    for statement in re.compile(_IMPORT).finditer(utf8, start, end):
        path = unescaped(statement["path"].decode())
        yield statement["name"] or b"", Ref(IMPORT, path, *statement.span("path"))


def unescaped(literal: str) -> str:
    """Undo those escapes of a JavaScript string that a path may have: slashes, quotes and `$`."""
    return re.sub(r"""\\([\\/"'`$])""", r"\1", literal)
