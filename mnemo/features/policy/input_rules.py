"""Files and entries that cannot be read, and configured paths that are not there."""

from collections.abc import Iterator

from mnemo.core.config.patterns import Patterns, is_glob
from mnemo.core.config.schema import DEFAULT_STORE, Config
from mnemo.core.index.change import Change
from mnemo.core.index.scope import Role
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import GUARDS_NOTHING, NOTICE, Place, Problem
from mnemo.core.rules import each_file, on_audit, on_change, on_config
from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import FILE, FOLDER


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
        message = "not scanned: a binary file or an LFS pointer"
        yield Problem(NOTICE, Place(path), "binary", message, "list it in `workspace.exclude`")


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
            kind=key or GUARDS_NOTHING,
            target=path,
            within="",
        )


@each_file(Role.READ)
def unprotected_entries(workspace: Workspace, path: str) -> Iterator[Problem]:
    roles, opening = workspace.roles(path), f"`{workspace.inputs.entry_prefix}N` or a date"
    if Role.STORE in roles or roles.isdisjoint((Role.LEDGER, Role.RELEASES)):
        return
    doc = workspace.doc(path)
    for kind, title, start, end in doc.unprotected:
        message, hint = {
            "changelog": (
                f"nothing under `{title}` is protected, as no entry starts with {opening}",
                "for versions, set `ledger.releases`",
            ),
            "entry": (f"`{title}` is not frozen", f"start an entry with {opening}"),
            "release": (
                f"`{title}` is not frozen" if doc.has_entries else "no release is found in it",
                "head a release with its version, as in `## 1.2.0`",
            ),
        }[kind]
        is_futile = kind == "release" and not doc.has_entries
        place = Place(path, start, end)
        yield Problem(NOTICE, place, kind, message, hint, kind=GUARDS_NOTHING * is_futile)


@on_change
def new_patterns(change: Change) -> Iterator[Problem]:
    is_new = change.old_config.source != change.new_config.source
    return _idle_patterns(change) if is_new else iter(())


@on_audit
def all_patterns(change: Change, _repository: Repository) -> Iterator[Problem]:
    return _idle_patterns(change)


def _idle_patterns(change: Change) -> Iterator[Problem]:
    """Those that take in no file of the kind that their table is for. This walks the tree."""
    workspace, config, inputs = change.after, change.new_config, change.after.inputs
    tables = {
        (Role.LINKS, "doc"): inputs.docs or (),
        (Role.CODE, "source file"): inputs.code.paths if inputs.code else (),
        (Role.DECISION, "numbered decision"): inputs.decisions.paths if inputs.decisions else (),
        (Role.RELEASES, "release notes"): inputs.releases,
        (Role.SERIES, "doc"): [path for row in inputs.series for path in row.paths],
        (Role.MENTIONS, "living doc"): inputs.mentions.paths or () if inputs.mentions else (),
    }
    for (role, noun), patterns in tables.items() if config.is_own else ():
        # `missing_input` has the plain paths that are not there.
        listed = [p for p in patterns if is_glob(p) or workspace.snapshot.children(p)]
        files = workspace.files_with(role, Role.VAULT) if listed else []
        for pattern in listed:
            if not any(map(Patterns([pattern]).matches, files)):
                shown = workspace.show(pattern)
                message, hint = f"`{shown}` matches no {noun}", "correct the pattern, or remove it"
                yield Problem(
                    NOTICE, config.place(shown), shown, message, hint, kind=GUARDS_NOTHING
                )
