"""Which files describe the code as it is today, and so are read for their mentions."""

from collections.abc import Iterator
from typing import Any

from mnemo.core.config.patterns import Patterns
from mnemo.core.config.schema import CONFIG_NAMES
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Guard, Scope, ScopePart
from mnemo.core.model.facts import DocOptions, SourceOptions, WordFinder
from mnemo.core.model.roles import Role, Roles
from mnemo.features.links.scope import site_of
from mnemo.features.mentions.extractors import WORDS, find_words
from mnemo.features.mentions.settings import MentionPaths
from mnemo.prose.living import is_historical_file, is_surely_historical, mention_language

# Records of the past name what was there then.
_PAST_ROLES = {Role.DECISION, Role.RELEASES, Role.DIGEST}


class MentionsPart(ScopePart):
    def __init__(self, scope: Scope) -> None:
        settings = scope.inputs.of(MentionPaths)
        self._scope = scope
        covered = [scope.inputs.root] if settings.paths is None else settings.paths
        self._covered = Patterns(covered)
        self._history = Patterns(settings.history)

    def may_mention(self, path: str) -> bool:
        """Tell whether `[mentions]` covers a path, whatever kind of file is there."""
        is_left_out = self._history.matches(path) or self._scope.is_excluded(path)
        return self._covered.matches(path) and not is_left_out

    def adjust_roles(self, path: str, roles: set[str]) -> None:
        """Have a file's mentions checked if it describes the present, and not the past."""
        if not self.may_mention(path) or roles & _PAST_ROLES or path.endswith(CONFIG_NAMES):
            return
        language = mention_language(path)
        if not language:
            return
        shown = self._scope.show(path)
        if self.is_named_outright(path) or not is_historical_file(shown, language):
            roles.add(Role.MENTIONS)
        elif not is_surely_historical(shown, language) and site_of(self._scope, path):
            # Its mentions count if the site's navigation lists it, which `standing.py` tells.
            roles.add(Role.MENTIONS)

    def is_named_outright(self, path: str) -> bool:
        """Tell whether the settings list a file, which is then read whatever its name suggests."""
        return self._covered.names(path)

    def guards(self, path: str, roles: Roles) -> Iterator[Guard]:
        if Role.MENTIONS in roles:
            yield Guard("checked for stale mentions", ("mentions",))

    def extractor(self, path: str, roles: Roles) -> Extractor[Any] | None:
        """Give the reader that indexes the mentions of a file that is neither a doc nor code."""
        if Role.MENTIONS in roles:
            return WORDS
        return None

    def options_for_doc(self, path: str, roles: Roles, options: DocOptions) -> DocOptions:
        """Have the parse of a doc also collect the names that it may mention, for the index."""
        if Role.MENTIONS in roles:
            return options._replace(words=WordFinder(find_words, mention_language(path)))
        return options

    def options_for_source(self, roles: Roles, options: SourceOptions) -> SourceOptions:
        """Have the parse of a source file also collect the names that it may mention."""
        if Role.MENTIONS in roles:
            return options._replace(words=WordFinder(find_words, options.language))
        return options
