"""Which docs are read for their sections and their `§` references."""

from collections.abc import Iterator

from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model.facts import DocOptions, Syntax
from mnemo.core.model.roles import Role, Roles
from mnemo.features.sections.settings import Sections


class SectionsPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._files = scope.inputs.files
        self._settings = scope.inputs.of(Sections)

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Check `§` in every doc whose links are checked, if `workspace.docs` is set."""
        if Role.LINKS in roles and self._files.docs is not None:
            roles.add(Role.SECTIONS)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.SECTIONS in roles:
            yield Guard("checked for § references", ("docs",))

    def syntax(self, syntax: Syntax) -> Syntax:
        return syntax._replace(
            sections=True,
            external_prefixes=self._settings.external_prefixes,
            are_signs_checked=self._files.docs is not None,
        )

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Have a doc's `§` references and its sections read only if they are checked."""
        is_read = Role.SECTIONS in roles
        return options._replace(syntax=options.syntax._replace(sections=is_read), outline=is_read)

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        """Have the default doc's sections always read, since other files cite them."""
        if path == self._files.default_doc:
            return options._replace(outline=True)
        return options
