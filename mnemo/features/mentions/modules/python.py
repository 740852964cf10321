"""Python's packages and modules."""

import re
from collections.abc import Iterable

from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.listing import files_by_name
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Reach, Resolution
from mnemo.features.mentions.layout import is_aside
from mnemo.features.mentions.manifests import packages
from mnemo.features.mentions.modules.language import Language, Module, Start


class Python(Language):
    def package_names(self, workspace: Workspace) -> Iterable[str]:
        return workspace.once_per_file(_own_packages, "")

    def starts(self, workspace: Workspace, module: str, name: str) -> list[Start]:
        first, *words = filter(None, f"{module}.{name}".split("."))
        if own := workspace.once_per_file(_own_packages, "").get(first):
            return [Start(package, words) for package in own]
        # It may be an inner package, or one with no `__init__.py`, if a module of it follows.
        starts = []
        for folder in workspace.once_per_file(files_by_name, "").get(first, ()):
            package = _module_at(workspace, folder)
            if package and words and self.submodule(workspace, package, words[0]):
                starts.append(Start(package, words, is_ours=False))
        return starts

    def look_up(self, workspace: Workspace, start: Start) -> Resolution:
        """Find a name, unless a package hides a module on its way: `settings = Settings()`."""
        answer = super().look_up(workspace, start)
        module = start.module
        for word in start.words[:-1] if answer.dangles else ():
            name = re.escape(word.encode())
            hiding = rb"(?m)^%s *[:=]|^from \S*\.%s import .*\b%s\b" % (name, name, name)
            inner = self.submodule(workspace, module, word)
            if inner is None:
                break
            if re.search(hiding, workspace.text(module.path)):
                return answer._replace(reach=Reach.UNKNOWN)
            module = inner
        return answer

    def submodule(self, workspace: Workspace, module: Module, name: str) -> Module | None:
        if module.folder is None:
            return None
        return _module_at(workspace, paths.child(module.folder, name))

    def starred(
        self, workspace: Workspace, module: Module, file: str, written: str
    ) -> Module | None:
        dotted = written.lstrip(".")
        if dotted == written:
            starts = self.starts(workspace, written, "")
            found, words = self.descend(workspace, starts[0]) if starts else (None, ())
            return None if words else found
        steps = [".."] * (len(written) - len(dotted) - 1) + dotted.split(".")
        path = paths.join(paths.parent(file), "/".join(steps))
        return _module_at(workspace, path) if path else None

    def may_be_built(self, workspace: Workspace, module: Module, name: str) -> bool:
        """Tell whether a package may gain a module that is compiled or written by its build."""
        if module.folder is None:
            return False
        # Other distributions add to a package that has no `__init__.py`.
        if not module.files or name.startswith("_"):
            return True
        has_other_source = any(
            paths.stem(n) == name for n in workspace.snapshot.children(module.folder)
        )
        return has_other_source or is_ignored(workspace, f"{module.folder}/{name}.py")


def _module_at(workspace: Workspace, stem: str) -> Module | None:
    """Give the package in the folder `stem`, or else the module in the file `stem.py`."""
    snapshot = workspace.snapshot
    for base, folder in ((f"{stem}/__init__", stem), (stem, None)):
        if files := tuple(filter(snapshot.is_file, (f"{base}.py", f"{base}.pyi"))):
            return Module(files[0], files, folder)
    if snapshot.children(stem) and any(file.endswith(".py") for file in snapshot.walk(stem)):
        return Module(stem, (), stem)
    return None


def _own_packages(workspace: Workspace, top: str) -> dict[str, list[Module]]:
    """Map each name that a program can import from this project to the modules of that name."""
    stems = []
    for file in workspace.once_per_file(files_by_name, top).get("__init__.py", ()):
        folder = paths.parent(file)
        holders = [paths.child(above, "__init__.py") for above in paths.ancestors(folder)]
        is_top = folder and not any(map(workspace.snapshot.is_file, holders))
        if is_top and _is_import_root(workspace, paths.parent(folder)):
            stems.append(folder)
    # A project may be a single module.
    for name, manifest in packages(workspace, "pyproject").items():
        for folder in ("", "src/"):
            stems.append(paths.child(paths.parent(manifest), folder + name.replace("-", "_")))
    found: dict[str, list[Module]] = {}
    for stem in dict.fromkeys(stems):
        is_own = not is_aside(f"{stem}/__init__.py") and not workspace.scope.is_excluded(stem)
        if is_own and (module := _module_at(workspace, stem)):
            found.setdefault(paths.name(stem), []).append(module)
    return found


def _is_import_root(workspace: Workspace, folder: str) -> bool:
    """Tell a folder that holds packages from a package that only lacks its `__init__.py`."""
    is_project = {"pyproject.toml", "setup.py", "setup.cfg"} & workspace.snapshot.children(
        folder
    ).keys()
    return bool(is_project) or paths.name(folder) in ("", "src", "lib", "python")


def dotted_parts(path: str) -> list[str]:
    """Split a file's path as Python names it: `src/loom/__init__.py` gives `src` and `loom`."""
    return path.removesuffix(".py").removesuffix("/__init__").split("/")
