"""Finding out whether a repository holds a vault, and of which preset."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.features.vault.links import name_key
from mnemo.features.vault.presets.detection import compiled_vault, preset_of
from mnemo.features.vault.settings import DEFAULT_PRESET
from mnemo.formats.obsidian.wikilinks import Markup

# Without an `.obsidian` folder, this share of the notes must hold a wikilink.
_MIN_LINKED = 0.3
_MIN_OWN_LINKS = 50
_DATED = rb"(?m)^(?:#+|[-*]) [*\[]*[0-9]{4}-[0-9]{2}-[0-9]{2}"


class FoundVault(NamedTuple):
    root: str
    preset: str
    link_prefix: bool = False
    # Vaults beside it, which one configuration cannot cover.
    others: tuple[str, ...] = ()
    # A wiki's folder of sources and its log, if it has them.
    raw: str = ""
    log: str = ""


def find_vault(
    files: list[str], texts: Mapping[str, bytes], marked: list[str]
) -> FoundVault | None:
    """`marked` lists the folders that have an `.obsidian` folder, even if git ignores it."""
    if compiled := compiled_vault(files):
        root, preset = compiled
        notes = b"\n".join(_under(root, texts).values())
        prefixed = notes.count(f"[[{paths.name(root)}/concepts/".encode())
        return FoundVault(root, preset, prefixed > notes.count(b"[[concepts/"))
    links = {
        path: [
            name
            for link in Markup(text).wikilinks()
            if (name := name_key(link.text.partition("#")[0]))
        ]
        for path, text in texts.items()
        if b"[[" in text and "/." not in f"/{path}" and paths.name(path) != "README.md"
    }
    # Of a vault's translations, the English one is usually the source.
    candidates = marked or _separate_vaults(links, files)
    roots = sorted(candidates, key=lambda folder: (folder != "en", -len(_under(folder, texts))))
    # Other markup has double brackets too; a wikilink names a file.
    names = set(map(name_key, files))
    linked = [path for path in links if not names.isdisjoint(links[path])]
    found = roots[0] if roots else _linked_folder(linked, texts)
    root = found or ""
    preset = preset_of(_under(root, texts))
    if found is None and preset == DEFAULT_PRESET:
        return None
    others = tuple(each for each in roots if not paths.is_within(each, root))
    vault = FoundVault(root, preset, others=others)
    return _as_wiki(vault, files, texts) if preset == DEFAULT_PRESET else vault


def _as_wiki(vault: FoundVault, files: list[str], texts: Mapping[str, bytes]) -> FoundVault:
    """A wiki that an agent keeps is compiled from `raw/`, and tells what was done in `log.md`."""
    has_raw = any(paths.is_within(path, paths.child(vault.root, "raw")) for path in files)
    notes = _under(vault.root, texts)
    dated = (log for log in ("log.md", "wiki/log.md") if re.search(_DATED, notes.get(log, b"")))
    return vault._replace(raw="raw/**" * has_raw, log=next(dated, ""))


def _under(folder: str, texts: Mapping[str, bytes]) -> dict[str, bytes]:
    inside = (path for path in texts if paths.is_within(path, folder))
    return {path[len(folder) :].lstrip("/"): texts[path] for path in inside}


def _separate_vaults(links: Mapping[str, list[str]], files: list[str]) -> list[str]:
    """The top folders that hold links, if all of them keep their links to themselves."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for path in files:
        names[name_key(path)].add(path.partition("/")[0])
    inside, outside = Counter[str](), Counter[str]()
    for path, targets in links.items():
        top = path.partition("/")[0]
        for name in filter(names.__contains__, targets):
            (inside if top in names[name] else outside)[top] += 1
    found = [top for top, count in inside.items() if count >= _MIN_OWN_LINKS]
    return found if len(found) > 1 and outside.total() * 50 < inside.total() else []


def _linked_folder(linked: list[str], texts: Mapping[str, bytes]) -> str | None:
    if not linked:
        return None
    folder = next(
        f for f in paths.ancestors(linked[0]) if all(paths.is_within(p, f) for p in linked)
    )
    # The notes that link may be one folder of a larger vault, or have only a README beside them.
    beside = (paths.name(path) for path in texts if not paths.is_within(path, folder))
    is_whole = len(linked) > 1 and all(name[:-3].isupper() for name in beside)
    for root in (folder,) if is_whole else ("", folder):
        if len(linked) >= _MIN_LINKED * len(_under(root, texts)) and (linked[1:] or not root):
            return root
    return folder if len(linked) >= _MIN_OWN_LINKS else None
