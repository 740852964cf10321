"""The index of AsciiDoc's includes, by which a file finds the documents that it is part of."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model.refs import AS_TEXT
from mnemo.formats import ASCIIDOC, doc_format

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
