"""A vault's links: wikilinks, Markdown links in notes, and the cards of a canvas."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from urllib.parse import quote

from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.digests import is_draft_digest
from mnemo.index.layout import fold
from mnemo.index.scope import Role, Roles
from mnemo.index.vault import links
from mnemo.index.workspace import Workspace
from mnemo.model import paths, wording
from mnemo.model.findings import Aside, Place
from mnemo.model.refs import FOREIGN, LINK, NOTE_LINK, Reach, Ref, Resolution, Splice, Target
from mnemo.refs.addresses import lexical_aim
from mnemo.refs.kind import Cited, Closest, Fault
from mnemo.refs.links import Link

# Comparing with every name would make a large vault's findings slow.
_MAX_COMPARED = 200


class NoteLink(Link):
    """A vault's README is written for GitHub, so a Markdown link may also be read as there."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        if workspace.scope.layout is None:
            return FOREIGN
        address, fragment = links.split_target(ref)
        match = links.resolve(workspace, path, address)
        targets = (Target(match.path if match else address, fragment),)
        if match and not (fragment and links.lacks_fragment(workspace, match.path, fragment)):
            return Resolution(Reach.FOUND, targets)
        if ref.kind == NOTE_LINK:
            found = super().resolve(workspace, path, ref._replace(kind=LINK))
            if not found.dangles:
                return found
        if match is None:
            return (
                FOREIGN
                if _is_out_of_sight(workspace, address)
                else Resolution(Reach.NO_FILE, targets)
            )
        is_unread = workspace.is_defined(names.UNREADABLE, match.path)
        return Resolution(Reach.UNREADABLE if is_unread else Reach.NO_NAME, targets, (match.path,))

    def role(self, roles: Roles) -> str:
        return Role.CURATED if Role.NOTE in roles else Role.VAULT

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        workspace, (path, fragment) = cited.workspace, sought.targets[0]
        if sought.reach != Reach.NO_FILE:
            where = "this note" if path == cited.path else workspace.show(path)
            what = "block" if fragment.startswith("^") else "heading"
            return Fault(f"{where} has no {what} `{fragment}`", f"link to a {what} that exists")
        # A draft previews notes that its sync has yet to write.
        if is_draft_digest(workspace, cited.path):
            return None
        hint = "correct the link, or write the note and `git add` it"
        return Fault(f"the vault has no note or file named `{path}`", hint)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        workspace, (address, fragment) = cited.workspace, sought.targets[0]
        if sought.reach != Reach.NO_FILE:
            note = workspace.note(address)
            blocks = (f"^{block}" for block in note.block_ids)
            known = chain((links.linkable_heading(each.text) for each in note.headings), blocks)
            found = wording.closest(fragment, islice(known, _MAX_COMPARED), 0.7)
            return found and f"#{found}"
        for path, _ in workspace.holders(links.ALIASES, fold(address))[:1]:
            # An alias helps to find a note, but no link resolves by it.
            return f"[[{links.address_for(workspace, cited.path, path)}|{address}]]"
        name = links.name_key(address)
        holders = workspace.holders(links.FILES, name)
        holders = holders or workspace.holders(links.FILES, _similar_name(workspace, name))
        return links.address_for(workspace, cited.path, holders[0].path) if holders else None

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        headings = workspace.note(target.path).headings
        for index in (links.find_headings(workspace, *target) or [])[-1:]:
            return Aside(Place(target.path, headings[index].start), "the heading was here")
        return super().defined_at(workspace, target)

    def renamed(self, change: Change, target: Target) -> str:
        """A note's heading is named by its words, and `a#b` names one below another."""
        path, fragment = target
        if not fragment or path not in change.touched:
            return fragment
        before, after, new_path = change.before, change.after, change.new_path(path)
        found = links.find_headings(before, path, fragment)
        if not found:
            return super().renamed(change, target)
        if not links.lacks_fragment(after, new_path, fragment):
            return fragment
        old = {each.start: each.names[0] for each in before.headings(path)}
        starts = {each.names[0]: each.start for each in after.headings(new_path)}
        texts = {each.start: each.text for each in after.note(new_path).headings}
        anchors = (old[before.note(path).headings[index].start] for index in found)
        steps = [
            texts.get(starts.get(change.anchor_moves(path).get(a, a), -1), "") for a in anchors
        ]
        return "#".join(map(links.linkable_heading, steps)) if all(steps) else fragment

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        return True

    def aim(self, cited: Cited) -> str | None:
        """Obsidian looks for any other address all over the vault."""
        _, path, ref = cited
        is_relative = ref.kind == NOTE_LINK and ref.text.startswith(("./", "../"))
        return lexical_aim(path, links.split_target(ref)[0]) if is_relative else None

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        workspace, source, ref = cited
        address, mark, fragment = ref.text.partition("#")
        written, name = links.split_target(ref)
        if name != target.name:
            fragment = "#".join(spelled(ref, step) for step in target.name.split("#"))
        yield ref._replace(text=address + mark + fragment)
        if workspace.scope.vault.is_linkable(target.path) and links.can_name(target.path):
            address = spelled(ref, _address(workspace, source, written, target.path))
            yield ref._replace(text=address + mark + fragment)
        if ref.kind == NOTE_LINK:
            yield from super().respell(cited, was, target)


class Card(NoteLink):
    """A card names its file in full, from the top of the Obsidian vault."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        layout = workspace.scope.layout
        if layout is None:
            return FOREIGN
        for top in (layout.root, layout.top):
            if (file := paths.join(top, ref.text)) and (found := workspace.find(file)):
                return Resolution(Reach.FOUND, (Target(found.path),))
        is_unseen = _is_out_of_sight(workspace, ref.text)
        return FOREIGN if is_unseen else Resolution(Reach.NO_FILE, (Target(ref.text),))

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        layout = cited.workspace.scope.vault
        yield cited.ref._replace(text=paths.relative(target.path, layout.top))

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        return [Splice(new.start, new.end, new.text)]


class Queried(NoteLink):
    """It follows a move. One that names nothing is no fault: the query just finds less."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        layout = workspace.scope.layout
        if layout is None:
            return FOREIGN
        folder = paths.join(layout.top, ref.text)
        if folder and (found := workspace.find(folder)):
            return Resolution(Reach.FOUND, (Target(found.path),))
        match = links.resolve(workspace, path, ref.text)
        return Resolution(Reach.FOUND, (Target(match.path),)) if match else FOREIGN

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        if cited.workspace.snapshot.is_file(target.path):
            yield from super().respell(cited, was, target)
        top = cited.workspace.scope.vault.top
        yield cited.ref._replace(text=paths.relative(target.path, top))

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """The query's own quotes are not known, so a name that may need escapes is left."""
        needs_care = re.search(r"""["'`\\,\[\]]|: | #""", new.text)
        return None if needs_care else [Splice(new.start, new.end, new.text)]


def spelled(ref: Ref, text: str) -> str:
    unsafe = ' %#()<>"|\\' if ref.kind == NOTE_LINK else ""
    return "".join(quote(c) if c in unsafe else c for c in text)


def _address(workspace: Workspace, source: str, written: str, target: str) -> str:
    """In the style of `written`: relative, by path or by name, with or without `.md`."""
    if written.startswith(("./", "../")):
        address = paths.relative(target, paths.parent(source)).removesuffix(".md")
        address = address if address.startswith("../") else f"./{address}"
    elif "/" in written:
        address = links.full_address(workspace.scope.vault, target)
    else:
        address = links.address_for(workspace, source, target)
    return address + (".md" if written.endswith(".md") and target.endswith(".md") else "")


def _is_out_of_sight(workspace: Workspace, address: str) -> bool:
    """It leads to a day to come, into a submodule or a linked folder, or to ignored raw files."""
    layout = workspace.scope.vault
    if layout.is_periodic(address):
        return True
    if "/" not in address:
        return False
    path = layout.path(address.lstrip("/"))
    if layout.is_forbidden(path) or workspace.find(path if "." in address else f"{path}.md"):
        return True
    raw_folders = (each for each in paths.ancestors(path) if layout.is_raw(f"{each}/x"))
    outermost = min(raw_folders, key=len, default=None)
    return outermost is not None and workspace.find(outermost) is None


def _similar_name(workspace: Workspace, name: str) -> str:
    known, wanted = workspace.derive(_squeezed_names, ""), _squeezed(name)
    near = (each for each in known if each[:2] == wanted[:2] and abs(len(each) - len(wanted)) < 3)
    found = (
        wanted if wanted in known else wording.closest(wanted, islice(near, _MAX_COMPARED), 0.85)
    )
    return known[found] if found else ""


def _squeezed_names(workspace: Workspace, top: str) -> dict[str, str]:
    files = filter(workspace.scope.vault.is_linkable, workspace.snapshot.walk(top))
    return {_squeezed(key): key for key in sorted(map(links.name_key, files))}


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name))
