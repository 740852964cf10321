"""The settings of decisions, and of other series of ids."""

import re
from typing import Self

from mnemo.core.config import values
from mnemo.core.config.loosening import by_coverage, never
from mnemo.core.config.settings import Expected, IfMissing, PathSetting, Rows, Setting, Settings
from mnemo.core.config.table import Table
from mnemo.core.model.refs import MEMBER
from mnemo.core.model.roles import Role

# Such as `REQ` or `NFR-SEC`.
_SERIES_PREFIX = r"[A-Za-z]\w*(?:-[A-Za-z]\w*)*"


def _decision_prefix(table: Table, key: str) -> str:
    """Read `decisions.prefix` without any hyphen or space around it: `ADR-` gives `ADR`."""
    prefix = table.required_text(key).strip(" -")
    if not prefix:
        table.fail("`decisions.prefix` must be a word, such as ADR")
    return prefix


class Decisions(Settings):
    tables = ("decisions",)
    awaits_its_paths = True

    paths = PathSetting[tuple[str, ...]](
        "decisions.paths",
        values.path_list,
        (),
        is_required=True,
        if_missing=IfMissing.NOTICE,
        expects=Expected(Role.DECISION, "numbered decision"),
        follows_symlinks=True,
    )
    prefix = Setting("decisions.prefix", _decision_prefix, "ADR", loosened=by_coverage)
    freeze = Setting("decisions.freeze", values.flag, False, loosened=by_coverage)


def _series_prefix(row: Table, key: str) -> str:
    """Read and validate the prefix of a `[[series]]` table: `REQ-` gives `REQ`."""
    prefix = row.required_text(key).strip(" -")
    if not re.fullmatch(_SERIES_PREFIX, prefix, re.ASCII):
        row.fail(f"`{row.label(key)}` must be a word, such as REQ")
    return prefix


def _is_folder_scope(row: Table, key: str) -> bool:
    """Read a series' `scope`, and tell whether its numbering restarts in each folder."""
    return row.choice(key, ("workspace", "folder"), "workspace") == "folder"


class SeriesRow(Settings):
    """One row of `[[series]]`."""

    prefix = Setting("prefix", _series_prefix, "", is_required=True, loosened=never)
    paths = PathSetting[tuple[str, ...]](
        "paths",
        values.path_list,
        (),
        is_required=True,
        if_missing=IfMissing.NOTICE,
        expects=Expected(Role.SERIES, "doc"),
    )
    # Numbering restarts in each folder.
    by_folder = Setting("scope", _is_folder_scope, False, loosened=never)


class SeriesSettings(Settings):
    """All the rows of `[[series]]`."""

    tables = ("series",)

    rows = Rows(
        "series",
        SeriesRow,
        loosened=by_coverage,
        recognises=lambda problem: problem.kind == MEMBER,
    )

    @classmethod
    def read(cls, top: Table, base: Self | None = None) -> Self:
        """Read the rows, and refuse two with one prefix."""
        series = super().read(top, base)
        prefixes = set()
        for row in series.rows:
            if row.prefix in prefixes:
                message = f"two rows of [[series]] have the prefix `{row.prefix}`"
                top.fail(message, "join their paths")
            prefixes.add(row.prefix)
        return series
