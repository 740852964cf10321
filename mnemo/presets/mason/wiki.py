"""Memory Mason: its pages, its thresholds, and what a compiled day is."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence

from mnemo.extract.facts import CompiledDay, FrontMatter
from mnemo.index.layout import Layout, fold
from mnemo.index.names import Definition, defines
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Kind, Workspace
from mnemo.model import paths
from mnemo.presets.mason import CHUNK, MEMORY_MASON
from mnemo.presets.upkeep.naming import DAY, slug

CONCEPT, SYNTHESIS, MOC = "concept", "synthesis", "moc"
FOLDERS = {CONCEPT: "concepts", SYNTHESIS: "synthesis", MOC: "atlas"}
INDEX, HOME, LOG, CONTEXT = "index.md", "atlas/home.md", "_meta/log.md", "_meta/context.md"
MANIFEST, STATE = "_meta/manifest.json", "_meta/state.json"
# The keys under which these two list their days.
MANIFEST_DAYS, STATE_DAYS = "sources", "ingested"
SEEDLING, GROWING, EVERGREEN = STATUSES = ("seedling", "growing", "evergreen")
GROWING_SOURCES = 3
MAP_CONCEPTS = 5
SYNTHESIS_CONCEPTS = SYNTHESIS_DAYS = 3
FOLD_AT, FOLD_SIZE = 32, 16
CONTEXT_WORDS = 300
TAXONOMY = "_meta/taxonomy.md"

# By kind, the pages that the index lists.
PAGES = Kind("page", bool)
# By tag, the concepts that have it.
TAGS = Kind("concept tag", bool)
# By day, its chunks, the manifest and the state. A chunk says nothing about it.
DAYS = Kind("day", CompiledDay)
# By `links.name_key`, the syntheses that list a concept in their front matter.
LISTED = Kind("listed concept", bool)


def page_kind(layout: Layout, path: str) -> str:
    folder, _, name = layout.relative(path).partition("/")
    kind = next((kind for kind in FOLDERS if name and FOLDERS[kind] == folder), "")
    is_page = fold(layout.relative(path)) == HOME or not layout.is_entry_point(path)
    return kind if is_page and links.can_name(path) else ""


def page_path(workspace: Workspace, kind: str, name: str) -> str:
    """Where the page for a slug is, or belongs. A name such as `home` or `index` is taken."""
    layout, relative = workspace.scope.vault, f"{FOLDERS[kind]}/{paths.portable_stem(name)}"
    is_taken = layout.is_entry_point(layout.path(f"{relative}.md"))
    return stored(workspace, f"{relative}-{kind}.md" if is_taken else f"{relative}.md")


def stored(workspace: Workspace, relative: str) -> str:
    return links.as_stored(workspace, workspace.scope.vault.path(relative))


def pages(workspace: Workspace, kind: str) -> list[str]:
    return [path for path, _ in workspace.holders(PAGES, kind)]


def all_pages(workspace: Workspace) -> dict[str, str]:
    """Each with its kind."""
    return {page: kind for kind in FOLDERS for page in pages(workspace, kind)}


def listings(workspace: Workspace) -> list[str]:
    """The index and the maps."""
    return [stored(workspace, INDEX), *pages(workspace, MOC)]


def own_names(page: str, front: FrontMatter) -> tuple[str, str]:
    """Its file's name and its title, as slugs."""
    return slug(paths.stem(page)), slug(front.text("title"))


def tags_of(front: FrontMatter) -> list[str]:
    return [tag for tag in dict.fromkeys(map(slug, front.values("tags"))) if tag]


def all_tags(workspace: Workspace) -> list[str]:
    fronts = map(workspace.front, pages(workspace, CONCEPT))
    return sorted({tag for front in fronts for tag in tags_of(front)})


def tagged(workspace: Workspace, tag: str) -> list[str]:
    return [path for path, _ in workspace.holders(TAGS, tag)]


@defines
def definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    layout = workspace.scope.layout
    if layout is None or layout.preset != MEMORY_MASON or not layout.is_linkable(path):
        return
    if Role.VAULT not in workspace.roles(path):
        return
    if chunk := re.fullmatch(rf"_raw/({DAY})/{CHUNK}", layout.relative(path)):
        yield DAYS, chunk[1], CompiledDay(chunk[1], "")
    yield from ((DAYS, day.day, day) for day in workspace.attachment(path).days)
    if Role.CURATED in workspace.roles(path) and (kind := page_kind(layout, path)):
        front = workspace.front(path)
        yield PAGES, kind, True
        if kind == CONCEPT:
            yield from ((TAGS, tag, True) for tag in tags_of(front))
        elif kind == SYNTHESIS:
            yield from ((LISTED, links.name_key(each), True) for each in front.values("concepts"))


def cited_concepts(workspace: Workspace, synthesis: str) -> list[str]:
    """Those that it links to, or lists in its front matter."""
    listed = (
        links.resolve(workspace, synthesis, each)
        for each in workspace.front(synthesis).values("concepts")
    )
    found = [*(match.path for match in listed if match), *links.linked_files(workspace, synthesis)]
    return [p for p in dict.fromkeys(found) if page_kind(workspace.scope.vault, p) == CONCEPT]


def has_synthesis(workspace: Workspace, concept: str) -> bool:
    layout = workspace.scope.vault
    if any(page_kind(layout, each) == SYNTHESIS for each in links.linkers(workspace, concept)):
        return True
    listing = workspace.holders(LISTED, links.name_key(concept))
    return any(concept in cited_concepts(workspace, synthesis) for synthesis, _ in listing)


def shortfall(workspace: Workspace, concept: str, status: str) -> str:
    """Why the concept has not earned `status`, or empty if it has."""
    count = len(set(workspace.front(concept).values("sources")))
    if status == GROWING and count < GROWING_SOURCES:
        return f"it has {count} of the {GROWING_SOURCES} sources that this needs"
    if status == EVERGREEN and workspace.note(concept).contradictions:
        return "it has an open contradiction"
    if status == EVERGREEN and not has_synthesis(workspace, concept):
        return "no synthesis links to it"
    return ""


def earned_status(workspace: Workspace, concept: str) -> str:
    return next(each for each in reversed(STATUSES) if not shortfall(workspace, concept, each))


def source_days(workspace: Workspace, concepts: Iterable[str]) -> set[str]:
    sources = (source for path in concepts for source in workspace.front(path).values("sources"))
    return days_named(sources)


def days_named(sources: Iterable[str]) -> set[str]:
    return {day for source in sources for day in re.findall(DAY, source)[:1]}


def synthesis_shortfall(workspace: Workspace, concepts: Sequence[str]) -> str:
    """Why these concepts are too few for a synthesis, or empty if they are enough."""
    if len(concepts) < SYNTHESIS_CONCEPTS:
        return f"it draws on {len(concepts)} of the {SYNTHESIS_CONCEPTS} concepts that it needs"
    if (days := len(source_days(workspace, concepts))) < SYNTHESIS_DAYS:
        return f"its concepts come from {days} of the {SYNTHESIS_DAYS} days that it needs"
    return ""


def ripe_tags(workspace: Workspace) -> list[str]:
    """The tags that qualify for a synthesis and have none."""
    covered = {slug(workspace.front(path).text("tag")) for path in pages(workspace, SYNTHESIS)}
    return [
        tag
        for tag in all_tags(workspace)
        if tag not in covered
        and not workspace.find(page_path(workspace, SYNTHESIS, tag))
        and not synthesis_shortfall(workspace, tagged(workspace, tag))
    ]


def is_log_entry(level: int, heading: str) -> bool:
    return level == 2 and heading.startswith("[")


def day_hashes(chunks: Sequence[bytes]) -> list[str]:
    """Memory Mason does not fix the bytes that it hashes. mnemo records the first of these."""
    forms = ([chunk.strip() for chunk in chunks], chunks, [chunk.rstrip() for chunk in chunks])
    joined = (gap.join(form) for form in forms for gap in (b"\n\n", b"\n"))
    return [hashlib.sha256(text).hexdigest()[:16] for text in joined]


def chunks_of(workspace: Workspace, day: str) -> list[str]:
    return in_order(path for path, _ in workspace.holders(DAYS, day) if path.endswith(".md"))


def in_order(chunks: Iterable[str]) -> list[str]:
    """Those that are only numbered are older than those with a time."""
    return sorted(chunks, key=lambda chunk: ("-" in paths.name(chunk), chunk))


def compile_need(workspace: Workspace, day: str) -> str:
    """Why the day's captures must be compiled, or empty if they need not."""
    chunks = chunks_of(workspace, day)
    record = workspace.held(DAYS, day, workspace.scope.vault.path(MANIFEST))
    if chunks and record is None:
        return "has not been compiled"
    if chunks and record and record.hash not in day_hashes(list(map(workspace.text, chunks))):
        return "has changed since it was compiled"
    return ""
