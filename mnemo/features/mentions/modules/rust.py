"""Rust's crates and their modules."""

from collections.abc import Iterable

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.mentions.manifests import packages
from mnemo.features.mentions.modules.facts import exports_in
from mnemo.features.mentions.modules.language import Language, Module, Start


class Rust(Language):
    separator = "::"

    def package_names(self, workspace: Workspace) -> Iterable[str]:
        return workspace.once_per_file(_libraries, "")

    def starts(self, workspace: Workspace, module: str, name: str) -> list[Start]:
        first, *words = filter(None, f"{module}::{name}".split("::"))
        crate = workspace.once_per_file(_libraries, "").get(first)
        return [Start(crate, words)] if crate else []

    def submodule(self, workspace: Workspace, module: Module, name: str) -> Module | None:
        folder = f"{module.folder}/{name}"
        for file in (f"{folder}.rs", f"{folder}/mod.rs"):
            if (
                workspace.snapshot.is_file(file)
                and name in exports_in(workspace, module.path).names
            ):
                return Module(file, (file,), folder)
        return None

    def starred(
        self, workspace: Workspace, module: Module, file: str, written: str
    ) -> Module | None:
        words = written.removeprefix("self::").split("::")
        starts = [Start(module, words), *self.starts(workspace, written, "")]
        if words[0] == "crate":
            crates = workspace.once_per_file(_libraries, "").values()
            starts = [Start(c, words[1:]) for c in crates if paths.is_within(file, c.folder or "")]
        for start in starts:
            found, left = self.descend(workspace, start)
            if not left:
                return found
        return None

    def may_be_built(self, workspace: Workspace, module: Module, name: str) -> bool:
        """Tell whether a name may be a macro, which any module exports at its crate's root.

        Or a type that is derived from another, as `ConfigBuilder` is from `Config`.
        """
        if (
            name.endswith("Builder")
            and name.removesuffix("Builder") in self.members(workspace, module)[0]
        ):
            return True
        if paths.name(module.path) != "lib.rs":
            return False
        needles = (f"macro_rules! {name}".encode(), f"proc_macro_derive({name}".encode())
        texts = map(workspace.text, workspace.snapshot.walk(module.folder or ""))
        return any(needle in text for text in texts for needle in needles)


def _libraries(workspace: Workspace, _top: str) -> dict[str, Module]:
    libraries = {}
    for name, manifest in packages(workspace, "cargo").items():
        folder = paths.child(paths.parent(manifest), "src")
        if workspace.snapshot.is_file(root := f"{folder}/lib.rs"):
            libraries[name.replace("-", "_")] = Module(root, (root,), folder)
    return libraries
