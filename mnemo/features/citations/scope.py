"""Which files are scanned as source code, and which docs may list code as theirs."""

from collections.abc import Iterator

from mnemo.core.config.patterns import Patterns
from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model.facts import SourceOptions
from mnemo.core.model.roles import DOC_ROLES, Role, Roles
from mnemo.features.citations.settings import CodeRefs


class CitationsPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._settings = scope.inputs.of(CodeRefs)
        self._code = Patterns(self._settings.paths)

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Have the `Implementations:` lists checked in each doc whose sections can be cited."""
        if Role.SECTIONS in roles or path == self._scope.inputs.files.default_doc:
            roles.add(Role.BINDINGS)

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Mark a file in `code_refs.paths` as source code, whose comments are scanned.

        Docs and mnemo's own configuration are never source code.
        """
        if roles & DOC_ROLES or not self._code.matches(path) or path.endswith(CONFIG_NAMES):
            return
        roles.add(Role.CODE)
        if self._scope.inputs.has_table("decisions"):
            roles.add(Role.CITES_DECISIONS)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.CODE not in roles:
            return
        yield Guard("scanned for citations", ("code_refs",), is_broad=True)
        if not self._settings.comment_only:
            yield Guard("scanned outside comments", ("comment_only",))
        if self._scope.inputs.files.default_doc:
            yield Guard("checked against a `default_doc`", ("[workspace]",))

    def options_for_source(self, roles: Roles, options: SourceOptions) -> SourceOptions:
        """Have the inventory's ids sought too and, without `comment_only`, all text scanned."""
        if self._settings.cites_inventory:
            from mnemo.features.citations.inventory import with_inventory_scanners

            options = options._replace(
                syntax=with_inventory_scanners(options.syntax, self._settings)
            )
        if self._settings.comment_only:
            return options
        return options._replace(comment_only=False)
