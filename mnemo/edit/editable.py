"""Which places a repair may edit."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from mnemo.edit.transaction import Draft
from mnemo.extract.formats.source import languages
from mnemo.extract.formats.source.comments import is_in_comment
from mnemo.index.frozen import frozen_in
from mnemo.index.migrations import is_migration
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place
from mnemo.model.refs import Ref
from mnemo.snapshot.tree import underlying

if TYPE_CHECKING:
    from tree_sitter import Node


class Editable:
    def __init__(self, draft: Draft, workspace: Workspace) -> None:
        self._draft, self._workspace = draft, workspace
        self._frozen, self._tree = cache(self._frozen_spans), cache(self._parsed)

    def obstacle(self, path: str, ref: Ref) -> str:
        """Why a reference must stay as it is, or empty if it may change."""
        if self._is_committed_migration(path):
            return "is in a committed migration, whose checksum covers it"
        if ref.comment < 0:
            return ""
        language, root = self._tree(path)
        if root is None:
            return "is in a file whose comments mnemo has no grammar for"
        is_comment = is_in_comment(root, ref.start, language)
        return "" if is_comment else "is not in a comment"

    def is_frozen(self, place: Place) -> bool:
        return any(place.start in span for span in self._frozen(place.path))

    def _is_committed_migration(self, path: str) -> bool:
        """One that was moved by hand is not in HEAD under its name, so its content tells."""
        origin, snapshot = self._draft.origin(path), self._draft.base.snapshot
        if not is_migration(origin):
            return False
        head = underlying(snapshot)
        namesakes = (each for each in self._committed if paths.name(each) == paths.name(origin))
        return any(each == origin or head.read(each) == snapshot.read(origin) for each in namesakes)

    @cached_property
    def _committed(self) -> list[str]:
        return list(filter(is_migration, underlying(self._draft.base.snapshot).walk()))

    def _frozen_spans(self, path: str) -> list[range]:
        entries = (each.entry for each in frozen_in(self._workspace, path, committed=True))
        return [range(entry.start, entry.until) for entry in entries]

    def _parsed(self, path: str) -> tuple[str, "Node | None"]:
        text = self._workspace.text(path)
        language = languages.language_of(path) or languages.language_of_script(text)
        return language, languages.parse(language, text)
