"""Keeping what a store has redacted out of the lines that are quoted from it or from its page."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from mnemo.core.engine.censor import Censor
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.findings import Finding
from mnemo.features.store.hidden_words import HiddenWords
from mnemo.features.store.loading import ENTRIES, cached_store
from mnemo.features.store.publishable import COPY
from mnemo.features.store.scope import has_store, store_files


class Redactions(Censor):
    """Hides the words that the store has redacted in any of some workspaces.

    It takes several, since an older copy of the store may lack a redaction.
    """

    def __init__(self, workspaces: Iterable[Workspace]) -> None:
        """Keep the workspaces that have a store, and note which files' text must be censored."""
        self._workspaces = [workspace for workspace in workspaces if has_store(workspace.scope)]
        # The store and its page, by the paths that findings show.
        self._private_paths = set[str]()
        for workspace in self._workspaces:
            files = store_files(workspace.scope)
            self._private_paths.add(workspace.show(files.store))
            self._private_paths.add(workspace.show(files.page))

    @cached_property
    def _words(self) -> HiddenWords | None:
        """Return the words to hide in output, or None if a store that may have some is unreadable.

        A changelog entry keeps its original fields, and is redacted in copies of them such as
        `publishable_decision_summary`. The words to hide are those that only the original has.
        """
        words = HiddenWords()
        for workspace in self._workspaces:
            text = workspace.text(store_files(workspace.scope).store)
            # Only an entry with a publishable copy redacts anything, and parsing is slow.
            if COPY.encode() not in text:
                continue
            try:
                words.add(cached_store(text).get(ENTRIES, {}))
            except UnreadableError:
                return None
        return words

    def from_text(self, shown_path: str, text: str) -> str:
        """Return text quoted from the file `shown_path`, with stars for the redacted words.

        Only the store and its page are censored. If an unreadable store leaves the words unknown,
        nothing is safe to show, and the result is "".
        """
        if shown_path not in self._private_paths:
            return text
        if self._words is None:
            return ""
        return self._words.starred(text)

    def from_findings(self, findings: Sequence[Finding]) -> list[Finding]:
        """Return the findings with stars for the redacted words that they quote."""
        return [self._from_finding(finding) for finding in findings]

    def _from_finding(self, finding: Finding) -> Finding:
        """Return a finding without the redacted words, in every part that quotes its file."""
        if finding.path not in self._private_paths:
            return finding
        subject = (self._words or HiddenWords()).starred(finding.subject)
        related = []
        for note in finding.related:
            related.append(note._replace(message=self.from_text(note.path, note.message)))
        return finding._replace(
            subject=subject,
            message=finding.message.replace(finding.subject, subject),
            related=tuple(related),
            source_line=self.from_text(finding.path, finding.source_line),
        )
