"""Collecting edits that touch only a reference's own bytes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from mnemo.edit.textfile import spliced, text_of
from mnemo.edit.transaction import Draft
from mnemo.extract.formats.locator import Locator
from mnemo.extract.spelling import address_span, is_quoted
from mnemo.index.change import Change
from mnemo.index.frozen import frozen_in
from mnemo.index.scope import Role
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Place
from mnemo.model.refs import IN_STATUS, QUERY, Ref, Splice, Target
from mnemo.model.text import Lines
from mnemo.refs.follow import Followed, follow
from mnemo.refs.kind import Cited, escaped, kind_named

# Which of its targets a reference meant, where the command knows more than the change shows.
Chooser = Callable[[str, Ref], Target | None]


class Rewriter:
    """Places are those of the draft as it stood when this was made."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.workspace = draft.planned()
        self.count = 0
        # Each file, with the new text of a reference in it.
        self.written: set[tuple[str, str]] = set()
        # By file and line, what was not rewritten, as it is told to the user.
        self.left: dict[tuple[str, int, int], str] = {}
        self._planned = {path: write.content for path, write in draft.writes.items()}
        self._splices: defaultdict[str, set[Splice]] = defaultdict(set)
        self._seen: set[tuple[str, Ref]] = set()
        self._lines: dict[str, Lines] = {}
        self._frozen: dict[str, list[range]] = {}

    def follow(
        self,
        change: Change,
        files: Collection[str] | None = None,
        choose: Chooser = lambda *_: None,
    ) -> list[tuple[str, Ref, Followed]]:
        """Keep every reference on its target. Gives those for which there is no certain way."""
        unrepaired = []
        reached = {*change.affected, *change.paths, self.workspace.inputs.store}
        for path in sorted(reached if files is None else files):
            for ref in self.workspace.refs(path):
                followed = follow(change, path, ref, choose(path, ref))
                if followed and followed.repair:
                    self.respell(path, ref, followed.repair, followed.splices)
                elif followed:
                    if ref.kind == QUERY:
                        reason = f"`{ref.text}` no longer names what it did"
                        self.leave(Place(path, ref.start), reason)
                    unrepaired.append((path, ref, followed))
        if change.after.inputs.mentions:
            self._follow_mentions(change, files)
        return unrepaired

    def _follow_mentions(self, change: Change, files: Collection[str] | None) -> None:
        from mnemo.refs.mentions.change import drifted

        for path, ref, _, _, repair, splices, _ in drifted(change):
            # A link's repair takes in its words, and a snippet's all that it shows.
            taken = self._splices.get(path, ())
            is_free = not any(each.start < ref.end and ref.start < each.end for each in taken)
            if repair and splices and is_free and (files is None or path in files):
                self.respell(path, ref, repair, splices)
            elif is_free and (files is None or path in files):
                shown = ref.text or "this block"
                self.leave(Place(path, ref.start), f"`{shown}` is stale; no repair is certain")

    def readdress(self, path: str, ref: Ref, address: str) -> None:
        span, cited = address_span(self.text(path), ref), Cited(self.workspace, path, ref)
        splices = span and [Splice(*span, escaped(cited, address))]
        self.respell(path, ref, ref._replace(text=address), splices)

    def respell(self, path: str, ref: Ref, new: Ref, splices: Sequence[Splice] | None) -> None:
        if (path, ref) in self._seen:
            return
        self._seen.add((path, ref))
        place, kind = Place(path, ref.start, ref.end), kind_named(ref.kind)
        old, right = kind.subject(self.workspace, ref), kind.subject(self.workspace, new)
        if splices and ref.tie != IN_STATUS and self.is_frozen(place):
            splices = [each for each in splices if not each.is_shown]
        if splices is None:
            self.leave(place, f"`{old}` is written with markup or escapes; it should be `{right}`")
        elif not splices:
            self.leave(place, f"`{old}` is in frozen text")
        elif self.may_be_literal(place):
            self.leave(place, f"`{old}` may be in a string literal")
        else:
            self._splices[path].update(splices)
            self.written.add((path, new.text))
            self.count += 1

    def text(self, path: str) -> bytes:
        return self.workspace.text(path)

    def replace(self, path: str, start: int, end: int, text: str) -> None:
        self._splices[path].add(Splice(start, end, text, is_shown=True))

    def is_frozen(self, place: Place) -> bool:
        path = place.path
        if path not in self._frozen:
            entries = (each.entry for each in frozen_in(self.workspace, path, committed=True))
            self._frozen[path] = [range(entry.start, entry.until) for entry in entries]
        return any(place.start in span for span in self._frozen[path])

    def leave(self, place: Place, reason: str) -> None:
        path, text = place.path, self.text(place.path)
        start = Locator(text).span(place.pointer)[0] if place.pointer else place.start
        line, column = self._lines.setdefault(path, Lines(text)).position(start)
        self.left[path, line, column] = f"{self.workspace.show(path)}:{line}:{column}: {reason}"

    def flush(self) -> None:
        for path, splices in self._splices.items():
            data = self._planned.get(path) or self.draft.original(path)
            if data is None or text_of(data, path) != self.text(path):
                raise MnemoError(
                    f"{path} differs on disk from what git would record", "stage it first"
                )
            self.draft.write(path, spliced(data, splices, path))

    def may_be_literal(self, place: Place) -> bool:
        is_code = Role.CODE in self.workspace.roles(place.path)
        is_plain = is_code and self.workspace.source(place.path).is_plain
        return is_plain and is_quoted(self.text(place.path), place.start)
