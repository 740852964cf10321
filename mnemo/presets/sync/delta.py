"""What a project has committed since a session was last synced."""

import re

from mnemo.engine.gate import Gate
from mnemo.index import names
from mnemo.index.digests import is_filed_digest
from mnemo.index.workspace import Workspace
from mnemo.model.findings import Outcome
from mnemo.model.wording import plural
from mnemo.presets.sync import VAULT_SYNC
from mnemo.presets.sync.digest import COMMITS
from mnemo.presets.upkeep.locate import vault_gate
from mnemo.presets.upkeep.notefile import NoteFile


def session_delta(gate: Gate, session: str, project: str) -> Outcome:
    """The digest is the marker: it has the synced commits, and the time that they go up to."""
    with vault_gate(gate, VAULT_SYNC) as vault:
        digest = vault.read(lambda workspace: _digest(workspace, session))
    if digest is None:
        data = {"state": "first", "commits": list[object]()}
        return Outcome("This session has not been synced; report all of it.", data=data)
    synced = re.findall(r"(?m)^- ([0-9a-f]{4,64})\b", "\n".join(digest.body(COMMITS)))
    with Gate(project) as other:
        git = other.git.git
        if any(git.ask("merge-base", "--is-ancestor", sha, "HEAD") is None for sha in synced):
            summary = "The project no longer has a synced commit; was its history rewritten?"
            return Outcome(summary, data={"state": "stale_head", "commits": []})
        since = ["--not", *synced] if synced else [f"--since={digest.front.text('ended_at')}"]
        log = git.records("log", "-z", "--reverse", "--format=%h %s", "HEAD", *since, "--")
    commits = [dict(zip(("sha", "subject"), line.split(" ", 1), strict=False)) for line in log]
    summary = f"{plural(len(log), 'commit')} since {digest.name}."
    return Outcome(summary, tuple(log), {"state": "continued", "commits": commits})


def _digest(workspace: Workspace, session: str) -> NoteFile | None:
    holders = (path for path, _ in workspace.holders(names.SESSIONS, session.strip()))
    path = next((each for each in holders if is_filed_digest(workspace, each)), None)
    return NoteFile(workspace.show(path), workspace.text(path).decode()) if path else None
