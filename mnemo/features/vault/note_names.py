"""A renamed note's own title, and the prose that still uses its old name."""

import re
import string
from collections.abc import Callable, Mapping

from mnemo.core.edit.transaction import Draft, UnrepairedByPlace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place
from mnemo.core.model.roles import Role
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import nfc
from mnemo.features.vault.layout import casefold_nfc
from mnemo.formats.obsidian.wikilinks import Markup
from mnemo.rewriting import yamltext
from mnemo.rewriting.rewriter import Rewriter

_TITLE_KEYS = ("title", "name")


def retitle(draft: Draft, old: str, new: str) -> str:
    """Update the title and first heading of a note moved to `new`, if they spell its old name.

    Return the old name as the note spelled it, such as "Old Name" for `old-name.md`, to search
    prose for. Return "" if the file kept its name, or is not a maintained note.
    """
    old_stem = nfc(paths.stem(old))
    new_stem = nfc(paths.stem(new))
    rewriter = Rewriter(draft)
    if Role.CURATED not in rewriter.workspace.roles(new) or old_stem == new_stem:
        return ""
    old_name = old_stem
    title = _retitle_front_matter(rewriter, new, old_stem, new_stem)
    if title is not None:
        old_name = title
    heading = _retitle_first_heading(rewriter, new, old_stem, new_stem)
    if heading is not None:
        old_name = heading
    rewriter.flush()
    return old_name


def _retitle_front_matter(
    rewriter: Rewriter, path: str, old_stem: str, new_stem: str
) -> str | None:
    """Rewrite a renamed note's `title` or `name` field, if it spells the old file name.

    Return the old value, or None if nothing was replaced. The stems are file names without `.md`.
    """
    text = rewriter.workspace.text(path)
    front = rewriter.workspace.front_matter(path)
    replaced = None
    for key in _TITLE_KEYS:
        field = front.field(key)
        if field is None:
            continue
        title = front.text(field.key)
        if _words(title) != _words(old_stem):
            continue
        new_title = _in_style_of(title, old_stem, new_stem)
        if splice := yamltext.replacing_value_after(text, field.end, new_title):
            rewriter.replace(path, splice.start, splice.end, splice.text)
            replaced = title
    return replaced


def _retitle_first_heading(
    rewriter: Rewriter, path: str, old_stem: str, new_stem: str
) -> str | None:
    """Rewrite a renamed note's first heading, if it spells the old file name.

    Return its old text, or None if it was not replaced. The stems are file names without `.md`.
    """
    headings = rewriter.workspace.note(path).headings
    if not headings:
        return None
    heading = headings[0]
    written = heading.text.encode()
    start = rewriter.workspace.text(path).find(written, heading.start, heading.end)
    if start < 0 or _words(heading.text) != _words(old_stem):
        return None
    new_title = _in_style_of(heading.text, old_stem, new_stem)
    rewriter.replace(path, start, start + len(written), new_title)
    return heading.text


def uses_of(draft: Draft, name: str, note: str) -> UnrepairedByPlace:
    """Return a message for each place where prose still says `name`, the old name of `note`.

    Code and links are skipped. The places are not rewritten, since only the author can tell which
    of them mean the note.
    """
    rewriter = Rewriter(draft)
    workspace = rewriter.workspace
    aliases = workspace.front_matter(note).values("aliases")
    if any(casefold_nfc(alias) == casefold_nfc(name) for alias in aliases):
        # The note still answers to the old name, so its uses are not stale.
        return {}
    pattern = _old_name_pattern(name, paths.stem(note))
    for path in workspace.files_with(Role.CURATED):
        text = workspace.text(path)
        starts = [match.start() for match in pattern.finditer(text) if match["old"]]
        if not starts:
            continue
        literal_text = Markup(text).literal
        links = Spans((ref.start, ref.end) for ref in workspace.refs(path) if name in ref.text)
        for start in starts:
            if start not in literal_text and start not in links:
                rewriter.note_unrepaired(Place(path, start), f"the text still says `{name}`")
    return rewriter.unrepaired


def _old_name_pattern(old_name: str, new_name: str) -> re.Pattern[bytes]:
    """Compile a pattern whose group `old` matches the old name, as whole words."""
    alternatives = f"(?P<old>{re.escape(old_name)})"
    if casefold_nfc(old_name) in casefold_nfc(new_name):
        # "Ione Marsh" is no use of the old name "Ione", so the new name is tried first.
        alternatives = f"{re.escape(new_name)}|{alternatives}"
    return re.compile(rf"(?<!\w)(?:{alternatives})(?!\w)".encode())


def _words(name: str) -> list[str]:
    """Return a name's words without case or signs, so that `old-name` equals "Old Name"."""
    return re.findall(r"[^\W_]+", casefold_nfc(name))


def _in_style_of(old_title: str, old_stem: str, new_stem: str) -> str:
    """Return a title for the new file name, in the style that the old title had.

    If `old-name.md` was titled "Old Name", `new-name.md` is titled "New Name".
    """
    if old_title == old_stem or not new_stem.islower():
        return new_stem
    words = re.sub("[-_]", " ", new_stem)
    if old_title.istitle():
        return string.capwords(words)
    return words.capitalize()


def retitle_all(draft: Draft, moves: Mapping[str, str]) -> Callable[[], UnrepairedByPlace]:
    """Update the title of each note that `moves`, from old path to new, renames.

    Return a function to call once links are repaired, which lists the prose that has an old name.
    """
    old_names = {new: retitle(draft, old, new) for old, new in moves.items()}

    def list_uses() -> UnrepairedByPlace:
        uses: UnrepairedByPlace = {}
        for path, name in old_names.items():
            if name:
                uses.update(uses_of(draft, name, path))
        return uses

    return list_uses
