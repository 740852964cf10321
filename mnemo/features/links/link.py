"""Links in docs, and the `guide.md#setup` of comments."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from mnemo.core.index.change import Change
from mnemo.core.index.ignored import is_ignored
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import (
    FROM_ROOT,
    IN_HTML,
    INCLUDE,
    LINK,
    LOOSE,
    NOTE_LINK,
    Reach,
    Ref,
    Resolution,
    Splice,
    Target,
)
from mnemo.core.model.roles import Role, Roles
from mnemo.core.refs.kind import Caveat, Cited, Closest, Fault, Form
from mnemo.features.links.addresses import (
    decoded_path,
    is_route,
    looks_like_scheme,
    percent_encode,
    split_link,
)
from mnemo.features.links.anchors import (
    check_fragment,
    heading_named,
    is_marked_in_a_heading,
    is_of_unreleased_notes,
    is_sure_anchor,
    page_of,
    page_with_includes,
)
from mnemo.features.links.heading_moves import anchor_moves, split_off
from mnemo.features.links.locating import including_pages, intended_path_of, locate_ref, spellings
from mnemo.features.links.names import ANCHORS
from mnemo.features.links.scope import site_of, sites_of
from mnemo.features.links.sites import generator_of
from mnemo.features.links.suggestions import likely_file, likely_page, suggest_anchor
from mnemo.features.links.written_address import WrittenAddress
from mnemo.formats import doc_format
from mnemo.formats.spelling import link_text_span, word_span
from mnemo.prose.sections import split_number

# What Markdown would not show as it is written. An underscore inside a word is safe.
_MARKUP = r"[][*`<|\\~$&]|(?<![^\W_])_|_(?![^\W_])"
# Of a link's outcomes in the pages that include it, the one that is first here counts.
_BEST_TO_WORST = (
    Reach.FOUND,
    Reach.GUESSED,
    Reach.AMBIGUOUS,
    Reach.UNKNOWN,
    Reach.UNREADABLE,
    Reach.NO_NAME,
    Reach.NO_FILE,
    Reach.FOREIGN,
)


class Link(WrittenAddress):
    """A link to a file or a page, with or without a fragment."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return a link's best outcome, from its own file or from any page that includes that."""
        # This is a shortcut for `#heading`, which tables of contents make the commonest link.
        if ref.text[0] == "#" and workspace.name_in_doc(ANCHORS, path, ref.text[1:]):
            return Resolution(Reach.FOUND, (Target(path, ref.text[1:]),))
        own = self.resolve_in(workspace, path, ref)
        if own.reach == Reach.FOUND:
            return own
        # What is included is read as part of the page that includes it.
        outcomes = [own]
        for page in including_pages(workspace, path):
            outcomes.append(self.resolve_in(workspace, page, ref))
        return min(outcomes, key=lambda outcome: _BEST_TO_WORST.index(outcome.reach))

    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        """Return where a link leads as read in `page`: its own file, or one including it."""
        resolution = check_fragment(workspace, page, locate_ref(workspace, page, ref))
        site = site_of(workspace.scope, page)
        if site and ref.text[0] == "#" and resolution.reach != Reach.FOUND and ref.is_plain_link:
            # A generator may find `#name` in another page, as Sphinx does with a label.
            return generator_of(site).anchor_elsewhere(workspace, site, ref.text[1:]) or resolution
        if ref.notation == LOOSE and resolution.reach == Reach.NO_NAME:
            # Such a value is reported only once it stops resolving, as any unverified link is.
            return resolution._replace(reach=Reach.UNKNOWN)
        return resolution

    def role(self, roles: Roles) -> str:
        """Return the role that a file with `roles` needs for its broken links to be reported.

        That is `NAVIGATION` for a site's settings file, and otherwise `LINKS`, which marks a
        checked doc.
        """
        if Role.NAVIGATION in roles:
            return Role.NAVIGATION
        return Role.LINKS

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Return the message and the hint for a link that misses its file or its fragment."""
        workspace = cited.workspace
        target = sought.targets[0]
        if sought.reach == Reach.NO_FILE:
            return _missing_file_fault(cited, target.path, sought.cause)
        page = sought.searched[0] or target.path
        subject = "this file" if page == cited.path else workspace.show(page)
        # The cause reads like "has no anchor".
        message = f"{subject} {sought.cause} `#{target.name}`"
        return Fault(message, "link to a heading that exists")

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the anchor or the address that a broken link may have meant, for a hint.

        `sought` is the link's failed lookup, and `closest` picks the candidate most like a word.
        """
        if sought.searched:
            fragment = sought.targets[0].name
            return suggest_anchor(cited.workspace, sought.searched[0], fragment, closest)
        if sought.reach == Reach.NO_FILE:
            target = sought.targets[0]
        elif not sought.is_built and (path := self.intended_path(cited)):
            target = Target(path, split_link(cited.ref.text)[1])
        else:
            return None
        if site_of(cited.workspace.scope, cited.path):
            return self._suggest_page(cited, target, closest)
        if file := likely_file(cited.workspace, target.path, closest):
            return paths.relative(file, paths.parent(cited.path))
        return None

    def _suggest_page(self, cited: Cited, sought: Target, closest: Closest) -> str | None:
        """Return a working address for a site's broken link, in the link's own style, or None.

        It leads to a file whose name is that of the missing target `sought`, or nearly so.
        """
        workspace = cited.workspace
        file = likely_page(workspace, sought.path, closest)
        if file is None:
            return None
        for respelled in self.respell(cited, sought, Target(file, sought.name)):
            if self.resolve(workspace, cited.path, respelled).reach == Reach.FOUND:
                return respelled.text
        return None

    def form(self, cited: Cited) -> Form | None:
        from mnemo.features.links.evidence.forms import form_of_link

        return form_of_link(cited)

    def with_form(self, workspace: Workspace, path: str, form: Form, refs: list[Ref]) -> list[Ref]:
        from mnemo.features.links.evidence.forms import links_with_form

        return links_with_form(workspace, path, form, refs)

    def caveat(self, cited: Cited, sought: Resolution) -> Caveat | None:
        from mnemo.features.links.evidence.forms import caveat_of_link

        return caveat_of_link(cited, sought)

    def explain_herd(self, members: Sequence[Cited]) -> Fault | None:
        from mnemo.features.links.evidence.explaining import explain_links

        return explain_links(members)

    def herd_hint(self) -> str:
        return (
            "if they are stale, repair them; if a site shows these docs, state it in a [[sites]] "
            "row; if the docs are published from elsewhere, list them in `workspace.exclude`"
        )

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Return a note that points at the heading with the target's anchor, if one has it.

        It says "was", because findings show it for the workspace before a change.
        """
        page = page_of(workspace, target.path)
        if heading := heading_named(workspace, page, target.name):
            return Aside(Place(page, heading.start), "the heading was here")
        return None

    def title(self, workspace: Workspace, target: Target) -> str:
        """Return the target as a message shows it: its file, and the line of its heading."""
        heading = self.defined_at(workspace, target)
        if heading is None:
            return workspace.show(target.path)
        line = workspace.line(heading.place.path, heading.place.start)
        return f"{workspace.show(target.path)}:{line}"

    def renamed(self, change: Change, target: Target) -> str:
        """Return the anchor that the target's heading has after the change, or else the old anchor.

        The heading may be in the target's page or, in a site, in a doc that the page includes.
        """
        anchor = target.name
        if not anchor:
            return anchor
        page = page_of(change.before, target.path)
        if not doc_format(page) or is_of_unreleased_notes(change.before, target):
            return anchor
        docs = page_with_includes(change.before, page) if sites_of(change.before.scope) else [page]
        for doc in docs:
            if doc not in change.touched:
                continue
            moves = anchor_moves(change, doc)
            old_anchor = anchor if anchor in moves else anchor.lower()
            new_anchor = moves.get(old_anchor)
            if not new_anchor:
                continue
            if _is_anchor_kept(change, change.new_path(doc), anchor, new_anchor):
                return anchor
            # A guess at the new anchor is never written.
            was = heading_named(change.before, doc, old_anchor)
            new_doc = change.new_path(doc)
            if was and not is_sure_anchor(change.after, new_doc, new_anchor, was, old_anchor):
                return anchor
            return new_anchor
        return anchor

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Return whether it is a fault that a link now leads to `landed` instead of `meant`.

        It is for another heading of the same file. Another file is no fault: a doc that is moved
        beside another README may well mean that one.
        """
        return meant.path == landed.path

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield candidate repairs for a link that led to `was` and must now lead to `target`.

        The first changes only the fragment. The others also change the path, and keep any query.
        """
        address, hash_sign, fragment = cited.ref.text.partition("#")
        if target.name != was.name:
            # A colon in a fragment cannot pass for a scheme.
            fragment = percent_encode(target.name, fragment).replace("%3A", ":")
        yield cited.ref._replace(text=address + hash_sign + fragment)
        _, question_mark, query = address.partition("?")
        tail = question_mark + query + hash_sign + fragment
        for new_address in self.addresses(cited, was.path, target.path):
            yield cited.ref._replace(text=self.escape(cited, new_address) + tail)

    def escape(self, cited: Cited, address: str) -> str:
        """Return a new address escaped so that it can replace that of the cited reference.

        A URL is percent-encoded. A generator's own notation, such as Sphinx's `:doc:`, holds a path
        as it is, unless it is a route from the site's root or the old one had escapes.
        """
        workspace, path, ref = cited
        written, _ = split_link(ref.text)
        if ref.kind in (LINK, NOTE_LINK):
            # In HTML, a quote of either kind may close the attribute.
            extra_escapes = "" if ref.is_plain_link else "'"
            return percent_encode(address, written, also=extra_escapes)
        if ref.notation == FROM_ROOT or "%" in written:
            return percent_encode(address, written)
        # `./` keeps `a:b.md` from reading as a URL, and `!` or `~` as a Sphinx role's modifier.
        is_in_role = workspace.text(path)[ref.start - 1 : ref.start] == b"`"
        if looks_like_scheme(address) or (is_in_role and address.startswith(("!", "~"))):
            return f"./{address}"
        return address

    def intended_path(self, cited: Cited) -> str | None:
        """Return the repository path that the link points at, even if nothing is there."""
        return intended_path_of(*cited)

    def split_off(self, change: Change, target: Target) -> Target | None:
        """Return the target's new file and anchor, if its heading moved to another doc."""
        return split_off(change, target)

    def addresses(self, cited: Cited, was: str, target: str) -> Iterator[str]:
        """Yield candidate addresses of `target`, for repairing a link that led to the file `was`.

        They are relative to the link's own file, and then to each page that includes that file.
        """
        workspace, path, ref = cited
        for source in (path, *including_pages(workspace, path)):
            yield from spellings(workspace, source, ref, was, target)

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the edits that turn the link into `new`, or None if there is no telling where.

        The address is sought in the link's span. Failing that, a value in HTML, an include or a
        site's settings (`mkdocs.yml`) is replaced whole. A label that repeats the old address or
        file name, as in `[a.md](a.md)`, is updated too.
        """
        workspace, path, ref = cited
        if edits_around_tag := _edits_around_tag(cited, new):
            return edits_around_tag
        edits = super().splices(cited, new, was, target)
        is_in_site_settings = Role.NAVIGATION in workspace.roles(path)
        span_is_address = is_in_site_settings or ref.notation == IN_HTML or ref.kind == INCLUDE
        if edits is None and span_is_address:
            # Escapes in a quoted value kept the address from being found, but it fills the span.
            # The rewriter drops the edit if the file would not then parse to `new`.
            return [Splice(ref.start, ref.end, new.text)]
        if not edits:
            return edits
        if label_edit := _label_edit(cited, new, was, target) or _number_edit(cited, target):
            return [*edits, label_edit]
        return edits


def _missing_file_fault(cited: Cited, path: str, cause: str) -> Fault:
    """Return the message and the hint for a link to `path`, which is not there.

    `cause` is the message of a site's own, if it has one.
    """
    workspace = cited.workspace
    shown = workspace.show(path)
    address, _ = split_link(cited.ref.text)
    if cause:
        noun = "route" if is_route(address) and cited.ref.kind == LINK else "reference"
        return Fault(cause, f"correct the {noun}, or have the site publish what it names")
    if is_ignored(workspace, path):
        message = f"git ignores `{shown}`, so readers of the repository do not have it"
        return Fault(
            message,
            "if a build makes it, link to where it is published; if not, change `.gitignore`",
        )
    if address.startswith("/") and is_route(address) and not site_of(workspace.scope, cited.path):
        message = f"`{address}` is written as a site's route, but no known site shows this doc"
        return Fault(message, "link to the file, or state the site in a [[sites]] row")
    if address.startswith("/") and not workspace.inputs.root:
        shown = f"/{shown}"
    return Fault(f"`{shown}` does not exist", "correct the link, or add the file that it names")


def _is_anchor_kept(change: Change, path: str, anchor: str, new_anchor: str) -> bool:
    """Return whether the author kept a reworded heading's old anchor, so that links can stay.

    That is so if the doc still has `anchor`, unless it has passed to another heading with the same
    title, as `#setup` does when a second "Setup" is inserted above. mnemo's own renames keep none.
    """
    if change.is_planned:
        return False
    if not change.after.name_in_doc(ANCHORS, path, anchor):
        return is_marked_in_a_heading(change.after, path, anchor)
    titles = {}
    for heading in change.after.headings(path):
        for name in heading.names:
            titles[name] = heading.title
    return titles.get(new_anchor) != titles.get(anchor)


def _edits_around_tag(cited: Cited, new: Ref) -> list[Splice]:
    """Return the edits for a link whose fragment follows a tag, as in `{% link a.md %}#setup`.

    There are none for any other link.
    """
    workspace, path, ref = cited
    address, _, fragment = ref.text.encode().partition(b"#")
    written = workspace.text(path)[ref.start : ref.end]
    if not written.startswith(address) or not written.endswith(b"}#" + fragment):
        return []
    new_address, _, new_fragment = new.text.partition("#")
    return [
        Splice(ref.start, ref.start + len(address), new_address),
        Splice(ref.end - len(fragment), ref.end, new_fragment),
    ]


def _label_edit(cited: Cited, new: Ref, was: Target, target: Target) -> Splice | None:
    """Return the edit that updates a link's text where it repeats the address, or else None.

    In `[a.md](docs/a.md)`, the text follows when the link becomes `new`. The first form that the
    text holds decides: the whole address, its path, the file's name, or the file's full path.
    """
    workspace, path, ref = cited
    text = workspace.text(path)
    label = link_text_span(text, ref)
    if label is None:
        return None
    old_and_new_forms = [
        (unquote(ref.text), unquote(new.text)),
        (decoded_path(ref.text), decoded_path(new.text)),
        (paths.name(was.path), paths.name(target.path)),
        (workspace.show(was.path), workspace.show(target.path)),
    ]
    for old_form, new_form in old_and_new_forms:
        span = word_span(text, label, old_form) if _looks_like_path(old_form) else None
        if span is None:
            continue
        if old_form == new_form:
            return None
        start, end = span
        is_in_code = text.count(b"`", label[0], start) % 2 == 1
        if not is_in_code:
            # Outside a code span, characters such as `*` need a backslash to show as they are.
            new_form = re.sub(_MARKUP, r"\\\g<0>", new_form)
        return Splice(start, end, new_form, is_shown=True)
    return None


def _number_edit(cited: Cited, target: Target) -> Splice | None:
    """Return the edit that renumbers a link's text, as in `[2. Spout]`, with its heading."""
    workspace, path, ref = cited
    text = workspace.text(path)
    label = link_text_span(text, ref) if target.name else None
    if label is None:
        return None
    number, title = split_number(text[slice(*label)].decode())
    for heading in workspace.headings(target.path) if number else ():
        new_number, new_title = split_number(heading.title)
        if target.name in heading.names and new_title == title and new_number not in ("", number):
            start = text.index(number.encode(), label[0])
            return Splice(start, start + len(number), new_number, is_shown=True)
    return None


def _looks_like_path(text: str) -> bool:
    """Return whether a link's text can only be a path. A bare `guide` may be an ordinary word."""
    return ("." in text or "/" in text) and bool(text.strip("./"))
