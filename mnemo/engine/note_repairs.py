"""What a note's broken link should say now, and failing that what it may have meant."""

from itertools import chain, islice
from urllib.parse import quote

from mnemo.extract.facts import MARKDOWN_LINK, Link
from mnemo.index.change import Change
from mnemo.index.links import anchored_headings
from mnemo.index.vault import links
from mnemo.index.vault.layout import fold
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Aside, Place, Problem
from mnemo.model.wording import closest
from mnemo.presets.mason.rules import restyled

# Comparing with every name would make a large vault's findings slow.
_MAX_COMPARED = 200


def _link(problem: Problem) -> Link:
    return Link(problem.subject, problem.place.start, problem.place.end, problem.kind)


def repaired_link(change: Change, problem: Problem) -> str | None:
    path, link = problem.place.path, _link(problem)
    if problem.rule != "link-style":
        return relinked_note(change, path, link)
    match = links.resolve(change.after, path, links.split_target(link)[0])
    return restyled(change.after, path, link) if match and not match.rivals else None


def _earlier_target(change: Change, path: str, link: Link) -> str:
    has_vault = change.before.scope.layout is not None
    return links.target_of(change.before, change.old_path(path), link) if has_vault else ""


def relinked_note(change: Change, path: str, link: Link) -> str | None:
    """The link rewritten to lead where it led before the change, or None if that is unclear."""
    was, after = _earlier_target(change, path, link), change.after
    target = change.new_path(was)
    if not was or was in change.renames.rivals or not after.scope.vault.is_linkable(target):
        return None
    if not after.snapshot.is_file(target):
        return None
    address, mark, fragment = link.text.partition("#")
    old_address, old_fragment = links.split_target(link)
    if links.target_of(after, path, link) != target:
        address = spelled(link, _address(after, path, old_address, target))
    if old_fragment and links.lacks_fragment(after, target, old_fragment):
        renamed = _renamed_headings(change, was, old_fragment)
        if renamed is None and address == link.text.partition("#")[0]:
            return None
        fragment = "#".join(spelled(link, step) for step in renamed) if renamed else fragment
    repaired = address + mark + fragment
    return repaired if repaired != link.text else None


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


def spelled(link: Link, text: str) -> str:
    unsafe = ' %#()<>"' if link.form == MARKDOWN_LINK else ""
    return "".join(quote(c) if c in unsafe else c for c in text)


def _renamed_headings(change: Change, old_path: str, fragment: str) -> list[str] | None:
    before, after, new_path = change.before, change.after, change.new_path(old_path)
    old, new = before.note(old_path).headings, after.note(new_path).headings
    old_anchors = {heading.start: own[0] for heading, own in anchored_headings(before, old_path)}
    new_starts = {own[0]: heading.start for heading, own in anchored_headings(after, new_path)}
    texts, moves = {heading.start: heading.text for heading in new}, change.anchor_moves(old_path)
    steps = []
    for index in links.find_headings(before, old_path, fragment) or ():
        anchor = old_anchors.get(old[index].start, "")
        text = texts.get(new_starts.get(moves.get(anchor, anchor), -1))
        if text is None:
            return None
        steps.append(links.linkable_heading(text))
    return steps or None


class NoteAdvisor:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._names: dict[str, str] | None = None

    def notes(self, problem: Problem) -> tuple[Aside, ...]:
        """What the change did to the link's target."""
        change, link = self._change, _link(problem)
        was = _earlier_target(change, problem.place.path, link)
        if not was or was not in change.touched:
            return ()
        if problem.rule == "broken-link":
            new = change.new_path(was)
            fate = f"moved to {change.after.show(new)}" if new != was else "removed"
            return (Aside(Place(was), f"{fate} by this change", before=True),)
        headings = change.before.note(was).headings
        found = links.find_headings(change.before, was, links.split_target(link)[1]) or []
        places = (Place(was, headings[index].start) for index in found[-1:])
        return tuple(Aside(place, "the heading was here", before=True) for place in places)

    def guess(self, problem: Problem) -> str | None:
        workspace, source = self._change.after, problem.place.path
        address, fragment = links.split_target(_link(problem))
        if problem.rule == "broken-anchor":
            note = workspace.note(problem.target)
            blocks = (f"^{block}" for block in note.block_ids)
            known = chain((links.linkable_heading(each.text) for each in note.headings), blocks)
            found = closest(fragment, islice(known, _MAX_COMPARED), 0.7)
            return found and f"#{found}"
        for path, _ in workspace.holders(links.ALIASES, fold(address))[:1]:
            # An alias helps to find a note, but no link resolves by it.
            return f"[[{links.address_for(workspace, source, path)}|{address}]]"
        name = links.name_key(address)
        if not workspace.is_defined(links.FILES, name):
            name = self._similar_name(name)
        holders = workspace.holders(links.FILES, name)
        return links.address_for(workspace, source, holders[0].path) if holders else None

    def _similar_name(self, name: str) -> str:
        if self._names is None:
            workspace = self._change.after
            files = filter(workspace.scope.vault.is_linkable, workspace.snapshot.walk())
            self._names = {_squeezed(key): key for key in sorted(map(links.name_key, files))}
        wanted = _squeezed(name)
        near = (
            each
            for each in self._names
            if each[:2] == wanted[:2] and abs(len(each) - len(wanted)) < 3
        )
        found = (
            wanted if wanted in self._names else closest(wanted, islice(near, _MAX_COMPARED), 0.85)
        )
        return self._names[found] if found else ""


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name))
