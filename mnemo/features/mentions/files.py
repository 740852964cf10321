"""Mentions of a file or a folder."""

import re
import shlex
from collections.abc import Iterable, Iterator, Set
from urllib.parse import quote, unquote

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import (
    FOREIGN,
    IN_CODE,
    IN_IMPORT,
    IN_LINK,
    IN_URL,
    PATH,
    Reach,
    Ref,
    Resolution,
    Splice,
    Target,
)
from mnemo.core.model.roles import Role
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited, Drift
from mnemo.core.snapshot.search import files_holding
from mnemo.features.mentions.drift import Mention, living, may_mean, mentioning
from mnemo.features.mentions.origin import is_own_branch
from mnemo.formats.source.languages import is_code

_MANIFESTS = frozenset(
    ("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "SKILL.md")
)
# Any project may have one, so the words may mean the reader's own.
_COMMON = (
    r"(?i)\..*|(?:readme|license|agents|claude|skill|index|main|app|config|settings|setup|install"
    r"|requirements|package|tsconfig|pyproject|cargo|docker|types|utils|test|__\w+__)\b.*|[a-z]+"
    r"|.*[.-](?:config|lock)\b.*"
)
_SHELL_SIGN = r"[^\w@%+=:,./-]"
_TOOL_FOLDER = r"\.\w+/\w+/?"


class PathMention(Mention):
    def find_drift(self, change: Change) -> Iterable[Drift]:
        return _drifted(change)

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """One that only matches the end of a path is `UNKNOWN`: it may be of another project."""
        if ref.surrounding == IN_URL and not is_own_branch(workspace, *ref.context.split()):
            return FOREIGN
        written = unquote(ref.text) if ref.surrounding in (IN_URL, IN_LINK) else ref.text
        options = spelled_out(workspace, path, ref._replace(text=written))
        if found := next(filter(workspace.find, options), None):
            return Resolution(Reach.FOUND, (Target(found),))
        tail = "/" + written.removeprefix("./").strip("/")
        if ref.surrounding not in (IN_URL, IN_LINK, IN_IMPORT):
            named = workspace.derive(files_by_name, "").get(paths.name(tail), ())
            if files := [each for each in named if f"/{each}".endswith(tail)]:
                spelled = [each for each in files if _spells_out(workspace, path, each)]
                return Resolution(Reach.UNKNOWN, tuple(map(Target, sorted(spelled or files))))
        return Resolution(Reach.NO_FILE, tuple(map(Target, options[:1])))

    def leans_on_neighbour(self, ref: Ref) -> bool:
        return ref.surrounding == IN_LINK

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        workspace, path, ref = cited
        lead = next((each for each in ("./", "/") if ref.text.startswith(each)), "")
        tail = unquote(ref.text).removeprefix(lead).rstrip("/")
        own = paths.relative(target.path, paths.parent(path))
        options = [workspace.show(target.path), target.path, own]
        if tail.startswith("../") or ref.surrounding in (IN_IMPORT, IN_LINK):
            options.insert(0, own)
        elif was.path.endswith(tail):
            base = was.path.removesuffix(tail).rstrip("/")
            kept = [paths.relative(target.path, base)] * paths.is_within(target.path, base)
            options = [paths.name(target.path)] * ("/" not in tail and not lead) + kept + options
        for each in options:
            text = lead * (each[:3] != "../") + each + "/" * ref.text.endswith("/")
            yield ref._replace(text=quote(text) if ref.surrounding in (IN_URL, IN_LINK) else text)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """A name with a space or a sign needs quotes in a command, and cannot be in an import."""
        workspace, path, ref = cited
        text = workspace.text(path)
        around = text[max(0, ref.start - 1) : ref.start] + text[ref.end : ref.end + 1]
        is_one_word = not set(re.findall(_SHELL_SIGN, new.text)) - set(ref.text)
        if is_one_word or ref.surrounding not in (IN_CODE, IN_IMPORT) or around == b"``":
            return super().splices(cited, new, was, target)
        if ref.surrounding == IN_CODE and not around.strip(b" \t\n`="):
            return [Splice(ref.start, ref.end, shlex.quote(new.text), is_shown=True)]
        return None


def _spells_out(workspace: Workspace, source: str, target: str) -> bool:
    """Of several namesakes, a file means the one whose whole path it gives elsewhere."""
    return "/" in target and target.encode() in workspace.text(source)


def spelled_out(workspace: Workspace, source: str, ref: Ref) -> list[str]:
    """The paths that it may stand for: from the root, the file or one of the file's packages."""
    folder, root = paths.parent(source), workspace.inputs.root
    if ref.surrounding == IN_URL:
        bases = [""]
    elif ref.surrounding == IN_LINK or (
        ref.surrounding == IN_IMPORT and not source.endswith(".mdc")
    ):
        bases = [folder]
    else:
        above = paths.ancestors(source)
        packages = (f for f in above if not _MANIFESTS.isdisjoint(workspace.snapshot.children(f)))
        bases = [folder, *packages, root, ""]
    found = (paths.join(base, ref.text) for base in dict.fromkeys(bases))
    return [] if ref.text[:1] == "/" else [each for each in found if each]


def removed(change: Change) -> set[str]:
    """The files and folders that are gone."""
    gone = {path for path in change.paths if change.after.snapshot.node(path) is None}
    folders = {folder for path in gone for folder in paths.ancestors(path)}
    return gone | {each for each in folders if change.after.snapshot.node(each) is None}


def _drifted(change: Change) -> Iterator[Drift]:
    after, gone = change.after, removed(change)
    words = set(map(paths.word_of, gone))
    moved = {change.new_path(path) for path in gone} - gone
    found = []
    for path in sorted(mentioning(after, words) | moved):
        for ref in unlinked(after, path, None if path in moved else words):
            followed = change.former(path, ref) and follow(change, path, ref)
            if not followed or followed.now.reach == Reach.FOUND:
                continue
            was, is_exact = followed.was.targets[0], followed.was.reach == Reach.FOUND
            is_bare = "/" not in ref.text.rstrip("/") and ref.surrounding not in (
                IN_IMPORT,
                IN_URL,
                IN_LINK,
            )
            is_pinned = not is_exact and _spells_out(change.before, change.old_path(path), was.path)
            if followed.now.found and (is_bare or not is_exact) and not is_pinned:
                continue
            if is_bare and re.fullmatch(_COMMON, ref.text.rstrip("/")):
                continue
            if not is_exact and (followed.was.targets[1:] or not may_mean(after, path, was.path)):
                continue
            repair = followed.meant, followed.repair, followed.splices
            is_sure = is_exact and not is_bare and not re.fullmatch(_TOOL_FOLDER, ref.text)
            found.append(Drift(path, ref, was, *repair, is_sure=is_sure))
    return unless_made_later(after, found)


def unlinked(workspace: Workspace, path: str, words: Set[str] | None = None) -> Iterator[Ref]:
    """The paths that no other kind of reference answers for. With `words`, only those so listed."""

    def is_wanted(ref: Ref) -> bool:
        return words is None or paths.word_of(unquote(ref.text)) in words

    found = list(living(workspace, path, PATH, is_wanted))
    others = workspace.refs(path) if found else ()
    has_links = Role.LINKS in workspace.roles(path)
    for ref in found:
        if not (ref.surrounding == IN_LINK and has_links) and not any(
            (each.start < ref.end and ref.start < each.end and ref.surrounding != IN_URL)
            or (each.qualifier == ref.text and 0 <= each.start - ref.end < 4 and has_links)
            for each in others
        ):
            yield ref


def unless_made_later(workspace: Workspace, found: list[Drift]) -> Iterator[Drift]:
    held = held_as_strings(workspace, {each.was.path: each.ref.text for each in found})
    for drift in found:
        if drift.was.path not in held and not is_ignored(workspace, drift.was.path):
            yield drift
        elif drift.now:
            yield drift._replace(is_sure=False)


def held_as_strings(workspace: Workspace, written: dict[str, str]) -> set[str]:
    """Of these paths, each with a spelling, those that a program may make or read as it runs."""
    needles = {
        path: text.strip("/").removeprefix("./")
        for path, text in written.items()
        if not is_code(path)
    }
    held = set()
    for file in files_holding(workspace.snapshot, set(needles.values())) if needles else ():
        if is_code(file):
            text = workspace.text(file)
            for path, needle in needles.items():
                literal = rb"""["'][^\s"'`]{0,200}%s/?["']""" % re.escape(needle.encode())
                if needle.encode() in text and re.search(literal, text):
                    held.add(path)
    return held
