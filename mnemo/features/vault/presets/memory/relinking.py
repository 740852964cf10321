"""Keeping the links inside a memory folder right, as memories enter and leave its archive."""

import posixpath
import re
from collections.abc import Container, Mapping
from urllib.parse import unquote

from mnemo.core.model import paths
from mnemo.features.links.addresses import split_link, url_to
from mnemo.features.vault.presets.memory.index import ARCHIVE
from mnemo.formats.obsidian.wikilinks import Markup

# A made-up parent that is deeper than any link climbs, since the folder may be the workspace's top.
_DEEP_ROOT = "_/" * 32
# The `](./archive/glaze.md` of a link, with or without `./` and `archive/`.
_LINK_TO_MEMORY = re.compile(
    rf"(?P<opening>\]\(<?(?:\./)?)(?P<subfolder>{ARCHIVE}/)?(?P<name>[^/)#>]+\.md)"
)


def relinked_memory(text: str, old_path: str, new_path: str, moves: Mapping[str, str]) -> str:
    """Return a memory file's text with its relative links corrected for the files that move.

    The file itself goes from `old_path` to `new_path`, which may be the same. `moves` gives the new
    path of each file that moves.
    """
    utf8 = text.encode()
    # From the end, so that an edit does not shift the links that are still to come.
    for link in reversed(Markup(utf8).outline.links):
        written, _ = split_link(link.text)
        if not written or written.startswith("/"):
            continue
        old_target = posixpath.normpath(paths.child(paths.parent(old_path), unquote(written)))
        new_target = moves.get(old_target, old_target)
        if old_path == new_path and old_target == new_target:
            continue
        # Both paths get a made-up deep parent, so that a target such as `../x.md` stays inside it.
        deep_target = posixpath.normpath(_DEEP_ROOT + new_target)
        address = url_to(_DEEP_ROOT + new_path, written, deep_target)
        start = utf8.rfind(written.encode(), link.start, link.end)
        if start != -1:
            end = start + len(written.encode())
            utf8 = utf8[:start] + address.encode() + utf8[end:]
    return utf8.decode()


def relinked_index_line(line: str, folder: str, memory_paths: Container[str]) -> str:
    """Return a line of `MEMORY.md` with `archive/` added to or dropped from links whose file moved.

    `memory_paths` has the files' paths after the moves. A link that still leads to a file is kept,
    since a live file and an archived one may have the same name.
    """

    def relink(link: re.Match[str]) -> str:
        written_subfolder = link["subfolder"] or ""
        for subfolder in (written_subfolder, "", f"{ARCHIVE}/"):
            if paths.child(folder, subfolder + unquote(link["name"])) in memory_paths:
                return link["opening"] + subfolder + link["name"]
        return link[0]

    return _LINK_TO_MEMORY.sub(relink, line)
