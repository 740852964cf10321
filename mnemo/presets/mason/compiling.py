"""Compiling a day: showing the agent its text, and filing what the agent extracted."""

from collections import Counter

from mnemo.engine.gate import Gate
from mnemo.model.errors import RefusedError
from mnemo.model.findings import Outcome
from mnemo.model.secrets import redacted
from mnemo.model.wording import plural
from mnemo.presets.mason import MEMORY_MASON, days, log, wiki
from mnemo.presets.mason.concepts import merge_concept
from mnemo.presets.mason.context import write_context
from mnemo.presets.mason.days import Day
from mnemo.presets.mason.departures import follow_departures
from mnemo.presets.mason.extraction import Concept, Extraction
from mnemo.presets.mason.filing import Filing
from mnemo.presets.mason.pages import refresh_pages
from mnemo.presets.mason.relations import relate
from mnemo.presets.mason.summaries import summary_of
from mnemo.presets.mason.syntheses import merge_synthesis
from mnemo.presets.mason.wiki import CONCEPT, MANIFEST, MOC, STATE, SYNTHESIS
from mnemo.presets.upkeep.inputs import refuse_secrets
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.plan import Plan, planning

_LABELS = {CONCEPT: "Concepts", SYNTHESIS: "Synthesis", MOC: "MOCs"}


def compile_day(
    gate: Gate, date: str | None, extraction: Extraction | None, *, force: bool, apply: bool
) -> Outcome:
    if extraction:
        refuse_secrets(extraction)
    with vault_gate(gate, MEMORY_MASON) as vault, planning(vault, MEMORY_MASON) as plan:
        day = days.read_day(plan, date)
        data = {"day": day.date, "hash": day.hashes[0], "already_compiled": False}
        if not force and days.is_recorded(day, days.read_record(plan, MANIFEST)):
            return Outcome("Already compiled (unchanged)", data=data | {"already_compiled": True})
        if extraction is None:
            return _briefing(plan, day, data)
        if extraction.hash not in (None, *day.hashes):
            hint = f"read it again with `mnemo vault compile {day.date}`"
            raise RefusedError(f"`hash`: {day.date} has changed since it was extracted", hint=hint)
        touched = _file(plan, day, extraction)
        verb = "Compiled" if apply else "Would compile"
        return plan.finish(
            f"{verb} {day.date} into {plural(len(touched), 'concept')}.", apply, data
        )


def _briefing(plan: Plan, day: Day, data: dict[str, object]) -> Outcome:
    workspace = plan.workspace
    pages = wiki.pages(workspace, CONCEPT)
    workspace.preload(pages)
    known = [
        {
            "path": plan.layout.relative(page),
            "title": front.text("title"),
            "aliases": front.values("aliases"),
            "tags": wiki.tags_of(front),
            "status": front.text("status"),
            "summary": summary_of(workspace, page),
        }
        for page, front in zip(pages, map(workspace.front, pages), strict=True)
    ]
    chunks = {chunk: redacted(text).strip() for chunk, text in day.chunks.items()}
    ripe = wiki.ripe_tags(workspace)
    lines = [f"Day: {day.date}", f"Hash: {day.hashes[0]}"]
    lines += (f"\n--- {chunk}\n{text}" for chunk, text in chunks.items())
    lines.append(f"\n--- {plural(len(known), 'existing concept')}")
    for each in known:
        names = " / ".join((str(each["title"]), *each["aliases"]))
        lines.append(f"{each['path']}: {names} [{', '.join(each['tags'])}] {each['summary']}")
    lines += [f"Ready for a synthesis: {', '.join(ripe)}"] * bool(ripe)
    taxonomy = redacted(plan.text(plan.layout.path(wiki.TAXONOMY)) or "").strip()
    lines += [f"\n--- {wiki.TAXONOMY}, for tags and aliases\n{taxonomy}"] * bool(taxonomy)
    data |= {
        "taxonomy": taxonomy,
        "chunks": list(chunks),
        "text": "\n\n".join(chunks.values()),
        "concepts": known,
        "synthesis_tags": ripe,
    }
    summary = f"\nNext: mnemo vault compile {day.date} --extract FILE --apply"
    return Outcome(
        f"{summary} (`mnemo vault schema extraction` prints its format)", tuple(lines), data
    )


def _file(plan: Plan, day: Day, extraction: Extraction) -> list[str]:
    index = wiki.stored(plan.workspace, wiki.INDEX)
    rows_before = set((plan.text(index) or "").split("\n"))
    follow_departures(plan)
    filing = Filing(plan, day)
    pages = _file_concepts(plan, filing, extraction.concepts)
    for number, synthesis in enumerate(extraction.syntheses):
        merge_synthesis(plan, filing, synthesis, f"syntheses[{number}]")
    write_context(plan, day, extraction.context, pages)
    # The agent's words may link to a page without its folder.
    plan.repair_links(set(plan.draft.writes))
    is_recorded = all(
        days.is_recorded(day, days.read_record(plan, name), name) for name in (MANIFEST, STATE)
    )
    if plan.draft.writes or filing.has_news or not is_recorded:
        filing.records.save()
        filing.origins.save()
        refresh_pages(plan, plan.now, filing.reopened)
        _record(plan, day, index, rows_before)
    return pages


def _file_concepts(plan: Plan, filing: Filing, concepts: list[Concept]) -> list[str]:
    supplied = {f"concepts[{n}]": concept for n, concept in enumerate(concepts)}
    pages = {field: merge_concept(plan, filing, each, field) for field, each in supplied.items()}
    filing.taxonomy.save()
    related: dict[str, list[str]] = {}
    for field, concept in supplied.items():
        if page := pages[field]:
            named = (filing.catalogue.require(f"{field}.related", e) for e in concept.related)
            related.setdefault(page, []).extend(filter(None, named))
    relate(plan, filing, related)
    return list(related)


def _record(plan: Plan, day: Day, index: str, rows_before: set[str]) -> None:
    written = {
        p: action
        for p, action in plan.changes().items()
        if p == index or wiki.page_kind(plan.layout, p)
    }
    days.record_day(plan, day, written)
    tally = Counter((wiki.page_kind(plan.layout, page), action) for page, action in written.items())
    facts: dict[str, object] = {"Source": f"_raw/{day.date}/ ({plural(len(day.chunks), 'chunk')})"}
    for kind, label in _LABELS.items():
        facts |= {
            f"{label} created": tally[kind, "create"],
            f"{label} updated": tally[kind, "update"],
        }
    rows = set((plan.text(index) or "").split("\n")) - rows_before
    facts["Index rows touched"] = sum("[[" in row for row in rows)
    log.append_entry(plan, "compile", day.date, facts)
    log.fold_log(plan)
