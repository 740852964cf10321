"""All the mentions that a change has made untrue."""

from collections.abc import Iterator

from mnemo.index.change import Change
from mnemo.refs.mentions import commands, files, lines, snippets, symbols
from mnemo.refs.mentions.drift import Drift


def drifted(change: Change) -> Iterator[Drift]:
    # The change that turns them on is not held to what it could not know of.
    if change.before.inputs.mentions and change.after.inputs.mentions:
        for kind in (snippets, files, commands, symbols, lines):
            yield from kind.drifted(change)
