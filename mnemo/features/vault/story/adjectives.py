"""Telling "Mara's wide, green eyes" from "Mara's cat, green eyes glowing"."""

import re
from functools import cache

from mnemo.features.vault.settings import DEFAULT_PRESET, load_preset

# Any noun may be somebody else, so it is the few words for eyes and hair that are listed.
_ADJECTIVES = """big large small little wide narrow round deep set clear bright dull soft hard sharp
    keen cold cool warm calm mild kind gentle sad grave honest steady fierce wild lovely pretty fine
    long short thick thin heavy straight curly wavy silky glossy sleek smooth coarse loose wet
    shining sparkling smiling laughing piercing flowing grey"""
# "Her red hair, green eyes and freckles" are all hers.
FEATURES = ("hair", "eyes", "face", "skin")
_ADJECTIVE_ENDING = r"[a-z]{3,}(?:(?<!e)ed|ful|less|ous)"
# The last word of a phrase: a comma follows it, or a verb such as "opened".
_ENDS_PHRASE = r"(\w+)(?=,|\s+[a-z]{3,}ed\s)"


def only_describe(words: str) -> bool:
    """Tell whether the words between "Mara's" and "eyes" bring in no other owner for the eyes."""
    for word in re.findall(_ENDS_PHRASE, words):
        if word not in _describing_words() and not re.fullmatch(_ADJECTIVE_ENDING, word):
            return False
    return True


@cache
def _describing_words() -> set[str]:
    words = {*_ADJECTIVES.split(), *FEATURES}
    for table in load_preset(DEFAULT_PRESET)["story"]["colours"].values():
        words.update(table.get("vague", ()), *table.get("shades", ()))
    return words
