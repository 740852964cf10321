"""Go's packages, each a folder of a module."""

from collections.abc import Iterable

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.mentions.manifests import packages
from mnemo.features.mentions.modules.language import Language, Module, Start


class Go(Language):
    separator = "/"

    def package_names(self, workspace: Workspace) -> Iterable[str]:
        return packages(workspace, "go")

    def starts(self, workspace: Workspace, module: str, name: str) -> list[Start]:
        written, words = (module, name.split(".")) if module else (name, [])
        own = [prefix for prefix in packages(workspace, "go") if paths.is_within(written, prefix)]
        if not own:
            return []
        prefix = max(own, key=len)
        manifest = packages(workspace, "go")[prefix]
        folder = paths.join(paths.parent(manifest), paths.relative(written, prefix)) or ""
        names = [name for name in workspace.snapshot.children(folder) if name.endswith(".go")]
        files = [paths.child(folder, name) for name in names if not name.endswith("_test.go")]
        if files:
            return [Start(Module(folder or manifest, tuple(sorted(files))), words)]
        # A missing package is reported at its import, and not at each use.
        return [] if words else [Start(Module(manifest, ()), [written])]
