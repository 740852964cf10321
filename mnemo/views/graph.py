"""The graph of the working tree, with its signals."""

from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.sides import with_config
from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Upkeep, lookups_of
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.model.wording import plural
from mnemo.core.snapshot.dates import last_changed
from mnemo.core.snapshot.tree import FOLDER
from mnemo.views.contradictions import negations, open_callouts
from mnemo.views.edges import Links, read_links, read_nodes
from mnemo.views.origin import origin_of
from mnemo.views.proposals import Proposal, next_action, proposals
from mnemo.views.signals import Signals, stale_notes, thin_folders, wanted_pages


class Graph(NamedTuple):
    """All that `mnemo graph` prints: what links to what, and what needs attention."""

    links: Links
    signals: Signals
    next_action: str | None
    # The links of the revision that it is compared with.
    earlier: Links | None
    notices: list[str]
    proposals: list[Proposal]
    # Which commit it was made from, as a sentence for the report's page.
    origin: str


def build_graph(gate: Gate, topic: str | None = None, since: str | None = None) -> Graph:
    """Build the graph of which files link to which in the working tree, with advice on upkeep.

    `topic` is a folder to limit the graph to. `since` is a git revision, whose links are put in
    `Graph.earlier`, so that the caller can show what was added and removed.
    """
    snapshot, _, scope = gate.with_its_config(gate.working_tree())

    def build() -> Graph:
        # The graph only needs links resolved, so the rules need not have run.
        workspace = gate.states.workspace_for_resolving(snapshot, scope)
        return _graph_of_workspace(gate, workspace, topic, since)

    # If the cache turns out to be damaged midway, this builds again without it.
    return gate.retry_without_cache(build)


def _graph_of_workspace(
    gate: Gate, workspace: Workspace, topic: str | None, since: str | None
) -> Graph:
    """Build a workspace's link graph, its warning signs such as stale notes, and suggested steps.

    `topic` is a folder to limit it to, and `since` is a git revision to compare the links with.
    """
    files = read_nodes(workspace)
    upkeep = _upkeep(gate, workspace)
    folder = workspace.inputs.root
    if topic:
        folder = _topic_folder(workspace, topic, upkeep.roots)
    all_links = read_links(workspace, files)

    # Indexes and logs are not `is_topical`: they cannot be stale or contradicted.
    # A link from outside the folder can keep a note fresh, so the dates are those of all notes.
    all_notes = [path for path, node in files.items() if node.is_topical]
    records = [path for path, node in files.items() if node.is_record]
    dates = last_changed(gate.repository, workspace.snapshot, [*all_notes, *records])
    notes = [path for path in all_notes if paths.is_within(path, folder)]
    in_folder = [path for path in files if paths.is_within(path, folder)]
    may_be_stale = [path for path in notes if not files[path].is_record]
    topics = [path for path in notes if not files[path].is_summary]
    signals = Signals(
        stale_notes=stale_notes(workspace, all_links, may_be_stale, dates, upkeep.stale_days),
        thin_folders=thin_folders(workspace, topics) if upkeep.has_topic_folders else [],
        contradictions=[*open_callouts(workspace, in_folder), *negations(workspace, notes)],
        wanted=wanted_pages(workspace, upkeep.wanted, folder),
        synthesis_tags=list(upkeep.synthesis_tags),
        uncompiled_days=list(upkeep.uncompiled_days),
        waiting_sources=list(map(workspace.show, upkeep.waiting_sources)),
    )

    links = _links_in_folder(workspace, all_links, folder)
    earlier = None
    if since is not None:
        earlier = _links_in_folder(workspace, _links_at(gate, workspace, since), folder)
    action = next_action(signals, links.orphans)
    steps = proposals(action, signals, links.orphans)
    origin = origin_of(gate.repository, workspace.snapshot)
    return Graph(links, signals, action, earlier, _notices(gate, workspace), steps, origin)


def _upkeep(gate: Gate, workspace: Workspace) -> Upkeep:
    """Collect what the graph's advice needs from the features.

    That is settings, such as the age at which a note is stale, and pending work in a vault.
    """
    upkeep = Upkeep(roots=(workspace.inputs.root,))
    for lookup in lookups_of(workspace):
        upkeep = lookup.adjust_upkeep(gate, workspace, upkeep)
    return upkeep


def _topic_folder(workspace: Workspace, topic: str, roots: Sequence[str]) -> str:
    """Resolve `--topic` to a folder in the workspace, trying it relative to each of `roots`."""
    if not topic.startswith("/"):
        for root in roots:
            path = paths.join(root, nfc(topic).replace("\\", "/"))
            if path is None or not paths.is_within(path, workspace.inputs.root):
                continue
            resolved = workspace.find(path)
            if resolved and resolved.kind == FOLDER:
                return resolved.path
    raise MnemoError(f"{topic} is not a folder of this workspace")


def _links_in_folder(workspace: Workspace, links: Links, folder: str) -> Links:
    """Limit the graph to a folder. The workspace's root keeps all, even links that leave it."""
    if folder == workspace.inputs.root:
        return links
    return links.within(workspace.show(folder))


def _links_at(gate: Gate, workspace: Workspace, revision: str) -> Links:
    """Return the links as they were at a revision."""
    snapshot = gate.repo.snapshot(gate.repo.require(revision))
    # The current configuration is used for the revision too, so that only the files differ.
    config = gate.with_its_config(workspace.snapshot).config
    earlier = gate.workspace(with_config(gate.loader, snapshot, config))
    return read_links(earlier, read_nodes(earlier))


def _notices(gate: Gate, workspace: Workspace) -> list[str]:
    """Say what the graph had to leave out."""
    notices = []
    if gate.repository is None:
        notices.append("stale notes cannot be told outside git")
    elif gate.repository.is_shallow:
        notices.append("stale notes cannot be told in a shallow clone")
    docs = workspace.files_with(Role.LINKS, Role.CURATED)
    unreadable = [path for path in docs if workspace.failure(path)]
    if unreadable:
        count = plural(len(unreadable), "unreadable file")
        notices.append(f"the links of {count} are left out: {workspace.show(unreadable[0])}")
    return notices
