"""A vault's links: wikilinks, Markdown links in notes, and the cards of a canvas."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from mnemo.core.index import names
from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Aside, Place
from mnemo.core.model.refs import FOREIGN, LINK, NOTE_LINK, Reach, Ref, Resolution, Splice, Target
from mnemo.core.model.roles import Role, Roles
from mnemo.core.model.similarity import MISSPELT_HEADING, MISSPELT_NOTE_NAME, closest
from mnemo.core.refs.kind import Cited, Closest, Fault
from mnemo.features.digests.filing import is_draft_digest
from mnemo.features.links.addresses import spelled_path
from mnemo.features.links.heading_moves import anchor_moves
from mnemo.features.links.link import Link
from mnemo.features.vault import links
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.scope import layout_of, vault_of

# Comparing with every name would make a large vault's findings slow.
_MAX_COMPARED = 200
# What would end or change the address of a Markdown link.
_UNSAFE_IN_MARKDOWN = ' %#()<>"|\\'
# What may need an escape in a query: quotes, a backslash, and the signs of YAML.
_UNSAFE_IN_QUERY = r"""["'`\\,\[\]]|: | #"""


class NoteLink(Link):
    """A wikilink or a Markdown link in a note, which resolves as it does in Obsidian.

    A vault's README is written for GitHub, so a Markdown link may also be read as there.
    """

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return the file and fragment that the link reaches, or which of the two is missing.

        FOREIGN means that it cannot be checked, and so is not reported.
        """
        if layout_of(workspace.scope) is None:
            return FOREIGN
        address, fragment = links.split_target(ref)
        match = links.resolve(workspace, path, address)
        if match and not (fragment and links.lacks_fragment(workspace, match.path, fragment)):
            return Resolution(Reach.FOUND, (Target(match.path, fragment),))
        if ref.kind == NOTE_LINK:
            # A README is written for GitHub, so a Markdown link may also resolve as it does there.
            as_on_github = super().resolve(workspace, path, ref._replace(kind=LINK))
            if not as_on_github.dangles:
                return as_on_github
        if match is None:
            if _is_uncheckable(workspace, address):
                return FOREIGN
            return Resolution(Reach.NO_FILE, (Target(address, fragment),))
        is_unreadable = workspace.is_defined(names.UNREADABLE, match.path)
        reach = Reach.UNREADABLE if is_unreadable else Reach.NO_NAME
        return Resolution(reach, (Target(match.path, fragment),), (match.path,))

    def role(self, roles: Roles) -> str:
        """Return the role that a file with `roles` needs for its broken links to be reported.

        A note must be maintained, and not raw or a template. A canvas need only be in a vault.
        """
        if Role.NOTE in roles:
            return Role.CURATED
        return Role.VAULT

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Return the message and hint for a broken link, or None if it is not to be reported."""
        workspace, (path, fragment) = cited.workspace, sought.targets[0]
        if sought.reach != Reach.NO_FILE:
            where = "this note" if path == cited.path else workspace.show(path)
            what = "block" if fragment.startswith("^") else "heading"
            return Fault(f"{where} has no {what} `{fragment}`", f"link to a {what} that exists")
        # `vault sync --review` writes only a draft of a session's summary note. Its links lead to
        # notes that will exist once the sync is run in full.
        if is_draft_digest(workspace, cited.path):
            return None
        hint = "correct the link, or write the note and `git add` it"
        # A log tells of pages that were missing or have gone, and its entries cannot be corrected.
        is_in_log = vault_of(workspace.scope).is_log(cited.path)
        return Fault(f"the vault has no note or file named `{path}`", hint, only_warns=is_in_log)

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the note, heading or block that a dangling link most likely meant."""
        address, fragment = sought.targets[0]
        if sought.reach == Reach.NO_FILE:
            return _suggest_note(cited.workspace, cited.path, address)
        return _suggest_fragment(cited.workspace, address, fragment)

    def defined_at(self, workspace: Workspace, target: Target) -> Aside | None:
        """Return a finding's note that points to the heading `target` named before the change."""
        headings = workspace.note(target.path).headings
        if indexes := links.find_headings(workspace, *target):
            return Aside(Place(target.path, headings[indexes[-1]].start), "the heading was here")
        return super().defined_at(workspace, target)

    def renamed(self, change: Change, target: Target) -> str:
        """Return what a link must have after its `#` to reach the same heading after the change.

        That is the heading's new text if it was retitled, and otherwise the fragment as it was.
        `a#b` names a heading below another.
        """
        path, fragment = target
        if not fragment or path not in change.touched:
            return fragment
        indexes = links.find_headings(change.before, path, fragment)
        if not indexes:
            # The fragment is not a heading's text, so try it as an ordinary Markdown anchor.
            return super().renamed(change, target)
        if not links.lacks_fragment(change.after, change.new_path(path), fragment):
            return fragment
        titles = _titles_after(change, path, indexes)
        # A heading is gone, so there is nothing to follow.
        if not all(titles):
            return fragment
        return "#".join(map(links.linkable_heading, titles))

    def is_retargeted(self, meant: Target, landed: Target) -> bool:
        """Return True: it is always a fault if a change makes the link reach another target."""
        return True

    def intended_path(self, cited: Cited) -> str | None:
        """Return the path that a relative Markdown link spells out, and None for other links.

        Obsidian looks for any other address all over the vault.
        """
        ref = cited.ref
        if ref.kind != NOTE_LINK or not ref.text.startswith(("./", "../")):
            return None
        address, _ = links.split_target(ref)
        return spelled_path(cited.path, address)

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield ways to write the link so that it reaches `target`, the smallest edit first.

        First only the fragment changes, then the address too. The first that works is used.
        """
        workspace, source, ref = cited
        address, mark, fragment = ref.text.partition("#")
        old_address, old_fragment = links.split_target(ref)
        if old_fragment != target.name:
            fragment = "#".join(escaped_for_link(ref, step) for step in target.name.split("#"))
        yield ref._replace(text=address + mark + fragment)
        if vault_of(workspace.scope).is_linkable(target.path) and links.is_safe_in_wikilink(
            target.path
        ):
            address = escaped_for_link(
                ref, _address_like(workspace, source, old_address, target.path)
            )
            yield ref._replace(text=address + mark + fragment)
        if ref.kind == NOTE_LINK:
            yield from super().respell(cited, was, target)


class Card(NoteLink):
    """A card of a canvas, which names its file in full, from the top of the Obsidian vault."""

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return the file that a canvas's card shows, or that it is missing.

        Its path is tried relative to the vault's root, and then to the folder that Obsidian opens.
        FOREIGN means that it cannot be checked, and so is not reported.
        """
        layout = layout_of(workspace.scope)
        if layout is None:
            return FOREIGN
        for top in (layout.root, layout.top):
            if file := _find_below(workspace, top, ref.text):
                return Resolution(Reach.FOUND, (file,))
        if _is_uncheckable(workspace, ref.text):
            return FOREIGN
        return Resolution(Reach.NO_FILE, (Target(ref.text),))

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the card with the whole path of `target`, the only form that a card has."""
        layout = vault_of(cited.workspace.scope)
        yield cited.ref._replace(text=paths.relative(target.path, layout.top))

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the edit that replaces the card's whole path with that of `new`."""
        return [Splice(new.start, new.end, new.text)]


class Queried(NoteLink):
    """A folder or note that a query names, and which is kept up when that moves.

    One that names nothing is no fault: the query just finds less.
    """

    is_graph_edge = False

    def resolve(self, workspace: Workspace, path: str, ref: Ref) -> Resolution:
        """Return the folder, file or note that a Dataview or Bases query names: `FROM "Projects"`.

        The text is tried as a path, and then as a note's name. If it names nothing, the result is
        FOREIGN and is not reported: the query just finds less.
        """
        layout = layout_of(workspace.scope)
        if layout is None:
            return FOREIGN
        if target := _find_below(workspace, layout.top, ref.text):
            return Resolution(Reach.FOUND, (target,))
        if match := links.resolve(workspace, path, ref.text):
            return Resolution(Reach.FOUND, (Target(match.path),))
        return FOREIGN

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield ways to name `target`: a file as a link would, and then by its whole path."""
        if cited.workspace.snapshot.is_file(target.path):
            yield from super().respell(cited, was, target)
        top = vault_of(cited.workspace.scope).top
        yield cited.ref._replace(text=paths.relative(target.path, top))

    def splices(self, cited: Cited, new: Ref, was: Target, target: Target) -> list[Splice] | None:
        """Return the edit that writes the new name into a query, or None to leave it unrepaired.

        How the query quotes it is not known, so a name that may need escapes is not written.
        """
        if re.search(_UNSAFE_IN_QUERY, new.text):
            return None
        return [Splice(new.start, new.end, new.text)]


def escaped_for_link(ref: Ref, text: str) -> str:
    """Return `text` escaped for the link `ref`: `a b` is `a%20b` in Markdown, not in a wikilink."""
    if ref.kind != NOTE_LINK:
        return text
    return text.translate({ord(sign): quote(sign) for sign in _UNSAFE_IN_MARKDOWN})


def _find_below(workspace: Workspace, folder: str, address: str) -> Target | None:
    """Return the file or folder at `address` as seen from `folder`, if there is one."""
    path = paths.join(folder, address)
    if not path:
        return None
    if entry := workspace.find(path):
        return Target(entry.path)
    return None


def _titles_after(change: Change, path: str, indexes: list[int]) -> list[str]:
    """Return the text that some of a note's headings have after the change, "" for one now gone.

    `indexes` are their positions among its headings before. A heading is traced through the change
    by its anchor, so that a link to a retitled heading can be given the new title.
    """
    before, after, new_path = change.before, change.after, change.new_path(path)
    old_anchors = {heading.start: heading.names[0] for heading in before.headings(path)}
    new_starts = {heading.names[0]: heading.start for heading in after.headings(new_path)}
    new_titles = {heading.start: heading.text for heading in after.note(new_path).headings}
    titles = []
    for index in indexes:
        old_anchor = old_anchors[before.note(path).headings[index].start]
        new_anchor = anchor_moves(change, path).get(old_anchor, old_anchor)
        if new_anchor in new_starts:
            titles.append(new_titles.get(new_starts[new_anchor], ""))
        else:
            titles.append("")
    return titles


def _address_like(workspace: Workspace, source: str, written: str, target: str) -> str:
    """Return an address for `target` in the style of `written`: relative, by path or by name."""
    if written.startswith(("./", "../")):
        address = paths.relative(target, paths.parent(source)).removesuffix(".md")
        if not address.startswith("../"):
            address = f"./{address}"
    elif "/" in written:
        address = links.full_address(vault_of(workspace.scope), target)
    else:
        address = links.address_for(workspace, source, target)
    if written.endswith(".md") and target.endswith(".md"):
        address += ".md"
    return address


def _is_uncheckable(workspace: Workspace, address: str) -> bool:
    """Return whether a link that reaches no indexed file may be right all the same.

    It may name a daily note that is yet to be written, a file that `vault.forbidden` keeps out of
    git, or raw material that git ignores. Such a link is not reported.
    """
    layout = vault_of(workspace.scope)
    if layout.is_periodic(address):
        return True
    if "/" not in address:
        return False
    path = layout.path(address.lstrip("/"))
    file = path if "." in address else f"{path}.md"
    # `find` also reaches what is not indexed: a file in a submodule or behind a symlink.
    if layout.is_forbidden(path) or workspace.find(file):
        return True
    for folder in reversed(paths.ancestors(path)):
        # A folder is raw if a file in it would be. If git has nothing in the outermost one, that
        # folder is taken to be ignored, and the file may exist on disk.
        if layout.is_raw(f"{folder}/x"):
            return workspace.find(folder) is None
    return False


def _suggest_fragment(workspace: Workspace, path: str, fragment: str) -> str | None:
    """Return `#` and the note's heading or block that is most like `fragment`, if any is."""
    note = workspace.note(path)
    known = [links.linkable_heading(heading.text) for heading in note.headings[:_MAX_COMPARED]]
    known += [f"^{block}" for block in note.block_ids[:_MAX_COMPARED]]
    nearest = closest(fragment, known[:_MAX_COMPARED], MISSPELT_HEADING)
    if not nearest:
        return nearest
    return f"#{nearest}"


def _suggest_note(workspace: Workspace, source: str, address: str) -> str | None:
    """Return how `source` can link to a note with this alias, this name, or a name like it."""
    if aliased := workspace.files_defining(links.ALIASES, casefold_nfc(address)):
        # An alias helps to find a note, but no link resolves by it.
        return f"[[{links.address_for(workspace, source, aliased[0].path)}|{address}]]"
    name = links.name_key(address)
    files = workspace.files_defining(links.FILES, name)
    if not files:
        files = workspace.files_defining(links.FILES, _similar_name(workspace, name))
    if not files:
        return None
    return links.address_for(workspace, source, files[0].path)


def _similar_name(workspace: Workspace, name: str) -> str:
    """Return the name of a file that differs from `name` by punctuation or a typo, or ""."""
    # The empty path is the repository's top, so this covers every file.
    known = workspace.once_per_file(_names_by_letters, "")
    wanted = _letters_and_digits(name)
    if wanted and wanted in known:
        return known[wanted]
    candidates = (letters for letters in known if _may_be_typo_of(wanted, letters))
    if nearest := closest(wanted, islice(candidates, _MAX_COMPARED), MISSPELT_NOTE_NAME):
        return known[nearest]
    return ""


def _may_be_typo_of(written: str, name: str) -> bool:
    """Return whether two names start alike and are about as long, which is quick to tell."""
    return written[:2] == name[:2] and abs(len(written) - len(name)) <= 2


def _names_by_letters(workspace: Workspace, top: str) -> dict[str, str]:
    """Index the names of the linkable files below `top` by their letters and digits alone.

    `Gas-Kiln.md` gives `{"gaskiln": "gas-kiln"}`. A misspelt link's suggestion comes from this.
    """
    files = filter(vault_of(workspace.scope).is_linkable, workspace.snapshot.walk(top))
    return {_letters_and_digits(key): key for key in sorted(map(links.name_key, files))}


def _letters_and_digits(name: str) -> str:
    return "".join(filter(str.isalnum, name))
