"""How the Markdown extensions of an MkDocs site decide the anchors of its pages."""

import re
from collections.abc import Iterable, Iterator

from mnemo.features.links.sites.doubts import plugin_list_doubts, unread_setting
from mnemo.features.links.sites.inheriting import INHERIT
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import Doubt, Unknown
from mnemo.formats.facts import Setting
from mnemo.formats.slugs import WITHOUT_ATTRIBUTES

_EXTENSIONS = "markdown_extensions"
# The extensions that add no anchor, or whose anchors are allowed for. `smarty` is not among them,
# since it changes the dashes of a heading.
_KNOWN_EXTENSIONS = (
    r"\A(?:markdown\.extensions\.)?(?:abbr|admonition|attr_list|codehilite|def_list|extra"
    r"|fenced_code|footnotes|md_in_html|meta|nl2br|sane_lists|tables|toc|pymdownx(?:\..+)?"
    r"|mdx_truly_sane_lists|mdx_math|callouts|markdown_include\.include)\Z"
)
# The variants and arguments of pymdownx's slug function that mnemo does not imitate.
_OTHER_PYMDOWNX_SLUGS = "encoded|gfm|ascii|fold|true"


def doubts(settings: Settings) -> Iterator[Doubt]:
    """Yield the extensions and the settings that may shape anchors, and are not read."""
    yield from plugin_list_doubts(settings, _KNOWN_EXTENSIONS, Unknown.ANCHORS, _EXTENSIONS)
    if _slug_function(settings) == "any":
        yield unread_setting(Unknown.ANCHORS, "toc")


def may_have_attributes(settings: Settings, site_doubts: Iterable[Doubt]) -> bool:
    """Return whether `{#id}` may give an id. What is not read may turn `attr_list` on."""
    if not settings.all or any(Unknown.ANCHORS in doubt.about for doubt in site_doubts):
        return True
    return _has_extension(settings, "attr_list") or _has_extension(settings, "extra")


def dialects(settings: Settings, has_attributes: bool) -> Iterator[str]:
    """Yield the rows of `DIALECTS` that the site's extensions turn on."""
    if has_attributes:
        yield "attr_list"
    arguments = _of_tabs(settings, "slugify")
    if not arguments:
        return
    slugify = " ".join(setting.value for setting in arguments)
    has_prefix = any(flag.value != "false" for flag in _of_tabs(settings, "combine_header_slug"))
    is_known = not has_prefix and _style_of(slugify) != "any"
    yield "tab-ids" if is_known else "unknown-tab-ids"


def slug_style(settings: Settings, has_attributes: bool) -> str:
    """Return the name of the style in which the site turns headings into anchors."""
    style = "any" if settings.under(INHERIT) else _slug_function(settings)
    if has_attributes or style == "any":
        return style
    return style + WITHOUT_ATTRIBUTES


def _slug_function(settings: Settings) -> str:
    """Return the style of the `toc` extension, or "any" if mnemo does not imitate it."""
    arguments = []
    separator = "-"
    for setting in settings.under(_EXTENSIONS):
        if not _is_of(setting, "toc"):
            continue
        if setting.keys[-1] == "separator":
            separator = setting.value
        if "slugify" in setting.keys:
            arguments.append(setting.value)
    if separator == "_" and not arguments and not _has_extension(settings, "emoji"):
        return "mkdocs-underscores"
    if separator != "-":
        return "any"
    if arguments:
        return _style_of(" ".join(arguments))
    return "mkdocs-emoji" if _has_extension(settings, "emoji") else "mkdocs"


def _style_of(slugify: str) -> str:
    """Return the style of a slug function that is written with its arguments, or "any"."""
    if "slugify_unicode" in slugify:
        return "mkdocs-unicode"
    if "pymdownx.slugs" not in slugify or re.search(_OTHER_PYMDOWNX_SLUGS, slugify):
        return "any"
    if re.search(r"lower|uslugify\b", slugify):
        return "pymdownx-lower"
    return "pymdownx"


def _of_tabs(settings: Settings, key: str) -> list[Setting]:
    """Return the settings at or below `key`, of either extension that makes tabs."""
    with_key = [setting for setting in settings.under(_EXTENSIONS) if key in setting.keys]
    return [setting for setting in with_key if _is_of(setting, "tabbed") or _is_of(setting, "tab")]


def _has_extension(settings: Settings, name: str) -> bool:
    """Return whether an extension is listed, by the last part of its dotted name."""
    if any(_last_part(listed) == name for listed in settings.plugin_names(_EXTENSIONS)):
        return True
    # In TOML, a dotted name is a table inside another.
    return any(_is_of(setting, name) for setting in settings.under(_EXTENSIONS))


def _is_of(setting: Setting, extension: str) -> bool:
    return extension in map(_last_part, setting.keys)


def _last_part(dotted_name: str) -> str:
    return dotted_name.rpartition(".")[2]
