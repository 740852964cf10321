"""Changes to the configuration that make the gate see less."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.config.loosening import Weakening
from mnemo.core.config.schema import Config
from mnemo.core.index.change import Change
from mnemo.core.model import catalog
from mnemo.core.model.findings import Problem, stricter
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural, shorten
from mnemo.core.rules import on_change
from mnemo.features.ledger.settings import Amendments

REVIEW = "make sure that a reviewer agrees"
_HINT = f"{REVIEW}; this takes full effect once it is committed"

# The table that each family of rules needs. To add it with a mild severity lowers nothing.
_FAMILY_TABLES = {
    "code": "code_refs",
    "digests": "digests",
    "mentions": "mentions",
    "style": "style",
    "vaults": "vault",
}

# The key that gives a file each role, and what the role does. The weightiest comes first.
_GUARDS: dict[str, tuple[str, str]] = {
    Role.STORE: ("sidecar_path", "read as the store"),
    Role.LINKS: ("docs", "checked as a doc"),
    Role.SECTIONS: ("docs", "checked for § references"),
    Role.RELEASES: ("releases", "protected as release notes"),
    Role.DECISION: ("decisions", "read as a decision"),
    Role.CODE: ("code_refs", "scanned for citations"),
    Role.MENTIONS: ("mentions", "checked for stale mentions"),
    Role.SERIES: ("series", "read for the ids of a series"),
    Role.DIGEST: ("digests", "audited as a digest"),
    Role.STYLE: ("style", "checked for style"),
}
# To empty one of these lists is reported even if it has matched no file so far.
_LISTS_OF_ROLES = {
    Role.CODE: "code_refs.paths",
    Role.DIGEST: "digests.paths",
    Role.DECISION: "decisions.paths",
    Role.RELEASES: "ledger.releases",
}


@on_change
def policy_weakened(change: Change) -> Iterator[Problem]:
    old, new = change.old_config, change.new_config
    if not old.inputs.configured or not _is_reconfigured(change):
        return
    if not new.inputs.configured:
        message = "the configuration is deleted, so only links are checked from now on"
        yield Problem("policy-weakened", old.place(), "configuration", message, _HINT)
        return
    weakenings = [*_lowered_severities(old, new), *_loosened_settings(change), *_lost_files(change)]
    for words, message in dict.fromkeys(weakenings):
        place, subject = new.place(*words), " ".join(words)
        yield Problem("policy-weakened", place, subject, message, _HINT, parts=(message,))


@on_change
def new_amendments(change: Change) -> Iterator[Problem]:
    known = change.old_config.policy(Amendments).rows
    for number, row in enumerate(change.new_config.policy(Amendments).rows, 1):
        if row not in known:
            yield Problem(
                "policy-weakened",
                change.new_config.place(*["[[ledger_amendment]]"] * number),
                row.entry,
                f"a new amendment lets `{row.entry}` change: {shorten(row.reason)}",
                REVIEW,
                parts=row.items,
                at_least="warn",
            )


def _is_reconfigured(change: Change) -> bool:
    is_edited = change.old_config.source != change.new_config.source
    return is_edited or change.before.scope.key != change.after.scope.key


def _lowered_severities(old: Config, new: Config) -> Iterator[Weakening]:
    """Give one weakening for each key that lowers some rules from one severity to another."""
    lowered = defaultdict(list)
    for rule in map(catalog.rule, catalog.rule_ids()):
        was, now = old.severity(rule.id), new.severity(rule.id)
        if stricter(was, now) == now or not _family_runs(rule.family, old, new):
            continue
        is_set_by_group = rule.id not in new.rules and rule.group in new.rule_groups
        key = rule.group if is_set_by_group else rule.id
        lowered[key, was, now].append(rule.id)
    for (key, was, now), rule_ids in lowered.items():
        message = f"the severity of {', '.join(rule_ids)} is lowered from {was} to {now}"
        yield Weakening((key,), message)


def _family_runs(family: str, old: Config, new: Config) -> bool:
    table = _FAMILY_TABLES.get(family)
    if table is None:
        return True
    # A preset's severities go with its table, whose removal is reported as that.
    if table == "vault" and not new.inputs.has_table(table):
        return False
    return old.inputs.has_table(table)


def _loosened_settings(change: Change) -> Iterator[Weakening]:
    """Ask each setting's declaration whether its new value checks less."""
    old, new = change.old_config, change.new_config
    for group in {**old.inputs.groups, **new.inputs.groups}:
        is_on_both_sides = old.inputs.has(group) and new.inputs.has(group)
        if is_on_both_sides or group.is_compared_when_off:
            yield from old.inputs.of(group).weakenings(new.inputs.of(group))
    for group in new.policies:
        yield from old.policy(group).weakenings(new.policy(group))
    for feature in change.before.scope.features:
        yield from feature.weakenings(old, new)


def _lost_files(change: Change) -> Iterator[Weakening]:
    """Report the files that are still there, and that a check no longer reaches."""
    before, after = change.before, change.after
    if before.scope.key == after.scope.key:
        return
    guards: dict[str, tuple[str, str]] = {}
    for feature in before.scope.features:
        guards.update(feature.guards(before.inputs))
    guards.update(_GUARDS)

    files_by_role = _files_by_lost_role(change, list(guards))
    for role, files in files_by_role.items():
        key, purpose = guards[role]
        who = f"{files[0]} is"
        if len(files) > 1:
            who = f"{files[0]} and {plural(len(files) - 1, 'other file')} are"
        yield Weakening((key,), f"{who} no longer {purpose}")

    for role, list_key in _LISTS_OF_ROLES.items():
        is_emptied = before.inputs.paths_under(list_key) and not after.inputs.paths_under(list_key)
        if is_emptied and role not in files_by_role:
            key, purpose = guards[role]
            yield Weakening((key,), f"no file is {purpose} any more")


def _files_by_lost_role(change: Change, roles: list[str]) -> dict[str, list[str]]:
    """Give the files that remain and have lost any of `roles`, each under the first one lost."""
    before, after = change.before, change.after
    files = defaultdict(list)
    for old_path in sorted(before.snapshot.walk()):
        if not before.roles(old_path):
            continue
        new_path = change.new_path(old_path)
        if after.snapshot.is_file(new_path):
            lost = before.roles(old_path) - after.roles(new_path)
            if lost_guards := [role for role in roles if role in lost]:
                files[lost_guards[0]].append(after.show(new_path))
    return files
