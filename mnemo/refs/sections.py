"""`§` references in docs and comments, and the ids that the store's records list."""

from collections.abc import Iterator, Sequence

from mnemo.extract.formats.store import SECTIONS
from mnemo.extract.scanners.references import is_citable_in_prose
from mnemo.extract.spelling import id_span
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.scope import Role, Roles
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Aside, Place
from mnemo.model.refs import LINK, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.refs.addresses import split_link
from mnemo.refs.kind import Cited, Closest, Fault, RefKind
from mnemo.refs.section_ids import all_sections, resolve_section, search_order


class SectionRef(RefKind):
    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        return resolve_section(workspace, path, ref)

    def role(self, roles: Roles) -> str:
        return Role.CODE if Role.CODE in roles else Role.SECTIONS

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return f"§{ref.text}"

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        workspace, path, ref = cited
        special = {workspace.inputs.store: "the store", path: "this doc"}
        *others, last = [special.get(p) or workspace.show(p) for p in sought.searched] or [
            "any doc"
        ]
        where = f"{', '.join(others)} or {last}" if others else last
        hint = f"cite a section that exists, or name its doc first, as in `other.md §{ref.text}`"
        if Role.CODE in workspace.roles(path):
            hint = "cite a section that exists; put an example or an outside reference in backticks"
        return Fault(f"§{ref.text} is not a section of {where}", hint)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        workspace, wanted = cited.workspace, cited.ref.text
        if wanted[0].isdigit():
            holders = workspace.holders(names.DOC_SECTIONS, wanted)
            return f"{workspace.show(holders[0].path)} §{wanted}" if len(holders) == 1 else None
        if renamed := workspace.holders(names.FORMER_IDS, wanted):
            return f"§{renamed[0].value}"
        docs = (doc for doc in search_order(workspace, cited.path) if doc != workspace.inputs.store)
        ids = [section.id for section in workspace.store().sections]
        ids += (alias for doc in docs for alias in workspace.locals(names.SECTIONS, doc))
        return (found := closest(wanted, ids, 0.75)) and f"§{found}"

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        place = Place(target.path, pointer=(SECTIONS, target.name))
        if target.path != workspace.inputs.store:
            section = next(s for s in workspace.doc(target.path).sections if s.id == target.name)
            place = Place(target.path, section.start, section.end)
        return Aside(place, f"§{paths.name(target.name)} was defined here")

    def title(self, workspace: Workspace, target: Target) -> str:
        is_doc = target.path != workspace.inputs.store
        sections = workspace.doc(target.path).sections if is_doc else ()
        return next((each.title for each in sections if each.id == target.name), target.name)

    def renamed(self, change: Change, target: Target) -> str:
        return change.section_moves(target.path).get(target.name, target.name)

    def is_sincere(self, cited: Cited, target: Target) -> bool:
        """One that labels a link to another part of the doc was stale already."""
        workspace, path, ref = cited
        _, fragment = split_link(ref.qualifier if ref.tie == LINKED else "")
        links = (each for each in workspace.refs(path) if each.kind == LINK)
        if not fragment or not any(link.start <= ref.start < link.end for link in links):
            return True
        sections = workspace.doc(target.path).sections
        named = next((i for i, each in enumerate(sections) if each.id == target.name), -1)
        end = next((h.end for h in workspace.headings(target.path) if fragment in h.names), 0)
        linked = max((i for i, s in enumerate(sections) if s.level and s.start < end), default=-1)
        # A link may lead to a subsection of the one that it names, or to the section around it.
        return _is_within([each.parent for each in sections], *sorted((linked, named)))

    def respell(self, cited: Cited, target: Target) -> Iterator[Ref]:
        ref, short = cited.ref, paths.name(target.name)
        is_short = "/" not in ref.text and is_citable_in_prose(short)
        for text in (ref.text, *[short] * is_short, target.name):
            yield ref._replace(text=text)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        span = id_span(cited.workspace.text(cited.path), cited.ref)
        return span and [Splice(*span, new.text, is_shown=True)]


class Impact(SectionRef):
    """An id in a record may be that of any doc's section. A record of that id only annotates it."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        found = [Target(each.path, each.id) for each in all_sections(workspace, ref.text)]
        targets = [each for each in found if each.path != path] or found
        if not targets:
            return Resolution(Reach.NO_NAME)
        return Resolution(Reach.AMBIGUOUS if targets[1:] else Reach.FOUND, tuple(targets))


def _is_within(parents: Sequence[int], outer: int, inner: int) -> bool:
    while inner > outer:
        inner = parents[inner]
    return inner == outer
