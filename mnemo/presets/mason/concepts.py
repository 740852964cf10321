"""Merging an extracted concept into its page, or writing a new one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from mnemo.edit.yamltext import Value
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.wording import closest, did_you_mean
from mnemo.presets.mason import wiki
from mnemo.presets.mason.callouts import DETAILS, POINTS, RELATED, mark_gap, note_conflict
from mnemo.presets.mason.days import Day
from mnemo.presets.mason.extraction import Concept
from mnemo.presets.mason.openings import renew_opening
from mnemo.presets.mason.origins import Origins
from mnemo.presets.mason.taxonomy import Taxonomy
from mnemo.presets.mason.wiki import CONCEPT, MOC
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug, words_of
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

_CONFIDENCE = ("low", "medium", "high")
_SHARED_TAGS, _MAX_RELATED = 2, 5


class Catalogue:
    """The concept pages, by every name that they go by."""

    def __init__(self, plan: Plan) -> None:
        self._plan, workspace = plan, plan.workspace
        self._titles: defaultdict[str, set[str]] = defaultdict(set)
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        self.merged: set[str] = set()
        pages = wiki.pages(workspace, CONCEPT)
        workspace.preload(pages)
        for page in pages:
            front = workspace.front(page)
            self.add(page, (paths.stem(page), front.text("title")), front.values("aliases"))

    def add(self, page: str, titles: Iterable[str], aliases: Iterable[str]) -> None:
        for table, names in ((self._titles, titles), (self._aliases, aliases)):
            for name in names:
                table[slug(name)].add(page)

    def find(self, field: str, title: str, aliases: Iterable[str] = ()) -> str | None:
        """A page's own name outweighs an alias, and the title outweighs the aliases."""
        for names in ([title], list(aliases)):
            for table in (self._titles, self._aliases):
                found = {page for name in names for page in table.get(slug(name), ())}
                if names != [title] and table is self._aliases:
                    # Two concepts of one extraction are two, whatever alias they share.
                    found -= self.merged
                if len(found) > 1:
                    options = ", ".join(map(self._plan.show, sorted(found)))
                    raise MnemoError(
                        f"`{field}` fits several pages: {options}", "use one's file name"
                    )
                if found:
                    return found.pop()
        return None

    def near(self, title: str) -> str | None:
        """A page whose name differs only in spelling, word order or a word's ending."""
        names = {
            _stems(name): pages
            for name, pages in (*self._aliases.items(), *self._titles.items())
            if re.findall("[0-9]+", name) == re.findall("[0-9]+", title)
        }
        found = closest(_stems(title), names, 0.85)
        return min(names[found]) if found else None

    def require(self, field: str, title: str) -> str:
        name = re.sub(r"\A\[\[|\]\]\Z|\.md\Z", "", title).rpartition("concepts/")[2]
        page = self.find(field, name)
        if page is None:
            hint = did_you_mean(slug(name), self._titles)
            raise MnemoError(f"`{field}` names no concept: {prose.title(title)}", hint)
        return page


def _stems(name: str) -> str:
    return " ".join(sorted(re.sub(r"(?:ing|ed|e?s|e)\Z", "", word) for word in words_of(name)))


class Filing(NamedTuple):
    """What the concepts of one extraction share."""

    day: Day
    catalogue: Catalogue
    origins: Origins
    taxonomy: Taxonomy
    # The pages whose openings were replaced.
    reopened: set[str]


def merge_concept(plan: Plan, filing: Filing, concept: Concept, field: str) -> str:
    day, catalogue, origins, taxonomy, reopened = filing
    title, sources = prose.title(concept.title), _sources(day, concept, field)
    path = catalogue.find(field, title, concept.aliases) or _free_path(plan, title)
    existing = plan.open(path)
    note = existing or _new_page(plan, path, concept, field)
    earlier = note.front.values("sources")
    own_names = {slug(paths.stem(path)), slug(note.front.text("title"))}
    known_names = own_names.union(map(slug, note.front.values("aliases")))
    if existing and slug(title) not in own_names:
        plan.remarks.append(f"Merged “{title}” into {note.name}.")
    if not existing and (twin := catalogue.near(title)):
        advice = f"to merge the two, use that page's title; this one is {note.name}"
        plan.remarks.append(f"“{title}” may duplicate {plan.show(twin)}: {advice}.")
    aliases = [
        prose.title(name) for name in (title, *concept.aliases) if slug(name) not in own_names
    ]
    note.extend("aliases", aliases, slug)
    note.extend("tags", map(taxonomy.use, concept.tags), taxonomy.canonical)
    note.extend("sources", sources)
    for index, conflict in enumerate(concept.contradictions):
        source, at = (
            origins.record(conflict.claim, sources),
            f"{field}.contradictions[{index}].point",
        )
        note_conflict(note, conflict, source, lambda point: origins.of(point, earlier), at)
    if existing and renew_opening(note, concept):
        reopened.add(path)
    for point in prose.not_among(map(prose.line, concept.key_points), note.body(POINTS)):
        origins.record(point, sources)
    _add_new(note, POINTS, [f"- {prose.line(point)}" for point in concept.key_points])
    # On its own, or under a name that the page did not have, the summary may say something new.
    is_renamed = existing and slug(title) not in known_names
    is_all = existing and not (concept.key_points or concept.details or concept.contradictions)
    details = [concept.summary, *concept.details] if is_renamed or is_all else concept.details
    if not (is_renamed or is_all) and prose.not_among(prose.blocks(concept.summary), note.lines):
        plan.remarks.append(f"Kept the opening of {note.name}; the new summary is not used.")
    for paragraph in prose.blocks("\n\n".join(details)):
        _add_new(note, DETAILS, [paragraph])
    if existing:
        is_corroborated = bool(earlier) and not any(day.date in source for source in earlier)
        _raise_confidence(note, concept.confidence, is_corroborated and not concept.contradictions)
    mark_gap(note, is_new=existing is None)
    plan.save(path, note, plan.today)
    catalogue.add(path, (paths.stem(path), note.front.text("title")), aliases)
    catalogue.merged.add(path)
    return path


def _sources(day: Day, concept: Concept, field: str) -> list[str]:
    given = [each if "/" in each else f"_raw/{day.date}/{each}" for each in concept.sources]
    for source in given:
        if source not in day.chunks:
            raise MnemoError(f"`{field}.sources` names {source}, which is no chunk of {day.date}")
    names = [slug(name) for name in (concept.title, *concept.aliases)]
    texts = ((chunk, f"-{slug(text)}-") for chunk, text in day.chunks.items())
    naming = (chunk for chunk, words in texts if any(f"-{name}-" in words for name in names))
    return given or list(naming) or list(day.chunks)[:1]


def _free_path(plan: Plan, title: str) -> str:
    """Two long titles may be cut to one file name."""
    first = wiki.page_path(plan.draft.workspace, CONCEPT, slug(title))
    options = (f"{first[:-3]}{f'-{n}' * (n > 1)}.md" for n in count(1))
    return next(path for path in options if plan.text(path) is None)


def _new_page(plan: Plan, path: str, concept: Concept, field: str) -> NoteFile:
    if not concept.summary.strip():
        raise MnemoError(f"`{field}.summary` is missing, and a new concept needs one")
    title = prose.title(concept.title)
    fields: dict[str, Value] = {
        "title": title,
        "type": CONCEPT,
        "status": wiki.SEEDLING,
        "confidence": concept.confidence,
    }
    fields |= {
        "aliases": [],
        "tags": [],
        "sources": [],
        "created": plan.today,
        "updated": plan.today,
    }
    headings = (f"## {heading}" for heading in (POINTS, DETAILS, RELATED))
    return NoteFile.new(
        plan.show(path),
        fields,
        f"# {prose.line(title)}",
        *prose.blocks(concept.summary),
        *headings,
    )


def _add_new(note: NoteFile, heading: str, lines: list[str]) -> None:
    note.append(
        heading,
        prose.not_among(lines, note.body(heading) if heading == POINTS else note.lines),
        before=(DETAILS, RELATED),
    )


def _raise_confidence(note: NoteFile, supplied: str, is_corroborated: bool) -> None:
    """It never falls, and a source from another day raises it a step."""
    current = note.front.text("confidence")
    rank = _CONFIDENCE.index(current) + is_corroborated if current in _CONFIDENCE else 0
    note.set("confidence", _CONFIDENCE[min(max(rank, _CONFIDENCE.index(supplied)), 2)])


def relate(plan: Plan, named: dict[str, list[str]]) -> None:
    """Link each page to the concepts named for it, those with tags in common, and its maps.

    Each of those concepts links back.
    """
    workspace, answers = plan.workspace, defaultdict[str, dict[str, str]](dict)
    for path, others in named.items():
        tags, linked = wiki.tags_of(workspace.front(path)), links.linked_files(workspace, path)
        shared = Counter(other for tag in tags for other in wiki.tagged(workspace, tag))
        alike = [other for other, number in shared.most_common() if number >= _SHARED_TAGS]
        reasons = dict.fromkeys(others, "")
        for other in (each for each in alike if each != path and each not in linked):
            if len({*linked, *reasons}) < _MAX_RELATED:
                common = [tag for tag in tags if tag in wiki.tags_of(workspace.front(other))]
                reasons.setdefault(other, f" - Shares the tags {', '.join(common)}")
        for tag in tags:
            if len(wiki.tagged(workspace, tag)) >= wiki.MAP_CONCEPTS:
                reasons[wiki.page_path(workspace, MOC, tag)] = " - Topic map"
        items = [
            f"- {plan.link(p)}{why}" for p, why in reasons.items() if p != path and p not in linked
        ]
        _add_related(plan, path, items)
        for other, why in reasons.items():
            if other != path and wiki.page_kind(plan.layout, other) == CONCEPT:
                answers[other][path] = why
    workspace = plan.workspace
    for other, askers in answers.items():
        linked = links.linked_files(workspace, other)
        items = [f"- {plan.link(path)}{why}" for path, why in askers.items() if path not in linked]
        _add_related(plan, other, items)


def _add_related(plan: Plan, path: str, items: list[str]) -> None:
    if note := plan.open(path):
        note.append(RELATED, items)
        plan.save(path, note, plan.today)
