"""A renamed note's own title, and the prose that still uses its old name."""

import re
import string

from mnemo.edit import yamltext
from mnemo.edit.rewriter import Left, Rewriter
from mnemo.edit.transaction import Draft
from mnemo.extract.formats.obsidian.wikilinks import Markup
from mnemo.extract.spans import Spans
from mnemo.index.layout import fold
from mnemo.index.scope import Role
from mnemo.model import paths
from mnemo.model.findings import Place
from mnemo.model.text import nfc


def retitle(draft: Draft, old: str, new: str) -> str:
    """A title or first heading that was the file's name follows it. Gives the old name."""
    was, now = (nfc(paths.stem(path)) for path in (old, new))
    rewriter = Rewriter(draft)
    workspace = rewriter.workspace
    if Role.CURATED not in workspace.roles(new) or was == now:
        return ""
    text, front, name = workspace.text(new), workspace.front(new), was
    for field in filter(None, map(front.field, ("title", "name"))):
        written = re.compile(rb""" *: *("[^"\n]*"|'[^\n]*'|[^#\n]*[^\s#])""").match(text, field.end)
        if written and _words(title := front.text(field.key)) == _words(was):
            name, styled = title, _in_style(now, was, title)
            value = yamltext.spelled(styled, quoted=written[1][:1] in b"\"'")
            rewriter.replace(new, *written.span(1), value)
    for heading in workspace.note(new).headings[:1]:
        at = text.find(heading.text.encode(), heading.start, heading.end)
        if _words(heading.text) == _words(was) and at >= 0:
            name, end = heading.text, at + len(heading.text.encode())
            rewriter.replace(new, at, end, _in_style(now, was, name))
    rewriter.flush()
    return name


def uses_of(draft: Draft, name: str, note: str) -> Left:
    """Only the author can tell which of these mean the note. An alias keeps a name in use."""
    rewriter = Rewriter(draft)
    workspace = rewriter.workspace
    if fold(name) in map(fold, workspace.front(note).values("aliases")):
        return {}
    # "Ione Marsh" is no use of the old name "Ione".
    longer = paths.stem(note) if fold(name) in fold(paths.stem(note)) else "\0"
    names = tuple(re.escape(each).encode() for each in (longer, name))
    pattern = re.compile(rb"(?<!\w)(?:%s|(%s))(?!\w)" % names)
    for path in workspace.files_with(Role.CURATED):
        if found := [match for match in pattern.finditer(workspace.text(path)) if match[1]]:
            literal = Markup(workspace.text(path)).literal
            refs = (ref for ref in workspace.refs(path) if ref.text.count(name))
            addresses = Spans((ref.start, ref.end) for ref in refs)
            for at in (match.start() for match in found):
                if at not in literal and at not in addresses:
                    rewriter.leave(Place(path, at), f"the text still says `{name}`")
    return rewriter.left


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(name))


def _in_style(new: str, old: str, title: str) -> str:
    """If `old-name.md` was titled "Old Name", `new-name.md` is titled "New Name"."""
    if title == old or not new.islower():
        return new
    words = re.sub("[-_]", " ", new)
    return string.capwords(words) if title.istitle() else words.capitalize()
