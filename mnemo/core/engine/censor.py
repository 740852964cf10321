"""Keeping words that a workspace has withdrawn out of what mnemo quotes."""

from collections.abc import Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Finding


class Censor:
    """This one lets everything through."""

    def from_text(self, shown_path: str, text: str) -> str:
        """Give a text from the file at `shown_path` as it may be shown."""
        return text

    def from_findings(self, findings: Sequence[Finding]) -> list[Finding]:
        return list(findings)


def censor_for(*workspaces: Workspace) -> Censor:
    """Give a censor for the words that any of these trees has withdrawn."""
    for workspace in workspaces:
        for feature in workspace.scope.features:
            if censor := feature.censor(workspaces):
                return censor
    return Censor()
