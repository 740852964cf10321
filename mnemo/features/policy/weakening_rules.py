"""Changes to the configuration that make the gate ask less."""

from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.config.loosening import Weakening
from mnemo.core.config.schema import Config
from mnemo.core.index.change import Change
from mnemo.core.model import catalog
from mnemo.core.model.findings import Problem, stricter
from mnemo.core.model.wording import REVIEW, shorten
from mnemo.core.rules import on_change
from mnemo.features.ledger.settings import Amendments

ONCE_COMMITTED = f"{REVIEW}; this takes full effect once it is committed"

# The table that each family of rules needs. To add it with a mild severity lowers nothing.
_FAMILY_TABLES = {
    "code": "code_refs",
    "digests": "digests",
    "mentions": "mentions",
    "style": "style",
    "vaults": "vault",
}


@on_change
def policy_weakened(change: Change) -> Iterator[Problem]:
    """Report a configuration that is deleted, lowers a severity or loosens a limit."""
    old, new = change.old_config, change.new_config
    if old.is_stand_in:
        message = "the earlier configuration is invalid, so what this one drops cannot be told"
        yield Problem("policy-weakened", new.place(), "configuration", message, REVIEW)
    if not old.inputs.configured or (old.source == new.source and old.inputs == new.inputs):
        return
    if not new.inputs.configured:
        message = "the configuration is deleted, so only links are checked from now on"
        yield Problem("policy-weakened", old.place(), "configuration", message, ONCE_COMMITTED)
        return
    weakenings = [*_lowered_severities(old, new), *_loosened_settings(old, new)]
    # Each has the words, such as a key's name, by which to find its place in the configuration.
    for words_to_locate, message in dict.fromkeys(weakenings):
        place, subject = new.place(*words_to_locate), " ".join(words_to_locate)
        yield Problem("policy-weakened", place, subject, message, ONCE_COMMITTED, parts=(message,))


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


def _loosened_settings(old: Config, new: Config) -> Iterator[Weakening]:
    """Give a weakening for each setting whose new value asks less, such as a raised limit.

    Each setting declares what loosens it. A group is the settings of one table, such as `[style]`.
    """
    for group in old.inputs.groups:
        # A removed table is reported through the files that are no longer checked.
        if new.inputs.has(group):
            yield from old.inputs.of(group).weakenings(new.inputs.of(group))
