"""Memory Mason: its pages, its thresholds, and what a compiled day is."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.roles import Role
from mnemo.features.vault import links
from mnemo.features.vault.facts import CompiledDay
from mnemo.features.vault.layout import Layout, casefold_nfc
from mnemo.features.vault.presets.mason import CHUNK, MEMORY_MASON
from mnemo.features.vault.scope import attachment_in, layout_of, vault_of
from mnemo.features.vault.upkeep.naming import DAY, first_day_in, slug

# The kinds of page. A MOC, a map of content, lists the concepts that have a tag.
CONCEPT, SYNTHESIS, MOC = "concept", "synthesis", "moc"
FOLDERS = {CONCEPT: "concepts", SYNTHESIS: "synthesis", MOC: "atlas"}
_KINDS_BY_FOLDER = {folder: kind for kind, folder in FOLDERS.items()}
# What the home page and the log call each kind.
LABELS = {CONCEPT: "Concepts", SYNTHESIS: "Synthesis", MOC: "MOCs"}

INDEX = "index.md"
HOME = "atlas/home.md"
LOG = "_meta/log.md"
CONTEXT = "_meta/context.md"
TAXONOMY = "_meta/taxonomy.md"
MANIFEST = "_meta/manifest.json"
STATE = "_meta/state.json"
# The keys under which these two list their days.
MANIFEST_DAYS, STATE_DAYS = "sources", "ingested"

SEEDLING, GROWING, EVERGREEN = "seedling", "growing", "evergreen"
STATUSES = (SEEDLING, GROWING, EVERGREEN)
# A concept needs this many sources to be growing, and a tag this many concepts to get a map.
GROWING_SOURCES = 3
MAP_CONCEPTS = 5
# A synthesis needs this many concepts, from this many days.
SYNTHESIS_CONCEPTS = 3
SYNTHESIS_DAYS = 3
# A log of this many entries has that many of its oldest moved to a page of their own.
FOLD_AT = 32
FOLD_SIZE = 16
CONTEXT_WORDS = 300
_DAY_HASH_LENGTH = 16

# By kind, the pages that the index lists.
PAGES = NameKind("page", bool)
# By tag, the concepts that have it.
TAGS = NameKind("concept tag", bool)
# By day, its chunks, the manifest and the state. A chunk says nothing about it.
DAYS = NameKind("day", CompiledDay)
# By `links.name_key`, the syntheses that list a concept in their front matter.
LISTED = NameKind("listed concept", bool)


def page_kind(layout: Layout, path: str) -> str:
    """Return "concept", "synthesis" or "moc" (map of content) for a wiki page, going by its folder.

    Return "" for any other file, for an entry point such as a folder's README (except the home
    page), and for a path such as `C#.md`, to which the index could not write a wikilink.
    """
    relative = layout.relative(path)
    folder, _, name = relative.partition("/")
    if not name or folder not in _KINDS_BY_FOLDER or not links.is_safe_in_wikilink(path):
        return ""
    if layout.is_entry_point(path) and casefold_nfc(relative) != HOME:
        return ""
    return _KINDS_BY_FOLDER[folder]


def page_path(workspace: Workspace, kind: str, name: str) -> str:
    """Return the path that the wiki page of this kind and slug has or would get: `concepts/gas.md`.

    A name such as `home` or `index` is reserved for an entry point, so it gets the kind added:
    `index-concept.md`.
    """
    layout = vault_of(workspace.scope)
    stem = f"{FOLDERS[kind]}/{paths.portable_stem(name)}"
    if layout.is_entry_point(layout.path(f"{stem}.md")):
        stem += f"-{kind}"
    return stored(workspace, f"{stem}.md")


def stored(workspace: Workspace, relative: str) -> str:
    """Turn a path relative to the vault's root into one relative to the repository's.

    If the file exists in another letter case, such as `Index.md`, return that spelling.
    """
    return links.as_stored(workspace, vault_of(workspace.scope).path(relative))


def pages(workspace: Workspace, kind: str) -> list[str]:
    """Return the paths of the wiki's pages of one kind."""
    return [path for path, _ in workspace.files_defining(PAGES, kind)]


def all_pages(workspace: Workspace) -> dict[str, str]:
    """Return the path of every page of the wiki, with its kind."""
    kinds = {}
    for kind in FOLDERS:
        for page in pages(workspace, kind):
            kinds[page] = kind
    return kinds


def listings(workspace: Workspace) -> list[str]:
    """Return the paths of the wiki pages that list others: the index, and the maps of content."""
    return [stored(workspace, INDEX), *pages(workspace, MOC)]


def own_names(page: str, front: FrontMatter) -> tuple[str, str]:
    """Return a page's file name and its title as slugs, which are its names besides aliases."""
    return slug(paths.stem(page)), slug(front.text("title"))


def tags_of(front: FrontMatter) -> list[str]:
    """Return the distinct tags in a page's front matter, as slugs."""
    return [tag for tag in dict.fromkeys(map(slug, front.values("tags"))) if tag]


def tag_title(tag: str) -> str:
    """Return a tag as a page's title: `gas-firing` gives `Gas Firing`."""
    return tag.replace("-", " ").title()


def all_tags(workspace: Workspace) -> list[str]:
    """Return, sorted, every tag that a concept has."""
    tags = set()
    for concept in pages(workspace, CONCEPT):
        tags.update(tags_of(workspace.front_matter(concept)))
    return sorted(tags)


def tagged(workspace: Workspace, tag: str) -> list[str]:
    """Return the paths of the concepts that have a tag."""
    return [path for path, _ in workspace.files_defining(TAGS, tag)]


def wiki_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield a file's entries for the name tables that Memory Mason's rules look things up in.

    A raw capture, the manifest and the state are registered under their days. A wiki page is
    registered under its kind, a concept under its tags, and a synthesis under the concepts it
    lists.
    """
    layout = layout_of(workspace.scope)
    if layout is None or layout.preset != MEMORY_MASON or not layout.is_linkable(path):
        return
    if Role.VAULT not in workspace.roles(path):
        return
    if chunk := re.fullmatch(rf"_raw/(?P<day>{DAY})/{CHUNK}", layout.relative(path)):
        # A capture only shows that its day exists, so the hash is empty.
        yield DAYS, chunk["day"], CompiledDay(chunk["day"], "")
    for compiled in attachment_in(workspace, path).days:
        yield DAYS, compiled.day, compiled

    if Role.CURATED not in workspace.roles(path):
        return
    kind = page_kind(layout, path)
    if kind:
        yield PAGES, kind, True
    if kind == CONCEPT:
        for tag in tags_of(workspace.front_matter(path)):
            yield TAGS, tag, True
    elif kind == SYNTHESIS:
        for address in workspace.front_matter(path).values("concepts"):
            yield LISTED, links.name_key(address), True


def cited_concepts(workspace: Workspace, synthesis: str) -> list[str]:
    """Return the concept pages that a synthesis page lists under `concepts`, or links to."""
    cited = []
    for address in workspace.front_matter(synthesis).values("concepts"):
        if match := links.resolve(workspace, synthesis, address):
            cited.append(match.path)
    cited += links.linked_files(workspace, synthesis)
    layout = vault_of(workspace.scope)
    return [path for path in dict.fromkeys(cited) if page_kind(layout, path) == CONCEPT]


def has_synthesis(workspace: Workspace, concept: str) -> bool:
    """Tell whether a synthesis page, which sums up several concepts, links to or lists this one."""
    for linker in links.files_linking_to(workspace, concept):
        if page_kind(vault_of(workspace.scope), linker) == SYNTHESIS:
            return True
    # This lookup is by file name only, so each result is checked against the full path.
    for synthesis, _ in workspace.files_defining(LISTED, links.name_key(concept)):
        if concept in cited_concepts(workspace, synthesis):
            return True
    return False


def status_shortfall(workspace: Workspace, concept: str, status: str) -> str:
    """Say why a concept page does not qualify for the maturity `status`, or return "" if it does.

    `growing` needs enough sources, and `evergreen` a synthesis and no contradiction. Any other
    status needs nothing.
    """
    count = len(set(workspace.front_matter(concept).values("sources")))
    if status == GROWING and count < GROWING_SOURCES:
        return f"it has {count} of the {GROWING_SOURCES} sources that this needs"
    if status == EVERGREEN and workspace.note(concept).contradictions:
        return "it has an open contradiction"
    if status == EVERGREEN and not has_synthesis(workspace, concept):
        return "no synthesis links to it"
    return ""


def earned_status(workspace: Workspace, concept: str, *, may_be_evergreen: bool = True) -> str:
    """Return the highest maturity that a concept qualifies for: evergreen, growing or seedling.

    A caller that knows of no synthesis for it spares the search for one with `may_be_evergreen`.
    """
    for status in (EVERGREEN, GROWING) if may_be_evergreen else (GROWING,):
        if not status_shortfall(workspace, concept, status):
            return status
    return SEEDLING


def sources_of(workspace: Workspace, concepts: Iterable[str]) -> list[str]:
    """Return the `sources` of all these concepts, with any repeats."""
    sources: list[str] = []
    for concept in concepts:
        sources += workspace.front_matter(concept).values("sources")
    return sources


def days_named(sources: Iterable[str]) -> set[str]:
    """Return the first `YYYY-MM-DD` of each source that has one, be it a real date or not."""
    return set(map(first_day_in, sources)) - {""}


def synthesis_shortfall(workspace: Workspace, concepts: Sequence[str]) -> str:
    """Say why these concept pages are too little evidence for a synthesis, or return "" if enough.

    A synthesis states a pattern across concepts, so it needs several, captured on several days.
    """
    if len(concepts) < SYNTHESIS_CONCEPTS:
        return f"it draws on {len(concepts)} of the {SYNTHESIS_CONCEPTS} concepts that it needs"
    days = days_named(sources_of(workspace, concepts))
    if len(days) < SYNTHESIS_DAYS:
        return f"its concepts come from {len(days)} of the {SYNTHESIS_DAYS} days that it needs"
    return ""


def tags_ready_for_synthesis(workspace: Workspace) -> list[str]:
    """Return the tags that have enough concept pages for a synthesis page, but have none yet.

    An agent is shown them as suggestions.
    """
    covered = {
        slug(workspace.front_matter(path).text("tag")) for path in pages(workspace, SYNTHESIS)
    }
    ready = []
    for tag in all_tags(workspace):
        if tag in covered or workspace.find(page_path(workspace, SYNTHESIS, tag)):
            continue
        if not synthesis_shortfall(workspace, tagged(workspace, tag)):
            ready.append(tag)
    return ready


def is_log_entry(level: int, heading: str) -> bool:
    """Tell whether a heading starts an entry of the build log, as `## [time] compile` does."""
    return level == 2 and heading.startswith("[")


def day_hashes(chunks: Sequence[bytes]) -> list[str]:
    """Return each hash that the manifest may hold for a day's raw capture files, given in order.

    A match means that the day is unchanged since it was compiled. Memory Mason does not specify how
    the files are trimmed and joined for hashing, so each way is tried. mnemo records the first.
    """
    stripped = [chunk.strip() for chunk in chunks]
    stripped_at_end = [chunk.rstrip() for chunk in chunks]
    hashes = []
    for texts in (stripped, chunks, stripped_at_end):
        for separator in (b"\n\n", b"\n"):
            hashes.append(hashlib.sha256(separator.join(texts)).hexdigest()[:_DAY_HASH_LENGTH])
    return hashes


def chunks_of(workspace: Workspace, day: str) -> list[str]:
    """Return a day's raw capture files, such as `_raw/2026-05-01/001.md`, oldest first."""
    # The manifest and the state are registered under the day too, but are JSON.
    return in_order(path for path, _ in workspace.files_defining(DAYS, day) if path.endswith(".md"))


def in_order(chunks: Iterable[str]) -> list[str]:
    """Sort a day's capture files oldest first: `002.md` comes before `101500-abcd1234-001.md`."""

    def age_order(chunk: str) -> tuple[bool, str]:
        has_time = "-" in paths.name(chunk)
        return has_time, chunk

    return sorted(chunks, key=age_order)


def why_uncompiled(workspace: Workspace, day: str) -> str:
    """Say why a day's raw captures must still be merged into the wiki, or else return "".

    The result completes a sentence that starts with the day.
    """
    chunks = chunks_of(workspace, day)
    compiled = workspace.definition_in(DAYS, day, vault_of(workspace.scope).path(MANIFEST))
    if not chunks:
        return ""
    if compiled is None:
        return "has not been compiled"
    if compiled.hash not in day_hashes(list(map(workspace.text, chunks))):
        return "has changed since it was compiled"
    return ""
