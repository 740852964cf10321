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
    """Report each way in which a change to the configuration makes mnemo check less.

    It may be deleted, lower a severity, loosen a setting, or leave files out of a check.
    """
    old, new = change.old_config, change.new_config
    if not old.inputs.configured or not _is_reconfigured(change):
        return
    if not new.inputs.configured:
        message = "the configuration is deleted, so only links are checked from now on"
        yield Problem("policy-weakened", old.place(), "configuration", message, _HINT)
        return
    weakenings = [
        *_lowered_severities(old, new),
        *_loosened_settings(change),
        *_files_no_longer_checked(change),
    ]
    # Each has the words, such as a key's name, by which to find its place in the configuration.
    for words_to_locate, message in dict.fromkeys(weakenings):
        place, subject = new.place(*words_to_locate), " ".join(words_to_locate)
        yield Problem("policy-weakened", place, subject, message, _HINT, parts=(message,))


@on_change
def new_amendments(change: Change) -> Iterator[Problem]:
    """Report each `[[ledger_amendment]]` row that a change adds, so that a reviewer sees it.

    Such a row permits an edit to a committed changelog entry, which is otherwise rejected.
    """
    known = change.old_config.policy(Amendments).rows
    for number, row in enumerate(change.new_config.policy(Amendments).rows, 1):
        if row not in known:
            yield Problem(
                "policy-weakened",
                # Each word is sought after the one before, so this finds the row's own header.
                change.new_config.place(*["[[ledger_amendment]]"] * number),
                row.entry,
                f"a new amendment lets `{row.entry}` change: {shorten(row.reason)}",
                REVIEW,
                parts=row.items,
                at_least="warn",
            )


def _is_reconfigured(change: Change) -> bool:
    """Tell whether a change edits the configuration file, or otherwise alters what is checked.

    `scope.key` also covers what features discover in the tree, such as a site's settings.
    """
    is_edited = change.old_config.source != change.new_config.source
    return is_edited or change.before.scope.key != change.after.scope.key


def _lowered_severities(old: Config, new: Config) -> Iterator[Weakening]:
    """Give a weakening for each key of the configuration that lowers the severity of rules.

    A key names one rule, or a group of them such as `severity_missing`. The rules that one key
    lowers in the same way share one message.
    """
    lowered = defaultdict(list)
    for rule in map(catalog.rule, catalog.rule_ids()):
        was, now = old.severity(rule.id), new.severity(rule.id)
        is_lowered = stricter(was, now) != now
        if not is_lowered or not _family_was_on(rule.family, old, new):
            continue
        is_set_by_group = rule.id not in new.rules and rule.group in new.rule_groups
        key = rule.group if is_set_by_group else rule.id
        lowered[key, was, now].append(rule.id)
    for (key, was, now), rule_ids in lowered.items():
        message = f"the severity of {', '.join(rule_ids)} is lowered from {was} to {now}"
        yield Weakening((key,), message)


def _family_was_on(family: str, old: Config, new: Config) -> bool:
    """Tell whether a family of rules ran before the change, so that a lower severity matters.

    Some families run only with their table, such as `[style]`. Adding that table with a mild
    severity weakens nothing.
    """
    table = _FAMILY_TABLES.get(family)
    if table is None:
        return True
    # Removing `[vault]` also drops its preset's severities. The removal is reported already.
    if table == "vault" and not new.inputs.has_table(table):
        return False
    return old.inputs.has_table(table)


def _loosened_settings(change: Change) -> Iterator[Weakening]:
    """Give a weakening for each setting whose new value checks less, such as a raised limit.

    Each setting declares what loosens it. A group is the settings of one table, such as `[style]`.
    """
    old, new = change.old_config, change.new_config
    for group in {**old.inputs.groups, **new.inputs.groups}:
        is_on_both_sides = old.inputs.has(group) and new.inputs.has(group)
        # For most groups, a removed table is reported through the files that are no longer checked.
        if is_on_both_sides or group.is_compared_when_off:
            yield from old.inputs.of(group).weakenings(new.inputs.of(group))
    for group in new.policies:
        yield from old.policy(group).weakenings(new.policy(group))
    for feature in change.before.scope.features:
        yield from feature.weakenings(old, new)


def _files_no_longer_checked(change: Change) -> Iterator[Weakening]:
    """Give a weakening for each check that a new configuration turns off for existing files.

    An example is "src/a.py and 3 other files are no longer scanned for citations". A role is a
    check that applies to a file.
    """
    before, after = change.before, change.after
    if before.scope.key == after.scope.key:
        return
    # For each role, the configuration key that gives it to files, and its words for the message.
    key_and_purpose: dict[str, tuple[str, str]] = {}
    for feature in before.scope.features:
        key_and_purpose.update(feature.role_descriptions(before.inputs))
    key_and_purpose.update(_GUARDS)

    files_by_role = _files_by_lost_role(change, list(key_and_purpose))
    for role, files in files_by_role.items():
        key, purpose = key_and_purpose[role]
        who = f"{files[0]} is"
        if len(files) > 1:
            who = f"{files[0]} and {plural(len(files) - 1, 'other file')} are"
        yield Weakening((key,), f"{who} no longer {purpose}")

    # Emptying a list of paths is reported even if it matched no file so far.
    for role, list_key in _LISTS_OF_ROLES.items():
        is_emptied = before.inputs.paths_under(list_key) and not after.inputs.paths_under(list_key)
        if is_emptied and role not in files_by_role:
            key, purpose = key_and_purpose[role]
            yield Weakening((key,), f"no file is {purpose} any more")


def _files_by_lost_role(change: Change, roles: list[str]) -> dict[str, list[str]]:
    """Group the files that still exist after a change by the role (the check) that they lost.

    A file that lost several of `roles` is listed only under the first, so it is reported once.
    """
    before, after = change.before, change.after
    files = defaultdict(list)
    for old_path in sorted(before.snapshot.walk()):
        if not before.roles(old_path):
            continue
        new_path = change.new_path(old_path)
        if after.snapshot.is_file(new_path):
            lost = before.roles(old_path) - after.roles(new_path)
            if lost_in_order := [role for role in roles if role in lost]:
                files[lost_in_order[0]].append(after.show(new_path))
    return files
