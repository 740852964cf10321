"""The names that the store defines: its sections, their former ids, and the ids that it lists."""

from collections.abc import Iterator

from mnemo.core.index.contents import CitedSection, bound_files, by_alias
from mnemo.core.index.names import INVENTORY_IDS, grouped
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.sections.names import bare_id
from mnemo.features.store.extractors import STORE
from mnemo.features.store.facts import Impact, Store, StoreSection
from mnemo.features.store.loading import BINDINGS_VERSION, OPEN

STORE_SECTIONS = NameKind("store section", tuple[CitedSection, ...])
FORMER_IDS = NameKind("former id", str)
IMPACTS = NameKind("impact", tuple[Impact, ...])

# Frozen entries cite these headings of the page that Rust Mnemosyne rendered.
PAGE_ROOT = "generatedmd--atomic-store-derived-view"
PAGE_SECTIONS = f"{PAGE_ROOT}/sections"
PAGE_ENTRIES = f"{PAGE_ROOT}/changelog-atomic-ledger"


def store_in(workspace: Workspace) -> Store:
    """Give the facts of the workspace's store, which are empty if it has none that can be read."""
    for path in workspace.scope.record_stores:
        if Role.STORE in workspace.scope.roles(path):
            return workspace.facts(STORE, path) or Store()
    return Store()


def is_page_listed(workspace: Workspace) -> bool:
    """Tell whether the configuration names the store's page among its docs."""
    scope = workspace.scope
    files = scope.inputs.files
    for page in scope.rendered_pages:
        if page == files.default_doc or (files.docs and Role.LINKS in scope.doc_roles(page)):
            return True
    return False


def has_page_headings(workspace: Workspace) -> bool:
    """Tell whether the headings of Rust Mnemosyne's page can be cited.

    That program dropped the page from its later stores, and has the references to it waived.
    """
    return store_in(workspace).version < BINDINGS_VERSION or is_page_listed(workspace)


def store_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield what the file adds to the index of names, if it is a readable store.

    That is its sections under each id that can cite them, their former ids, the section ids
    that its records refer to, and the ids of its inventory.
    """
    if Role.STORE not in workspace.roles(path) or workspace.failure(path):
        return
    store = store_in(workspace)
    for alias, sections in _sections_by_alias(workspace, path, store).items():
        yield STORE_SECTIONS, alias, sections
    for section in store.sections:
        for former_id in section.former_ids:
            yield FORMER_IDS, former_id, section.id
    yield from grouped(IMPACTS, ((bare_id(impact.id), impact) for impact in store.impacts))
    for inventory_id, status in store.inventory:
        yield INVENTORY_IDS, nfc(inventory_id), status


def _sections_by_alias(
    workspace: Workspace, path: str, store: Store
) -> dict[str, tuple[CitedSection, ...]]:
    """Map each id that a `§` can cite in the store to the sections that it may mean.

    A record `a/b` is found as `a/b` and as `b`, and implies a section `a`. Records take precedence.
    """
    # An `alias_only` record just keeps the former ids of a doc's heading, and is no section.
    records = [section for section in store.sections if not section.alias_only]
    recorded = [_as_cited(workspace, path, section) for section in records]
    implied_ids: set[str] = set()
    for section in recorded:
        implied_ids.update(paths.ancestors(section.id))
    implied_ids -= {"", *(section.id for section in recorded)}

    # Rust Mnemosyne, mnemo's predecessor, rendered the store as a GENERATED.md with these headings.
    # Old changelog entries cite them and may not be edited, so they must go on resolving.
    page_ids = (PAGE_ROOT, PAGE_SECTIONS, PAGE_ENTRIES) if has_page_headings(workspace) else ()
    aliases: dict[str, tuple[CitedSection, ...]]
    aliases = {page_id: (CitedSection(path, page_id),) for page_id in page_ids}
    aliases |= by_alias(CitedSection(path, section_id) for section_id in sorted(implied_ids))
    return aliases | by_alias(recorded)


def _as_cited(workspace: Workspace, path: str, section: StoreSection) -> CitedSection:
    """Reduce a record to what citations of it are checked against: status, successor and files."""
    successors = (section.successor,) if section.successor else ()
    files = bound_files(workspace, section.bindings)
    state = ACTIVE if section.state == OPEN else section.state
    return CitedSection(path, nfc(section.id), state, successors, files)
