"""Links between notes, and the notes that none reaches."""

from collections.abc import Iterator

from mnemo.extract.facts import MARKDOWN_LINK, Link
from mnemo.index import names
from mnemo.index.digests import is_draft_digest
from mnemo.index.links import anchor_page, missing_anchor, resolve_link
from mnemo.index.outbound import is_out_of_sight
from mnemo.index.registry import each_file, each_name, unverified
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Aside, Place, Problem

_MAX_RIVALS = 3


@each_file(Role.CURATED)
def note_links(workspace: Workspace, path: str) -> Iterator[Problem]:
    # A draft previews notes that its sync has yet to write.
    is_draft = Role.DIGEST in workspace.roles(path) and is_draft_digest(workspace, path)
    for link in workspace.note(path).links:
        address, fragment = links.split_target(link)
        match = links.resolve(workspace, path, address)
        if match and match.rivals:
            yield _ambiguous(workspace, path, link, match)
        if match and not (fragment and links.lacks_fragment(workspace, match.path, fragment)):
            continue
        if not _works_on_github(workspace, path, link):
            place = Place(path, link.start, link.end)
            if match:
                yield _broken_anchor(workspace, place, link, match.path, fragment)
            elif not (is_draft or is_out_of_sight(workspace, address)):
                message = f"the vault has no note or file named `{address}`"
                hint = "correct the link, or write the note and `git add` it"
                yield Problem(
                    "broken-link", place, link.text, message, hint, kind=link.form, target=address
                )


def _works_on_github(workspace: Workspace, path: str, link: Link) -> bool:
    """A vault's README is written for GitHub, which has its own anchors and links to folders."""
    if link.form != MARKDOWN_LINK:
        return False
    to = resolve_link(workspace, path, link.text)
    if to is None or not to.kind:
        return to is None
    return not (to.fragment and missing_anchor(workspace, anchor_page(workspace, to), to.fragment))


def _broken_anchor(
    workspace: Workspace, place: Place, link: Link, target: str, fragment: str
) -> Problem:
    if workspace.is_defined(names.UNREADABLE, target):
        return unverified(workspace, place, link.text, target)
    where = "this note" if target == place.path else workspace.show(target)
    what = "block" if fragment.startswith("^") else "heading"
    message, hint = f"{where} has no {what} `{fragment}`", f"link to a {what} that exists"
    return Problem("broken-anchor", place, link.text, message, hint, kind=link.form, target=target)


def _ambiguous(workspace: Workspace, path: str, link: Link, match: links.Match) -> Problem:
    address = links.split_target(link)[0]
    others = [each for each in match.rivals[: _MAX_RIVALS + 1] if each != match.path]
    return Problem(
        "ambiguous-link",
        Place(path, link.start, link.end),
        address,
        f"`{address}` fits {len(match.rivals)} files, and opens {workspace.show(match.path)}",
        f"write `{links.full_address(workspace.scope.vault, match.path)}`, or another's path",
        tuple(Aside(Place(other), "it fits this too") for other in others[:_MAX_RIVALS]),
    )


@each_name(links.FILES, Role.CURATED)
def orphan_note(workspace: Workspace, name: str) -> Iterator[Problem]:
    for path in links.unlinked(workspace, name):
        hint = "link to it from an index or a related note, or list it in `vault.entry_points`"
        yield Problem("orphan-note", Place(path), "note", "nothing links to this note", hint)
