"""Telling how alike two texts are, and every threshold that such a score is held to.

rapidfuzz gives the scores. Where it matters *which* parts are the same, difflib lines the texts
up: it keeps the longest runs whole, where rapidfuzz may pair scattered letters instead. Both are
imported on first use, since most checks compare nothing.
"""

from collections.abc import Hashable, Iterable, Sequence
from posixpath import splitext
from typing import NamedTuple

# Each threshold is a score from 0, for nothing in common, to 1, for the same text.

# To suggest a name for one that was not found.
MISSPELT_WORD = 0.6
MISSPELT_HEADING = 0.8
MISSPELT_SECTION_ID = 0.75
MISSPELT_FILE_NAME = 0.8
MISSPELT_NOTE_NAME = 0.85
MISSPELT_PROGRAM_NAME = 0.7
# To take a link to a missing page for a link to one that is there.
RESPELT_PAGE_NAME = 0.9
# To warn that two notes may be about one thing.
NEAR_DUPLICATE_TITLE = 0.85

# To take a word or a line for the same one after an edit.
RESPELT_WORD = 0.5
TOUCHED_UP_LINE = 0.5
REWORDED_SENTENCE = 0.8
# To take a new address for an edit of one that the same file has lost.
RETYPED_ADDRESS = 0.85
# To take a new file for a deleted one of the same name.
MOVED_FILE = 0.7
# To take an edited word of a requirement for a corrected typo, which asks nothing new of the code.
TYPO_IN_REQUIREMENT = 0.8

# To show a ledger's new item beside a lost one.
RELATED_ITEM = 0.35
# To take an entry for another one, rewritten.
REWRITTEN_ENTRY = 0.6
# To take an item of release notes for a correction of another; and the same, where it has also
# moved to another release.
CORRECTED_ITEM = 0.6
MOVED_ITEM = 0.8
# To take several items for one that says what they all did.
CONDENSED_ITEM = 0.8

Items = Sequence[Hashable]


class Run(NamedTuple):
    """`old[old_start:old_end]` has become `new[new_start:new_end]`."""

    is_same: bool
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def closest(word: str, candidates: Iterable[str], cutoff: float = MISSPELT_WORD) -> str | None:
    """Give the candidate that is most like `word` in any letter case, if it reaches `cutoff`."""
    by_folded = {candidate.casefold(): candidate for candidate in sorted(candidates)}
    best = most_alike(word.casefold(), list(by_folded), cutoff, limit=1)
    return by_folded[best[0]] if best else None


def near_miss(word: str, candidates: Iterable[str], cutoff: float) -> str | None:
    """Give the candidate that `word` may be a mistyping of, for "did you mean", or None.

    Names of one kind share their suffix, so that counts for nothing. Nor is one number a typo for
    another: `step-3.md` is no near miss of `step-4.md`.
    """
    digits = _digits(word)
    stem, suffix = splitext(word)
    by_stem = {}
    for candidate in sorted(candidates):
        if not digits or _digits(candidate) in ("", digits):
            by_stem[candidate.removesuffix(suffix)] = candidate
    if match := closest(stem, by_stem, cutoff):
        return by_stem[match]
    # `a.md` for `a.mdx`, or `#setup` for `#setup-on-linux`.
    longer = [
        name
        for name in by_stem.values()
        if splitext(name)[0] == stem or name.startswith(f"{word}-")
    ]
    return longer[0] if len(longer) == 1 else None


def _digits(word: str) -> str:
    return "".join(filter(str.isdigit, word)).lstrip("0")


def most_alike(word: str, candidates: list[str], cutoff: float, limit: int) -> list[str]:
    """Give at most `limit` candidates whose likeness to `word` reaches `cutoff`, the best first."""
    from rapidfuzz import fuzz, process

    matches = process.extract(
        word, candidates, scorer=fuzz.ratio, score_cutoff=cutoff * 100, limit=limit
    )
    return [candidate for candidate, _score, _index in matches]


def one_edit_from(word: str, candidates: list[str]) -> list[str]:
    """Give the candidates that have one letter more, fewer or different, or two letters swapped."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    matches = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=1, limit=None)
    return [candidate for candidate, edits, _index in matches if edits]


def likeness(old: Items, new: Items) -> float:
    """Give the share of their letters, or words, that two sequences have in the same order."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(old, new)


def count_in_common(old: Items, new: Items) -> int:
    """Give the most items that two sequences have in the same order."""
    from rapidfuzz.distance import LCSseq

    return LCSseq.similarity(old, new)


def kept_runs(old: Items, new: Items) -> list[Run]:
    """Give the stretches that two sequences share, by their longest common subsequence.

    Each is a `Run` whose `is_same` is True. This is fast even on a long file.
    """
    from rapidfuzz.distance import Indel

    blocks = Indel.editops(old, new).as_matching_blocks()
    return [Run(True, start, start + size, at, at + size) for start, at, size in blocks]


def lined_up(old: Items, new: Items, *, skip_common_items: bool = False) -> list[Run]:
    """Cut two sequences into runs that are the same in both, and the edits between those.

    With `skip_common_items`, items that recur all over a long sequence anchor no run, which is
    much faster.
    """
    from difflib import SequenceMatcher

    opcodes = SequenceMatcher(None, old, new, autojunk=skip_common_items).get_opcodes()
    return [Run(tag == "equal", *bounds) for tag, *bounds in opcodes]
