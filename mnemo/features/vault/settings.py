"""The `[vault]` table. Its defaults are those of its preset, a TOML file with the same keys."""

import os
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, Self, TypeVar

from mnemo.core.config import values
from mnemo.core.config.loosening import (
    Loosened,
    Weakening,
    by_coverage,
    never,
    when_dropped,
    when_raised,
    when_turned_off,
)
from mnemo.core.config.settings import IfMissing, PathSetting, Read, Setting, Settings
from mnemo.core.config.table import Table
from mnemo.core.model import catalog, paths
from mnemo.core.model.findings import Problem
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import did_you_mean

T = TypeVar("T")
Strings = tuple[str, ...]

DEFAULT_PRESET = "obsidian"


def preset_names() -> list[str]:
    """List the values that `vault.preset` may have: the preset files that ship with mnemo."""
    names = os.listdir(os.path.join(catalog.pages_folder(), "presets"))
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def load_preset(name: str) -> dict[str, Any]:
    """Return the parsed TOML file of a preset that ships with mnemo."""
    with open(os.path.join(catalog.pages_folder(), "presets", f"{name}.toml"), "rb") as file:
        return tomllib.load(file)


class PresetTraits(NamedTuple):
    """What only a preset can say, under `[preset]`. `obsidian.toml` explains each key."""

    title: str
    default_subfolder: str
    links_by_path: bool
    records: dict[str, str]
    note_fields: list[str]
    summary_words: list[str]


@cache
def _traits_of(name: str) -> PresetTraits:
    """Return the `[preset]` table of this preset, with the default preset's for missing keys."""
    written = load_preset(DEFAULT_PRESET)["preset"] | load_preset(name).get("preset", {})
    return PresetTraits(**written)


def _pattern(table: Table, key: str, written: str, *, may_climb: bool = False) -> str:
    """Normalise a path or glob that is relative to the vault's root. `.` becomes "".

    One that is blank or absolute is an error, as is one with `..` unless it `may_climb`.
    """
    pattern = nfc(written).replace("\\", "/")
    climbs = ".." in pattern.split("/")
    if not pattern.strip() or pattern.startswith("/") or (climbs and not may_climb):
        message = f"`{table.label(key)}` holds `{pattern}`"
        table.fail(message, "write it relative to the vault's root")
    return "" if pattern == "." else pattern.removeprefix("./").rstrip("/")


def _patterns(table: Table, key: str) -> Strings:
    return tuple(_pattern(table, key, written) for written in table.strings(key))


def _page(table: Table, key: str) -> str:
    return _pattern(table, key, table.required_text(key))


def _source_patterns(table: Table, key: str) -> Strings:
    """Read the folders of a wiki's sources, which may lie beside it, as `../raw` does."""
    patterns = []
    for written in table.strings(key):
        pattern = _pattern(table, key, written, may_climb=True)
        root = values.path(table, "root") if "root" in table else table.root
        if paths.join(root, pattern) is None:
            table.fail(f"`{table.label(key)}` holds `{pattern}`, which is outside the repository")
        patterns.append(pattern)
    return tuple(patterns)


def _field_orders(row: Table, key: str) -> tuple[Strings, ...]:
    """Read a note type's `order`: lists of fields, such as `born` and `died`, that ascend."""
    orders = row.get(key, list, [])
    for order in orders:
        is_list = isinstance(order, list) and len(order) > 1
        if not is_list or not all(isinstance(field, str) for field in order):
            message = f"`{row.label(key)}` must hold lists of two or more fields"
            row.fail(message, 'write order = [["born", "died"]]')
    return tuple(tuple(order) for order in orders)


def _name(row: Table, key: str) -> str:
    """Read the name of a note type, which is required, in Unicode NFC."""
    return nfc(row.required_text(key))


class _ByField(Setting[tuple[tuple[str, T], ...]]):
    """A table with a value for each of some fields. It adds to the preset's, field by field."""

    def __init__(
        self, key: str, read_value: Read[T], *, loosened: Loosened[tuple[tuple[str, T], ...]]
    ) -> None:
        """Declare a setting that is a table by front matter field, such as a note type's `enums`.

        `read_value` reads one field's value, and the result is (field, value) pairs. `loosened`
        says which changes of it weaken the check.
        """

        def read(row: Table, name: str) -> tuple[tuple[str, T], ...]:
            table = row.table(name)
            return tuple((field, read_value(table, field)) for field in table.values)

        super().__init__(key, read, (), loosened=loosened)

    def read_from(
        self, top: Table, fallback: tuple[tuple[str, T], ...]
    ) -> tuple[tuple[str, T], ...]:
        """Read the (field, value) pairs from `top`, laid over the preset's in `fallback`."""
        return tuple((dict(fallback) | dict(super().read_from(top, ()))).items())


# Any weakening of a type is reported in the same words, by `_types_that_ask_less`.
_ASKS_LESS = Weakening((), "")


def _any_dropped(was: tuple[object, ...], now: tuple[object, ...]) -> Iterator[Weakening]:
    """Yield a weakening if the new value of a note type's list lacks an item of the old."""
    if set(was) - set(now):
        yield _ASKS_LESS


def _any_widened(
    was: tuple[tuple[str, Strings], ...], now: tuple[tuple[str, Strings], ...]
) -> Iterator[Weakening]:
    """Yield a weakening for each field of a note type's `enums` that now allows more values."""
    allowed = dict(now)
    for field, options in was:
        # A field that is no longer listed allows anything.
        if field not in allowed or set(allowed[field]) - set(options):
            yield _ASKS_LESS


def _note_type_list(key: str, default: Strings = ()) -> Setting[Strings]:
    """Declare a note type's list of strings, from which dropping an item weakens the check."""
    return Setting[Strings](key, values.strings, default, loosened=_any_dropped)


class NoteType(Settings):
    """A `[[vault.types]]` row. One with the name of a preset's type changes only its own keys."""

    name = Setting("name", _name, "", is_required=True, loosened=never)
    # Other values of `type` that it applies to.
    other_names = _note_type_list("other_names")
    paths = Setting[Strings]("paths", _patterns, (), loosened=_any_dropped)
    # It also applies to a note of no known type that has all of these fields.
    marks = Setting[Strings]("marks", values.strings, (), loosened=never)
    required = _note_type_list("required")
    enums = _ByField("enums", values.strings, loosened=_any_widened)
    dates = _note_type_list("dates", ("created", "updated"))
    lists = _note_type_list("lists", ("tags",))
    protected = Setting("protected", values.flag, False, loosened=when_turned_off("", at=()))
    # Fields that prose must not contradict.
    facts = _note_type_list("facts")
    # Fields that name a note, each with that note's type.
    links = _ByField("links", _name, loosened=_any_dropped)
    # Rows of fields whose values may not go down.
    order = Setting[tuple[Strings, ...]]("order", _field_orders, (), loosened=_any_dropped)


def _types_that_ask_less(
    was: tuple[NoteType, ...], now: tuple[NoteType, ...]
) -> Iterator[Weakening]:
    """Yield a `policy-weakened` message for each note type that was removed or made less strict."""
    current = {note_type.name: note_type for note_type in now}
    for old in was:
        new = current.get(old.name)
        if new is None or list(old.weakenings(new)):
            # The first argument is the text by which the finding is located in mnemosyne.toml.
            yield Weakening(("[vault", old.name), f"less is asked of `{old.name}` notes")


class _Types(Setting[tuple[NoteType, ...]]):
    def __init__(self, key: str) -> None:
        # The reader is a placeholder, since `read_from` is overridden.
        super().__init__(key, lambda _table, _key: (), (), loosened=_types_that_ask_less)

    def read_from(self, top: Table, fallback: tuple[NoteType, ...]) -> tuple[NoteType, ...]:
        """Read the `[[vault.types]]` rows over the preset's note types in `fallback`.

        A row with an existing type's name changes only the keys that it gives. It is an error if a
        type's `links` names a type that does not exist.
        """
        table, key = top.table_and_key(self.key)
        types = {note_type.name: note_type for note_type in fallback}
        for row in table.rows(key):
            name = _name(row, "name")
            types[name] = NoteType.read(row, types.get(name))
        for note_type in types.values():
            for field, target in note_type.links:
                if target not in types:
                    table.fail(
                        f"`links.{field}` of `{note_type.name}` is `{target}`, which is no type",
                        did_you_mean(target, types) or "add a [[vault.types]] row with that name",
                    )
        return tuple(types.values())


def _guarded_list(key: str, read: Read[Strings]) -> Setting[Strings]:
    """Declare the list `vault.KEY`, for which dropping an item is reported as `policy-weakened`."""
    message = f"`{{}}` is no longer in `vault.{key}`"
    return Setting(f"vault.{key}", read, (), loosened=when_dropped(message, at=("[vault]", key)))


def _preset(table: Table, key: str) -> str:
    return table.choice(key, preset_names(), DEFAULT_PRESET)


def _subfolder(table: Table, key: str) -> str:
    return values.text(table, key).strip("/")


class Vault(Settings):
    """The patterns are relative to `root`."""

    tables = ("vault",)

    root = PathSetting(
        "vault.root", values.path, ".", if_missing=IfMissing.FINDING, follows_symlinks=True
    )
    preset = Setting("vault.preset", _preset, DEFAULT_PRESET, loosened=by_coverage)
    types = _Types("vault.types")
    raw = _guarded_list("raw", _patterns)
    sources = _guarded_list("sources", _source_patterns)
    index = Setting("vault.index", _page, "", loosened=never)
    forbidden = _guarded_list("forbidden", _patterns)
    logs = _guarded_list("logs", _patterns)
    log_titles = _guarded_list("log_titles", values.strings)
    templates = Setting[Strings]("vault.templates", _patterns, (), loosened=by_coverage)
    entry_points = Setting[Strings]("vault.entry_points", _patterns, (), loosened=never)
    protect_raw = Setting(
        "vault.protect_raw",
        values.flag,
        False,
        loosened=when_turned_off("raw captures may now be deleted", at=("protect_raw",)),
    )
    freeze_raw = Setting(
        "vault.freeze_raw",
        values.flag,
        False,
        loosened=when_turned_off("raw sources may now be edited", at=("freeze_raw",)),
    )
    max_deletions = Setting(
        "vault.max_deletions",
        values.count,
        0,
        loosened=when_raised("{} notes may now be deleted at once", at=("max_deletions",)),
    )
    stale_days = Setting("vault.stale_days", values.count, 0, loosened=never)
    subfolder = Setting("vault.subfolder", _subfolder, "", loosened=never)
    link_prefix = Setting("vault.link_prefix", values.flag, False, loosened=never)

    @property
    def traits(self) -> PresetTraits:
        return _traits_of(self.preset)

    @property
    def has_cast(self) -> bool:
        """Whether some notes are a story's profiles, which prose must agree with."""
        return any(note_type.facts for note_type in self.types)

    @classmethod
    def read(cls, top: Table, base: Self | None = None) -> Self:
        """Read the user's keys over those of the preset, and those over the default preset's."""
        vault = base
        chosen = cls.preset.read_from(top, DEFAULT_PRESET)
        for name in dict.fromkeys((DEFAULT_PRESET, chosen)):
            vault = super().read(Table(load_preset(name), f"{name}.toml", top.root), vault)
        return super().read(top, vault)

    def weakenings(self, now: Self) -> Iterator[Weakening]:
        """Return the ways in which the settings `now` check less than these earlier ones."""
        if now.preset != self.preset:
            # Each note that leaves the old preset's rules is reported already, which says it all.
            return iter(())
        # `raw` matches source material, such as web clips, that gets no link or front matter rule.
        # Dropping a pattern has those files checked more closely, unless they were frozen or kept
        # from deletion. Adding one is reported by the files that are no longer checked.
        if not self.freeze_raw and not self.protect_raw:
            now = now.replace(raw=self.raw, sources=self.sources)
        return super().weakenings(now)

    def changes_detection_of(self, now: Self, problem: Problem) -> bool:
        """Tell whether `problem` may be an old one that the new settings, `now`, merely revealed.

        The commit that edits them is then not blamed for it. Any `[vault]` setting can change what
        is reported, as a new required field does, so any edit excuses every problem that a vault's
        rule finds.
        """
        vault_roles = (Role.VAULT, Role.NOTE, Role.CURATED, Role.LOG, now.preset)
        return problem.role in vault_roles and now != self
