"""What mnemo does not read in a Hugo site."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.snapshot.tree import FOLDER
from mnemo.features.links.sites.doubts import unread_setting
from mnemo.features.links.sites.settings import Settings, is_index
from mnemo.features.links.sites.site import Doubt, Unknown
from mnemo.formats.markdown.frontmatter import front_matter_span

# A template such as `layouts/_markup/render-link.html`.
_RENDER_HOOK = r"render-(link|heading)\."
_ID_ATTRIBUTE = rb"""\s(?:id|name)=["']?([^"'>\n]*)"""
# The value that leaves a heading the id that Hugo made.
_OWN_ANCHOR = rb"\{\{-? *\.Anchor *(?:\| *safe\w+ *)?-?\}\}"
# The settings that shape routes, and that are read only at the top of the default settings.
_ROUTE_SETTINGS = ("permalinks", "uglyURLs", "removePathAccents", "disablePathToLower")
# `cascade:` in YAML, or `[cascade]` in TOML, and the keys below it that shape a route.
_CASCADE = rb"(?mi)^\[*cascade\b"
_ROUTE_KEY = rb"(?i)\b(?:url|slug|aliases) *[:=]"
# The settings that shape anchors, with the values that mnemo reads.
_ANCHOR_SETTINGS = {
    ("markup", "defaultMarkdownHandler"): "goldmark",
    ("markup", "goldmark", "parser", "autoHeadingIDType"): "github",
    ("markup", "goldmark", "parser", "autoIDType"): "github",
    ("markup", "goldmark", "parser", "autoDefinitionTermID"): "false",
}


def render_hooks(workspace: Workspace, root: str) -> dict[str, str]:
    """Return the site's own templates for links and headings, by `link` and `heading`."""
    hooks = {}
    for path in sorted(workspace.snapshot.walk(paths.child(root, "layouts"))):
        if hook := re.match(_RENDER_HOOK, paths.name(path)):
            hooks[hook[1]] = path
    return hooks


def hugo_doubts(
    workspace: Workspace, root: str, settings: Settings, hooks: dict[str, str]
) -> Iterator[Doubt]:
    """Yield what may give the site routes, files or anchors that are not known."""
    for name in dict.fromkeys(_unread_route_settings(workspace, root, settings)):
        yield unread_setting(Unknown.ROUTES, name)
    yield from _mount_doubts(workspace, root, settings)
    if "link" in hooks:
        name = paths.name(hooks["link"])
        yield Doubt(Unknown.ROUTES, f"`{name}`, which is not read, may give it a meaning")

    for keys, usual in _ANCHOR_SETTINGS.items():
        if settings.text(*keys, default=usual).lower() != usual:
            yield unread_setting(Unknown.ANCHORS, keys[-1])
    for template in _heading_templates(workspace, root, settings, hooks):
        if _makes_own_ids(workspace.text(template)):
            yield unread_setting(Unknown.ANCHORS, paths.relative(template, root))


def _unread_route_settings(workspace: Workspace, root: str, settings: Settings) -> Iterator[str]:
    """Yield the names of the settings that shape routes, and are written in a way not read."""
    for key in ("uglyURLs", "versions", "roles"):
        if settings.names(key):
            yield key
    for name in settings.names("permalinks"):
        if is_index(name) or name in ("term", "taxonomy"):
            yield "permalinks"
        elif name in (settings.values("taxonomies") or ["tags", "categories"]):
            yield f"permalinks.{name}"
    for language in settings.names("languages"):
        for key in (*_ROUTE_SETTINGS, "baseURL", "taxonomies", "staticDir"):
            if settings.under("languages", language, key):
                yield f"languages.{language}.{key}"
    for setting in settings.under("cascade"):
        if "params" not in setting.keys and not {"url", "slug", "aliases"}.isdisjoint(setting.keys):
            yield "cascade"
    # A build takes the settings for production over the default ones.
    for path in sorted(workspace.snapshot.walk(paths.child(root, "config/production"))):
        text = paths.name(path) + workspace.text(path).decode()
        if any(key.lower() in text.lower() for key in _ROUTE_SETTINGS):
            yield paths.relative(path, root)


def _mount_doubts(workspace: Workspace, root: str, settings: Settings) -> Iterator[Doubt]:
    """Yield a doubt for each mount that brings pages or files from where mnemo does not look."""
    for module in settings.rows("module", "imports"):
        if module.under("mounts"):
            # A `ref` names such a page by its file.
            has_pages = any(value.startswith("content") for value in module.values("mounts"))
            yield unread_setting(Unknown.PAGES if has_pages else Unknown.ROUTES, "module.imports")
    for mount in settings.rows("module", "mounts"):
        source, target = mount.text("source"), mount.text("target")
        path = paths.join(root, source)
        found = None if path is None else workspace.find(path)
        # Sites often mount the usual folders, whether or not they have them.
        if (found and found.kind == FOLDER) or source == target:
            continue
        cause = f"the mount of `{source}`, which is not read, may bring it"
        if target.startswith("content"):
            yield Doubt(Unknown.PAGES, cause)
        elif target.startswith("static"):
            yield Doubt(Unknown.ROUTES, cause)


def _heading_templates(
    workspace: Workspace, root: str, settings: Settings, hooks: dict[str, str]
) -> list[str]:
    """Return where the template for headings may be: the site's own, or else in its themes."""
    if "heading" in hooks:
        return [hooks["heading"]]
    templates = []
    for theme in settings.values("theme"):
        for folder in ("_markup", "_default/_markup"):
            templates.append(
                paths.child(root, f"themes/{theme}/layouts/{folder}/render-heading.html")
            )
    return templates


def _makes_own_ids(template: bytes) -> bool:
    """Return whether a template for headings may give one another id than Hugo's."""
    ids = re.findall(_ID_ATTRIBUTE, template)
    if not ids:
        # It may leave that to a partial.
        return bool(template)
    return not all(re.fullmatch(_OWN_ANCHOR, value) for value in ids)


def cascades_routes(page: bytes) -> bool:
    """Return whether a section's front matter may hand a `url` or a `slug` down to its pages."""
    header = front_matter_span(page)
    if header is None:
        return False
    cascade = re.compile(_CASCADE).search(page, header.start, header.end)
    return bool(cascade and re.search(_ROUTE_KEY, page[cascade.end() : header.end]))
