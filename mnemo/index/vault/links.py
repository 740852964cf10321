"""Resolving links as Obsidian does: by name, anywhere in the vault, whatever the case."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from mnemo.extract.facts import MARKDOWN_LINK, Link, NoteFacts
from mnemo.index.scope import Role
from mnemo.index.vault.layout import Layout, fold
from mnemo.index.workspace import Kind, Workspace, key
from mnemo.model import paths
from mnemo.model.text import nfc

# Both go by `name_key`: the files of that name, and the files that link to it, with the
# addresses that they write.
FILES = Kind("vault file", bool)
LINKERS = Kind("linker", tuple[str, ...])
ALIASES = Kind("alias", bool)
_WHOLE_OUTLINE = "#"
_PUNCTUATION = dict.fromkeys(map(ord, '!"#$%&()*+,./:;<=>?@[\\]^`{|}~'), " ")


class Match(NamedTuple):
    path: str
    # The other files that the address fits as well.
    rivals: Sequence[str] = ()


def name_key(address: str) -> str:
    """`[[a.md]]` may name `a.md` or `a.md.md`."""
    return fold(paths.name(address)).removesuffix(".md").removesuffix(".md")


def split_target(link: Link) -> tuple[str, str]:
    """The file's address, which is empty for the note itself, and what follows `#`."""
    address, _, fragment = link.text.partition("#")
    if link.form == MARKDOWN_LINK:
        address, fragment = nfc(unquote(address)), nfc(unquote(fragment))
    return address.strip(), fragment.strip()


def resolve(workspace: Workspace, source: str, address: str) -> Match | None:
    if not address:
        return Match(source)
    layout, wanted = workspace.scope.vault, fold(address)
    by_suffix = _namesakes(workspace, name_key(address))
    spellings = [wanted, f"{wanted}.md"] if "." in paths.name(wanted) else [f"{wanted}.md"]
    # Most links give the bare name of the only file that has it.
    if "/" not in wanted and len(only := by_suffix.get(spellings[0], [])) == 1:
        return Match(only[0])
    prefix = f"{fold(layout.subfolder)}/"
    if (layout.settings.links_by_path or layout.settings.link_prefix) and wanted.startswith(prefix):
        # The repository may hold the subfolder alone.
        spellings += [spelling.removeprefix(prefix) for spelling in spellings]
    is_relative, folder = wanted.startswith(("./", "../")), paths.parent(source)
    for spelling in spellings:
        for base in (folder,) if is_relative else (layout.root, layout.top):
            exact = paths.join(fold(base), spelling.lstrip("/"))
            if found := by_suffix.get(f"/{exact}"):
                return Match(min(found, key=lambda path: (address not in path, path)))
        if not is_relative and spelling[0] != "/" and (found := by_suffix.get(spelling)):
            own = by_suffix.get(f"/{paths.child(fold(folder), spelling)}")
            near = own or [path for path in found if paths.is_within(path, folder)] or found
            return Match(near[0], found if len(found) > 1 else ())
    return None


def _namesakes(workspace: Workspace, name: str) -> dict[str, list[str]]:
    """The files of one name, shortest first, under each ending of their paths and `/` + path."""
    workspace.used.add(key(FILES.name, name))
    if ("namesakes", name) not in workspace.derived:
        found, top = defaultdict(list), workspace.scope.vault.top
        for path in sorted(dict(workspace.each_holder(FILES, name)), key=lambda p: (len(p), p)):
            found[f"/{fold(path)}"].append(path)
            parts = fold(path[len(top) :].lstrip("/")).split("/")
            for skip in range(len(parts)):
                found["/".join(parts[skip:])].append(path)
        workspace.derived["namesakes", name] = dict(found)
    known: dict[str, list[str]] = workspace.derived["namesakes", name]
    return known


def as_stored(workspace: Workspace, path: str) -> str:
    """`path` as the vault spells it, if it has that file in another case or Unicode form."""
    found = _namesakes(workspace, name_key(path)).get(f"/{fold(path)}", [path])
    return path if path in found else found[0]


def target_of(workspace: Workspace, source: str, link: Link) -> str:
    match = resolve(workspace, source, split_target(link)[0])
    return match.path if match else ""


def linked_files(workspace: Workspace, source: str) -> list[str]:
    found = (target_of(workspace, source, link) for link in workspace.note(source).links)
    return [path for path in dict.fromkeys(found) if path and path != source]


def inbound(workspace: Workspace, name: str) -> Iterator[tuple[str, str]]:
    """Each file that links to a file of this name, with the file that it reaches."""
    for source, addresses in workspace.each_holder(LINKERS, name):
        for address in addresses:
            if (match := resolve(workspace, source, address)) and match.path != source:
                yield source, match.path


def linkers(workspace: Workspace, path: str) -> Iterator[str]:
    return (source for source, target in inbound(workspace, name_key(path)) if target == path)


def links_to(workspace: Workspace, source: str, path: str) -> bool:
    addresses = workspace.held(LINKERS, name_key(path), source) or ()
    matches = (resolve(workspace, source, address) for address in addresses)
    return any(match and match.path == path for match in matches)


def unlinked(workspace: Workspace, name: str) -> list[str]:
    """The orphans among the notes of one name."""
    layout = workspace.scope.vault
    waiting = {
        path
        for path, _ in workspace.each_holder(FILES, name)
        if Role.CURATED in workspace.roles(path) and not layout.is_entry_point(path)
    }
    for _, target in inbound(workspace, name) if waiting else ():
        waiting.discard(target)
        if not waiting:
            break
    return sorted(waiting)


def heading_key(text: str) -> str:
    spaced = fold(text).translate(_PUNCTUATION)
    if not spaced.isascii():
        spaced = "".join(
            " " if c > "\x7f" and unicodedata.category(c)[0] == "P" else c for c in spaced
        )
    return " ".join(spaced.split())


def linkable_heading(text: str) -> str:
    """A heading as a link spells it, without the characters that would end the link."""
    return " ".join(re.sub(r"[#|^:\\\[\]]", " ", text).split())


class _Fragments:
    """What a link into one note can name."""

    def __init__(self, note: NoteFacts) -> None:
        self.blocks = frozenset(note.block_ids)
        self._levels = [heading.level for heading in note.headings]
        self._places: dict[str, list[int]] = {}
        for index, heading in enumerate(note.headings):
            self._places.setdefault(heading_key(heading.text), []).append(index)

    def headings(self, fragment: str) -> list[int] | None:
        found: list[int] = []
        for step in filter(str.strip, fragment.split("#")):
            after, level = (found[-1], self._levels[found[-1]]) if found else (-1, 0)
            places = self._places.get(heading_key(step), ())
            index = next((at for at in places if at > after and self._levels[at] > level), None)
            if index is None:
                # `#` may be part of the heading's own words.
                return self._places.get(heading_key(fragment), [])[:1] or None
            found.append(index)
        return found


def _fragments(workspace: Workspace, path: str) -> _Fragments:
    if ("fragments", path) not in workspace.derived:
        note = workspace.untracked_doc(path).note or NoteFacts()
        workspace.derived["fragments", path] = _Fragments(note)
    found: _Fragments = workspace.derived["fragments", path]
    return found


def find_headings(workspace: Workspace, path: str, fragment: str) -> list[int] | None:
    """The heading for each step of `a#b`, every one later and deeper than the one before."""
    # Most links name one heading, and need no recheck when a much-linked note gains another.
    name = _WHOLE_OUTLINE if "#" in fragment else heading_key(fragment)
    workspace.used.add(_fragment_key(path, name))
    return _fragments(workspace, path).headings(fragment)


def _fragment_key(path: str, name: str) -> str:
    return key("fragment", f"{path}\0{name}")


def fragment_definitions(path: str, note: NoteFacts) -> dict[str, object]:
    outline = [(heading.level, heading_key(heading.text)) for heading in note.headings]
    found = (*(name for _, name in outline), *(f"^{block}" for block in note.block_ids))
    defined: dict[str, object] = {_fragment_key(path, name): True for name in found}
    return defined | {_fragment_key(path, _WHOLE_OUTLINE): outline}


def lacks_fragment(workspace: Workspace, path: str, fragment: str) -> bool:
    """Only a note has headings and blocks; other files give a fragment a meaning of their own."""
    is_footnote = fragment.startswith("[^")
    if Role.NOTE not in workspace.roles(path) or path.endswith(".excalidraw.md") or is_footnote:
        return False
    if fragment.startswith("^"):
        workspace.used.add(_fragment_key(path, fragment.lower()))
        return fragment[1:].lower() not in _fragments(workspace, path).blocks
    return find_headings(workspace, path, fragment) is None


def can_name(path: str) -> bool:
    """No wikilink can reach a file whose path holds the link's own signs."""
    return not re.search(r"[#|\[\]\n]|%%", path)


def full_address(layout: Layout, target: str) -> str:
    address = layout.relative(target) or paths.relative(target, layout.top)
    is_prefixed = layout.settings.link_prefix and layout.relative(target)
    return nfc(f"{layout.subfolder}/{address}" if is_prefixed else address).removesuffix(".md")


def address_for(workspace: Workspace, source: str, target: str) -> str:
    """How `source` should name `target`: by its name if no other file has it, else by its path."""
    layout, name = workspace.scope.vault, paths.name(target)
    needs_folder = layout.settings.links_by_path and layout.relative(target)
    if not needs_folder and resolve(workspace, source, name) == Match(target):
        return nfc(name).removesuffix(".md")
    return full_address(layout, target)
