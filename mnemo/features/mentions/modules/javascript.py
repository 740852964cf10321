"""The packages of JavaScript and TypeScript, by the source of what each manifest publishes."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.mentions.manifests import packages, scripts_in
from mnemo.features.mentions.modules.language import Language, Module, Start

_SUFFIXES = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".d.ts")
_SUFFIX = r"(?:\.d)?\.[cm]?[jt]sx?\Z"
# Where a build puts what it makes from `src/`: `dist/`, `lib/esm/`.
_BUILT_FOLDER = r"\A(?:dist|lib|build|out|es|esm|cjs)(?:/(?:esm?|cjs|types|src))?/"


class JavaScript(Language):
    separator = "/"

    def package_names(self, workspace: Workspace) -> Iterable[str]:
        return packages(workspace, "npm")

    def starts(self, workspace: Workspace, module: str, name: str) -> list[Start]:
        written, words = (module, name.split(".")) if module else (name, [])
        package = re.match(r"(?:@[^/]+/)?[^/]*", written)
        manifest = package and packages(workspace, "npm").get(package[0])
        if not package or not manifest or scripts_in(workspace, manifest).is_malformed:
            return []
        subpath = "." + written[package.end() :]
        entries = workspace.once_per_file(_entries, manifest)
        if subpath in entries:
            files = _sources_of(workspace, paths.parent(manifest), entries[subpath], subpath)
            if files:
                return [Start(Module(files[0], files), words)]
            # What it publishes is built in a way that is not known, so only the module is found.
            return [] if words else [Start(Module(manifest, ()), words)]
        lists_every_subpath = len(entries) > 1 and not any("*" in key for key in entries)
        return [Start(Module(manifest, ()), [written])] if lists_every_subpath and not words else []

    def starred(
        self, workspace: Workspace, module: Module, file: str, written: str
    ) -> Module | None:
        if not written.startswith("."):
            starts = self.starts(workspace, written, "_")
            return starts[0].module if starts else None
        sources = _sources_at(workspace, paths.join(paths.parent(file), written) or "")
        return Module(sources[0], sources) if sources else None


def _entries(workspace: Workspace, manifest: str) -> dict[str, list[str]]:
    """Map each subpath that a package publishes, such as `.` or `./vite`, to the files named."""
    package = json.loads(workspace.text(manifest))
    exports = package.get("exports")
    if isinstance(exports, dict) and any(key.startswith(".") for key in exports):
        return {subpath: list(_files_in(target)) for subpath, target in exports.items()}
    fields = [exports, *map(package.get, ("source", "types", "module", "main"))]
    return {".": list(_files_in(fields)) or ["index.js"]}


def _files_in(target: Any) -> Iterator[str]:
    pending = [target]
    while pending:
        value = pending.pop(0)
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


def _sources_of(
    workspace: Workspace, package: str, published: list[str], subpath: str
) -> tuple[str, ...]:
    """Give the source files of an entry: those named, or those in `src/` that they are built of."""
    sources: list[str] = []
    for file in published:
        relative = file.removeprefix("./")
        for candidate in (re.sub(_BUILT_FOLDER, "src/", relative), relative):
            sources += _sources_at(workspace, paths.child(package, candidate))
    if not sources:
        sources += _sources_at(workspace, paths.join(package, f"src/{subpath}") or "")
    return tuple(dict.fromkeys(sources))


def _sources_at(workspace: Workspace, path: str) -> tuple[str, ...]:
    """Give the code and the types that an import of `path` leads to, whatever suffix it writes."""
    stem = re.sub(_SUFFIX, "", path)
    for base in (stem, f"{stem}/index"):
        if files := tuple(filter(workspace.snapshot.is_file, (base + s for s in _SUFFIXES))):
            return files
    return ()
