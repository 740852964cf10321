"""What a vault's own `.obsidian` folder says about templates and periodic notes."""

import json
import re
from typing import Any, NamedTuple

from mnemo.core.model import paths
from mnemo.core.snapshot.tree import Snapshot

_MATCHES_NOTHING = "(?!)"
_DEFAULT_FORMATS = {
    "daily": "YYYY-MM-DD",
    "weekly": "gggg-[W]ww",
    "monthly": "YYYY-MM",
    "quarterly": "YYYY-[Q]Q",
    "yearly": "YYYY",
}
# The tokens of Moment.js, in which Obsidian's formats are written, and a regex for each.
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
    periodic: str = _MATCHES_NOTHING
    # The files of settings that are not JSON.
    malformed_files: tuple[str, ...] = ()


class _PeriodicNotes(NamedTuple):
    """Where the notes of one period, such as the daily ones, go and how they are named."""

    folder: str
    date_format: str
    template: str


class _SettingsFolder:
    """Reads the JSON files of a `.obsidian` folder, and notes those that are malformed."""

    def __init__(self, snapshot: Snapshot, top: str) -> None:
        self._snapshot = snapshot
        self._top = top
        self.malformed_files: list[str] = []

    def load(self, name: str) -> Any:
        """Return the content of `.obsidian/NAME.json`, or None if it is missing or malformed."""
        path = paths.child(self._top, f".obsidian/{name}.json")
        if not self._snapshot.is_file(path):
            return None
        try:
            return json.loads(self._snapshot.read(path))
        except (ValueError, RecursionError):
            self.malformed_files.append(path)
            return None


def read_app_settings(snapshot: Snapshot, top: str) -> AppSettings:
    """Read from `top/.obsidian` where templates are, and how daily and like notes are named.

    A malformed settings file is treated as absent, as Obsidian does, and is listed in the result.
    """
    settings = _SettingsFolder(snapshot, top)
    templates = []
    addresses = []
    for notes in _enabled_periodic_notes(settings):
        addresses.append(_address_pattern(notes))
        if notes.template:
            templates.append(notes.template.removesuffix(".md") + ".md")
    templates.append(_text(settings.load("templates"), "folder"))
    templates.append(_text(settings.load("plugins/templater-obsidian/data"), "templates_folder"))
    return AppSettings(
        templates=tuple(paths.child(top, template) for template in templates if template),
        periodic="|".join(addresses) or _MATCHES_NOTHING,
        malformed_files=tuple(settings.malformed_files),
    )


def _enabled_periodic_notes(settings: _SettingsFolder) -> list[_PeriodicNotes]:
    """Return what the Daily notes, Periodic Notes and Calendar plugins are set to write."""
    periodic = settings.load("plugins/periodic-notes/data")
    calendar = settings.load("plugins/calendar/data")
    core_plugins = settings.load("core-plugins")
    daily = settings.load("daily-notes")
    enabled = []
    if daily is not None or _is_enabled(core_plugins, "daily-notes"):
        enabled.append(_periodic_notes(daily, "daily"))
    for period in _DEFAULT_FORMATS:
        table = _value(periodic, period)
        if _value(table, "enabled"):
            enabled.append(_periodic_notes(table, period))
    if _value(calendar, "showWeeklyNote"):
        weekly = _PeriodicNotes(
            folder=_text(calendar, "weeklyNoteFolder"),
            date_format=_text(calendar, "weeklyNoteFormat") or _DEFAULT_FORMATS["weekly"],
            template=_text(calendar, "weeklyNoteTemplate"),
        )
        enabled.append(weekly)
    return enabled


def _is_enabled(core_plugins: Any, plugin: str) -> bool:
    """Return whether `core-plugins.json`, a list of names or a table of flags, turns one on."""
    if isinstance(core_plugins, list):
        return plugin in core_plugins
    return bool(_value(core_plugins, plugin))


def _periodic_notes(table: Any, period: str) -> _PeriodicNotes:
    """Read a plugin's settings for the notes of one `period`, such as "daily", with defaults."""
    date_format = _text(table, "format") or _DEFAULT_FORMATS[period]
    return _PeriodicNotes(_text(table, "folder"), date_format, _text(table, "template"))


def _value(table: Any, key: str) -> Any:
    """Return the value of `key`, or None if there is none or `table` is no JSON object."""
    if isinstance(table, dict):
        return table.get(key)
    return None


def _text(table: Any, key: str) -> str:
    """Return a setting without spaces and slashes at its ends, or "" if it is not text."""
    value = _value(table, key)
    if isinstance(value, str):
        return value.strip().strip("/")
    return ""


def _address_pattern(notes: _PeriodicNotes) -> str:
    """Return a regex for links to daily or similar notes, from their folder and date format.

    A link may leave out any leading folder: both `Daily/2026-05-04` and `2026-05-04` match.
    """
    # Literal text in brackets, a token, or any other character.
    piece = rf"\[[^\]]*\]|{'|'.join(_TOKENS)}|."
    dated = re.sub(piece, _piece_as_regex, notes.date_format)
    parts = re.escape(notes.folder).split("/") + dated.split("/")
    *folders, name = filter(None, parts)
    return "".join(f"(?:{folder}/)?" for folder in folders) + name


def _piece_as_regex(piece: re.Match[str]) -> str:
    """Translate one piece of a Moment.js format: `Q` gives `[1-4]`, and `[W]` gives `W`."""
    for tokens, regex in _TOKENS.items():
        if re.fullmatch(tokens, piece[0]):
            return regex
    return re.escape(piece[0].strip("[]"))
