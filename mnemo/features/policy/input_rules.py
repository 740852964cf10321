"""Files that cannot be read, and configured paths that guard nothing."""

from collections.abc import Iterable, Iterator
from typing import Any

from mnemo.core.config.patterns import Patterns, is_glob
from mnemo.core.config.schema import Config
from mnemo.core.config.settings import Expected, IfMissing, PathSetting
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import GUARDS_NOTHING, NOTICE, Place, Problem
from mnemo.core.model.roles import Role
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
    """Report each configured path that is not in the tree. Globs are left to `_idle_patterns`."""
    for path, key in _paths_that_should_exist(config).items():
        found = workspace.find(path)
        is_there = found is not None and found.kind in (FILE, FOLDER)
        if is_there or is_glob(path) or path in workspace.scope.rendered_pages:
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


def _written_path_settings(config: Config) -> Iterator[tuple[PathSetting[Any], tuple[str, ...]]]:
    """Give the settings that hold paths, less those of a table that only a preset has added."""
    for group in (config.inputs.files, *config.inputs.groups.values()):
        if not group.tables or any(config.has_table(table) for table in group.tables):
            yield from group.path_items()


def _paths_that_should_exist(config: Config) -> dict[str, str]:
    """Give each with the key that requires it, or with "" if its absence is only worth a notice."""
    keys: dict[str, str] = {}
    for setting, listed in _written_path_settings(config):
        if setting.if_missing is IfMissing.FINDING:
            _, _, key = setting.key.rpartition(".")
            for path in listed:
                keys[path] = keys.get(path) or key
        elif setting.if_missing is IfMissing.NOTICE:
            # A default is for the day that such a file is written.
            defaults = setting.listed(setting.default_in(config.inputs.root))
            if listed != defaults:
                keys = dict.fromkeys(listed, "") | keys
    return keys


@on_change
def new_patterns(change: Change) -> Iterable[Problem]:
    if change.old_config.source == change.new_config.source:
        return ()
    return _idle_patterns(change.after, change.new_config)


@on_audit
def all_patterns(change: Change, _repository: Repository) -> Iterable[Problem]:
    return _idle_patterns(change.after, change.new_config)


def _idle_patterns(workspace: Workspace, config: Config) -> Iterator[Problem]:
    """Give a notice for each pattern that takes in no file of its kind. This walks the tree."""
    if not config.is_own:
        return
    for setting, patterns in workspace.inputs.path_items():
        if setting.expects:
            yield from _idle_among(workspace, config, patterns, setting.expects)


def _idle_among(
    workspace: Workspace, config: Config, patterns: Iterable[str], expected: Expected
) -> Iterator[Problem]:
    # `missing_input` has the plain paths that are not there.
    wide = [path for path in patterns if is_glob(path) or workspace.snapshot.children(path)]
    if not wide:
        return
    files = workspace.files_with(expected.role, Role.VAULT)
    for pattern in wide:
        if not any(map(Patterns([pattern]).matches, files)):
            shown = workspace.show(pattern)
            message = f"`{shown}` matches no {expected.noun}"
            hint = "correct the pattern, or remove it"
            yield Problem(NOTICE, config.place(shown), shown, message, hint, kind=GUARDS_NOTHING)
