"""What mnemo does not read in a Docusaurus site."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.links.sites.doubts import (
    markdown_doubts,
    unknown_plugins,
    unread_plugin,
    unread_setting,
)
from mnemo.features.links.sites.redirects import redirect_doubts
from mnemo.features.links.sites.settings import Settings, plain_keys
from mnemo.features.links.sites.site import Doubt, Unknown

# The plug-ins and themes that are known to add no page.
_KNOWN_PLUGINS = (
    r"content-(?:docs|blog|pages)|analytics|gtag|tag-manager|umami|plausible|posthog|search|sitemap"
    r"|pwa|image|sass|less|tailwind|mermaid|redirects|svgr|rsdoctor|llms|webpack|dotenv|classic"
    r"|codeblock"
)
_FUNCTION = r"=>|\)\s*\{"
# The settings that mnemo does not read if they are computed, with what they may shape.
_UNREAD_IF_COMPUTED = {
    "numberPrefixParser": Unknown.ROUTES,
    "sidebarItemsGenerator": Unknown.ROUTES,
    "parseFrontMatter": Unknown.ROUTES,
    "lastVersion": Unknown.ROUTES,
    "versions": Unknown.ROUTES,
    "onlyIncludeVersions": Unknown.ROUTES,
    "staticDirectories": Unknown.ROUTES,
    "preprocessor": Unknown.ROUTES | Unknown.ANCHORS,
}
# Those that it never reads, unless they are `false`.
_UNREAD = {
    "disableVersioning": Unknown.ROUTES,
    "fromExtensions": Unknown.ROUTES,
    "toExtensions": Unknown.ROUTES,
    "maintainCase": Unknown.ANCHORS,
}


def docusaurus_doubts(workspace: Workspace, root: str, settings: Settings) -> list[Doubt]:
    """Return what may give the site routes, files or anchors that are not known."""
    doubts = []
    for key in ("plugins", "themes", "presets"):
        for name in unknown_plugins(settings, _KNOWN_PLUGINS, key):
            doubts.append(unread_plugin(Unknown.ROUTES, name))
    doubts += markdown_doubts(settings)
    doubts += redirect_doubts(settings)
    doubts += _setting_doubts(settings)
    if not settings.base("baseUrl"):
        doubts.append(unread_setting(Unknown.ROUTES, "baseUrl"))
    hook = settings.under("markdown", "hooks", "onBrokenMarkdownLinks")
    if hook and not hook[0].is_literal and re.search(_FUNCTION, hook[0].value):
        # A function there may return another URL for a link whose file is missing.
        doubts.append(unread_setting(Unknown.FILES, "onBrokenMarkdownLinks"))
    for name in workspace.snapshot.children(paths.child(root, "src/theme")):
        if paths.stem(name) == "Heading":
            doubts.append(unread_setting(Unknown.ANCHORS, f"src/theme/{name}"))
    return list(dict.fromkeys(doubts))


def _setting_doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield a doubt for each unread setting, at whatever depth a plug-in's options have it."""
    for setting in settings.all:
        keys = plain_keys(setting)
        # A version's label is often computed, and is no part of its route.
        if not keys or keys[0] == "themeConfig" or keys[-1] == "label":
            continue
        if keys[0] == "i18n" and keys[-1] in ("path", "baseUrl"):
            yield unread_setting(Unknown.ROUTES, f"i18n.{keys[-1]}")
        for key in keys:
            if key in _UNREAD_IF_COMPUTED and not setting.is_literal:
                yield unread_setting(_UNREAD_IF_COMPUTED[key], key)
            elif key in _UNREAD and setting.value != "false":
                yield unread_setting(_UNREAD[key], key)
