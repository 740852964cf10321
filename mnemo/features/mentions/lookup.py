"""What `query` and the editor say of mentions."""

from collections.abc import Mapping

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import Finder, Lookup, Meaning, Query, View
from mnemo.core.model.refs import PATH, Ref
from mnemo.features.mentions.names import mentions_in


class MentionsLookup(Lookup):
    def finders(self) -> Mapping[Meaning, Finder]:
        return {Meaning.SYMBOL: _find_symbol}

    def about_file(self, workspace: Workspace, path: str) -> View:
        """Give the places that mention a file, for `mnemo query` to show with it."""
        # It is slow to import, and the graph has no use for it.
        from mnemo.features.mentions.listing import mentions_of_path

        return {"mentions": mentions_of_path(workspace, path)}

    def extra_refs(self, workspace: Workspace, path: str) -> list[Ref]:
        """Give the paths that a file mentions."""
        return [ref for ref in mentions_in(workspace, path) if ref.kind == PATH]


def _find_symbol(query: Query) -> View | None:
    """List the places that mention a symbol or a script of this name, if there are any."""
    from mnemo.features.mentions.listing import mentions_of_symbol

    mentions = mentions_of_symbol(query.workspace, query.name)
    if not mentions:
        return None
    return {
        "symbol": {"name": query.name},
        "outbound_refs": [],
        "inbound_refs": [],
        "citations": [],
        "mentions": mentions,
    }
