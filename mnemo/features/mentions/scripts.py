"""Mentions of a package's script, a make target, a just recipe or a Python program."""

from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import COMMAND, IN_OTHER_PACKAGE, Reach, Ref, Resolution, Target
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited, Drift
from mnemo.features.mentions.drift import Mention, unedited_mentions
from mnemo.features.mentions.facts import Scripts
from mnemo.features.mentions.scanning.manifests import family_of, read_scripts
from mnemo.features.mentions.scanning.shell import PROGRAM


def _family(_scope: Scope, path: str) -> str:
    return family_of(paths.name(path))


SCRIPTS = Extractor("scripts", read_scripts, Scripts, _family)


class ScriptMention(Mention):
    def find_drift(self, change: Change) -> Iterable[Drift]:
        return _drifted(change)

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """One that only a package elsewhere defines is `UNKNOWN`: the reader may be in it."""
        holders = [
            file
            for file in workspace.derive(_manifests, "")
            if family_of(paths.name(file)) == ref.qualifier and _defines(workspace, file, ref.text)
        ]
        above = [file for file in holders if paths.is_within(path, paths.parent(file))]
        if ref.surrounding == IN_OTHER_PACKAGE or ref.qualifier == PROGRAM:
            above = holders
        if not holders:
            return Resolution(Reach.NO_NAME)
        files = sorted(above or holders, key=len, reverse=True)
        targets = tuple(Target(file, ref.text) for file in files)
        return Resolution(Reach.FOUND if above else Reach.UNKNOWN, targets)

    def renamed(self, change: Change, target: Target) -> str:
        """The one new script that runs just what a lost one did."""
        was, now = (
            _bodies(change.before, target.path),
            _bodies(change.after, change.new_path(target.path)),
        )
        body = was.get(target.name)
        twins = [name for name in now.keys() - was.keys() if body and now[name] == body]
        return twins[0] if len(twins) == 1 and target.name not in now else target.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)


def _drifted(change: Change) -> Iterator[Drift]:
    before, after = change.before, change.after
    lost = {
        name
        for path in change.paths
        if family_of(paths.name(path))
        for name, body in _bodies(before, path).items()
        if (body or not path.endswith(".json")) and not _defines(after, path, name)
    }
    words = map(paths.word_of, lost)
    for path, ref in unedited_mentions(change, words, COMMAND, lambda ref: ref.text in lost):
        followed = follow(change, path, ref)
        if followed is None or followed.now.reach == Reach.FOUND:
            continue
        is_exact = followed.was.reach == Reach.FOUND
        if is_exact or not followed.now.found:
            now = followed.meant if followed.repair else None
            is_sure = is_exact and not followed.now.found
            was = followed.was.targets[0]
            yield Drift(path, ref, was, now, followed.repair, followed.splices, is_sure)


def _manifests(workspace: Workspace, top: str) -> list[str]:
    named = workspace.derive(files_by_name, top)
    files = (path for name in filter(family_of, named) for path in named[name])
    return [path for path in files if not workspace.scope.is_excluded(path)]


def _scripts(workspace: Workspace, path: str) -> Scripts:
    return workspace.facts(SCRIPTS, path) or Scripts()


def _bodies(workspace: Workspace, path: str) -> dict[str, str]:
    return {each.name: each.body for each in reversed(_scripts(workspace, path).scripts)}


def _defines(workspace: Workspace, path: str, name: str) -> bool:
    return _scripts(workspace, path).is_open or name in workspace.derive(_bodies, path)
