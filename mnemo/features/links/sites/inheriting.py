"""Settings files that name a parent with `INHERIT`, as those of MkDocs may."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from mnemo.core.model import paths
from mnemo.features.links.sites.settings import is_index
from mnemo.formats.facts import Setting

INHERIT = "INHERIT"


def parent_file(file: str, settings: Sequence[Setting]) -> str | None:
    """Return the repository path of the file that `file`, with these settings, inherits from."""
    for setting in settings:
        if setting.keys == (INHERIT,) and setting.is_literal:
            return paths.join(paths.parent(file), setting.value)
    return None


def lineage(main: str, files: Mapping[str, Sequence[Setting]]) -> list[str]:
    """Return `main`, its parent and so on, as far as they are among `files`."""
    line = [main]
    while parent := parent_file(line[-1], files[line[-1]]):
        if parent in line or parent not in files:
            break
        line.append(parent)
    return line


def merged(main: str, files: Mapping[str, Sequence[Setting]]) -> Iterator[Setting]:
    """Yield a file's settings with those that it inherits. Tables merge, and a list replaces.

    An `INHERIT` is left among them only if the file that it names could not be read.
    """
    line = lineage(main, files)
    overridden: set[tuple[str, ...]] = set()
    for file in line:
        for setting in files[file]:
            if setting.keys == (INHERIT,):
                if file == line[-1]:
                    yield setting
            elif _keys_above_lists(setting) not in overridden:
                yield setting
        overridden.update(map(_keys_above_lists, files[file]))


def _keys_above_lists(setting: Setting) -> tuple[str, ...]:
    return tuple(takewhile(lambda key: not is_index(key), setting.keys))
