"""What the index keeps of an AsciiDoc file: what it includes, and what it adds to a document."""

from collections.abc import Iterator

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.workspace import Definition, LocalKind, NameKind, Workspace
from mnemo.core.model.facts import Doc
from mnemo.core.model.refs import AS_TEXT
from mnemo.core.model.text import normalise
from mnemo.formats import ASCIIDOC, doc_format
from mnemo.formats.asciidoc.facts import Steps

# By a file's bare name, the addresses that end in it. The rest of one may hold an attribute,
# whose value the including file alone does not tell.
INCLUDES = NameKind("asciidoc include", tuple[str, ...])


def include_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield an index entry for each name of a file whose text an AsciiDoc file includes."""
    if doc_format(path) != ASCIIDOC:
        return
    addresses: dict[str, list[str]] = {}
    for ref in workspace.doc(path).refs:
        if ref.inclusion == AS_TEXT:
            addresses.setdefault(included_name(ref.text), []).append(ref.text)
    for name, written in addresses.items():
        yield INCLUDES, name, tuple(written)


def included_name(address: str) -> str:
    """Return `a.adoc` for `b/a.adoc`, `partial$a.adoc`, `module:a.adoc` or `{folder}a.adoc`."""
    return address[max(map(address.rfind, "/$:}")) + 1 :]


def _read_steps(data: bytes, _options: None) -> Steps:
    from mnemo.formats.asciidoc.pieces import read_pieces
    from mnemo.formats.asciidoc.steps import read_steps

    utf8 = normalise(data) or b""
    return read_steps(utf8, read_pieces(utf8))


_READER = Extractor("asciidoc steps", _read_steps, Steps, quotes=True)


def _steps_as_one_name(workspace: Workspace, path: str, _doc: Doc) -> dict[str, Steps]:
    steps = workspace.facts_with(_READER, path, None) if doc_format(path) == ASCIIDOC else None
    return {"": steps} if steps else {}


# Looking them up as a name spares a book's other chapters a check when only the prose changes.
STEPS = LocalKind("asciidoc steps", _steps_as_one_name)


def steps_of(workspace: Workspace, path: str) -> Steps | None:
    """Return a file's steps, or None if it cannot be read. Any included file is AsciiDoc."""
    if doc_format(path) == ASCIIDOC:
        return workspace.name_in_doc(STEPS, path, "")
    return workspace.facts(_READER, path)
