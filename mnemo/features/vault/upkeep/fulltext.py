"""Searching the words of notes, with SQLite's full-text index."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.text import nfc

# Each column and its weight in BM25, the weightiest first.
_COLUMNS = {"title": 8.0, "tags": 4.0, "headings": 2.0, "fields": 1.0, "text": 1.0}
_NAMING_FIELDS = ("title", "name", "aliases")
# A character of Japanese, Chinese or Korean.
_CJK_CHARACTER = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


class Matches(NamedTuple):
    """The notes that hold any of a query's terms."""

    # By path, the BM25 score. Higher is better.
    scores: dict[str, float]
    # By path and then by term, the weightiest column that has the term.
    columns: dict[str, dict[str, str]]


def find_matches(workspace: Workspace, notes: list[str], terms: list[str]) -> Matches:
    """Search the notes for any of the terms, in a full-text index that is built in memory.

    Return each matching note's BM25 score and, for each term, the weightiest column that has it.
    """
    phrases = {term: f'"{_segmented(term)}"' for term in terms}
    with closing(sqlite3.connect(":memory:")) as index:
        _fill_index(index, workspace, notes)

        columns: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for term, phrase in phrases.items():
            for column in _COLUMNS:
                for (row,) in index.execute("SELECT rowid FROM notes(?)", [f"{column}: {phrase}"]):
                    columns[notes[row]].setdefault(term, column)

        # SQLite gives the best match the lowest score, hence the minus.
        weights = ", ".join(map(str, _COLUMNS.values()))
        ranking = f"SELECT rowid, -bm25(notes, {weights}) FROM notes(?)"
        rows = index.execute(ranking, [" OR ".join(phrases.values())])
        scores = {notes[row]: score for row, score in rows}
    return Matches(scores, dict(columns))


def _fill_index(index: sqlite3.Connection, workspace: Workspace, notes: list[str]) -> None:
    """Create the full-text table `notes`. A note's rowid is its position in the list."""
    columns = ", ".join(_COLUMNS)
    try:
        index.execute(f"CREATE VIRTUAL TABLE notes USING fts5({columns}, tokenize=porter)")
    except sqlite3.OperationalError:
        hint = "use a Python from python.org"
        raise MnemoError("this Python's SQLite has no FTS5", hint) from None
    insert = f"INSERT INTO notes(rowid, {columns}) VALUES (?, ?, ?, ?, ?, ?)"
    for row, path in enumerate(notes):
        texts = map(_segmented, _column_texts(workspace, path))
        index.execute(insert, (row, *texts))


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
