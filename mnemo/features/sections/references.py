"""`§` references in docs and comments, and the ids that the store's records list."""

from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from mnemo.core.index import names
from mnemo.core.index.change import Change
from mnemo.core.index.scope import Role, Roles
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import LINK, LINKED, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.text import nfc
from mnemo.core.refs.kind import Cited, Closest, Fault, RefKind, follows_a_link
from mnemo.features.links.addresses import as_one_word, plain_address, split_link
from mnemo.features.sections.ids import all_sections, resolve_section, search_order
from mnemo.features.store.loading import SECTIONS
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
        places = [Place(target.path, pointer=(SECTIONS, target.name))]
        if target.path != workspace.inputs.store:
            sections = (s for s in workspace.doc(target.path).sections if s.id == target.name)
            places = [Place(target.path, section.start, section.end) for section in sections]
        return Aside(places[0], f"§{paths.name(target.name)} was defined here") if places else None

    def title(self, workspace: Workspace, target: Target) -> str:
        is_doc = target.path != workspace.inputs.store
        sections = workspace.doc(target.path).sections if is_doc else ()
        title = next((each.title for each in sections if each.id == target.name), target.name)
        return f"`{title}`"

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
    return changed[0] if changed and not follows_a_link(cited) else ("", "")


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
