"""Asking a generator's settings for a value, and noting those that cannot be read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlsplit

from mnemo.core.index.extraction import Extractor
from mnemo.core.index.scope import Scope
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.features.links.sites.site import Unknown
from mnemo.formats.facts import Setting, SettingsFile

# How JavaScript, YAML and Python say that a setting has no value.
_NO_VALUE = ("undefined", "null", "none")


class Unread(NamedTuple):
    """A setting whose value only running the file would give."""

    # As a message names it.
    label: str
    leaves_unknown: Unknown = Unknown.PAGES | Unknown.ANCHORS


class Settings:
    """The values in a generator's settings, to be looked up by their keys.

    Keys are compared without their case, and without the calls that a program wraps them in.
    """

    def __init__(self, settings: Iterable[Setting], unread: list[Unread] | None = None) -> None:
        """`unread` collects the settings that turn out to be computed. Nested tables share it."""
        self.all = list(settings)
        self.unread = [] if unread is None else unread

    @cached_property
    def _by_top_key(self) -> dict[str, list[Setting]]:
        """The settings by their lower-cased first key, so that a lookup need not scan them all."""
        by_key = defaultdict(list)
        for setting in self.all:
            by_key[_top_key(setting).lower()].append(setting)
        return by_key

    def under(self, *keys: str) -> list[Setting]:
        """Return the setting at this path of keys, and all the settings below it."""
        if not keys:
            return list(self.all)
        wanted = tuple(map(str.lower, keys))
        candidates = self._by_top_key.get(wanted[0], [])
        if len(wanted) == 1:
            return list(candidates)
        matches = []
        for setting in candidates:
            leading_keys = plain_keys(setting)[: len(wanted)]
            if tuple(map(str.lower, leading_keys)) == wanted:
                matches.append(setting)
        return matches

    def with_key(self, key: str) -> list[Setting]:
        """Return the settings that have `key` anywhere in their path of keys."""
        return [setting for setting in self.all if key in setting.keys]

    def ending_in(self, *keys: str) -> list[Setting]:
        """Return the settings whose path of keys ends with these, at any depth."""
        return [setting for setting in self.all if setting.keys[-len(keys) :] == keys]

    def within(self, *keys: str) -> "Settings":
        """Return the nested table at `keys` as `Settings`, with those keys taken off each path.

        Computed values that are met in it are recorded in this object's `unread` list too.
        """
        inner = []
        for setting in self.under(*keys):
            inner.append(setting._replace(keys=plain_keys(setting)[len(keys) :]))
        return Settings(inner, self.unread)

    def names(self, *keys: str) -> list[str]:
        """Return the keys of the table at `keys`. Those of a list are `[0]`, `[1]` and so on."""
        names = []
        for setting in self.under(*keys):
            inner_keys = plain_keys(setting)[len(keys) :]
            if inner_keys:
                names.append(inner_keys[0])
        return list(dict.fromkeys(names))

    def rows(self, *keys: str) -> Iterator["Settings"]:
        """Yield each table of the list at `keys`."""
        for index in self.names(*keys):
            yield self.within(*keys, index)

    def values(self, *keys: str) -> list[str]:
        """Return the literal values at and below `keys`."""
        return [setting.value for setting in self.under(*keys) if setting.is_literal]

    def _setting_at(self, *keys: str) -> Setting | None:
        """Return the setting at exactly these keys, or None if it is missing or null."""
        for setting in self.under(*keys):
            if len(plain_keys(setting)) != len(keys):
                continue
            if setting.value in _NO_VALUE:
                return None
            return setting
        return None

    def is_computed(self, *keys: str) -> bool:
        """Return whether only running the file would give the value at `keys`."""
        setting = self._setting_at(*keys)
        return setting is not None and not setting.is_literal

    def text(self, *keys: str, default: str = "", if_computed: str | None = None) -> str:
        """Return the value at `keys`, or `default` if there is none.

        A computed value, such as `process.env.BASE`, gives `if_computed`. Without that it gives
        `default` and is added to `unread`, so that the site's links are reported as unverifiable.
        """
        setting = self._setting_at(*keys)
        if setting is None:
            return default
        if setting.is_literal:
            return setting.value
        if if_computed is not None:
            return if_computed
        self.unread.append(Unread(f"`{keys[-1]}`"))
        return default

    def folder(self, root: str, *keys: str, default: str = ".") -> str:
        """Return the repository path of the folder that the setting at `keys` names.

        The setting, or `default`, is relative to `root`. One that leaves the repository gives
        `root`.
        """
        folder = paths.join(root, self.text(*keys, default=default) or ".")
        if folder is None:
            return root
        return folder

    def base(self, *keys: str, default: str = "/") -> str:
        """Return the path that a site is published under: `/docs/` for `https://a.org/docs`.

        The URL is the setting at `keys`. Return "" if it is empty, computed, relative or malformed.
        """
        url = self.text(*keys, default=default, if_computed="")
        if not url or url.startswith("."):
            return ""
        try:
            return route_of(urlsplit(url).path)
        except ValueError:
            return ""

    def plugin_names(self, *keys: str) -> Iterator[str]:
        """Yield the names in a list or table of plug-ins, whose items may come with options.

        `[a]`, `[[a, options]]`, `[{a: options}]` and `{a: options}` all give `a`.
        """
        for key in self.names(*keys):
            if not is_index(key):
                yield key
                continue
            first = self.under(*keys, key)[0]
            inner_keys = plain_keys(first)[len(keys) + 1 :]
            if inner_keys and not is_index(inner_keys[0]):
                yield inner_keys[0]
            else:
                yield first.value


def written_settings(workspace: Workspace, path: str) -> list[Setting]:
    """Return a file's literal settings that have a position in its text, so can be rewritten."""
    facts = workspace.facts(SETTINGS, path)
    if facts is None:
        return []
    return [setting for setting in facts.settings if setting.is_literal and setting.end]


def _top_key(setting: Setting) -> str:
    """Return a setting's first key, skipping wrapper calls such as `defineConfig()`, or ""."""
    for key in setting.keys:
        if not is_call(key):
            return key
    return ""


def plain_keys(setting: Setting) -> tuple[str, ...]:
    """Return a setting's keys without the calls, such as `defineConfig()`, among them."""
    return tuple(key for key in setting.keys if not key.endswith("()"))


def is_call(key: str) -> bool:
    """Return whether a key is a function that wraps the value, such as `defineConfig()`."""
    return key.endswith("()")


def is_index(key: str) -> bool:
    """Return whether a key is a position in a list, such as `[0]`."""
    return key.startswith("[") and key[1:-1].isdigit()


def route_of(*parts: str) -> str:
    """Join paths into a route with a slash at both ends: `a` and `./b` give `/a/b/`."""
    route = "/"
    for part in parts:
        for segment in part.split("/"):
            if segment not in ("", "."):
                route += f"{segment}/"
    return route


def _read_settings(data: bytes, file_name: str) -> SettingsFile:
    from mnemo.formats.settings import read_settings

    return read_settings(data, file_name)


def _file_name(_scope: Scope, path: str) -> str:
    return paths.name(path)


SETTINGS = Extractor("site settings", _read_settings, SettingsFile, _file_name)
