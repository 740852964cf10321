"""Which docs are audited as digests."""

from collections.abc import Iterator

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model.facts import DocOptions
from mnemo.core.model.roles import Role, Roles
from mnemo.features.digests.settings import Digests


class DigestsPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        self._digests = Patterns(scope.inputs.of(Digests).paths)

    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Mark each doc under `digests.paths` to be checked as a session digest."""
        if is_doc_format and self._digests.matches(path):
            roles.add(Role.DIGEST)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.DIGEST in roles:
            yield Guard("audited as a digest", ("digests",))

    def options_for_roles(self, roles: Roles, options: DocOptions) -> DocOptions:
        """Have a digest's front matter parsed, since its rules read the fields there."""
        if Role.DIGEST in roles:
            return options._replace(front_matter=True)
        return options
