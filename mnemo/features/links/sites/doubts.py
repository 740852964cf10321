"""Naming the settings and plug-ins that mnemo does not read, among them remark's and rehype's."""

import re
from collections.abc import Iterable, Iterator

from mnemo.features.links.sites.settings import Settings, plain_keys
from mnemo.features.links.sites.site import Doubt, Unknown
from mnemo.formats.facts import Setting

# The key of a list of Markdown plug-ins, such as `remarkPlugins` or `beforeDefaultRehypePlugins`.
_MARKDOWN_PLUGINS = r"(?i)(?:remark|rehype|mdast|hast)Plugins\Z"
# Those that are known to leave ids and local links as they are.
_KNOWN_MARKDOWN_PLUGINS = (
    r"math|katex|gfm|mermaid|npm2yarn|breaks|smartypants|external-?links|autolink|reading-?time"
    r"|pretty-?code|shiki|prism|rehype-?slug|rehypeHeadingIds"
)
# A plug-in with such a name may give links another meaning.
_REWRITES_LINKS = r"(?i)link|url|href|path|base|relative"
# A plug-in that is written in place has its whole source for a name.
_MAX_NAME_LENGTH = 40


def unread_setting(about: Unknown, name: str) -> Doubt:
    """Return the doubt that a setting, or a special file, leaves."""
    return Doubt(about, f"`{name}`, which is not read, may make it")


def unread_plugin(about: Unknown, name: str) -> Doubt:
    """Return the doubt that a plug-in leaves."""
    return Doubt(about, f"the plug-in `{name}`, which is not read, may add it")


def unknown_plugins(settings: Settings, known: str, *keys: str) -> list[str]:
    """Return the names of the plug-ins at `keys` that the regex `known` misses.

    A list that is computed counts as one plug-in, with the name of its key.
    """
    if settings.is_computed(*keys):
        return [keys[-1]]
    names = []
    for written in settings.plugin_names(*keys):
        if not re.search(known, written, re.IGNORECASE):
            names.append(_plugin_name(written))
    return names


def plugin_list_doubts(settings: Settings, known: str, about: Unknown, *keys: str) -> list[Doubt]:
    """Return a doubt if the list at `keys` is computed, or has a name that `known` misses."""
    if settings.is_computed(*keys):
        return [unread_setting(about, ".".join(keys))]
    return [unread_plugin(about, name) for name in unknown_plugins(settings, known, *keys)[:1]]


def _plugin_name(written: str) -> str:
    """Return `loom` for each of `loom`, `loom({})` and `require("loom")`."""
    if module := re.search(r"""\A\W*(?:await )?(?:require|import)\(["']([^"']+)""", written):
        return module[1]
    return written.partition("(")[0].strip()[:_MAX_NAME_LENGTH] or "function"


def _unknown_markdown_plugins(settings: Settings) -> Iterator[str]:
    """Yield the names of the unknown remark and rehype plug-ins, wherever settings list them."""
    lists: dict[tuple[str, ...], list[Setting]] = {}
    for setting in settings.all:
        keys = plain_keys(setting)
        for depth, key in enumerate(keys):
            if key.endswith("Plugins") and re.search(_MARKDOWN_PLUGINS, key):
                lists.setdefault(keys[: depth + 1], []).append(setting._replace(keys=keys[depth:]))
                break
    for keys, members in lists.items():
        yield from unknown_plugins(Settings(members), _KNOWN_MARKDOWN_PLUGINS, keys[-1])


def markdown_doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield a doubt for each unknown Markdown plug-in, since it may give any element an id."""
    for name in _unknown_markdown_plugins(settings):
        yield unread_plugin(Unknown.ANCHORS, name)
        if re.search(_REWRITES_LINKS, name):
            yield unread_plugin(Unknown.ROUTES, name)


def may_rewrite_links(settings: Settings, other_plugins: Iterable[str] = ()) -> bool:
    """Return whether the name of a Markdown plug-in, or of another, says that it changes links."""
    names = (*_unknown_markdown_plugins(settings), *other_plugins)
    return any(re.search(_REWRITES_LINKS, name) for name in names)
