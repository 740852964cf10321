"""Keeping what a store has redacted out of the lines that are quoted from it or from its page."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from mnemo.core.engine.censor import Censor
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.errors import UnreadableError
from mnemo.core.model.findings import Finding
from mnemo.features.store.loading import ENTRIES, shared_store
from mnemo.features.store.publishable import COPY, redacted_words, without_words
from mnemo.features.store.scope import has_store, store_files


class Redactions(Censor):
    """Those of any of these workspaces, since an older copy of the store may lack one."""

    def __init__(self, workspaces: Iterable[Workspace]) -> None:
        self._workspaces = [each for each in workspaces if has_store(each.scope)]
        self._files = {
            each.show(path)
            for each in self._workspaces
            for path in (store_files(each.scope).store, store_files(each.scope).page)
        }

    @cached_property
    def _words(self) -> set[str] | None:
        """None if there may be some, in a store that cannot be read."""
        words: set[str] = set()
        for workspace in self._workspaces:
            text = workspace.text(store_files(workspace.scope).store)
            if COPY.encode() in text:
                try:
                    words |= redacted_words(shared_store(text).get(ENTRIES, {}))
                except UnreadableError:
                    return None
        return words

    def from_text(self, shown_path: str, text: str) -> str:
        if shown_path not in self._files:
            return text
        return "" if self._words is None else without_words(text, self._words)

    def from_findings(self, findings: Sequence[Finding]) -> list[Finding]:
        return [self._from_finding(each) if each.path in self._files else each for each in findings]

    def _from_finding(self, finding: Finding) -> Finding:
        subject = without_words(finding.subject, self._words or set())
        return finding._replace(
            subject=subject,
            message=finding.message.replace(finding.subject, subject),
            related=tuple(
                note._replace(message=self.from_text(note.path, note.message))
                for note in finding.related
            ),
            source_line=self.from_text(finding.path, finding.source_line),
        )
