"""Asking git's history which commit removed a name's definition."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions.layout import is_test_file
from mnemo.features.mentions.manifest_files import manifest_kind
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
        name = kind.missing_word(workspace, path, ref)
        if name not in sought:
            sought[name] = kind, kind.defining_files(workspace, path, ref)
            places.update(sought[name][1])
    if not places or repository.head is None or objects is None:
        return {}

    def read(blob: str) -> bytes:
        return objects.read(blob) if blob.strip(_NO_BLOB) else b""

    commits = {}
    for commit, path, old_blob, new_blob in _edits(repository, sorted(places)):
        old, new = read(old_blob), read(new_blob)
        removed = b"\n".join(set(old.split(b"\n")).difference(new.split(b"\n"))).lower()
        for name, (kind, own_places) in list(sought.items()):
            # Parsing is the last resort.
            first_word = re.split("[-_]", name.lstrip("-"))[0].lower().encode()
            if first_word not in removed or not _may_define(name).search(removed):
                continue
            if not any(paths.is_within(path, place) for place in own_places):
                continue
            if name in kind.names_defined_in(old, path) - kind.names_defined_in(new, path):
                commits[name] = commit
                del sought[name]
        if not sought:
            break
    return commits


@cache
def _may_define(name: str) -> re.Pattern[bytes]:
    """Give a pattern for a name in any spelling that opens a string, a line or a definition."""
    word = "[-_]?".join(map(re.escape, re.split("[-_]", name.lstrip("-"))))
    opening = (
        r"""["'](?:-\w, )?-*|^\s*|\b(?:def|fn|func\w*|class|const|type|pub|struct|enum|env)[ .]"""
    )
    return re.compile(rf"(?im)(?:{opening}){word}\b".encode())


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
