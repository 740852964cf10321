"""The graph of the working tree, with its signals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.sides import side_with
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.dates import last_changed
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.vault.presets.signals import backlog
from mnemo.features.vault.scope import layout_of
from mnemo.views import signals
from mnemo.views.edges import Links, read_links
from mnemo.views.proposals import Proposal, proposals


class Graph(NamedTuple):
    links: Links
    signals: dict[str, Sequence[Any]]
    next_action: str | None
    # The links of the revision that it is compared with.
    earlier: Links | None
    notices: list[str]
    proposals: list[Proposal]


def build_graph(gate: Gate, topic: str | None = None, since: str | None = None) -> Graph:
    snapshot, _, scope = gate.side(gate.working_tree())
    return gate.retry_without_cache(
        lambda: _graph(gate, gate.states.for_resolving(snapshot, scope), topic, since)
    )


def _graph(gate: Gate, workspace: Workspace, topic: str | None, since: str | None) -> Graph:
    folder = _topic_folder(workspace, topic) if topic else workspace.inputs.root
    shown = workspace.show(folder) if folder != workspace.inputs.root else ""
    whole = read_links(workspace)
    docs = workspace.files_with(Role.LINKS, Role.CURATED)
    everywhere = signals.topical(workspace, docs)
    notes = [path for path in everywhere if paths.is_within(path, folder)]
    tags, days = backlog(workspace)
    dates = last_changed(gate.repository, workspace.snapshot, everywhere)
    found: dict[str, Sequence[Any]] = {
        "stale_notes": signals.stale_notes(workspace, whole, notes, dates),
        "thin_folders": signals.thin_folders(workspace, notes),
        "contradictions": signals.contradictions(workspace, notes),
        "synthesis_tags": tags,
        "uncompiled_days": days,
    }
    links, earlier = whole.within(shown) if shown else whole, None
    if since is not None:
        snapshot = gate.git.snapshot(gate.git.require(since))
        # Today's configuration reads both, so that the difference is only the files'.
        side = side_with(gate.loader, snapshot, gate.side(workspace.snapshot).config)
        earlier = read_links(gate.workspace(side))
        earlier = earlier.within(shown) if shown else earlier
    action = signals.next_action(found, len(links.orphans))
    steps = proposals(action, found, links.orphans)
    return Graph(links, found, action, earlier, _notices(gate, workspace, docs), steps)


def _topic_folder(workspace: Workspace, topic: str) -> str:
    root, layout = workspace.inputs.root, layout_of(workspace.scope)
    for base in (root, layout.root) if layout else (root,):
        path = None if topic.startswith("/") else paths.join(base, nfc(topic).replace("\\", "/"))
        found = workspace.find(path) if path is not None and paths.is_within(path, root) else None
        if found and found.kind == FOLDER:
            return found.path
    raise MnemoError(f"{topic} is not a folder of this workspace")


def _notices(gate: Gate, workspace: Workspace, docs: list[str]) -> list[str]:
    notices = []
    if gate.repository is None or gate.repository.is_shallow:
        where = "outside git" if gate.repository is None else "in a shallow clone"
        notices.append(f"stale notes cannot be told {where}")
    if unread := [path for path in docs if workspace.failure(path)]:
        first = workspace.show(unread[0])
        notices.append(
            f"the links of {plural(len(unread), 'unreadable file')} are left out: {first}"
        )
    return notices
