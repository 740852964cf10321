"""What a feature tells `mnemo query`, `mnemo graph`, the HTML report and the editor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum, auto
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from mnemo.core.edit.transaction import Draft
    from mnemo.core.engine.gate import Gate
    from mnemo.core.index.frozen import Located
    from mnemo.core.index.workspace import Workspace
    from mnemo.core.model.findings import Place
    from mnemo.core.model.refs import Ref, Target

# What `mnemo query --json` prints, or a part of that.
View = dict[str, Any]


class Meaning(IntEnum):
    """What a name that is given to `query` may be, in the order in which these are tried."""

    SECTION = auto()
    ENTRY = auto()
    DECISION = auto()
    FILE = auto()
    SERIES_MEMBER = auto()
    NOTE = auto()
    SYMBOL = auto()


class Query(NamedTuple):
    """A name to look up. For a section, the flags add its references and its ledger entries."""

    workspace: Workspace
    name: str
    with_related: bool = False
    with_changelog: bool = False


# Describes what a query names, or gives None if it finds nothing of that name.
Finder = Callable[[Query], View | None]


class Node(NamedTuple):
    """A file as the graph sees it."""

    # Such as "doc", "code" or "note".
    kind: str
    # It is an orphan if nothing links to it.
    wants_link: bool = False
    # It says something itself, unlike an index or a log, so it can be stale or contradicted.
    is_topical: bool = False
    # It lists other files as a matter of course, so its links show no interest in them.
    is_catalogue: bool = False
    # It sums up a source, which does not change, so it cannot be stale.
    is_record: bool = False
    # It sums up others. Such files are always few, so a folder of them is not thin.
    is_summary: bool = False
    # Its links give names, in any letter case, and not paths.
    links_by_name: bool = False
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


class Upkeep(NamedTuple):
    """What the graph's signals need to know of the workspace as a whole."""

    # The folders that the path in `--topic` may be relative to.
    roots: tuple[str, ...]
    # A note is stale after this long without a change.
    stale_days: int = 90
    # A wiki's folders are kinds of page, and few people among many concepts is no gap.
    has_topic_folders: bool = True
    # By its name as first written, each page that is missing, with the notes that link to it.
    wanted: Mapping[str, Sequence[str]] = MappingProxyType({})
    # The tags that are ripe for a synthesis, and the days and sources that wait to be compiled.
    synthesis_tags: Sequence[str] = ()
    uncompiled_days: Sequence[str] = ()
    waiting_sources: Sequence[str] = ()


class Citable(NamedTuple):
    """Something that code can cite or be bound to, as the report lists it."""

    path: str
    # Such as `§2.1` or `ADR-0007`.
    name: str
    title: str = ""
    status: str = ""
    successors: Sequence[str] = ()
    # The files that cite it, and those that it lists as its implementation, as users see them.
    cited_by: Sequence[str] = ()
    bound_to: Sequence[str] = ()


class Event(NamedTuple):
    """A frozen entry, with all that it says, for the report's timeline."""

    located: Located
    headline: str
    # Each text follows the label that it stands under, such as "Added".
    items: list[tuple[str, str]]


class Caption(NamedTuple):
    """What the editor shows of a place."""

    title: str
    # A line such as `Status: accepted`.
    status: str = ""


class Choice(NamedTuple):
    """One way to finish a reference."""

    text: str
    # What the editor shows beside it. For a place, that is its caption.
    detail: str | Place


class Completion(NamedTuple):
    """The part of a reference that has been typed, and what may take its place."""

    typed: str
    # Give a generator, since only one feature's completion is used.
    choices: Iterable[Choice]
    # It follows a sign that opens nothing else, as `[[` does, so it wins over other readings.
    is_certain: bool = False


class Renamer(NamedTuple):
    """What something is called, and the function that gives it another name in a draft."""

    name: str
    plan: Callable[[Draft, str], object]


class Lookup:
    """What one feature shows of itself. Each default adds nothing.

    Only the features that a workspace has loaded are asked. References need no method here:
    whatever `Workspace.refs` holds is listed, drawn and followed through its `RefKind`.
    """

    # `mnemo query`

    def finders(self) -> Mapping[Meaning, Finder]:
        """A feature overrides this to say which names `mnemo query NAME` can look up in it.

        In `{Meaning.DECISION: find}`, `find` describes `ADR-7`, or gives None if there is no such
        decision. If two features offer one meaning, the one that builds on the other goes first.
        """
        return {}

    def hint_for(self, query: Query) -> str:
        """Give a hint for a query that found nothing, such as a similar name, or else ""."""
        return ""

    def more_section_ids(self, workspace: Workspace) -> Iterable[str]:
        """Give the ids that `--list-sections` shows beyond those of docs' sections and records."""
        return ()

    def about_file(self, workspace: Workspace, path: str) -> View:
        """Give the fields that `mnemo query PATH` gains here, such as the file's mentions."""
        return {}

    def passages(self, query: Query) -> View | None:
        """Give `mnemo query --passages` the note of that name, and the paragraphs that name it."""
        return None

    def entries_citing(self, workspace: Workspace, section_ids: set[str]) -> Iterable[View]:
        """Describe, for `mnemo query`, each changelog entry that cites one of these sections."""
        return ()

    def spell_id(self, workspace: Workspace, kind: str, text: str) -> str:
        """Give an id in full, as `ADR-0007` for `7`, or "" if `kind` is not this feature's."""
        return ""

    # `mnemo graph`

    def adjust_node(self, workspace: Workspace, path: str, node: Node) -> Node:
        """Return a file's node in `mnemo graph` with this feature's facts, such as its tags."""
        return node

    def adjust_upkeep(self, gate: Gate, workspace: Workspace, upkeep: Upkeep) -> Upkeep:
        """Return the workspace-wide inputs of `mnemo graph`, with this feature's filled in.

        A vault, for example, sets when a note is stale, and lists the days that await compiling.
        """
        return upkeep

    # `mnemo report`

    def citables(self, workspace: Workspace) -> Iterable[Citable]:
        """Give the things that code can cite, such as decisions, for the HTML report's table."""
        return ()

    def events(self, workspace: Workspace) -> Iterable[Event]:
        """Give this feature's entries for the HTML report's timeline, in any order."""
        return ()

    # The editor

    def extra_refs(self, workspace: Workspace, path: str) -> Iterable[Ref]:
        """Give the references that the cursor can follow, though `Workspace.refs` lacks them."""
        return ()

    def caption(self, workspace: Workspace, place: Place) -> Caption | None:
        """Give the editor a title and status for a place in a file that this feature owns.

        Return None for any other place. Those in docs are described without a feature's help.
        """
        return None

    def completion(self, workspace: Workspace, path: str, before: str) -> Completion | None:
        """Give the ways to finish a reference, if the text `before` the cursor ends in one."""
        return None

    def renamer(self, workspace: Workspace, kind: str, target: Target) -> Renamer | None:
        """Tell the editor how to rename what a reference leads to, such as a section."""
        return None


def lookups_of(workspace: Workspace) -> list[Lookup]:
    """Give the lookups of the features that a workspace has loaded, in the features' order."""
    lookups = []
    for feature in workspace.scope.features:
        if lookup := feature.lookup():
            lookups.append(lookup)
    return lookups


def full_id(workspace: Workspace, kind: str, text: str) -> str:
    """Give an id as users know it, such as `ADR-0007` for the decision `7`."""
    for lookup in lookups_of(workspace):
        if spelled := lookup.spell_id(workspace, kind, text):
            return spelled
    return text


def renamer_for(workspace: Workspace, kind: str, target: Target) -> Renamer | None:
    """Return the current name of `target` and a function that renames it, for the editor.

    None if no feature can rename a target of this `kind` of reference. Features are asked last to
    first, since later ones build on earlier ones: the store's way to rename a section also updates
    its records, and so replaces the plain one.
    """
    for lookup in reversed(lookups_of(workspace)):
        if renamer := lookup.renamer(workspace, kind, target):
            return renamer
    return None
