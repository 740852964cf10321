"""References that still resolve, but to another section than the one that they meant."""

from collections.abc import Iterator, Sequence

from mnemo.extract.facts import SECTION, Reference, Section
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.links import anchored_headings, split_link
from mnemo.index.registry import on_change
from mnemo.index.sections import resolve_section
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Aside, Place, Problem


def renumbered(change: Change, path: str, reference: Reference) -> tuple[str, Section] | None:
    """The doc and section that an unedited reference meant, if that now has another id."""
    earlier = change.kept_references(path).get(reference)
    if earlier is None or reference.kind != SECTION:
        return None
    lookup = resolve_section(change.before, change.old_path(path), earlier)
    if (
        lookup.loose
        or len(lookup.targets) != 1
        or lookup.targets[0].path == change.before.inputs.store
    ):
        return None
    target = lookup.targets[0]
    section = change.section_moves(target.path).get(target.id)
    if section is None or spelled_like(reference.id, section) == reference.id:
        return None
    if _links_elsewhere(change.before, change.old_path(path), earlier, target.path, target.id):
        return None
    return change.new_path(target.path), section


def _links_elsewhere(
    workspace: Workspace, path: str, reference: Reference, doc: str, section_id: str
) -> bool:
    """Whether the reference labels a link to another part of the doc, and so was stale already."""
    fragment = split_link(reference.qualifier)[1] if reference.binding == "link" else ""
    links = workspace.doc(path).links if fragment else ()
    if not any(link.start <= reference.start < link.end for link in links):
        return False
    sections = workspace.doc(doc).sections
    cited = next(index for index, each in enumerate(sections) if each.id == section_id)
    ends = (h.end for h, anchors in anchored_headings(workspace, doc) if fragment in anchors)
    end = next(ends, 0)
    linked = max((i for i, s in enumerate(sections) if s.level and s.start < end), default=-1)
    # A link may lead to a subsection of the one that it names, or to the section around it.
    return linked >= 0 and not (
        _is_within(sections, linked, cited) or _is_within(sections, cited, linked)
    )


def _is_within(sections: Sequence[Section], inner: int, outer: int) -> bool:
    while inner > outer:
        inner = sections[inner].parent
    return inner == outer


def spelled_like(written: str, section: Section) -> str:
    """The section's id, in full or short as `written` is."""
    short = "/" not in written and section.number
    return section.number if short else section.id


@on_change
def retargeted_ref(change: Change) -> Iterator[Problem]:
    for path in _citers_of_moved_sections(change):
        for reference in change.kept_references(path):
            meant = renumbered(change, path, reference)
            lookup = resolve_section(change.after, path, reference) if meant else None
            if meant is None or lookup is None or not lookup.targets or lookup.loose:
                continue
            (doc, section), landed = meant, lookup.targets[0]
            sections = (
                change.after.doc(landed.path).sections
                if landed.path != change.after.inputs.store
                else ()
            )
            title = next((each.title for each in sections if each.id == landed.id), landed.id)
            now = spelled_like(reference.id, section)
            yield Problem(
                "retargeted-ref",
                Place(path, reference.start, reference.end),
                f"§{reference.id}",
                f"§{reference.id} is now `{title}`; `{section.title}` moved to §{now}",
                f"write §{now}; `mnemo fix --apply` does it",
                (Aside(Place(doc, section.start, section.end), "the section that it meant"),),
                kind=SECTION,
            )


def _citers_of_moved_sections(change: Change) -> list[str]:
    before, citers = change.before, set()
    for path in change.paths:
        if before.scope.has_outline(path) and before.roles(path):
            for old_id in change.section_moves(path):
                citers.add(path)
                for alias in (old_id, old_id.rpartition("/")[2]):
                    citers.update(before.users(names.section_key(path, alias)))
    return sorted(map(change.new_path, citers))
