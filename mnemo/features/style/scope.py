"""Which docs are checked for style, and with which options."""

from collections.abc import Iterator

from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model.roles import Role, Roles
from mnemo.features.style.facts import StyleOptions
from mnemo.features.style.settings import Style


class StylePart(ScopePart):
    def add_doc_roles(self, path: str, roles: set[str], *, is_doc_format: bool) -> None:
        """Have every doc whose links are checked also checked for style."""
        if Role.LINKS in roles:
            roles.add(Role.STYLE)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.STYLE in roles:
            yield Guard("checked for style", ("style",))


def style_options(scope: Scope, path: str) -> StyleOptions:
    """Give the limits, glossary and parser options with which a file's style is checked."""
    style = scope.inputs.of(Style)
    limits = style.paragraph, style.sentence, style.section
    return StyleOptions(style.locale, *limits, style.glossary, scope.doc_options(path))
