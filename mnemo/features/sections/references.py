"""`§` references in docs and comments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of, record_store_contents
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Section
from mnemo.core.model.findings import Aside
from mnemo.core.model.refs import (
    LINK,
    LINKED,
    NEAR,
    NOTE_LINK,
    SECTION,
    Ref,
    Resolution,
    Splice,
    Target,
)
from mnemo.core.model.roles import Role, Roles
from mnemo.core.model.similarity import MISSPELT_SECTION_ID
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import first_and_others
from mnemo.core.refs.kind import Caveat, Cited, Closest, Fault, Form, RefKind
from mnemo.features.links.addresses import as_one_word, plain_address, split_link
from mnemo.features.sections.ids import named_docs, resolve_section, search_order
from mnemo.features.sections.moves import section_moves
from mnemo.features.sections.names import DOC_SECTIONS
from mnemo.formats import doc_format
from mnemo.formats.spelling import id_span, qualifier_span
from mnemo.prose.references import is_citable_in_prose


class SectionRef(RefKind):
    """A reference such as `§2.1`, or `guide.md §setup`."""

    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        return resolve_section(workspace, path, ref)

    def role(self, roles: Roles) -> str:
        """Return the role that a file needs for a dangling `§` in it to be reported."""
        if Role.CODE in roles:
            return Role.CODE
        return Role.SECTIONS

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return f"§{ref.text}"

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Return the message and the hint for an id that none of the searched files has."""
        workspace, path, ref = cited
        if Role.CODE in workspace.roles(path):
            hint = "cite a section that exists; put an example or an outside reference in backticks"
        elif sought.targets:
            hint = "cite a section that exists"
        else:
            example = f"other.md §{ref.text}"
            hint = f"cite a section that exists, or name its doc first, as in `{example}`"
        where = _describe_files(cited, sought.searched)
        return Fault(f"§{ref.text} is not a section of {where}", hint)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the reference that a dangling one may have meant.

        For a number, that is the only doc that has it. For a word, it is a new or a similar id.
        """
        workspace, path, ref = cited
        if ref.text[0].isdigit():
            defining_files = workspace.files_defining(DOC_SECTIONS, ref.text)
            if len(defining_files) != 1:
                return None
            return f"{workspace.show(defining_files[0].path)} §{ref.text}"
        for contents in record_store_contents(workspace):
            if new_id := contents.renamed_to(ref.text):
                return f"§{new_id}"
        ids: list[str] = []
        for searched in search_order(workspace, path):
            ids += contents_of(workspace, searched).citable_ids()
        if similar_id := closest(ref.text, ids, MISSPELT_SECTION_ID):
            return f"§{similar_id}"
        return None

    def form(self, cited: Cited) -> Form | None:
        """Return what a `§` that names no doc shares with its peers. Any other needs none.

        It means its own doc's sections in one kind of file, and another doc's in the rest.
        """
        workspace, path, ref = cited
        if ref.naming != NEAR and named_docs(workspace, path, ref.qualifier, ref.naming) != []:
            return None
        is_code = Role.CODE in workspace.roles(path)
        is_numbered = not is_code and workspace.once_per_file(_has_numbered_sections, path)
        return Form("bare § references", (is_numbered,), is_in_doc=not is_code)

    def caveat(self, cited: Cited, sought: Resolution) -> Caveat | None:
        """Return a doubt about a bare number that a doc has which was not searched."""
        workspace, _, ref = cited
        others = workspace.files_defining(DOC_SECTIONS, ref.text)
        if not others or not ref.text[0].isdigit():
            return None
        docs = first_and_others([workspace.show(other.path) for other in others], "doc")
        return Caveat(f"it may mean that of {docs}", if_proven="reject", otherwise="warn")

    def herd_hint(self) -> str:
        return (
            "if they mean another doc, name it before each, as in `spec.md §2`, or set "
            "`workspace.default_doc`; list an outside standard in `schema.external_prefixes`"
        )

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Return a note for a finding that shows where a section was before it was removed."""
        place = contents_of(workspace, target.path).section_place(target.name)
        if place is None:
            return None
        return Aside(place, f"§{paths.name(target.name)} was defined here")

    def title(self, workspace: Workspace, target: Target) -> str:
        return f"`{contents_of(workspace, target.path).section_title(target.name)}`"

    def renamed(self, change: Change, target: Target) -> str:
        """Return the id that the target's section has after the change."""
        return section_moves(change, target.path).get(target.name, target.name)

    def means_its_target(self, cited: Cited, target: Target) -> bool:
        """Return False if the `§` is the label of a link that leads to another section.

        In `[§2](guide.md#3-finishing)` the number was stale already, so a change to `target`, here
        section 2, is no reason to rewrite it.
        """
        workspace, path, ref = cited
        if ref.naming != LINKED:
            return True
        _, fragment = split_link(ref.qualifier)
        if not fragment or not _is_inside_link(workspace.refs(path), ref.start, (LINK,)):
            return True
        sections = workspace.doc(target.path).sections
        named = _index_of_section(sections, target.name)
        linked = _index_at_anchor(workspace, target.path, fragment)
        # A link may lead to a subsection of the one that it names, or to the section around it.
        return _is_within(sections, outer=min(named, linked), inner=max(named, linked))

    def takes_file_from_neighbour(self, ref: Ref) -> bool:
        """Tell whether the doc is named by a link, which may have to be repaired first."""
        return ref.naming == LINKED

    def names_its_file_by_link(self, cited: Cited) -> bool:
        """Return whether the reference's doc is named by a link, as in `[guide](guide.md) §2`.

        In `guide.md §2` it is named in plain text, which a repair of the `§` must rewrite too.
        """
        workspace, path, ref = cited
        if ref.kind != SECTION:
            return False
        if ref.naming == LINKED:
            return True
        # `qualifier` is the word before the `§`, and `naming` is set if there is one. If that is no
        # file's name, use the doc named earlier in the sentence: "In guide.md, see §2".
        follows_file_name = ref.naming and doc_format(ref.qualifier.partition("#")[0])
        doc_name = ref.qualifier if follows_file_name else ref.doc_in_sentence
        span = qualifier_span(workspace.text(path), ref, doc_name)
        link_kinds = (LINK, NOTE_LINK)
        if span is not None:
            name_start, _ = span
            return _is_inside_link(workspace.refs(path), name_start, link_kinds)
        # The name is not written near the `§`, so it may have come from a link's destination.
        # Either field may hold that, since a destination need not end like a doc's name.
        addresses = [link.text for link in workspace.refs(path) if link.kind in link_kinds]
        return ref.qualifier in addresses or ref.doc_in_sentence in addresses

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield ways to write the reference so that it leads to `target`, least changed first.

        The ids tried are the present one, the short one (`token`) and the full one (`auth/token`).
        Each is tried again with the doc's new name, in case the doc has moved from `was.path`.
        """
        ref = cited.ref
        ids = [ref.text]
        short_id = paths.name(target.name)
        if "/" not in ref.text and is_citable_in_prose(short_id):
            ids.append(short_id)
        ids.append(target.name)
        for qualified in (ref, *_with_doc_renamed(cited, was.path, target.path)):
            for section_id in ids:
                if section_id:
                    yield qualified._replace(text=section_id)

    def written(self, cited: Cited, new: Ref) -> str:
        """Return a repair as a hint shows it, with the doc's name if that changes too."""
        if doc_name := _doc_name_change(cited, new):
            return f"{doc_name.new} §{new.text}"
        return f"§{new.text}"

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the edits to the id and to the doc's name, or None if either cannot be found."""
        workspace, path, ref = cited
        text = workspace.text(path)
        edits = []
        if new.text != ref.text:
            edits.append((id_span(text, ref), new.text))
        if doc_name := _doc_name_change(cited, new):
            edits.append((qualifier_span(text, ref, doc_name.old), doc_name.new))
        splices = []
        for span, replacement in edits:
            if span is None:
                return None
            splices.append(Splice(*span, replacement, is_shown=True))
        return splices


def _has_numbered_sections(workspace: Workspace, path: str) -> bool:
    return any(section.number for section in workspace.doc(path).sections)


def _describe_files(cited: Cited, searched: Sequence[str]) -> str:
    """Return the searched files in words, such as "this doc, SPEC.md or the store"."""
    names = []
    for path in searched:
        if path == cited.path:
            names.append("this doc")
        else:
            names.append(contents_of(cited.workspace, path).name)
    if not names:
        return "any doc"
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} or {names[-1]}"


def _is_inside_link(refs: Sequence[Ref], offset: int, link_kinds: tuple[str, ...]) -> bool:
    """Return whether an offset lies in one of the references that is of these kinds."""
    return any(ref.kind in link_kinds and ref.start <= offset < ref.end for ref in refs)


def _index_of_section(sections: Sequence[Section], section_id: str) -> int:
    """Return the index of the first section with this id, or -1 if there is none."""
    for index, section in enumerate(sections):
        if section.id == section_id:
            return index
    return -1


def _index_at_anchor(workspace: Workspace, path: str, anchor: str) -> int:
    """Return the index of the section in which a link to `anchor` lands, or -1 if there is none."""
    heading_end = 0
    for heading in workspace.headings(path):
        if anchor in heading.names:
            heading_end = heading.end
            break
    last_index = -1
    for index, section in enumerate(workspace.doc(path).sections):
        # A section of level 0 is only a paragraph with a bold number.
        if section.level and section.start < heading_end:
            last_index = index
    return last_index


def _is_within(sections: Sequence[Section], outer: int, inner: int) -> bool:
    """Return whether the section at index `inner` is the one at `outer`, or lies below it."""
    while inner > outer:
        inner = sections[inner].parent
    return inner == outer


def _with_doc_renamed(cited: Cited, old_path: str, new_path: str) -> Iterator[Ref]:
    """Yield copies of a reference such as `old.md §2` that name the doc at `new_path`.

    The doc's name may be right before the `§`, or elsewhere in its sentence.
    """
    ref = cited.ref
    for name in new_doc_names(cited, ref.qualifier, old_path, new_path):
        yield ref._replace(qualifier=name)
    for name in new_doc_names(cited, ref.doc_in_sentence, old_path, new_path):
        yield ref._replace(doc_in_sentence=name)


def new_doc_names(cited: Cited, old_name: str, old_path: str, new_path: str) -> list[str]:
    """Return ways to name `new_path`, in the style in which `old_name` named `old_path`.

    `old_name` is whatever word came before a `§`. If it was not that doc's name, there are none.
    """
    written, _ = split_link(old_name)
    if doc_format(written) and paths.name(unquote(written)) == nfc(paths.name(old_path)):
        names = []
        if "/" not in written:
            names.append(paths.name(new_path))
        if not written.startswith(("./", "../")):
            names.append(cited.workspace.show(new_path))
        names.append(plain_address(cited.path, written, new_path))
        return [as_one_word(name) for name in names]
    if written and written == paths.stem(old_path):
        return [paths.stem(new_path)]
    return []


class _NameChange(NamedTuple):
    old: str
    new: str


def _doc_name_change(cited: Cited, new: Ref) -> _NameChange | None:
    """Return the doc's old and new name, if a repair must rewrite that as well as the id.

    `new` is the repaired form of the reference in `cited`. Repairing `old.md §2` to `new.md §2`
    gives `old.md` and `new.md`. Return None if no name needs an edit.
    """
    workspace, _, old = cited
    # The name is either right before the `§`, or elsewhere in its sentence.
    if old.qualifier != new.qualifier:
        name_change = _NameChange(old.qualifier, new.qualifier)
    elif old.doc_in_sentence != new.doc_in_sentence:
        name_change = _NameChange(old.doc_in_sentence, new.doc_in_sentence)
    else:
        return None
    # In `[guide](old.md) §2` the name is a link's destination, which the link's own repair edits.
    if not name_change.old or workspace.kind_of(old).names_its_file_by_link(cited):
        return None
    return name_change
