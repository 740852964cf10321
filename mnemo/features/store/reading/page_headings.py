"""The ids of the headings on Rust Mnemosyne's page, by which its agents look an entry up.

They are made from the store, so they stay when mnemo renders the page in its own layout.
"""

from typing import NamedTuple

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.store.loading import ENTRIES, SECTIONS
from mnemo.features.store.names import PAGE_ENTRIES, PAGE_ROOT, PAGE_SECTIONS, is_page_listed
from mnemo.features.store.publishable import SUMMARY, published
from mnemo.features.store.reading.source import readable_store
from mnemo.prose.sections import section_slug


class PageHeading(NamedTuple):
    id: str
    # The record that stands under it.
    table: str
    key: str


def page_section_ids(workspace: Workspace) -> list[str]:
    """List the id of each of the page's headings, if the page is one of the listed docs."""
    if not is_page_listed(workspace):
        return []
    of_records = [heading.id for heading in _record_headings(workspace)]
    return [PAGE_ROOT, PAGE_SECTIONS, PAGE_ENTRIES, *of_records]


def heading_named(workspace: Workspace, section_id: str) -> PageHeading | None:
    """Return the record's heading that has this id, in full or as its last segment."""
    if not is_page_listed(workspace):
        return None
    for heading in _record_headings(workspace):
        if section_id in (heading.id, paths.name(heading.id)):
            return heading
    return None


def _record_headings(workspace: Workspace) -> list[PageHeading]:
    store = readable_store(workspace)
    headings = []
    for key, record in store.get(SECTIONS, {}).items():
        slug = section_slug(f"{key} {record.get('title') or ''}")
        headings.append(PageHeading(f"{PAGE_SECTIONS}/{slug}", SECTIONS, key))
    for key, record in store.get(ENTRIES, {}).items():
        first_line, _, _ = (published(record).get(SUMMARY) or "").partition("\n")
        # Without a summary, the id would lack the second dash of `round-7--`.
        slug = section_slug(f"{key} — {first_line.strip() or '—'}")
        headings.append(PageHeading(f"{PAGE_ENTRIES}/{slug}", ENTRIES, key))
    return headings
