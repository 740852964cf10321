"""Writing one file's repaired references as their places need, and reading them back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mnemo.edit.quoting import quoted_in, syntax_of
from mnemo.edit.reading_back import structure
from mnemo.edit.rst_layout import refitted
from mnemo.edit.textfile import applied
from mnemo.extract import formats
from mnemo.extract.formats.source.languages import language_of_script
from mnemo.extract.scanners.references import natural_order
from mnemo.index.workspace import Workspace
from mnemo.model.refs import MENTIONS, SETTING, Ref, Splice
from mnemo.model.text import nfc
from mnemo.refs.kind import kind_named
from mnemo.snapshot.tree import FILE, Node, Overlay

_RANGE_SIGN = r" ?(?:--?|[–—]|\.\.|through) ?"


class Respelling(NamedTuple):
    old: Ref
    new: Ref
    splices: Sequence[Splice]


class FileEdits:
    def __init__(self, workspace: Workspace, path: str) -> None:
        self._workspace, self._path, self._text = workspace, path, workspace.text(path)
        form = _written_format(workspace, path)
        self._is_doc = form not in ("", formats.STORE)
        self._syntax = syntax_of(path, form) or language_of_script(self._text)

    def splices(self, repairs: Sequence[Respelling], others: Sequence[Splice] = ()) -> list[Splice]:
        """`others` are written as they are."""
        own = sorted({each._replace(is_shown=False) for one in repairs for each in one.splices})
        found = quoted_in(self._text, self._syntax, self._is_doc, own) if own else []
        found += others
        # A docstring or a MyST page may hold reStructuredText too.
        if self._syntax in (formats.RST, formats.MYST, "python"):
            found += refitted(self._text, found)
        return found

    def reversing_a_range(self, repairs: Sequence[Respelling]) -> Iterator[Respelling]:
        """Those that would turn `§§1–3` into `§§7–3`."""
        by_ref = {each.old: each for each in repairs}
        ids = (ref for ref in self._workspace.refs(self._path) if kind_named(ref.kind).is_id)
        for ends in pairwise(sorted(ids, key=lambda ref: ref.start)):
            between = self._text[ends[0].end : ends[1].start].decode()
            if ends[0].kind == ends[1].kind and re.fullmatch(_RANGE_SIGN, between):
                new = [by_ref[ref].new if ref in by_ref else ref for ref in ends]
                if _ascends(*ends) and not _ascends(*new):
                    yield from (by_ref[ref] for ref in ends if ref in by_ref)

    def misread(self, repairs: Sequence[Respelling]) -> list[Respelling]:
        """Those that do not read back as meant, or all of them if the structure changes."""
        text = applied(self._text, self.splices(repairs))
        read = self._refs_in(text)
        texts = Counter((ref.kind, nfc(ref.text)) for ref in read)
        texts.subtract((each.new.kind, nfc(each.new.text)) for each in repairs)
        qualifiers = {ref.qualifier for ref in read}
        wrong = []
        for each in repairs:
            # A mention is only words, and a setting is no reference.
            if each.new.kind in (*MENTIONS, SETTING):
                continue
            renames_doc = any(splice.text == each.new.qualifier for splice in each.splices)
            is_lost = texts[each.new.kind, nfc(each.new.text)] < 0
            if is_lost or (renames_doc and each.new.qualifier not in qualifiers):
                wrong.append(each)
        if wrong or self._structure(text) == self._structure(self._text):
            return wrong
        return list(repairs)

    def _structure(self, text: bytes) -> object:
        return structure(text, self._syntax, self._is_doc)

    def _refs_in(self, text: bytes) -> tuple[Ref, ...]:
        was = self._workspace
        snapshot = Overlay(was.snapshot, {self._path: Node(FILE, content=text)})
        return Workspace(snapshot, was.scope, was.loader, was.table).refs(self._path)


def _written_format(workspace: Workspace, path: str) -> str:
    """That of the store or of a doc, even one that is not checked. Empty for any other file."""
    read_as = workspace.scope.format_of(path)
    if read_as in formats.DOC_FORMATS:
        return read_as
    return formats.doc_format(path) or (read_as if read_as == formats.STORE else "")


def _ascends(first: Ref, second: Ref) -> bool:
    return natural_order(first.text) < natural_order(second.text)
