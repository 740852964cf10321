"""A day's captures, and the manifest and state that record its compilation."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError, UnreadableError
from mnemo.features.vault import attachment
from mnemo.features.vault.presets.mason import CHUNK, wiki
from mnemo.features.vault.presets.mason.wiki import MANIFEST, STATE
from mnemo.features.vault.upkeep.moments import instant_if_any
from mnemo.features.vault.upkeep.naming import DAY
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import CREATE, UPDATE, Plan

# By file, the key under which it lists its days.
_DAYS_KEY = {MANIFEST: wiki.MANIFEST_DAYS, STATE: wiki.STATE_DAYS}
_MAX_WAITING_SHOWN = 5


class Day(NamedTuple):
    """A day's captures."""

    date: str
    # The text of each, by its path from the vault's root.
    chunks: dict[str, str]

    @property
    def hashes(self) -> list[str]:
        """The hashes that may stand for these captures. mnemo records the first."""
        return wiki.day_hashes([text.encode() for text in self.chunks.values()])


def read_day(plan: Plan, written: str | None) -> Day:
    """Read the captures of the day that the user wrote, as a date or a folder, or else today's."""
    date = paths.name(plan.draft.gate.relative(written or plan.today).rstrip("/"))
    folder = plan.layout.path(f"_raw/{date}")
    is_other_folder = written and written != date and not _names_folder(plan, written, folder)
    if is_other_folder or not is_day(date):
        message = f"`{written}` is neither a date nor a day's folder in _raw"
        raise MnemoError(message, "write YYYY-MM-DD")
    day = _read_captures(plan, date)
    if not day.chunks:
        hint = ""
        if waiting := waiting_days(plan):
            hint = f"waiting: {', '.join(waiting[:_MAX_WAITING_SHOWN])}"
        raise MnemoError(f"{plan.show(folder)}/ has no chunks such as 001.md", hint)
    return day


def _names_folder(plan: Plan, written: str, folder: str) -> bool:
    """Tell whether a path leads to `folder`, from the current folder or from the vault's root."""
    gate = plan.draft.gate
    relative = gate.relative(written)
    return folder in (paths.join(gate.start, relative), paths.join(plan.folder, relative))


def is_day(name: str) -> bool:
    """Tell whether a name is a real date, written as YYYY-MM-DD."""
    return bool(re.fullmatch(DAY, name) and instant_if_any(name))


def days_in(sources: Iterable[str]) -> set[str]:
    """Return the real dates in paths such as `_raw/2026-05-01/001.md`."""
    return set(filter(is_day, wiki.days_named(sources)))


def days_of(page: NoteFile) -> set[str]:
    """Return the days that were compiled into a page, going by its `sources`."""
    return days_in(page.front_matter.values("sources"))


def edit_test(
    page: NoteFile, compiled_days: set[str], has_edit: Callable[[NoteFile], bool]
) -> Callable[[NoteFile], bool]:
    """Return a test of whether a version of a page shows an edit to what some days had compiled.

    A version from before those days lacks what they gave too, but that shows no edit. So a
    version must list the days in its sources, as far as `page` still does, and pass `has_edit`.
    """
    days = compiled_days & days_of(page)
    return lambda version: days <= days_of(version) and has_edit(version)


def _read_captures(plan: Plan, date: str) -> Day:
    """Read a day's chunks, oldest first. They are read from disk, since git may ignore them."""
    names = plan.listing(plan.layout.path(f"_raw/{date}"))
    chunks = [f"_raw/{date}/{name}" for name in names if re.fullmatch(CHUNK, name)]
    texts = {}
    for chunk in wiki.in_order(chunks):
        texts[chunk] = plan.text(plan.layout.path(chunk)) or ""
    return Day(date, texts)


def read_record(plan: Plan, name: str) -> dict[str, Any]:
    """Return the JSON of the manifest or the state, always with its table of days.

    A missing file counts as empty, and a damaged one is an error.
    """
    path = plan.layout.path(name)
    try:
        record = attachment.load_object((plan.text(path) or "{}").encode())
        # Reading the days checks their shape.
        list(attachment.compiled_days(record, _DAYS_KEY[name]))
    except UnreadableError as error:
        hint = "repair it, or restore it from git"
        raise MnemoError(f"{plan.show(path)}: {error}", hint) from None
    record.setdefault(_DAYS_KEY[name], {})
    return record


def write_record(plan: Plan, name: str, record: Mapping[str, Any]) -> None:
    """Write the JSON of the manifest or the state."""
    text = json.dumps(record, indent=2, ensure_ascii=False)
    # A lone surrogate has no UTF-8, so it goes back to being an escape.
    text = text.encode(errors="backslashreplace").decode()
    plan.write(plan.layout.path(name), text + "\n")


def read_table(plan: Plan, key: str) -> dict[str, Any]:
    """Return one of mnemo's own tables in the state. An absent one is empty."""
    table = read_record(plan, STATE).get(key, {})
    if not isinstance(table, dict):
        raise damaged_state(plan, key)
    return table


def write_table(plan: Plan, key: str, table: Mapping[str, Any]) -> None:
    """Store one of mnemo's own tables in the state, if it has changed."""
    state = read_record(plan, STATE)
    if table != state.get(key, {}):
        write_record(plan, STATE, state | {key: table})


def damaged_state(plan: Plan, key: str) -> MnemoError:
    """Return the error for a table in the state that mnemo cannot read."""
    shown = plan.show(plan.layout.path(STATE))
    return MnemoError(f"{shown}: `{key}` is not as mnemo wrote it", "restore it from git")


def is_recorded(day: Day, record: Mapping[str, Any], name: str = MANIFEST) -> bool:
    """Tell whether `record`, the JSON of the file `name`, lists the day with its present hash."""
    entry = record[_DAYS_KEY[name]].get(day.date, {})
    return entry.get("hash") in day.hashes


def waiting_days(plan: Plan) -> list[str]:
    """Return, oldest first, the days whose captures are not compiled or have changed since."""
    manifest = read_record(plan, MANIFEST)
    waiting = []
    for date in filter(is_day, plan.listing(plan.layout.path("_raw"))):
        day = _read_captures(plan, date)
        if day.chunks and not is_recorded(day, manifest):
            waiting.append(date)
    return waiting


def record_day(plan: Plan, day: Day, written: Mapping[str, str]) -> None:
    """Mark a day as compiled in the state and the manifest. `written` gives each page's action."""
    state = read_record(plan, STATE)
    manifest = read_record(plan, MANIFEST)
    stamp = {"hash": day.hashes[0], "compiled_at": plan.now}

    state_entry = state[wiki.STATE_DAYS].setdefault(day.date, {})
    state_entry.update(stamp, chunk_count=len(day.chunks))
    write_record(plan, STATE, state | {"last_compile": plan.now})

    entry = manifest[wiki.MANIFEST_DAYS].setdefault(day.date, {})
    entry.update({"source_path": f"_raw/{day.date}/", **stamp, "chunks": list(day.chunks)})
    for key, action in zip(attachment.PAGE_LISTS, (CREATE, UPDATE), strict=True):
        pages = [plan.layout.relative(path) for path in written if written[path] == action]
        # A day that is compiled again keeps the pages of the earlier times.
        entry[key] = list(dict.fromkeys((*entry.get(key, ()), *pages)))
    write_record(plan, MANIFEST, manifest)
