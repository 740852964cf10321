"""Links in docs, and the `guide.md#setup` of comments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.extract.formats import doc_format
from mnemo.extract.spelling import label_span, word_span
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.index.scope import Role, Roles
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Aside, Place
from mnemo.model.refs import (
    FOREIGN,
    FROM_ROOT,
    IN_HTML,
    INCLUDE,
    LINK,
    NOTE_LINK,
    Reach,
    Ref,
    Resolution,
    Splice,
    Target,
)
from mnemo.refs.addresses import as_one_word, encoded, is_route, plain_address, split_link
from mnemo.refs.anchors import page_of, parts_of, with_fragment
from mnemo.refs.kind import Cited, Closest, Fault, RefKind
from mnemo.refs.locating import aim_of, includers, locate_ref, spellings
from mnemo.refs.sites import generator_of
from mnemo.snapshot.tree import FILE

# What Markdown would not show as it is written.
_MARKUP = r"[][*`<|\\~$&]|(?<![^\W_])_|_(?![^\W_])"
_PREFERENCE = (
    Reach.FOUND,
    Reach.GUESSED,
    Reach.AMBIGUOUS,
    Reach.UNKNOWN,
    Reach.UNREADABLE,
    Reach.NO_NAME,
    Reach.NO_FILE,
    Reach.FOREIGN,
)


class Link(RefKind):
    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        # Tables of contents make these most of all links.
        if ref.text[0] == "#" and workspace.local(names.ANCHORS, path, ref.text[1:]):
            return Resolution(Reach.FOUND, (Target(path, ref.text[1:]),))
        found = self.resolve_in(workspace, path, ref)
        if found.reach == Reach.FOUND:
            return found
        # What is included is read as part of the page that includes it.
        options = [
            found,
            *(self.resolve_in(workspace, page, ref) for page in includers(workspace, path)),
        ]
        return min(options, key=lambda each: _PREFERENCE.index(each.reach))

    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        found = with_fragment(workspace, page, locate_ref(workspace, page, ref))
        site = workspace.scope.site_of(page)
        if site and ref.text[0] == "#" and found.reach != Reach.FOUND and not ref.tie:
            return generator_of(site).anchor_elsewhere(workspace, site, ref.text[1:]) or found
        return found

    def role(self, roles: Roles) -> str:
        return Role.NAVIGATION if Role.NAVIGATION in roles else Role.LINKS

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        show, target = cited.workspace.show, sought.targets[0]
        if sought.reach == Reach.NO_FILE:
            hint = "correct the link, or `git add` the file that it names"
            return Fault(sought.cause or f"`{show(target.path)}` does not exist", hint)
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
        if workspace.scope.site_of(cited.path):
            return self._suggest_page(cited, Target(path, fragment), closest)
        namesakes = workspace.derive(_files_by_name, "").get(name.casefold(), [])
        found = [each for each in namesakes if each.casefold() == path.casefold()]
        sibling = closest(name, workspace.snapshot.children(folder), 0.8)
        found += namesakes if len(namesakes) == 1 else []
        found += [paths.child(folder, sibling)] if sibling else []
        return paths.relative(found[0], paths.parent(cited.path)) if found else None

    def _suggest_page(self, cited: Cited, sought: Target, closest: Closest) -> str | None:
        """A file that is so named, or nearly, as the site would have it written."""
        workspace, folder, name = (
            cited.workspace,
            paths.parent(sought.path),
            paths.name(sought.path),
        )
        by_name = workspace.derive(_files_by_name, "")
        spelt = [
            name,
            *(f"{paths.stem(name)}{end}" for end in (".md", ".mdx", ".rst") if is_route(name)),
        ]
        files = [each for one in spelt for each in by_name.get(one.casefold(), [])]
        files = [each for each in files if paths.parent(each) == folder] or files
        if len(files) != 1:
            sibling = closest(name, workspace.snapshot.children(folder), 0.8)
            files = [paths.child(folder, sibling)] if sibling else []
        options = (
            new for file in files for new in self.respell(cited, sought, sought._replace(path=file))
        )
        found = (
            new for new in options if self.resolve(workspace, cited.path, new).reach == Reach.FOUND
        )
        return next((new.text for new in found), None)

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
        page, (_, name) = page_of(change.before, target.path) if target.name else "", target
        if not doc_format(page):
            return name
        parts = parts_of(change.before, page) if change.before.scope.sites else [page]
        for part in filter(change.touched.__contains__, parts):
            after, moves, new_part = change.after, change.anchor_moves(part), change.new_path(part)
            if not (moved := moves.get(name) or moves.get(name.lower())):
                continue
            if change.is_planned or not after.local(names.ANCHORS, new_part, name):
                return moved
            # An anchor that a reworded heading left behind, or passed on, was kept on purpose.
            titles = {own: each.title for each in after.headings(new_part) for own in each.names}
            return moved if titles.get(moved) == titles.get(name) else name
        return name

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """A file that is moved beside another README may well mean that one now."""
        return meant.path == landed.path

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        address, mark, fragment = cited.ref.text.partition("#")
        if target.name != was.name:
            fragment = encoded(target.name, fragment).replace("%3A", ":")
        yield cited.ref._replace(text=address + mark + fragment)
        query = "".join(address.partition("?")[1:])
        for each in self.addresses(cited, was.path, target.path):
            yield cited.ref._replace(text=self.spelled(cited, each) + query + mark + fragment)

    def spelled(self, cited: Cited, address: str) -> str:
        """A URL is percent-encoded. A generator's own notation holds a path as it is."""
        workspace, path, ref = cited
        written, _ = split_link(ref.text)
        if ref.kind in (LINK, NOTE_LINK):
            # In HTML, a quote of either kind may close the attribute.
            return encoded(address, written, "'" if ref.tie else "")
        if ref.tie == FROM_ROOT or "%" in written:
            return encoded(address, written)
        # It must not start as a scheme does, or with one of a Sphinx role's own signs.
        is_in_role = workspace.text(path)[ref.start - 1 : ref.start] == b"`"
        is_misread = ":" in address.partition("/")[0] or (is_in_role and address[0] in "!~")
        return f"./{address}" if is_misread else address

    def aim(self, cited: Cited) -> str | None:
        return aim_of(*cited)

    def split_off(self, change: Change, target: Target) -> Target | None:
        return change.split_off(target)

    def addresses(self, cited: Cited, was: str, target: str) -> Iterator[str]:
        workspace, path, ref = cited
        for source in (path, *includers(workspace, path)):
            yield from spellings(workspace, source, ref, was, target)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Words of the link that are its address, or its file's name or path, follow too."""
        workspace, path, ref = cited
        found, text = super().splices(cited, new, was, target), workspace.text(path)
        is_setting = Role.NAVIGATION in workspace.roles(path)
        if found is None and (is_setting or ref.tie == IN_HTML or ref.kind == INCLUDE):
            # Its span is the whole of a quoted value, whatever escapes that has.
            return [Splice(ref.start, ref.end, new.text)]
        label = label_span(text, ref)
        if not found or label is None:
            return found
        forms = (ref.text, new.text), (split_link(ref.text)[0], split_link(new.text)[0])
        spellings = [(unquote(old), unquote(now)) for old, now in forms]
        spellings += [(show(was.path), show(target.path)) for show in (paths.name, workspace.show)]
        for old, now in spellings:
            if {".", "/"} & set(old) and old.strip("./") and (span := word_span(text, label, old)):
                is_code = text.count(b"`", label[0], span[0]) % 2 == 1
                words = now if is_code else re.sub(_MARKUP, r"\\\g<0>", now)
                return [*found, Splice(*span, words, is_shown=True)] if old != now else found
        return found


class CommentLink(Link):
    """Its doc is named from the workspace's root or the file's folder. Any other is not ours.

    A docstring may be shown in a site, and then names a page as that site's own pages do.
    """

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        written, fragment = split_link(ref.text)
        written = unquote(written)
        folders = () if ref.tie else (workspace.inputs.root, paths.parent(path), "")
        docs = [paths.join(folder, written.lstrip("/")) for folder in dict.fromkeys(folders)]
        docs += (
            paths.join(folder, written.lstrip("./") + suffix)
            for folder in _docstring_folders(workspace, ref)
            for suffix in ((".rst", ".md") if ref.tie else ("",))
        )
        for found in map(workspace.find, filter(None, docs)):
            if found and found.kind == FILE:
                located = Resolution(Reach.FOUND, (Target(found.path, fragment),))
                return with_fragment(workspace, found.path, located)
        return FOREIGN

    def role(self, roles: Roles) -> str:
        return Role.CODE

    def addresses(self, cited: Cited, was: str, target: str) -> Iterator[str]:
        workspace, path, ref = cited
        written, _ = split_link(ref.text)
        lead = written.removesuffix(written.lstrip("./"))
        for folder in _docstring_folders(workspace, ref):
            page = paths.relative(target, folder)
            if paths.is_within(was, folder):
                yield lead + (page.rpartition(".")[0] if ref.tie else page)
        yield plain_address(path, written, target) if lead[:1] == "." else workspace.show(target)

    def spelled(self, cited: Cited, address: str) -> str:
        return address if cited.ref.tie else as_one_word(address)

    def aim(self, cited: Cited) -> str | None:
        return None


def _docstring_folders(workspace: Workspace, ref: Ref) -> list[str]:
    kind = "sphinx" if ref.tie else "mkdocs" if ref.text.startswith("../") else ""
    return [site.mounts[0].folder for site in workspace.scope.sites if site.kind == kind]


def _files_by_name(workspace: Workspace, top: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in workspace.snapshot.walk(top):
        found[paths.name(path).casefold()].append(path)
    return found
