"""Antora: a page names a file by its resource id, `version@component:module:family$file`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.index.ignored import MAY_BE_BUILT, is_ignored
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths, refs
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import FOREIGN, Reach, Ref, Resolution, Target
from mnemo.core.snapshot.tree import FILE, FOLDER
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites.generator import Generator, ref_at
from mnemo.features.links.sites.options import option_list, option_table, table_row
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown
from mnemo.formats.asciidoc import IMAGE_MACRO, INCLUDE_DIRECTIVE, XREF

PAGE = "page"
_NAVIGATION = "nav"
_ROOT_MODULE = "ROOT"
# Each family's folders in a module, the usual one first. Partials come before the pages.
_FAMILY_FOLDERS = {
    "partial": ("partials", "pages/_partials"),
    PAGE: ("pages",),
    "example": ("examples",),
    "image": ("images", "assets/images"),
    "attachment": ("attachments", "assets/attachments"),
}
_BUILT_IN_ATTRIBUTES = {"partialsdir": "partial$", "examplesdir": "example$"}
_RESOURCE_ID = (
    r"(?:(?P<version>[^@:$]+)@)?(?:(?:(?P<component>[^@:$]+):)?(?P<module>[^@:$]+)?:)?"
    r"(?:(?P<family>[^@:$]+)\$)?(?P<file>[^:$][^@:$]*)"
)
# By component, module and file, the former names that pages list in `page-aliases`.
_ALIASES = NameKind("page alias", bool)
# The value may go on over several lines, each of which ends in a backslash.
_ALIASES_ENTRY = rb"(?m)^:page-aliases:((?:.*\\\n)*+.*)"


class Resource(NamedTuple):
    """A file as Antora's catalogue knows it."""

    site: Site
    module: str
    family: str
    # Its path below its family's folder.
    file: str

    @property
    def is_built(self) -> bool:
        """Whether Antora converts it. A name that starts with `_` is only there to be included."""
        return self.family in (PAGE, _NAVIGATION) and not _is_hidden(self.file)

    @property
    def why_files_may_be_added(self) -> str:
        return self.site.doubt_about(Unknown.FILES)


class _Sought(NamedTuple):
    """A resource id, with what it leaves out filled in. A version of None is the latest."""

    component: str
    version: str | None
    module: str
    family: str
    file: str


class Antora(Generator):
    title = "Antora"
    suffixes = (".adoc",)

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        """Return the component that `antora.yml` describes. The playbook is not read."""
        version = settings.text("version", if_computed="")
        options = [
            ("name", settings.text("name")),
            ("version", "" if version in ("~", "master") else version),
        ]
        options += [(_NAVIGATION, paths.child(root, file)) for file in settings.values("nav")]
        for setting in settings.under("asciidoc", "attributes"):
            if setting.value not in ("~", "null", "false"):
                # An `@` at the end only lets a page set another value.
                value = setting.value.removesuffix("@")
                options.append(table_row("attribute", setting.keys[-1].lower(), value))
        doubts = []
        for name in settings.names("ext"):
            doubts.append(Doubt(Unknown.FILES, f"the extension `{name}` may add it"))
        return Site(
            "antora",
            root,
            (PageFolder(paths.child(root, "modules")),),
            base="",
            markdown="",
            doubts=tuple(doubts),
            options=tuple(options),
        )

    def summaries(self, site: Site) -> list[str]:
        """Return `antora.yml`, since its `nav` decides which files are read as navigation."""
        return list(site.files[:1])

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route, which leaves out the module `ROOT` and an empty version."""
        module, _, inside = stem.partition("/")
        if not inside.startswith("pages/") or _is_hidden(inside):
            return []
        if module == _ROOT_MODULE:
            module = ""
        folder = route_of(site.option("name"), site.option("version"), module)
        return [f"{folder}{inside.removeprefix('pages/')}.html"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        """Yield the files of navigation, by their paths, and the start page, by its id."""
        for setting in settings.under("nav"):
            yield ref_at(setting, refs.PAGE)
        for setting in settings.under("start_page"):
            if setting.value.endswith(".adoc"):
                yield ref_at(setting, XREF)


def _components(scope: Scope) -> list[Site]:
    return [site for site in sites_of(scope) if site.kind == "antora"]


def _is_hidden(file: str) -> bool:
    return "/_" in f"/{file}"


def resource_at(scope: Scope, path: str) -> Resource | None:
    """Return what a file is to the component that holds it, or None if it is nothing to any."""
    for site in sorted(_components(scope), key=lambda site: len(site.root), reverse=True):
        modules = site.page_folders[0].folder
        module, inside = _ROOT_MODULE, ""
        if paths.is_within(path, modules):
            module, _, inside = paths.relative(path, modules).partition("/")
        if path in site.files or path in option_list(site, _NAVIGATION):
            return Resource(site, module if inside else _ROOT_MODULE, _NAVIGATION, "")
        for family, folders in _FAMILY_FOLDERS.items():
            for folder in folders:
                if inside.startswith(f"{folder}/"):
                    return Resource(site, module, family, inside.removeprefix(f"{folder}/"))
        if inside:
            # It is not built, though a file of navigation may include it by its path.
            return Resource(site, module, "", "")
    return None


def attributes_of(scope: Scope, path: str) -> dict[str, str]:
    """Return the attributes that a file's component sets, if it is in one."""
    resource = resource_at(scope, path)
    if resource is None:
        return {}
    return {**_BUILT_IN_ATTRIBUTES, **dict(option_table(resource.site, "attribute"))}


def is_resource_id(address: str) -> bool:
    """Tell whether an include's address is a resource id. Any other is a path."""
    return bool(re.search("[$:@]", address))


def default_family(kind: str, address: str) -> str:
    """Return the family that a reference means if it names none, or "" if it is no resource id."""
    if kind == IMAGE_MACRO and not address.startswith("/"):
        return "image"
    if kind == XREF or (kind == INCLUDE_DIRECTIVE and is_resource_id(address)):
        return PAGE
    return ""


def _parse(address: str, origin: Resource, family: str) -> _Sought | None:
    match = re.fullmatch(_RESOURCE_ID, address)
    if match is None:
        return None
    component, version, module = match["component"], match["version"], match["module"]
    if version in ("_", "master"):
        version = ""
    if not component:
        component, module = origin.site.option("name"), module or origin.module
        if version is None:
            version = origin.site.option("version")
    file = match["file"]
    if file.startswith("./"):
        file = paths.child(paths.parent(origin.file), file)
    steps: list[str] = []
    for step in file.split("/"):
        if step == "..":
            del steps[-1:]
        elif step not in ("", "."):
            steps.append(step)
    family = match["family"] or family
    return _Sought(component, version, module or _ROOT_MODULE, family, "/".join(steps))


def _sites_with(scope: Scope, sought: _Sought) -> list[Site]:
    """Return the folders of the component and version that an id names. There may be several."""
    sites = [site for site in _components(scope) if site.option("name") == sought.component]
    versions = [site.option("version") for site in sites]
    version = sought.version
    if version is None and versions:
        version = "" if "" in versions else max(versions, key=natural_order)
    return [site for site in sites if site.option("version") == version]


def find_resource(workspace: Workspace, origin: Resource, address: str, family: str) -> Resolution:
    """Return the file that a resource id in `origin` names. `family` is its default one."""
    sought = _parse(address, origin, family)
    if sought is None or sought.family not in _FAMILY_FOLDERS:
        return Resolution(Reach.UNKNOWN, cause="an extension may give it a meaning")
    sites = _sites_with(workspace.scope, sought)
    if not sites:
        return FOREIGN
    modules = [paths.child(site.page_folders[0].folder, sought.module) for site in sites]
    candidates = []
    for module in modules:
        candidates += [f"{module}/{name}/{sought.file}" for name in _FAMILY_FOLDERS[sought.family]]
    for candidate in candidates:
        entry = workspace.find(candidate)
        if entry and entry.kind != FOLDER:
            return Resolution(Reach.FOUND, (Target(entry.path),)) if entry.kind == FILE else FOREIGN
    if sought.family == PAGE:
        key = _alias_key(sought._replace(version=sites[0].option("version")))
        for page in workspace.files_defining(_ALIASES, key):
            return Resolution(Reach.FOUND, (Target(page.path),))

    if not any(map(workspace.find, modules)):
        doubt = f"another content source may hold the module `{sought.module}`"
    elif sought.version is None and sites[0].option("version"):
        doubt = "the component's latest version may be on another branch"
    elif is_ignored(workspace, candidates[0]):
        doubt = MAY_BE_BUILT
    else:
        doubt = max(site.doubt_about(Unknown.FILES) for site in sites)
    if doubt:
        return Resolution(Reach.UNKNOWN, cause=doubt)
    return Resolution(Reach.NO_FILE, (Target(candidates[0]),))


def find_published(workspace: Workspace, origin: Resource, address: str) -> Resolution:
    """Return the file that a cross reference names. One that is not published is missing."""
    located = find_resource(workspace, origin, address, PAGE)
    sought = _parse(address, origin, PAGE)
    if located.reach != Reach.FOUND or sought is None:
        return located
    if sought.family in ("partial", "example") or _is_hidden(sought.file):
        cause = f"Antora does not publish `{workspace.show(located.targets[0].path)}`"
        return Resolution(Reach.NO_FILE, located.targets, cause=cause)
    return located


def resource_ids(
    scope: Scope, origins: Sequence[Resource | None], old: str, path: str, family: str
) -> Iterator[str]:
    """Yield the ids that name the file `path` from all `origins`, in the style of the id `old`.

    `family` is the one that need not be written.
    """
    target = resource_at(scope, path)
    written = re.fullmatch(_RESOURCE_ID, old or ".")
    if target is None or written is None or target.family not in _FAMILY_FOLDERS:
        return
    places = [origin for origin in origins if origin]
    component, version = target.site.option("name"), target.site.option("version")
    is_other_component = any(place.site.option("name") != component for place in places)
    is_other_version = any(place.site.option("version") != version for place in places)

    prefix = ""
    if written["component"] or is_other_component:
        is_implied = target.module == _ROOT_MODULE and not written["module"]
        prefix = f"{component}::" if is_implied else f"{component}:{target.module}:"
    elif written["module"] or any(place.module != target.module for place in places):
        prefix = f"{target.module}:"
    if written["version"] or (is_other_version and not is_other_component):
        prefix = f"{version or '_'}@{prefix}"
    if written["family"] or target.family != family:
        prefix += f"{target.family}$"

    folders = {paths.parent(place.file) for place in places}
    if written["file"].startswith("./") and len(folders) == 1:
        folder = folders.pop()
        if paths.is_within(target.file, folder):
            yield f"{prefix}./{paths.relative(target.file, folder)}"
    yield prefix + target.file


def _alias_key(sought: _Sought) -> str:
    return f"{sought.version}@{sought.component}:{sought.module}:{sought.file}"


def alias_names(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield an index entry for each former name that a page lists in `page-aliases`."""
    page = resource_at(workspace.scope, path) if path.endswith(".adoc") else None
    if page is None or page.family != PAGE:
        return
    entry = re.search(_ALIASES_ENTRY, workspace.text(path))
    for written in entry[1].decode().split(",") if entry else ():
        address = written.strip(" \t\n\\").removesuffix(".adoc") + ".adoc"
        alias = _parse(address, page, PAGE)
        if alias is None:
            continue
        for site in _sites_with(workspace.scope, alias):
            yield _ALIASES, _alias_key(alias._replace(version=site.option("version"))), True


GENERATOR: Generator = Antora(definers=[alias_names])
