"""What in VitePress's settings may add routes or anchors, and is not read."""

import re
from collections.abc import Iterator
from itertools import takewhile

from mnemo.features.links.sites.doubts import plugin_list_doubts, unread_plugin, unread_setting
from mnemo.features.links.sites.settings import Settings, is_call
from mnemo.features.links.sites.site import Doubt, Unknown

# Code that runs in the build may rewrite a link as well as add an id.
_ROUTES_OR_ANCHORS = Unknown.ROUTES | Unknown.ANCHORS
_UNREAD_SETTINGS = {
    "extends": _ROUTES_OR_ANCHORS,
    "buildEnd": Unknown.ROUTES,
    "transformHtml": _ROUTES_OR_ANCHORS,
    "vite.publicDir": Unknown.ROUTES,
    "markdown.anchor.slugify": Unknown.ANCHORS,
    "markdown.attrs": Unknown.ANCHORS,
}
# The plug-ins of Vite and of markdown-it that add no page and no anchor.
_HARMLESS_PLUGINS = (
    r"(?i)groupIcon|llms|tabsMarkdown|footnote|task_?list|mathjax|katex|mermaid|unocss|tailwind"
)
# The functions around the settings that add none either. `()` is a function of the file's own.
_HARMLESS_WRAPPERS = r"(?:define(?:Additional|Locale)?Config\w*|with(?:Mermaid|Pwa|Sidebar))?\(\)"
# A call of `md.use`, or one of the parts that the reader of settings finds in it, such as `md`.
_USE_CALL = r"\w+(?:\s*\.use\b|\Z)"


def doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield the settings, plug-ins and functions that may add to the site."""
    if not settings.base("base"):
        yield Doubt(Unknown.ROUTES, "the site's `base` is not known")
    if settings.text("ignoreDeadLinks", if_computed="") == "true":
        yield Doubt(Unknown.ROUTES, "`ignoreDeadLinks` says that the site has other routes")
    for name, about in _UNREAD_SETTINGS.items():
        if settings.under(*name.split(".")):
            yield unread_setting(about, name)
    for table in ("markdown", "vite"):
        if settings.is_computed(table):
            yield unread_setting(_ROUTES_OR_ANCHORS, table)
    # A plug-in of Vite may rewrite a page's Markdown before it is read.
    yield from plugin_list_doubts(
        settings, _HARMLESS_PLUGINS, _ROUTES_OR_ANCHORS, "vite", "plugins"
    )
    for hook in ("config", "preConfig"):
        if not _only_uses_harmless_plugins(settings, hook):
            yield unread_setting(_ROUTES_OR_ANCHORS, f"markdown.{hook}")
    for wrapper in _wrappers(settings):
        if not re.fullmatch(_HARMLESS_WRAPPERS, wrapper):
            yield unread_plugin(_ROUTES_OR_ANCHORS, wrapper.removesuffix("()"))


def _only_uses_harmless_plugins(settings: Settings, hook: str) -> bool:
    """Return whether a function of `markdown`, if there is one, only calls `md.use(harmless)`."""
    parts = settings.under("markdown", hook)
    # The first is the function itself. Without more, it comes from another file.
    if len(parts) == 1:
        return False
    for part in parts[1:]:
        if "use()" in part.keys:
            is_plugin = part.keys[-1] == "use()" and not part.is_literal
            if is_plugin and not re.search(_HARMLESS_PLUGINS, part.value):
                return False
        elif not re.match(_USE_CALL, part.value):
            return False
    return True


def _wrappers(settings: Settings) -> list[str]:
    """Return the calls that the site's main settings are passed through, as `defineConfig()`."""
    calls: list[str] = []
    for setting in (*settings.under("title"), *settings.under("themeConfig")):
        calls += takewhile(is_call, setting.keys)
    return list(dict.fromkeys(calls))
