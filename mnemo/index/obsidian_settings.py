"""What a vault's own `.obsidian` folder says about templates and periodic notes."""

import json
import re
from typing import Any, NamedTuple

from mnemo.model import paths
from mnemo.snapshot.tree import Snapshot

_PERIODS = {
    "daily": "YYYY-MM-DD",
    "weekly": "gggg-[W]ww",
    "monthly": "YYYY-MM",
    "quarterly": "YYYY-[Q]Q",
    "yearly": "YYYY",
}
# The tokens of Moment.js, in which Obsidian's formats are written.
_TOKENS = {
    "YYYY|gggg|GGGG": r"\d{4}",
    "MMMM?|dddd?|dd": r"[^\W\d]+\.?",
    "DDDD": r"\d{3}",
    "[DMwWQ]o": r"\d\d?\w*",
    "MM": "(?:0[1-9]|1[0-2])",
    "DD": r"(?:0[1-9]|[12]\d|3[01])",
    "ww|WW": r"(?:[0-4]\d|5[0-3])",
    "YY|gg|GG": r"\d\d",
    "Q": "[1-4]",
    "DDD|[DMwWdEe]": r"\d{1,3}",
}


class AppSettings(NamedTuple):
    # Folders and files, from the repository's top.
    templates: tuple[str, ...] = ()
    # A pattern for the addresses of periodic notes.
    periodic: str = "(?!)"
    # The files of settings that are not JSON.
    unread: tuple[str, ...] = ()


def read_app_settings(snapshot: Snapshot, top: str) -> AppSettings:
    """A file that Obsidian could not read either leaves its defaults."""
    unread = []

    def load(name: str) -> Any:
        path = paths.child(top, f".obsidian/{name}.json")
        try:
            return json.loads(snapshot.read(path)) if snapshot.is_file(path) else None
        except (ValueError, RecursionError):
            unread.append(path)
            return None

    periodic, calendar = load("plugins/periodic-notes/data"), load("plugins/calendar/data")
    core, daily = load("core-plugins"), load("daily-notes")
    is_on = "daily-notes" in core if isinstance(core, list) else _value(core, "daily-notes")
    rows = [(daily, _PERIODS["daily"])] if daily is not None or is_on else []
    for period, default in _PERIODS.items():
        if _value(row := _value(periodic, period), "enabled"):
            rows.append((row, default))
    if _value(calendar, "showWeeklyNote"):
        keys = ("format", "folder", "template")
        rows.append(({k: _text(calendar, f"weeklyNote{k.title()}") for k in keys}, "gggg-[W]ww"))
    files = (_text(row, "template") for row, _ in rows)
    templates = [file.removesuffix(".md") + ".md" for file in files if file]
    templates.append(_text(load("templates"), "folder"))
    templates.append(_text(load("plugins/templater-obsidian/data"), "templates_folder"))
    addresses = [_addresses(_text(r, "folder"), _text(r, "format") or d) for r, d in rows]
    named = tuple(paths.child(top, each) for each in templates if each)
    return AppSettings(named, "|".join(addresses) or "(?!)", tuple(unread))


def _value(table: Any, key: str) -> Any:
    return table.get(key) if isinstance(table, dict) else None


def _text(table: Any, key: str) -> str:
    value = _value(table, key)
    return value.strip().strip("/") if isinstance(value, str) else ""


def _addresses(folder: str, form: str) -> str:
    """A link may leave out any of the leading folders."""

    def translate(token: re.Match[str]) -> str:
        found = (to for names, to in _TOKENS.items() if re.fullmatch(names, token[0]))
        return next(found, re.escape(token[0].strip("[]")))

    dated = re.sub(rf"\[[^\]]*\]|{'|'.join(_TOKENS)}|.", translate, form)
    *folders, name = filter(None, [*re.escape(folder).split("/"), *dated.split("/")])
    return "".join(f"(?:{each}/)?" for each in folders) + name
