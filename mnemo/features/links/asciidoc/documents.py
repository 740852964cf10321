"""The documents that an AsciiDoc file is part of. A chapter has the ids of its whole book."""

from collections.abc import Sequence
from functools import partial

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.links.asciidoc.names import INCLUDES, included_name, steps_of
from mnemo.features.links.sites import antora
from mnemo.formats.asciidoc.document import Document
from mnemo.formats.asciidoc.facts import Step, Steps

# A snippet may be part of thousands of pages.
_MAX_DOCUMENTS = 50


def document_at(workspace: Workspace, root: str) -> Document:
    """Return the document that is built from the file `root`."""
    return workspace.once_with_lookups(_read_document, root)


def documents_of(workspace: Workspace, path: str) -> list[Document]:
    """Return the documents that hold a file's text. If none includes it, that is its own."""
    return workspace.once_with_lookups(_documents_of, path)


def why_context_is_unknown(workspace: Workspace, path: str) -> str:
    """Return why a file may be part of a document that mnemo has not read, or ""."""
    documents = documents_of(workspace, path)
    if len(documents) >= _MAX_DOCUMENTS:
        return "too many documents include this file to read them all"
    for document in documents:
        if path not in document.files or not _stands_alone(workspace, document.root):
            return "the document that includes this file is not known"
    return ""


def _stands_alone(workspace: Workspace, path: str) -> bool:
    """Tell whether a file is a whole document, going by its place in Antora or else its title."""
    if resource := antora.resource_at(workspace.scope, path):
        return resource.is_built
    steps = steps_of(workspace, path) or Steps()
    return steps.has_title or paths.stem(path).lower() == "readme"


def _read_document(workspace: Workspace, root: str) -> Document:
    given = antora.attributes_of(workspace.scope, root)
    document = Document(root, given, partial(_open_include, workspace))
    document.read(root, (steps_of(workspace, root) or Steps()).steps)
    return document


def _open_include(
    workspace: Workspace, source: str, address: str
) -> tuple[str, Sequence[Step]] | None:
    file = _included_file(workspace, source, address)
    steps = steps_of(workspace, file) if file else None
    if file is None or steps is None:
        return None
    return file, steps.steps


def _included_file(workspace: Workspace, source: str, address: str) -> str | None:
    resource = antora.resource_at(workspace.scope, source)
    if resource and antora.is_resource_id(address):
        return antora.find_resource(workspace, resource, address, antora.PAGE).file
    path = paths.join(paths.parent(source), address)
    file = workspace.find(path) if path else None
    return file.path if file else None


def _documents_of(workspace: Workspace, path: str) -> list[Document]:
    roots = []
    files = [path]
    seen = {path}
    # The list grows while it is read.
    for file in files:
        includers = _includers(workspace, file)
        resource = antora.resource_at(workspace.scope, file)
        if not includers or (resource and resource.is_built):
            roots.append(file)
        if len(roots) >= _MAX_DOCUMENTS:
            break
        files += [includer for includer in includers if includer not in seen]
        seen.update(includers)
    # Files that include each other have no top.
    return [document_at(workspace, root) for root in roots or [path]]


def _includers(workspace: Workspace, path: str) -> list[str]:
    """Return the other files that include this one, or may do so by way of an attribute."""
    includers = []
    for includer, addresses in workspace.files_defining(INCLUDES, included_name(path)):
        if includer == path:
            continue
        if any(_may_include(workspace, includer, address, path) for address in addresses):
            includers.append(includer)
    return includers


def _may_include(workspace: Workspace, source: str, address: str, path: str) -> bool:
    if "}" not in address:
        return _included_file(workspace, source, address) == path
    known_end = address.rpartition("}")[2].rpartition("../")[2]
    return f"/{path}".endswith(known_end)
