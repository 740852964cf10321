"""Resolving links as Obsidian does: by name, anywhere in the vault, whatever the case."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from mnemo.extract.facts import Doc
from mnemo.index.layout import Layout, fold
from mnemo.index.names import LOCAL_KINDS
from mnemo.index.scope import Role
from mnemo.index.workspace import Kind, LocalKind, Workspace
from mnemo.model import paths
from mnemo.model.refs import NOTE_LINK, WIKILINK, Ref
from mnemo.model.text import nfc

# Both go by `name_key`: the files of that name, and the files that link to it, with the
# addresses that they write.
FILES = Kind("vault file", bool)
LINKERS = Kind("linker", tuple[str, ...])
ALIASES = Kind("alias", bool)
IDS = Kind("note id", bool)
_WHOLE_OUTLINE = "#"
_PUNCTUATION = dict.fromkeys(map(ord, '!"#$%&()*+,./:;<=>?@[\\]^`{|}~'), " ")


class Match(NamedTuple):
    path: str
    # The other files that the address fits as well.
    rivals: Sequence[str] = ()


@lru_cache(maxsize=50_000)
def name_key(address: str) -> str:
    """`[[a.md]]` may name `a.md` or `a.md.md`."""
    return fold(paths.name(address)).removesuffix(".md").removesuffix(".md")


def split_target(link: Ref) -> tuple[str, str]:
    """The file's address, which is empty for the note itself, and what follows `#`."""
    address, _, fragment = link.text.partition("#")
    if link.kind == NOTE_LINK:
        address, fragment = nfc(unquote(address)), nfc(unquote(fragment))
    return address.strip(), fragment.strip()


def resolve(workspace: Workspace, source: str, address: str) -> Match | None:
    if not address:
        return Match(source)
    layout, wanted = workspace.scope.vault, fold(address)
    by_suffix = workspace.summary(FILES, name_key(address), _namesakes)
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
    found, top = defaultdict(list), workspace.scope.vault.top
    for path in sorted(dict(workspace.each_holder(FILES, name)), key=lambda p: (len(p), p)):
        found[f"/{fold(path)}"].append(path)
        parts = fold(path[len(top) :].lstrip("/")).split("/")
        for skip in range(len(parts)):
            found["/".join(parts[skip:])].append(path)
    return dict(found)


def links_in(workspace: Workspace, path: str) -> list[Ref]:
    return [ref for ref in workspace.refs(path) if ref.kind in (WIKILINK, NOTE_LINK)]


def linked_files(workspace: Workspace, source: str) -> list[str]:
    found = (target_of(workspace, source, link) for link in links_in(workspace, source))
    return [path for path in dict.fromkeys(found) if path and path != source]


def as_stored(workspace: Workspace, path: str) -> str:
    """`path` as the vault spells it, if it has that file in another case or Unicode form."""
    found = workspace.summary(FILES, name_key(path), _namesakes).get(f"/{fold(path)}", [path])
    return path if path in found else found[0]


def target_of(workspace: Workspace, source: str, link: Ref) -> str:
    match = resolve(workspace, source, split_target(link)[0])
    return match.path if match else ""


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
    links = inbound(workspace, name)
    while waiting and (link := next(links, None)):
        _, target = link
        waiting.discard(target)
    return sorted(waiting)


@lru_cache(maxsize=10_000)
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


def _fragments(_workspace: Workspace, _path: str, doc: Doc) -> dict[str, Any]:
    """What a link into one note can name, and for `a#b` the level and name of each heading."""
    if doc.note is None:
        return {}
    outline = [(heading.level, heading_key(heading.text)) for heading in doc.note.headings]
    found = (*(name for _, name in outline), *(f"^{block}" for block in doc.note.block_ids))
    return dict.fromkeys(found, True) | {_WHOLE_OUTLINE: outline}


_FRAGMENTS = LocalKind("fragment", _fragments)
LOCAL_KINDS.append(_FRAGMENTS)


def find_headings(workspace: Workspace, path: str, fragment: str) -> list[int] | None:
    """The heading for each step of `a#b`, every one later and deeper than the one before."""
    outline = workspace.local(_FRAGMENTS, path, _WHOLE_OUTLINE) or []
    steps = [heading_key(step) for step in fragment.split("#") if step.strip()]
    found, depth = list[int](), 0
    for index, (level, name) in enumerate(outline):
        if len(found) < len(steps) and name == steps[len(found)] and level > depth:
            found, depth = [*found, index], level
    if len(found) == len(steps):
        return found
    # `#` may be part of the heading's own words.
    whole = heading_key(fragment)
    return [index for index, (_, name) in enumerate(outline) if name == whole][:1] or None


def lacks_fragment(workspace: Workspace, path: str, fragment: str) -> bool:
    """Only a note has headings and blocks; other files give a fragment a meaning of their own."""
    is_footnote = fragment.startswith("[^")
    if Role.NOTE not in workspace.roles(path) or path.endswith(".excalidraw.md") or is_footnote:
        return False
    if "#" in fragment and not fragment.startswith("^"):
        return find_headings(workspace, path, fragment) is None
    # Most links name one heading, and need no recheck when a much-linked note gains another.
    name = fragment.lower() if fragment.startswith("^") else heading_key(fragment)
    return not workspace.local(_FRAGMENTS, path, name)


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


def notes_called(workspace: Workspace, source: str, name: str) -> list[str]:
    """The notes that a person may mean by a name: the one that a link would reach, or by alias."""
    match = resolve(workspace, source, nfc(name)) if name else None
    if match:
        return list(match.rivals) or [match.path]
    return [path for path, _ in workspace.holders(ALIASES, fold(name))]
