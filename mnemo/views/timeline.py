"""The ledger's entries in order, each with all that it says."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from mnemo.core.index.frozen import Located, frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.roles import Role
from mnemo.core.model.secrets import without_secrets
from mnemo.features.store.contents import records_in
from mnemo.features.store.loading import ENTRIES
from mnemo.features.store.names import store_in
from mnemo.features.store.page.layout import FIELDS
from mnemo.formats.markdown.blocks import HEADING
from mnemo.prose.dates import DATE
from mnemo.prose.document import blocks_of
from mnemo.prose.ledger import DATED, NUMBERED, RECORD, RELEASE

_RANKS = {RECORD: 3, NUMBERED: 3, RELEASE: 2, DATED: 1}


class _Told(NamedTuple):
    located: Located
    headline: str
    # Each with the label that it stands under, such as "Added".
    items: list[tuple[str, str]]


def timeline(workspace: Workspace) -> list[dict[str, Any]]:
    """Newest first, within each kind of id."""
    files = workspace.files_with(Role.LEDGER, Role.RELEASES, Role.LOG)
    told = [each for path in files for each in _in_doc(workspace, path)]
    told += map(_in_store, records_in(workspace, store_in(workspace).entry_keys))
    rows = []
    for (path, entry), headline, items in sorted(told, key=_age, reverse=True):
        opening = [text for _, text in items[:1] if entry.kind == RELEASE and len(text) < 40]
        date = re.search(DATE, " ".join((headline, *opening))) if entry.kind != DATED else None
        title = re.sub(rf"\A\W*v?{re.escape(entry.id)}\b\]?", "", headline)
        title = re.sub(rf"\(?{re.escape(date[0])}\)?\W*\Z", "", title) if date else title
        row = {"id": entry.id, "doc": workspace.show(path), "date": date[0] if date else ""}
        rows.append(row | {"title": title.strip(" :—–-"), "items": items})
    return rows


def _age(told: _Told) -> tuple[object, ...]:
    """A version with a tail, as `1.9.0-rc.1` has, comes before the one without."""
    entry = told.located.entry
    parts = re.fullmatch(r"([0-9]++(?:\.[0-9]++)*+)(?!\.?post|\+)(.+)", entry.id)
    number, tail = parts.groups() if parts and entry.kind == RELEASE else (entry.id, "")
    return _RANKS[entry.kind], natural_order(number), not tail, natural_order(tail), told.headline


def _in_doc(workspace: Workspace, path: str) -> Iterator[_Told]:
    found = [e for e in frozen_in(workspace, path, committed=True) if e.entry.kind in _RANKS]
    text = without_secrets(workspace.text(path))[0] if found else b""
    blocks = blocks_of(text, workspace.scope.doc_options(path)) if found else []
    starts = [block.start for block in blocks]
    for located in found:
        first, last = (
            bisect_right(starts, at) for at in (located.entry.start, located.entry.until - 1)
        )
        label, items = "", []
        for block in blocks[first:last]:
            if block.kind == HEADING:
                label = block.text
            elif block.text.strip() and not block.hidden:
                items.append((label, block.text.strip()))
        yield _Told(located, " ".join(blocks[first - 1].text.split()), items)


def _in_store(located: Located) -> _Told:
    labels = {field.name: field.label for field in FIELDS[ENTRIES]}
    fields = (item.partition(": ") for item in located.entry.items)
    items = [(labels.get(name, name), text) for name, _, text in fields]
    summary = [text for label, text in items if label == labels["decision_summary"]]
    return _Told(located, " ".join((located.entry.key, *summary)), items[len(summary) :])
