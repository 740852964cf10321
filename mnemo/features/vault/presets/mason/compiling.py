"""Compiling a day: showing the agent its text, and filing what the agent extracted."""

from collections import Counter

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.findings import Outcome
from mnemo.core.model.wording import plural
from mnemo.features.vault.presets.mason import MEMORY_MASON, days, log, wiki
from mnemo.features.vault.presets.mason.briefing import briefing
from mnemo.features.vault.presets.mason.concepts import merge_concept
from mnemo.features.vault.presets.mason.context import write_context
from mnemo.features.vault.presets.mason.days import Day
from mnemo.features.vault.presets.mason.departures import follow_moved_and_removed_pages
from mnemo.features.vault.presets.mason.extraction import Concept, Extraction
from mnemo.features.vault.presets.mason.filing import Compilation
from mnemo.features.vault.presets.mason.pages import refresh_pages
from mnemo.features.vault.presets.mason.relations import relate
from mnemo.features.vault.presets.mason.syntheses import merge_synthesis
from mnemo.features.vault.presets.mason.wiki import MANIFEST, STATE
from mnemo.features.vault.upkeep.inputs import refuse_secrets
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.plan import CREATE, UPDATE, Plan, planning


def compile_day(
    gate: Gate,
    date: str | None,
    extraction: Extraction | None,
    *,
    all_points: bool = False,
    force: bool,
    apply: bool,
) -> Outcome:
    """Merge into the wiki the concepts that an agent extracted from one day's raw captures.

    Without an `extraction`, return the day's text for the agent to extract from. A day that has not
    changed since it was compiled is skipped, unless `force` is set. Only `apply` writes.
    """
    if extraction:
        refuse_secrets(extraction)
    with vault_gate(gate, MEMORY_MASON) as vault, planning(vault, MEMORY_MASON) as plan:
        day = days.read_day(plan, date)
        data = {"day": day.date, "hash": day.hashes[0], "already_compiled": False}
        if not force and days.is_recorded(day, days.read_meta_json(plan, MANIFEST)):
            return Outcome("Already compiled (unchanged)", data=data | {"already_compiled": True})
        if extraction is None:
            return briefing(plan, day, data, all_points=all_points)
        if extraction.hash is not None and extraction.hash not in day.hashes:
            hint = f"read it again with `mnemo vault compile {day.date}`"
            raise RefusedError(f"`hash`: {day.date} has changed since it was extracted", hint=hint)
        pages = _merge_extraction(plan, day, extraction)
        verb = "Compiled" if apply else "Would compile"
        return plan.finish(f"{verb} {day.date} into {plural(len(pages), 'concept')}.", apply, data)


def _merge_extraction(plan: Plan, day: Day, extraction: Extraction) -> list[str]:
    """Plan the wiki's changes for what an agent extracted from one day's captured text.

    Concepts get a page each, and so do syntheses, which state a pattern across concepts. The index,
    the log and mnemo's records follow. Return the concepts' pages.
    """
    index = wiki.stored(plan.workspace, wiki.INDEX)
    index_before = _distinct_lines(plan, index)
    # This comes first, so that a renamed page's history is loaded under its new path.
    follow_moved_and_removed_pages(plan)
    compilation = Compilation(plan, day)
    pages = _merge_concepts(plan, compilation, extraction.concepts)
    for number, synthesis in enumerate(extraction.syntheses):
        merge_synthesis(plan, compilation, synthesis, f"syntheses[{number}]")
    write_context(plan, day, extraction.context, pages)
    # The agent's words may link to a page without its folder.
    plan.repair_links(set(plan.draft.writes))

    is_recorded = all(
        days.is_recorded(day, days.read_meta_json(plan, name), name) for name in (MANIFEST, STATE)
    )
    # A compile that changes nothing must not touch the timestamps or the log either.
    if plan.draft.writes or compilation.has_new_statements or not is_recorded:
        # Store each page's history, and which capture file each key point came from.
        compilation.records.save()
        compilation.origins.save()
        # Where a page's first paragraph was replaced, the summaries quoted from it are too.
        refresh_pages(plan, plan.now, compilation.openings_replaced)
        written = _written_pages(plan, index)
        days.record_day(plan, day, written)
        _log_compile(plan, day, written, _distinct_lines(plan, index) - index_before)
    return pages


def _merge_concepts(plan: Plan, compilation: Compilation, concepts: list[Concept]) -> list[str]:
    """Merge each concept into its page, link the pages to each other, and return them."""
    merged = []
    for number, concept in enumerate(concepts):
        field = f"concepts[{number}]"
        if page := merge_concept(plan, compilation, concept, field):
            merged.append((field, concept, page))
    compilation.taxonomy.save()

    # A concept may name one that comes after it, so all are merged before any name is looked up.
    related: dict[str, list[str]] = {}
    for field, concept, page in merged:
        related.setdefault(page, [])
        for title in concept.related:
            if related_page := compilation.catalogue.require(f"{field}.related", title):
                related[page].append(related_page)
    relate(plan, compilation, related)
    return list(related)


def _distinct_lines(plan: Plan, path: str) -> set[str]:
    """Return the set of a file's lines as planned so far. A missing file counts as empty."""
    return set((plan.text(path) or "").split("\n"))


def _written_pages(plan: Plan, index: str) -> dict[str, str]:
    """Return what the plan does to the index and to each page of the wiki that it changes."""
    written = {}
    for path, action in plan.changes().items():
        if path == index or wiki.page_kind(plan.layout, path):
            written[path] = action
    return written


def _log_compile(plan: Plan, day: Day, written: dict[str, str], new_index_lines: set[str]) -> None:
    """Add an entry to the build log that counts the `written` pages by kind and action.

    If the log has grown long, its oldest entries then move to a page of their own.
    """
    tally = Counter((wiki.page_kind(plan.layout, page), action) for page, action in written.items())
    facts: dict[str, object] = {"Source": f"_raw/{day.date}/ ({plural(len(day.chunks), 'chunk')})"}
    for kind, label in wiki.LABELS.items():
        facts[f"{label} created"] = tally[kind, CREATE]
        facts[f"{label} updated"] = tally[kind, UPDATE]
    facts["Index rows touched"] = len([line for line in new_index_lines if "[[" in line])
    log.append_entry(plan, "compile", day.date, facts)
    log.fold_log(plan)
