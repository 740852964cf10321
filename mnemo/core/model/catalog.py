"""The rules, as their pages in `rules/` declare them."""

import os
from functools import cache
from typing import NamedTuple, cast

from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Severity
from mnemo.core.model.version import PACKAGE_FOLDER
from mnemo.core.model.wording import did_you_mean

HISTORY_FAMILY = "history"
FAMILIES = ("references", HISTORY_FAMILY, "code", "mentions", "store", "digests", "vaults", "style")


class Rule(NamedTuple):
    id: str
    family: str
    severity: Severity
    summary: str
    # The `[code_refs]` key that sets this rule's severity, if any.
    group: str
    page: str


@cache
def pages_folder() -> str:
    """Give the folder of the rules' pages: inside an installed package, or beside it in a clone."""
    in_wheel = os.path.join(PACKAGE_FOLDER, "rules")
    if os.path.isdir(in_wheel):
        return in_wheel
    return os.path.join(os.path.dirname(PACKAGE_FOLDER), "rules")


@cache
def rule_ids() -> tuple[str, ...]:
    """List the ids of all rules, sorted. Each is the name of a page."""
    names = os.listdir(pages_folder())
    return tuple(sorted(name.removesuffix(".md") for name in names if name.endswith(".md")))


def require(rule_id: str) -> Rule:
    """Give the rule that a user names. Raise, with a hint, if there is no such rule."""
    if rule_id not in rule_ids():
        hint = did_you_mean(rule_id, rule_ids()) or "`mnemo rules` lists them"
        raise MnemoError(f"unknown rule `{rule_id}`", hint)
    return rule(rule_id)


@cache
def rule(rule_id: str) -> Rule:
    """Read a rule from its page, whose front matter has a `key: value` on each line."""
    with open(os.path.join(pages_folder(), f"{rule_id}.md"), encoding="utf-8") as file:
        _, front_matter, page = file.read().split("---\n", 2)
    fields = dict(line.split(": ", 1) for line in front_matter.splitlines())
    return Rule(
        id=rule_id,
        family=fields["family"],
        severity=cast(Severity, fields["severity"]),
        summary=fields["summary"],
        group=fields.get("group", ""),
        page=page.lstrip(),
    )
