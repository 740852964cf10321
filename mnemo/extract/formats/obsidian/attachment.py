"""A vault's other text files: canvases, a preset's records, and any that may hold a secret."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mnemo.extract.facts import Attachment, CompiledDay
from mnemo.extract.formats.locator import Locator
from mnemo.extract.formats.obsidian import queries
from mnemo.extract.formats.obsidian.wikilinks import WIKILINK_PATTERN, links_in_text
from mnemo.model.errors import UnreadableError
from mnemo.model.refs import CARD, Ref
from mnemo.model.secrets import without_secrets
from mnemo.model.text import normalise

TEXT, CANVAS, BASE = "text", "canvas", "base"
_SUBTITLES = rb"WEBVTT|1\n[0-9:,]+ --> "
PAGE_LISTS = ("pages_created", "pages_updated")


def read_attachment(data: bytes, kind: str) -> Attachment:
    """A record's `kind` is the key under which it lists its days."""
    utf8, secrets = without_secrets(normalise(data) or b"")
    if kind == TEXT:
        turns = re.findall(rb'(?m)^\{.*?"(?:role|type)": ?"(user|assistant)"', utf8[:200_000])
        return Attachment(
            secrets, is_transcript=len(set(turns)) == 2 or bool(re.match(_SUBTITLES, utf8))
        )
    if kind == BASE:
        return Attachment(secrets, tuple(queries.in_query(utf8, 0, len(utf8))))
    if kind == CANVAS:
        return Attachment(secrets, tuple(_canvas_links(utf8)) if utf8.strip() else ())
    return Attachment(secrets, days=tuple(compiled_days(load_object(utf8), kind)))


def load_object(utf8: bytes) -> dict[str, Any]:
    try:
        value = json.loads(utf8)
    except json.JSONDecodeError as error:
        offset = len(error.doc[: error.pos].encode())
        raise UnreadableError(f"invalid JSON: {error.msg}", offset) from None
    except (RecursionError, ValueError):
        raise UnreadableError(
            "invalid JSON: it is nested too deeply, or a number is too long"
        ) from None
    if not isinstance(value, dict):
        raise UnreadableError("the top level must be a JSON object")
    return value


def compiled_days(record: dict[str, Any], table: str) -> Iterator[CompiledDay]:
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
    load_object(utf8)
    for steps, start, end in Locator(utf8).strings("nodes", 2):
        if steps[1:] == ["file"]:
            yield Ref(CARD, json.loads(utf8[start - 1 : end + 1]), start, end)
        elif steps[1:] == ["text"]:
            for link in re.compile(WIKILINK_PATTERN.encode()).finditer(utf8, start, end):
                text = json.loads(b'"%s"' % link[0])
                yield from links_in_text(text, *link.span())
