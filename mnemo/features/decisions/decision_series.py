"""Decisions as the built-in series: the ways in which they differ from a `[[series]]`."""

import re
import shlex
from collections.abc import Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import REMOVED, Status
from mnemo.core.model.findings import Place
from mnemo.core.model.roles import Role
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.naming import decision_name, is_date
from mnemo.features.decisions.scope import decision_key
from mnemo.features.decisions.series import Claim, Series
from mnemo.features.decisions.settings import Decisions
from mnemo.features.decisions.standing import IdStatus
from mnemo.features.links.locating import locate
from mnemo.formats import DOC_SUFFIX

# The `.ko` of `0002-gas.ko.md`, or the `.pt-BR` of `0002-gas.pt-BR.md`.
_LANGUAGE_SUFFIX = rf"\.[a-z]{{2}}(?:[-_][A-Za-z]{{2,4}})?(?={DOC_SUFFIX}\Z)"


class DecisionSeries(Series):
    """Each decision is a file whose name has its number. Its key is that number: `7`."""

    names = DECISIONS
    has_translations = True
    follows_succession = True
    has_file_per_id = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.scope.code_syntax.decision_prefix)

    def key(self, cited_id: str) -> str:
        """Give the id unchanged: the scanner has already reduced `ADR-0007` to its key, `7`."""
        return cited_id

    def show(self, cited_id: str) -> str:
        """Give `ADR-0007` for `7`, padded as the decision's own file is."""
        return decision_name(self.workspace, cited_id)

    def defining_paths(self) -> Sequence[str]:
        return self.workspace.inputs.of(Decisions).paths

    def claims(self, key: str) -> list[Claim]:
        """Give the files that have this number, so that duplicates can be reported.

        A decision and its translations, such as `0002-gas.ko.md`, count as one.
        """
        if is_date(key):
            # Several records may be written on one day.
            return []
        by_untranslated_path = {}
        for file in self.files_defining(key):
            by_untranslated_path[re.sub(_LANGUAGE_SUFFIX, "", file.path)] = file.path
        label = self.show(key)
        return [Claim(label, Place(path)) for path in by_untranslated_path.values()]

    def named_successors(self, path: str, id_status: IdStatus) -> list[str]:
        """Give the numbers that a status names, and then those of the decisions it links to."""
        scope = self.workspace.scope
        numbers = list(id_status.successors)
        for link in id_status.links:
            for target in locate(self.workspace, path, link).targets:
                if Role.DECISION in scope.roles(target.path):
                    numbers.append(decision_key(scope, target.path))
        return numbers

    def links_to_successor(self, path: str, status: Status) -> bool:
        """Tell whether a status has a link that leads somewhere.

        A successor may also be a doc that is no decision, or live outside the repository.
        """
        for link in status.links:
            if "://" in link or not locate(self.workspace, path, link).dangles:
                return True
        return False

    def state_in_words(self, id_status: IdStatus) -> str:
        """Give `superseded`, or else the record's own word, such as `withdrawn`."""
        if id_status.state == REMOVED:
            return id_status.phrase
        return id_status.state

    def undefined_hint(self) -> str:
        return "cite a decision that exists, or `git add` the new one"

    def duplicate_message(self, label: str) -> str:
        return f"more than one decision is {label}"

    def duplicate_hint(self, path: str) -> str:
        argument = shlex.quote(self.workspace.show(path))
        return f"move it to a free number: `mnemo renumber-decision {argument} NUMBER`"

    def missing_successor_cause(self, status: Status) -> str:
        """Give the end of the message `ADR-7 is superseded, but ...`."""
        if status.links:
            return f"`{status.links[0]}` is not another decision"
        if status.successors:
            return f"`{self.prefix}-{status.successors[0]}` is not another decision"
        return "names no successor"

    def id_placeholder(self) -> str:
        return f"{self.prefix}-NUMBER"
