"""Keeping words that a workspace has withdrawn out of what mnemo quotes."""

from collections.abc import Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Finding


class Censor:
    """Hides redacted words in output. This base class hides nothing, and features override it."""

    def from_text(self, shown_path: str, text: str) -> str:
        """Return text from the file `shown_path` with redacted words hidden: by default, none."""
        return text

    def from_findings(self, findings: Sequence[Finding]) -> list[Finding]:
        """Return the findings with redacted words hidden in them: by default, none."""
        return list(findings)


def censor_for(*workspaces: Workspace) -> Censor:
    """Give a filter that hides, in output, the words that any of these workspaces redacts.

    The first feature that offers one supplies it. Otherwise the filter hides nothing.
    """
    for workspace in workspaces:
        for feature in workspace.scope.features:
            if censor := feature.censor(workspaces):
                return censor
    return Censor()
