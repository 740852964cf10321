"""What each file of a vault is, going by its path and its front matter."""

import re
from collections.abc import Iterable

from mnemo.config.patterns import Patterns
from mnemo.config.schema import NoteType, Vault
from mnemo.extract.facts import FrontMatter
from mnemo.extract.formats.obsidian import attachment
from mnemo.index.obsidian_settings import read_app_settings
from mnemo.model import paths
from mnemo.model.text import nfc
from mnemo.snapshot.tree import Snapshot

_TEXT_FILE = re.compile(
    r"(?i).*\.(?:base|csv|env|ini|jsonl?|key|log|pem|ppk|srt|toml|txt|vtt|ya?ml)|\.env\b.*|id_[a-z0-9]+"
)


def fold(text: str) -> str:
    return text.lower() if text.isascii() else nfc(text).casefold()


def _patterns(written: Iterable[str]) -> Patterns:
    return Patterns(map(fold, written))


class Layout:
    def __init__(self, vault: Vault, workspace_root: str, snapshot: Snapshot) -> None:
        self.settings, self.root, self.preset = vault, vault.root, vault.preset
        # A preset may keep to a subfolder, but its links may lead anywhere in the vault.
        self.top = vault.root
        if vault.links_by_path and paths.is_within(vault.root, workspace_root):
            folders = (vault.root, *paths.ancestors(vault.root))
            marked = (each for each in folders if snapshot.node(paths.child(each, ".obsidian")))
            self.top = next(marked, workspace_root)
        inner = paths.relative(vault.root, self.top) if vault.root != self.top else ""
        self.subfolder = vault.subfolder or inner or vault.default_subfolder
        self._workspace_root = workspace_root
        self.app = read_app_settings(snapshot, self.top)
        self._raw, self._forbidden = _patterns(vault.raw), _patterns(vault.forbidden)
        self._templates, self._logs = _patterns(vault.templates), _patterns(vault.logs)
        # The fields whose plain values name notes.
        typed = (field for kind in vault.types for field, _ in kind.links)
        self.note_fields = (*vault.note_fields, *typed)
        self._entry_points = _patterns(vault.entry_points)
        self._type_paths = [(kind, _patterns(kind.paths)) for kind in vault.types if kind.paths]

    def path(self, relative: str) -> str:
        return paths.child(self.root, relative)

    def relative(self, path: str) -> str:
        """`path` from the vault's root, or empty if it is outside."""
        if not self.root:
            return path
        return path[len(self.root) + 1 :] if path.startswith(self.root + "/") else ""

    def is_linkable(self, path: str) -> bool:
        """Obsidian sees nothing whose name, or whose folder's name, starts with a dot."""
        return paths.is_within(path, self.top) and "/." not in f"/{path[len(self.top) :]}"

    def is_note(self, path: str) -> bool:
        return path[-3:].lower() == ".md" and bool(self.relative(path)) and self.is_linkable(path)

    def is_discarded(self, path: str) -> bool:
        return self.relative(path).startswith((".trash/", ".obsidian/"))

    def is_raw(self, path: str) -> bool:
        return self._is(self._raw, path) or self.is_forbidden(path)

    def is_forbidden(self, path: str) -> bool:
        is_signpost = paths.name(path).lower() in (".gitkeep", ".gitignore", ".keep", "readme.md")
        return self._is(self._forbidden, path) and not is_signpost

    def is_template(self, path: str) -> bool:
        named = (paths.is_within(fold(path), fold(each)) for each in self.app.templates)
        return self._is(self._templates, path) or any(named)

    def is_periodic(self, address: str) -> bool:
        """Whether it names a daily or periodic note, which is written when its time comes."""
        name = re.sub(r"\A(?:\.{0,2}/)+|\.md\Z", "", address)
        return bool(re.fullmatch(self.app.periodic, name, re.IGNORECASE))

    def is_entry_point(self, path: str) -> bool:
        return self._is(self._entry_points, path)

    def is_archived(self, path: str) -> bool:
        return bool(re.search(r"(?i)(?:\A|[/ _])archived?s?/", self.relative(path)))

    def is_log(self, path: str) -> bool:
        return self._is(self._logs, path)

    def attachment_kind(self, path: str) -> str:
        """How a file that is not Markdown is read, or empty if it is not."""
        relative = self.relative(path)
        if table := dict(self.settings.records).get(relative):
            return table
        if relative.endswith((".canvas", ".base")) and self.is_linkable(path):
            return attachment.CANVAS if relative.endswith(".canvas") else attachment.BASE
        return attachment.TEXT if _TEXT_FILE.fullmatch(paths.name(relative)) else ""

    def types_of(self, path: str, front: FrontMatter | None) -> list[NoteType]:
        types, declared = self.settings.types, front.text("type") if front else ""
        found = [kind for kind in types if declared in (kind.name, *kind.other_names)]
        spellings = fold(self.relative(path)), fold(path.removeprefix(f"{self._workspace_root}/"))
        found += (
            kind
            for kind, patterns in self._type_paths
            if kind not in found
            and any(map(patterns.matches, spellings))
            # A folder's index, README or board is not one of its notes.
            and not self.is_entry_point(path)
            and not (front and front.field("kanban-plugin"))
        )
        if found or front is None:
            return found
        return [kind for kind in types if kind.marks and all(map(front.field, kind.marks))]

    def _is(self, patterns: Patterns, path: str) -> bool:
        relative = self.relative(path)
        return bool(relative) and patterns.matches(fold(relative))
