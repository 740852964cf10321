"""The names that a vault's files define."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mnemo.core.index.names import UNREADABLE
from mnemo.core.index.workspace import Definition, Workspace
from mnemo.core.model.refs import QUERY, Ref
from mnemo.core.model.roles import Role
from mnemo.core.snapshot.tree import FILE, SYMLINK
from mnemo.features.vault import links
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.scope import attachment_in, vault_of


def vault_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield what a file adds to the vault's index, each as (kind of name, name, value).

    That is its file name, a note's aliases and id, and the addresses that it links to. The value
    is True where only the name's existence matters.
    """
    layout = vault_of(workspace.scope)
    node = workspace.snapshot.node(path)
    roles = workspace.roles(path)
    if node is None or node.kind not in (FILE, SYMLINK) or not layout.is_linkable(path):
        return
    # An excluded file is not checked, but links still reach it.
    yield links.FILES, links.name_key(path), True
    if Role.VAULT not in roles:
        return
    if workspace.failure(path):
        yield UNREADABLE, path, True
    outgoing: Sequence[Ref]
    if Role.CURATED in roles:
        outgoing = links.links_in(workspace, path)
        yield from _front_matter_definitions(workspace, path)
    else:
        # A query may name a note, but that is no link to it.
        outgoing = [ref for ref in attachment_in(workspace, path).refs if ref.kind != QUERY]
    yield from _backlink_definitions(outgoing)


def _front_matter_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield the index entries that a note's front matter gives, as (kind of name, name, value).

    These are its aliases and its id.
    """
    front_matter = workspace.front_matter(path)
    for alias in front_matter.values("aliases"):
        yield links.ALIASES, casefold_nfc(alias.strip()), True
    if note_id := front_matter.text("id"):
        yield links.IDS, note_id, True


def _backlink_definitions(outgoing: Sequence[Ref]) -> Iterator[Definition]:
    """Yield an index entry for each file name that the `outgoing` links point to.

    Its value is the addresses as written: `[[a/Kiln]]` gives `kiln` with `("a/Kiln",)`. A note's
    backlinks are found through these.
    """
    distinct_addresses = dict.fromkeys(links.split_target(link)[0] for link in outgoing)
    addresses_by_name = defaultdict(list)
    for address in distinct_addresses:
        addresses_by_name[links.name_key(address)].append(address)
    for name, addresses in addresses_by_name.items():
        # A link within the note, such as `[[#Use]]`, names no file.
        if name:
            yield links.LINKERS, name, tuple(addresses)
