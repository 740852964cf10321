"""The kinds of pattern with which a generator's settings leave files out of its build."""

import re
from functools import cache

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.ignored import gitignore_matcher
from mnemo.core.model.errors import ConfigError

_SPHINX_WILDCARDS = {"**": ".*", "*": "[^/]*", "?": "[^/]"}


def fits_gitignore(lines: str, path: str) -> bool:
    """Return whether lines like those of a `.gitignore` name a path, as MkDocs reads them."""
    return bool(gitignore_matcher(lines)(path))


def fits_glob(globs: tuple[str, ...], path: str) -> bool:
    """Return whether a glob names a path, or a folder above it."""
    return _glob_patterns(globs).matches(path)


@cache
def _glob_patterns(globs: tuple[str, ...]) -> Patterns:
    try:
        # To mnemo, an empty glob would be the top folder.
        return Patterns(glob for glob in globs if glob.strip("/"))
    except ConfigError:
        return Patterns(())


def fits_sphinx_pattern(patterns: tuple[str, ...], path: str) -> bool:
    """Return whether one of Sphinx's patterns names a path, or a folder above it."""
    return bool(_sphinx_regex(patterns).match(path))


@cache
def _sphinx_regex(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Compile patterns in which `**` crosses folders even inside a name. `[ab]` is not read."""
    choices = []
    for pattern in patterns:
        pieces = re.findall(r"\*\*?|\?|[^*?]+", pattern)
        choices.append("".join(_SPHINX_WILDCARDS.get(piece, re.escape(piece)) for piece in pieces))
    return re.compile(rf"(?:{'|'.join(choices)})(?:/|\Z)")
