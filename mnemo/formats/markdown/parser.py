"""The one place where Markdown is parsed: CommonMark with GitHub's extensions."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import pyromark

from mnemo.core.model.facts import Mark
from mnemo.formats.headroom import require_room
from mnemo.formats.markdown.frontmatter import front_matter_span

# Each event is a string or a one-key dict; loops over a million of them cannot afford wrappers.
Events = Iterator[tuple[Any, Any]]

# The events of a doc up to this size are kept for its next reader.
_MAX_CACHED_BYTES = 30_000
# The characters that may start an event, and the memory that each of those takes.
_MARKS, _BYTES_PER_MARK = b"\n!$&)*+-.<>[\\]_`|~", 200
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)


def parse(utf8: bytes, on_undefined: Callable[[Any], None] | None = None) -> Events:
    """Return the parser's events for a doc's body, each with its byte range in the whole text.

    `on_undefined` is called with each link whose label has no definition.
    """
    if len(utf8) > _MAX_CACHED_BYTES:
        return _events(utf8, on_undefined)
    events, undefined_links = _cached_events(utf8)
    if on_undefined:
        for link in undefined_links:
            on_undefined(link)
    return iter(events)


def _events(utf8: bytes, on_undefined: Callable[[Any], None] | None) -> Events:
    """Parse a doc's body without the cache. `on_undefined` gets each link with no definition."""
    return pyromark.events_with_range(
        _body(utf8), options=_OPTIONS, broken_link_callback=on_undefined
    )


@lru_cache(maxsize=1)
def _cached_events(utf8: bytes) -> tuple[list[tuple[Any, Any]], list[Any]]:
    """Return a doc's events and its undefined links, parsed once for its outline and blocks."""
    undefined_links: list[Any] = []
    events = list(_events(utf8, undefined_links.append))
    return events, undefined_links


def heading_level(heading: Any) -> int:
    """Return the level of one of the parser's headings, which it spells `H1` to `H6`."""
    return int(heading["level"].removeprefix("H"))


@lru_cache(maxsize=1)
def link_definitions(utf8: bytes) -> dict[str, Mark]:
    """Return the destination and place of each `[label]: destination` line, by its folded label."""
    definitions = {}
    for label, link in pyromark.reference_definitions(_body(utf8), options=_OPTIONS).items():
        span = link["span"]
        definitions[fold_label(label)] = Mark(link["dest"], span["start"], span["end"])
    return definitions


def fold_label(label: str) -> str:
    """Return a link's label as CommonMark compares it: without case, and with single spaces."""
    return " ".join(label.split()).casefold()


def _body(utf8: bytes) -> str:
    """Return the text to parse: a doc with blank lines for its front matter, to keep offsets."""
    require_room(utf8, _MARKS, _BYTES_PER_MARK)
    header = front_matter_span(utf8)
    if header is None:
        return utf8.decode()
    return "\n" * header.body + utf8[header.body :].decode()
