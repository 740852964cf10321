"""What a kind of reference must say for every command to handle it."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple

from mnemo import formats
from mnemo.core.index.change import Change
from mnemo.core.index.scope import Roles
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import refs
from mnemo.core.model.findings import Aside
from mnemo.core.model.refs import Ref, Resolution, Splice, Target
from mnemo.formats.spelling import address_span, qualifier_span

# Each is imported when a file first has such a reference.
_KINDS = {
    refs.LINK: "links.Link",
    refs.COMMENT_LINK: "links.CommentLink",
    refs.PAGE: "links.Link",
    refs.INCLUDE: "includes.Include",
    refs.IMPORT: "imports.Import",
    refs.LABEL: "labels.Label",
    refs.TITLE: "labels.Title",
    refs.WIKILINK: "notes.NoteLink",
    refs.NOTE_LINK: "notes.NoteLink",
    refs.CARD: "notes.Card",
    refs.QUERY: "notes.Queried",
    refs.SECTION: "sections.SectionRef",
    refs.IMPACT: "sections.Impact",
    refs.DECISION: "series.Decisions",
    refs.ENTRY: "series.Entries",
    refs.BINDING: "bindings.BoundFile",
    refs.MEMBER: "members.SeriesId",
    refs.PATH: "mentions.files.PathMention",
    refs.LINES: "mentions.lines.LineNumbers",
    refs.COMMAND: "mentions.commands.Command",
    refs.SYMBOL: "mentions.drift.Mention",
    refs.SNIPPET: "mentions.drift.Mention",
}
# The candidate that is most like a word, if it is at least this much like it.
Closest = Callable[[str, Collection[str], float], str | None]


class Cited(NamedTuple):
    """A reference where it stands."""

    workspace: Workspace
    path: str
    ref: Ref


class Fault(NamedTuple):
    message: str
    hint: str


class RefKind:
    """The defaults suit an address: a reference that is written as a file and a name in it."""

    # It is written as an id, which anything may come to hold, and not as an address.
    is_id = False

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        raise NotImplementedError

    def role(self, roles: Roles) -> str:
        """The role that a file needs for one that dangles to be reported, if any will do it."""
        return ""

    def subject(self, workspace: Workspace, ref: Ref) -> str:
        return ref.text

    def written(self, cited: Cited, new: Ref) -> str:
        """A repair, as a hint shows it."""
        return self.subject(cited.workspace, new)

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """What to say of one that dangles."""
        return None

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """What one that dangles may have meant."""
        return None

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Where a name stood before the change that took it away."""
        return None

    def title(self, workspace: Workspace, target: Target) -> str:
        return workspace.show(target.path)

    def renamed(self, change: Change, target: Target) -> str:
        """The name that the target has after the change."""
        return target.name

    def aim(self, cited: Cited) -> str | None:
        """For an address, the path that it asks for, even if nothing is there."""
        return None

    def split_off(self, change: Change, target: Target) -> Target | None:
        """Where a part of a file is now, if the change took it to another file."""
        return None

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Whether it is a fault to lead to `landed`, while what it meant lives on."""
        return True

    def is_sincere(self, cited: Cited, target: Target) -> bool:
        """False if there is a sign that it meant something else than it resolved to."""
        return True

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterable[Ref]:
        """Ways to write it that may lead to `target`, the closest to its present style first."""
        return ()

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """The edits that turn it into `new`, or None if it is not written plainly enough."""
        span = address_span(cited.workspace.text(cited.path), cited.ref)
        return None if span is None else [Splice(*span, new.text)]


@cache
def kind_named(name: str) -> RefKind:
    kind: RefKind = formats.reader(f"refs.{_KINDS[name]}")()
    return kind


def resolve(workspace: Workspace, path: str, ref: Ref) -> Resolution:
    return kind_named(ref.kind).resolve(workspace, path, ref)


def follows_a_link(cited: Cited) -> bool:
    """Whether a § has its doc from a link, which is checked and repaired by itself."""
    workspace, path, ref = cited
    if ref.kind != refs.SECTION or ref.tie == refs.LINKED:
        return ref.kind == refs.SECTION
    is_named = ref.tie and formats.doc_format(ref.qualifier.partition("#")[0])
    span = qualifier_span(workspace.text(path), ref, ref.qualifier if is_named else ref.context)
    links = (each for each in workspace.refs(path) if each.kind in (refs.LINK, refs.NOTE_LINK))
    if span is None:
        return any(link.text in (ref.qualifier, ref.context) for link in links)
    return any(link.start <= span[0] < link.end for link in links)
