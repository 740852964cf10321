"""Finding a tree's sites from their generators' settings, and from `[[sites]]`."""

from collections.abc import Iterator, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Ref
from mnemo.features.links.scope import site_of
from mnemo.features.links.settings import Links, SiteRow
from mnemo.features.links.sites import GENERATORS, GeneratorRow, generator_named, generator_of
from mnemo.features.links.sites.inheriting import parent_file
from mnemo.features.links.sites.landmarks import HOST_REDIRECTS
from mnemo.features.links.sites.settings import (
    SETTINGS,
    Settings,
    Unread,
    plain_keys,
    written_settings,
)
from mnemo.features.links.sites.site import PageFolder, Site, Unknown
from mnemo.formats.facts import SettingsFile
from mnemo.formats.markdown.outline import is_local


def find_sites(workspace: Workspace, settings_files: Sequence[str]) -> list[Site]:
    """Return the documentation sites: those detected, and those that `[[sites]]` configures.

    `settings_files` are the files whose names suggest a generator's settings. Where two sites share
    a folder of pages, the later in the list wins.
    """
    settings_files = [path for path in settings_files if not workspace.scope.is_excluded(path)]
    sites: list[Site] = []
    # The order is reversed so that the generators that are listed first win.
    for generator_row in reversed(GENERATORS):
        sites.extend(_detect_sites(workspace, generator_row, settings_files))
    for configured in workspace.inputs.of(Links).sites:
        detected = _site_overridden_by(configured, sites)
        sites = [site for site in sites if site != detected]
        sites.append(_configured_site(workspace, configured, detected))
    return [_with_host_redirects(site, settings_files) for site in sites]


def _detect_sites(
    workspace: Workspace, generator: GeneratorRow, settings_files: Sequence[str]
) -> Iterator[Site]:
    """Yield a site for each folder that holds this generator's main settings file.

    Hugo's is `hugo.toml`, for example. A folder with several such files gives one site.
    """
    roots = set()
    for path in settings_files:
        root = _root_configured_by(generator, path)
        if root is None or root in roots:
            continue
        if not generator_named(generator.name).is_root(workspace, root, path):
            continue
        other_files = [
            file for file in _secondary_files(generator, root, settings_files) if file != path
        ]
        if site := _read_site(workspace, generator.name, root, (path, *other_files)):
            roots.add(root)
            yield site


def _root_configured_by(generator: GeneratorRow, path: str) -> str | None:
    """Return the root of the site that `path` configures: `docs` for `docs/.vitepress/config.ts`.

    Return None if `path` is not named like one of this generator's main settings files.
    """
    if not path.endswith(generator.main_files):
        return None
    # The longest goes first, or `config/_default/hugo.toml` would pass for a `hugo.toml`.
    for main_file in sorted(generator.main_files, key=len, reverse=True):
        if path == main_file:
            return ""
        if path.endswith(f"/{main_file}"):
            return path.removesuffix(f"/{main_file}")
    return None


def _secondary_files(
    generator: GeneratorRow, root: str, settings_files: Sequence[str]
) -> Iterator[str]:
    """Yield the secondary settings files of the site at `root`, such as its `sidebars.js`."""
    prefix = paths.child(root, "")
    for path in settings_files:
        if not path.startswith(prefix):
            continue
        if any(pattern.matches(path.removeprefix(prefix)) for pattern in generator.companions):
            yield path


def _read_site(workspace: Workspace, kind: str, root: str, files: tuple[str, ...]) -> Site | None:
    """Return the site that these settings files describe, or None if they are another tool's.

    The main file comes first. With no files, the site has the generator's defaults.
    """
    generator = generator_named(kind)
    facts = {file: _settings_file(workspace, file) for file in files}
    inherited = _inherited_files(workspace, files[0]) if files else {}
    by_file = {file: read.settings for file, read in (facts | inherited).items()}
    settings = Settings(generator.merge_settings(root, by_file))
    site = generator.site(workspace, root, settings)
    if site is None or not files:
        return site

    # Record what could not be read, so that links are left unverified and not called broken.
    main = facts[files[0]]
    # If other settings files were read, whatever the main file imports is assumed to be in them.
    is_only_file = len(files) == 1
    if main.is_malformed or (is_only_file and _imports_settings(main, settings)):
        settings.unread.append(Unread("its settings"))
    unknown = Unknown.NOTHING
    for unread in settings.unread:
        unknown |= unread.leaves_unknown
    labels = dict.fromkeys(unread.label for unread in settings.unread)
    files += tuple(file for file in inherited if file not in files and _is_own(file, root))
    return site._replace(files=files, unknown=unknown, unreadable_settings=tuple(labels))


def _inherited_files(workspace: Workspace, main: str) -> dict[str, SettingsFile]:
    """Return the readable files that a settings file inherits from, whatever their names are."""
    inherited: dict[str, SettingsFile] = {}
    child = main
    while parent := parent_file(child, _settings_file(workspace, child).settings):
        if parent in inherited or not workspace.snapshot.is_file(parent):
            break
        facts = _settings_file(workspace, parent)
        if facts.is_malformed:
            break
        inherited[parent] = facts
        child = parent
    return inherited


def _is_own(inherited_file: str, root: str) -> bool:
    """Return whether an inherited file belongs to the site at `root`, and to no other."""
    if any(_root_configured_by(row, inherited_file) is not None for row in GENERATORS):
        return False
    return paths.is_within(inherited_file, root)


def _settings_file(workspace: Workspace, path: str) -> SettingsFile:
    """Return a file's parsed settings. One that cannot be read counts as malformed."""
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


def _site_overridden_by(configured: SiteRow, sites: Sequence[Site]) -> Site | None:
    """Return the detected site that a `[[sites]]` entry of the user's configuration overrides.

    That is the innermost site of the same generator that contains the entry's `pages` folder.
    """
    matches = []
    for site in sites:
        holds_pages = site.page_folder_of(configured.pages) or paths.is_within(
            configured.pages, site.root
        )
        if site.kind == configured.kind and holds_pages:
            matches.append(site)
    return max(matches, key=lambda site: len(site.root), default=None)


def _configured_site(workspace: Workspace, configured: SiteRow, detected: Site | None) -> Site:
    """Apply a `[[sites]]` entry of the user's configuration to the site that was detected.

    The entry sets the main folder of pages, and may set the static folders and the base, which is
    the URL path that the site is published under. Any other value stays as it was.
    """
    # If no site was detected, reading no settings files gives the generator's defaults.
    site = detected or _read_site(workspace, configured.kind, configured.pages, files=())
    if site is None:
        site = Site(configured.kind, configured.pages, (PageFolder(configured.pages),))
    main_folder = site.page_folders[0]
    other_folders = [
        page_folder
        for page_folder in site.page_folders[1:]
        if page_folder.folder != configured.pages
    ]

    static = configured.static
    if static is None:
        # Static files that lay among the pages go where the pages go.
        moved = {main_folder.folder: configured.pages}
        static = tuple(moved.get(folder, folder) for folder in site.static)
    base = site.base if configured.base is None else configured.base
    return site._replace(
        kind=configured.kind,
        page_folders=(main_folder._replace(folder=configured.pages), *other_folders),
        static=static,
        base=base,
        selection=None,
        # The user has described the site, so unreadable settings no longer excuse a broken link.
        unknown=Unknown.NOTHING,
        unreadable_settings=(),
    )


def _with_host_redirects(site: Site, settings_files: Sequence[str]) -> Site:
    """Return the site with the redirect files of its host, such as `_redirects`, in `files`."""
    folders = {site.root, *paths.ancestors(site.root), *site.static}
    files = list(site.files)
    for path in settings_files:
        if paths.name(path) in HOST_REDIRECTS and paths.parent(path) in folders:
            files.append(path)
    return site._replace(files=tuple(files))


def navigation(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """Return the references to pages in one of a site's settings files, in the file's order.

    The entries under `nav` in `mkdocs.yml` are an example. They are checked and repaired as links.
    """
    site = site_of(workspace.scope, path)
    settings = Settings(written_settings(workspace, path))
    # A host's file, such as `netlify.toml`, is among the site's files only for its redirects.
    if site is None or paths.name(path) in HOST_REDIRECTS:
        return ()
    # The rules for a site generator may find one value twice, so keep one for each offset.
    by_start = {ref.start: ref for ref in generator_of(site).navigation(site, path, settings)}
    # Links to other hosts are not checked.
    return tuple(ref for _, ref in sorted(by_start.items()) if is_local(ref.text))
