"""All the mentions that a change has made untrue."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.features.mentions import files, lines, snippets, symbols
from mnemo.features.mentions import scripts as commands
from mnemo.features.mentions.drift import Drift


def drifted(change: Change) -> Iterator[Drift]:
    # The change that turns them on is not held to what it could not know of.
    if change.before.inputs.mentions and change.after.inputs.mentions:
        for kind in (snippets, files, commands, symbols, lines):
            yield from kind.drifted(change)
