"""Which docs in a site's folders are its pages, where a folder holds other docs too."""

from functools import lru_cache
from typing import NamedTuple

from mnemo.core.config.patterns import Patterns


class Selection(NamedTuple):
    """Files, folders and globs from the repository's top. Other docs are read as on GitHub."""

    pages: tuple[str, ...]
    # These are no pages, although `pages` matches them.
    exceptions: tuple[str, ...] = ()

    def has(self, path: str) -> bool:
        """Return whether a doc is a page. What lies in a hidden folder at the top never is."""
        if path.startswith(".") and not any(page.startswith(".") for page in self.pages):
            return False
        return _patterns(self.pages).matches(path) and not _patterns(self.exceptions).matches(path)


@lru_cache(maxsize=1000)
def _patterns(listed: tuple[str, ...]) -> Patterns:
    return Patterns(listed)
