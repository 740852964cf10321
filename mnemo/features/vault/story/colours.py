"""The colours of eyes and hair, which the default preset lists, and which of them agree."""

from collections.abc import Set
from functools import cache
from typing import NamedTuple

from mnemo.features.vault.settings import DEFAULT_PRESET, load_preset
from mnemo.features.vault.story.attributions import noun_of


class Palette(NamedTuple):
    """The colour words of one trait. A trait that is not a colour has none."""

    # Each word, with all those that may describe the same person.
    neighbours: dict[str, set[str]]
    # Words such as "dark", which may tell of mood or light.
    vague: frozenset[str]

    def colours_in(self, value: str) -> Set[str]:
        """Return a value's colour words. A vague one counts only alone: "dark blue" is blue."""
        colours = self.neighbours.keys() & value.split()
        return colours - self.vague or colours

    def agree(self, stated: str, described: str) -> bool:
        """Tell whether two values, as `comparable_value` spells them, may both be true.

        One word in common is enough: "gray green" agrees with gray, and "emerald" with sea green.
        """
        stated_colours = self.colours_in(stated)
        described_colours = self.colours_in(described)
        if stated_colours and described_colours:
            return any(self.neighbours[colour] & described_colours for colour in stated_colours)
        return not set(stated.split()).isdisjoint(described.split())


@cache
def palette_of(field: str) -> Palette:
    """Return the colours for a field such as `eyes`, `eye_color` or `hair`."""
    colours = load_preset(DEFAULT_PRESET)["story"]["colours"]
    table = colours.get(noun_of(field).removesuffix("s"), {})
    neighbours: dict[str, set[str]] = {}
    for row in table.get("shades", ()):
        for shade in row:
            neighbours.setdefault(shade, set()).update(row)
    return Palette(neighbours, frozenset(table.get("vague", ())))
