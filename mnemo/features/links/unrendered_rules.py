"""Text that is meant as a link, and that a change leaves showing as plain text."""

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
_FILE_SUFFIX = r"\.[a-z]{2,4}\Z"


@on_change
def unrendered_links(change: Change) -> Iterator[Problem]:
    """Report a `[label]` that loses its definition, and a new address that has a space."""
    for path in change.paths:
        roles = change.after.roles(path)
        if Role.LINKS not in roles or Role.NOTE in roles:
            continue
        old_text, new_text = change.before.text(change.old_path(path)), change.after.text(path)
        if b"]:" in old_text:
            yield from _lost_labels(change.after, path, _labels(old_text) - _labels(new_text))
        for address in dict.fromkeys(re.findall(_SPACED_ADDRESS.encode(), new_text)):
            if address not in old_text:
                yield from _spaced_address(change.after, path, address.decode())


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


def _spaced_address(workspace: Workspace, path: str, address: str) -> Iterator[Problem]:
    target = paths.join(paths.parent(path), address)
    # Some site generators do take a space.
    is_served = site_of(workspace.scope, path) and target and workspace.find(target)
    if is_served or not re.search(_FILE_SUFFIX, address):
        return
    for place, _ in _in_prose(workspace, path, rf"\]\(({re.escape(address)})\)"):
        message = f"`{address}` has a space, so this shows as plain text and not as a link"
        hint = f"write `{address.replace(' ', '%20')}`"
        yield Problem("broken-link", place, address, message, hint, at_most="warn")


def _in_prose(workspace: Workspace, path: str, pattern: str) -> Iterator[tuple[Place, str]]:
    """Yield the place and the text of a pattern's group, wherever a reader of a doc sees it."""
    from mnemo.prose.document import blocks_of

    for block in blocks_of(workspace.text(path), workspace.scope.doc_options(path)):
        for match in re.finditer(pattern, block.prose) if not block.hidden else ():
            yield Place(path, *block.span(*match.span(1))), match[1]
