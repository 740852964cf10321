"""Finding the text that another has been reworded into, without comparing every pair."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from mnemo.core.model.similarity import count_in_common, likeness, lined_up

# Fewer words than this may be shared by chance.
_ENOUGH_WORDS = 10
# The same, for characters.
_ENOUGH_CHARACTERS = 20
# How many texts are compared in full.
_SHORTLIST = 6
# A word that more texts than this share does not tell them apart.
_COMMON = 40
# Two texts with more characters than this together are compared by words, and only so many.
_LONG = 600
_MAX_WORDS = 2000
_COMMIT_ID = r"\b(?=[0-9]*+[a-f])(?=[a-f]*+[0-9])[0-9a-f]{7,40}\b"


class SimilarTexts:
    """Texts, indexed by their words, among which to seek the one that is most like another.

    Only those at `indexes` are candidates, if that is given. Results are indexes into `texts`.
    """

    def __init__(self, texts: Sequence[str], indexes: Iterable[int] | None = None) -> None:
        self._texts = texts
        if indexes is None:
            indexes = range(len(texts))
        # The candidates that nothing has taken, as an ordered set.
        self.remaining = dict.fromkeys(indexes)
        self._texts_with_word: dict[str, list[int]] = defaultdict(list)
        for index in self.remaining:
            for word in _words_and_pairs(texts[index]):
                self._texts_with_word[word].append(index)

    def take(self, index: int) -> None:
        """Stop offering the text at `index`."""
        self.remaining.pop(index, None)

    def shortlist(self, text: str) -> list[int]:
        """Return the indexes of the few texts that share most rare words with `text`, best first.

        Only these are worth a full comparison. If there are too few, other remaining texts are
        added.
        """
        scores: dict[int, float] = defaultdict(float)
        # Sorted, so that the sums round alike in every run.
        for word in sorted(self._texts_with_word.keys() & _words_and_pairs(text)):
            texts_with_word = self._texts_with_word[word]
            if len(texts_with_word) <= _COMMON:
                for index in texts_with_word:
                    scores[index] += 1 / len(texts_with_word)
        ranked = [index for index in scores if index in self.remaining]
        ranked.sort(key=lambda index: (-scores[index], index))
        ranked += islice(self.remaining, _SHORTLIST)
        return list(dict.fromkeys(ranked))[:_SHORTLIST]

    def nearest(self, text: str, threshold: float) -> int | None:
        """Return the index of the text most like `text`, or None if none reaches `threshold`."""
        best, best_score = None, threshold
        for index in self.shortlist(text):
            score = similarity(text, self._texts[index], best_score)
            if score > best_score or (score == best_score and best is None):
                best, best_score = index, score
        return best


def _words_and_pairs(text: str) -> set[str]:
    """Return a text's words and its pairs of adjacent words, as terms to index it by.

    A pair can identify a text even if both of its words are common.
    """
    words = re.findall(r"\w+", text.casefold())
    return {*words, *map(" ".join, pairwise(words))}


def similarity(old: str, new: str, least: float) -> float:
    """Return how much of `old` is kept in `new`, from 0 to 1, by the best of several measures.

    To save time, a score below `least` may be given as lower than it is.
    """
    # Two commit ids share no letters, though one may only correct the other.
    old, new = re.sub(_COMMIT_ID, "#", old.casefold()), re.sub(_COMMIT_ID, "#", new.casefold())
    if old.rstrip(".") in new:
        return 1.0
    # A sentence that was recast keeps its words, though not their order.
    old_words = set(re.findall(r"\w{4,}", old))
    kept_words = old_words.intersection(re.findall(r"\w{4,}", new))
    by_words = len(kept_words) / max(len(old_words), _ENOUGH_WORDS)
    if len(old) + len(new) > _LONG:
        # Words keep a long item fast, where characters catch a typo in a short one.
        in_order = likeness(old.split()[:_MAX_WORDS], new.split()[:_MAX_WORDS])
        return max(by_words, in_order)
    shorter = min(len(old), len(new))
    # The longest common subsequence is quick to find, and bounds the slow scores below.
    upper_bound = count_in_common(old, new) / max(1, shorter)
    if upper_bound < max(by_words, least):
        return by_words
    run_lengths = [run.old_end - run.old_start for run in lined_up(old, new) if run.is_same]
    share_of_both = 2 * sum(run_lengths) / (len(old) + len(new))
    # An item that was expanded or cut short still shares most of the shorter text.
    in_long_runs = sum(length for length in run_lengths if length > 2)
    return max(by_words, share_of_both, in_long_runs / max(_ENOUGH_CHARACTERS, shorter))
