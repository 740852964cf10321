"""Mentions of what a manifest defines: a script, a target, a task, an extra or a program."""

import re
from collections.abc import Iterable, Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import COMMAND, FOREIGN, IN_OTHER_PACKAGE, Reach, Ref, Resolution, Target
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited, Drift
from mnemo.features.mentions.drift import fate_of_name
from mnemo.features.mentions.edits import edit_of
from mnemo.features.mentions.manifest_files import manifest_kind
from mnemo.features.mentions.manifests import (
    bodies,
    manifests_for,
    may_define,
    own_programs,
    scripts_in,
)
from mnemo.features.mentions.names import mentions_in
from mnemo.features.mentions.path_lookup import folders_entered
from mnemo.features.mentions.program_name import ProgramName
from mnemo.features.mentions.scanning.manifests import read_scripts
from mnemo.features.mentions.scanning.runners import (
    EXTRA,
    FEATURE,
    PACKAGE,
    PACKAGE_OR_PROGRAM,
    PROGRAM,
)
from mnemo.features.mentions.scanning.words import family_word
from mnemo.formats import doc_format
from mnemo.prose.living import is_agent_file

# What a name of each family is called. These are the tools that run nothing but what is defined.
_NOUNS = {
    PACKAGE: "script",
    "make": "target",
    "just": "recipe",
    "task": "task",
    "mise": "task",
    "poe": "task",
    "tox": "environment",
    "nox": "session",
    EXTRA: "extra",
    FEATURE: "feature",
}
# Such a name works with no definition: a file for make, or a version of Python for tox and nox.
_NEEDS_NO_DEFINITION = r".*[./].*|(?:py|pypy)[0-9]*(?:-.*)?|.*-[0-9].*|ALL"
_FOR_CONTRIBUTORS = r"(?i)readme|contribut|develop|hacking|maintain|releas|testing|(?:\A|/)\.\w"
_USUAL = ("build", "dev", "start", "test", "lint", "install", "preview")


class CommandMention(ProgramName):
    """Its text is the script's name, and its qualifier the family of manifest that defines it."""

    name = COMMAND
    rule = "stale-command"

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Find the files, such as `package.json`, that define the mentioned script, deepest first.

        A plain `npm run lint` is `FOUND` if one is in a folder above the mention. If only other
        packages have the script it is `UNKNOWN`, since the reader may be expected to go there
        first.
        """
        manifests = []
        for manifest in manifests_for(workspace, ref.qualifier):
            if may_define(workspace, manifest, ref.qualifier, ref.text):
                manifests.append(manifest)
        if not manifests:
            return Resolution(Reach.NO_NAME)
        manifests.sort(key=len, reverse=True)
        targets = tuple(Target(manifest, ref.text) for manifest in manifests)
        # Any package will do if the command itself goes elsewhere, as `cd web && npm run lint`
        # does, or if it is an installed program, which runs from any folder.
        names_its_package = ref.qualifier == PROGRAM or " " in ref.qualifier
        if ref.surrounding == IN_OTHER_PACKAGE or names_its_package:
            return Resolution(Reach.FOUND, targets)
        places = folders_entered(workspace, path, ref) if ref.folder else [path]
        if not places:
            return FOREIGN
        above = [target for target in targets if _runs_from(workspace, target.path, places)]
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
            may_be_a_program = ref.qualifier in (PROGRAM, PACKAGE_OR_PROGRAM)
            if may_be_a_program and ref.text in own_programs(change.after):
                # Another manifest, perhaps of another language, declares a program of that name.
                continue
            was = followed.was.targets[0]
            if scripts_in(change.before, was.path).is_malformed and ref.qualifier not in _NOUNS:
                # Any word of a broken file passes for a name, and this tool runs others too.
                continue
            # `meant` is the script under its new name, which is given only along with a repair.
            now = followed.meant if followed.repair else None
            is_parsed = not scripts_in(change.after, was.path).is_malformed
            is_sure = was_runnable and is_parsed and not is_defined_elsewhere
            if _may_be_a_tutorial(change.after, path, ref) or _has_moved_out_of_sight(change, ref):
                continue
            yield Drift(path, ref, was, now, followed.repair, followed.splices, is_sure)

    def fate(self, change: Change, gone: Target, drift: Drift) -> str:
        if scripts_in(change.after, gone.path).is_malformed:
            return f"the command cannot be found in {change.after.show(gone.path)}, which is broken"
        tool = drift.ref.qualifier.partition(" ")[0]
        noun = tool if tool in (EXTRA, FEATURE) else "command"
        return f"the {noun} {fate_of_name(change, gone, drift)}"

    def renamed(self, change: Change, target: Target) -> str:
        """Give a script's name after the change: that of the only new one with the same command.

        If it still exists, or there is no single such script, give its old name.
        """
        old_bodies = bodies(change.before, target.path)
        new_bodies = bodies(change.after, change.new_path(target.path))
        body = old_bodies.get(target.name)
        if not body or target.name in new_bodies:
            return target.name
        added = new_bodies.keys() - old_bodies.keys()
        same_command = [name for name in added if new_bodies[name] == body]
        # hatch has a script both as `check` and as `default:check`.
        if len(same_command) > 1:
            same_command = [name for name in same_command if (":" in name) == (":" in target.name)]
        if len(same_command) == 1 and (
            re.search(r"\w", body) or _share_a_word(target.name, *same_command)
        ):
            return same_command[0]
        return target.name

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        yield cited.ref._replace(text=target.name)

    def index_words(self, workspace: Workspace) -> Iterable[str]:
        families: set[str] = set()
        for tool in _NOUNS:
            for manifest in manifests_for(workspace, tool):
                families.update(scripts_in(workspace, manifest).families)
        return map(family_word, families)

    def family(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give the tool that runs the name, if all that the tool can run here has been read."""
        tool = ref.qualifier.partition(" ")[0]
        if tool not in _NOUNS or ref.surrounding == IN_OTHER_PACKAGE:
            return ""
        if ref.folder and not folders_entered(workspace, path, ref):
            return ""
        if re.fullmatch(_NEEDS_NO_DEFINITION, ref.text) or _may_be_a_tutorial(workspace, path, ref):
            return ""
        manifests = [scripts_in(workspace, file) for file in manifests_for(workspace, tool)]
        if any(scripts.is_partial for scripts in manifests) or _is_only_excluded(workspace, ref):
            return ""
        is_spoken_for = any(ref.qualifier in scripts.families for scripts in manifests)
        if is_spoken_for and (
            " " in ref.qualifier or self._is_for_contributors(workspace, path, ref)
        ):
            return ref.qualifier
        return ""

    def _is_for_contributors(self, workspace: Workspace, path: str, ref: Ref) -> bool:
        """Tell a doc about this checkout from a guide to the reader's project, which has its own.

        Its name shows that, or it runs a script of this project that not every project has.
        """
        if re.search(_FOR_CONTRIBUTORS, path) or is_agent_file(path):
            return True
        for other in mentions_in(workspace, path):
            is_peer = other.kind == COMMAND and other.qualifier == ref.qualifier
            if is_peer and other.text not in _USUAL and self.resolve(workspace, path, other).found:
                return True
        return False

    def absence(self, workspace: Workspace, path: str, ref: Ref) -> str:
        tool = ref.qualifier.partition(" ")[0]
        nearest = self._nearest_manifest(workspace, path, ref)
        return f"`{workspace.show(nearest)}` has no {_NOUNS[tool]} `{ref.text}`"

    def alternatives(self, workspace: Workspace, path: str, ref: Ref) -> Iterable[str]:
        scripts = scripts_in(workspace, self._nearest_manifest(workspace, path, ref)).scripts
        return [script.name for script in scripts if script.body and script.family == ref.qualifier]

    def defining_files(self, workspace: Workspace, path: str, ref: Ref) -> list[str]:
        return [self._nearest_manifest(workspace, path, ref)]

    def names_defined_in(self, data: bytes, path: str) -> set[str]:
        kind = manifest_kind(path)
        return {script.name for script in read_scripts(data, kind).scripts} if kind else set()

    def _nearest_manifest(self, workspace: Workspace, path: str, ref: Ref) -> str:
        """Give the manifest that a reader of the doc `path` would run the name from."""

        def distance(manifest: str) -> tuple[bool, bool, int]:
            is_above = paths.is_within(path, _folder_of(manifest))
            is_of_family = ref.qualifier in scripts_in(workspace, manifest).families
            depth = manifest.count("/")
            return not is_of_family, not is_above, -depth if is_above else depth

        return min(manifests_for(workspace, ref.qualifier), key=distance)


def _share_a_word(old: str, new: str) -> bool:
    """Tell whether two names are alike, which is all that shows a rename of an empty definition."""
    return not set(re.findall(r"[a-z0-9]+", old)).isdisjoint(re.findall(r"[a-z0-9]+", new))


def _runs_from(workspace: Workspace, manifest: str, places: list[str]) -> bool:
    """Tell whether a manifest's scripts can be run from one of these files or folders."""
    folder = _folder_of(manifest)
    if manifest.endswith((".mk", ".just")):
        # It is there to be included, by the nearest whole file of its kind.
        whole = [
            paths.parent(path)
            for path in manifests_for(workspace, manifest_kind(manifest))
            if path.endswith("file")
        ]
        folder = max(
            (each for each in whole if paths.is_within(manifest, each)), key=len, default=folder
        )
    return any(paths.is_within(place, folder) for place in places)


def _folder_of(manifest: str) -> str:
    """Give the folder whose scripts a manifest defines, which is above `.cargo/` and its like."""
    return re.sub(
        r"(?:\A|/)(?:\.cargo|\.config|\.?mise(?:-tasks)?)(?:/.*)?\Z", "", paths.parent(manifest)
    )


def _has_moved_out_of_sight(change: Change, ref: Ref) -> bool:
    """Tell whether a lost name may now come from a file or a variable that is not read.

    It may if the change makes a manifest take such names, or writes it anew where one does.
    """
    files = manifests_for(change.after, ref.qualifier)
    partial = [file for file in files if scripts_in(change.after, file).is_partial]
    if not partial:
        return False
    for file in partial:
        was, now = scripts_in(change.before, file), scripts_in(change.after, file)
        if was.scripts and not was.is_partial and not now.is_malformed:
            return True
    name = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(ref.text.rpartition(":")[2].encode()))
    for path in change.paths:
        added = re.sub(rb"(?m)^\.PHONY.*|#.*", b"", edit_of(change, path).added)
        if not doc_format(path) and name.search(added):
            return True
    return False


def _is_only_excluded(workspace: Workspace, ref: Ref) -> bool:
    """Tell whether a name is defined, but only by manifests that the settings exclude."""
    manifests = manifests_for(workspace, ref.qualifier, with_excluded=True)
    defining = [path for path in manifests if may_define(workspace, path, ref.qualifier, ref.text)]
    return bool(defining) and all(map(workspace.scope.is_excluded, defining))


def _may_be_a_tutorial(workspace: Workspace, path: str, ref: Ref) -> bool:
    """Tell whether the tool is this project's own, so that its manual shows readers' scripts."""
    is_for_contributors = re.search(r"(?i)agents|claude|contributing", path)
    return not is_for_contributors and ref.qualifier in own_programs(workspace)


def _lost_scripts(change: Change) -> set[str]:
    """Give the names of the scripts that the change removed from files such as `package.json`."""
    lost = set()
    for path in filter(manifest_kind, change.paths):
        for script in scripts_in(change.before, path).scripts:
            # One with no body is only a dependency, or another word that happens to work.
            if script.body and not may_define(change.after, path, script.family, script.name):
                lost.add(script.name)
    return lost
