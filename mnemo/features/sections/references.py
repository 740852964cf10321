"""`§` references in docs and comments, and the ids that the store's records list."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of, shared_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside
from mnemo.core.model.refs import (
    LINK,
    LINKED,
    NOTE_LINK,
    SECTION,
    Ref,
    Resolution,
    Splice,
    Target,
)
from mnemo.core.model.roles import Role, Roles
from mnemo.core.model.text import nfc
from mnemo.core.refs.kind import Cited, Closest, Fault, RefKind
from mnemo.features.links.addresses import as_one_word, plain_address, split_link
from mnemo.features.sections.ids import resolve_section, search_order
from mnemo.features.sections.moves import section_moves
from mnemo.features.sections.names import DOC_SECTIONS
from mnemo.formats import doc_format
from mnemo.formats.spelling import id_span, qualifier_span
from mnemo.prose.references import is_citable_in_prose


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
        special = {path: "this doc"}
        *others, last = [
            special.get(p) or contents_of(workspace, p).name for p in sought.searched
        ] or ["any doc"]
        where = f"{', '.join(others)} or {last}" if others else last
        hint = f"cite a section that exists, or name its doc first, as in `other.md §{ref.text}`"
        if Role.CODE in workspace.roles(path):
            hint = "cite a section that exists; put an example or an outside reference in backticks"
        return Fault(f"§{ref.text} is not a section of {where}", hint)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        workspace, wanted = cited.workspace, cited.ref.text
        if wanted[0].isdigit():
            holders = workspace.holders(DOC_SECTIONS, wanted)
            return f"{workspace.show(holders[0].path)} §{wanted}" if len(holders) == 1 else None
        for contents in shared_contents(workspace):
            if new_id := contents.renamed_to(wanted):
                return f"§{new_id}"
        ids: list[str] = []
        for path in search_order(workspace, cited.path):
            ids += contents_of(workspace, path).citable_ids()
        return (found := closest(wanted, ids, 0.75)) and f"§{found}"

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        place = contents_of(workspace, target.path).section_place(target.name)
        return place and Aside(place, f"§{paths.name(target.name)} was defined here")

    def title(self, workspace: Workspace, target: Target) -> str:
        return f"`{contents_of(workspace, target.path).section_title(target.name)}`"

    def renamed(self, change: Change, target: Target) -> str:
        return section_moves(change, target.path).get(target.name, target.name)

    def is_sincere(self, cited: Cited, target: Target) -> bool:
        """One that labels a link to another part of the doc was stale already."""
        workspace, path, ref = cited
        _, fragment = split_link(ref.qualifier if ref.naming == LINKED else "")
        links = (each for each in workspace.refs(path) if each.kind == LINK)
        if not fragment or not any(link.start <= ref.start < link.end for link in links):
            return True
        sections = workspace.doc(target.path).sections
        named = next((i for i, each in enumerate(sections) if each.id == target.name), -1)
        end = next((h.end for h in workspace.headings(target.path) if fragment in h.names), 0)
        linked = max((i for i, s in enumerate(sections) if s.level and s.start < end), default=-1)
        # A link may lead to a subsection of the one that it names, or to the section around it.
        return _is_within([each.parent for each in sections], *sorted((linked, named)))

    def leans_on_neighbour(self, ref: Ref) -> bool:
        return ref.naming == LINKED

    def follows_a_link(self, cited: Cited) -> bool:
        workspace, path, ref = cited
        if ref.kind != SECTION:
            return False
        if ref.naming == LINKED:
            return True
        is_named = ref.naming and doc_format(ref.qualifier.partition("#")[0])
        span = qualifier_span(workspace.text(path), ref, ref.qualifier if is_named else ref.context)
        links = [link for link in workspace.refs(path) if link.kind in (LINK, NOTE_LINK)]
        if span is None:
            return any(link.text in (ref.qualifier, ref.context) for link in links)
        return any(link.start <= span[0] < link.end for link in links)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        ref, short = cited.ref, paths.name(target.name)
        is_short = "/" not in ref.text and is_citable_in_prose(short)
        for named in (ref, *_requalified(cited, was.path, target.path)):
            for text in filter(None, (ref.text, short * is_short, target.name)):
                yield named._replace(text=text)

    def written(self, cited: Cited, new: Ref) -> str:
        old, doc = _changed_name(cited, new)
        return f"{doc} §{new.text}" if old else f"§{new.text}"

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        ref, text, (old, doc) = (
            cited.ref,
            cited.workspace.text(cited.path),
            _changed_name(cited, new),
        )
        edits = [(id_span(text, ref), new.text)] if new.text != ref.text else []
        edits += [(qualifier_span(text, ref, old), doc)] if old else []
        found = [Splice(*span, words, is_shown=True) for span, words in edits if span]
        return found if len(found) == len(edits) else None


def _requalified(cited: Cited, was: str, doc: str) -> Iterator[Ref]:
    """The reference with the doc that it names, or that its sentence names, spelt as `doc`."""
    workspace, path, ref = cited
    for field in ("qualifier", "context"):
        written, _ = split_link(getattr(ref, field))
        # Any word may precede a §, and only one that was a doc's name becomes another.
        spellings = [paths.stem(doc)] if written and written == paths.stem(was) else []
        if doc_format(written) and paths.name(unquote(written)) == nfc(paths.name(was)):
            spellings = [paths.name(doc)] * ("/" not in written)
            spellings += [workspace.show(doc)] * (not written.startswith(("./", "../")))
            spellings.append(plain_address(path, written, doc))
            spellings = [as_one_word(each) for each in spellings]
        yield from (ref._replace(**{field: each}) for each in spellings)  # type: ignore[arg-type]


def _changed_name(cited: Cited, new: Ref) -> tuple[str, str]:
    """The doc's old and new name, if a repair must rewrite that too."""
    pairs = (cited.ref.qualifier, new.qualifier), (cited.ref.context, new.context)
    changed = [(old, now) for old, now in pairs if old != now]
    return (
        changed[0]
        if changed and not cited.workspace.kind_of(cited.ref).follows_a_link(cited)
        else ("", "")
    )


def _is_within(parents: Sequence[int], outer: int, inner: int) -> bool:
    while inner > outer:
        inner = parents[inner]
    return inner == outer
