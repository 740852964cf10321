"""Which places a repair may edit."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from mnemo.core.edit.transaction import Draft
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import Ref
from mnemo.core.snapshot.tree import underlying_tree
from mnemo.formats.source import languages
from mnemo.formats.source.comments import is_in_comment
from mnemo.formats.source.migrations import is_migration

if TYPE_CHECKING:
    from tree_sitter import Node


class Editable:
    """Tells whether a repair may change the text at a place."""

    def __init__(self, draft: Draft, workspace: Workspace) -> None:
        self._draft = draft
        self._workspace = workspace
        self._frozen_spans = cache(self._find_frozen_spans)
        self._syntax_tree = cache(self._parse)

    def obstacle(self, path: str, ref: Ref) -> str:
        """Return why a reference must stay as it is, or "" if it may change."""
        if self._is_committed_migration(path):
            return "is in a committed migration, whose checksum covers it"
        is_from_source_comment = ref.comment >= 0
        if not is_from_source_comment:
            return ""
        # A full parse must confirm that it is in a comment, or the repair could change code.
        language, root = self._syntax_tree(path)
        if root is None:
            return "is in a file whose comments mnemo has no grammar for"
        if not is_in_comment(root, ref.start, language):
            return "is not in a comment"
        return ""

    def is_frozen(self, place: Place) -> bool:
        """Tell whether a place is inside a committed entry that may no longer change."""
        return any(place.start in span for span in self._frozen_spans(place.path))

    def _is_committed_migration(self, path: str) -> bool:
        """Tell whether a file is a committed database migration, whose checksum forbids edits.

        One that was moved by hand has another path in HEAD, so its name and content identify it.
        """
        origin = self._draft.path_before_move(path)
        if not is_migration(origin):
            return False
        working_tree = self._draft.base.snapshot
        head = underlying_tree(working_tree)
        for committed in self._committed_migrations:
            if paths.name(committed) != paths.name(origin):
                continue
            if committed == origin or head.read(committed) == working_tree.read(origin):
                return True
        return False

    @cached_property
    def _committed_migrations(self) -> list[str]:
        head = underlying_tree(self._draft.base.snapshot)
        return [path for path in head.walk() if is_migration(path)]

    def _find_frozen_spans(self, path: str) -> list[range]:
        """Return the byte ranges of a file's committed entries that may no longer change."""
        spans = []
        for frozen in frozen_in(self._workspace, path, with_drafts=False):
            spans.append(range(frozen.entry.start, frozen.entry.until))
        return spans

    def _parse(self, path: str) -> tuple[str, "Node | None"]:
        """Return a source file's language and its syntax tree, which is None without a grammar."""
        text = self._workspace.text(path)
        language = languages.language_of(path) or languages.language_of_script(text)
        return language, languages.parse(language, text)
