"""Mentioned paths that were not there before the change either."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import unquote

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import NOTICE, Place, Problem
from mnemo.core.model.refs import IN_IMPORT, IN_SETTINGS, IN_TREE, IN_URL, Reach, Ref, Target
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import MISSPELT_FILE_NAME, near_miss
from mnemo.core.refs.kind import Drift, resolve
from mnemo.core.snapshot.departures import Departure, departures
from mnemo.core.snapshot.repository import Repository
from mnemo.features.mentions.files import PathMention, checked_path_mentions, fate_of_path
from mnemo.features.mentions.names import files_mentioning, mentions_in
from mnemo.features.mentions.path_lookup import candidate_paths
from mnemo.features.mentions.problems import stale_problem
from mnemo.features.mentions.run_time import named_in_strings, unless_made_at_run_time
from mnemo.features.mentions.scanning.text import is_file_name
from mnemo.features.mentions.weighing import may_be_a_working_paper
from mnemo.prose.living import is_agent_file
from mnemo.prose.tense import is_given_as_example, need_not_exist

# `src/my_tool.py`, `adr/NNNN-title.md` or `.claude/settings.local.json`.
_PLACEHOLDER = (
    r"(?i)(?<![a-z])(?:foo|bar|baz|my|your|example|sample|specific|name|title|slug"
    r"|(?:file|module)(?=\.)|x+|n{2,}|y{4})(?![a-z])|\.(?:local|override)\b"
)


def unknown_paths(change: Change, docs: Sequence[str]) -> Iterator[Problem]:
    """Report each new path in agents' instructions, or URL of this repository, that fails."""
    after = change.after
    for path in docs:
        missing = _newly_named_missing_files(change, path)
        # A file that code names in a string may be created when the program runs.
        in_strings = named_in_strings(after, {file: paths.name(file) for file in missing})
        for file, ref in missing.items():
            if file not in in_strings:
                is_waived = PathMention().is_waived(after, path, ref)
                yield _unknown_path_problem(after, path, ref, file)._replace(waived=is_waived)


def _newly_named_missing_files(change: Change, path: str) -> dict[str, Ref]:
    """Find the paths that the change adds to a doc, and that name files which do not exist.

    Map each such file to its last mention in the doc.
    """
    old_texts = {ref.text for ref in mentions_in(change.before, change.old_path(path))}
    missing = {}
    for ref in checked_path_mentions(change.after, path):
        if ref.text in old_texts or not _claims_a_file_exists(change.after, path, ref):
            continue
        if file := _missing_file(change, path, ref):
            missing[file] = ref
    return missing


def _claims_a_file_exists(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether a mention gives a file with its folder, as a fact and not as an example."""
    if is_placeholder(ref.text):
        return False
    if ref.surrounding == IN_URL:
        return not re.search(r"[{$<*]", ref.text)
    has_folder = "/" in ref.text.removeprefix("./")
    if not is_agent_file(path) or not has_folder or not is_file_name(ref.text):
        return False
    text = workspace.text(path)
    return not need_not_exist(text, ref.start, ref.end) and not is_given_as_example(text, ref.start)


def is_placeholder(written: str) -> bool:
    """Tell whether a path is a made-up example, as `src/my_tool.py` or `adr/NNNN-title.md`."""
    return bool(re.search(_PLACEHOLDER, written))


def _missing_file(change: Change, path: str, ref: Ref) -> str:
    """Give the path of the nonexistent file that a mention names, or "" if none is to report.

    Its folder must exist, or the mention may be about another project. A file that git ignores does
    not count, nor one that this change or a rebase removed, which `stale-path` reports.
    """
    after = change.after
    if not resolve(after, path, ref).dangles:
        return ""
    candidates = candidate_paths(after, path, ref._replace(text=unquote(ref.text)))
    for candidate in candidates:
        if is_ignored(after, candidate) or change.before.find(candidate):
            return ""
        if change.catching_up and change.catching_up().before.find(candidate):
            return ""
    for candidate in candidates:
        if ref.surrounding == IN_URL or after.find(paths.parent(candidate)):
            return candidate
    return ""


def _unknown_path_problem(workspace: Workspace, path: str, ref: Ref, file: str) -> Problem:
    """Give the problem for a mention of the nonexistent `file`, suggesting a similar name."""
    folder, name = paths.parent(file), paths.name(file)
    message = f"`{workspace.show(folder)}` has no `{name}`"
    if not folder or not workspace.find(folder):
        message = f"this repository has no `{file}`"
    hint = "correct the path, or add the file that it names"
    if meant := near_miss(name, workspace.snapshot.children(folder), MISSPELT_FILE_NAME):
        hint = f"did you mean `{meant}`?"
    return Problem(
        "unknown-path",
        Place(path, ref.start, ref.end),
        ref.text,
        message,
        hint,
    )


def overtaken_paths(change: Change) -> Iterator[Problem]:
    """Report the paths that a branch wrote while they existed, and that a rebase has taken away.

    They only warn, since the author may have written one after the rebase, on purpose.
    """
    assert change.catching_up is not None
    if not any(_gains_an_unknown_path(change, path) for path in change.paths):
        return
    catching_up = change.catching_up()
    kind = PathMention()
    drifts_of = defaultdict(list)
    for drift in kind.drifted(catching_up):
        if change.ref_before(drift.path, drift.ref) is None:
            gone = kind.what_is_gone(catching_up, drift)
            drifts_of[gone].append(drift._replace(is_sure=False))
    for gone, drifts in drifts_of.items():
        fate = fate_of_path(catching_up, gone.path)
        yield stale_problem(change.after, kind, gone, fate, drifts)


def _gains_an_unknown_path(change: Change, path: str) -> bool:
    """Tell whether the change writes, in this file, some path that is not found."""
    if Role.MENTIONS not in change.after.roles(path):
        return False
    for ref in checked_path_mentions(change.after, path):
        is_new = change.ref_before(path, ref) is None
        if is_new and resolve(change.after, path, ref).reach != Reach.FOUND:
            return True
    return False


def gone_earlier(change: Change, repository: Repository) -> Iterator[Problem]:
    """Report the mentions of paths that an earlier commit removed or moved.

    With no change to go by, git's history shows that a path was once real.
    """
    after = change.after
    if repository.is_shallow:
        yield Problem(
            NOTICE,
            change.new_config.place("[mentions]"),
            "shallow",
            "this clone is shallow, so mentions that went stale before it starts are not found",
            "run `git fetch --unshallow`",
        )
    departed = departures(repository)
    drifts_of = defaultdict(list)
    for drift in unless_made_at_run_time(change, _mentions_of_departed(change, departed)):
        drifts_of[drift.was].append(drift)
    for gone, drifts in drifts_of.items():
        fate = _fate_in_history(after, gone.path, departed[gone.path])
        yield stale_problem(after, PathMention(), gone, fate, drifts)


def _mentions_of_departed(change: Change, departed: Mapping[str, Departure]) -> list[Drift]:
    """List the mentions of paths that an earlier commit deleted or moved, and that now dangle.

    `departed` has those paths. One that only this change removes is left to `stale_mentions`.
    """
    after = change.after
    words = set(map(paths.index_word, departed))
    drifts = []
    for path in sorted(files_mentioning(after, words)):
        for ref in checked_path_mentions(after, path, words):
            old_path = _departed_path(after, path, ref, departed)
            if not old_path or change.before.find(old_path):
                continue
            if PathMention().is_waived(after, path, ref):
                continue
            if resolve(after, path, ref).reach == Reach.NO_FILE:
                is_remark = after.once_per_file(may_be_a_working_paper, path)
                drifts.append(
                    Drift(path, ref, Target(old_path), is_sure=False, is_remark=is_remark)
                )
    return drifts


def _departed_path(
    workspace: Workspace, path: str, ref: Ref, departed: Mapping[str, Departure]
) -> str:
    """Give the deleted or moved path, among `departed`, that a mention names, or else "".

    A name without a folder is too vague to count, except in an import.
    """
    has_folder = "/" in ref.text.strip("/").removeprefix("./") or ref.surrounding == IN_TREE
    if (has_folder or ref.surrounding in (IN_IMPORT, IN_URL)) and ref.surrounding != IN_SETTINGS:
        for candidate in candidate_paths(workspace, path, ref):
            if candidate in departed:
                return candidate
    return ""


def _fate_in_history(workspace: Workspace, path: str, departure: Departure) -> str:
    """Say in which commit a path was removed, or moved to a place where it still is."""
    shown = workspace.show(path)
    if departure.new and workspace.find(departure.new):
        return f"`{shown}` moved to `{workspace.show(departure.new)}` in {departure.commit}"
    return f"`{shown}` was removed in {departure.commit}"
