"""What `mnemo query` shows of a section."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.index.contents import CitedSection, contents_of
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Query, View, lookups_of
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Section
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import DECISION, SECTION, Def, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.text import line_end, line_start
from mnemo.core.query import citation_views, doc_ref_views
from mnemo.core.refs.graph import citing, outbound
from mnemo.features.sections.ids import all_sections
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.parts.citers import citing_part


class SectionText(NamedTuple):
    """What one file says under a section's id."""

    parent_id: str
    title: str
    body: str
    # Where the section starts in its file.
    offset: int
    outbound_refs: list[View]


def files_with_sections(workspace: Workspace) -> list[str]:
    """Return the record stores, and the docs whose sections can be cited."""
    docs = filter(workspace.scope.has_citable_sections, workspace.files_with(Role.LINKS))
    return [*workspace.scope.record_stores, *docs]


def section_ids(workspace: Workspace) -> list[str]:
    """Return the full id of every section in the workspace, in natural order."""
    ids: set[str] = set()
    for path in files_with_sections(workspace):
        if path in workspace.scope.record_stores:
            ids.update(contents_of(workspace, path).citable_ids())
        else:
            # `citable_ids` would list `token` as well as the full id `auth/token`.
            ids.update(section.id for section in workspace.doc(path).sections)
    for lookup in lookups_of(workspace):
        ids.update(lookup.more_section_ids(workspace))
    return sorted(ids, key=natural_order)


class SectionFinder:
    """Describes the sections of docs. A feature with a record store extends it for its records."""

    def find(self, query: Query) -> View | None:
        """Describe the section that `mnemo query` names, or return None if there is none.

        On request, the references to and from it and the changelog entries that cite it are added.
        """
        workspace = query.workspace
        # There are two, with the same id, if both a doc and the JSON store hold the section.
        sections = _sections_meant(workspace, bare_id(query.name))
        if not sections:
            return None
        texts = [self.read(workspace, section) for section in sections]
        section_view = _section_view(workspace, sections, texts)
        if not query.with_related and not query.with_changelog:
            return section_view
        view: View = {
            "section": section_view,
            "outbound_refs": [],
            "inbound_refs": [],
            "related_changelog_entries": [],
            "citations": [],
        }
        ids = self.ids_of(workspace, sections[0].id)
        if query.with_related:
            citers = []
            for section, text in zip(sections, texts, strict=True):
                view["outbound_refs"] += text.outbound_refs
                citers += citing(workspace, Target(section.path, section.id), SECTION)
                if section.path not in workspace.scope.record_stores:
                    citers += citing_part(workspace, section.path, text.offset)
            records_affecting_it = self.listings(workspace, ids)
            view["inbound_refs"] = doc_ref_views(workspace, citers) + records_affecting_it
            view["citations"] = citation_views(workspace, citers)
        if query.with_changelog:
            # Each feature is asked for its entries. Reversing puts the store's before the docs'.
            for lookup in reversed(lookups_of(workspace)):
                view["related_changelog_entries"] += lookup.entries_citing(workspace, ids)
        return view

    def read(self, workspace: Workspace, cited: CitedSection) -> SectionText:
        """Return a section's title, its body without secrets, and the ids that the body cites."""
        path = cited.path
        sections = workspace.doc(path).sections
        section = next(section for section in sections if section.id == cited.id)
        text = workspace.masked_text(path)
        start, end = _body_span(text, workspace.headings(path), section)
        parent_id = sections[section.parent].id if section.parent >= 0 else ""
        edges = outbound(workspace, path, SECTION, DECISION)
        refs = doc_ref_views(workspace, [edge for edge in edges if start <= edge.ref.start < end])
        return SectionText(parent_id, section.title, text[start:end].decode(), section.start, refs)

    def ids_of(self, workspace: Workspace, section_id: str) -> set[str]:
        """Return the ids by which a record may name a section: `auth/token` and `token`."""
        return {section_id, paths.name(section_id)}

    def listings(self, workspace: Workspace, ids: set[str]) -> list[View]:
        """Describe the store's records that list one of these ids. Only a subclass has any."""
        return []


def _sections_meant(workspace: Workspace, section_id: str) -> list[CitedSection]:
    """Return the first section that has this id, or nothing.

    A record and a doc's heading with the same full id are one section, so then both are
    returned, the heading first.
    """
    candidates = all_sections(workspace, section_id)
    if not candidates:
        return []
    first = candidates[0]
    stores = workspace.scope.record_stores
    if first.path in stores:
        for candidate in candidates:
            if candidate.id == first.id and candidate.path not in stores:
                return [candidate, first]
    return [first]


def _section_view(
    workspace: Workspace, sections: Sequence[CitedSection], texts: Sequence[SectionText]
) -> View:
    """Describe a section for `mnemo query`. `texts` has the text of each of `sections`.

    There are two if both a doc and the store hold the section. Their bodies are then joined, and it
    is retired if either says so.
    """
    section, text = sections[0], texts[0]
    retired_states = [each.state for each in sections if each.state != ACTIVE]
    state = retired_states[0] if retired_states else ACTIVE
    bodies = [each_text.body.strip() for each_text in texts]
    return {
        "section_id": section.id,
        "parent_doc": workspace.show(section.path),
        "parent_section": text.parent_id or None,
        "title": text.title,
        "decision_status": state,
        "body": "\n\n".join(filter(None, bodies)),
        "line_anchor": workspace.line(section.path, text.offset),
    }


def _body_span(text: bytes, headings: Sequence[Def], section: Section) -> tuple[int, int]:
    """Return the offsets of what stands between a section's heading and the next heading.

    A section that is only a paragraph with a bold number has that paragraph as its body.
    """
    start, end = line_start(text, section.start), len(text)
    for heading in headings:
        is_html = heading.level == 0
        if is_html:
            continue
        if heading.start > section.start:
            end = line_start(text, heading.start)
            break
        if section.start < heading.end:
            start = heading.end
    is_paragraph = section.level == 0
    if is_paragraph:
        blank_line = (text + b"\n\n").index(b"\n\n", start)
        end = min(end, line_end(text, blank_line))
    return start, end
