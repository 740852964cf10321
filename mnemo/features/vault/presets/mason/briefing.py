"""What an agent reads before it extracts a day: the captures, and what the wiki has already."""

from collections.abc import Iterator

from mnemo.core.model.findings import Outcome
from mnemo.core.model.secrets import redacted
from mnemo.core.model.wording import plural
from mnemo.features.vault.presets.mason import wiki
from mnemo.features.vault.presets.mason.days import Day
from mnemo.features.vault.presets.mason.known import KnownConcept, known_concepts, within_budget
from mnemo.features.vault.presets.mason.novelty import ChunkState, Novelty, chunk_states
from mnemo.features.vault.upkeep.plan import Plan

_MARKS = {
    Novelty.NEW: "new",
    Novelty.GROWN: "already compiled, as far as the next mark",
    Novelty.UNSURE: "may have changed",
    Novelty.COMPILED: "already compiled",
}


def briefing(plan: Plan, day: Day, data: dict[str, object], *, all_points: bool) -> Outcome:
    """Return what an agent reads before it extracts concepts from a day, with secrets blanked out.

    That is the day's raw captures, marked if the day was compiled before, and the existing concepts
    with their key points, so that it reuses their names and can quote a point. Without
    `all_points`, a large wiki gives only the points nearest to the day. The JSON output starts with
    `data`.
    """
    # Masking keeps a text's length, so an offset into a chunk still holds.
    chunks = {chunk: redacted(text).strip() for chunk, text in day.chunks.items()}
    text = "\n\n".join(chunks.values())
    states = chunk_states(plan, day)
    new_parts = _new_parts(chunks, states)
    new_text = "\n\n".join(new_parts.values())
    concepts = known_concepts(plan)
    if not all_points:
        concepts = within_budget(concepts, new_text or text)
    ready_tags = wiki.tags_ready_for_synthesis(plan.workspace)
    taxonomy = redacted(plan.text(plan.layout.path(wiki.TAXONOMY)) or "").strip()

    lines = [f"Day: {day.date}", f"Hash: {day.hashes[0]}"]
    lines += _chunk_lines(chunks, states)
    lines += _concept_lines(concepts)
    if ready_tags:
        lines.append(f"Ready for a synthesis: {', '.join(ready_tags)}")
    if taxonomy:
        lines.append(f"\n--- {wiki.TAXONOMY}, for tags and aliases\n{taxonomy}")

    details = {
        "taxonomy": taxonomy,
        "chunks": list(chunks),
        "text": text,
        "new_chunks": list(new_parts),
        # For a day that was never compiled, it would only repeat `text`.
        "new_text": None if states is None else new_text,
        "concepts": [concept._asdict() for concept in concepts],
        "synthesis_tags": ready_tags,
    }
    next_step = (
        f"\nNext: mnemo vault compile {day.date} --extract FILE --apply"
        " (`mnemo vault schema extraction` prints its format)"
    )
    return Outcome(next_step, tuple(lines), data | details, remarks=tuple(_remarks(concepts)))


def _new_parts(chunks: dict[str, str], states: dict[str, ChunkState] | None) -> dict[str, str]:
    """Return, by chunk, the text that is not known to have been compiled."""
    if states is None:
        return chunks
    parts = {}
    for chunk, (novelty, compiled_length) in states.items():
        if novelty != Novelty.COMPILED:
            parts[chunk] = chunks[chunk][compiled_length:].strip()
    return parts


def _chunk_lines(chunks: dict[str, str], states: dict[str, ChunkState] | None) -> Iterator[str]:
    for chunk, text in chunks.items():
        if states is None:
            yield f"\n--- {chunk}\n{text}"
            continue
        novelty, compiled_length = states[chunk]
        if novelty == Novelty.GROWN:
            yield f"\n--- {chunk} ({_MARKS[novelty]})\n{text[:compiled_length]}"
            yield f"\n--- {chunk} (new from here)\n{text[compiled_length:].strip()}"
        else:
            yield f"\n--- {chunk} ({_MARKS[novelty]})\n{text}"


def _concept_lines(concepts: list[KnownConcept]) -> Iterator[str]:
    yield f"\n--- {plural(len(concepts), 'existing concept')}"
    for concept in concepts:
        names = " / ".join((concept.title, *concept.aliases))
        listed = f"{concept.path}: {names} [{', '.join(concept.tags)}]"
        if concept.key_points is None:
            yield listed
            continue
        yield f"{listed} {concept.summary}"
        for point in concept.key_points:
            yield f"  - {point}"


def _remarks(concepts: list[KnownConcept]) -> Iterator[str]:
    left_out = [concept for concept in concepts if concept.key_points is None]
    if left_out:
        yield (
            f"Left out the key points of the {plural(len(left_out), 'concept')} furthest from this "
            "day's text. Read such a page before you contradict it, or pass `--all-points`."
        )
