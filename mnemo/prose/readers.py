"""The extractors that features share. Each loads its parser only if the cache lacks a file."""

from mnemo.core.index.extraction import Extractor, Readers
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Doc, DocOptions, Headings, Ledger, Source, SourceOptions
from mnemo.formats import doc_format
from mnemo.formats.source.languages import language_of
from mnemo.formats.source.migrations import is_migration
from mnemo.formats.source.symbols import Symbols, read_symbols


def _read_doc(data: bytes, options: DocOptions) -> Doc:
    from mnemo.prose.document import read_doc

    return read_doc(data, options)


def _read_headings(data: bytes, options: DocOptions) -> Headings:
    from mnemo.prose.document import read_headings

    return read_headings(data, options)


def _read_frozen_text(data: bytes, options: DocOptions) -> Ledger:
    from mnemo.prose.document import read_frozen_text

    return read_frozen_text(data, options)


def _read_source(data: bytes, options: SourceOptions) -> Source:
    from mnemo.prose.comments import read_source

    return read_source(data, options)


def _language(_scope: Scope, path: str) -> str:
    return language_of(path)


DOC = Extractor("doc", _read_doc, Doc, Scope.doc_options)
HEADINGS = Extractor("headings", _read_headings, Headings, Scope.doc_options)
FROZEN_TEXT = Extractor("frozen text", _read_frozen_text, Ledger, Scope.doc_options, quotes=True)
SOURCE = Extractor("source", _read_source, Source, Scope.source_options)
SYMBOLS = Extractor("symbols", read_symbols, Symbols, _language)

READERS = Readers(DOC, HEADINGS, SOURCE, doc_format, language_of, is_migration)


def symbols_in(workspace: Workspace, path: str) -> Symbols:
    """Return the names that a source file defines. The result is empty if it cannot be read."""
    return workspace.facts(SYMBOLS, path) or Symbols()
