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
from mnemo.prose.living import is_agent_file, is_dated_record

# Attachments that are read as text: `export.csv`, `.env.local`, `id_rsa`.
_TEXT_FILE = re.compile(
    r"(?i).*\.(?:base|csv|env|ini|jsonl?|key|log|pem|ppk|srt|toml|txt|vtt|ya?ml)|\.env\b.*|id_[a-z0-9]+"
)
_PLACEHOLDER_NAMES = (".gitkeep", ".gitignore", ".keep", "readme.md")
# `Archive/`, `_archived/` or `04 Archives/`.
_ARCHIVE_FOLDER = r"(?i)(?:\A|[/ _])archived?s?/"
# The `../` and the `.md` of `../2026-05-04.md`.
_ADDRESS_ENDS = r"\A(?:\.{0,2}/)+|\.md\Z"


def casefold_nfc(text: str) -> str:
    """Return `text` case-folded and in Unicode NFC, which is how Obsidian compares names."""
    # The same result, but faster.
    if text.isascii():
        return text.lower()
    return nfc(text).casefold()


def is_placeholder(path: str) -> bool:
    """Tell whether a file only keeps its folder in git, or explains it."""
    return paths.name(path).lower() in _PLACEHOLDER_NAMES


def _folded_patterns(written: Iterable[str]) -> Patterns:
    """Compile globs in lower case, to match paths that are case-folded too."""
    return Patterns(map(casefold_nfc, written))


def _obsidian_top(vault: Vault, workspace_root: str, snapshot: Snapshot) -> str:
    """Return the folder that Obsidian opens as the vault, which links are resolved within.

    Usually that is `vault.root`. A preset with `links_by_path` keeps to a subfolder of a larger
    vault, so it is the nearest folder with `.obsidian`, or else the workspace's root.
    """
    if not vault.traits.links_by_path or not paths.is_within(vault.root, workspace_root):
        return vault.root
    for folder in (vault.root, *paths.ancestors(vault.root)):
        if snapshot.node(paths.child(folder, ".obsidian")):
            return folder
    return workspace_root


def _subfolder(vault: Vault, top: str) -> str:
    """Return the folder name that may prefix a link, like `ai-knowledge` in `[[ai-knowledge/a]]`.

    It is `vault.subfolder` if set, else the path from Obsidian's folder `top` to the vault's root,
    else the preset's default.
    """
    if vault.subfolder:
        return vault.subfolder
    if vault.root != top:
        return paths.relative(vault.root, top)
    return vault.traits.default_subfolder


class Layout:
    """Tells what a vault's files are. `root` is mnemo's part of it, and `top` the whole."""

    def __init__(self, vault: Vault, workspace_root: str, snapshot: Snapshot) -> None:
        """Prepare the `[vault]` settings for classifying paths, and read Obsidian's own."""
        self.settings = vault
        self.root = vault.root
        self.preset = vault.preset
        self.top = _obsidian_top(vault, workspace_root, snapshot)
        self.subfolder = _subfolder(vault, self.top)
        self.app = read_app_settings(snapshot, self.top)
        self._workspace_root = workspace_root
        self._raw = _folded_patterns(vault.raw)
        # Unlike the other patterns, these start at the repository's top.
        self.source_patterns = [paths.join(vault.root, folder) or "" for folder in vault.sources]
        self._sources = _folded_patterns(self.source_patterns)
        self._forbidden = _folded_patterns(vault.forbidden)
        self._templates = _folded_patterns(vault.templates)
        self._logs = _folded_patterns(vault.logs)
        self._entry_points = _folded_patterns(vault.entry_points)
        self._type_paths: list[tuple[NoteType, Patterns]] = []
        # The fields whose plain values name notes.
        self.note_fields = tuple(vault.traits.note_fields)
        for note_type in vault.types:
            self.note_fields += tuple(field for field, _ in note_type.links)
            if note_type.paths:
                self._type_paths.append((note_type, _folded_patterns(note_type.paths)))

    def path(self, relative: str) -> str:
        """Convert a path relative to the vault's root to one relative to the repository's top."""
        return paths.child(self.root, relative)

    def relative(self, path: str) -> str:
        """Return `path` relative to the vault's root, or "" if it is outside the vault."""
        if not self.root:
            return path
        if path.startswith(self.root + "/"):
            return path[len(self.root) + 1 :]
        return ""

    def is_linkable(self, path: str) -> bool:
        """Return whether Obsidian sees `path`: in the vault, and with no hidden name in it."""
        return paths.is_within(path, self.top) and "/." not in f"/{path[len(self.top) :]}"

    def is_note(self, path: str) -> bool:
        """Return whether `path` is a Markdown file below the vault's root that is not hidden."""
        return path[-3:].lower() == ".md" and bool(self.relative(path)) and self.is_linkable(path)

    def is_discarded(self, path: str) -> bool:
        """Return whether `path` is in Obsidian's trash or among its settings."""
        return self.relative(path).startswith((".trash/", ".obsidian/"))

    def is_raw(self, path: str) -> bool:
        """Return whether `path` is source material, such as a web clip, and not a maintained note.

        That is whatever `vault.raw`, `vault.sources` or `vault.forbidden` matches.
        """
        return self._matches(self._raw, path) or self.is_source(path) or self.is_forbidden(path)

    def is_source(self, path: str) -> bool:
        """Return whether `vault.sources` matches `path`, which may be outside the vault."""
        return bool(self.source_patterns) and self._sources.matches(casefold_nfc(path))

    def is_forbidden(self, path: str) -> bool:
        """Return whether `vault.forbidden` says that `path` must not be committed.

        A placeholder such as `.gitkeep` or a README is allowed even in such a folder.
        """
        return not is_placeholder(path) and self._matches(self._forbidden, path)

    def is_template(self, path: str) -> bool:
        """Return whether mnemo's settings or Obsidian's own make `path` a template."""
        if self._matches(self._templates, path):
            return True
        return any(
            paths.is_within(casefold_nfc(path), casefold_nfc(place)) for place in self.app.templates
        )

    def is_periodic(self, address: str) -> bool:
        """Return whether a link names a daily, weekly or similar note, such as `[[2026-05-04]]`.

        Such a note is created when its day comes, so a link to a missing one is not broken.
        """
        name = re.sub(_ADDRESS_ENDS, "", address)
        return bool(re.fullmatch(self.app.periodic, name, re.IGNORECASE))

    def is_entry_point(self, path: str) -> bool:
        """Return whether `path` is a note that readers start from, which needs no link to it."""
        return self._matches(self._entry_points, path) or self.is_index(path)

    def needs_link(self, path: str) -> bool:
        """Return whether a note is an orphan if nothing links to it.

        Readers start from an entry point, agents find their instructions by name, and a log or a
        dated or archived record is looked up by its date. A hidden folder belongs to a program.
        """
        if "/." in f"/{self.relative(path)}":
            return False
        if self.is_entry_point(path) or self.is_log(path) or self.is_archived(path):
            return False
        return not is_dated_record(self.relative(path)) and not is_agent_file(path)

    @property
    def is_wiki(self) -> bool:
        """Whether the vault has a wiki's index, or its sources and its log."""
        return bool(self.settings.index or (self.settings.sources and self.settings.logs))

    def is_index(self, path: str) -> bool:
        """Return whether `vault.index` names `path` as the page that lists all the others."""
        index = self.settings.index
        return bool(index) and casefold_nfc(self.relative(path)) == casefold_nfc(index)

    def is_archived(self, path: str) -> bool:
        return bool(re.search(_ARCHIVE_FOLDER, self.relative(path)))

    def is_log(self, path: str) -> bool:
        """Return whether `vault.logs` lists `path` as a log, whose dated entries are frozen."""
        return self._matches(self._logs, path)

    def attachment_kind(self, path: str) -> str:
        """Return how `read_attachment` is to parse a non-Markdown file, or "" to skip the file.

        That is `CANVAS`, `BASE` or `TEXT`, except for a JSON file in which Memory Mason lists the
        days that it has merged into the wiki. The parser needs the key of that list, so that is
        returned: "ingested" for `_meta/state.json`.
        """
        relative = self.relative(path)
        if json_key := dict(self.settings.traits.records).get(relative):
            return json_key
        if relative.endswith(".canvas") and self.is_linkable(path):
            return attachment.CANVAS
        if relative.endswith(".base") and self.is_linkable(path):
            return attachment.BASE
        if _TEXT_FILE.fullmatch(paths.name(relative)):
            return attachment.TEXT
        return ""

    def types_of(self, path: str, front: FrontMatter | None) -> list[NoteType]:
        """Return the configured note types, such as "task", whose rules apply to a note.

        They are those that its `type` field names and those whose `paths` match it. If there are
        none, they are the types whose identifying fields (`marks`) it has all of.
        """
        types = self.settings.types
        declared = front.text("type") if front else ""
        own_types = [
            note_type for note_type in types if declared in (note_type.name, *note_type.other_names)
        ]
        for note_type in self._types_by_path(path, front):
            if note_type not in own_types:
                own_types.append(note_type)
        if own_types or front is None:
            return own_types
        return [
            note_type
            for note_type in types
            if note_type.marks and all(map(front.field, note_type.marks))
        ]

    def _types_by_path(self, path: str, front: FrontMatter | None) -> list[NoteType]:
        """Return the note types whose `paths` globs match the note at `path`.

        A glob may be relative to the vault's root or to the workspace's.
        """
        in_vault = casefold_nfc(self.relative(path))
        in_workspace = casefold_nfc(path.removeprefix(f"{self._workspace_root}/"))
        types = []
        for note_type, patterns in self._type_paths:
            if patterns.matches(in_vault) or patterns.matches(in_workspace):
                types.append(note_type)
        if not types:
            return []
        # A folder's index, README or board is not one of its notes.
        if self.is_entry_point(path) or (front and front.field("kanban-plugin")):
            return []
        return types

    def _matches(self, patterns: Patterns, path: str) -> bool:
        """Return whether `path` is in the vault and fits `patterns`, whatever its case."""
        relative = self.relative(path)
        return bool(relative) and patterns.matches(casefold_nfc(relative))
