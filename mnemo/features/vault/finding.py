"""Finding out whether a repository holds a vault, and of which preset."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from posixpath import commonpath
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.features.vault.links import name_key
from mnemo.features.vault.presets.detection import compiled_vault, preset_of
from mnemo.features.vault.settings import DEFAULT_PRESET
from mnemo.features.vault.wiki.detection import WikiParts, find_wiki_parts, wiki_root
from mnemo.formats.obsidian.wikilinks import Markup

# Without an `.obsidian` folder, this share of a vault's notes must hold a wikilink,
_MIN_LINKED_SHARE = 0.3
# or else this many of them.
_MIN_LINKED_NOTES = 50
# A top folder is a vault of its own if it has this many wikilinks to its own files,
_MIN_OWN_LINKS = 50
# and the top folders have more than this many such links for each one that crosses between them.
_OWN_LINKS_PER_CROSSING = 50


class FoundVault(NamedTuple):
    root: str
    preset: str
    # Its wikilinks start with the name of its own folder.
    link_prefix: bool = False
    # Vaults beside it, which one configuration cannot cover.
    others: tuple[str, ...] = ()
    wiki: WikiParts = WikiParts()


def find_vault(
    files: list[str],
    docs: Mapping[str, bytes],
    obsidian_folders: list[str],
    is_folder: Callable[[str], bool],
) -> FoundVault | None:
    """Detect the Obsidian vault among a repository's files, for `mnemo init` to configure.

    Of several, return the largest, and if there is none, None. `docs` has each doc's text, and
    `obsidian_folders` are those that have an `.obsidian` folder. That and `is_folder` go by the
    disk, since git may be told to ignore a folder.
    """
    # Memory Mason's captures and state files give a vault away, without any need for links.
    if compiled := compiled_vault(files):
        root, preset = compiled
        return FoundVault(root, preset, link_prefix=_links_start_with_folder(root, docs))

    wikilinks = _wikilinks_by_doc(docs)
    roots = _likeliest_first(obsidian_folders or _separate_vaults(wikilinks, files), docs)
    if not obsidian_folders:
        # Its log tells a wiki from a larger folder that is built from it.
        roots.sort(key=lambda root: not find_wiki_parts(root, docs, is_folder).log)
    if roots:
        likely_root: str | None = roots[0]
    else:
        likely_root = _folder_of_linked_notes(_docs_linking_to_files(wikilinks, files), docs)
    if likely_root is None:
        likely_root = wiki_root(docs, is_folder)
    root = likely_root or ""
    preset = preset_of(_docs_in(root, docs))
    # A preset's own layout shows a vault even where no folder and no wikilink does.
    if likely_root is None and preset == DEFAULT_PRESET:
        return None

    others = tuple(folder for folder in roots if not paths.is_within(folder, root))
    vault = FoundVault(root, preset, others=others)
    if preset == DEFAULT_PRESET:
        return vault._replace(wiki=find_wiki_parts(root, docs, is_folder))
    return vault


def _docs_in(folder: str, docs: Mapping[str, bytes]) -> dict[str, bytes]:
    """Give the text of each doc below a folder, by its path from that folder."""
    inside = {}
    for path, text in docs.items():
        if paths.is_within(path, folder):
            inside[path.removeprefix(folder).lstrip("/")] = text
    return inside


def _links_start_with_folder(root: str, docs: Mapping[str, bytes]) -> bool:
    """Tell whether most wikilinks start with the vault's folder name, as `[[ROOT/concepts/a]]`.

    `mnemo init` then turns on the setting `vault.link_prefix`. Only links to `concepts/` are
    counted.
    """
    text = b"\n".join(_docs_in(root, docs).values())
    with_folder = text.count(f"[[{paths.name(root)}/concepts/".encode())
    return with_folder > text.count(b"[[concepts/")


def _wikilinks_by_doc(docs: Mapping[str, bytes]) -> dict[str, list[str]]:
    """Map each doc to the normalised file names that its wikilinks point to.

    Hidden docs and READMEs are left out, since they are no evidence of a vault.
    """
    names_by_doc = {}
    for path, text in docs.items():
        is_hidden = "/." in f"/{path}"
        if b"[[" not in text or is_hidden or paths.name(path) == "README.md":
            continue
        names = []
        for link in Markup(text).wikilinks():
            target, _, _ = link.text.partition("#")
            if name := name_key(target):
                names.append(name)
        names_by_doc[path] = names
    return names_by_doc


def _likeliest_first(roots: list[str], docs: Mapping[str, bytes]) -> list[str]:
    """Sort vaults from the largest down, but with the one in `en` first.

    Of a vault's translations, the English one is usually the source.
    """
    return sorted(roots, key=lambda root: (root != "en", -len(_docs_in(root, docs))))


def _separate_vaults(wikilinks: Mapping[str, list[str]], files: list[str]) -> list[str]:
    """Return the top-level folders that each look like a vault of their own, or [] if under two do.

    Each must have many wikilinks to its own files, and links between folders must be rare.
    `wikilinks` has the file names that each doc links to.
    """
    top_folders_by_name = defaultdict(set)
    for path in files:
        top_folder, _, _ = path.partition("/")
        top_folders_by_name[name_key(path)].add(top_folder)

    own_links = Counter[str]()
    crossing_links = 0
    for path, names in wikilinks.items():
        top_folder, _, _ = path.partition("/")
        for name in names:
            if name not in top_folders_by_name:
                continue
            if top_folder in top_folders_by_name[name]:
                own_links[top_folder] += 1
            else:
                crossing_links += 1

    vaults = [folder for folder, count in own_links.items() if count >= _MIN_OWN_LINKS]
    if len(vaults) > 1 and own_links.total() > crossing_links * _OWN_LINKS_PER_CROSSING:
        return vaults
    return []


def _docs_linking_to_files(wikilinks: Mapping[str, list[str]], files: list[str]) -> list[str]:
    """Give the docs with a wikilink that names a file. Other markup has double brackets too."""
    file_names = {name_key(path) for path in files}
    return [path for path, names in wikilinks.items() if file_names.intersection(names)]


def _folder_of_linked_notes(linked: list[str], docs: Mapping[str, bytes]) -> str | None:
    """Guess a vault's root from `linked`, the docs with wikilinks. None means there is no vault.

    It is "", the whole repository, or else their common folder, if they are a large enough share
    of the docs there. Very many of them make a vault whatever their share.
    """

    def is_densely_linked(root: str) -> bool:
        return len(linked) >= _MIN_LINKED_SHARE * len(_docs_in(root, docs))

    if not linked:
        return None
    folder = commonpath([paths.parent(path) for path in linked])
    are_several = len(linked) > 1
    # Prefer the whole repository, as the folder may be one part of a larger vault, unless all that
    # lies outside it is files such as a README.
    stands_alone = are_several and _has_only_readmes_beside(folder, docs)
    if not stands_alone and is_densely_linked(""):
        return ""
    if are_several and is_densely_linked(folder):
        return folder
    if len(linked) >= _MIN_LINKED_NOTES:
        return folder
    return None


def _has_only_readmes_beside(folder: str, docs: Mapping[str, bytes]) -> bool:
    """Tell whether every doc outside a folder is named in capitals, as `README.md` is."""
    for path in docs:
        stem = paths.name(path)[: -len(".md")]
        if not paths.is_within(path, folder) and not stem.isupper():
            return False
    return True
