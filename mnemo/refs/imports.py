"""A file that a page imports, or names in its front matter. The site's bundler finds it."""

from collections.abc import Iterator

from mnemo.index.scope import Role, Roles
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import FOREIGN, Reach, Ref, Resolution, Splice, Target
from mnemo.refs.addresses import plain_address
from mnemo.refs.kind import Cited, RefKind
from mnemo.snapshot.tree import FILE

_SITE_ROOT = "@site/"
_MODULES = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".json", ".vue")
# What an import may leave off.
ENDINGS = (*(f"/index{suffix}" for suffix in _MODULES), *_MODULES, "")


class Import(RefKind):
    """One that is not found is no fault, since a bundler has many more ways to find it."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        named = _named(workspace, path, ref.text)
        for ending in reversed(ENDINGS) if named else ():
            found = workspace.find(f"{named}{ending}")
            if found and found.kind == FILE:
                return Resolution(Reach.FOUND, (Target(found.path),))
        return FOREIGN

    def role(self, roles: Roles) -> str:
        return Role.LINKS

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        return False

    def aim(self, cited: Cited) -> str | None:
        return _named(cited.workspace, cited.path, cited.ref.text)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        workspace, path, ref = cited
        names = [target.path]
        if not ref.text.endswith(paths.name(was.path)):
            names[:0] = (target.path.removesuffix(e) for e in ENDINGS if target.path.endswith(e))
        site = workspace.scope.site_of(path)
        for name in names:
            if site and ref.text.startswith(_SITE_ROOT):
                yield ref._replace(text=_SITE_ROOT + paths.relative(name, site.root))
            # Without `./`, an import would name a package.
            yield ref._replace(text=plain_address(path, written="./module", target=name))

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        return [Splice(new.start, new.end, new.text)]


def _named(workspace: Workspace, source: str, written: str) -> str | None:
    site = workspace.scope.site_of(source)
    if site and written.startswith(_SITE_ROOT):
        return paths.join(site.root, written.removeprefix(_SITE_ROOT))
    return paths.join(paths.parent(source), written) if written.startswith(".") else None
