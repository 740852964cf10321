"""Asking a generator's settings for a value, and noting those that cannot be read."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import urlsplit

from mnemo.extract.facts import Setting
from mnemo.model import paths


class Settings:
    """Keys are compared without their case, and without the calls that a program wraps them in."""

    def __init__(self, found: Iterable[Setting], unread: list[str] | None = None) -> None:
        self.all = list(found)
        self.unread = [] if unread is None else unread

    @cached_property
    def _by_top(self) -> dict[str, list[Setting]]:
        found = defaultdict(list)
        for each in self.all:
            found[next((key.lower() for key in each.keys if key[-2:] != "()"), "")].append(each)
        return found

    def under(self, *keys: str) -> list[Setting]:
        """The values at these keys from the top, and all below them."""
        wanted = tuple(key.lower() for key in keys)
        return [
            each
            for each in (self._by_top.get(wanted[0], ()) if wanted else self.all)
            if not wanted[1:] or tuple(map(str.lower, plain_keys(each)[: len(wanted)])) == wanted
        ]

    def within(self, *keys: str) -> "Settings":
        inner = (each._replace(keys=plain_keys(each)[len(keys) :]) for each in self.under(*keys))
        return Settings(inner, self.unread)

    def names(self, *keys: str) -> list[str]:
        """The keys of a table."""
        below = (plain_keys(each)[len(keys) :] for each in self.under(*keys))
        return list(dict.fromkeys(own[0] for own in below if own))

    def values(self, *keys: str) -> list[str]:
        return [each.value for each in self.under(*keys) if each.is_literal]

    def text(self, *keys: str, default: str = "", unknown: str | None = None) -> str:
        """Without `unknown` to give in its place, a value that is no literal is noted as unread."""
        found = next(
            (each for each in self.under(*keys) if len(plain_keys(each)) == len(keys)), None
        )
        if found is None or found.value in ("undefined", "null", "none"):
            return default
        if found.is_literal:
            return found.value
        if unknown is None:
            self.unread.append(f"`{keys[-1]}`")
        return default if unknown is None else unknown

    def folder(self, root: str, *keys: str, default: str = ".") -> str:
        found = paths.join(root, self.text(*keys, default=default) or ".")
        return root if found is None else found

    def base(self, *keys: str, default: str = "/") -> str:
        """The path of a URL, between slashes. Empty if it is not known."""
        url = self.text(*keys, default=default, unknown="")
        try:
            return route_of(urlsplit(url).path) if url and not url.startswith(".") else ""
        except ValueError:
            return ""

    def listed(self, *keys: str) -> Iterator[str]:
        """The names in a list of plug-ins, whose items may come with options."""
        for name in self.names(*keys):
            first = self.under(*keys, name)[0]
            inner = plain_keys(first)[len(keys) + 1 :]
            own = next((key for key in inner[:1] if not is_index(key)), first.value)
            yield own if is_index(name) else name

    def has_other(self, known: str, *keys: str) -> bool:
        """Whether a list of plug-ins has one that `known` does not match."""
        return any(not re.search(known, name, re.IGNORECASE) for name in self.listed(*keys))


def plain_keys(setting: Setting) -> tuple[str, ...]:
    return tuple(key for key in setting.keys if not key.endswith("()"))


def is_index(key: str) -> bool:
    return key[:1] == "[" and key[1:-1].isdigit()


def route_of(*parts: str) -> str:
    """With a slash at both ends."""
    return "/" + "".join(
        f"{step}/" for part in parts for step in part.split("/") if step not in ("", ".")
    )
