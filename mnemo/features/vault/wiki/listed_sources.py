"""The sources that pages list in their front matter, as in `sources: [glaze.md]`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.features.vault.layout import casefold_nfc
from mnemo.formats.obsidian.wikilinks import split_wikilink

_SUFFIXES = r"(?:\.[a-z][a-z0-9]{1,4})+\Z"
_MIN_NAME_WORDS = 2
_URL_START = ("http://", "https://")


def loose_name(path: str) -> str:
    """Return what all spellings of a file's name share: `a/Gas Kiln.pdf` gives `gaskiln`."""
    name = re.sub(_SUFFIXES, "", casefold_nfc(paths.name(path)))
    # The signs tell `C++` and `C#` from `C`.
    return re.sub(r"[^\w+#]|_", "", name)


def trimmed_names(path: str) -> set[str]:
    """Return a name less its first word, and less its last, as loose names.

    What is left of a name of two words is too likely to be another topic.
    """
    words = re.split(r"[-_ ]+", paths.name(path).removesuffix(".md"))
    if len(words) <= _MIN_NAME_WORDS:
        return set()
    return {loose_name("-".join(words[1:])), loose_name("-".join(words[:-1]))}


def urls_in(values: tuple[str, ...]) -> set[str]:
    return {value.rstrip("/") for value in values if value.startswith(_URL_START)}


class ListedSources:
    def __init__(self, workspace: Workspace) -> None:
        """Read every note's front matter: the fields with `source` in their name, and any URL."""
        self.urls: set[str] = set()
        self._folders: set[str] = set()
        # By loose name, the pages that list it, each with the folder that it writes before it.
        self._listings: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for page in workspace.files_with(Role.CURATED):
            for field in workspace.front_matter(page).fields:
                self.urls |= urls_in(field.values)
                if "source" in field.key.lower():
                    for value in field.values:
                        self._add(page, value)

    def _add(self, page: str, value: str) -> None:
        if value.endswith("/"):
            self._folders.add(casefold_nfc(value).strip("./"))
        elif not value.startswith(_URL_START):
            address, _label = split_wikilink(value.strip().strip("[]"))
            folder = paths.name(paths.parent(casefold_nfc(address)))
            self._listings[loose_name(address)].append((page, folder.strip(".")))

    def pages_listing(self, path: str) -> Iterator[str]:
        """Yield the other pages that list this file, by its name alone or with its folder."""
        own_folder = casefold_nfc(paths.name(paths.parent(path)))
        for page, folder in self._listings.get(loose_name(path), ()):
            if page != path and folder in ("", own_folder):
                yield page

    def has_folder(self, folder: str) -> bool:
        """Tell whether a page lists this whole folder, as in `sources: [raw/issues/]`."""
        names = casefold_nfc(folder).split("/")
        return any("/".join(names[start:]) in self._folders for start in range(len(names)))

    def has(self, path: str) -> bool:
        return any(self.pages_listing(path))


def listed_sources(workspace: Workspace) -> ListedSources:
    """Return the workspace's `ListedSources`, which are read only once."""
    return workspace.once_per_file(_read, "")


def _read(workspace: Workspace, _path: str) -> ListedSources:
    return ListedSources(workspace)
