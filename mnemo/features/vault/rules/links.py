"""Links that fit several notes, and the notes that none reaches."""

from collections.abc import Iterator

from mnemo.core.config.schema import Config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import NOTICE, Aside, Place, Problem
from mnemo.core.model.refs import Ref
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, each_name, on_config
from mnemo.features.vault import links
from mnemo.features.vault.scope import layout_of, vault_of

_MAX_OTHERS_SHOWN = 3


@each_file(Role.CURATED)
def ambiguous_link(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each link of a note whose address fits more than one file."""
    for link in links.links_in(workspace, path):
        address, _ = links.split_target(link)
        match = links.resolve(workspace, path, address)
        if match and match.ambiguous_paths:
            yield _ambiguity_problem(workspace, path, link, match)


def _ambiguity_problem(workspace: Workspace, path: str, link: Ref, match: links.Match) -> Problem:
    """Describe an ambiguous link: the file that it opens, and a few of the others that it fits."""
    address, _ = links.split_target(link)
    # One more than is shown, since the file that opens may be among them.
    others = [
        other for other in match.ambiguous_paths[: _MAX_OTHERS_SHOWN + 1] if other != match.path
    ]
    return Problem(
        "ambiguous-link",
        Place(path, link.start, link.end),
        address,
        f"`{address}` fits {len(match.ambiguous_paths)} files, "
        f"and opens {workspace.show(match.path)}",
        f"write `{links.full_address(vault_of(workspace.scope), match.path)}`, or another's path",
        tuple(Aside(Place(other), "it fits this too") for other in others[:_MAX_OTHERS_SHOWN]),
    )


@each_name(links.FILES, Role.CURATED)
def orphan_note(workspace: Workspace, name: str) -> Iterator[Problem]:
    """Report each note with this file name that nothing links to."""
    for path in links.notes_without_backlinks(workspace, name):
        hint = "link to it from an index or a related note, or list it in `vault.entry_points`"
        yield Problem("orphan-note", Place(path), "note", "nothing links to this note", hint)


@on_config
def unread_app_settings(workspace: Workspace, _config: Config) -> Iterator[Problem]:
    """Give notice of each of Obsidian's own settings files that could not be read."""
    if not layout_of(workspace.scope):
        return
    for path in vault_of(workspace.scope).app.malformed_files:
        message = "this is not valid JSON, so its daily notes and templates are not known"
        yield Problem(NOTICE, Place(path), "settings", message, "repair it")
