"""The settings of ledgers, and the amendments that let frozen text change."""

from typing import NamedTuple

from mnemo.core.config import values
from mnemo.core.config.loosening import by_coverage, never
from mnemo.core.config.settings import Expected, IfMissing, PathSetting, Setting, Settings
from mnemo.core.config.table import Table
from mnemo.core.model.findings import Problem
from mnemo.core.model.refs import ENTRY
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc


def _is_in_a_ledger(problem: Problem) -> bool:
    return problem.role == Role.LEDGER


def _is_about_an_entry(problem: Problem) -> bool:
    return problem.kind == ENTRY or _is_in_a_ledger(problem)


class Ledgers(Settings):
    changelog_titles = Setting[tuple[str, ...]](
        "schema.changelog_titles",
        values.strings,
        ("Changelog",),
        loosened=by_coverage,
        recognises=_is_in_a_ledger,
    )
    entry_prefix = Setting(
        "schema.entry_id_prefix",
        lambda table, key: nfc(values.text(table, key)),
        "Round ",
        loosened=by_coverage,
        recognises=_is_about_an_entry,
    )
    releases = PathSetting[tuple[str, ...]](
        "ledger.releases",
        values.path_list,
        (),
        if_missing=IfMissing.NOTICE,
        expects=Expected(Role.RELEASES, "release notes"),
        follows_symlinks=True,
    )


class Amendment(NamedTuple):
    """A `[[ledger_amendment]]` row."""

    # An entry's id, or the path of a file or a folder, which stands for the entries in it.
    entry: str
    reason: str
    # The hashes of the items that may change, and the versions of the releases that may go.
    items: tuple[str, ...]
    # The file that holds the entry. Packages share their versions, so a release's row has one.
    file: str = ""


def _amendments(table: Table, key: str) -> tuple[Amendment, ...]:
    """Read the `[[ledger_amendment]]` tables, each of which approves edits to frozen text."""
    amendments = []
    for row in table.rows(key):
        entry, reason = row.required_text("entry"), row.required_text("reason")
        row.require("items")
        amendments.append(Amendment(entry, reason, row.strings("items"), values.text(row, "file")))
    return tuple(amendments)


class Amendments(Settings):
    decides_problems = False

    # A new row is reported by a rule of its own, since no configuration may silence that.
    rows = Setting[tuple[Amendment, ...]]("ledger_amendment", _amendments, (), loosened=never)
