"""Memory Mason's links, statuses, derived pages and records."""

from collections.abc import Iterable, Iterator

from mnemo.core.index import names
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import WIKILINK
from mnemo.core.model.roles import Role
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import FIX_COMMAND
from mnemo.core.rules import each_file, each_name, field_place, on_change
from mnemo.features.vault import links
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.presets.mason import MEMORY_MASON, wiki
from mnemo.features.vault.presets.mason.wiki import MANIFEST, STATE
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep.derived import REFRESH, missing_page, omission
from mnemo.features.vault.upkeep.naming import DAY_LENGTH


@each_file(MEMORY_MASON)
def link_style(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each wikilink that reaches a note, but not by the address that the vault prefers."""
    for link in links.links_in(workspace, path):
        if link.kind != WIKILINK:
            continue
        address, _ = links.split_target(link)
        match = links.resolve(workspace, path, address)
        if not address or match is None or Role.NOTE not in workspace.roles(match.path):
            continue
        wanted = links.address_for(workspace, path, match.path)
        if casefold_nfc(address).removesuffix(".md") == casefold_nfc(wanted):
            continue
        _, separator, anchor = link.text.partition("#")
        wanted += separator + anchor
        # If several notes fit the link, only a person knows which was meant.
        repair = "" if match.ambiguous_paths else wanted
        yield Problem(
            "link-style",
            Place(path, link.start, link.end),
            link.text,
            f"this link should be written `[[{wanted}]]`",
            f"`{FIX_COMMAND}` rewrites it",
            ref=link,
            repair=repair,
        )


@each_file(MEMORY_MASON)
def concept_status(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a concept page whose maturity, such as `evergreen`, is more than it qualifies for."""
    status = workspace.front_matter(path).text("status")
    if wiki.page_kind(vault_of(workspace.scope), path) != wiki.CONCEPT:
        return
    if cause := wiki.status_shortfall(workspace, path, status):
        yield Problem(
            "concept-status",
            field_place(workspace, path, "status"),
            status,
            f"this concept is `{status}`, but {cause}",
            f"set `status: {wiki.earned_status(workspace, path)}`, or {REFRESH}",
        )


@on_change
def created_changed(change: Change) -> Iterator[Problem]:
    """Report a concept whose `created` day the change has altered."""
    before, after = change.before, change.after
    for old_path in change.paths:
        if MEMORY_MASON not in before.roles(old_path):
            continue
        new_path = change.new_path(old_path)
        if MEMORY_MASON not in after.roles(new_path):
            continue
        if wiki.page_kind(vault_of(before.scope), old_path) != wiki.CONCEPT:
            continue
        was = before.front_matter(old_path).text("created")
        now = after.front_matter(new_path).text("created")
        if is_date(was) and now and now[:DAY_LENGTH] != was[:DAY_LENGTH]:
            place = field_place(after, new_path, "created")
            message = f"this concept was created on {was}, but now says {now}"
            hint = "restore it, and set `updated`"
            yield Problem("concept-status", place, "created", message, hint)


@each_name(wiki.PAGES, MEMORY_MASON)
def index_exists(workspace: Workspace, kind: str) -> Iterator[Problem]:
    """Report a vault that has concepts but no index."""
    index = wiki.stored(workspace, wiki.INDEX)
    # This rule runs once for each kind of page, and must report only once.
    has_concepts = kind == wiki.CONCEPT and workspace.is_defined(wiki.PAGES, kind)
    if has_concepts and not workspace.find(index):
        yield missing_page(index, "though there are concepts to list")


@each_name(wiki.TAGS, MEMORY_MASON)
def tag_map(workspace: Workspace, tag: str) -> Iterator[Problem]:
    """Report a tag's map of content, the page that lists its concepts, if it omits one.

    A missing map is reported once enough concepts have the tag.
    """
    page = wiki.page_path(workspace, wiki.MOC, tag)
    concepts = wiki.tagged(workspace, tag)
    if workspace.find(page):
        linked = set(links.linked_files(workspace, page))
        for concept in concepts:
            if concept not in linked:
                yield omission(workspace, page, concept)
    elif len(concepts) >= wiki.MAP_CONCEPTS:
        yield missing_page(page, f"though {len(concepts)} concepts have the tag `{tag}`")


@each_file(MEMORY_MASON)
def derived_page(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the faults of the pages that are derived from a wiki's concept pages.

    The index may omit the page at `path`. A synthesis, which states a pattern across concepts, may
    cite too few. The build log, or `_meta/context.md`, which briefs an agent's next session, may
    have grown too long.
    """
    layout = vault_of(workspace.scope)
    kind = wiki.page_kind(layout, path)
    relative = layout.relative(path)
    index = wiki.stored(workspace, wiki.INDEX)
    belongs_in_index = kind and casefold_nfc(relative) != wiki.HOME
    if belongs_in_index and workspace.find(index) and not links.links_to(workspace, index, path):
        yield omission(workspace, index, path)

    if kind == wiki.SYNTHESIS:
        yield from _thin_synthesis(workspace, path)
    elif relative == wiki.LOG:
        yield from _long_log(workspace, path)
    elif relative == wiki.CONTEXT:
        yield from _long_context(workspace, path)


def _thin_synthesis(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a synthesis that cites too few concepts, or concepts from too few days."""
    if cause := wiki.synthesis_shortfall(workspace, wiki.cited_concepts(workspace, path)):
        message = f"this synthesis is thin: {cause}"
        hint = "cite more evidence, or archive it"
        yield Problem("derived-stale", Place(path), "evidence", message, hint)


def _long_log(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a build log so long that its oldest entries should move to a page of their own."""
    headings = workspace.note(path).headings
    entries = [heading for heading in headings if wiki.is_log_entry(heading.level, heading.text)]
    if len(entries) >= wiki.FOLD_AT:
        message = f"the log has {len(entries)} entries, and is folded at {wiki.FOLD_AT}"
        yield Problem("derived-stale", Place(path), "fold", message, REFRESH)


def _long_context(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a context page that has more words than its limit."""
    words = workspace.note(path).words
    if words > wiki.CONTEXT_WORDS:
        message = f"the context has {words:,} words; the limit is {wiki.CONTEXT_WORDS}"
        yield Problem("derived-stale", Place(path), "length", message, "keep only the open threads")


@each_name(wiki.DAYS, Role.VAULT)
def manifest_drift(workspace: Workspace, day: str) -> Iterator[Problem]:
    """Report where the records of a compiled day disagree with its files, or with each other.

    The day's raw captures may be new or changed, `manifest.json` and `state.json` may hold
    different hashes for it, or a page that the manifest lists may be missing.
    """
    layout = vault_of(workspace.scope)
    manifest = layout.path(MANIFEST)
    state = layout.path(STATE)
    # Nothing can be compared with a file that does not parse.
    if any(workspace.is_defined(names.UNREADABLE, path) for path in (manifest, state)):
        return
    hint = f"run `mnemo vault compile {day}`"
    if need := wiki.why_uncompiled(workspace, day):
        first_chunk = wiki.chunks_of(workspace, day)[0]
        yield Problem("manifest-drift", Place(first_chunk), day, f"{day} {need}", hint)

    in_manifest = workspace.definition_in(wiki.DAYS, day, manifest)
    in_state = workspace.definition_in(wiki.DAYS, day, state)
    if in_manifest:
        place = Place(manifest, pointer=(wiki.MANIFEST_DAYS, day))
        agree = in_state is not None and in_state.hash == in_manifest.hash
    else:
        place = Place(state, pointer=(wiki.STATE_DAYS, day))
        agree = in_state is None
    if not agree:
        message = f"the manifest and the state disagree about {day}"
        yield Problem("manifest-drift", place, f"{day} state", message, f"{hint} --force")
    if in_manifest:
        yield from _missing_pages(workspace, day, in_manifest.pages, place)


def _missing_pages(
    workspace: Workspace, day: str, pages: Iterable[str], place: Place
) -> Iterator[Problem]:
    """Report each page that the manifest lists for a day, and that does not exist."""
    for page in pages:
        path = paths.join(vault_of(workspace.scope).root, page)
        if path is None or not workspace.find(path):
            message = f"the manifest says that {day} wrote `{page}`, which does not exist"
            yield Problem("manifest-drift", place, page, message, "restore it, or correct the path")
