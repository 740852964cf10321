"""`mnemo query`: what a name means, what that cites, and what cites it.

Files are described here. Every other meaning of a name comes from a feature's `Lookup`.
"""

from collections.abc import Iterable
from enum import StrEnum

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Finder, Meaning, Query, View, full_id, lookups_of
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.refs import BINDING, LINKED, Ref
from mnemo.core.model.roles import DOC_ROLES
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import Edge, code_places, inbound, outbound, section_at


class Relation(StrEnum):
    """A listed reference's `ref_kind`. All but `link` are Rust Mnemosyne's words."""

    # An id of any kind, not only a decision's.
    ID = "decision"
    # An id that follows the name of its doc, or a link to it.
    QUALIFIED_ID = "cross_doc"
    IMPACT = "impact"
    IMPLEMENTATION = "impl"
    LINK = "link"


def query(
    workspace: Workspace, name: str, *, related: bool = False, changelog: bool = False
) -> View:
    """Answer `mnemo query`: describe the section, entry, decision or file called `name`.

    The first kind of thing that has the name wins, and if none has it, this raises with a hint. For
    a section, `related` adds its references, and `changelog` the entries that cite it.
    """
    _require_readable_stores(workspace)
    request = Query(workspace, nfc(name.strip()), related, changelog)
    finders = _finders(workspace)
    for meaning in sorted(finders):
        for find in finders[meaning]:
            if view := find(request):
                return view
    message = f"`{request.name}` is no section, entry, decision or file"
    if Meaning.SYMBOL in finders:
        message += ", and no doc names such a symbol"
    raise MnemoError(message, _hint_for(request))


def query_passages(workspace: Workspace, name: str) -> View:
    """Answer `mnemo query --passages`: give a note's text, and each paragraph that names it."""
    request = Query(workspace, nfc(name.strip()))
    for lookup in lookups_of(workspace):
        if view := lookup.passages(request):
            return view
    raise MnemoError("only a vault's notes have passages", "add a [vault] table to mnemosyne.toml")


def _require_readable_stores(workspace: Workspace) -> None:
    """Raise if a record store cannot be read, since it might define the name being sought."""
    for path in workspace.scope.record_stores:
        if failure := workspace.failure(path):
            raise MnemoError(f"cannot read {workspace.show(path)}: {failure.cause}")


def _finders(workspace: Workspace) -> dict[Meaning, list[Finder]]:
    """Map each kind of thing that a query may name to the functions that look one up.

    Each list is in the order of trying. A feature that is loaded later builds on the earlier ones,
    so its function goes first: the store's finder of sections precedes the plain one.
    """
    finders: dict[Meaning, list[Finder]] = {Meaning.FILE: [_find_file]}
    for lookup in lookups_of(workspace):
        for meaning, finder in lookup.finders().items():
            finders.setdefault(meaning, []).insert(0, finder)
    return finders


def _hint_for(request: Query) -> str:
    """Give the first advice that a feature has on a name that was not found."""
    for lookup in lookups_of(request.workspace):
        if hint := lookup.hint_for(request):
            return hint
    return ""


def _find_file(request: Query) -> View | None:
    """Describe the file or folder that `mnemo query` names.

    Return None if it does not exist, or lies outside the workspace.
    """
    workspace = request.workspace
    root = workspace.inputs.root
    path = paths.join(root, paths.with_slashes(request.name))
    if not path or not paths.is_within(path, root):
        return None
    resolved = workspace.find(path)
    if resolved is None or not paths.is_within(resolved.path, root):
        return None
    view = file_view(workspace, path)
    for lookup in lookups_of(workspace):
        # Each feature may add fields, such as `mentions`: the places that name this file.
        view.update(lookup.about_file(workspace, path))
    return view


def file_view(workspace: Workspace, path: str) -> View:
    """Return what `mnemo query` prints of a file: its references, and those that lead to it."""
    incoming = [edge for edge in inbound(workspace, path) if edge.source != path]
    return {
        "file": {"path": workspace.show(path)},
        "outbound_refs": _outbound_views(workspace, path),
        "inbound_refs": _inbound_views(workspace, path, incoming),
        "citations": citation_views(workspace, incoming),
    }


def _outbound_views(workspace: Workspace, path: str) -> list[View]:
    """List the ids that a file cites, and then the other files that it refers to, once each."""
    ids, files = [], []
    for _, ref, resolution in outbound(workspace, path):
        relation = _relation_to_file(workspace, ref)
        if relation == Relation.ID:
            ids.append((ref.kind, ref.text))
        # A value in a status or front matter counts as a link only if it leads to a file.
        elif resolution.file or not ref.in_status:
            for target in resolution.targets:
                if target.path != path:
                    files.append((workspace.show(target.path), relation))
    cited = [(full_id(workspace, kind, text), Relation.ID) for kind, text in ids]
    views = []
    for name, relation in dict.fromkeys(cited + files):
        views.append(ref_view(workspace, path, origin="", target=name, relation=relation))
    return views


def _inbound_views(workspace: Workspace, path: str, edges: Iterable[Edge]) -> list[View]:
    """Describe the references to the file `path` for `mnemo query`, once each.

    The sections that list it as their implementation come first, and then the other files.
    """
    sections, files = [], []
    for source, ref, _ in edges:
        relation = _relation_to_file(workspace, ref)
        if relation == Relation.IMPLEMENTATION:
            sections.append((source, ref.listed_in, relation))
        else:
            no_section = ""
            files.append((source, no_section, relation))
    views = []
    for source, section_id, relation in dict.fromkeys(sections + files):
        views.append(ref_view(workspace, source, section_id, workspace.show(path), relation))
    return views


def _relation_to_file(workspace: Workspace, ref: Ref) -> Relation:
    """Classify a reference for `mnemo query`: an implementation, a cited id, or else a link."""
    if ref.kind == BINDING:
        return Relation.IMPLEMENTATION
    if workspace.kind_of(ref).is_id:
        return Relation.ID
    return Relation.LINK


def ref_view(workspace: Workspace, path: str, origin: str, target: str, relation: Relation) -> View:
    """Return one reference from the file `path` to `target`, as `mnemo query --json` has it.

    `origin` is the id of the section or entry that holds it, or empty for the file as a whole.
    """
    return {
        "from_doc": workspace.show(path),
        "from_section": origin,
        "to_target": target,
        "ref_kind": relation.value,
    }


def doc_ref_views(workspace: Workspace, edges: Iterable[Edge]) -> list[View]:
    """Describe citations of ids for `mnemo query`, each with the section that holds it.

    Only those in docs are listed. One that also names a doc, as `spec.md §3` does, is qualified.
    """
    views = []
    for source, ref, _ in edges:
        if not workspace.roles(source) & DOC_ROLES:
            continue
        relation = Relation.ID
        if ref.naming == LINKED or workspace.scope.readers.doc_format(ref.qualifier):
            relation = Relation.QUALIFIED_ID
        section_id = section_at(workspace, source, ref.start)
        cited = full_id(workspace, ref.kind, ref.text)
        views.append(ref_view(workspace, source, section_id, cited, relation))
    return views


def citation_views(workspace: Workspace, edges: Iterable[Edge]) -> list[View]:
    """Give the file and line of those of these references that stand in source code."""
    return [{"file": file, "line": line} for file, line in code_places(workspace, edges)]
