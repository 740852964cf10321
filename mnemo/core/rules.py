"""The decorators that say when a rule runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from mnemo.core.config.schema import Config
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Kind, Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.snapshot.repository import Repository

StateRule = Callable[[Workspace, str], Iterable[Problem]]
ConfigRule = Callable[[Workspace, Config], Iterable[Problem]]
ChangeRule = Callable[[Change], Iterable[Problem]]

AuditRule = Callable[[Change, Repository], Iterable[Problem]]

FILE_RULES: list[tuple[str, StateRule]] = []
NAME_RULES: defaultdict[str, list[tuple[str, StateRule]]] = defaultdict(list)
CONFIG_RULES: list[ConfigRule] = []
CHANGE_RULES: list[ChangeRule] = []
AUDIT_RULES: list[AuditRule] = []

# The `kind` of a problem that only says what an unreadable `target` kept from being checked.
UNVERIFIED = "unverified"


def each_file(role: str) -> Callable[[StateRule], StateRule]:
    """Run the rule with the path of each file that has `role`."""

    def register(rule: StateRule) -> StateRule:
        FILE_RULES.append((role, rule))
        return rule

    return register


def each_name(kind: Kind[Any], role: str) -> Callable[[StateRule], StateRule]:
    """Run the rule with each name of `kind`, as defined by files that have `role`."""

    def register(rule: StateRule) -> StateRule:
        NAME_RULES[kind.name].append((role, rule))
        return rule

    return register


def on_config(rule: ConfigRule) -> ConfigRule:
    CONFIG_RULES.append(rule)
    return rule


def on_change(rule: ChangeRule) -> ChangeRule:
    CHANGE_RULES.append(rule)
    return rule


def on_audit(rule: AuditRule) -> AuditRule:
    """Run the rule, which may read git's history, only when every finding is asked for."""
    AUDIT_RULES.append(rule)
    return rule


def unverified(workspace: Workspace, place: Place, subject: str, target: str) -> Problem:
    """A reference into an unreadable file is neither broken nor good."""
    return Problem(
        "unreadable",
        place,
        subject,
        f"`{subject}` cannot be checked, because {workspace.show(target)} is unreadable",
        "run `mnemo validate-workspace` for the cause, and repair that file",
        kind=UNVERIFIED,
        target=target,
    )


def field_place(workspace: Workspace, path: str, key: str) -> Place:
    """Where a front matter key stands, or else the file as a whole."""
    field = workspace.front(path).field(key)
    return Place(path, field.start, field.end) if field else Place(path)
