"""Text that is meant as a link, and that a change leaves as plain text or leading to one disk."""

import re
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.roles import Role
from mnemo.core.rules import on_change
from mnemo.features.links.dangling_rules import may_get_labels_elsewhere
from mnemo.features.links.scope import site_of

_DEFINITION = rb"\n {0,3}\[([^\]^\n][^\]\n]*)\]:"
# `](dye book.md)`. CommonMark takes no space in an address.
_SPACED_ADDRESS = r"\]\(([\w./-]++(?: [\w./-]++)++(?<=[\w.]\w\w))\)"
_ON_DISK = r"\]\((file:///[^\s)]+)"
_FILE_SUFFIX = r"\.[a-z]{2,4}\Z"


@on_change
def unrendered_links(change: Change) -> Iterator[Problem]:
    """Report a `[label]` that loses its definition, and a new address that no reader can follow."""
    for path in change.paths:
        roles = change.after.roles(path)
        if Role.LINKS not in roles or Role.NOTE in roles:
            continue
        old_text, new_text = change.before.text(change.old_path(path)), change.after.text(path)
        if b"]:" in old_text:
            yield from _lost_labels(change.after, path, _labels(old_text) - _labels(new_text))
        if addresses := _gained(_SPACED_ADDRESS, old_text, new_text):
            yield from _spaced_addresses(change.after, path, addresses)
        if b"](file:" in new_text and (addresses := _gained(_ON_DISK, old_text, new_text)):
            yield from _addresses_on_disk(change.after, path, addresses)


def _gained(pattern: str, old_text: bytes, new_text: bytes) -> set[str]:
    found = set(re.findall(pattern.encode(), new_text))
    if found:
        found.difference_update(re.findall(pattern.encode(), old_text))
    return {address.decode() for address in found}


def _labels(text: bytes) -> set[str]:
    return {label.decode().casefold() for label in re.findall(_DEFINITION, b"\n" + text)}


def _lost_labels(workspace: Workspace, path: str, labels: set[str]) -> Iterator[Problem]:
    """Report each of these labels that still stands alone in brackets, as `[a]` does."""
    if not labels or may_get_labels_elsewhere(workspace, path):
        return
    for place, label in _in_prose(workspace, path, r"(?<![\]\w\\])\[([^\[\]]+)\](?![\[(:])"):
        if label.casefold() in labels:
            labels.remove(label.casefold())
            message = f"the label `{label}` has lost its definition, so this shows as plain text"
            hint = f"restore the line `[{label}]: DESTINATION`, or drop the brackets"
            yield Problem("undefined-label", place, label, message, hint, at_most="warn")


def _spaced_addresses(workspace: Workspace, path: str, addresses: set[str]) -> Iterator[Problem]:
    for place, address in _in_prose(workspace, path, _SPACED_ADDRESS):
        if address not in addresses or not re.search(_FILE_SUFFIX, address):
            continue
        # Some site generators do take a space.
        target = paths.join(paths.parent(path), address)
        if site_of(workspace.scope, path) and target and workspace.find(target):
            continue
        message = f"`{address}` has a space, so this shows as plain text and not as a link"
        hint = f"write `{address.replace(' ', '%20')}`"
        yield Problem("broken-link", place, address, message, hint, at_most="warn")


def _addresses_on_disk(workspace: Workspace, path: str, addresses: set[str]) -> Iterator[Problem]:
    """Report the links such as `file:///srv/loom/a.md` to a file that the repository has."""
    from mnemo.prose.document import blocks_of

    for block in blocks_of(workspace.text(path), workspace.scope.doc_options(path)):
        for link in block.links:
            names = link.destination.partition("#")[0].split("/")
            endings = ("/".join(names[start:]) for start in range(3, len(names)))
            file = next(filter(workspace.snapshot.is_file, endings), "")
            if link.destination in addresses and file:
                message = f"this leads to {workspace.show(file)} only on its author's disk"
                place, hint = Place(path, *block.span(link.start, link.end)), "make it relative"
                yield Problem("broken-link", place, file, message, hint, at_most="warn")


def _in_prose(workspace: Workspace, path: str, pattern: str) -> Iterator[tuple[Place, str]]:
    """Yield the place and the text of a pattern's group, wherever a reader of a doc sees it."""
    from mnemo.prose.document import blocks_of

    for block in blocks_of(workspace.text(path), workspace.scope.doc_options(path)):
        for match in re.finditer(pattern, block.prose) if not block.hidden else ():
            yield Place(path, *block.span(*match.span(1))), match[1]
