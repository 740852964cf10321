"""What `mnemo query` prints for a question about records: tab-separated rows, or JSON."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.wording import plural
from mnemo.features.store.publishable import SUMMARY
from mnemo.features.store.reading import inventory, ledger
from mnemo.features.store.reading.searching import compiled, search
from mnemo.features.store.reading.source import UnknownIdError
from mnemo.features.store.scope import has_store
from mnemo.frontend.output import PASSED, REJECTED, complain, say
from mnemo.frontend.rendering.data import dumps
from mnemo.frontend.rendering.escape import printable
from mnemo.frontend.writing import shown_lines

Options = Mapping[str, Any]


class _Answer(NamedTuple):
    data: object
    rows: list[tuple[str, ...]]
    # It goes to standard error, so that an empty answer is not taken for a failure.
    tally: str = ""


def _entries(workspace: Workspace, options: Options) -> _Answer:
    view = ledger.list_changelog(workspace, options["limit"])
    rows: list[tuple[str, ...]] = []
    for entry in view["entries"]:
        rows.append((entry["entry_id"], entry.get(ledger.FIELD_PREFIX + SUMMARY, "")))
    return _Answer(view, rows, f"Entries: {len(rows):,} of {view['total']:,}.")


def _entry(workspace: Workspace, options: Options) -> _Answer:
    view = ledger.changelog_entry(workspace, options["changelog_entry"])
    return _Answer(view, [(line,) for line in _field_lines(view)])


def _inventory(workspace: Workspace, _options: Options) -> _Answer:
    views = inventory.list_inventory(workspace)
    rows: list[tuple[str, ...]] = []
    for view in views:
        section = f" §{view['section_ref']}" if view["section_ref"] else ""
        rows.append((view["id"], view["status"] + section))
    return _Answer(views, rows, f"{plural(len(rows), 'id')} in the inventory.")


def _inventory_entry(workspace: Workspace, options: Options) -> _Answer:
    view = inventory.inventory_entry(workspace, options["inventory"])
    return _Answer(view, [(line,) for line in _field_lines(view)])


def _hits(workspace: Workspace, options: Options) -> _Answer:
    pattern = compiled(
        options["term"], regex=options["regex"], case_insensitive=options["case_insensitive"]
    )
    fields = ",".join(options["field"]).replace(",", " ").split()
    hits = search(workspace, pattern, options["scope"] or "all", fields)
    rows: list[tuple[str, ...]] = []
    for hit in hits:
        kind = hit["target_kind"].removeprefix("changelog_")
        rows.append((kind, hit["target_id"], hit["field_path"], hit["line_context"]))
    tally = f"{plural(len(hits), 'hit')}."
    if not has_store(workspace.scope):
        tally += " There is no store, so only the docs' changelog entries can be searched."
    return _Answer(hits, rows, tally)


def _field_lines(view: Mapping[str, Any]) -> Iterator[str]:
    """Yield a record as `field: text` lines, and a list's items below its name."""
    for field, value in view.items():
        label = field.removeprefix(ledger.FIELD_PREFIX)
        if value and isinstance(value, list):
            yield f"{label}:"
            for item in value:
                yield from shown_lines(f"  - {item}")
        elif value:
            yield from shown_lines(f"{label}: {value}")


_ANSWERS: dict[str, Callable[[Workspace, Options], _Answer]] = {
    "list_changelog": _entries,
    "changelog_entry": _entry,
    "list_inventory": _inventory,
    "inventory": _inventory_entry,
    "term": _hits,
}


def print_answer(gate: Gate, question: str, options: Options, as_json: bool) -> int:
    """Print the answer to one of the questions, and return 1 if it names an unknown id."""
    try:
        answer = gate.read(lambda workspace: _ANSWERS[question](workspace, options))
    except UnknownIdError as error:
        complain(str(error), error.hint)
        return REJECTED
    if as_json:
        say(dumps(answer.data), end="")
        return PASSED
    for row in answer.rows:
        say("\t".join(map(printable, row)))
    if answer.tally:
        say(answer.tally, err=True)
    return PASSED
