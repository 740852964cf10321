"""Finding a tree's sites from their generators' settings, and from `[[sites]]`."""

import re
from collections.abc import Iterator, Sequence

from mnemo.config.schema import GENERIC, NO_SITE, SiteRow
from mnemo.extract.facts import SettingsFile
from mnemo.extract.formats.markdown.outline import is_local
from mnemo.index import extraction
from mnemo.index.landmarks import HOST_REDIRECTS, LANDMARKS
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import Ref
from mnemo.refs.sites import generator_named, generator_of
from mnemo.refs.sites.settings import Settings, plain_keys


def find_sites(workspace: Workspace, landmarks: Sequence[str]) -> list[Site]:
    """Where two have one folder of pages, the later counts."""
    landmarks = [path for path in landmarks if not workspace.scope.is_excluded(path)]
    sites = [site for kind in reversed(LANDMARKS) for site in _found(workspace, kind, landmarks)]
    for row in workspace.inputs.sites:
        own = (
            each
            for each in sites
            if each.kind == row.kind
            and (each.mount_of(row.pages) or paths.is_within(row.pages, each.root))
        )
        found = max(own, key=lambda each: len(each.root), default=None)
        sites = [*(each for each in sites if each != found), _stated(workspace, row, found)]
    hosted = [path for path in landmarks if paths.name(path) in HOST_REDIRECTS]
    return [site._replace(files=(*site.files, *_redirect_files(site, hosted))) for site in sites]


def _found(workspace: Workspace, kind: str, landmarks: Sequence[str]) -> Iterator[Site]:
    main, others = LANDMARKS[kind]
    pattern, roots = re.compile(rf"(?:(.*?)/)??(?:{main})"), set()
    for match in filter(None, map(pattern.fullmatch, landmarks)):
        root, path = match[1] or "", match[0]
        if root in roots or not generator_named(kind).is_root(workspace, root, path):
            continue
        beside = re.compile(re.escape(f"{root}/" if root else "") + f"(?:{others})").fullmatch
        files = (path, *(each for each in landmarks if each != path and beside(each)))
        if site := _read(workspace, kind, root, files):
            roots.add(root)
            yield site


def _read(workspace: Workspace, kind: str, root: str, files: tuple[str, ...]) -> Site | None:
    generator = generator_named(kind)
    read = [workspace.facts(extraction.SETTINGS, file) or SettingsFile((), True) for file in files]
    settings = Settings(
        generator.merged(root, dict(zip(files, (each.settings for each in read), strict=True)))
    )
    site = generator.site(workspace, root, settings)
    if site is None or not files:
        return site
    top = [each for each in read[0].settings if not each.is_literal and not plain_keys(each)]
    is_imported = any(each.value.startswith("...") for each in top) or (
        top and not settings.names()
    )
    if read[0].is_malformed or (is_imported and len(files) == 1):
        settings.unread.append("its settings")
    return site._replace(files=files, unread=tuple(dict.fromkeys(settings.unread)))


def _stated(workspace: Workspace, row: SiteRow, found: Site | None) -> Site:
    site = found or _read(workspace, GENERIC if row.kind == NO_SITE else row.kind, row.pages, ())
    site = site or Site(row.kind, row.pages, (Mount(row.pages),))
    first, *others = site.mounts
    static = tuple(row.pages if each == first.folder else each for each in site.static)
    others = [each for each in others if each.folder != row.pages]
    return site._replace(
        kind=row.kind,
        mounts=(first._replace(folder=row.pages), *others),
        static=static if row.static is None else row.static,
        base=site.base if row.base is None else row.base,
        unread=(),
    )


def _redirect_files(site: Site, hosted: Sequence[str]) -> list[str]:
    folders = {site.root, *paths.ancestors(site.root), *site.static}
    return [path for path in hosted if paths.parent(path) in folders]


def navigation(workspace: Workspace, path: str) -> tuple[Ref, ...]:
    """The pages that one of a site's settings files names."""
    site, read = workspace.scope.site_of(path), workspace.facts(extraction.SETTINGS, path)
    if site is None or read is None or paths.name(path) in HOST_REDIRECTS:
        return ()
    settings = Settings(each for each in read.settings if each.is_literal and each.end)
    found = {ref.start: ref for ref in generator_of(site).navigation(site, path, settings)}
    return tuple(found[start] for start in sorted(found) if is_local(found[start].text))
