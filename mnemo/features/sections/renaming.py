"""Renaming a section, together with every reference to it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft, UnrepairedByPlace
from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.errors import RefusedError
from mnemo.core.model.facts import Section
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import PART, SECTION, Def, Reach, Target
from mnemo.core.snapshot.search import files_containing
from mnemo.features.links.settings import OrphanLedger
from mnemo.features.sections.ids import all_sections
from mnemo.formats import doc_format
from mnemo.prose.sections import is_section_number
from mnemo.rewriting.rewriter import Rewriter

# For each renamed section: its new id.
NewIds = dict[Target, str]

# What may stand beside a heading's title without being part of it.
_ORNAMENT = (
    rb"<\w[^<>]*/>"  # <Badge text="new" />
    rb"|<(?:a|span)\b[^<>]*></\w+>"  # <a id="setup"></a>
    rb"|<img\b[^<>]*>"
    rb"|<!--.*?-->"
    rb"|!\[[^\]]*\]\([^)]*\)"  # ![icon](icon.png)
)
# As in `{#setup}`, `{: #setup}` or `{/* #setup */}`.
_EXPLICIT_ID = rb"\{:? ?#[^{}]*\}|\{/\*.*?\*/\}"
# A whole heading. The group is its title: `Setup` in `## ![](icon.png) Setup {#setup} ##`.
_HEADING = (
    rb"(?m)(?:[=~^*#+-]{3,}\n)?"  # reStructuredText's line above a title
    rb" *#* *"
    rb"(?:(?:%(ornament)s) *)*"
    rb"(.*?)"
    rb"(?: *(?:%(ornament)s|%(id)s))*"
    rb"(?: +#+)? *$"
) % {b"ornament": _ORNAMENT, b"id": _EXPLICIT_ID}


class OutlineItem(NamedTuple):
    """A section or a heading, as far as renumbering needs to know it."""

    # Empty if it has none.
    number: str
    # The index of the item above it.
    parent: int
    # The offset from which its number is sought in the doc's text.
    start: int


def find_section(workspace: Workspace, section_id: str, doc: str | None) -> CitedSection:
    """Return the one section that a command's argument means, in `doc` if that is given.

    An id that no section has, or that several have, is refused.
    """
    if doc is not None and not (workspace.scope.has_citable_sections(doc) and workspace.roles(doc)):
        raise RefusedError(
            f"{workspace.show(doc)} has no section `{section_id}` that mnemo reads",
            hint="check the name; a doc's `§` ids are read once `workspace.docs` lists it",
        )
    sections = all_sections(workspace, section_id)
    if doc is not None:
        sections = [section for section in sections if section.path == doc]
    in_stores = [section for section in sections if section.path in workspace.scope.record_stores]
    # A store's record wins over a doc's heading with the same id.
    candidates = in_stores or sections
    if not candidates:
        where = workspace.show(doc) if doc else "any doc or the store"
        raise RefusedError(f"§{section_id} is not a section of {where}")
    if len(candidates) > 1:
        options = [f"§{section.id} in {workspace.show(section.path)}" for section in candidates]
        message = f"§{section_id} is ambiguous: {', '.join(options)}"
        raise RefusedError(message, hint="give its full id, or --doc")
    return candidates[0]


def rename_heading(draft: Draft, target: CitedSection, new: str) -> NewIds:
    """Give a doc's section a new number or, if it has no number, a new title.

    Return the new id of each section that this affects. References are not yet repaired.
    """
    rewriter = Rewriter(draft)
    path = target.path
    sections = draft.workspace.doc(path).sections
    index = [section.id for section in sections].index(target.id)
    if sections[index].number:
        number = paths.name(new)
        if not is_section_number(number):
            hint = "write one such as 7 or 7.2"
            raise RefusedError(f"`{number}` is not a section number", hint=hint)
        outline = [OutlineItem(each.number, each.parent, each.start) for each in sections]
        renumber(rewriter, path, outline, index, number)
    elif not new or "\n" in new:
        raise RefusedError("a section without a number takes its new title, on one line")
    else:
        # `new` may be written as a full id, after the ids of the sections above it.
        title = new.removeprefix(f"{paths.parent(target.id)}/")
        start, end = _title_span(draft.workspace, path, sections[index])
        rewriter.replace(path, start, end, title)
    rewriter.flush()

    renamed = draft.planned_workspace().doc(path).sections
    if len(renamed) != len(sections):
        raise RefusedError(f"`{new}` would change the doc's structure")
    return _changed_ids(path, sections, renamed)


def _title_span(workspace: Workspace, path: str, section: Section) -> tuple[int, int]:
    """Return where a section's title is written: in its heading, if it has one."""
    start, end = section.start, section.end
    for heading in workspace.headings(path):
        if heading.start <= start < heading.end:
            start, end = heading_title_span(workspace, path, heading)
    return start, end


def _changed_ids(path: str, before: Sequence[Section], after: Sequence[Section]) -> NewIds:
    """Pair a doc's sections by their order, and return the new id of each whose id differs."""
    new_ids = {}
    for old, new in zip(before, after, strict=False):
        if old.id != new.id:
            new_ids[Target(path, old.id)] = new.id
    return new_ids


def renumber(
    rewriter: Rewriter, path: str, outline: Sequence[OutlineItem], index: int, new_number: str
) -> None:
    """Give the item at `index` of a doc's outline a new number.

    The items below it whose numbers start with its own change too: if 3 becomes 7, 3.1 becomes 7.1.
    """
    old_number = outline[index].number
    old_bytes = old_number.encode()
    for member in sorted(subtree_of(outline, index)):
        item = outline[member]
        if item.number == old_number or item.number.startswith(f"{old_number}."):
            start = rewriter.text(path).index(old_bytes, item.start)
            rewriter.replace(path, start, start + len(old_bytes), new_number)


def subtree_of(outline: Sequence[OutlineItem], root: int) -> set[int]:
    """Return the index `root`, and the indexes of all the items that are below that one."""
    subtree = {root}
    for index, item in enumerate(outline):
        if item.parent in subtree:
            subtree.add(index)
    return subtree


def heading_title_span(workspace: Workspace, path: str, heading: Def) -> tuple[int, int]:
    """Return the span of a heading's title, without its marks or an anchor, badge or picture."""
    match = re.compile(_HEADING).match(workspace.text(path), heading.start, heading.end)
    assert match is not None
    return match.span(1)


def retitle(draft: Draft, path: str, span: tuple[int, int], title: str) -> Rewriter:
    """Write a new title at `span` in any heading, and repair every link and `§` to it.

    Return the rewriter that made the repairs.
    """
    if not title.strip() or "\n" in title:
        raise RefusedError("a heading takes its new title on one line")
    rewriter = Rewriter(draft)
    rewriter.replace(path, *span, title.strip())
    rewriter.flush()
    return follow_retitled(draft, path, title)


def follow_retitled(draft: Draft, path: str, title: str) -> Rewriter:
    """Repair the references to a doc in which the draft has just changed a heading.

    Return the rewriter that made the repairs. If the edit added or hid a heading it is refused, and
    `title`, the new text, is quoted in that message.
    """
    before, after = draft.workspace, draft.planned_workspace()
    if len(after.headings(path)) != len(before.headings(path)):
        raise RefusedError(f"`{title}` would change the doc's structure")
    new_ids = _changed_ids(path, before.doc(path).sections, after.doc(path).sections)
    return follow_sections(draft, new_ids)


def follow_sections(draft: Draft, moves: NewIds) -> Rewriter:
    """Repair the references to the sections that the draft has renamed, as `moves` lists them.

    Return the rewriter, which lists what the user must fix by hand. The rename is refused if a
    valid `§` could no longer reach its section. A link with no repair is left to the rules for
    links.
    """
    draft.section_ids = moves
    rewriter = Rewriter(draft)
    unrepaired = rewriter.follow(draft.change())
    for path, ref, followed in unrepaired:
        # A guess, such as `§5.M` for section 5, is never rewritten.
        if followed.was.reach != Reach.FOUND:
            rewriter.note_unrepaired(
                Place(path, ref.start, ref.end), f"§{ref.text} only loosely names it"
            )
        elif ref.kind == PART:
            rewriter.note_unrepaired(
                Place(path, ref.start), f"`{ref.text}` is stale; no repair is certain"
            )
        elif ref.kind == SECTION:
            # A bare `§7` means the first section 7 in its own doc, the default doc or the store.
            # The new id is taken earlier in that order, or now hides a section later in it.
            raise RefusedError(
                f"§{ref.text} in {draft.workspace.show(path)} would lead to another section "
                "than the one that it means now",
                hint="choose another id, or name the doc in that reference first",
            )
    rewriter.flush()
    # The configuration's list of excused dangling references names sections by id too.
    _follow_in_orphan_ledger(draft, moves)
    # Add any `guide.md#old-anchor` that remains outside the checked links, as in a string.
    rewriter.unrepaired = _list_old_anchors(draft) | rewriter.unrepaired
    return rewriter


def _list_old_anchors(draft: Draft) -> UnrepairedByPlace:
    """Return the places that still say `guide.md#anchor` for an anchor that the draft removed.

    Links are repaired by now, so these are in strings, or in docs outside the workspace. The user
    must fix them by hand.
    """
    lister = Rewriter(draft)
    for doc in draft.writes:
        if not doc_format(doc):
            continue
        lost = set(draft.workspace.doc(doc).anchors) - set(lister.workspace.doc(doc).anchors)
        if not lost:
            continue
        old_address = _address_pattern(doc, lost)
        for path in files_containing(draft.snapshot(), [f"#{anchor}" for anchor in lost]):
            for match in re.finditer(old_address, lister.text(path)):
                lister.note_unrepaired(
                    Place(path, match.start()), f"still says `{match[0].decode()}`"
                )
    return lister.unrepaired


def _address_pattern(doc: str, anchors: set[str]) -> bytes:
    """Return a regex for a doc's name with one of these anchors: `guide.md#a` or `guide/#a`."""
    stem = re.escape(paths.stem(doc))
    any_anchor = "|".join(map(re.escape, anchors))
    return rf"(?<![\w-]){stem}(?:\.\w+|/)?#(?:{any_anchor})(?![\w-])".encode()


def _follow_in_orphan_ledger(draft: Draft, moves: NewIds) -> None:
    """Update the configuration's `[[orphan_ledger]]` rows for the renamed sections.

    Such a row excuses a known dangling reference, and its `from` is the id of the section that
    holds the reference. With the old id, the row would stop matching.
    """
    config = draft.base.config
    # A row may name a section by the last segment of its id. A full id wins.
    new_ids = {}
    for old, new_id in moves.items():
        new_ids[Target(old.path, paths.name(old.name))] = paths.name(new_id)
    new_ids.update(moves)
    rows = config.policy(OrphanLedger).rows
    new_origins = [new_ids.get(Target(row.doc, row.origin)) for row in rows]
    if not any(new_origins):
        return
    # Every mutation imports this module, and few need tomlkit.
    import tomlkit

    data = draft.read(config.path)
    document = tomlkit.parse(text_of(data, config.path))
    for table, new_origin in zip(document["orphan_ledger"], new_origins, strict=True):
        if new_origin:
            table["from"] = new_origin
    draft.write(config.path, rewritten(data, tomlkit.dumps(document), config.path))
