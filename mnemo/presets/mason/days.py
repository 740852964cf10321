"""A day's captures, and the manifest and state that record its compilation."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mnemo.extract.formats.obsidian import attachment
from mnemo.model import paths
from mnemo.model.errors import MnemoError, UnreadableError
from mnemo.presets.mason import CHUNK, wiki
from mnemo.presets.mason.wiki import MANIFEST, STATE
from mnemo.presets.upkeep.moments import instant_if_any
from mnemo.presets.upkeep.naming import DAY
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_TABLES = {MANIFEST: wiki.MANIFEST_DAYS, STATE: wiki.STATE_DAYS}


class Day(NamedTuple):
    date: str
    # By path from the vault's root.
    chunks: dict[str, str]

    @property
    def hashes(self) -> list[str]:
        return wiki.day_hashes([text.encode() for text in self.chunks.values()])


def read_day(plan: Plan, written: str | None) -> Day:
    """`written` is a date or a day's folder. Captures are read from disk; git may ignore them."""
    date = paths.name(plan.draft.gate.relative(written or plan.today).rstrip("/"))
    folder = plan.layout.path(f"_raw/{date}")
    if written and written != date:
        gate = plan.draft.gate
        if folder not in (
            paths.join(base, gate.relative(written)) for base in (gate.start, plan.folder)
        ):
            date = ""
    if not is_day(date):
        raise MnemoError(
            f"`{written}` is neither a date nor a day's folder in _raw", "write YYYY-MM-DD"
        )
    day = _day(plan, date)
    if not day.chunks:
        waiting = ", ".join(waiting_days(plan)[:5])
        raise MnemoError(
            f"{plan.show(folder)}/ has no chunks such as 001.md", waiting and f"waiting: {waiting}"
        )
    return day


def is_day(name: str) -> bool:
    return bool(re.fullmatch(DAY, name) and instant_if_any(name))


def days_in(sources: Iterable[str]) -> set[str]:
    return set(filter(is_day, wiki.days_named(sources)))


def days_of(page: NoteFile) -> set[str]:
    """The days of a page's sources."""
    return days_in(page.front.values("sources"))


def _day(plan: Plan, date: str) -> Day:
    names = plan.listing(plan.layout.path(f"_raw/{date}"))
    chunks = wiki.in_order(f"_raw/{date}/{name}" for name in names if re.fullmatch(CHUNK, name))
    return Day(date, {chunk: plan.text(plan.layout.path(chunk)) or "" for chunk in chunks})


def read_record(plan: Plan, name: str) -> dict[str, Any]:
    path = plan.layout.path(name)
    try:
        record = attachment.load_object((plan.text(path) or "{}").encode())
        list(attachment.compiled_days(record, _TABLES[name]))
    except UnreadableError as error:
        raise MnemoError(
            f"{plan.show(path)}: {error}", "repair it, or restore it from git"
        ) from None
    record.setdefault(_TABLES[name], {})
    return record


def write_record(plan: Plan, name: str, record: Mapping[str, Any]) -> None:
    text = json.dumps(record, indent=2, ensure_ascii=False)
    plan.write(plan.layout.path(name), text.encode(errors="backslashreplace").decode() + "\n")


def read_table(plan: Plan, key: str) -> dict[str, Any]:
    """One of mnemo's own tables in the state."""
    table = read_record(plan, STATE).get(key, {})
    if not isinstance(table, dict):
        raise damaged_state(plan, key)
    return table


def write_table(plan: Plan, key: str, table: Mapping[str, Any]) -> None:
    state = read_record(plan, STATE)
    if table != state.get(key, {}):
        write_record(plan, STATE, state | {key: table})


def damaged_state(plan: Plan, key: str) -> MnemoError:
    shown = plan.show(plan.layout.path(STATE))
    return MnemoError(f"{shown}: `{key}` is not as mnemo wrote it", "restore it from git")


def is_recorded(day: Day, record: Mapping[str, Any], name: str = MANIFEST) -> bool:
    return record[_TABLES[name]].get(day.date, {}).get("hash") in day.hashes


def waiting_days(plan: Plan) -> list[str]:
    manifest = read_record(plan, MANIFEST)
    dates = (n for n in plan.listing(plan.layout.path("_raw")) if is_day(n))
    days = (_day(plan, date) for date in dates)
    return [day.date for day in days if day.chunks and not is_recorded(day, manifest)]


def record_day(plan: Plan, day: Day, written: Mapping[str, str]) -> None:
    """`written` gives the action on each page."""
    stamp = {"hash": day.hashes[0], "compiled_at": plan.now}
    state, manifest = read_record(plan, STATE), read_record(plan, MANIFEST)
    state[wiki.STATE_DAYS].setdefault(day.date, {}).update(stamp, chunk_count=len(day.chunks))
    write_record(plan, STATE, state | {"last_compile": plan.now})
    entry = manifest[wiki.MANIFEST_DAYS].setdefault(day.date, {})
    entry.update({"source_path": f"_raw/{day.date}/", **stamp, "chunks": list(day.chunks)})
    for key, action in zip(attachment.PAGE_LISTS, ("create", "update"), strict=True):
        pages = (plan.layout.relative(path) for path in written if written[path] == action)
        entry[key] = list(dict.fromkeys((*entry.get(key, ()), *pages)))
    write_record(plan, MANIFEST, manifest)
