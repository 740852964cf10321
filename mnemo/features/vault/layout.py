"""What each file of a vault is, going by its path and its front matter."""

import re
from collections.abc import Iterable

from mnemo.core.config.patterns import Patterns
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.tree import Snapshot
from mnemo.features.vault import attachment
from mnemo.features.vault.obsidian_settings import read_app_settings
from mnemo.features.vault.settings import NoteType, Vault

# Attachments that are read as text: `export.csv`, `.env.local`, `id_rsa`.
_TEXT_FILE = re.compile(
    r"(?i).*\.(?:base|csv|env|ini|jsonl?|key|log|pem|ppk|srt|toml|txt|vtt|ya?ml)|\.env\b.*|id_[a-z0-9]+"
)
# These keep a folder in git, or explain it, and are none of its content.
_PLACEHOLDER_NAMES = (".gitkeep", ".gitignore", ".keep", "readme.md")
# `Archive/`, `_archived/` or `04 Archives/`.
_ARCHIVE_FOLDER = r"(?i)(?:\A|[/ _])archived?s?/"
# The `../` and the `.md` of `../2026-05-04.md`.
_ADDRESS_ENDS = r"\A(?:\.{0,2}/)+|\.md\Z"


def fold(text: str) -> str:
    """Return `text` in one case and one Unicode form, as Obsidian compares names."""
    if text.isascii():
        return text.lower()
    return nfc(text).casefold()


def _folded_patterns(written: Iterable[str]) -> Patterns:
    return Patterns(map(fold, written))


def _obsidian_top(vault: Vault, workspace_root: str, snapshot: Snapshot) -> str:
    """Return the folder that Obsidian opens as the vault.

    A preset may keep to a subfolder, but its links may lead anywhere in the vault.
    """
    if not vault.traits.links_by_path or not paths.is_within(vault.root, workspace_root):
        return vault.root
    for folder in (vault.root, *paths.ancestors(vault.root)):
        if snapshot.node(paths.child(folder, ".obsidian")):
            return folder
    return workspace_root


def _subfolder(vault: Vault, top: str) -> str:
    """Return the folder that a link by path starts with: as configured, as it is, or the usual."""
    if vault.subfolder:
        return vault.subfolder
    if vault.root != top:
        return paths.relative(vault.root, top)
    return vault.traits.default_subfolder


class Layout:
    """Tells what a vault's files are. `root` is mnemo's part of it, and `top` the whole."""

    def __init__(self, vault: Vault, workspace_root: str, snapshot: Snapshot) -> None:
        self.settings = vault
        self.root = vault.root
        self.preset = vault.preset
        self.top = _obsidian_top(vault, workspace_root, snapshot)
        self.subfolder = _subfolder(vault, self.top)
        self.app = read_app_settings(snapshot, self.top)
        self._workspace_root = workspace_root
        self._raw = _folded_patterns(vault.raw)
        self._forbidden = _folded_patterns(vault.forbidden)
        self._templates = _folded_patterns(vault.templates)
        self._logs = _folded_patterns(vault.logs)
        self._entry_points = _folded_patterns(vault.entry_points)
        self._type_paths: list[tuple[NoteType, Patterns]] = []
        # The fields whose plain values name notes.
        self.note_fields = tuple(vault.traits.note_fields)
        for kind in vault.types:
            self.note_fields += tuple(field for field, _ in kind.links)
            if kind.paths:
                self._type_paths.append((kind, _folded_patterns(kind.paths)))

    def path(self, relative: str) -> str:
        """Return the repository's path for one that starts at the vault's root."""
        return paths.child(self.root, relative)

    def relative(self, path: str) -> str:
        """Return `path` from the vault's root, or "" if it is outside."""
        if not self.root:
            return path
        if path.startswith(self.root + "/"):
            return path[len(self.root) + 1 :]
        return ""

    def is_linkable(self, path: str) -> bool:
        """Return whether Obsidian sees `path`: in the vault, and with no dot before a name."""
        return paths.is_within(path, self.top) and "/." not in f"/{path[len(self.top) :]}"

    def is_note(self, path: str) -> bool:
        return path[-3:].lower() == ".md" and bool(self.relative(path)) and self.is_linkable(path)

    def is_discarded(self, path: str) -> bool:
        """Return whether `path` is in Obsidian's trash or among its settings."""
        return self.relative(path).startswith((".trash/", ".obsidian/"))

    def is_raw(self, path: str) -> bool:
        """Return whether `path` is source material, rather than a note that someone keeps up."""
        return self._matches(self._raw, path) or self.is_forbidden(path)

    def is_forbidden(self, path: str) -> bool:
        """Return whether `path` is one that the vault's settings keep out of git."""
        is_placeholder = paths.name(path).lower() in _PLACEHOLDER_NAMES
        return not is_placeholder and self._matches(self._forbidden, path)

    def is_template(self, path: str) -> bool:
        """Return whether mnemo's settings or Obsidian's own make `path` a template."""
        if self._matches(self._templates, path):
            return True
        return any(paths.is_within(fold(path), fold(place)) for place in self.app.templates)

    def is_periodic(self, address: str) -> bool:
        """Return whether a link names a periodic note, which is written when its time comes."""
        name = re.sub(_ADDRESS_ENDS, "", address)
        return bool(re.fullmatch(self.app.periodic, name, re.IGNORECASE))

    def is_entry_point(self, path: str) -> bool:
        """Return whether `path` is a note that readers start from, which needs no link to it."""
        return self._matches(self._entry_points, path)

    def is_archived(self, path: str) -> bool:
        return bool(re.search(_ARCHIVE_FOLDER, self.relative(path)))

    def is_log(self, path: str) -> bool:
        return self._matches(self._logs, path)

    def attachment_kind(self, path: str) -> str:
        """Return how a file that is not Markdown is read, or "" if it is not read."""
        relative = self.relative(path)
        if table := dict(self.settings.traits.records).get(relative):
            return table
        if relative.endswith(".canvas") and self.is_linkable(path):
            return attachment.CANVAS
        if relative.endswith(".base") and self.is_linkable(path):
            return attachment.BASE
        if _TEXT_FILE.fullmatch(paths.name(relative)):
            return attachment.TEXT
        return ""

    def types_of(self, path: str, front: FrontMatter | None) -> list[NoteType]:
        """Return a note's types, by its `type` field and its path, or else by its other fields."""
        types = self.settings.types
        declared = front.text("type") if front else ""
        own_types = [kind for kind in types if declared in (kind.name, *kind.other_names)]
        for kind in self._types_by_path(path, front):
            if kind not in own_types:
                own_types.append(kind)
        if own_types or front is None:
            return own_types
        return [kind for kind in types if kind.marks and all(map(front.field, kind.marks))]

    def _types_by_path(self, path: str, front: FrontMatter | None) -> list[NoteType]:
        """Return the types whose `paths`, from the vault's root or the workspace's, hold a note."""
        in_vault = fold(self.relative(path))
        in_workspace = fold(path.removeprefix(f"{self._workspace_root}/"))
        types = []
        for kind, patterns in self._type_paths:
            if patterns.matches(in_vault) or patterns.matches(in_workspace):
                types.append(kind)
        if not types:
            return []
        # A folder's index, README or board is not one of its notes.
        if self.is_entry_point(path) or (front and front.field("kanban-plugin")):
            return []
        return types

    def _matches(self, patterns: Patterns, path: str) -> bool:
        """Return whether `path` is in the vault and fits `patterns`, whatever its case."""
        relative = self.relative(path)
        return bool(relative) and patterns.matches(fold(relative))
