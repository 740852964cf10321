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
        # It is a suffix, a list of them, or a table that has them as its keys.
        written = [word for word in (*setting.keys, setting.value) if word.startswith(".")]
        if not setting.is_literal or not set(written).issubset(suffixes):
            yield unread_setting(Unknown.FILES, "source_suffix")
    if settings.under("myst_heading_slug_func"):
        yield unread_setting(Unknown.ANCHORS, "myst_heading_slug_func")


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
