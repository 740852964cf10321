"""Reading the flags and subcommands that a source file defines, from its syntax tree."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from mnemo.core.model.text import normalise
from mnemo.features.mentions.commandline.facts import Flag, Interface
from mnemo.features.mentions.commandline.frameworks import frameworks_in
from mnemo.features.mentions.commandline.reading import go, javascript, python, rust
from mnemo.features.mentions.commandline.reading.collector import Collector
from mnemo.formats.source import languages
from mnemo.formats.source.syntax import node_at

if TYPE_CHECKING:
    from tree_sitter import Node

READERS: dict[str, Callable[[Collector], None]] = {
    "argparse": python.read_argparse,
    "click": python.read_decorators,
    "typer": python.read_decorators,
    "clap": rust.read_clap,
    "cobra": go.read_cobra,
    "urfave/cli": go.read_urfave,
    "commander": javascript.read_chains,
    "yargs": javascript.read_chains,
}

# `"--dry-run"`, or the `--dry-run)` and `--dry-run=*)` of a shell's `case`.
_WHOLE_FLAG = rb"""(?<=["'])--\w[\w-]*(?==?["'])|(?<=[\s|(])--\w[\w-]*(?=(?:=\*)? *[|)])"""
_COMPARISON = r"case|pattern|comparison|when"
_EQUALITY = rb"""(?:(?:[=!]==?| =) *|(?:includes|contains|has|indexOf|starts_?[wW]ith)\(&?)["']\Z"""


def read_interface(data: bytes, grammar: str, language: str) -> Interface:
    """Give all that a file defines of a command line, in any framework or by hand.

    `language` is the file's in the table of frameworks, and is empty if that has no row for it.
    """
    utf8 = normalise(data) or b""
    root = languages.parse(grammar, utf8 + b"\n")
    if root is None:
        return Interface()
    collector = Collector(root, utf8)
    rows = frameworks_in(utf8, language)
    for read in dict.fromkeys(READERS[row.name] for row in rows):
        read(collector)
    compared = tuple(_compared_flags(root, utf8))
    return collector.interface()._replace(compared=compared, is_malformed=root.has_error)


def _compared_flags(root: "Node", utf8: bytes) -> Iterator[Flag]:
    """Yield the flags that a hand-written parser tests for, and not those that it passes on."""
    for match in re.finditer(_WHOLE_FLAG, utf8):
        node = node_at(root, *match.span())
        if "comment" in node.type:
            continue
        while node.parent and "string" in node.parent.type:
            node = node.parent
        is_case = node.parent is not None and re.search(_COMPARISON, node.parent.type)
        is_tested = re.search(_EQUALITY, utf8[max(0, match.start() - 20) : match.start()])
        if is_case or is_tested:
            yield Flag((match[0].decode(),), "", *match.span())
