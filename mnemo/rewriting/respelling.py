"""Writing one file's repaired references as their places need, and reading them back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mnemo import formats
from mnemo.core.edit.textfile import distinct, with_splices
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import PART, RANGE_SIGN, SETTING, Ref, Splice
from mnemo.core.model.text import nfc
from mnemo.core.snapshot.tree import FILE, Node, Overlay
from mnemo.formats.source.languages import language_of_script
from mnemo.rewriting.quoting import JSON, quoted_in, syntax_of
from mnemo.rewriting.reading_back import structure
from mnemo.rewriting.rst_layout import layout_edits


class Respelling(NamedTuple):
    """The repair of one reference: what it is, what it must read as, and the edits for that."""

    old: Ref
    new: Ref
    splices: Sequence[Splice]


class FileEdits:
    """Turns the repairs of one file into splices, and tells which of them would do harm."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        """Work out the file's syntax, which decides how new text is escaped and verified."""
        self._workspace = workspace
        self._path = path
        self._text = workspace.text(path)
        # A store of sections and ledger entries is JSON, whatever its file is called.
        if path in workspace.scope.record_stores:
            self._is_doc = False
            self._syntax = JSON
        else:
            # A doc that is not checked still has its format's syntax.
            doc_format = workspace.scope.doc_format_of(path) or formats.doc_format(path)
            self._is_doc = bool(doc_format)
            self._syntax = syntax_of(path, doc_format) or language_of_script(self._text)

    def splices(self, repairs: Sequence[Respelling], others: Sequence[Splice] = ()) -> list[Splice]:
        """Return the text edits that make the repairs, escaped for this file's syntax.

        `others` are included without escaping. In reStructuredText, further edits resize the
        tables and title underlines around them.
        """
        splices: list[Splice] = []
        for repair in repairs:
            splices += repair.splices
        if splices:
            splices = quoted_in(self._text, self._syntax, self._is_doc, distinct(splices))
        splices += others
        return splices + layout_edits(self._text, self._syntax, splices)

    def reversing_a_range(self, repairs: Sequence[Respelling]) -> Iterator[Respelling]:
        """Yield the repairs that would make a range of ids run backwards: `§§1–3` into `§§7–3`."""
        repair_of = {repair.old: repair for repair in repairs}
        repaired = {repair.old: repair.new for repair in repairs}
        for first, last in self._id_ranges(repairs):
            new_first = repaired.get(first, first)
            new_last = repaired.get(last, last)
            if _ascends(first, last) and not _ascends(new_first, new_last):
                for ref in (first, last):
                    if ref in repair_of:
                        yield repair_of[ref]

    def _id_ranges(self, repairs: Sequence[Respelling]) -> Iterator[tuple[Ref, Ref]]:
        """Yield the two ends of each range in the file, such as `§§1–3` or `steps 2 to 4`."""
        ids = []
        for ref in self._refs_of(self._workspace, repairs):
            if ref.kind == PART or self._workspace.kind_of(ref).is_id:
                ids.append(ref)
        ids.sort(key=lambda ref: ref.start)
        for first, last in pairwise(ids):
            between = self._text[first.end : last.start].decode()
            if first.kind == last.kind and re.fullmatch(RANGE_SIGN, between):
                yield first, last

    def misread(self, repairs: Sequence[Respelling]) -> list[Respelling]:
        """Try the repairs on a copy of the file, parse it again, and return those that failed.

        One fails if its new reference is not found. All fail if the file's structure changes, as
        when a new `|` splits a table cell.
        """
        new_text = with_splices(self._text, self.splices(repairs))
        if lost := _not_read_back(self._workspace, repairs, self._refs_in(new_text, repairs)):
            return lost
        if self._structure(new_text) != self._structure(self._text):
            return list(repairs)
        return []

    def _structure(self, text: bytes) -> object:
        """Summarise the syntax tree of `text`, to compare it before and after the repairs."""
        return structure(text, self._syntax, self._is_doc)

    def _refs_in(self, text: bytes, repairs: Sequence[Respelling]) -> Sequence[Ref]:
        """Return the references that the file would have if it held `text`."""
        current = self._workspace
        snapshot = Overlay(current.snapshot, {self._path: Node(FILE, content=text)})
        edited = Workspace(snapshot, current.scope, current.loader, current.table)
        return self._refs_of(edited, repairs)

    def _refs_of(self, workspace: Workspace, repairs: Sequence[Respelling]) -> Sequence[Ref]:
        """Return the file's references, with those that only the repaired kinds can read."""
        refs = list(workspace.refs(self._path))
        kinds = {workspace.kind_of(each.old) for each in repairs if each.old.kind != SETTING}
        for kind in kinds:
            refs += kind.unlisted_refs(workspace, self._path)
        return refs


def _not_read_back(
    workspace: Workspace, repairs: Sequence[Respelling], refs: Sequence[Ref]
) -> list[Respelling]:
    """Return the repairs that failed: parsing the edited file did not find their new reference.

    `refs` are all the references that were parsed from the edited file.
    """
    read_count = Counter((ref.kind, nfc(ref.text)) for ref in refs)
    written_count = Counter((repair.new.kind, nfc(repair.new.text)) for repair in repairs)
    qualifiers = {ref.qualifier for ref in refs}
    lost = []
    for repair in repairs:
        new = repair.new
        # Neither a path in a site's settings nor a mention in prose is ever among `refs`.
        if new.kind == SETTING or workspace.kind_of(new).is_mention:
            continue
        spelling = (new.kind, nfc(new.text))
        is_missing = read_count[spelling] < written_count[spelling]
        # The qualifier is the `a.md` of `a.md §3`. If the repair rewrote it, it must be found too.
        renames_doc = any(splice.text == new.qualifier for splice in repair.splices)
        if is_missing or (renames_doc and new.qualifier not in qualifiers):
            lost.append(repair)
    return lost


def _ascends(first: Ref, second: Ref) -> bool:
    """Tell whether two ids are in rising order, by value: `§2` comes before `§10`."""
    return natural_order(first.text) < natural_order(second.text)
