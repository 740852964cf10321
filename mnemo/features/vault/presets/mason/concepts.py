"""Merging an extracted concept into its page, or writing a new one."""

from collections.abc import Sequence

from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.presets.mason import catching_up, wiki
from mnemo.features.vault.presets.mason.additions import TEXT
from mnemo.features.vault.presets.mason.callouts import DETAILS, POINTS, RELATED, mark_gap
from mnemo.features.vault.presets.mason.confidence import NO_SUPPORT, confidence_of
from mnemo.features.vault.presets.mason.days import Day
from mnemo.features.vault.presets.mason.extraction import Concept, Conflict
from mnemo.features.vault.presets.mason.filing import Filing
from mnemo.features.vault.presets.mason.keypoints import KeyPoints
from mnemo.features.vault.presets.mason.openings import opening_of, renew_opening
from mnemo.features.vault.presets.mason.points import Points
from mnemo.features.vault.presets.mason.statements import Record, Statement, Verb, key_of
from mnemo.features.vault.presets.mason.wiki import CONCEPT
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import Moment, instant
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.rewriting.yamltext import Value


def merge_concept(plan: Plan, filing: Filing, concept: Concept, field: str) -> str | None:
    """Merge a concept into its page, or write a new one, and return the page's path.

    Returns None if a person has removed the page. `field` is the concept's place in the input.
    """
    day = filing.day.date
    title = prose.title(concept.title)
    sources = _sources(filing.day, concept, field)
    path = filing.catalogue.find(field, title, concept.aliases) or _path_for_new_page(plan, title)
    if filing.is_removed(path):
        return None

    existing = plan.open(path)
    record = filing.records.of(path)
    note = existing or _new_page(plan, filing, path, concept, field)
    if existing and path not in filing.merged:
        _catch_up(plan, filing, path, note, concept)
    filing.merged.add(path)
    known_names = (
        *wiki.own_names(path, note.front_matter),
        *map(slug, note.front_matter.values("aliases")),
    )
    is_new_name = slug(title) not in known_names

    points = KeyPoints(note, record, filing.origins, day, sources)
    superseding = points.merge(concept, field, filing.is_earlier_day_waiting)
    plan.remarks += points.remarks
    if points.has_news:
        filing.has_news = True
    if existing and superseding:
        _replace_opening(filing, path, note, concept.summary, superseding)

    _add_to_lists(plan, filing, path, note, concept, sources)
    _add_details(plan, filing, path, note, concept, is_new_name=is_new_name)
    _rate(record, note, concept, day)
    mark_gap(note, is_new=existing is None)
    plan.save(path, note, plan.today)
    filing.catalogue.add(path, note.front_matter)
    return path


def _catch_up(plan: Plan, filing: Filing, path: str, note: NoteFile, concept: Concept) -> None:
    """Add to a page's record what happened to the page without mnemo, before merging into it."""
    record = filing.records.of(path)
    if not record.having(Verb.OPENED):
        catching_up.adopt(record, plan.history, path, filing.origins)
    texts = list(concept.key_points)
    for conflict in concept.contradictions:
        texts += [conflict.point, conflict.claim]
    catching_up.adopt_removed(record, note, map(key_of, texts), filing.origins)
    catching_up.record_hand_edits(record, plan.history, path, note)


def _replace_opening(
    filing: Filing, path: str, note: NoteFile, summary: str, superseding: Sequence[Conflict]
) -> None:
    """Rewrite a page's opening after a point was superseded, unless the opening is newer."""
    record = filing.records.of(path)
    day = filing.day.date
    opened = record.newest(Verb.OPENED)
    if opened and record.moment(opened).rank > Moment(instant(day)).rank:
        return
    if renew_opening(note, summary, superseding):
        record.add(Statement(day, Verb.OPENED, key_of(opening_of(note))))
        filing.reopened.add(path)


def _add_to_lists(
    plan: Plan, filing: Filing, path: str, note: NoteFile, concept: Concept, sources: list[str]
) -> None:
    """Add the concept's names, tags and sources to the lists in the page's front matter."""
    additions = filing.additions(path)
    title = prose.title(concept.title)
    own_names = wiki.own_names(path, note.front_matter)
    additions.record_title(title)
    if slug(title) not in own_names:
        plan.remarks.append(f"Merged “{title}” into {note.name}.")

    names = additions.first_given("aliases", map(prose.title, (title, *concept.aliases)))
    aliases = [name for name in names if slug(name) not in own_names]
    note.extend("aliases", aliases, alike=slug)
    tags = additions.first_given("tags", concept.tags)
    note.extend("tags", map(filing.taxonomy.use, tags), alike=filing.taxonomy.canonical)
    note.extend("sources", additions.first_given("sources", sources))


def _add_details(
    plan: Plan, filing: Filing, path: str, note: NoteFile, concept: Concept, *, is_new_name: bool
) -> None:
    """Add to the page's details the concept's paragraphs that the page lacks."""
    additions = filing.additions(path)
    summary = additions.first_given(TEXT, prose.blocks(concept.summary))
    details = additions.first_given(TEXT, prose.blocks("\n\n".join(concept.details)))
    has_only_summary = not (concept.key_points or concept.details or concept.contradictions)
    # On its own, or under a name that the page did not have, the summary may say something new.
    if has_only_summary or is_new_name:
        details = [*summary, *details]
    elif prose.new_blocks(summary, note.lines):
        plan.remarks.append(f"Kept the opening of {note.name}; the new summary is not used.")
    for paragraph in details:
        note.append(DETAILS, prose.new_blocks([paragraph], note.lines), before=(RELATED,))


def _rate(record: Record, note: NoteFile, concept: Concept, day: str) -> None:
    """Record the day's confidence in the concept, and update the page's if that changes it."""
    level_before = confidence_of(record)
    support = NO_SUPPORT if concept.contradictions else ""
    record.add(Statement(day, Verb.RATED, concept.confidence, support))
    level = confidence_of(record)
    if level != level_before:
        note.set("confidence", level)


def _sources(day: Day, concept: Concept, field: str) -> list[str]:
    """Return a concept's chunks: those it lists, else those that name it, else the day's first."""
    listed = []
    for source in concept.sources:
        if "/" not in source:
            source = f"_raw/{day.date}/{source}"
        if source not in day.chunks:
            raise MnemoError(f"`{field}.sources` names {source}, which is no chunk of {day.date}")
        listed.append(source)
    if listed:
        return listed
    return _chunks_naming(day, concept) or list(day.chunks)[:1]


def _chunks_naming(day: Day, concept: Concept) -> list[str]:
    """Return the day's chunks that hold the concept's title or an alias, as whole words."""
    # With a hyphen at each end, `gas` is not found in `gasket`.
    names = [f"-{slug(name)}-" for name in (concept.title, *concept.aliases)]
    chunks = []
    for chunk, text in day.chunks.items():
        words = f"-{slug(text)}-"
        if any(name in words for name in names):
            chunks.append(chunk)
    return chunks


def _path_for_new_page(plan: Plan, title: str) -> str:
    """Return an unused path for a concept. Two long titles may be cut to one file name."""
    path = wiki.page_path(plan.draft.workspace, CONCEPT, slug(title))
    return plan.free_path(path[: -len(".md")])


def _new_page(plan: Plan, filing: Filing, path: str, concept: Concept, field: str) -> NoteFile:
    """Return a new concept's page, with its summary and empty sections, and start its record."""
    if not concept.summary.strip():
        raise MnemoError(f"`{field}.summary` is missing, and a new concept needs one")
    title = prose.title(concept.title)
    catalogue = filing.catalogue
    similar = catalogue.near_duplicate(title) or catalogue.sharing_an_alias(concept.aliases)
    if similar:
        advice = f"to merge the two, use that page's title; this one is {plan.show(path)}"
        plan.remarks.append(f"“{title}” may duplicate {plan.show(similar)}: {advice}.")

    fields: dict[str, Value] = {
        "title": title,
        "type": CONCEPT,
        "status": wiki.SEEDLING,
        "confidence": concept.confidence,
        "aliases": [],
        "tags": [],
        "sources": [],
        "created": plan.today,
        "updated": plan.today,
    }
    blocks = [f"# {prose.line(title)}", *prose.blocks(concept.summary)]
    blocks += [f"## {POINTS}", f"## {DETAILS}", f"## {RELATED}"]
    note = NoteFile.new(plan.show(path), fields, *blocks)

    record = filing.records.of(path)
    if last := record.newest():
        # A person removed an earlier page of this name, and its points with it.
        for key in sorted(Points(record).current):
            record.add(Statement(last.day, Verb.REMOVED, key, by_hand=True))
    record.add(Statement(filing.day.date, Verb.OPENED, key_of(opening_of(note))))
    return note
