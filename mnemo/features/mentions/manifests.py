"""A workspace's manifests: the scripts that each defines, and the programs that they install."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.mentions.facts import Scripts
from mnemo.features.mentions.layout import is_aside
from mnemo.features.mentions.manifest_files import MANIFESTS, manifest_kind
from mnemo.features.mentions.scanning.manifests import read_scripts
from mnemo.features.mentions.scanning.runners import EXTRA, PACKAGE, PACKAGE_OR_PROGRAM, PROGRAM

# The families that a tool also runs, besides its own.
_ALSO_RUNS = {PACKAGE_OR_PROGRAM: PACKAGE, "pdm": PROGRAM, "hatch": PROGRAM}
_PACKAGE_MANIFESTS = frozenset(("package.json", "pyproject.toml", "Cargo.toml", "go.mod"))
_TASK_FOLDERS = ("mise-tasks", ".mise-tasks", "tasks")


def _kind(_scope: Scope, path: str) -> str:
    return manifest_kind(path)


SCRIPTS = Extractor("scripts", read_scripts, Scripts, _kind, quotes=True)


def is_manifest(workspace: Workspace, path: str) -> bool:
    """Tell whether a file may define the scripts that docs name, as `package.json` may."""
    return bool(manifest_kind(path)) and not workspace.scope.is_excluded(path)


def scripts_in(workspace: Workspace, path: str) -> Scripts:
    """Give a manifest's scripts. One that cannot be read, as for its size, may have any."""
    if not workspace.snapshot.is_file(path) or not manifest_kind(path):
        return Scripts()
    unreadable = Scripts(is_partial=True, is_open=True, is_malformed=True)
    return workspace.facts(SCRIPTS, path) or unreadable


def manifests_for(workspace: Workspace, family: str, *, with_excluded: bool = False) -> list[str]:
    """List the manifests that may define names of one family, such as the Makefiles for `make`."""
    tool = family.partition(" ")[0]
    manifests = []
    for kind, files in workspace.once_per_file(_manifests_by_kind, "").items():
        if not {tool, _ALSO_RUNS.get(tool)}.isdisjoint(MANIFESTS[kind].families):
            manifests += files
    return [path for path in manifests if with_excluded or is_manifest(workspace, path)]


def packages(workspace: Workspace, kind: str) -> dict[str, str]:
    """Map the name of each package that manifests of one kind describe, to its manifest."""
    return workspace.once_per_file(_packages, kind)


def package_folder(workspace: Workspace, path: str) -> str:
    """Give the nearest folder above a file that has a package's manifest, or else the top."""
    for folder in paths.ancestors(path):
        if not _PACKAGE_MANIFESTS.isdisjoint(workspace.snapshot.children(folder)):
            return folder
    return ""


def bodies(workspace: Workspace, path: str) -> dict[str, str]:
    """Map the name of each script that a manifest defines to what its first definition runs."""
    found: dict[str, str] = {}
    for script in scripts_in(workspace, path).scripts:
        if script.body:
            found.setdefault(script.name, script.body)
    return found


def may_define(workspace: Workspace, path: str, family: str, name: str) -> bool:
    """Tell whether a manifest defines a script, or may have any, as one that is too large may."""
    by_name = workspace.once_per_file(_families_by_name, path)
    families = by_name.get(_normalised(family, name), set())
    if not families.isdisjoint((family, _ALSO_RUNS.get(family), "")):
        return True
    scripts = scripts_in(workspace, path)
    return scripts.is_open or any(fnmatchcase(name, pattern) for pattern in scripts.patterns)


def _normalised(family: str, name: str) -> str:
    """Give a name as its tool compares it: the extra `gas_burner` is `gas-burner`."""
    return re.sub(r"[-_.]+", "-", name).lower() if family.startswith(EXTRA) else name


def own_programs(workspace: Workspace) -> dict[str, str]:
    """Map the name of each program that the project installs, to what declares it.

    That is a manifest, or for Go a `main` package's folder.
    """
    return workspace.once_per_file(_own_programs, "")


def _families_by_name(workspace: Workspace, path: str) -> dict[str, set[str]]:
    families = defaultdict(set)
    for script in scripts_in(workspace, path).scripts:
        families[_normalised(script.family, script.name)].add(script.family)
    return families


def _manifests_by_kind(workspace: Workspace, top: str) -> dict[str, list[str]]:
    """Group the manifests below `top` by their row in the table."""
    by_name = workspace.once_per_file(files_by_name, top)
    files = list(by_name.get("config.toml", ()))
    for name in filter(manifest_kind, by_name):
        files += by_name[name]
    for name in _TASK_FOLDERS:
        for folder in by_name.get(name, ()):
            if "mise" in folder:
                files += workspace.snapshot.walk(folder)
    manifests = defaultdict(list)
    for path in sorted(set(files)):
        if manifest_kind(path) and workspace.snapshot.is_file(path):
            manifests[manifest_kind(path).partition(" ")[0]].append(path)
    return manifests


def _own_manifests(workspace: Workspace, kind: str) -> list[str]:
    """List the manifests of one kind, less those of samples and tests. The topmost come last."""
    manifests = workspace.once_per_file(_manifests_by_kind, "").get(kind, [])
    own = [path for path in manifests if is_manifest(workspace, path) and not is_aside(path)]
    workspace.preload(own, SCRIPTS)
    return sorted(own, key=len, reverse=True)


def _packages(workspace: Workspace, kind: str) -> dict[str, str]:
    found = {}
    for manifest in _own_manifests(workspace, kind):
        if name := scripts_in(workspace, manifest).package:
            found[name] = manifest
    return found


def _own_programs(workspace: Workspace, top: str) -> dict[str, str]:
    programs = {}
    for kind in ("npm", "pyproject", "cargo"):
        for manifest in _own_manifests(workspace, kind):
            scripts = scripts_in(workspace, manifest)
            names = list(scripts.programs)
            if kind == "cargo":
                names += _implied_by_cargo(workspace, manifest)
            elif len(names) == 1:
                # `npx PACKAGE` and `uvx PACKAGE` run its only program.
                names.append(scripts.package)
            programs.update(dict.fromkeys(filter(None, names), manifest))
    for module, manifest in packages(workspace, "go").items():
        programs.update(_go_programs(workspace, module, paths.parent(manifest)))
    return programs


def _implied_by_cargo(workspace: Workspace, manifest: str) -> list[str]:
    """Give the programs that cargo finds by their places: `src/main.rs` and `src/bin/NAME.rs`."""
    source = paths.child(paths.parent(manifest), "src")
    names = [paths.stem(name) for name in workspace.snapshot.children(f"{source}/bin")]
    scripts = scripts_in(workspace, manifest)
    if workspace.snapshot.is_file(f"{source}/main.rs") and not scripts.programs:
        names.append(scripts.package)
    return names


def _go_programs(workspace: Workspace, module: str, root: str) -> dict[str, str]:
    """Map `NAME` to `cmd/NAME`, and the module's last word to its root, where that is `main`."""
    folders = {paths.name(re.sub(r"/v[0-9]+\Z", "", module)): root}
    commands = paths.child(root, "cmd")
    programs = {}
    for name, folder in (
        *folders.items(),
        *((name, f"{commands}/{name}") for name in workspace.snapshot.children(commands)),
    ):
        for file in ("main.go", f"{name}.go"):
            if re.search(rb"(?m)^package main\b", workspace.text(paths.child(folder, file))):
                programs[name] = paths.child(folder, file)
    return programs
