"""Files that cannot be read, and configured paths that guard nothing."""

from collections.abc import Iterable, Iterator
from typing import Any

from mnemo.core.config.patterns import Patterns, is_glob
from mnemo.core.config.schema import Config
from mnemo.core.config.settings import Expected, IfMissing, PathSetting
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import GUARDS_NOTHING, NOTICE, Place, Problem
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.rules import each_file, on_audit, on_change, on_config
from mnemo.core.snapshot.repository import Repository
from mnemo.core.snapshot.tree import FILE, FOLDER


@each_file(Role.READ)
def unreadable(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a file that should be checked but could not be decoded or parsed."""
    if failure := workspace.failure(path):
        place = Place(path, failure.offset, failure.offset)
        message = f"cannot read this file: {failure.cause}"
        hint = failure.hint or "repair the file, or restore it with `git restore --source=HEAD`"
        yield Problem("unreadable", place, "content", message, hint)


@each_file(Role.LINKS)
def binary_doc(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Give a notice for a doc that is binary, so that the user knows it is not checked."""
    if workspace.doc(path).binary:
        message = "not scanned: a binary file or an LFS pointer"
        yield Problem(NOTICE, Place(path), "binary", message, "list it in `workspace.exclude`")


@each_file(Role.READ)
def damaged_doc(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a doc's unclosed blocks, which hide the text after them, and its conflict markers."""
    roles = workspace.roles(path)
    # A vault's raw notes and templates are not checked as docs.
    if not roles & DOC_ROLES or (Role.NOTE in roles and Role.CURATED not in roles):
        return
    doc = workspace.doc(path)
    for opening, start, end in doc.unclosed:
        message = "this block is never closed, so the text after it is not checked"
        yield Problem("unclosed-block", Place(path, start, end), opening, message, "close it")
    for _, start, end in doc.conflicts:
        message = "this is a marker of a merge conflict"
        hint = "keep what both sides added, and delete the marker lines"
        yield Problem("conflict-marker", Place(path, start, end), "conflict", message, hint)


@on_config
def missing_input(workspace: Workspace, config: Config) -> Iterator[Problem]:
    """Report each path in the configuration that does not exist, since nothing there is checked.

    It is a finding if a setting requires the path (`key` names that setting), and otherwise a
    notice. Globs are left to `_patterns_matching_nothing`.
    """
    for path, key in _paths_that_should_exist(config).items():
        found = workspace.find(path)
        is_there = found is not None and found.kind in (FILE, FOLDER)
        # A page that mnemo renders from the store need not have been written yet.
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


def mild_if_it_guarded_nothing(change: Change, problem: Problem) -> Problem:
    """Only remark on a folder of source that a change empties, if its comments cited nothing.

    Nothing that was checked has then escaped its check.
    """
    if problem.rule != "missing-input":
        return problem
    before = change.before
    files = list(before.snapshot.walk(problem.target))
    sources = [path for path in files if Role.CODE in before.roles(path)]
    has_docs = any(before.roles(path) & DOC_ROLES for path in files)
    if sources and not has_docs and not any(map(before.refs, sources)):
        return problem._replace(at_most="info")
    return problem


def _written_path_settings(config: Config) -> Iterator[tuple[PathSetting[Any], tuple[str, ...]]]:
    """Give each setting that holds paths, with those paths, if the user's file has its table.

    A table that only a vault's preset turned on is skipped, since the user did not write its paths.
    """
    for group in (config.inputs.files, *config.inputs.groups.values()):
        if not group.tables or any(config.has_table(table) for table in group.tables):
            yield from group.path_items()


def _paths_that_should_exist(config: Config) -> dict[str, str]:
    """Map each configured path that should exist to the key that requires it, such as `docs`.

    A path maps to "" if its absence is only worth a notice. A required path keeps its first key.
    """
    key_by_path: dict[str, str] = {}
    for setting, listed in _written_path_settings(config):
        if setting.if_missing is IfMissing.FINDING:
            _, _, key = setting.key.rpartition(".")
            for path in listed:
                key_by_path[path] = key_by_path.get(path) or key
        elif setting.if_missing is IfMissing.NOTICE:
            # A default path may name a file that the project does not have yet.
            defaults = setting.listed(setting.default_in(config.inputs.root))
            if listed != defaults:
                key_by_path = dict.fromkeys(listed, "") | key_by_path
    return key_by_path


@on_change
def new_patterns(change: Change) -> Iterable[Problem]:
    """Give notices for patterns that match nothing, but only when the configuration is edited.

    Finding them walks the whole tree, which is too slow for every commit.
    """
    if change.old_config.source == change.new_config.source:
        return ()
    return _patterns_matching_nothing(change.after, change.new_config)


@on_audit
def all_patterns(change: Change, _repository: Repository) -> Iterable[Problem]:
    """In a full audit, give a notice for each configured pattern that matches nothing."""
    return _patterns_matching_nothing(change.after, change.new_config)


def _patterns_matching_nothing(workspace: Workspace, config: Config) -> Iterator[Problem]:
    """Give a notice for each configured glob or folder with no file of the kind that it is for.

    An example is a folder in `code_refs.paths` with no source file. This walks the whole tree.
    """
    # Settings from elsewhere, such as today's applied to an old commit, need not fit this tree.
    if not config.is_own:
        return
    for setting, patterns in workspace.inputs.path_items():
        if setting.expects:
            yield from _unmatched_among(workspace, config, patterns, setting.expects)


def _unmatched_among(
    workspace: Workspace, config: Config, patterns: Iterable[str], expected: Expected
) -> Iterator[Problem]:
    """Give a notice for each glob or folder in `patterns` that matches no `expected` file.

    `expected` gives the role that a match should have, and a noun for it such as "source file".
    """
    # A plain path that does not exist is reported by the rule `missing_input` instead.
    globs_and_folders = [
        path for path in patterns if is_glob(path) or workspace.snapshot.children(path)
    ]
    if not globs_and_folders:
        return
    # An Obsidian vault takes roles away from some of its files, such as templates. A pattern that
    # matches those is not mistaken, so any file of a vault counts.
    files = workspace.files_with(expected.role, Role.VAULT)
    for pattern in globs_and_folders:
        if not any(map(Patterns([pattern]).matches, files)):
            shown = workspace.show(pattern)
            message = f"`{shown}` matches no {expected.noun}"
            hint = "correct the pattern, or remove it"
            yield Problem(NOTICE, config.place(shown), shown, message, hint, kind=GUARDS_NOTHING)
