"""The settings of citations in source code."""

from mnemo.core.config import values
from mnemo.core.config.loosening import by_coverage, when_dropped
from mnemo.core.config.settings import (
    Expected,
    IfMissing,
    PathSetting,
    Setting,
    Settings,
    found_under,
)
from mnemo.core.config.table import Table
from mnemo.core.model.findings import SEVERITIES, Severity
from mnemo.core.model.roles import Role

# The keys of `[code_refs]` that each set the severity of the rules whose pages name them.
RULE_GROUPS = ("severity_missing", "severity_binding", "severity_inventory")


def _read_prefixes(table: Table, key: str) -> tuple[str, ...]:
    prefixes = table.strings(key)
    if not all(prefix.strip() for prefix in prefixes):
        table.fail(f"`{table.label(key)}` holds an empty prefix")
    return prefixes


def _inventory_prefixes(key: str) -> Setting[tuple[str, ...]]:
    """Declare a list of what the inventory's ids start with."""
    return Setting(
        f"code_refs.{key}",
        _read_prefixes,
        (),
        loosened=when_dropped("ids that start with `{}` are no longer checked", at=(key,)),
        recognises=lambda problem: problem.rule.startswith("inventory-"),
    )


class CodeRefs(Settings):
    tables = ("code_refs",)

    paths = PathSetting[tuple[str, ...]](
        "code_refs.paths",
        values.path_list,
        (),
        is_required=True,
        if_missing=IfMissing.FINDING,
        expects=Expected(Role.CODE, "source file"),
        follows_symlinks=True,
    )
    comment_only = Setting(
        "code_refs.comment_only",
        values.flag,
        True,
        loosened=by_coverage,
        recognises=found_under(Role.CODE),
    )
    inventory_prefixes = _inventory_prefixes("inventory_prefixes")
    inventory_path_prefixes = _inventory_prefixes("inventory_path_prefixes")

    @property
    def cites_inventory(self) -> bool:
        return bool(self.inventory_prefixes or self.inventory_path_prefixes)


def read_rule_groups(top: Table) -> dict[str, Severity]:
    """Give the severities that `[code_refs]` sets for groups of rules, as `severity_missing`."""
    table = top.table("code_refs")
    return {key: table.choice(key, SEVERITIES, "reject") for key in RULE_GROUPS if key in table}
