"""Mentions of a package's script, a make target, a just recipe or a Python program."""

from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import COMMAND, IN_OTHER_PACKAGE, Reach, Ref, Resolution, Target
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited, Drift
from mnemo.features.mentions.drift import Mention, fate_of_name
from mnemo.features.mentions.facts import Scripts
from mnemo.features.mentions.scanning.manifests import family_of, read_scripts
from mnemo.features.mentions.scanning.shell import PACKAGE, PROGRAM


def _family(_scope: Scope, path: str) -> str:
    return family_of(paths.name(path))


SCRIPTS = Extractor("scripts", read_scripts, Scripts, _family)


class CommandMention(Mention):
    """Its text is the script's name, and its qualifier the family of manifest that defines it."""

    name = COMMAND
    rule = "stale-command"

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the files, such as `package.json`, that define the mentioned script, deepest first.

        A plain `npm run lint` is `FOUND` if one is in a folder above the mention. If only other
        packages have the script it is `UNKNOWN`, since the reader may be expected to go there
        first.
        """
        manifests = _manifests_defining(workspace, ref.qualifier, ref.text)
        if not manifests:
            return Resolution(Reach.NO_NAME)
        manifests.sort(key=len, reverse=True)
        targets = tuple(Target(manifest, ref.text) for manifest in manifests)
        # Any package will do if the command itself goes elsewhere, as `cd web && npm run lint`
        # does, or if it is an installed program, which runs from any folder.
        if ref.surrounding == IN_OTHER_PACKAGE or ref.qualifier == PROGRAM:
            return Resolution(Reach.FOUND, targets)
        above = [target for target in targets if paths.is_within(path, paths.parent(target.path))]
        if above:
            return Resolution(Reach.FOUND, tuple(above))
        return Resolution(Reach.UNKNOWN, targets)

    def find_drift(self, change: Change) -> Iterator[Drift]:
        """Yield the mentions of scripts that the change removed or renamed, as in `npm run lint`.

        One is certain if the script could be run as written before, and no package has it now.
        """
        lost = _lost_scripts(change)
        words = map(paths.index_word, lost)
        for path, ref in self.unedited_mentions(change, words, lambda ref: ref.text in lost):
            followed = follow(change, path, ref)
            if followed is None or followed.now.reach == Reach.FOUND:
                continue
            # `FOUND` means that it runs from the doc's folder, and not just in some other package.
            was_runnable = followed.was.reach == Reach.FOUND
            is_defined_elsewhere = bool(followed.now.found)
            # Only other packages had the script, and one still does, so the mention is no worse.
            if is_defined_elsewhere and not was_runnable:
                continue
            was = followed.was.targets[0]
            # `meant` is the script under its new name, which is given only along with a repair.
            now = followed.meant if followed.repair else None
            is_parsed = not scripts_in(change.after, was.path).is_malformed
            is_sure = was_runnable and is_parsed and not is_defined_elsewhere
            yield Drift(path, ref, was, now, followed.repair, followed.splices, is_sure)

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        if scripts_in(change.after, gone.path).is_malformed:
            return f"the command cannot be found in {change.after.show(gone.path)}, which is broken"
        return f"the command {fate_of_name(change, gone, drift)}"

    def renamed(self, change: Change, target: Target) -> str:
        """Give a script's name after the change: that of the only new one with the same command.

        If it still exists, or there is no single such script, give its old name.
        """
        old_bodies = _bodies(change.before, target.path)
        new_bodies = _bodies(change.after, change.new_path(target.path))
        body = old_bodies.get(target.name)
        if not body or target.name in new_bodies:
            return target.name
        added = new_bodies.keys() - old_bodies.keys()
        same_command = [name for name in added if new_bodies[name] == body]
        if len(same_command) == 1:
            return same_command[0]
        return target.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)


def _lost_scripts(change: Change) -> set[str]:
    """Give the names of the scripts that the change removed from files such as `package.json`."""
    lost = set()
    for path in change.paths:
        # The kind of file: `PACKAGE` for `package.json`, another for a Makefile, and "" for a file
        # that defines no scripts.
        family = family_of(paths.name(path))
        if not family:
            continue
        for name, body in _bodies(change.before, path).items():
            # Dependencies are listed as scripts with no command, since `yarn jest` runs one.
            is_dependency = family == PACKAGE and not body
            if not is_dependency and not _may_define(change.after, path, name):
                lost.add(name)
    return lost


def _manifests_defining(workspace: Workspace, family: str, name: str) -> list[str]:
    """List the manifests of one kind, such as Makefiles, that may define the script `name`."""
    manifests = []
    for path in workspace.once_per_file(_all_manifests, ""):
        if family_of(paths.name(path)) == family and _may_define(workspace, path, name):
            manifests.append(path)
    return manifests


def _all_manifests(workspace: Workspace, top: str) -> list[str]:
    """List the files below `top` that can define scripts, less the excluded ones."""
    manifests = []
    for name, files in workspace.once_per_file(files_by_name, top).items():
        if family_of(name):
            manifests += files
    return [path for path in manifests if not workspace.scope.is_excluded(path)]


def is_manifest(workspace: Workspace, path: str) -> bool:
    """Tell whether a file may define the scripts that docs name, as `package.json` may."""
    return bool(family_of(paths.name(path))) and not workspace.scope.is_excluded(path)


def scripts_in(workspace: Workspace, path: str) -> Scripts:
    """Give a manifest's scripts. One that cannot be read, as for its size, may have any."""
    if not workspace.snapshot.is_file(path):
        return Scripts()
    return workspace.facts(SCRIPTS, path) or Scripts(is_open=True, is_malformed=True)


def _bodies(workspace: Workspace, path: str) -> dict[str, str]:
    """Map the name of each script in a manifest to what its first definition runs."""
    bodies: dict[str, str] = {}
    for script in scripts_in(workspace, path).scripts:
        bodies.setdefault(script.name, script.body)
    return bodies


def _may_define(workspace: Workspace, path: str, name: str) -> bool:
    """Tell whether a manifest defines a script, or may have any, as one with a `%` rule may."""
    return scripts_in(workspace, path).is_open or name in workspace.once_per_file(_bodies, path)
