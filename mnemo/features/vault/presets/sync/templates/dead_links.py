"""Turning into words those of a template's links that lead nowhere."""

import re
from collections.abc import Callable, Container

from mnemo.core.model.spans import Spans
from mnemo.core.refs.kind import resolve
from mnemo.features.vault import links
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.obsidian.wikilinks import WIKILINK_PATTERN

# `[words](address)`, `[words][label]`, or the `[label]: address` of that.
_MARKDOWN_LINK = r"!?\[(?P<words>[^\]\n]*)\](?:\([^)\n]*\)|\[[^\]\n]*\]|(?P<definition>: .*))"
_LINK = re.compile(f"{WIKILINK_PATTERN}|{_MARKDOWN_LINK}".encode())


def without_dead_links(
    plan: Plan, path: str, is_from_template: Callable[[str], bool], left_out: Container[str]
) -> tuple[str, list[str]]:
    """Return a planned note's text with its template's dead links as words, and no dead embed.

    Also return those links. One to a note that is `left_out` of the commit counts as dead.
    """
    workspace = plan.workspace
    dead = []
    for link in links.links_in(workspace, path):
        if is_from_template(link.text):
            resolution = resolve(workspace, path, link)
            if resolution.dangles or resolution.file in left_out:
                dead.append((link.start, link.end))
    dead_spans = Spans(dead)
    replaced: list[str] = []

    def replace(link: re.Match[bytes]) -> bytes:
        if not any(offset in dead_spans for offset in range(*link.span())):
            return link[0]
        replaced.append(link[0].decode())
        if link[0].startswith(b"!") or link["definition"]:
            return b""
        if link["words"] is not None:
            return link["words"]
        return prose.unlinked(link[0].decode()).encode()

    text = _LINK.sub(replace, workspace.text(path)).decode()
    return text.rstrip("\n") + "\n", replaced
