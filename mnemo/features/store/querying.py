"""What `mnemo query` shows of the store's sections and entries."""

from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Query, View
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE, Entry
from mnemo.core.model.locator import Locator
from mnemo.core.model.roles import Role
from mnemo.core.query import Relation, ref_view
from mnemo.features.ledger.querying import EntryFinder
from mnemo.features.sections.names import bare_id
from mnemo.features.sections.querying import SectionFinder, SectionText
from mnemo.features.store.facts import Impact
from mnemo.features.store.loading import (
    ENTRIES,
    OPEN,
    PARENT,
    SECTIONS,
    Json,
    cached_store,
    status_of,
)
from mnemo.features.store.names import PAGE_ENTRIES, store_in
from mnemo.features.store.page.layout import HEADER, shown
from mnemo.features.store.page.render import render_shown
from mnemo.features.store.publishable import SUMMARY
from mnemo.features.store.reading.page_headings import PageHeading, heading_named
from mnemo.features.store.reading.source import readable_store
from mnemo.features.store.scope import store_files
from mnemo.prose.references import entry_id

# On the page: the table's title, the record's heading, and a blank line after each.
_LINES_ABOVE_FIELDS = 4


class StoreSectionFinder(SectionFinder):
    """Describes any section, with what the store's records say of it."""

    def find(self, query: Query) -> View | None:
        """Describe a section with what only its record says, or a heading of the store's page."""
        view = super().find(query)
        if view is None:
            return self._find_page_heading(query)
        section = view.get("section", view)
        store = readable_store(query.workspace)
        record = store.get(SECTIONS, {}).get(section["section_id"], {})
        if status_of(record) == OPEN:
            section["decision_status"] = OPEN
        if bindings := record.get("bindings"):
            section["bindings"] = bindings
        return view

    def _find_page_heading(self, query: Query) -> View | None:
        """Describe the record under the page's heading with this id, if there is one."""
        heading = heading_named(query.workspace, bare_id(query.name))
        if heading is None:
            return None
        if heading.table == SECTIONS:
            return super().find(query._replace(name=heading.key))
        return _entry_as_section(query, heading)

    def read(self, workspace: Workspace, cited: CitedSection) -> SectionText:
        """Return a section's title, body and outgoing references, for `mnemo query` to print.

        For a section of the store, the body is its fields as the Markdown page renders them.
        """
        path, section_id = cited.path, cited.id
        if Role.STORE not in workspace.roles(path):
            return super().read(workspace, cited)
        text = workspace.text(path)
        store = cached_store(text)
        # The entries are left out only to save time.
        record = shown({**store, ENTRIES: {}})[SECTIONS].get(section_id, {})
        refs = []
        for impacted in record.get("impact_scope", ()):
            refs.append(ref_view(workspace, path, section_id, impacted, Relation.IMPACT))
        for successor in cited.successors:
            refs.append(ref_view(workspace, path, section_id, successor, Relation.ID))
        offset, _ = Locator(text).span((SECTIONS, section_id))
        return SectionText(
            parent_id=_parent_id(store, section_id),
            title=record.get("title", ""),
            body=_rendered_fields(SECTIONS, section_id, record),
            offset=offset,
            outbound_refs=refs,
        )

    def ids_of(self, workspace: Workspace, section_id: str) -> set[str]:
        """Return a section's ids with its former ones, which frozen entries still use."""
        ids = super().ids_of(workspace, section_id)
        for record in store_in(workspace).sections:
            if record.id in ids:
                ids.update(record.former_ids)
        return ids

    def listings(self, workspace: Workspace, ids: set[str]) -> list[View]:
        """Describe, for `mnemo query`, each record whose `impact_scope` has one of the `ids`."""
        path = store_files(workspace.scope).store
        views = []
        for impact in impacts_on(workspace, ids):
            for record_id in impact.sections:
                views.append(ref_view(workspace, path, record_id, impact.id, Relation.IMPACT))
        return views


def _entry_as_section(query: Query, heading: PageHeading) -> View:
    """Describe an entry as a section of the page, as Rust Mnemosyne's agents look it up."""
    workspace = query.workspace
    path = store_files(workspace.scope).store
    text = workspace.text(path)
    entries = {heading.key: cached_store(text)[ENTRIES][heading.key]}
    record = shown({ENTRIES: entries})[ENTRIES][heading.key]
    offset, _ = Locator(text).span((ENTRIES, heading.key))
    section = {
        "section_id": heading.id,
        "parent_doc": workspace.show(path),
        "parent_section": PAGE_ENTRIES,
        "title": heading.key,
        # An entry has no status. A later entry says in words that it overturns one.
        "decision_status": ACTIVE,
        "body": _rendered_fields(ENTRIES, heading.key, record).strip(),
        "line_anchor": workspace.line(path, offset),
    }
    if not query.with_related and not query.with_changelog:
        return section
    cited_as = entry_id(heading.key, workspace.scope.code_syntax.entry_prefix)
    related = StoreEntryFinder().find(query._replace(name=cited_as)) or {}
    related.pop("entry", None)
    return {"section": section, **related, "related_changelog_entries": []}


def _parent_id(store: Json, section_id: str) -> str:
    """Return a section's `parent_section` or, if it has none, `a` for the id `a/b`."""
    record = store.get(SECTIONS, {}).get(section_id, {})
    if stated := record.get(PARENT):
        return bare_id(stated)
    return paths.parent(section_id)


def _rendered_fields(table: str, key: str, record: Json) -> str:
    """Return the Markdown that stands under a record's heading on the page."""
    page = render_shown({table: {key: record}})
    lines = page.removeprefix(HEADER).split("\n")
    return "\n".join(lines[_LINES_ABOVE_FIELDS:])


def impacts_on(workspace: Workspace, section_ids: set[str]) -> list[Impact]:
    """Return, for each of these section ids that the store mentions, the records that do."""
    return [impact for impact in store_in(workspace).impacts if bare_id(impact.id) in section_ids]


class StoreEntryFinder(EntryFinder):
    """Describes any entry, and one of the store's by its fields."""

    def summary_and_bullets(self, entry: Entry) -> list[str]:
        """Return an entry's summary, which may be empty, followed by the text of its bullets."""
        is_in_doc = not entry.pointer
        if is_in_doc:
            return super().summary_and_bullets(entry)
        fields = fields_of(entry)
        summary = [text for name, text in fields if name == SUMMARY] or [""]
        return summary + [text for name, text in fields if name.endswith("bullets")]

    def cited_sections(self, entry: Entry) -> list[str]:
        """Return the ids in a record's `impact_refs`, and then those that its text cites."""
        in_text = super().cited_sections(entry)
        is_in_doc = not entry.pointer
        if is_in_doc:
            return in_text
        return [text for name, text in fields_of(entry) if name == "impact_refs"] + in_text


def fields_of(entry: Entry) -> list[tuple[str, str]]:
    """Split each item of a store's entry, which reads `field: text`, into (field, text)."""
    fields = []
    for item in entry.items:
        name, _, text = item.partition(": ")
        fields.append((name, text))
    return fields
