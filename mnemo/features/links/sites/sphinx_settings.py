"""What Sphinx's `conf.py` leaves out of the build, and what its extensions may add."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.spans import Spans
from mnemo.features.links.sites.doubts import unread_setting
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import Doubt, Unknown
from mnemo.formats.facts import Setting

# A `conf.py` that sets any of these is Sphinx's.
_TYPICAL_SETTINGS = frozenset(("project", "extensions", "html_theme", "master_doc", "root_doc"))
# The extensions that are known to add no page and no label.
_HARMLESS = (
    r"myst|recommonmark|m2r|sphinx\.ext\.(?:todo|mathjax|viewcode|githubpages|ifconfig|extlinks"
    r"|doctest|graphviz|duration|autosectionlabel|imgconverter)|theme|copybutton|design|tabs"
    r"|opengraph|sitemap|mermaid"
)
# Those that add no page, but whose labels come from other projects or from docstrings.
_ONLY_LABELS = r"intersphinx|autodoc(?!2)|napoleon|numpydoc|linkcode|sphinx\.ext\.coverage"
# The events at which a function in `conf.py` can write pages, rewrite them or resolve a link.
_POWERFUL_EVENTS = ("config-inited", "builder-inited", "source-read", "missing-reference")
# A statement about `exclude_patterns` that is not indented, and so runs under no condition.
_UNCONDITIONAL_EXCLUSION = rb"(?m)^exclude_patterns\b.*(?:\n(?:[ \t#].*)?$)*"


def are_typical(settings: Settings) -> bool:
    return not _TYPICAL_SETTINGS.isdisjoint(settings.names())


def _items(settings: Settings, name: str) -> list[Setting]:
    """Return the items of the list `name`, with those that `name.append` and the like add."""
    items = []
    for setting in settings.all:
        if setting.keys and setting.keys[0].partition(".")[0] == name:
            items.append(setting)
    return items


def has_extension(settings: Settings, pattern: str) -> bool:
    return any(re.search(pattern, extension.value) for extension in _items(settings, "extensions"))


def may_have_any_extension(settings: Settings) -> bool:
    """Return whether the list of extensions is computed, or imported with the other settings."""
    are_literal = all(extension.is_literal for extension in _items(settings, "extensions"))
    return not are_typical(settings) or not are_literal


def _unread_code(settings: Settings, known: str) -> str:
    """Return the first code of the build that is not read and that `known` misses, in words."""
    if may_have_any_extension(settings):
        return "an extension that `conf.py` imports or computes"
    for extension in _items(settings, "extensions"):
        if not re.search(known, extension.value):
            return f"the extension `{extension.value}`"
    for setting in settings.all:
        is_connected = any(key.endswith(".connect") for key in setting.keys)
        if is_connected and setting.value in _POWERFUL_EVENTS:
            return f"what `conf.py` does at `{setting.value}`"
    return ""


def why_more_labels(settings: Settings) -> str:
    """Return why the site may have labels that none of its pages defines, or ""."""
    if code := _unread_code(settings, _HARMLESS):
        return f"{code} may define it"
    return ""


def doubts(settings: Settings, suffixes: tuple[str, ...]) -> Iterator[Doubt]:
    """Yield what may add pages, or change their anchors. `suffixes` are those of known pages."""
    # Where there is no `conf.py`, a `[[sites]]` row has described the site.
    if settings.all and (code := _unread_code(settings, f"{_HARMLESS}|{_ONLY_LABELS}")):
        yield Doubt(Unknown.FILES, f"{code} may add it")
    for setting in settings.under("source_suffix"):
        if not setting.is_literal or not set(_suffixes_in(setting)).issubset(suffixes):
            yield unread_setting(Unknown.FILES, "source_suffix")
    if settings.under("myst_heading_slug_func"):
        yield unread_setting(Unknown.ANCHORS, "myst_heading_slug_func")


def source_suffixes(settings: Settings) -> Iterator[str]:
    """Yield the suffixes that `conf.py` gives its pages."""
    for setting in settings.all:
        # It may also be added to, by `source_suffix.append` and the like.
        if setting.keys and setting.keys[0].startswith("source_suffix"):
            yield from _suffixes_in(setting)


def _suffixes_in(setting: Setting) -> list[str]:
    """Return the suffix in a part of `source_suffix`: a suffix, a list, or a table by suffix."""
    return [word for word in (*setting.keys, setting.value) if word.startswith(".")]


def redirect_targets(settings: Settings) -> Iterator[Setting]:
    """Yield the values in sphinx-reredirects' `redirects` that are URLs from the site's root."""
    if not has_extension(settings, "reredirects"):
        return
    for setting in settings.under("redirects"):
        # A URL is relative to the old page, and a pattern of old pages fills in `$source`.
        is_from_root = not re.search(r"[/*?\[]", setting.keys[-1])
        if is_from_root and re.fullmatch(r"\w[^$]*", setting.value):
            yield setting


def exclude_patterns(workspace: Workspace, root: str, settings: Settings) -> list[str]:
    """Return the patterns of the pages that every build leaves out, whatever its tags are."""
    items = _items(settings, "exclude_patterns")
    if not items or any(item.keys[0].endswith((".remove", ".pop", ".clear")) for item in items):
        return []
    text = workspace.text(paths.child(root, "conf.py"))
    statements = Spans(match.span() for match in re.finditer(_UNCONDITIONAL_EXCLUSION, text))
    patterns = []
    for item in items:
        # What stands under `()` is part of an expression, such as a condition's branch.
        is_plain = item.is_literal and not any(key.endswith("()") for key in item.keys)
        if is_plain and item.end and item.start in statements:
            patterns.append(item.value)
    return patterns
