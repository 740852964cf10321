"""Which files are decisions or define the ids of a series, and which may cite them."""

import re
from collections.abc import Iterator

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model import paths
from mnemo.core.model.facts import DocOptions, Syntax
from mnemo.core.model.roles import Role, Roles
from mnemo.features.decisions.settings import Decisions, SeriesSettings


class DecisionsPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._is_on = scope.inputs.has(Decisions)
        self._settings = scope.inputs.of(Decisions)
        self._records = Patterns(self._settings.paths)
        rows = scope.inputs.of(SeriesSettings).rows
        self._files_by_prefix = {row.prefix: Patterns(row.paths) for row in rows}

    def prefixes_defined_in(self, path: str) -> tuple[str, ...]:
        """Give the prefixes of the series whose ids a file may define."""
        prefixes = []
        for prefix, files in self._files_by_prefix.items():
            if files.matches(path):
                prefixes.append(prefix)
        return tuple(prefixes)

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Add to `roles` whether a doc defines ids of a series, and whether it is a decision."""
        if not is_doc_format:
            return
        if self.prefixes_defined_in(path):
            roles.add(Role.SERIES)
        if self._records.matches(path) and number_in_name(path, self._settings.prefix):
            roles.add(Role.DECISION)

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Have citations of decisions checked in every doc, if `[decisions]` is configured."""
        if self._is_on and roles & {Role.LINKS, Role.DECISION}:
            roles.add(Role.CITES_DECISIONS)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.DECISION in roles:
            yield Guard("read as a decision", ("decisions",))
            if self._settings.freeze:
                yield Guard("frozen once accepted", ("[decisions]",))
        if Role.CITES_DECISIONS in roles:
            yield Guard(f"checked for `{self._settings.prefix}` numbers", ("[decisions]", "prefix"))
        if Role.SERIES in roles:
            for prefix in self.prefixes_defined_in(path):
                yield Guard(f"read for the `{prefix}` ids defined there", ("[[series]]",))
        if roles & {Role.LINKS, Role.CODE}:
            for prefix in self._files_by_prefix:
                yield Guard(f"checked for `{prefix}` ids", ("[[series]]",))

    def syntax(self, syntax: Syntax) -> Syntax:
        """Add the configured prefixes, such as `ADR` and `REQ`, to what texts are scanned for."""
        from mnemo.features.decisions.scanning import with_id_scanners

        if self._is_on:
            syntax = syntax._replace(decision_prefix=self._settings.prefix)
        return with_id_scanners(syntax._replace(series=tuple(self._files_by_prefix)))

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Adjust what is extracted from a doc with these roles.

        Citations such as `ADR-7` are sought only where they are checked. A decision record also has
        its status read and, with `decisions.freeze`, its whole text, as one ledger entry that may
        not change once the decision is accepted.
        """
        from mnemo.features.decisions.scanning import without_decisions

        if Role.CITES_DECISIONS not in roles:
            options = options._replace(syntax=without_decisions(options.syntax))
        if Role.DECISION in roles:
            ledger = options.ledger._replace(is_frozen_whole=self._settings.freeze)
            options = options._replace(decision=True, ledger=ledger)
        return options

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        """Have a doc that defines a series read for the ids with that series' prefix."""
        if Role.SERIES in roles:
            return options._replace(defines=self.prefixes_defined_in(path))
        return options


def prefixes_defined_in(scope: Scope, path: str) -> tuple[str, ...]:
    """Give the prefixes of the series whose ids a file may define."""
    part = scope.part(DecisionsPart)
    if part is None:
        return ()
    return part.prefixes_defined_in(path)


def decision_number(scope: Scope, path: str) -> str:
    """Give the number in a decision's file name as it is written, or empty if there is none."""
    return number_in_name(path, scope.inputs.of(Decisions).prefix)


def decision_key(scope: Scope, path: str) -> str:
    """Give the number by which the decision in a file is looked up: `7` for `0007-gas.md`."""
    from mnemo.prose.references import decision_id

    return decision_id(decision_number(scope, path))


def decision_label(scope: Scope, path: str) -> str:
    """Give the id by which messages name the decision in a file: `ADR-0007` for `0007-gas.md`."""
    return f"{scope.code_syntax.decision_prefix}-{decision_number(scope, path)}"


def number_in_name(path: str, prefix: str) -> str:
    """Give `0007` for `0007-gas.md` or `ADR-0007.md`, and nothing for `2024-01-31-notes.md`."""
    optional_prefix = rf"(?:(?:{re.escape(prefix)}|adr)[-_ ]?)?"
    no_date = r"(?![0-9]{4}-[0-9]{2}-[0-9]{2})"
    number = r"([0-9]{1,9}[a-z]?)(?:[-_ ]|\.\D)"
    match = re.match(optional_prefix + no_date + number, paths.name(path), re.IGNORECASE)
    return match[1] if match else ""
