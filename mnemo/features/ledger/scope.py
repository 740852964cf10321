"""Which docs are read for ledger entries, and which for releases."""

from collections.abc import Iterator

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model.facts import DocOptions, Syntax
from mnemo.core.model.roles import Role, Roles
from mnemo.features.ledger.settings import Ledgers


class LedgerPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._is_configured = scope.inputs.configured
        self._settings = scope.inputs.of(Ledgers)
        self._releases = Patterns(self._settings.releases)

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Add to `roles` whether a file is read for changelog entries, and for releases."""
        if Role.LINKS in roles and self._is_configured:
            roles.add(Role.LEDGER)
        # A file that is listed by name counts whatever its suffix, as `NEWS` does.
        if self._releases.names(path) or (is_doc_format and self._releases.matches(path)):
            roles.add(Role.RELEASES)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.RELEASES in roles:
            yield Guard("protected as release notes", ("releases",), is_broad=True)
        if Role.LINKS in roles and Role.LEDGER in roles:
            for title in self._settings.changelog_titles:
                yield Guard(f"read for entries under `{title.casefold()}`", ("changelog_titles",))
        prefix = self._settings.entry_prefix
        if prefix and roles & {Role.LEDGER, Role.CODE}:
            yield Guard(f"read for entries that start with `{prefix}`", ("entry_id_prefix",))

    def syntax(self, syntax: Syntax) -> Syntax:
        return syntax._replace(entry_prefix=self._settings.entry_prefix)

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Set whether a doc is read for releases, and for changelog entries and frozen lists."""
        ledger = options.ledger._replace(releases=Role.RELEASES in roles)
        if Role.LEDGER in roles:
            titles, prefix = self._settings.changelog_titles, self._settings.entry_prefix
            ledger = ledger._replace(titles=titles, prefix=prefix, lists=True)
        # Only comments cite entries.
        return options._replace(ledger=ledger, syntax=options.syntax._replace(entry_prefix=""))
