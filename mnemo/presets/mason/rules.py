"""Memory Mason's links, statuses, derived pages and records."""

from collections.abc import Iterator

from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.layout import fold
from mnemo.index.registry import each_file, each_name, field_place, on_change
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Place, Problem
from mnemo.model.refs import WIKILINK
from mnemo.model.times import is_date
from mnemo.model.wording import FIX_COMMAND
from mnemo.presets.mason import MEMORY_MASON, wiki
from mnemo.presets.mason.wiki import MANIFEST, STATE
from mnemo.presets.upkeep.derived import REFRESH, missing_page, omission


@each_file(MEMORY_MASON)
def link_style(workspace: Workspace, path: str) -> Iterator[Problem]:
    for link in links.links_in(workspace, path):
        address, _ = links.split_target(link)
        match = links.resolve(workspace, path, address) if link.kind == WIKILINK else None
        if not address or match is None or Role.NOTE not in workspace.roles(match.path):
            continue
        wanted = links.address_for(workspace, path, match.path)
        if fold(address).removesuffix(".md") != fold(wanted):
            wanted += "".join(link.text.partition("#")[1:])
            yield Problem(
                "link-style",
                Place(path, link.start, link.end),
                link.text,
                f"this link should be written `[[{wanted}]]`",
                f"`{FIX_COMMAND}` rewrites it",
                ref=link,
                repair="" if match.rivals else wanted,
            )


@each_file(MEMORY_MASON)
def concept_status(workspace: Workspace, path: str) -> Iterator[Problem]:
    status = workspace.front(path).text("status")
    is_concept = wiki.page_kind(workspace.scope.vault, path) == wiki.CONCEPT
    if is_concept and (cause := wiki.shortfall(workspace, path, status)):
        yield Problem(
            "concept-status",
            field_place(workspace, path, "status"),
            status,
            f"this concept is `{status}`, but {cause}",
            f"set `status: {wiki.earned_status(workspace, path)}`, or {REFRESH}",
        )


@on_change
def created_changed(change: Change) -> Iterator[Problem]:
    before, after = change.before, change.after
    for old in change.paths:
        if MEMORY_MASON not in before.roles(old):
            continue
        new, was = change.new_path(old), before.front(old).text("created")
        now = after.front(new).text("created") if MEMORY_MASON in after.roles(new) else ""
        is_concept = wiki.page_kind(before.scope.vault, old) == wiki.CONCEPT
        if is_concept and is_date(was) and now and now[:10] != was[:10]:
            place = field_place(after, new, "created")
            message = f"this concept was created on {was}, but now says {now}"
            yield Problem(
                "concept-status", place, "created", message, "restore it, and set `updated`"
            )


@each_name(wiki.PAGES, MEMORY_MASON)
def index_exists(workspace: Workspace, kind: str) -> Iterator[Problem]:
    index = wiki.stored(workspace, wiki.INDEX)
    if (
        kind == wiki.CONCEPT
        and workspace.is_defined(wiki.PAGES, kind)
        and not workspace.find(index)
    ):
        yield missing_page(index, "though there are concepts to list")


@each_name(wiki.TAGS, MEMORY_MASON)
def tag_map(workspace: Workspace, tag: str) -> Iterator[Problem]:
    page, concepts = (
        wiki.page_path(workspace, wiki.MOC, tag),
        wiki.tagged(workspace, tag),
    )
    if workspace.find(page):
        linked = set(links.linked_files(workspace, page))
        yield from (omission(workspace, page, each) for each in concepts if each not in linked)
    elif len(concepts) >= wiki.MAP_CONCEPTS:
        yield missing_page(page, f"though {len(concepts)} concepts have the tag `{tag}`")


@each_file(MEMORY_MASON)
def derived_page(workspace: Workspace, path: str) -> Iterator[Problem]:
    layout, note = workspace.scope.vault, workspace.note(path)
    kind, relative, index = (
        wiki.page_kind(layout, path),
        layout.relative(path),
        wiki.stored(workspace, wiki.INDEX),
    )
    is_listed = kind and fold(relative) != wiki.HOME
    if is_listed and workspace.find(index) and not links.links_to(workspace, index, path):
        yield omission(workspace, index, path)
    if kind == wiki.SYNTHESIS:
        if cause := wiki.synthesis_shortfall(workspace, wiki.cited_concepts(workspace, path)):
            message, hint = f"this synthesis is thin: {cause}", "cite more evidence, or archive it"
            yield Problem("derived-stale", Place(path), "evidence", message, hint)
    elif (
        relative == wiki.LOG
        and (count := sum(wiki.is_log_entry(each.level, each.text) for each in note.headings))
        >= wiki.FOLD_AT
    ):
        message = f"the log has {count} entries, and is folded at {wiki.FOLD_AT}"
        yield Problem("derived-stale", Place(path), "fold", message, REFRESH)
    elif relative == wiki.CONTEXT and note.words > wiki.CONTEXT_WORDS:
        message = f"the context has {note.words:,} words; the limit is {wiki.CONTEXT_WORDS}"
        yield Problem("derived-stale", Place(path), "length", message, "keep only the open threads")


@each_name(wiki.DAYS, Role.VAULT)
def manifest_drift(workspace: Workspace, day: str) -> Iterator[Problem]:
    layout = workspace.scope.vault
    manifest, state = layout.path(MANIFEST), layout.path(STATE)
    if any(workspace.is_defined(names.UNREADABLE, path) for path in (manifest, state)):
        return
    hint = f"run `mnemo vault compile {day}`"
    if need := wiki.compile_need(workspace, day):
        place = Place(wiki.chunks_of(workspace, day)[0])
        yield Problem("manifest-drift", place, day, f"{day} {need}", hint)
    listed, ingested = (workspace.held(wiki.DAYS, day, path) for path in (manifest, state))
    place = Place(manifest, pointer=(wiki.MANIFEST_DAYS, day))
    if (listed and listed.hash) != (ingested and ingested.hash):
        where = place if listed else Place(state, pointer=(wiki.STATE_DAYS, day))
        message = f"the manifest and the state disagree about {day}"
        yield Problem("manifest-drift", where, f"{day} state", message, f"{hint} --force")
    if listed:
        for page in listed.pages:
            path = paths.join(layout.root, page)
            if path is None or not workspace.find(path):
                message = f"the manifest says that {day} wrote `{page}`, which does not exist"
                yield Problem(
                    "manifest-drift", place, page, message, "restore it, or correct the path"
                )
