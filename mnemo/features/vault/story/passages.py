"""`mnemo query NAME --passages`: all that a story says of somebody, for a reader to compare."""

import re
from collections.abc import Iterator, Sequence

from mnemo.core.index.workspace import Workspace
from mnemo.core.lookup import View
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.roles import Role
from mnemo.core.model.text import Lines
from mnemo.features.vault.story.cast import Cast, cast, note_names, spellings_in_prose
from mnemo.features.vault.story.paragraphs import Paragraph, paragraphs_in
from mnemo.features.vault.story.uses import NameFinder, is_in_another_name

# What `without_comments` leaves of a comment.
_COMMENT = r" ?%%[%\s]*%%"


def passages_view(workspace: Workspace, note: str) -> View:
    """Return a note's text, and each paragraph of another note that names it or links to it.

    Notes are in the order of their paths, with `Chapter 2` before `Chapter 10`.
    """
    known = cast(workspace)
    names = spellings_in_prose(note_names(workspace, note))
    names.update(name for name in known.short_names if note in known.notes_by_name[name])
    book = _read_book(workspace)
    finder = NameFinder(names, known, book)
    passages = []
    for path, paragraphs in book.items():
        if path == note:
            continue
        lines = Lines(workspace.text(path))
        naming = set(_that_name(finder, known, paragraphs))
        for paragraph in paragraphs:
            linked = [target for _, _, target in paragraph.linked_notes(workspace, path)]
            if paragraph in naming or note in linked:
                line, _column = lines.position(paragraph.block.start)
                text = re.sub(_COMMENT, "", paragraph.block.text).strip()
                passages.append({"file": workspace.show(path), "line": line, "text": text})
    text = workspace.masked_text(note).decode().rstrip()
    profile = {"file": workspace.show(note), "names": sorted(names), "text": text}
    return {"profile": profile, "passages": passages}


def _read_book(workspace: Workspace) -> dict[str, list[Paragraph]]:
    """Return each note's paragraphs, in reading order. Fail if one is unreadable."""
    notes = workspace.files_with(Role.CURATED)
    workspace.preload(notes)
    book = {}
    for path in sorted(notes, key=lambda path: natural_order(path.casefold())):
        if failure := workspace.failure(path):
            raise MnemoError(f"cannot read {workspace.show(path)}: {failure.cause}", failure.hint)
        book[path] = paragraphs_in(workspace, path)
    return book


def _that_name(
    finder: NameFinder, known: Cast, paragraphs: Sequence[Paragraph]
) -> Iterator[Paragraph]:
    """Yield those of one note's paragraphs that have a name. One may be yielded several times.

    A "Will" that opens a sentence counts only if the note also names him beyond doubt.
    """
    uses = []
    for use in finder.uses_in(paragraphs):
        if use.name not in known.short_names or not is_in_another_name(use, known):
            uses.append(use)
    if not all(use.may_be_ordinary for use in uses):
        yield from (use.paragraph for use in uses)
