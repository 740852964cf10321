"""Merging an extracted concept into its page, or writing a new one."""

from collections.abc import Sequence
from itertools import count

from mnemo.edit.yamltext import Value
from mnemo.model.errors import MnemoError
from mnemo.presets.mason import catching_up, wiki
from mnemo.presets.mason.additions import TEXT
from mnemo.presets.mason.callouts import DETAILS, POINTS, RELATED, mark_gap
from mnemo.presets.mason.confidence import NO_SUPPORT, confidence_of
from mnemo.presets.mason.days import Day
from mnemo.presets.mason.extraction import Concept, Conflict
from mnemo.presets.mason.filing import Filing
from mnemo.presets.mason.keypoints import KeyPoints
from mnemo.presets.mason.openings import opening_of, renew_opening
from mnemo.presets.mason.points import Points
from mnemo.presets.mason.statements import OPENED, RATED, REMOVED, Record, Statement, key_of
from mnemo.presets.mason.wiki import CONCEPT
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.moments import Moment, instant
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan


def merge_concept(plan: Plan, filing: Filing, concept: Concept, field: str) -> str | None:
    """Gives the page, or None if a person has removed it."""
    day, title = filing.day.date, prose.title(concept.title)
    sources = _sources(filing.day, concept, field)
    path = filing.catalogue.find(field, title, concept.aliases) or _free_path(plan, title)
    if filing.is_removed(path):
        return None
    existing, record = plan.open(path), filing.records.of(path)
    note = existing or _new_page(plan, filing, path, concept, field)
    if existing and path not in filing.merged:
        _catch_up(plan, filing, path, note, concept)
    filing.merged.add(path)
    known_names = (*wiki.own_names(path, note.front), *map(slug, note.front.values("aliases")))
    is_new_name = slug(title) not in known_names

    points = KeyPoints(note, record, filing.origins, day, sources)
    superseding = points.merge(concept, field, filing.is_early)
    plan.remarks += points.remarks
    filing.has_news |= points.has_news
    if existing and superseding:
        _reopen(filing, path, note, concept.summary, superseding)
    _add_to_lists(plan, filing, path, note, concept, sources)
    _add_details(plan, filing, path, note, concept, is_new_name=is_new_name)
    _rate(record, note, concept, day)
    mark_gap(note, is_new=existing is None)
    plan.save(path, note, plan.today)
    filing.catalogue.add(path, note.front)
    return path


def _catch_up(plan: Plan, filing: Filing, path: str, note: NoteFile, concept: Concept) -> None:
    record = filing.records.of(path)
    if not record.having(OPENED):
        catching_up.adopt(record, plan.history, path, filing.origins)
    texts = (*concept.key_points, *(t for c in concept.contradictions for t in (c.point, c.claim)))
    catching_up.adopt_removed(record, note, map(key_of, texts), filing.origins)
    catching_up.record_hand_edits(record, plan.history, path, note)


def _reopen(
    filing: Filing, path: str, note: NoteFile, summary: str, superseding: Sequence[Conflict]
) -> None:
    record, day = filing.records.of(path), filing.day.date
    opened = record.newest(OPENED)
    if opened and record.moment(opened).rank > Moment(instant(day)).rank:
        return
    if renew_opening(note, summary, superseding):
        record.add(Statement(day, OPENED, key_of(opening_of(note))))
        filing.reopened.add(path)


def _add_to_lists(
    plan: Plan, filing: Filing, path: str, note: NoteFile, concept: Concept, sources: list[str]
) -> None:
    additions, taxonomy, title = filing.additions(path), filing.taxonomy, prose.title(concept.title)
    own_names = wiki.own_names(path, note.front)
    additions.note_title(title)
    if slug(title) not in own_names:
        plan.remarks.append(f"Merged “{title}” into {note.name}.")
    aliases = additions.first_given("aliases", map(prose.title, (title, *concept.aliases)))
    note.extend("aliases", (name for name in aliases if slug(name) not in own_names), slug)
    tags = additions.first_given("tags", concept.tags)
    note.extend("tags", map(taxonomy.use, tags), taxonomy.canonical)
    note.extend("sources", additions.first_given("sources", sources))


def _add_details(
    plan: Plan, filing: Filing, path: str, note: NoteFile, concept: Concept, *, is_new_name: bool
) -> None:
    additions = filing.additions(path)
    summary = additions.first_given(TEXT, prose.blocks(concept.summary))
    details = additions.first_given(TEXT, prose.blocks("\n\n".join(concept.details)))
    # On its own, or under a name that the page did not have, the summary may say something new.
    if is_new_name or not (concept.key_points or concept.details or concept.contradictions):
        details = [*summary, *details]
    elif prose.not_among(summary, note.lines):
        plan.remarks.append(f"Kept the opening of {note.name}; the new summary is not used.")
    for paragraph in details:
        note.append(DETAILS, prose.not_among([paragraph], note.lines), before=(RELATED,))


def _rate(record: Record, note: NoteFile, concept: Concept, day: str) -> None:
    was = confidence_of(record)
    record.add(
        Statement(day, RATED, concept.confidence, NO_SUPPORT if concept.contradictions else "")
    )
    if (level := confidence_of(record)) != was:
        note.set("confidence", level)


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


def _new_page(plan: Plan, filing: Filing, path: str, concept: Concept, field: str) -> NoteFile:
    if not concept.summary.strip():
        raise MnemoError(f"`{field}.summary` is missing, and a new concept needs one")
    title, catalogue = prose.title(concept.title), filing.catalogue
    if twin := catalogue.near(title) or catalogue.sharing_an_alias(concept.aliases):
        advice = f"to merge the two, use that page's title; this one is {plan.show(path)}"
        plan.remarks.append(f"“{title}” may duplicate {plan.show(twin)}: {advice}.")
    fields: dict[str, Value] = {"title": title, "type": CONCEPT, "status": wiki.SEEDLING}
    fields |= {"confidence": concept.confidence, "aliases": [], "tags": [], "sources": []}
    fields |= {"created": plan.today, "updated": plan.today}
    headings = (f"## {heading}" for heading in (POINTS, DETAILS, RELATED))
    blocks = (f"# {prose.line(title)}", *prose.blocks(concept.summary), *headings)
    note, record = NoteFile.new(plan.show(path), fields, *blocks), filing.records.of(path)
    if last := record.newest():
        # A person removed an earlier page of this name, and its points with it.
        for key in sorted(Points(record).current):
            record.add(Statement(last.day, REMOVED, key, by_hand=True))
    record.add(Statement(filing.day.date, OPENED, key_of(opening_of(note))))
    return note
