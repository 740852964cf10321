"""Resolving links as Obsidian does: by name, anywhere in the vault, whatever the case."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from mnemo.core.index.workspace import LocalKind, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Doc
from mnemo.core.model.refs import NOTE_LINK, WIKILINK, Ref
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.features.vault.layout import Layout, casefold_nfc
from mnemo.features.vault.scope import vault_of

# Both go by `name_key`: the files of that name, and the files that link to it, with the
# addresses that they write.
FILES = NameKind("vault file", bool)
LINKERS = NameKind("linker", tuple[str, ...])
ALIASES = NameKind("alias", bool)
IDS = NameKind("note id", bool)
# The key of a note's list of headings. No `heading_key` holds a `#`.
_WHOLE_OUTLINE = "#"
_PUNCTUATION = dict.fromkeys(map(ord, '!"#$%&()*+,./:;<=>?@[\\]^`{|}~'), " ")


class Match(NamedTuple):
    path: str
    # If the address is ambiguous, all the files that it fits, `path` included.
    ambiguous_paths: Sequence[str] = ()


class _SameNameFiles(NamedTuple):
    """The files that share one file name, shortest path first. The keys are case-folded."""

    by_path: dict[str, list[str]]
    # `a/b.md` is under `a/b.md` and `b.md`.
    by_ending: dict[str, list[str]]
    # What `resolve` has found, by the linking folder and the address.
    resolved: dict[tuple[str, str], Match | None]


@lru_cache(maxsize=50_000)
def name_key(address: str) -> str:
    """Return the index key of a file, and of each link to it: `a/Kiln.md` gives `kiln`.

    `.md` is dropped twice, since `[[a.md]]` may name `a.md` or `a.md.md`.
    """
    return casefold_nfc(paths.name(address)).removesuffix(".md").removesuffix(".md")


def split_target(link: Ref) -> tuple[str, str]:
    """Return a link's address, which is empty for the note itself, and what follows its `#`."""
    address, _, fragment = link.text.partition("#")
    # A Markdown link is percent-encoded, and a wikilink is not.
    if link.kind == NOTE_LINK:
        address, fragment = nfc(unquote(address)), nfc(unquote(fragment))
    return address.strip(), fragment.strip()


def resolve(workspace: Workspace, source: str, address: str) -> Match | None:
    """Return the file that Obsidian opens for a link to `address` in `source`, or None.

    Case is ignored. A full path wins, and then a path that ends in the address, the nearest to
    `source` first. An empty address, as in `[[#Use]]`, means `source` itself.
    """
    if not address:
        return Match(source)
    same_name = workspace.once_per_name(FILES, name_key(address), _index_same_name_files)
    key = paths.parent(source), address
    if key not in same_name.resolved:
        same_name.resolved[key] = _choose(vault_of(workspace.scope), same_name, *key)
    return same_name.resolved[key]


def _choose(layout: Layout, same_name: _SameNameFiles, folder: str, address: str) -> Match | None:
    """Choose among the files of a name the one that `address` reaches from a note in `folder`."""
    wanted = casefold_nfc(address)
    spellings = [f"{wanted}.md"]
    # `a.png` may be a whole file name, which is tried before `a.png.md`.
    if "." in paths.name(wanted):
        spellings.insert(0, wanted)
    # Most links give the bare name of the only file that has it.
    if "/" not in wanted:
        files = same_name.by_ending.get(spellings[0], [])
        if len(files) == 1:
            return Match(files[0])
    prefix = f"{casefold_nfc(layout.subfolder)}/"
    links_may_have_prefix = layout.settings.traits.links_by_path or layout.settings.link_prefix
    if links_may_have_prefix and wanted.startswith(prefix):
        # The repository may hold the subfolder alone, so `[[subfolder/a]]` is also tried as `a`.
        spellings += [spelling.removeprefix(prefix) for spelling in spellings]
    is_relative = wanted.startswith(("./", "../"))
    bases = [folder] if is_relative else [layout.root, layout.top]
    for spelling in spellings:
        for base in bases:
            whole_path = paths.join(casefold_nfc(base), spelling.lstrip("/"))
            if whole_path and whole_path in same_name.by_path:
                # Of files that differ only in case, the one that is spelled as the link wins.
                files = same_name.by_path[whole_path]
                return Match(min(files, key=lambda path: (address not in path, path)))
        if not is_relative and spelling in same_name.by_ending:
            return _nearest(same_name, spelling, folder)
    return None


def _nearest(same_name: _SameNameFiles, ending: str, folder: str) -> Match:
    """Choose the file that Obsidian opens among those whose paths end in `ending`.

    The one directly in `folder`, the linking note's, wins. Next is one below it, and then the
    shortest path. If there are several, the result lists them all so that this can be reported.
    """
    files = same_name.by_ending[ending]
    rivals = files if len(files) > 1 else ()
    if in_folder := same_name.by_path.get(paths.child(casefold_nfc(folder), ending)):
        return Match(in_folder[0], rivals)
    for path in files:
        if paths.is_within(path, folder):
            return Match(path, rivals)
    return Match(files[0], rivals)


def _index_same_name_files(workspace: Workspace, name: str) -> _SameNameFiles:
    """Index the files called `name` by full path and by each suffix of it, to resolve links.

    `a/b.md` is found under both `a/b.md` and `b.md`. The keys are case-folded.
    """
    top = vault_of(workspace.scope).top
    files = dict(workspace.iter_files_defining(FILES, name))
    same_name = _SameNameFiles({}, {}, {})
    for path in sorted(files, key=lambda path: (len(path), path)):
        same_name.by_path.setdefault(casefold_nfc(path), []).append(path)
        parts = casefold_nfc(path[len(top) :].lstrip("/")).split("/")
        for start in range(len(parts)):
            same_name.by_ending.setdefault("/".join(parts[start:]), []).append(path)
    return same_name


def links_in(workspace: Workspace, path: str) -> list[Ref]:
    """Return a file's wikilinks, and its Markdown links that resolve as in Obsidian."""
    return [ref for ref in workspace.refs(path) if ref.kind in (WIKILINK, NOTE_LINK)]


def linked_files(workspace: Workspace, source: str) -> list[str]:
    """Return the other files that `source` links to, each once, in the order of the links."""
    targets = [target_of(workspace, source, link) for link in links_in(workspace, source)]
    return [path for path in dict.fromkeys(targets) if path and path != source]


def as_stored(workspace: Workspace, path: str) -> str:
    """Return the path of the vault's file that equals `path` but for case or Unicode form.

    If `path` itself exists, or no such file does, it is returned unchanged.
    """
    files = workspace.once_per_name(FILES, name_key(path), _index_same_name_files).by_path.get(
        casefold_nfc(path)
    )
    if not files or path in files:
        return path
    return files[0]


def target_of(workspace: Workspace, source: str, link: Ref) -> str:
    """Return the path of the file that a link reaches, or "" if it reaches none."""
    address, _ = split_target(link)
    if match := resolve(workspace, source, address):
        return match.path
    return ""


def inbound(workspace: Workspace, name: str) -> Iterator[tuple[str, str]]:
    """Yield (linking file, linked file) for the links to any file called `name`, a `name_key`.

    A file's links to itself are left out.
    """
    for source, addresses in workspace.iter_files_defining(LINKERS, name):
        for address in addresses:
            match = resolve(workspace, source, address)
            if match and match.path != source:
                yield source, match.path


def files_linking_to(workspace: Workspace, path: str) -> Iterator[str]:
    """Yield the other files that link to `path`."""
    for source, target in inbound(workspace, name_key(path)):
        if target == path:
            yield source


def links_to(workspace: Workspace, source: str, path: str) -> bool:
    """Return whether `source` has a link that reaches `path`."""
    for address in workspace.definition_in(LINKERS, name_key(path), source) or ():
        match = resolve(workspace, source, address)
        if match and match.path == path:
            return True
    return False


def notes_without_backlinks(workspace: Workspace, name: str) -> list[str]:
    """Return the notes called `name`, a `name_key`, that no other file links to.

    Those that need no link, such as raw files, an index and dated records, are left out.
    """
    layout = vault_of(workspace.scope)
    orphans = set()
    for path, _ in workspace.iter_files_defining(FILES, name):
        if Role.CURATED in workspace.roles(path) and layout.needs_link(path):
            orphans.add(path)
    if not orphans:
        return []
    for _, target in inbound(workspace, name):
        orphans.discard(target)
        if not orphans:
            # A much-linked note's other links need not be read.
            break
    return sorted(orphans)


@lru_cache(maxsize=10_000)
def heading_key(text: str) -> str:
    """Return a heading as links to it are compared: `Q&A: Kilns` gives `q a kilns`."""
    spaced = casefold_nfc(text).translate(_PUNCTUATION)
    if not spaced.isascii():
        for character in set(spaced):
            if not character.isascii() and unicodedata.category(character).startswith("P"):
                spaced = spaced.replace(character, " ")
    return " ".join(spaced.split())


def linkable_heading(text: str) -> str:
    """Return a heading as a link spells it, without the characters that would end the link."""
    return " ".join(re.sub(r"[#|^:\\\[\]]", " ", text).split())


def _fragments(_workspace: Workspace, _path: str, doc: Doc) -> dict[str, Any]:
    """Index what may follow `#` in a link to this note: its headings and its `^block` ids.

    Each is a key whose value is True. For links such as `a#b`, the key `_WHOLE_OUTLINE` holds the
    level and name of each heading, in order.
    """
    if doc.note is None:
        return {}
    outline = [(heading.level, heading_key(heading.text)) for heading in doc.note.headings]
    fragments: dict[str, Any] = {name: True for _, name in outline}
    for block in doc.note.block_ids:
        fragments[f"^{block}"] = True
    fragments[_WHOLE_OUTLINE] = outline
    return fragments


FRAGMENTS = LocalKind("fragment", _fragments)


def find_headings(workspace: Workspace, path: str, fragment: str) -> list[int] | None:
    """Resolve a link's `fragment` to positions in the note's list of headings, or None.

    `Kilns#Gas` gives two: that of "Kilns", and that of a later and deeper heading "Gas".
    """
    outline = workspace.name_in_doc(FRAGMENTS, path, _WHOLE_OUTLINE) or []
    steps = [heading_key(step) for step in fragment.split("#") if step.strip()]
    indexes: list[int] = []
    depth = 0
    for index, (level, name) in enumerate(outline):
        if len(indexes) < len(steps) and name == steps[len(indexes)] and level > depth:
            indexes.append(index)
            depth = level
    if len(indexes) == len(steps):
        return indexes
    # `#` may be part of the heading's own words.
    whole = heading_key(fragment)
    for index, (_, name) in enumerate(outline):
        if name == whole:
            return [index]
    return None


def lacks_fragment(workspace: Workspace, path: str, fragment: str) -> bool:
    """Return whether the note at `path` lacks the heading or `^block` that a link names.

    Only a note's headings and blocks are known. Any other fragment is never reported: one in an
    attachment or in an Excalidraw drawing, or a footnote such as `#[^1]`.
    """
    is_footnote = fragment.startswith("[^")
    if Role.NOTE not in workspace.roles(path) or path.endswith(".excalidraw.md") or is_footnote:
        return False
    if fragment.startswith("^"):
        return not workspace.name_in_doc(FRAGMENTS, path, fragment.lower())
    if "#" in fragment:
        return find_headings(workspace, path, fragment) is None
    # Most links name one heading. `name_in_doc` makes the cached result depend on that heading
    # alone, so the link is not rechecked when a much-linked note gains another.
    return not workspace.name_in_doc(FRAGMENTS, path, heading_key(fragment))


def is_safe_in_wikilink(path: str) -> bool:
    """Return whether a wikilink can be written to `path`: it has no `#`, `|` or like syntax."""
    return not re.search(r"[#|\[\]\n]|%%", path)


def full_address(layout: Layout, target: str) -> str:
    """Return what a wikilink says to name `target` by its whole path, such as `concepts/gas`.

    The vault's root may be a subfolder of what Obsidian opens. With the setting `link_prefix`,
    links start with that subfolder: `ai-knowledge/concepts/gas`.
    """
    address = layout.relative(target)
    if not address:
        # The target is outside the vault's root, elsewhere in the folder that Obsidian opens.
        address = paths.relative(target, layout.top)
    elif layout.settings.link_prefix:
        address = f"{layout.subfolder}/{address}"
    return nfc(address).removesuffix(".md")


def address_for(workspace: Workspace, source: str, target: str) -> str:
    """Return the address for a wikilink from `source` to `target`.

    It is the bare name if that is unambiguous and the preset allows it, and else the full path.
    """
    layout, name = vault_of(workspace.scope), paths.name(target)
    needs_folder = layout.settings.traits.links_by_path and layout.relative(target)
    if not needs_folder and resolve(workspace, source, name) == Match(target):
        return nfc(name).removesuffix(".md")
    return full_address(layout, target)


def notes_called(workspace: Workspace, source: str, name: str) -> list[str]:
    """Return the files that `name` may mean when it is written in the note `source`.

    These are all that a link `[[name]]` fits or, if it fits none, the notes with that alias.
    """
    match = resolve(workspace, source, nfc(name)) if name else None
    if match:
        return list(match.ambiguous_paths) or [match.path]
    return [path for path, _ in workspace.files_defining(ALIASES, casefold_nfc(name))]
