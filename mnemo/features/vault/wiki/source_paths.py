"""Finding the paths of sources in the text of pages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.vault.layout import casefold_nfc

_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")
_PATH_ENDING = r"\.(?P<suffix>[a-z0-9]+)|/(?![\w.-])"


def unnamed_in_text(
    workspace: Workspace, sources: list[str], pages: list[str], bulk_folders: set[str]
) -> list[str]:
    """Return the sources that the text of no doc names in any of their `_spellings`."""
    page_names = {_plain(paths.name(page)) for page in pages}
    spellings = {path: set(_spellings(path, page_names, bulk_folders)) for path in sources}
    # Proposals and notes of triage may lie outside the vault.
    docs = workspace.files_with(Role.CURATED, Role.LINKS)
    text = "\n".join(_plain(unquote(workspace.text(doc).decode())) for doc in docs)
    found = _found_in(text, set().union(*spellings.values()))
    return [path for path in sources if found.isdisjoint(spellings[path])]


def _plain(text: str) -> str:
    """Return a text in lower case, with the quotes and dashes that a keyboard has."""
    text = casefold_nfc(text)
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def _spellings(source: str, page_names: set[str], bulk_folders: set[str]) -> Iterator[str]:
    """Yield the ways to name a source in text: `raw/gas.md`, `gas.md` and, in bulk, `raw/a/`.

    Its name alone will not do if a page has that name too.
    """
    name, folder = _plain(paths.name(source)), paths.parent(source)
    yield f"{_plain(paths.name(folder))}/{name}"
    if name not in page_names:
        yield name
    if folder in bulk_folders:
        yield _plain("/".join(folder.split("/")[-2:])) + "/"


def _found_in(text: str, names: set[str]) -> set[str]:
    """Return the `names` that stand in a text, in one pass however many they are.

    It looks back from each place where one may end: a suffix, or a slash that ends a path.
    """
    lengths_by_ending = defaultdict(set)
    for name in names:
        lengths_by_ending[paths.name(name).rpartition(".")[2]].add(len(name))
    found = set()
    for ending in re.finditer(_PATH_ENDING, text):
        for length in lengths_by_ending.get(ending["suffix"] or "", ()):
            start = ending.end() - length
            name = text[start : ending.end()]
            if name in names and not re.match(r"[\w-]", text[start - 1 : start]):
                found.add(name)
    return found
