"""The tags, comments and text of raw HTML, with their offsets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.extract.facts import Mark

_TOKEN = re.compile(
    rb"""<!--(?:-?>|.*?(?:-->|\Z))"""
    rb"""|<(/?)([A-Za-z][\w:-]*+)((?:"[^"]*+"|'[^']*+'|[^'"<>]++)*+)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rb"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?""")


class Tag(NamedTuple):
    """A tag, or with no name a comment."""

    name: str
    closing: bool
    attributes: dict[str, Mark]
    start: int
    end: int

    @property
    def hides(self) -> bool:
        """Whether a reader would not see what this element holds, or would see it struck out."""
        style = self.attributes.get("style")
        return (
            self.name in ("del", "s", "strike", "template", "script", "style", "noscript")
            or "hidden" in self.attributes
            or bool(style and re.search(r"(?i)display\s*:\s*none|hidden|line-through", style.text))
        )


def tags(utf8: bytes, start: int, end: int) -> Iterator[Tag]:
    for token in _TOKEN.finditer(utf8, start, end):
        if token[2] is None:
            yield Tag("", False, {}, *token.span())
            continue
        attributes = {}
        for attribute in _ATTRIBUTE.finditer(utf8, *token.span(3)):
            group = attribute.lastindex or 1
            value = unescape(attribute[group].decode()) if group > 1 else ""
            attributes[attribute[1].decode().lower()] = Mark(value, *attribute.span(group))
        yield Tag(token[2].decode().lower(), bool(token[1]), attributes, *token.span())


def unescape(text: str) -> str:
    if "&" not in text:
        return text
    import html

    return html.unescape(text)


def plain_text(utf8: bytes) -> str:
    return unescape(_TOKEN.sub(b"", utf8).decode())
