"""The tags, comments and text of raw HTML, with their offsets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mnemo.core.model.facts import Mark

# A comment, which may be unclosed; or a tag, as its slash, its name and its attributes.
_TOKEN = (
    rb"""(?s)<!--(?:-?>|.*?(?:-->|\Z))"""
    rb"""|<(/?)([A-Za-z][\w:-]*+)((?:"[^"]*+"|'[^']*+'|[^'"<>]++)*+)>"""
)
# `name`, `name="value"`, `name='value'` or `name=value`.
_ATTRIBUTE = rb"""([\w:-]++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?"""
_HIDING_TAGS = ("del", "s", "strike", "template", "script", "style", "noscript")
_HIDING_STYLE = r"(?i)display\s*:\s*none|hidden|line-through"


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
        if self.name in _HIDING_TAGS or "hidden" in self.attributes:
            return True
        style = self.attributes.get("style")
        return bool(style and re.search(_HIDING_STYLE, style.text))


def tags(utf8: bytes, start: int, end: int) -> Iterator[Tag]:
    """Yield the tags and comments in a span of raw HTML. Names are in lower case."""
    for token in re.compile(_TOKEN).finditer(utf8, start, end):
        slash, name, _ = token.groups()
        # A comment is given as a tag with no name.
        if name is None:
            yield Tag(name="", closing=False, attributes={}, start=token.start(), end=token.end())
        else:
            attributes = _attributes(utf8, *token.span(3))
            yield Tag(name.decode().lower(), bool(slash), attributes, *token.span())


def _attributes(utf8: bytes, start: int, end: int) -> dict[str, Mark]:
    """Return each attribute's value and its place. One with no value has the place of its name."""
    attributes = {}
    for attribute in re.compile(_ATTRIBUTE).finditer(utf8, start, end):
        # The name is group 1, and each way to quote a value has a later group.
        last_group = attribute.lastindex or 1
        value = unescape(attribute[last_group].decode()) if last_group > 1 else ""
        attributes[attribute[1].decode().lower()] = Mark(value, *attribute.span(last_group))
    return attributes


def unescape(text: str) -> str:
    """Replace entities such as `&amp;`. Their large table is loaded only for text that has one."""
    if "&" not in text:
        return text
    import html

    return html.unescape(text)


def plain_text(utf8: bytes) -> str:
    """Return the text of some HTML, without its tags and comments."""
    return unescape(re.sub(_TOKEN, b"", utf8).decode())
