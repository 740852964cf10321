"""The `[rules]` table, and the `[[overrides]]` rows that change it for some paths."""

from functools import cache

from mnemo.core.config import values
from mnemo.core.config.loosening import never
from mnemo.core.config.patterns import Patterns
from mnemo.core.config.settings import PathSetting, Rows, Setting, Settings
from mnemo.core.config.table import Table
from mnemo.core.model import catalog
from mnemo.core.model.findings import SEVERITIES, Severity
from mnemo.core.model.wording import did_you_mean

RuleSeverities = tuple[tuple[str, Severity], ...]


def read_severities(parent: Table, key: str) -> RuleSeverities:
    """Read a table that gives a severity for each rule id. An unknown id is an error."""
    table = parent.table(key)
    severities = []
    for rule_id in table.values:
        if rule_id not in catalog.rule_ids():
            hint = did_you_mean(rule_id, catalog.rule_ids())
            message = f"unknown rule `{rule_id}` in [{parent.label(key)}]"
            table.fail_as_unknown(message, hint or "`mnemo rules` lists them")
        severities.append((rule_id, table.choice(rule_id, SEVERITIES, "reject")))
    return tuple(severities)


class Override(Settings):
    """One `[[overrides]]` row. `policy-weakened` compares what the rows do to each file."""

    paths = PathSetting[tuple[str, ...]]("paths", values.path_list, (), is_required=True)
    rules = Setting[RuleSeverities]("rules", read_severities, (), loosened=never, is_required=True)

    def covers(self, path: str) -> bool:
        return _patterns(self.paths).matches(path)


class Overrides(Settings):
    decides_problems = False
    rows = Rows("overrides", Override)

    def severity(self, rule_id: str, path: str) -> Severity | None:
        """Return the severity from the last row that names both the rule and the file, if any."""
        for row in reversed(self.rows):
            for named, severity in row.rules:
                if named == rule_id and row.covers(path):
                    return severity
        return None


@cache
def _patterns(paths: tuple[str, ...]) -> Patterns:
    return Patterns(paths)
