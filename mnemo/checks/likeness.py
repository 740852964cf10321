"""Finding the text that another has been reworded into, without comparing every pair."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

# Fewer words than this may be shared by chance.
_ENOUGH_WORDS = 10
# How many are compared in full, and how many may share a word that tells them apart.
_SHORTLIST, _COMMON = 6, 40


class Alike:
    def __init__(self, texts: Sequence[str], indexes: Iterable[int] | None = None) -> None:
        self._texts = texts
        self.left = dict.fromkeys(range(len(texts)) if indexes is None else indexes)
        self._holders = defaultdict(list)
        for index in self.left:
            for word in _words(texts[index]):
                self._holders[word].append(index)

    def shortlist(self, text: str) -> list[int]:
        """Those that share most of its rarer words, or else the first that are left."""
        scores = defaultdict[int, float](float)
        for word in sorted(filter(self._holders.__contains__, _words(text))):
            holders = self._holders[word]
            if len(holders) <= _COMMON:
                for index in holders:
                    scores[index] += 1 / len(holders)
        best = sorted(filter(self.left.__contains__, scores), key=lambda i: (-scores[i], i))
        return list(dict.fromkeys([*best, *islice(self.left, _SHORTLIST)]))[:_SHORTLIST]

    def nearest(self, text: str, threshold: float) -> int | None:
        best = None
        for index in self.shortlist(text):
            score = similarity(text, self._texts[index], threshold)
            if score > threshold or (score == threshold and best is None):
                best, threshold = index, score
        return best


def _words(text: str) -> set[str]:
    """With each pair of neighbours, which is rare even where its words are not."""
    words = re.findall(r"\w+", text.casefold())
    return {*words, *map(" ".join, pairwise(words))}


def similarity(old: str, new: str, least: float) -> float:
    """A score below `least` may be given as lower than it is."""
    from rapidfuzz.distance import Indel

    old, new = old.casefold(), new.casefold()
    if old.rstrip(".") in new:
        return 1.0
    # A sentence that was recast keeps its words, though not their order.
    words = set(re.findall(r"\w{4,}", old))
    kept = len(words.intersection(re.findall(r"\w{4,}", new))) / max(len(words), _ENOUGH_WORDS)
    if len(old) + len(new) > 600:
        # Words keep a long item fast, where characters catch a typo in a short one.
        return max(kept, Indel.normalized_similarity(old.split()[:2000], new.split()[:2000]))
    ceiling = Indel.similarity(old, new) / 2 / max(1, min(len(old), len(new)))
    if ceiling < max(kept, least):
        return kept
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, old, new, autojunk=False)
    # An item that was expanded or cut short still shares most of the shorter text.
    shared = sum(block.size for block in matcher.get_matching_blocks() if block.size > 2)
    return max(kept, matcher.ratio(), shared / max(20, min(len(old), len(new))))
