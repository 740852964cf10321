"""A comment's citation of an id in the store's inventory, such as `ARP_07`."""

import re
from collections.abc import Iterator

from mnemo.core.index.names import INVENTORY_IDS, UNREADABLE
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import Scanner, Syntax
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.core.refs.kind import RefKind
from mnemo.features.citations.settings import CodeRefs
from mnemo.formats.passage import Passage
from mnemo.prose.references import WORD_START

INVENTORY_ID = "inventory id"
DEPRECATED = "deprecated"

# An id ends in a digit, so that a constant such as `ARP_TIMEOUT` is none.
_ID_TAIL = r"[A-Z0-9_]*[0-9](?![A-Za-z0-9_])"
# The `3.13` or `D.2.select` of an outside specification, without a full stop after it.
_PATH_TAIL = r"[A-Za-z0-9_./-]*[A-Za-z0-9_]"


def with_inventory_scanners(syntax: Syntax, settings: CodeRefs) -> Syntax:
    """Return `syntax` with a scanner for each form of id, whose markers are its prefixes."""
    scanners = (
        Scanner(settings.inventory_prefixes, _cited_ids),
        Scanner(settings.inventory_path_prefixes, _cited_paths),
    )
    in_use = [scanner for scanner in scanners if scanner.markers]
    return syntax._replace(scanners=(*syntax.scanners, *in_use))


def _cited_ids(passage: Passage, syntax: Syntax) -> Iterator[Ref]:
    return _cited(passage, _prefixes_for(_cited_ids, syntax), _ID_TAIL)


def _cited_paths(passage: Passage, syntax: Syntax) -> Iterator[Ref]:
    return _cited(passage, _prefixes_for(_cited_paths, syntax), _PATH_TAIL)


def _prefixes_for(find: object, syntax: Syntax) -> tuple[str, ...]:
    """Return the markers of the scanner that has this function."""
    return next(scanner.markers for scanner in syntax.scanners if scanner.find is find)


def _cited(passage: Passage, prefixes: tuple[str, ...], tail: str) -> Iterator[Ref]:
    """Yield each word of a comment that is one of the prefixes, and then matches `tail`."""
    any_prefix = "|".join(map(re.escape, sorted(prefixes, key=len, reverse=True)))
    for match in re.finditer(f"{WORD_START}(?:{any_prefix}){tail}", passage.prose):
        yield Ref(INVENTORY_ID, match[0], *passage.span(*match.span()))


class InventoryRef(RefKind):
    """It has no role, since `inventory_rules` reports one that dangles."""

    is_id = True

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        for file in workspace.files_defining(INVENTORY_IDS, ref.text):
            return Resolution(Reach.FOUND, (Target(file.path, ref.text),))
        for store in workspace.scope.record_stores:
            if workspace.is_defined(UNREADABLE, store):
                return Resolution(Reach.UNREADABLE, searched=(store,))
        return Resolution(Reach.NO_NAME)
