"""Merging an extracted concept into its page, or writing a new one."""

from collections.abc import Sequence

from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.presets.mason import catching_up, wiki
from mnemo.features.vault.presets.mason.additions import TEXT
from mnemo.features.vault.presets.mason.callouts import DETAILS, POINTS, RELATED, mark_gap
from mnemo.features.vault.presets.mason.confidence import NO_SUPPORT, confidence_of
from mnemo.features.vault.presets.mason.days import Day
from mnemo.features.vault.presets.mason.extraction import Concept, Conflict
from mnemo.features.vault.presets.mason.filing import Compilation
from mnemo.features.vault.presets.mason.keypoints import KeyPoints
from mnemo.features.vault.presets.mason.openings import opening_of, renew_opening
from mnemo.features.vault.presets.mason.points import Points
from mnemo.features.vault.presets.mason.statements import (
    PageRecord,
    Statement,
    StatementKind,
    key_of,
)
from mnemo.features.vault.presets.mason.wiki import CONCEPT
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.moments import Moment, parse_time
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.rewriting.yamltext import Value


def merge_concept(plan: Plan, compilation: Compilation, concept: Concept, field: str) -> str | None:
    """Merge a concept that an agent extracted from a day into its wiki page, or write a new page.

    Return the page's path, or None if a person has deleted the page. `field` is the concept's place
    in the input, such as `concepts[2]`, for error messages.
    """
    day = compilation.day.date
    title = prose.title(concept.title)
    sources = _sources(compilation.day, concept, field)
    path = compilation.catalogue.find(field, title, concept.aliases) or _path_for_new_page(
        plan, title
    )
    if compilation.is_removed(path):
        return None

    existing = plan.open(path)
    record = compilation.records.for_page(path)
    note = existing or _new_page(plan, compilation, path, concept, field)
    # Only once for a page, or this compile's own changes would be taken for a person's edits.
    if existing and path not in compilation.merged:
        _record_outside_changes(plan, compilation, path, note, concept)
    compilation.merged.add(path)
    known_names = (
        *wiki.own_names(path, note.front_matter),
        *map(slug, note.front_matter.values("aliases")),
    )
    is_new_name = slug(title) not in known_names

    points = KeyPoints(note, record, compilation.origins, day, sources)
    # The agent may dispute a key point that the page lacks only while an earlier day, which may
    # bring that point, is still to be merged.
    superseding = points.merge(concept, field, compilation.is_earlier_day_waiting)
    plan.remarks += points.remarks
    if points.has_new_statements:
        compilation.has_new_statements = True
    # The opening paragraph may still state a point that has just been replaced.
    if existing and superseding:
        _replace_opening(compilation, path, note, concept.summary, superseding)

    _add_to_lists(plan, compilation, path, note, concept, sources)
    _add_details(plan, compilation, path, note, concept, is_new_name=is_new_name)
    _update_confidence(record, note, concept, day)
    # Add or remove the `[!gap]` callout, which warns that the page has little behind it.
    mark_gap(note, is_new=existing is None)
    plan.save(path, note, plan.today)
    compilation.catalogue.add(path, note.front_matter)
    return path


def _record_outside_changes(
    plan: Plan, compilation: Compilation, path: str, note: NoteFile, concept: Concept
) -> None:
    """Bring a wiki page's stored history up to date with the page, before merging into it.

    A page that mnemo has not tracked gets its history rebuilt. Any difference that remains is
    recorded as a person's edit, so that merging `concept`, the agent's new material, does not undo
    it.
    """
    record = compilation.records.for_page(path)
    # Every page that mnemo tracks has its opening paragraph on record.
    if not record.of_kind(StatementKind.SET_OPENING):
        catching_up.rebuild_record(record, plan.history, path, compilation.origins)
    # A bullet that is about to be merged may be one that a person deleted before the page was
    # tracked. `origins`, which knows the capture files that stated each bullet, reveals those.
    texts = list(concept.key_points)
    for conflict in concept.contradictions:
        texts += [conflict.point, conflict.claim]
    catching_up.record_lost_points(record, note, map(key_of, texts), compilation.origins)
    catching_up.record_hand_edits(record, plan.history, path, note)


def _replace_opening(
    compilation: Compilation,
    path: str,
    note: NoteFile,
    summary: str,
    superseding: Sequence[Conflict],
) -> None:
    """Rewrite a page's opening paragraph, which may state a key point that this day replaced.

    An opening that a later day wrote, or that a person wrote on this day or later, is kept.
    """
    record = compilation.records.for_page(path)
    day = compilation.day.date
    opened = record.newest(StatementKind.SET_OPENING)
    if opened and record.moment(opened).rank > Moment(parse_time(day)).rank:
        return
    if renew_opening(note, summary, superseding):
        record.add(Statement(day, StatementKind.SET_OPENING, key_of(opening_of(note))))
        compilation.openings_replaced.add(path)


def _add_to_lists(
    plan: Plan,
    compilation: Compilation,
    path: str,
    note: NoteFile,
    concept: Concept,
    sources: list[str],
) -> None:
    """Add the concept's names, tags and sources to the lists in the page's front matter.

    A value that a person has removed from the page is not added again.
    """
    additions = compilation.additions(path)
    title = prose.title(concept.title)
    own_names = wiki.own_names(path, note.front_matter)
    # By this, the page is found under the title even after a person retitles or deletes it.
    additions.record_title(title)
    # The title is neither the page's title nor its file name, so the concept was matched to a page
    # of another name, as by an alias. Tell the user.
    if slug(title) not in own_names:
        plan.remarks.append(f"Merged “{title}” into {note.name}.")

    names = additions.record_and_keep_new("aliases", map(prose.title, (title, *concept.aliases)))
    aliases = [name for name in names if slug(name) not in own_names]
    note.extend("aliases", aliases, alike=slug)
    tags = additions.record_and_keep_new("tags", concept.tags)
    note.extend("tags", map(compilation.taxonomy.use, tags), alike=compilation.taxonomy.canonical)
    note.extend("sources", additions.record_and_keep_new("sources", sources))


def _add_details(
    plan: Plan,
    compilation: Compilation,
    path: str,
    note: NoteFile,
    concept: Concept,
    *,
    is_new_name: bool,
) -> None:
    """Add the concept's paragraphs to the page's Details, except those present or deleted by hand.

    `is_new_name` says that the concept's title was not yet one of the page's names.
    """
    additions = compilation.additions(path)
    summary = additions.record_and_keep_new(TEXT, prose.blocks(concept.summary))
    details = additions.record_and_keep_new(TEXT, prose.blocks("\n\n".join(concept.details)))
    has_only_summary = not (concept.key_points or concept.details or concept.contradictions)
    # On its own, or under a name that the page did not have, the summary may say something new.
    if has_only_summary or is_new_name:
        details = [*summary, *details]
    elif prose.new_blocks(summary, note.lines):
        plan.remarks.append(f"Kept the opening of {note.name}; the new summary is not used.")
    for paragraph in details:
        note.append(DETAILS, prose.new_blocks([paragraph], note.lines), before=(RELATED,))


def _update_confidence(record: PageRecord, note: NoteFile, concept: Concept, day: str) -> None:
    """Record the agent's rating of a concept in one day's captures, and update `confidence`.

    That front matter field combines all days' ratings. Each further day that confirms the page
    raises it a level, as from low to medium, but one that disputes a key point does not.
    """
    level_before = confidence_of(record)
    unconfirmed_mark = NO_SUPPORT if concept.contradictions else ""
    record.add(Statement(day, StatementKind.RATED, concept.confidence, detail=unconfirmed_mark))
    level = confidence_of(record)
    if level != level_before:
        note.set("confidence", level)


def _sources(day: Day, concept: Concept, field: str) -> list[str]:
    """Return which of the day's chunks (capture files, such as `001.md`) a concept is to cite.

    They are those that the agent listed, or else those that mention the concept, or else the day's
    first, since each key point must be attributed to some file. Listing any other file is an error
    in the input's `field`.
    """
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
    """Return the day's capture files that hold the concept's title or an alias, as whole words."""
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


def _new_page(
    plan: Plan, compilation: Compilation, path: str, concept: Concept, field: str
) -> NoteFile:
    """Return a new concept's page, with its summary and empty sections, and start its history.

    If an existing page has a similar name, tell the user. `field` is for error messages.
    """
    if not concept.summary.strip():
        raise MnemoError(f"`{field}.summary` is missing, and a new concept needs one")
    title = prose.title(concept.title)
    catalogue = compilation.catalogue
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
    blocks = [f"# {prose.escaped_line(title)}", *prose.blocks(concept.summary)]
    blocks += [f"## {POINTS}", f"## {DETAILS}", f"## {RELATED}"]
    note = NoteFile.new(plan.show(path), fields, *blocks)

    record = compilation.records.for_page(path)
    if last := record.newest():
        # The path has a history, so a person deleted an earlier page here. Its key points are
        # recorded as removed, so that they do not return. That is dated at the old page's last day,
        # so that the newer day being merged can still state them again.
        for key in sorted(Points(record).current):
            record.add(Statement(last.day, StatementKind.REMOVED, key, by_hand=True))
    # With the hash of the first paragraph, a later merge can tell if a person has rewritten it.
    record.add(Statement(compilation.day.date, StatementKind.SET_OPENING, key_of(opening_of(note))))
    return note
