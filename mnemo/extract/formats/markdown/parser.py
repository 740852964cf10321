"""The one place where Markdown is parsed: CommonMark with GitHub's extensions."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import pyromark

from mnemo.extract.facts import Mark
from mnemo.extract.formats.markdown.frontmatter import front_matter_span
from mnemo.extract.headroom import require_room

# Each event is a string or a one-key dict; loops over a million of them cannot afford wrappers.
Events = Iterator[tuple[Any, Any]]

_KEPT_BYTES = 30_000
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)


def parse(utf8: bytes, on_undefined: Callable[[Any], None] | None = None) -> Events:
    """The events of the body, with byte ranges into the whole text."""
    if len(utf8) > _KEPT_BYTES:
        return _events(utf8, on_undefined)
    events, undefined = _kept(utf8)
    for link in undefined:
        if on_undefined:
            on_undefined(link)
    return iter(events)


def _events(utf8: bytes, on_undefined: Callable[[Any], None] | None) -> Events:
    return pyromark.events_with_range(
        _body(utf8), options=_OPTIONS, broken_link_callback=on_undefined
    )


@lru_cache(maxsize=1)
def _kept(utf8: bytes) -> tuple[list[tuple[Any, Any]], list[Any]]:
    """A doc's outline and its blocks are read one after the other."""
    undefined: list[Any] = []
    return list(_events(utf8, undefined.append)), undefined


@lru_cache(maxsize=1)
def link_definitions(utf8: bytes) -> dict[str, Mark]:
    """Each `[label]: destination` line, by its folded label."""
    found = pyromark.reference_definitions(_body(utf8), options=_OPTIONS)
    return {
        fold_label(label): Mark(link["dest"], link["span"]["start"], link["span"]["end"])
        for label, link in found.items()
    }


def fold_label(label: str) -> str:
    return " ".join(label.split()).casefold()


def _body(utf8: bytes) -> str:
    require_room(utf8, b"\n!$&)*+-.<>[\\]_`|~", 200)
    span = front_matter_span(utf8)
    # Blank lines in the front matter's place keep every offset.
    return "\n" * span.body + utf8[span.body :].decode() if span else utf8.decode()
