"""Mentions of a file or a folder."""

import re
import shlex
from collections.abc import Iterator, Sequence, Set
from urllib.parse import quote, unquote

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import (
    FOREIGN,
    IN_CODE,
    IN_IMPORT,
    IN_LINK,
    IN_SETTINGS,
    IN_TREE,
    IN_URL,
    PATH,
    Reach,
    Ref,
    Resolution,
    Splice,
    Target,
)
from mnemo.core.model.roles import Role
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.kind import Cited, Drift
from mnemo.features.mentions.drift import Mention, may_mean
from mnemo.features.mentions.names import files_mentioning
from mnemo.features.mentions.path_lookup import (
    candidate_paths,
    folders_entered,
    has_full_path,
    in_a_deep_folder,
    paths_ending_in,
)
from mnemo.features.mentions.run_time import unless_made_at_run_time
from mnemo.prose.tense import is_given_as_example

# `.env`, `README.md`, `build` or `vite.config.ts`.
_COMMON_NAME = (
    r"(?i)\..*|(?:readme|license|agents|claude|skill|index|main|app|config|settings|setup|install"
    r"|requirements|package|tsconfig|pyproject|cargo|docker|types|utils|test|__\w+__)\b.*|[a-z]+"
    r"|.*[.-](?:config|lock)\b.*"
)
# `.claude/skills/`, which the reader's own project or home may have too.
_TOOL_FOLDER = r"\.\w+/\w+/?"
_ALLOWS_ABSENCE = (
    rb"""(?:(?:\[|\btest|!) +-[defsx] +|\brm +(?:\S+ +)*?|(?:[eE]xists\w*|hashFiles)\()["']?"""
)
_CHANGES_FOLDER = rb"\bcd |working[-_]directory|\bcwd\b|\bdir:| -C "
_NEEDS_QUOTES_IN_SHELL = r"[^\w@%+=:,./-]"
# A path that stands in one of these is followed by a program, so it is exact or it is wrong.
_ADDRESSES = (IN_URL, IN_LINK, IN_IMPORT)
_PERCENT_ENCODED = (IN_URL, IN_LINK)
# Fewer bytes than this stand between a doc's name and its section, as in "`a.md` §2".
_QUALIFIER_GAP = 4


class PathMention(Mention):
    name = PATH
    rule = "stale-path"

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the file or folder that a mention names.

        If it only matches the end of some paths, the result is `UNKNOWN`, with those as its
        targets: the text may be about another project.
        """
        if ref.surrounding == IN_URL:
            from mnemo.features.mentions.origin import is_own_branch

            project, branch = ref.project_and_branch.split()
            if not is_own_branch(workspace, project, branch):
                return FOREIGN
        if ref.surrounding in _PERCENT_ENCODED:
            ref = ref._replace(text=unquote(ref.text))
        candidates = candidate_paths(workspace, path, ref)
        for candidate in candidates:
            if workspace.find(candidate):
                return Resolution(Reach.FOUND, (Target(candidate),))
        no_file = Resolution(Reach.NO_FILE, tuple(map(Target, candidates[:1])))
        # A URL, link or import is followed by a program, so only an exact path will do.
        if ref.surrounding in (*_ADDRESSES, IN_SETTINGS):
            return no_file
        if ref.folder or ref.surrounding == IN_TREE:
            return in_a_deep_folder(workspace, path, ref) or no_file
        if suffix_matches := paths_ending_in(workspace, path, ref.text):
            return Resolution(Reach.UNKNOWN, tuple(map(Target, suffix_matches)))
        return no_file

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the mentions of paths that the change broke, by removing or moving a file."""
        gone = removed_paths(change)
        # The index finds mentions by a path's stem, such as `kiln` for `src/kiln.py`.
        words = set(map(paths.index_word, gone))
        moved_files = set(map(change.new_path, gone)) - gone
        drifts = []
        for path in sorted(files_mentioning(change.after, words) | moved_files):
            # From a file that has moved, any path may lead elsewhere.
            wanted_words = None if path in moved_files else words
            for ref in checked_path_mentions(change.after, path, wanted_words):
                if drift := _drift_of(change, path, ref):
                    drifts.append(drift)
        return unless_made_at_run_time(change, drifts)

    def what_is_gone(self, change: Change, drift: Drift) -> Target:
        return outermost_gone(change, drift)

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        return fate_of_path(change, gone.path)

    def takes_file_from_neighbour(self, ref: Ref) -> bool:
        """Tell whether the path is a link's destination, which may be repaired as a link first."""
        return ref.surrounding == IN_LINK

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield ways to write the path's new location, keeping its `./`, final `/` and encoding."""
        ref = cited.ref
        if ref.surrounding == IN_TREE:
            # To follow a move into another folder, the tree would have to be drawn anew.
            if paths.parent(was.path) == paths.parent(target.path):
                old_name, new_name = paths.name(was.path), paths.name(target.path)
                yield ref._replace(text=new_name.join(ref.text.rsplit(old_name, 1)))
            return
        prefix = _prefix_of(ref.text)
        for spelling in _spellings(cited, was.path, target.path):
            text = spelling
            if not spelling.startswith("../"):
                text = prefix + text
            if ref.text.endswith("/"):
                text += "/"
            if ref.surrounding in _PERCENT_ENCODED:
                text = quote(text)
            yield ref._replace(text=text)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Give the edit that writes the new path, or None if it cannot be written there.

        A name with a space or a shell character needs quotes in a command, and cannot be in an
        import.
        """
        workspace, path, ref = cited
        text = workspace.text(path)
        neighbours = text[max(0, ref.start - 1) : ref.start] + text[ref.end : ref.end + 1]
        fills_code_span = neighbours == b"``" and ref.surrounding != IN_SETTINGS
        new_special_characters = set(re.findall(_NEEDS_QUOTES_IN_SHELL, new.text)) - set(ref.text)
        if (
            not new_special_characters
            or fills_code_span
            or ref.surrounding not in (IN_CODE, IN_IMPORT, IN_SETTINGS, IN_TREE)
        ):
            return super().splices(cited, new, was, target)
        is_whole_argument = not neighbours.strip(b" \t\n`=")
        if ref.surrounding == IN_CODE and is_whole_argument:
            return [Splice(ref.start, ref.end, shlex.quote(new.text), is_shown=True)]
        return None


# Which paths are checked as mentions.


def checked_path_mentions(
    workspace: Workspace, path: str, words: Set[str] | None = None
) -> Iterator[Ref]:
    """Yield the paths that a file mentions and that must exist, except links and citations.

    Those have rules of their own. With `words`, yield only the paths whose stem is one of them.
    """

    def is_wanted(ref: Ref) -> bool:
        return words is None or paths.index_word(unquote(ref.text)) in words

    mentions = PathMention().checked_mentions(workspace, path, is_wanted)
    if not mentions:
        return
    checked_refs = workspace.refs(path)
    has_links = Role.LINKS in workspace.roles(path)
    for mention in mentions:
        if not _is_checked_otherwise(mention, checked_refs, has_links):
            yield mention


def _is_checked_otherwise(mention: Ref, checked_refs: Sequence[Ref], has_links: bool) -> bool:
    """Tell whether a mention is part of a link or a citation, whose own rule reports it.

    `has_links` says whether the links of its file are checked.
    """
    if has_links and mention.surrounding == IN_LINK:
        return True
    for ref in checked_refs:
        overlaps = ref.start < mention.end and mention.start < ref.end
        # No rule for links looks inside a URL.
        if overlaps and mention.surrounding != IN_URL:
            return True
        # In "`a.md` §2", the path belongs to the `§` reference that follows it.
        is_just_after = 0 <= ref.start - mention.end < _QUALIFIER_GAP
        if has_links and is_just_after and ref.qualifier == mention.text:
            return True
    return False


# What a change does to a path.


def removed_paths(change: Change) -> set[str]:
    """Give the files that the change deleted or moved away, and the folders that went with them."""
    snapshot = change.after.snapshot
    files = {path for path in change.paths if snapshot.node(path) is None}
    folders = set()
    for path in files:
        folders.update(paths.ancestors(path))
    return files | {folder for folder in folders if snapshot.node(folder) is None}


def _drift_of(change: Change, path: str, ref: Ref) -> Drift | None:
    """Give a record of how the change broke a mention of a path, or None if it did not.

    A mention that the change itself wrote or edited is not reported here.
    """
    if not change.ref_before(path, ref):
        return None
    followed = follow(change, path, ref)
    if followed is None or not _is_stale(change, path, ref, followed):
        return None
    was_exact = followed.was.reach == Reach.FOUND
    # A bare name, or a folder such as `.claude/skills`, may mean one outside this repository.
    is_sure = was_exact and not _is_bare_name(ref) and not re.fullmatch(_TOOL_FOLDER, ref.text)
    # A drawing may be a sketch, and a tool's own step may make what the next one opens.
    is_sure &= ref.surrounding not in (IN_TREE, IN_SETTINGS)
    was = followed.was.targets[0]
    return Drift(path, ref, was, followed.meant, followed.repair, followed.splices, is_sure)


def _is_stale(change: Change, path: str, ref: Ref, followed: Followed) -> bool:
    """Tell whether a mention in the file `path`, whose target was moved or removed, is now untrue.

    One that gave the exact path, as `src/loom/reed.py`, is untrue even if a longer path ends alike.
    A vague one is excused if it may mean something else: a common name such as `README.md`, or a
    name or partial path that still fits another file. `followed` has its targets before and after.
    """
    if followed.now.reach == Reach.FOUND:
        return False
    was_in_a_drawn_folder = ref.surrounding == IN_TREE and followed.was.reach == Reach.FOUND
    if was_in_a_drawn_folder and not candidate_paths(change.after, path, ref):
        # The folder that it is drawn in has gone, and is reported where that is drawn.
        return False
    if ref.surrounding == IN_SETTINGS:
        return not _may_run_elsewhere(change, path, ref) and not _is_optional(change, path, ref)
    is_bare = _is_bare_name(ref)
    if is_bare and is_common_name(ref.text.rstrip("/")):
        return False
    fits_another_path = bool(followed.now.found)
    if followed.was.reach == Reach.FOUND:
        return not (is_bare and fits_another_path)

    # The mention gave only the end of a path, as `loom/reed.py` for `src/loom/reed.py`.
    if len(followed.was.targets) > 1:
        return False
    old_target = followed.was.targets[0].path
    # If the same doc also wrote out `src/loom/reed.py`, it meant that file and not the other.
    if fits_another_path and not has_full_path(change.before, change.old_path(path), old_target):
        return False
    is_an_example = is_given_as_example(change.after.text(path), ref.start)
    if is_an_example or _is_in_another_skill(change.before, path, old_target):
        return False
    # A partial path is not taken to mean an excluded file, or one in a sample project elsewhere.
    return may_mean(change.after, path, old_target)


def _is_in_another_skill(workspace: Workspace, source: str, target: str) -> bool:
    """Tell whether two files are in different skills, each of which has its own `steps/`."""
    skills = []
    for path in (source, target):
        folders = (each for each in paths.ancestors(path) if workspace.find(f"{each}/SKILL.md"))
        skills.append(next(folders, None))
    return None not in skills and skills[0] != skills[1]


def _is_optional(change: Change, path: str, ref: Ref) -> bool:
    """Tell whether a script somewhere tests for a path or deletes it, and so can do without it."""
    optional = _ALLOWS_ABSENCE + re.escape(ref.text.encode())
    return bool(re.search(optional, change.after.text(path)))


def _may_run_elsewhere(change: Change, path: str, ref: Ref) -> bool:
    """Tell whether a path in settings may count from another folder, which has such a file too."""
    if not re.search(_CHANGES_FOLDER, change.after.text(path)):
        return False
    return len(paths_ending_in(change.before, "", ref.text)) > 1


def _is_bare_name(ref: Ref) -> bool:
    """Tell whether a mention gives a name without any folder, and so may mean one anywhere."""
    if ref.surrounding == IN_TREE and ref.folder:
        return False
    return "/" not in ref.text.rstrip("/") and ref.surrounding not in _ADDRESSES


def is_common_name(name: str) -> bool:
    """Tell whether any project may have a file of this name, so that it may be the reader's own."""
    return bool(re.fullmatch(_COMMON_NAME, name))


def outermost_gone(change: Change, drift: Drift) -> Target:
    """Give the outermost folder that was moved or deleted along with a mentioned file.

    All mentions of files in it then share one finding. If there is none, give the file itself.
    """
    for folder in reversed(paths.ancestors(drift.was.path)):
        if change.after.find(folder):
            continue
        # If a folder's files moved to different places, each is reported separately.
        if change.moved_to(folder) or drift.now is None:
            return Target(folder)
    return Target(drift.was.path)


def fate_of_path(change: Change, path: str) -> str:
    """Say, for a finding, why the mentions of the file or folder `path` no longer lead to it."""
    shown = change.after.show(path)
    # The target is still there, so it is the mentioning doc that moved: its relative path, such as
    # `../kiln.py`, now starts from another folder.
    if change.after.find(path):
        return f"`{shown}` cannot be reached by these words now that their file has moved"
    if new_path := change.moved_to(path):
        return f"`{shown}` moved to `{change.after.show(new_path)}`"
    return f"`{shown}` is gone"


# How to write a path that has moved.


def _prefix_of(written: str) -> str:
    """Give the `./` or `/` with which a path starts, or empty if it has neither."""
    for prefix in ("./", "/"):
        if written.startswith(prefix):
            return prefix
    return ""


def _spellings(cited: Cited, old_path: str, new_path: str) -> Iterator[str]:
    """Yield ways to write `new_path` in a mention of `old_path`. The first that resolves is used.

    Those in the mention's own style come first: if `src/loom/reed.py` was written `loom/reed.py`,
    `src/loom/comb.py` is written `loom/comb.py`.
    """
    workspace, source, ref = cited
    dot_or_slash = _prefix_of(ref.text)
    written = unquote(ref.text).removeprefix(dot_or_slash).rstrip("/")
    from_own_folder = paths.relative(new_path, paths.parent(source))
    # These forms are relative to the folder of the file that they stand in.
    if written.startswith("../") or ref.surrounding in (IN_IMPORT, IN_LINK):
        yield from_own_folder
    elif old_path.endswith(written):
        if "/" not in written and not dot_or_slash:
            yield paths.name(new_path)
        omitted_folder = old_path.removesuffix(written).rstrip("/")
        if paths.is_within(new_path, omitted_folder):
            yield paths.relative(new_path, omitted_folder)
    if ref.folder:
        # After a `cd`, only a path from that folder leads there.
        for folder in folders_entered(workspace, source, ref):
            yield paths.relative(new_path, folder)
    # Failing that: from the project's root, from the repository's, and from the mentioning file.
    yield workspace.show(new_path)
    yield new_path
    yield from_own_folder
