"""Which files are decisions or define the ids of a series, and which may cite them."""

import re

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.scope import Scope, ScopePart
from mnemo.core.model import paths
from mnemo.core.model.facts import DocOptions, Syntax
from mnemo.core.model.roles import Role, Roles
from mnemo.features.decisions.settings import Decisions, Series


class DecisionsPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._is_on = scope.inputs.has(Decisions)
        self._settings = scope.inputs.of(Decisions)
        self._records = Patterns(self._settings.paths)
        self._series = {row.prefix: Patterns(row.paths) for row in scope.inputs.of(Series).rows}

    def series_of(self, path: str) -> tuple[str, ...]:
        return tuple(prefix for prefix, files in self._series.items() if files.matches(path))

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        if not is_doc_format:
            return
        if self.series_of(path):
            roles.add(Role.SERIES)
        if self._records.matches(path) and number_in_name(path, self._settings.prefix):
            roles.add(Role.DECISION)

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        if self._is_on and roles & {Role.LINKS, Role.DECISION}:
            roles.add(Role.CITES_DECISIONS)

    def syntax(self, syntax: Syntax) -> Syntax:
        prefix = self._settings.prefix if self._is_on else ""
        return syntax._replace(decision_prefix=prefix, series=tuple(self._series))

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        if Role.CITES_DECISIONS not in roles:
            options = options._replace(syntax=options.syntax._replace(decision_prefix=""))
        if Role.DECISION in roles:
            ledger = options.ledger._replace(decision=self._settings.freeze)
            options = options._replace(decision=True, ledger=ledger)
        return options

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        if Role.SERIES in roles:
            return options._replace(defines=self.series_of(path))
        return options


def series_of(scope: Scope, path: str) -> tuple[str, ...]:
    """Give the prefixes of the series whose ids a file may define."""
    part = scope.part(DecisionsPart)
    return part.series_of(path) if part else ()


def decision_number(scope: Scope, path: str) -> str:
    """Give the number in a decision's file name as it is written, or empty if there is none."""
    return number_in_name(path, scope.inputs.of(Decisions).prefix)


def number_in_name(path: str, prefix: str) -> str:
    """Give `0007` for `0007-gas.md` or `ADR-0007.md`, and nothing for `2024-01-31-notes.md`."""
    optional_prefix = rf"(?:(?:{re.escape(prefix)}|adr)[-_ ]?)?"
    no_date = r"(?![0-9]{4}-[0-9]{2}-[0-9]{2})"
    number = r"([0-9]{1,9}[a-z]?)(?:[-_ ]|\.\D)"
    match = re.match(optional_prefix + no_date + number, paths.name(path), re.IGNORECASE)
    return match[1] if match else ""
