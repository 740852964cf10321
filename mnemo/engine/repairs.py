"""What a broken reference should say now, where the change itself shows it."""

import posixpath
from typing import NamedTuple
from urllib.parse import quote

from mnemo.checks.links import cited_page
from mnemo.checks.retargeting import renumbered, spelled_like
from mnemo.extract.facts import ANCHOR, MARKDOWN_LINK, SECTION, WIKILINK
from mnemo.index.change import Change, references
from mnemo.index.links import Destination, anchor_page, missing_anchor, resolve_link, split_link
from mnemo.model import paths
from mnemo.model.findings import Problem
from mnemo.snapshot.tree import FOLDER


class Repair(NamedTuple):
    # An id without its sign, or a link's destination.
    old: str
    new: str


def repair(change: Change, problem: Problem) -> Repair | None:
    if problem.kind in (WIKILINK, MARKDOWN_LINK):
        from mnemo.engine.note_repairs import repaired_link

        link = repaired_link(change, problem)
        if link or problem.kind == WIKILINK:
            return Repair(problem.subject, link) if link else None
    if not change.paths:
        return None
    if problem.rule in ("broken-link", "broken-anchor"):
        link = relinked(
            change, problem.place.path, problem.subject, in_comment=problem.kind == ANCHOR
        )
        return Repair(problem.subject, link) if link else None
    if problem.kind != SECTION or problem.rule not in (
        "orphan-ref",
        "citation-missing",
        "retargeted-ref",
    ):
        return None
    path, start, *_ = problem.place
    for reference in references(change.after, path) if change.moves_sections else ():
        if reference.start == start and (meant := renumbered(change, path, reference)):
            return Repair(reference.id, spelled_like(reference.id, meant[1]))
    return None


def earlier_destination(
    change: Change, path: str, link: str, *, in_comment: bool
) -> Destination | None:
    """Where the link led before the change, if anywhere."""
    resolve = cited_page if in_comment else resolve_link
    found = resolve(change.before, change.old_path(path), link)
    return found if found and found.kind else None


def relinked(change: Change, path: str, link: str, *, in_comment: bool = False) -> str | None:
    """The link rewritten to lead where it led before the change, or None if that is unclear."""
    was = earlier_destination(change, path, link, in_comment=in_comment)
    target = was and (
        _new_folder(change, was.path) if was.kind == FOLDER else change.new_path(was.path)
    )
    if was is None or target is None or change.after.find(target) is None:
        return None
    if was.path in change.renames.rivals:
        return None
    address, mark, fragment = link.partition("#")
    now = (cited_page if in_comment else resolve_link)(change.after, path, link)
    if now is None or now.path != target:
        if in_comment:
            address = change.after.show(target)
        else:
            address = address_of(path, split_link(link)[0], target) + "".join(
                address.partition("?")[1:]
            )
    if was.fragment:
        moved = change.anchor_moves(anchor_page(change.before, was)).get(was.fragment)
        page = anchor_page(change.after, Destination(target, was.kind, was.fragment))
        if moved:
            fragment = quote(moved) if "%" in fragment else moved
        elif address == link.partition("#")[0] and missing_anchor(change.after, page, was.fragment):
            return None
    repaired = address + mark + fragment
    return repaired if repaired != link else None


def moved_to(change: Change, path: str) -> str | None:
    """Where the change put a file or folder that is gone, if there is one answer."""
    was = change.before.find(path)
    if was is None or change.after.find(path) or was.path in change.renames.rivals:
        return None
    if was.kind == FOLDER:
        return _new_folder(change, was.path)
    return change.renames.moves.get(was.path)


def _new_folder(change: Change, folder: str) -> str | None:
    """Where a folder went, if all that left it went to one place."""
    if change.after.snapshot.node(folder):
        return folder
    moved = (
        (old[len(folder) :], new)
        for old, new in change.renames.moves.items()
        if paths.is_within(old, folder)
    )
    places = {new.removesuffix(rest) if new.endswith(rest) else None for rest, new in moved}
    return places.pop() if len(places) == 1 else None


def address_of(source: str, written: str, target: str) -> str:
    """The way from `source` to `target`, in the style of `written`."""
    if written.startswith("/"):
        address = "/" + target
    else:
        address = posixpath.relpath("/" + target, "/" + paths.parent(source))
        address = "./" + address if written.startswith("./") and address[0] != "." else address
    address += "/" if written.endswith("/") else ""
    unsafe = '%#?()<>"' + ("" if " " in written else " ")
    escape_all = "%" in written and written.isascii()
    return "".join(
        quote(c) if c in unsafe or (escape_all and not c.isascii()) else c for c in address
    )
