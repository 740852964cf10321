"""A file that a page imports, or names in its front matter. The site's bundler finds it."""

from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Cited, RefKind
from mnemo.core.snapshot.tree import FILE
from mnemo.features.links.addresses import plain_address
from mnemo.features.links.scope import site_of

_SITE_ROOT = "@site/"
_MODULE_SUFFIXES = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".json", ".vue")
_INDEX_FILES = tuple(f"/index{suffix}" for suffix in _MODULE_SUFFIXES)
# What an import may leave off, from the most to nothing.
ENDINGS = (*_INDEX_FILES, *_MODULE_SUFFIXES, "")


class Import(RefKind):
    """An import, as in `import Chart from './chart'`.

    One that is not found is no fault, since a bundler has many more ways to find it.
    """

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return the imported file, trying the exact path and then endings such as `.js`.

        A package, or a file that is not found, is `FOREIGN` and not reported: a bundler may find
        it.
        """
        imported = _imported_path(workspace, path, ref.text)
        if not imported:
            return FOREIGN
        for ending in reversed(ENDINGS):
            file = workspace.find(imported + ending)
            if file and file.kind == FILE:
                return Resolution(Reach.FOUND, (Target(file.path),))
        return FOREIGN

    def role(self, roles: Roles) -> str:
        return Role.LINKS

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Return False, since an import that now finds another file is not reported."""
        return False

    def intended_path(self, cited: Cited) -> str | None:
        """Return the repository path that the import names, existing or not. A package has none."""
        return _imported_path(cited.workspace, cited.path, cited.ref.text)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield candidate repairs for an import that led to `was` and must now lead to `target`.

        One that left off an ending such as `.js` or `/index.js` is tried without it first.
        """
        workspace, path, ref = cited
        modules = []
        if not ref.text.endswith(paths.name(was.path)):
            for ending in ENDINGS:
                if target.path.endswith(ending):
                    modules.append(target.path.removesuffix(ending))
        modules.append(target.path)

        site = site_of(workspace.scope, path)
        for module in modules:
            if site and ref.text.startswith(_SITE_ROOT):
                yield ref._replace(text=_SITE_ROOT + paths.relative(module, site.root))
            # `written` only sets the style: without `./`, an import would name a package.
            yield ref._replace(text=plain_address(path, written="./module", target=module))

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the one edit that repairs an import. Its span holds nothing but the path."""
        return [Splice(new.start, new.end, new.text)]


def _imported_path(workspace: Workspace, source: str, written: str) -> str | None:
    """Return the path that an import spells, or None for a package or an unknown alias."""
    site = site_of(workspace.scope, source)
    if site and written.startswith(_SITE_ROOT):
        return paths.join(site.root, written.removeprefix(_SITE_ROOT))
    if written.startswith("."):
        return paths.join(paths.parent(source), written)
    return None
