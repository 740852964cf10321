"""What an agent reads before it extracts a day: the captures, and what the wiki has already."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.model.findings import Outcome
from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import plural
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.days import Day
from mnemo.features.vault.presets.mason.summaries import summary_of
from mnemo.features.vault.upkeep.plan import Plan


class _KnownConcept(NamedTuple):
    """A concept that has a page. These fields are also the keys of the JSON output."""

    path: str
    title: str
    aliases: Sequence[str]
    tags: list[str]
    status: str
    summary: str


def briefing(plan: Plan, day: Day, data: dict[str, object]) -> Outcome:
    """Return what an agent reads before it extracts concepts from a day, with secrets blanked out.

    That is the day's raw captures, and the existing concepts and tags, so that it reuses their
    names. The JSON output starts with `data`.
    """
    concepts = _known_concepts(plan)
    chunks = {chunk: redacted(text).strip() for chunk, text in day.chunks.items()}
    ready_tags = wiki.tags_ready_for_synthesis(plan.workspace)
    taxonomy = redacted(plan.text(plan.layout.path(wiki.TAXONOMY)) or "").strip()

    lines = [f"Day: {day.date}", f"Hash: {day.hashes[0]}"]
    for chunk, text in chunks.items():
        lines.append(f"\n--- {chunk}\n{text}")
    lines.append(f"\n--- {plural(len(concepts), 'existing concept')}")
    for concept in concepts:
        names = " / ".join((concept.title, *concept.aliases))
        lines.append(f"{concept.path}: {names} [{', '.join(concept.tags)}] {concept.summary}")
    if ready_tags:
        lines.append(f"Ready for a synthesis: {', '.join(ready_tags)}")
    if taxonomy:
        lines.append(f"\n--- {wiki.TAXONOMY}, for tags and aliases\n{taxonomy}")

    details = {
        "taxonomy": taxonomy,
        "chunks": list(chunks),
        "text": "\n\n".join(chunks.values()),
        "concepts": [concept._asdict() for concept in concepts],
        "synthesis_tags": ready_tags,
    }
    next_step = (
        f"\nNext: mnemo vault compile {day.date} --extract FILE --apply"
        " (`mnemo vault schema extraction` prints its format)"
    )
    return Outcome(next_step, tuple(lines), data | details)


def _known_concepts(plan: Plan) -> list[_KnownConcept]:
    """Describe each concept page, so that the agent can reuse its names and tags."""
    workspace = plan.workspace
    pages = wiki.pages(workspace, wiki.CONCEPT)
    workspace.preload(pages)
    concepts = []
    for page in pages:
        front = workspace.front_matter(page)
        concept = _KnownConcept(
            path=plan.layout.relative(page),
            title=front.text("title"),
            aliases=front.values("aliases"),
            tags=wiki.tags_of(front),
            status=front.text("status"),
            summary=summary_of(workspace, page),
        )
        concepts.append(concept)
    return concepts
