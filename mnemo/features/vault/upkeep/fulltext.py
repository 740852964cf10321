"""Searching the words of notes, with SQLite's full-text index.

The cache keeps the index of one git tree, and a run indexes only the notes that differ from it.
"""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from mnemo.core.index.cache import MAX_BYTES, Cache, code_version, digest
from mnemo.core.index.codec import encode
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.tree import Snapshot, TreeSnapshot, changed_paths, underlying_tree
from mnemo.features.vault.scope import vault_of

# The `type` of a note that records a search. It repeats the query, so it would outrank the answer.
_RECEIPT = "read-receipt"
# Each column and its weight in BM25, the weightiest first.
_COLUMNS = {"title": 8.0, "tags": 4.0, "headings": 2.0, "fields": 1.0, "text": 1.0}
_COLUMN_LIST = ", ".join(_COLUMNS)
# For the rowid and each column.
_ROW_VALUES = "?, ?, ?, ?, ?, ?"
_NAMING_FIELDS = ("title", "name", "aliases")
# A character of Japanese, Chinese or Korean.
_CJK_CHARACTER = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
# A larger index would push the facts that checks need out of the cache.
_MAX_CACHED_BYTES = MAX_BYTES // 4


class Matches(NamedTuple):
    """The notes that hold any of a query's terms."""

    # By path, the BM25 score. Higher is better.
    scores: dict[str, float]
    # By path and then by term, the weightiest column that has the term.
    columns: dict[str, dict[str, str]]


class WordIndex:
    """The words of one snapshot's searched notes, in a database in memory."""

    def __init__(self, database: sqlite3.Connection, snapshot: Snapshot, notes: list[str]) -> None:
        self.database = database
        self.snapshot = snapshot
        # A note's rowid is its position here. A note that has gone leaves "", for the next to take.
        self.notes = notes

    def find(self, terms: list[str]) -> Matches:
        """Search the notes for any of the terms."""
        phrases = {term: f'"{_segmented(term)}"' for term in terms}
        columns: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for term, phrase in phrases.items():
            for column in _COLUMNS:
                rows = self.database.execute("SELECT rowid FROM notes(?)", [f"{column}: {phrase}"])
                for (row,) in rows:
                    columns[self.notes[row]].setdefault(term, column)

        # SQLite gives the best match the lowest score, hence the minus.
        weights = ", ".join(map(str, _COLUMNS.values()))
        ranking = f"SELECT rowid, -bm25(notes, {weights}) FROM notes(?)"
        rows = self.database.execute(ranking, [" OR ".join(phrases.values())])
        scores = {self.notes[row]: score for row, score in rows}
        return Matches(scores, dict(columns))

    def advance(self, workspace: Workspace, snapshot: Snapshot) -> None:
        """Make this the index of `snapshot`, reading its notes as `workspace` would."""
        changed = changed_paths(self.snapshot, snapshot)
        self._remove(_view_of(self.snapshot, workspace), changed)
        self._add(_view_of(snapshot, workspace), changed)
        self.database.commit()
        self.snapshot = snapshot

    def _remove(self, workspace: Workspace, files: list[str]) -> None:
        rows = {path: row for row, path in enumerate(self.notes)}
        indexed = [path for path in files if path in rows]
        workspace.preload(indexed)
        # The table keeps no text, so SQLite must be told again which words the note had.
        delete = f"INSERT INTO notes(notes, rowid, {_COLUMN_LIST}) VALUES ('delete', {_ROW_VALUES})"
        for path in indexed:
            self.database.execute(delete, _row(workspace, path, rows[path]))
            self.notes[rows[path]] = ""

    def _add(self, workspace: Workspace, files: list[str]) -> None:
        workspace.preload(path for path in files if Role.CURATED in workspace.roles(path))
        # SQLite writes its index out whenever a rowid is lower than the last, so they ascend.
        free_rows = iter([row for row, path in enumerate(self.notes) if not path])
        insert = f"INSERT INTO notes(rowid, {_COLUMN_LIST}) VALUES ({_ROW_VALUES})"
        for path in files:
            if not is_searched(workspace, path):
                continue
            row = next(free_rows, len(self.notes))
            if row == len(self.notes):
                self.notes.append("")
            self.notes[row] = path
            self.database.execute(insert, _row(workspace, path, row))


class _KeptIndex:
    """Keeps one index for each vault in the cache: a line of JSON, and then the database."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        # Python has `serialize` only if its SQLite was built with it.
        self._is_usable = cache.enabled and hasattr(sqlite3.Connection, "serialize")

    def load(self, workspace: Workspace, database: sqlite3.Connection) -> WordIndex | None:
        """Fill `database` with the kept index, or return None if none fits this configuration."""
        if not self._is_usable:
            return None
        key = _cache_key(workspace)
        header, _, content = dict(self._cache.facts([key])).get(key, b"").partition(b"\n")
        if not content:
            return None
        made_by, tree, notes = json.loads(header)
        if made_by != _maker(workspace):
            return None
        database.deserialize(content)
        snapshot = underlying_tree(workspace.snapshot)
        if tree != snapshot.tree:
            snapshot = TreeSnapshot(snapshot.objects, tree)
        return WordIndex(database, snapshot, notes)

    def save(self, workspace: Workspace, index: WordIndex) -> None:
        """Keep the index of a git tree, in place of the last."""
        assert isinstance(index.snapshot, TreeSnapshot)
        if not self._is_usable:
            return
        content = index.database.serialize()
        if len(content) <= _MAX_CACHED_BYTES:
            header = encode([_maker(workspace), index.snapshot.tree, index.notes])
            self._cache.add_fact(_cache_key(workspace), header + b"\n" + content)


def _cache_key(workspace: Workspace) -> str:
    return f"words {vault_of(workspace.scope).root!a}"


def _maker(workspace: Workspace) -> str:
    """Hash all that an index depends on besides the notes."""
    return digest(ascii((code_version(), sqlite3.sqlite_version, workspace.scope.key)).encode())


def is_searched(workspace: Workspace, path: str) -> bool:
    """Tell whether a file may be a hit: it is a maintained note, and not a read receipt."""
    if Role.CURATED not in workspace.roles(path):
        return False
    return workspace.front_matter(path).text("type") != _RECEIPT


@contextmanager
def word_index(workspace: Workspace) -> Iterator[WordIndex]:
    """Yield the index of a workspace's notes, uncommitted edits included."""
    index = _committed_index(workspace)
    with closing(index.database):
        index.advance(workspace, workspace.snapshot)
        yield index


def _committed_index(workspace: Workspace) -> WordIndex:
    """Return the index of the git tree under a workspace's edits, and keep it for the next run."""
    tree = underlying_tree(workspace.snapshot)
    kept = workspace.loader.cache_client(_KeptIndex)
    database = sqlite3.connect(":memory:")
    # Git may have collected the kept index's tree since, or a note of it.
    with suppress(MnemoError):
        if index := kept.load(workspace, database):
            if index.snapshot is not tree:
                index.advance(workspace, tree)
                kept.save(workspace, index)
            return index
    database.close()
    index = _empty_index()
    index.advance(workspace, tree)
    kept.save(workspace, index)
    return index


def _empty_index() -> WordIndex:
    database = sqlite3.connect(":memory:")
    try:
        options = "tokenize=porter, content=''"
        database.execute(f"CREATE VIRTUAL TABLE notes USING fts5({_COLUMN_LIST}, {options})")
    except sqlite3.OperationalError:
        database.close()
        hint = "use a Python from python.org"
        raise MnemoError("this Python's SQLite has no FTS5", hint) from None
    return WordIndex(database, TreeSnapshot(None), [])


def _view_of(snapshot: Snapshot, workspace: Workspace) -> Workspace:
    """Return a workspace for reading another snapshot's files. Its index of names is not theirs."""
    if snapshot is workspace.snapshot:
        return workspace
    return Workspace(snapshot, workspace.scope, workspace.loader, workspace.table)


def _row(workspace: Workspace, path: str, rowid: int) -> tuple[int | str, ...]:
    return rowid, *map(_segmented, _column_texts(workspace, path))


def _column_texts(workspace: Workspace, path: str) -> tuple[str, ...]:
    """Return a note's text for each column: its names, tags, headings, other fields and body."""
    front = workspace.front_matter(path)
    note = workspace.note(path)
    names = [paths.stem(path)]
    for key in _NAMING_FIELDS:
        names += front.values(key)
    other_values: list[str] = []
    for field in front.fields:
        if field.key not in _NAMING_FIELDS and field.key != "tags":
            other_values += field.values
    headings = "\n".join(heading.text for heading in note.headings)
    body = workspace.masked_text(path)[front.end :].decode()
    return "\n".join(names), " ".join(note.tags), headings, "\n".join(other_values), body


def _segmented(text: str) -> str:
    """Return the text as SQLite can take it, with a space around each CJK character.

    Those scripts put no space between words, so each character is made a word.
    """
    text = text.encode(errors="replace").decode().replace("\0", " ")
    if text.isascii():
        return text
    return re.sub(_CJK_CHARACTER, r" \g<0> ", nfc(text))
