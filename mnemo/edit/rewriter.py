"""Collecting edits that touch only a reference's own bytes."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mnemo.checks.links import cited_page
from mnemo.edit.textfile import Splice, spliced, text_of
from mnemo.edit.transaction import Draft
from mnemo.extract.facts import ANCHOR, Mark
from mnemo.extract.formats.locator import Locator
from mnemo.extract.formats.markdown.parser import link_definitions
from mnemo.index.change import references
from mnemo.index.frozen import frozen_in
from mnemo.index.links import Destination
from mnemo.index.outbound import links_from
from mnemo.index.scope import MARKDOWN_ROLES, Role
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Place
from mnemo.model.text import Lines, line_end, line_start, nfc


class Rewriter:
    """Places are those of the draft as it stood when this was made."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.workspace = draft.planned()
        self._planned = {path: write.content for path, write in draft.writes.items()}
        self.count = 0
        # What was not rewritten, each as a line for the user.
        self.left: list[str] = []
        self._splices: defaultdict[str, set[Splice]] = defaultdict(set)
        self._lines: dict[str, Lines] = {}
        self._frozen: dict[str, list[range]] = {}

    def files(self) -> list[str]:
        return self.workspace.files_with(Role.READ)

    def links(self) -> Iterator[tuple[str, Mark, Destination]]:
        """Every link in a doc, and every doc anchor in a comment, that leads somewhere."""
        workspace = self.workspace
        for path in self.files():
            if workspace.roles(path) & MARKDOWN_ROLES:
                found = list(links_from(workspace, path))
            else:
                cited = (
                    Mark(*each[1:4]) for each in references(workspace, path) if each.kind == ANCHOR
                )
                found = [(m, to) for m in cited if (to := cited_page(workspace, path, m.text))]
            yield from ((path, mark, to) for mark, to in found if to.kind)

    def text(self, path: str) -> bytes:
        if path not in self._lines:
            self._lines[path] = Lines(self.workspace.text(path))
        return self._lines[path].utf8

    def replace(self, path: str, start: int, end: int, text: str) -> None:
        self._splices[path].add(Splice(start, end, text))

    def replace_id(self, place: Place, old: str, new: str) -> None:
        """Rewrite the id that ends the span, unless it is among the words of frozen text."""
        path, start, end, _ = place
        written = self.text(path)[start:end].decode()
        cut = next((i for i in reversed(range(len(written))) if nfc(written[i:]) == old), None)
        if self.is_frozen(place):
            self.leave(place, f"`{written}` is in frozen text")
        elif self._is_quoted(place):
            self.leave(place, f"`{written}` may be in a string literal")
        elif cut is None:
            self.leave(place, f"`{written}` is written with markup inside it")
        else:
            self.replace(path, end - len(written[cut:].encode()), end, new)
            self.count += 1

    def replace_link(self, place: Place, old: str, new: str) -> None:
        span = self._destination(place, old)
        if span is None:
            self.leave(place, f"`{old}` is written with escapes; it should be `{new}`")
        else:
            self.replace(
                place.path, *span, new.replace("'", "''") if self._in_single_quotes(place) else new
            )
            self.count += 1

    def is_frozen(self, place: Place) -> bool:
        path = place.path
        if path not in self._frozen:
            entries = (each.entry for each in frozen_in(self.workspace, path, committed=True))
            self._frozen[path] = [range(entry.start, entry.until) for entry in entries]
        return any(place.start in span for span in self._frozen[path])

    def leave(self, place: Place, reason: str) -> None:
        text = self.text(place.path)
        start = Locator(text).span(place.pointer)[0] if place.pointer else place.start
        line, column = self._lines[place.path].position(start)
        self.left.append(f"{self.workspace.show(place.path)}:{line}:{column}: {reason}")

    def flush(self) -> None:
        for path, splices in self._splices.items():
            data = self._planned.get(path) or self.draft.original(path)
            if data is None or text_of(data, path) != self.text(path):
                raise MnemoError(
                    f"{path} differs on disk from what git would record", "stage it first"
                )
            self.draft.write(path, spliced(data, splices, path))

    def _in_single_quotes(self, place: Place) -> bool:
        """In YAML, where an apostrophe is doubled."""
        is_quoted = self.text(place.path)[place.start - 1 : place.start] == b"'"
        return is_quoted and place.start < self.workspace.front(place.path).end

    def _is_quoted(self, place: Place) -> bool:
        """In a file that is scanned as plain text, quotes are the only sign of a literal."""
        if (
            Role.CODE not in self.workspace.roles(place.path)
            or not self.workspace.source(place.path).is_plain
        ):
            return False
        text = self.text(place.path)
        line = line_start(text, place.start), line_end(text, place.start)
        literals = re.compile(rb""""(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])*'""").finditer(
            text, *line
        )
        return any(literal.start() < place.start < literal.end() for literal in literals)

    def _destination(self, place: Place, link: str) -> tuple[int, int] | None:
        """Where the link is spelt out: in the span, or in the definition of its label."""
        text, (_, start, end, _) = self.text(place.path), place
        spelling = re.escape(link.encode()).replace(b"\\&", b"&(?:amp;)?")
        spelling = re.sub(rb"\\([()])", rb"\\\\?\\\1", spelling)
        if whole := re.compile(rb"\s*(%s)\s*" % spelling).fullmatch(text, start, end):
            return whole.span(1)
        if wikilink := re.compile(rb"!?\[\[\s*([^|]*?)\s*(?:\\?\|.*)?\]\]").fullmatch(
            text, start, end
        ):
            return (
                wikilink.span(1) if nfc(wikilink[1].decode()).replace("''", "'") == link else None
            )
        opener = rb"\]\("
        if text[end - 1 : end] == b"]":
            label = re.findall(rb"\[([^\[\]]+)\]", text[start:end])[-1:] or [b""]
            definitions = link_definitions(text)
            named = definitions.get(" ".join(label[0].decode().split()).casefold())
            found = named or next((d for d in definitions.values() if d.text == link), None)
            if found is None:
                return None
            opener, start, end = rb"\]:", found.start, found.end
        matches = list(
            re.compile(rb"%s[\s>]*<?(%s)" % (opener, spelling)).finditer(text, start, end)
        )
        return matches[-1].span(1) if matches else None
