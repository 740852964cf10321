"""Files that cannot be read, and configured paths that are not there."""

from collections.abc import Iterator

from mnemo.config.patterns import is_glob
from mnemo.config.schema import DEFAULT_STORE, Config
from mnemo.index.registry import each_file, on_config
from mnemo.index.scope import Role
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import NOTICE, Place, Problem
from mnemo.snapshot.tree import FILE, FOLDER


@each_file(Role.READ)
def unreadable(workspace: Workspace, path: str) -> Iterator[Problem]:
    if failure := workspace.failure(path):
        place = Place(path, failure.offset, failure.offset)
        message = f"cannot read this file: {failure.cause}"
        hint = failure.hint or "repair the file, or restore it with `git restore --source=HEAD`"
        yield Problem("unreadable", place, "content", message, hint)


@each_file(Role.LINKS)
def binary_doc(workspace: Workspace, path: str) -> Iterator[Problem]:
    if workspace.doc(path).binary:
        yield Problem(NOTICE, Place(path), "binary", "not scanned: a binary file or an LFS pointer")


@on_config
def missing_input(workspace: Workspace, config: Config) -> Iterator[Problem]:
    inputs = config.inputs
    required = dict.fromkeys(inputs.code.paths if inputs.code else (), "paths")
    required |= dict.fromkeys([inputs.default_doc] if inputs.default_doc else [], "default_doc")
    required |= dict.fromkeys(inputs.docs or (), "docs")
    required |= dict.fromkeys([inputs.vault.root] if inputs.vault else [], "root")
    required |= {row.pages: "pages" for row in inputs.sites}
    # Git keeps no empty folder, so these may be absent for a while.
    own_digests = inputs.digests if config.digests_are_explicit else ()
    expected = dict.fromkeys((*own_digests, *inputs.releases), "")
    expected |= dict.fromkeys(inputs.decisions.paths if inputs.decisions else (), "")
    expected |= {path: "" for row in inputs.series for path in row.paths}
    expected |= dict.fromkeys(inputs.mentions.paths or () if inputs.mentions else (), "")
    if inputs.configured and inputs.store != paths.child(inputs.root, DEFAULT_STORE):
        expected[inputs.store] = ""
    for path, key in (expected | required).items():
        found = workspace.find(path)
        derived = workspace.scope.has_store and path == inputs.page
        if is_glob(path) or derived or (found and found.kind in (FILE, FOLDER)):
            continue
        shown = workspace.show(path)
        cause = "leads out of this repository" if found else "matches nothing"
        yield Problem(
            "missing-input" if key else NOTICE,
            config.place(key, shown),
            shown,
            f"`{shown}` {cause}, so nothing there is checked",
            "correct the path or remove it; a new file must be staged with `git add`",
            kind=key,
            target=path,
            within="",
        )
