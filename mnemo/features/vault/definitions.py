"""The names that a vault's files define."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mnemo.core.index.names import UNREADABLE
from mnemo.core.index.workspace import Definition, Workspace
from mnemo.core.model.refs import QUERY, Ref
from mnemo.core.model.roles import Role
from mnemo.core.snapshot.tree import FILE, SYMLINK
from mnemo.features.vault import cast, links
from mnemo.features.vault.layout import fold
from mnemo.features.vault.scope import attachment_in, vault_of


def vault_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    layout, node, roles = (
        vault_of(workspace.scope),
        workspace.snapshot.node(path),
        workspace.roles(path),
    )
    # An excluded file is not checked, but links still reach it.
    if node is None or node.kind not in (FILE, SYMLINK) or not layout.is_linkable(path):
        return
    yield links.FILES, links.name_key(path), True
    if Role.VAULT not in roles:
        return
    if workspace.failure(path):
        yield UNREADABLE, path, True
    if Role.CURATED in roles:
        outgoing: Sequence[Ref] = links.links_in(workspace, path)
        aliases = workspace.front(path).values("aliases")
        yield from ((links.ALIASES, fold(alias.strip()), True) for alias in aliases)
        yield from ((cast.PROFILES, "", each) for each in cast.profile_of(workspace, path))
        if own_id := workspace.front(path).text("id"):
            yield links.IDS, own_id, True
    else:
        outgoing = [ref for ref in attachment_in(workspace, path).refs if ref.kind != QUERY]
    addresses = defaultdict(list)
    for address in dict.fromkeys(links.split_target(link)[0] for link in outgoing):
        addresses[links.name_key(address)].append(address)
    yield from ((links.LINKERS, name, tuple(found)) for name, found in addresses.items() if name)
