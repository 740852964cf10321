"""The `[vault]` table, laid over its preset."""

import os
import tomllib
from functools import cache
from typing import Any

from mnemo.core.config.schema import DEFAULT_PRESET, NoteType, Vault
from mnemo.core.config.table import Table
from mnemo.core.model import catalog
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import did_you_mean

_PATTERN_KEYS = ("raw", "forbidden", "templates", "entry_points", "logs")


def preset_names() -> list[str]:
    names = os.listdir(os.path.join(catalog.pages_folder(), "presets"))
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def load_preset(name: str) -> dict[str, Any]:
    with open(os.path.join(catalog.pages_folder(), "presets", f"{name}.toml"), "rb") as file:
        return tomllib.load(file)


def read_vault(table: Table, root: str) -> Vault:
    name = table.choice("preset", preset_names(), DEFAULT_PRESET)
    preset = load_preset(DEFAULT_PRESET)["vault"] | load_preset(name)["vault"]
    own = load_preset(DEFAULT_PRESET)["preset"] | load_preset(name).get("preset", {})
    types: dict[str, NoteType] = {}
    for row in (*Table(preset, f"{name}.toml").rows("types"), *table.rows("types")):
        type_name = nfc(row.required("name"))
        types[type_name] = _note_type(row, types.get(type_name, NoteType(type_name)))
    for kind in types.values():
        for field, target in kind.links:
            if target not in types:
                hint = did_you_mean(target, types) or "add a [[vault.types]] row with that name"
                table.fail(
                    f"`links.{field}` of `{kind.name}` is `{target}`, which is no type", hint
                )
    raw, forbidden, templates, entry_points, logs = (
        _patterns(table, key, tuple(preset[key])) for key in _PATTERN_KEYS
    )
    return Vault(
        root,
        name,
        tuple(types.values()),
        raw,
        forbidden,
        templates,
        entry_points,
        logs,
        table.strings("log_titles", tuple(preset["log_titles"])),
        table.get("protect_raw", bool, preset["protect_raw"]),
        int(table.positive("max_deletions", preset["max_deletions"])),
        int(table.positive("stale_days", preset["stale_days"])),
        table.get("subfolder", str, "").strip("/"),
        table.get("link_prefix", bool, False),
        freeze_raw=table.get("freeze_raw", bool, False),
        **own
        | {"records": tuple(own["records"].items()), "note_fields": tuple(own["note_fields"])},
    )


def _note_type(row: Table, base: NoteType) -> NoteType:
    """A row with the name of a preset's type changes only the keys that it has."""
    enums, links = row.table("enums"), row.table("links")
    return NoteType(
        base.name,
        row.strings("other_names", base.other_names),
        _patterns(row, "paths", base.paths),
        row.strings("marks", base.marks),
        row.strings("required", base.required),
        tuple((dict(base.enums) | {key: enums.strings(key) for key in enums.values}).items()),
        row.strings("dates", base.dates),
        row.strings("lists", base.lists),
        row.get("protected", bool, base.protected),
        row.strings("facts", base.facts),
        tuple((dict(base.links) | {key: nfc(links.required(key)) for key in links.values}).items()),
        _order(row, base.order),
    )


def _order(row: Table, default: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
    chains = row.get("order", list, [list(chain) for chain in default])
    for chain in chains:
        if not (isinstance(chain, list) and chain[1:] and all(isinstance(f, str) for f in chain)):
            message = f"`{row.label('order')}` must hold lists of two or more fields"
            row.fail(message, 'write order = [["born", "died"]]')
    return tuple(map(tuple, chains))


def _patterns(table: Table, key: str, default: tuple[str, ...]) -> tuple[str, ...]:
    written = [nfc(each).replace("\\", "/") for each in table.strings(key, default)]
    for pattern in written:
        if not pattern.strip() or pattern.startswith("/") or ".." in pattern.split("/"):
            table.fail(
                f"`{table.label(key)}` holds `{pattern}`", "write it relative to the vault's root"
            )
    return tuple("" if each == "." else each.removeprefix("./").rstrip("/") for each in written)
