"""The text of the tables that `init` writes."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mnemo.core.setup.lines import Line

WORKSPACE = "[workspace]"
_PREAMBLE = "# Read by mnemo. `mnemo rules` lists the checks; `mnemo explain RULE` describes one."
_MAX_LINE_LENGTH = 100


class NewTable(NamedTuple):
    """A table that is to be written to the configuration."""

    # `[ledger]`, or `[[sites]]` for one row of a list.
    header: str
    # Its comments and settings.
    lines: Sequence[str]
    rank: int
    # What it leaves unchecked, which `init` says once it has written the table.
    omissions: Sequence[Line] = ()
    # It has the docs read in a way of its own, and needs them all. Other features make their
    # choices as if it were not there, and exclude no doc.
    takes_over_docs: bool = False

    @property
    def name(self) -> str:
        return self.header.strip("[]")

    @property
    def text(self) -> str:
        return "\n".join([self.header, *self.lines])


class MorePaths(NamedTuple):
    """Patterns that are to be added to a list which the configuration has."""

    # As the configuration spells it, such as `ledger.releases`.
    key: str
    patterns: list[str]


def configuration_text(tables: Iterable[NewTable]) -> str:
    """Give the text of a whole configuration that has these tables, in this order."""
    return "\n\n".join([_PREAMBLE, *(table.text for table in tables)]) + "\n"


def workspace_table(foreign_patterns: Sequence[str], opening_lines: Sequence[str] = ()) -> NewTable:
    """Build the `[workspace]` table that `init` writes: `opening_lines`, and then `exclude`.

    That lists `foreign_patterns`, for files that are not the project's own.
    """
    lines = list(opening_lines)
    if foreign_patterns:
        lines.append("# Fixtures, fragments and other people's files.")
        lines.append(setting("exclude", foreign_patterns))
    return NewTable(WORKSPACE, lines, rank=0)


def setting(key: str, value: str | Sequence[str]) -> str:
    """Give `key = value` in TOML. A list that is too long for one line gets a line per item."""
    if isinstance(value, str):
        return f"{key} = {_toml_string(value)}"
    items = [_toml_string(item) for item in value]
    on_one_line = f"{key} = [{', '.join(items)}]"
    if len(on_one_line) <= _MAX_LINE_LENGTH:
        return on_one_line
    item_lines = "".join(f"    {item},\n" for item in items)
    return f"{key} = [\n{item_lines}]"


def _toml_string(text: str) -> str:
    """Quote `text`. What is not ASCII is escaped only if some of the text would not print."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
