"""Ordering ids as people count them."""

import re

_NUMBER_OR_WORD = re.compile(r"0*([0-9]+)|([^0-9]+)")


def natural_order(text: str) -> list[tuple[int, str]]:
    """Return a sort key that puts `Round 9` before `Round 10`: a shorter number is a lower one."""
    return [(len(number), number or word) for number, word in _NUMBER_OR_WORD.findall(text)]
