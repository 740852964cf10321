"""Links in docs, and the `guide.md#setup` of comments."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote, unquote

from mnemo.extract.formats import doc_format
from mnemo.extract.spelling import label_span, word_span
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.scope import Role, Roles
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Aside, Place
from mnemo.model.refs import FOREIGN, Reach, Ref, Resolution, Splice, Target
from mnemo.refs.addresses import address_of, locate, page_of, split_link, with_fragment
from mnemo.refs.kind import Cited, Closest, Fault, RefKind
from mnemo.snapshot.tree import FILE


class Link(RefKind):
    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        # Tables of contents make these most of all links.
        if ref.text[0] == "#" and workspace.local(names.ANCHORS, path, ref.text[1:]):
            return Resolution(Reach.FOUND, (Target(path, ref.text[1:]),))
        return with_fragment(workspace, locate(workspace, path, ref.text))

    def role(self, roles: Roles) -> str:
        return Role.LINKS

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        show, target = cited.workspace.show, sought.targets[0]
        if sought.reach == Reach.NO_FILE:
            hint = "correct the link, or `git add` the file that it names"
            return Fault(f"`{show(target.path)}` does not exist", hint)
        page = sought.searched[0] or target.path
        message = f"{'this file' if page == cited.path else show(page)} {sought.cause}"
        return Fault(
            f"{message} `#{target.name}`", "link to a heading that exists, or drop the fragment"
        )

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        workspace, (path, fragment) = cited.workspace, sought.targets[0]
        if sought.reach != Reach.NO_FILE:
            page = sought.searched[0]
            anchors = workspace.locals(names.ANCHORS, page) if doc_format(page) else ()
            return (anchor := closest(fragment, anchors, 0.7)) and f"#{anchor}"
        folder, name = paths.parent(path), paths.name(path)
        namesakes = workspace.derive(_files_by_name, "").get(name.casefold(), [])
        found = [each for each in namesakes if each.casefold() == path.casefold()]
        sibling = closest(name, workspace.snapshot.children(folder), 0.8)
        found += namesakes if len(namesakes) == 1 else []
        found += [paths.child(folder, sibling)] if sibling else []
        return paths.relative(found[0], paths.parent(cited.path)) if found else None

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        page = page_of(workspace, target.path)
        found = (each for each in workspace.headings(page) if target.name in each.names)
        return next(
            (Aside(Place(page, each.start), "the heading was here") for each in found), None
        )

    def title(self, workspace: Workspace, target: Target) -> str:
        heading = self.defined_at(workspace, target)
        line = f":{workspace.line(heading.place.path, heading.place.start)}" if heading else ""
        return workspace.show(target.path) + line

    def renamed(self, change: Change, target: Target) -> str:
        page = page_of(change.before, target.path) if target.name else ""
        if page not in change.touched or not doc_format(page):
            return target.name
        after, moves, new_page = change.after, change.anchor_moves(page), change.new_path(page)
        moved = moves.get(target.name) or moves.get(target.name.lower(), target.name)
        if change.is_planned or not after.local(names.ANCHORS, new_page, target.name):
            return moved
        # An anchor that a reworded heading left behind, or passed on, was kept on purpose.
        titles = {name: each.title for each in after.headings(new_page) for name in each.names}
        return moved if titles.get(moved) == titles.get(target.name) else target.name

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """A file that is moved beside another README may well mean that one now."""
        return meant.path == landed.path

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        address, mark, fragment = cited.ref.text.partition("#")
        if target.name != split_link(cited.ref.text)[1]:
            fragment = quote(target.name) if "%" in fragment else target.name
        for each in (address, *self.addresses(cited, address, target.path)):
            yield cited.ref._replace(text=each + mark + fragment)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Words of the link that are its address, or its file's name or path, follow too."""
        workspace, path, ref = cited
        found, text = super().splices(cited, new, was, target), workspace.text(path)
        label = label_span(text, ref)
        if not found or label is None:
            return found
        forms = (ref.text, new.text), (split_link(ref.text)[0], split_link(new.text)[0])
        spellings = [(unquote(old), unquote(now)) for old, now in forms]
        spellings += [(show(was.path), show(target.path)) for show in (paths.name, workspace.show)]
        for old, now in spellings:
            if {".", "/"} & set(old) and (span := word_span(text, label, old)):
                return [*found, Splice(*span, now, is_shown=True)] if old != now else found
        return found

    def addresses(self, cited: Cited, address: str, path: str) -> Iterator[str]:
        written, mark, query = address.partition("?")
        yield address_of(cited.path, written, path) + mark + query


class CommentLink(Link):
    """Its doc is named from the workspace's root or the file's folder. Any other is not ours."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        written, fragment = split_link(ref.text)
        for folder in dict.fromkeys((workspace.inputs.root, paths.parent(path), "")):
            doc = paths.join(folder, written.lstrip("/"))
            if doc and (found := workspace.find(doc)) and found.kind == FILE:
                return with_fragment(
                    workspace, Resolution(Reach.FOUND, (Target(found.path, fragment),))
                )
        return FOREIGN

    def role(self, roles: Roles) -> str:
        return Role.CODE

    def addresses(self, cited: Cited, address: str, path: str) -> Iterator[str]:
        is_relative = address.startswith(("./", "../"))
        yield address_of(cited.path, address, path) if is_relative else cited.workspace.show(path)


def _files_by_name(workspace: Workspace, top: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in workspace.snapshot.walk(top):
        found[paths.name(path).casefold()].append(path)
    return found
