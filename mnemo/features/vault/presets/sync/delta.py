"""What a project has committed since a session was last synced."""

import re

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Outcome
from mnemo.core.model.wording import plural
from mnemo.features.digests.filing import is_filed_digest
from mnemo.features.digests.names import SESSIONS
from mnemo.features.vault.presets.sync import VAULT_SYNC
from mnemo.features.vault.presets.sync.digest import COMMITS
from mnemo.features.vault.upkeep.locate import vault_gate
from mnemo.features.vault.upkeep.notefile import NoteFile

# The hash in a digest's line such as `- 1a2b3c4 Fix the kiln`.
_LISTED_COMMIT = re.compile(r"(?m)^- ([0-9a-f]{4,64})\b")


def session_delta(gate: Gate, session: str, project: str) -> Outcome:
    """List the commits that the repository at `project` has gained since the session's last sync.

    An agent that continues a session uses this to report only its new work. The session's digest,
    its summary note in the vault, lists the synced commits and the time that it ended.
    """
    with vault_gate(gate, VAULT_SYNC) as vault:
        digest = vault.read(lambda workspace: _filed_digest(workspace, session))
    if digest is None:
        summary = "This session has not been synced; report all of it."
        return Outcome(summary, data={"state": "first", "commits": []})

    synced = _LISTED_COMMIT.findall("\n".join(digest.body(COMMITS)))
    ended_at = digest.front_matter.text("ended_at")
    since = ["--not", *synced] if synced else [f"--since={ended_at}"]
    with Gate(gate.features, project) as project_gate:
        git = project_gate.repo.git
        for sha in synced:
            # `ask` gives None if git exits with an error: here, if HEAD does not contain `sha`.
            if git.ask("merge-base", "--is-ancestor", sha, "HEAD") is None:
                summary = "The project no longer has a synced commit; was its history rewritten?"
                return Outcome(summary, data={"state": "stale_head", "commits": []})
        log = git.records("log", "-z", "--reverse", "--format=%h %s", "HEAD", *since, "--")

    commits = []
    for line in log:
        sha, _, subject = line.partition(" ")
        commits.append({"sha": sha, "subject": subject})
    summary = f"{plural(len(log), 'commit')} since {digest.name}."
    return Outcome(summary, tuple(log), {"state": "continued", "commits": commits})


def _filed_digest(workspace: Workspace, session: str) -> NoteFile | None:
    """Return the digest of the session with this id, or None if it has at most a draft."""
    for path, _ in workspace.files_defining(SESSIONS, session.strip()):
        if is_filed_digest(workspace, path):
            return NoteFile(workspace.show(path), workspace.text(path).decode())
    return None
