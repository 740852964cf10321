"""Links, anchors and link labels."""

from bisect import bisect_right
from collections.abc import Iterator

from mnemo.extract.facts import ANCHOR, Doc
from mnemo.index import names
from mnemo.index.links import Destination, anchor_page, missing_anchor, resolve_link, split_link
from mnemo.index.registry import each_file, unverified
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place, Problem
from mnemo.snapshot.tree import FILE


@each_file(Role.LINKS)
def broken_links(workspace: Workspace, path: str) -> Iterator[Problem]:
    doc, own_anchors = workspace.doc(path), names.anchors(workspace, path)
    for link, start, end in doc.links:
        # Tables of contents make these most of all links.
        if link[0] == "#" and link[1:] in own_anchors:
            continue
        destination = resolve_link(workspace, path, link)
        problem = destination and _fault(workspace, Place(path, start, end), link, destination)
        if problem:
            yield problem._replace(origin=_section_at(doc, start))


@each_file(Role.LINKS)
def undefined_label(workspace: Workspace, path: str) -> Iterator[Problem]:
    for label, start, end in workspace.doc(path).undefined_labels:
        yield Problem(
            "undefined-label",
            Place(path, start, end),
            label,
            f"the label `{label}` has no definition, so this shows as plain text",
            f"add a line `[{label}]: DESTINATION`, or escape the first bracket",
        )


@each_file(Role.CODE)
def anchors_in_comments(workspace: Workspace, path: str) -> Iterator[Problem]:
    for reference in workspace.source(path).references:
        if reference.kind == ANCHOR and (found := cited_page(workspace, path, reference.id)):
            place = Place(path, reference.start, reference.end)
            if problem := _fault(workspace, place, reference.id, found):
                yield problem._replace(kind=ANCHOR)


def cited_page(workspace: Workspace, source: str, citation: str) -> Destination | None:
    """The doc that a comment names, from the workspace's root or from the file's own folder."""
    written, fragment = split_link(citation)
    for folder in dict.fromkeys((workspace.inputs.root, paths.parent(source), "")):
        path = paths.join(folder, written.lstrip("/"))
        if path and (found := workspace.find(path)) and found.kind == FILE:
            return Destination(found.path, FILE, fragment)
    return None


def _fault(workspace: Workspace, place: Place, link: str, to: Destination) -> Problem | None:
    if not to.kind:
        return Problem(
            "broken-link",
            place,
            link,
            f"`{workspace.show(to.path)}` does not exist",
            "correct the link, or `git add` the file that it names",
            target=to.path,
        )
    page = anchor_page(workspace, to) if to.fragment else ""
    cause = to.fragment and missing_anchor(workspace, page, to.fragment)
    if not cause:
        return None
    if page and workspace.is_defined(names.UNREADABLE, page):
        return unverified(workspace, place, link, page)
    where = "this file" if page == place.path else workspace.show(page or to.path)
    return Problem(
        "broken-anchor",
        place,
        link,
        f"{where} {cause} `#{to.fragment}`",
        "link to a heading that exists, or drop the fragment",
        target=page,
    )


def _section_at(doc: Doc, offset: int) -> str:
    index = bisect_right(doc.sections, offset, key=lambda section: section.start) - 1
    if index >= 0 and not doc.sections[index].level:
        index = doc.sections[index].parent
    return doc.sections[index].id if index >= 0 else ""
