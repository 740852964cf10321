"""Finding a tree's sites from their generators' settings, and from `[[sites]]`."""

from collections.abc import Iterator, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Ref
from mnemo.features.links.scope import site_of
from mnemo.features.links.settings import Links, SiteRow
from mnemo.features.links.sites import GENERATORS, GeneratorRow, generator_named, generator_of
from mnemo.features.links.sites.landmarks import HOST_REDIRECTS
from mnemo.features.links.sites.settings import (
    SETTINGS,
    Settings,
    Unread,
    plain_keys,
    written_settings,
)
from mnemo.features.links.sites.site import Mount, Site, Unknown
from mnemo.formats.facts import SettingsFile
from mnemo.formats.markdown.outline import is_local


def find_sites(workspace: Workspace, landmarks: Sequence[str]) -> list[Site]:
    """Return the sites that settings files describe and that `[[sites]]` rows state.

    `landmarks` are the files whose names suggest a generator's settings. Where two sites have
    one folder of pages, the later counts.
    """
    landmarks = [path for path in landmarks if not workspace.scope.is_excluded(path)]
    sites: list[Site] = []
    for generator_row in reversed(GENERATORS):
        sites.extend(_detect_sites(workspace, generator_row, landmarks))
    for row in workspace.inputs.of(Links).sites:
        detected = _site_meant_by(row, sites)
        sites = [site for site in sites if site != detected]
        sites.append(_stated_site(workspace, row, detected))
    return [_with_host_redirects(site, landmarks) for site in sites]


def _detect_sites(
    workspace: Workspace, row: GeneratorRow, landmarks: Sequence[str]
) -> Iterator[Site]:
    """Yield a site for each folder that holds the main settings file of one generator."""
    roots = set()
    for path in landmarks:
        root = _root_configured_by(row, path)
        if root is None or root in roots:
            continue
        if not generator_named(row.name).is_root(workspace, root, path):
            continue
        companions = [file for file in _companions(row, root, landmarks) if file != path]
        if site := _read_site(workspace, row.name, root, (path, *companions)):
            roots.add(root)
            yield site


def _root_configured_by(row: GeneratorRow, path: str) -> str | None:
    """Return the root of the site whose main settings file is `path`, or None if it is no such.

    For example, `docs/.vitepress/config.ts` gives `docs`.
    """
    if not path.endswith(row.main_files):
        return None
    # The longest goes first, or `config/_default/hugo.toml` would pass for a `hugo.toml`.
    for main_file in sorted(row.main_files, key=len, reverse=True):
        if path == main_file:
            return ""
        if path.endswith(f"/{main_file}"):
            return path.removesuffix(f"/{main_file}")
    return None


def _companions(row: GeneratorRow, root: str, landmarks: Sequence[str]) -> Iterator[str]:
    """Yield the landmarks that hold more of the settings of the site at `root`."""
    prefix = paths.child(root, "")
    for path in landmarks:
        if not path.startswith(prefix):
            continue
        if any(pattern.matches(path.removeprefix(prefix)) for pattern in row.companions):
            yield path


def _read_site(workspace: Workspace, kind: str, root: str, files: tuple[str, ...]) -> Site | None:
    """Return the site that these settings files describe, or None if they are another tool's.

    The main file comes first. With no files, the site has the generator's defaults.
    """
    generator = generator_named(kind)
    facts = {file: _settings_file(workspace, file) for file in files}
    by_file = {file: facts[file].settings for file in files}
    settings = Settings(generator.merge_settings(root, by_file))
    site = generator.site(workspace, root, settings)
    if site is None or not files:
        return site

    main = facts[files[0]]
    if main.is_malformed or (len(files) == 1 and _imports_settings(main, settings)):
        settings.unread.append(Unread("its settings"))
    unknown = Unknown.NOTHING
    for unread in settings.unread:
        unknown |= unread.leaves_unknown
    labels = dict.fromkeys(unread.label for unread in settings.unread)
    return site._replace(files=files, unknown=unknown, unread=tuple(labels))


def _settings_file(workspace: Workspace, path: str) -> SettingsFile:
    return workspace.facts(SETTINGS, path) or SettingsFile(is_malformed=True)


def _imports_settings(main: SettingsFile, settings: Settings) -> bool:
    """Return whether a file takes its settings from elsewhere.

    It does so by spreading them in, as in `{...shared}`, or by having no keys of its own, as in
    `export default makeConfig()`.
    """
    for setting in main.settings:
        if setting.is_literal or plain_keys(setting):
            continue
        if setting.value.startswith("...") or not settings.names():
            return True
    return False


def _site_meant_by(row: SiteRow, sites: Sequence[Site]) -> Site | None:
    """Return the innermost site of the row's kind that holds the row's pages."""
    holders = []
    for site in sites:
        holds_pages = site.mount_of(row.pages) or paths.is_within(row.pages, site.root)
        if site.kind == row.kind and holds_pages:
            holders.append(site)
    return max(holders, key=lambda site: len(site.root), default=None)


def _stated_site(workspace: Workspace, row: SiteRow, detected: Site | None) -> Site:
    """Return the detected site, or the generator's default one, with what the row states."""
    site = detected or _read_site(workspace, row.kind, row.pages, files=())
    if site is None:
        site = Site(row.kind, row.pages, (Mount(row.pages),))
    main_mount = site.mounts[0]
    other_mounts = [mount for mount in site.mounts[1:] if mount.folder != row.pages]

    static = row.static
    if static is None:
        # Static files that lay among the pages go where the pages go.
        moved = {main_mount.folder: row.pages}
        static = tuple(moved.get(folder, folder) for folder in site.static)
    base = site.base if row.base is None else row.base
    return site._replace(
        kind=row.kind,
        mounts=(main_mount._replace(folder=row.pages), *other_mounts),
        static=static,
        base=base,
        unknown=Unknown.NOTHING,
        unread=(),
    )


def _with_host_redirects(site: Site, landmarks: Sequence[str]) -> Site:
    """Return the site with the redirect files of its host, such as `_redirects`, in `files`."""
    folders = {site.root, *paths.ancestors(site.root), *site.static}
    files = list(site.files)
    for path in landmarks:
        if paths.name(path) in HOST_REDIRECTS and paths.parent(path) in folders:
            files.append(path)
    return site._replace(files=tuple(files))


def navigation(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """Return the references to pages in one of a site's settings files, in the file's order."""
    site = site_of(workspace.scope, path)
    settings = Settings(written_settings(workspace, path))
    if site is None or paths.name(path) in HOST_REDIRECTS:
        return ()
    by_start = {ref.start: ref for ref in generator_of(site).navigation(site, path, settings)}
    return tuple(ref for _, ref in sorted(by_start.items()) if is_local(ref.text))
