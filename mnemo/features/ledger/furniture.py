"""Text at a release's end that belongs to the page: a footer, or a pointer to older releases."""

from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.features.ledger.comparison import Comparison
from mnemo.features.ledger.layout import blocks_of_entry
from mnemo.features.ledger.releases import Revision


def without_page_furniture(
    comparison: Comparison, old: Located, new: Located, revision: Revision
) -> Revision:
    """Take such text out of what a release has lost and gained."""
    change = comparison.change
    was_last = _is_last_of(old, comparison.releases_before(old.path))
    is_last = _is_last_of(new, comparison.releases_after(new.path))
    old_footer = _footer(change.before, old) if was_last else set()
    gained = _opening_of_a_fold(change.after, new)
    # The releases below it have left the file, as for an archive.
    if is_last and not was_last:
        gained |= _footer(change.after, new)
    return Revision(
        lost={index: digest for index, digest in revision.lost.items() if index not in old_footer},
        added={index: digest for index, digest in revision.added.items() if index not in gained},
        wholly_new=[index for index in revision.wholly_new if index not in gained],
        corrected=[index for index in revision.corrected if index not in old_footer],
        moved=[index for index in revision.moved if index not in old_footer],
        has_lost_footer=not old_footer.isdisjoint(revision.lost),
    )


def _is_last_of(release: Located, releases: list[Located]) -> bool:
    return not releases or releases[-1].entry.start <= release.entry.start


def _footer(workspace: Workspace, release: Located) -> set[int]:
    """Give the indexes of the paragraphs after a closing rule, or else of a last one with a link.

    That one must follow a list, as "Older releases are in the archive" or a tool's credit does.
    """
    entry, blocks = release.entry, blocks_of_entry(workspace, release)
    count = entry.footer_length
    ends_in_a_link = len(blocks) > 2 and blocks[-1].addresses and blocks[-2].enclosing_items
    if not count and ends_in_a_link and entry.offsets[-1:] == (blocks[-1].start,):
        count = 1
    in_lists = {block.start for block in blocks if block.enclosing_items}
    last_items = range(len(entry.items) - count, len(entry.items))
    return {index for index in last_items if entry.offsets[index] not in in_lists}


def _opening_of_a_fold(workspace: Workspace, release: Located) -> set[int]:
    """Give the index of a last item that only opens a `<details>` around the next releases."""
    entry = release.entry
    if not entry.offsets:
        return set()
    markup = workspace.text(release.path)[entry.offsets[-1] : entry.until].strip()
    is_opening = markup.startswith((b"<details", b"<summary")) and markup.endswith(b"</summary>")
    return {len(entry.items) - 1} if is_opening else set()
