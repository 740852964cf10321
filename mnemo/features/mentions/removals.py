"""Asking git's history which commit removed a name's definition."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mnemo.core.index.workspace import Workspace
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions.layout import is_test_file
from mnemo.features.mentions.scanning.manifests import manifest_kind
from mnemo.formats.source.languages import is_code

if TYPE_CHECKING:
    from mnemo.features.mentions.unknown_names import Claim

# Each commit costs a comparison of its files, so only the latest are searched.
_MAX_COMMITS = 300
_NO_BLOB = "0"
_SHORT_ID = 8


def removing_commits(
    workspace: Workspace, repository: Repository, claims: Sequence["Claim"]
) -> dict[str, str]:
    """Map each unknown name that a recent commit took out of its file, to the last such commit."""
    objects = workspace.snapshot.objects
    sought = {}
    places = set()
    for kind, _, path, ref, _ in claims:
        sought[kind.missing_word(workspace, path, ref)] = kind
        places.update(kind.defining_files(workspace, path, ref))
    if not places or repository.head is None or objects is None:
        return {}

    def read(blob: str) -> bytes:
        return objects.read(blob) if blob.strip(_NO_BLOB) else b""

    commits = {}
    for commit, path, old_blob, new_blob in _edits(repository, sorted(places)):
        old, new = read(old_blob), read(new_blob)
        for name, kind in list(sought.items()):
            # Parsing is the last resort: the name must be spelt less often than it was.
            spellings = {name.lstrip("-").replace("-", each).encode() for each in "-_"}
            if sum(map(old.count, spellings)) <= sum(map(new.count, spellings)):
                continue
            if name in kind.names_defined_in(old, path) - kind.names_defined_in(new, path):
                commits[name] = commit
                del sought[name]
        if not sought:
            break
    return commits


def _edits(repository: Repository, places: list[str]) -> Iterator[tuple[str, str, str, str]]:
    """Yield the commit, the path and both blobs of each recent edit of code, the newest first."""
    assert repository.head is not None
    if repository.git.ask("config", "--get", "remote.origin.promisor") == "true":
        # In a partial clone, git would fetch the old blobs.
        return
    options = ("-z", "-m", "--first-parent", "--no-renames", "--diff-filter=DM", "--raw")
    command = ("log", *options, "--no-abbrev", f"-{_MAX_COMMITS}", "--format=/%H", repository.head)
    pathspecs = [f":(literal){place}" for place in places]
    # Git prints `/COMMIT`, and for each of its files `:MODE MODE BLOB BLOB STATUS` and the path.
    records = iter(repository.git.records(*command, "--", *pathspecs))
    commit = ""
    for record in map(str.strip, records):
        if entry := re.fullmatch(r":100\d+ (?:100\d+|0+) (\w+) (\w+) \w", record):
            path = next(records)
            if (is_code(path) or manifest_kind(path)) and not is_test_file(path):
                yield commit, path, entry[1], entry[2]
        elif record.startswith(":"):
            next(records)
        elif record:
            commit = record.removeprefix("/")[:_SHORT_ID]
