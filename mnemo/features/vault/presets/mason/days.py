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
from mnemo.features.vault.upkeep.moments import parse_time_or_none
from mnemo.features.vault.upkeep.naming import DAY
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import CREATE, UPDATE, Plan

# By file, the key under which it lists its days.
_DAYS_KEY = {MANIFEST: wiki.MANIFEST_DAYS, STATE: wiki.STATE_DAYS}
_MAX_WAITING_SHOWN = 5
# In the state's entry for a day, what each chunk was when it was compiled.
CHUNK_STAMPS = "chunk_stamps"


class Day(NamedTuple):
    """A day's captures."""

    date: str
    # The text of each, by its path from the vault's root.
    chunks: dict[str, str]

    @property
    def hashes(self) -> list[str]:
        """The hashes that the manifest may hold for exactly this text. mnemo writes the first."""
        return wiki.day_hashes([text.encode() for text in self.chunks.values()])


def read_day(plan: Plan, written: str | None) -> Day:
    """Read the raw capture files of the day that the user named, or today's if `written` is None.

    `written` is `2026-05-01`, or a path to `_raw/2026-05-01`. Raise if the day has no captures.
    """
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
    return bool(re.fullmatch(DAY, name) and parse_time_or_none(name))


def days_in(sources: Iterable[str]) -> set[str]:
    """Return the real dates in paths such as `_raw/2026-05-01/001.md`."""
    return set(filter(is_day, wiki.days_named(sources)))


def days_of(page: NoteFile) -> set[str]:
    """Return the days that were compiled into a page, going by its `sources`."""
    return days_in(page.front_matter.values("sources"))


def edit_test(
    page: NoteFile, compiled_days: set[str], has_edit: Callable[[NoteFile], bool]
) -> Callable[[NoteFile], bool]:
    """Return a test of whether a past version of `page` shows a person's edit, to date that edit.

    `has_edit` looks for the edit, such as the absence of a tag that the captures of `compiled_days`
    had added. A version from before those days has no such tag either, and would pass falsely. So a
    version must also cite those days in `sources`, as far as `page` still does.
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


def read_meta_json(plan: Plan, name: str) -> dict[str, Any]:
    """Parse `_meta/manifest.json` or `_meta/state.json`, whichever `name` is.

    The result always has its table of compiled days. A missing file counts as empty, and a damaged
    one is an error.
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


def write_meta_json(plan: Plan, name: str, record: Mapping[str, Any]) -> None:
    """Plan to write `record` to the file `name`: `_meta/manifest.json` or `_meta/state.json`."""
    text = json.dumps(record, indent=2, ensure_ascii=False)
    # A lone surrogate has no UTF-8, so it goes back to being an escape.
    text = text.encode(errors="backslashreplace").decode()
    plan.write(plan.layout.path(name), text + "\n")


def read_state_table(plan: Plan, key: str) -> dict[str, Any]:
    """Return the JSON object that mnemo keeps under `key` in `_meta/state.json`, or `{}`."""
    table = read_meta_json(plan, STATE).get(key, {})
    if not isinstance(table, dict):
        raise damaged_state(plan, key)
    return table


def write_state_table(plan: Plan, key: str, table: Mapping[str, Any]) -> None:
    """Plan to store `table` under `key` in `_meta/state.json`, if it has changed."""
    state = read_meta_json(plan, STATE)
    if table != state.get(key, {}):
        write_meta_json(plan, STATE, state | {key: table})


def damaged_state(plan: Plan, key: str) -> MnemoError:
    """Return the error for a value under `key` in `_meta/state.json` that mnemo cannot read."""
    shown = plan.show(plan.layout.path(STATE))
    return MnemoError(f"{shown}: `{key}` is not as mnemo wrote it", "restore it from git")


def is_recorded(day: Day, record: Mapping[str, Any], name: str = MANIFEST) -> bool:
    """Tell whether a day was compiled and its captures are unchanged since, going by their hash.

    `record` is the parsed JSON of the manifest or the state file, and `name` says which.
    """
    entry = record[_DAYS_KEY[name]].get(day.date, {})
    return entry.get("hash") in day.hashes


def waiting_days(plan: Plan) -> list[str]:
    """Return, oldest first, the days whose captures are not compiled or have changed since."""
    manifest = read_meta_json(plan, MANIFEST)
    waiting = []
    for date in filter(is_day, plan.listing(plan.layout.path("_raw"))):
        day = _read_captures(plan, date)
        if day.chunks and not is_recorded(day, manifest):
            waiting.append(date)
    return waiting


def chunk_stamp(text: str) -> dict[str, object]:
    """Return a chunk's length and hash, which later show where the text that it gains begins."""
    stripped = text.strip()
    return {"length": len(stripped), "hash": wiki.day_hashes([stripped.encode()])[0]}


def record_day(plan: Plan, day: Day, written: Mapping[str, str]) -> None:
    """Mark a day as compiled, with its captures' hash, in the state file and the manifest.

    `written` says of each page whether the compile created or updated it. The manifest lists both.
    """
    state = read_meta_json(plan, STATE)
    manifest = read_meta_json(plan, MANIFEST)
    stamp = {"hash": day.hashes[0], "compiled_at": plan.now}

    state_entry = state[wiki.STATE_DAYS].setdefault(day.date, {})
    state_entry.update(stamp, chunk_count=len(day.chunks))
    state_entry[CHUNK_STAMPS] = {chunk: chunk_stamp(text) for chunk, text in day.chunks.items()}
    write_meta_json(plan, STATE, state | {"last_compile": plan.now})

    entry = manifest[wiki.MANIFEST_DAYS].setdefault(day.date, {})
    entry.update({"source_path": f"_raw/{day.date}/", **stamp, "chunks": list(day.chunks)})
    for key, action in zip(attachment.PAGE_LISTS, (CREATE, UPDATE), strict=True):
        pages = [plan.layout.relative(path) for path in written if written[path] == action]
        # A day that is compiled again keeps the pages of the earlier times.
        entry[key] = list(dict.fromkeys((*entry.get(key, ()), *pages)))
    write_meta_json(plan, MANIFEST, manifest)
