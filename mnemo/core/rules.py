"""Declaring a rule. Its decorator says when it runs, and the engine finds it in its module."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from mnemo.core.config.schema import Config
from mnemo.core.index.change import Change
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import NameKind, Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.snapshot.repository import Repository

# Takes the path of a file, or a name.
Check = Callable[[Workspace, str], Iterable[Problem]]

# The `kind` of a problem that only says what an unreadable `target` kept from being checked.
UNVERIFIED = "unverified"


class FileRule(NamedTuple):
    role: str
    check: Check


class NameRule(NamedTuple):
    kind: str
    role: str
    check: Check


class ConfigRule(NamedTuple):
    check: Callable[[Workspace, Config], Iterable[Problem]]


class ChangeRule(NamedTuple):
    check: Callable[[Change], Iterable[Problem]]


class AuditRule(NamedTuple):
    check: Callable[[Change, Repository], Iterable[Problem]]


def each_file(role: str) -> Callable[[Check], FileRule]:
    """Return a decorator for a rule that is run with the path of each file that has `role`."""
    return lambda check: FileRule(role, check)


def each_name(kind: NameKind[Any], role: str) -> Callable[[Check], NameRule]:
    """Return a decorator for a rule that is run with each name of `kind`, such as an entry id.

    Its problems are attributed to `role`, the role of the files that define such names.
    """
    return lambda check: NameRule(kind.name, role, check)


def on_config(check: Callable[[Workspace, Config], Iterable[Problem]]) -> ConfigRule:
    """Declare `check` as a rule that runs once, with the workspace and its configuration."""
    return ConfigRule(check)


def on_change(check: Callable[[Change], Iterable[Problem]]) -> ChangeRule:
    """Declare `check` as a rule that runs once per change, to compare before with after."""
    return ChangeRule(check)


def on_audit(check: Callable[[Change, Repository], Iterable[Problem]]) -> AuditRule:
    """Declare `check` as a rule that may read git's history, and so runs only in a full audit."""
    return AuditRule(check)


class Rules:
    """The rules in some modules, by when they run."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        """Collect the rules that the modules declare with decorators such as `@each_file`."""
        self.each_file: list[FileRule] = []
        # By the name of their kind.
        self.each_name: defaultdict[str, list[NameRule]] = defaultdict(list)
        self.on_config: list[ConfigRule] = []
        self.on_change: list[ChangeRule] = []
        self.on_audit: list[AuditRule] = []
        for module in modules:
            for value in vars(module).values():
                self._add_if_rule(value)

    def _add_if_rule(self, value: object) -> None:
        """Add a module's global to the list for its type of rule, or ignore it if it is no rule.

        Decorators such as `@each_file` wrap a check function in one of these types. The engine runs
        each list at its own time: per file, per name, per configuration, change or audit.
        """
        match value:
            case FileRule():
                self.each_file.append(value)
            case NameRule():
                self.each_name[value.kind].append(value)
            case ConfigRule():
                self.on_config.append(value)
            case ChangeRule():
                self.on_change.append(value)
            case AuditRule():
                self.on_audit.append(value)


def rules_for(*scopes: Scope) -> Rules:
    """Give the rules of the features that any of these scopes uses."""
    modules: dict[ModuleType, None] = {}
    for scope in scopes:
        for feature in scope.features:
            modules.update(dict.fromkeys(feature.rules(scope)))
    return _rules_in(tuple(modules))


@cache
def _rules_in(modules: tuple[ModuleType, ...]) -> Rules:
    """Collect the rules that these modules declare, scanning each set of modules only once."""
    return Rules(modules)


def unverified(workspace: Workspace, place: Place, subject: str, target: str) -> Problem:
    """Give the problem for a reference into an unreadable file: it is neither broken nor good."""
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
    """Give where a key of a doc's front matter stands, or else the file as a whole."""
    field = workspace.front_matter(path).field(key)
    if field is None:
        return Place(path)
    return Place(path, field.start, field.end)
