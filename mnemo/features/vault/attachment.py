"""A vault's other text files: canvases, a preset's records, and any that may hold a secret."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.locator import Locator, string_at
from mnemo.core.model.refs import CARD, Ref
from mnemo.core.model.secrets import without_secrets
from mnemo.core.model.text import normalise
from mnemo.features.vault.facts import Attachment, CompiledDay
from mnemo.formats.obsidian import queries
from mnemo.formats.obsidian.terminal_export import is_terminal_export
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN, links_in_text

TEXT, CANVAS, BASE = "text", "canvas", "base"
PAGE_LISTS = ("pages_created", "pages_updated")
# How a file of WebVTT or SubRip subtitles starts.
_SUBTITLES = rb"WEBVTT|1\n[0-9:,]+ --> "
# A line of JSON that is one turn of a chat, with who speaks.
_CHAT_TURN = rb'(?m)^\{.*?"(?:role|type)": ?"(user|assistant)"'
_CHAT_SEARCH_BYTES = 200_000
# A canvas's strings are at `nodes > card > field`.
_CARD_DEPTH = 2


def read_attachment(data: bytes, kind: str) -> Attachment:
    """Extract what the rules need from a vault's text file that is not Markdown.

    Every file is searched for secrets. `TEXT` may be a transcript; `BASE` and `CANVAS` have links.
    Any other `kind` is the key, such as "ingested", under which a JSON file lists compiled days.
    """
    utf8, secrets = without_secrets(normalise(data) or b"")
    if kind == TEXT:
        return Attachment(secrets, is_transcript=_is_transcript(utf8))
    if kind == BASE:
        return Attachment(secrets, tuple(queries.refs_in_query(utf8, 0, len(utf8))))
    if kind == CANVAS:
        return Attachment(secrets, tuple(_canvas_links(utf8)))
    return Attachment(secrets, days=tuple(compiled_days(load_object(utf8), kind)))


def _is_transcript(utf8: bytes) -> bool:
    """Tell whether a file is subtitles, an agent's terminal export, or a chat in JSON lines."""
    if re.match(_SUBTITLES, utf8) or is_terminal_export(utf8):
        return True
    speakers = set(re.findall(_CHAT_TURN, utf8[:_CHAT_SEARCH_BYTES]))
    return speakers == {b"user", b"assistant"}


def load_json(utf8: bytes) -> Any:
    """Return the JSON value in a file, or raise `UnreadableError` with the cause."""
    try:
        return json.loads(utf8)
    except json.JSONDecodeError as error:
        offset = len(error.doc[: error.pos].encode())
        raise UnreadableError(f"invalid JSON: {error.msg}", offset) from None
    except (RecursionError, ValueError):
        raise UnreadableError(
            "invalid JSON: it is nested too deeply, or a number is too long"
        ) from None


def load_object(utf8: bytes) -> dict[str, Any]:
    """Return the JSON object in a file, or raise `UnreadableError` with the cause."""
    value = load_json(utf8)
    if not isinstance(value, dict):
        raise UnreadableError("the top level must be a JSON object")
    return value


def compiled_days(record: dict[str, Any], table: str) -> Iterator[CompiledDay]:
    """Yield each day that `vault compile` has logged under the key `table` of a JSON state file.

    Each has the hash of that day's raw captures, and the pages that were created or updated.
    """
    days = record.get(table, {})
    if not isinstance(days, dict):
        raise UnreadableError(f"`{table}` must be an object")
    for day, entry in days.items():
        if not isinstance(entry, dict) or not isinstance(entry.get("hash", ""), str):
            raise UnreadableError(f"`{table} > {day}` must be an object whose `hash` is a string")
        pages: list[str] = []
        for key in PAGE_LISTS:
            listed = entry.get(key, [])
            if not isinstance(listed, list) or not all(isinstance(page, str) for page in listed):
                raise UnreadableError(f"`{table} > {day} > {key}` must be a list of strings")
            pages += listed
        yield CompiledDay(day, entry.get("hash", ""), tuple(dict.fromkeys(pages)))


def _canvas_links(utf8: bytes) -> Iterator[Ref]:
    """Yield the files that a canvas's cards show, and the wikilinks in its text cards."""
    if not utf8.strip():
        return
    # This raises an error for malformed JSON, which the locator cannot read.
    load_object(utf8)
    for steps, start, end in Locator(utf8).strings("nodes", _CARD_DEPTH):
        # Only a string that is directly a field of a card is wanted.
        if len(steps) != _CARD_DEPTH:
            continue
        _, field = steps
        if field == "file":
            yield Ref(CARD, string_at(utf8, start, end), start, end)
        elif field == "text":
            for link in re.compile(WIKILINK_PATTERN.encode()).finditer(utf8, start, end):
                # The link is in a JSON string, so undo its escapes but keep its span in the file.
                unescaped = json.loads(b'"%s"' % link[0])
                yield from links_in_text(unescaped, *link.span())
