"""Which of a day's text has come since the day was compiled."""

from enum import Enum, auto
from typing import Any, NamedTuple

from mnemo.features.vault.presets.mason import days, wiki
from mnemo.features.vault.presets.mason.days import Day
from mnemo.features.vault.upkeep.plan import Plan


class Novelty(Enum):
    NEW = auto()
    # More has been captured at its end.
    GROWN = auto()
    # It has been edited, or the records cannot show that it has not.
    UNSURE = auto()
    COMPILED = auto()


class ChunkState(NamedTuple):
    novelty: Novelty
    # How many of the characters of its stripped text have been compiled.
    compiled_length: int = 0


def chunk_states(plan: Plan, day: Day) -> dict[str, ChunkState] | None:
    """Compare each of a day's chunks with what was compiled. Return None if the day never was."""
    in_manifest = days.read_meta_json(plan, wiki.MANIFEST)[wiki.MANIFEST_DAYS].get(day.date)
    if in_manifest is None:
        return None
    in_state = days.read_meta_json(plan, wiki.STATE)[wiki.STATE_DAYS].get(day.date, {})
    stamps = in_state.get(days.CHUNK_STAMPS)
    compiled = _compiled_chunks(day, in_manifest)
    # Memory Mason and older releases record only this hash, of all the chunks together.
    is_intact = in_manifest.get("hash") in Day(day.date, compiled).hashes

    states = {}
    for chunk, text in day.chunks.items():
        if chunk not in compiled:
            states[chunk] = ChunkState(Novelty.NEW)
        elif is_intact:
            states[chunk] = ChunkState(Novelty.COMPILED, len(text))
        else:
            stamp = stamps.get(chunk) if isinstance(stamps, dict) else None
            states[chunk] = _state_by_stamp(text.strip(), stamp)
    return states


def _compiled_chunks(day: Day, in_manifest: dict[str, Any]) -> dict[str, str]:
    """Return the day's chunks that the manifest lists. With no list, that may be any of them."""
    listed = in_manifest.get("chunks")
    if not isinstance(listed, list):
        return day.chunks
    return {chunk: text for chunk, text in day.chunks.items() if chunk in listed}


def _state_by_stamp(text: str, stamp: object) -> ChunkState:
    """Tell whether a chunk still starts with the text that `stamp` was made from."""
    length = stamp.get("length") if isinstance(stamp, dict) else None
    if not isinstance(length, int) or stamp != days.chunk_stamp(text[:length]):
        return ChunkState(Novelty.UNSURE)
    if length < len(text):
        return ChunkState(Novelty.GROWN, length)
    return ChunkState(Novelty.COMPILED, length)
