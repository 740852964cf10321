"""Collecting the repairs of references, and listing those that cannot be made."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from urllib.parse import unquote

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.textfile import spliced, text_of
from mnemo.core.edit.transaction import Draft, Left
from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Place
from mnemo.core.model.locator import Locator
from mnemo.core.model.refs import SETTING, SNIPPET, Ref, Splice, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import Lines
from mnemo.core.refs.aims import keep_aim
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.kind import drifted
from mnemo.formats.spelling import address_span
from mnemo.rewriting.editable import Editable
from mnemo.rewriting.respelling import FileEdits, Respelling

# Which of its targets a reference meant, where the command knows more than the change shows.
Chooser = Callable[[str, Ref], Target | None]


class Rewriter:
    """Places are those of the draft as it stood when this was made."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.workspace = draft.planned()
        self.editable = Editable(draft, self.workspace)
        # The references that `flush` has written.
        self.count = 0
        # Each file, with the new text of a reference in it.
        self.written: set[tuple[str, str]] = set()
        self.left: Left = {}
        self._planned = {path: write.content for path, write in draft.writes.items()}
        self._repairs: defaultdict[str, list[Respelling]] = defaultdict(list)
        self._replacements: defaultdict[str, list[Splice]] = defaultdict(list)
        self._seen: set[tuple[str, Ref]] = set()
        self._lines: dict[str, Lines] = {}

    def follow(
        self,
        change: Change,
        files: Collection[str] | None = None,
        choose: Chooser = lambda *_: None,
    ) -> list[tuple[str, Ref, Followed]]:
        """Keep every reference on its target. Gives those for which there is no certain way."""
        unrepaired = []
        reached = {*change.affected, *change.paths, *self.workspace.scope.shared_sources}
        for path in sorted(reached if files is None else files):
            for ref in self.workspace.refs(path):
                followed = follow(change, path, ref, choose(path, ref))
                if followed and followed.repair:
                    self.respell(path, ref, followed.repair, followed.splices)
                elif followed:
                    if not self.workspace.kind_of(ref).is_link:
                        reason = f"`{ref.text}` no longer names what it did"
                        self.leave(Place(path, ref.start), reason)
                    unrepaired.append((path, ref, followed))
        self._keep_aims(change, files)
        self._follow_drift(change, files)
        return unrepaired

    def _keep_aims(self, change: Change, files: Collection[str] | None) -> None:
        """For the addresses that lead to nothing in git, which no target knows of."""
        moves = Moves(self.draft, change)
        if not moves.all:
            return
        names = set(map(paths.name, moves.outermost))
        for path in self.workspace.files_with(*DOC_ROLES, Role.NAVIGATION):
            if files is not None and path not in files:
                continue
            has_moved = moves.origin(path) != path
            for ref in self.workspace.refs(path):
                is_concerned = has_moved or not names.isdisjoint(unquote(ref.text).split("/"))
                if not is_concerned or (path, ref) in self._seen:
                    continue
                new = keep_aim(change, path, ref, moves.carry)
                if new == ref:
                    self.leave(Place(path, ref.start), f"`{ref.text}` leads elsewhere now")
                elif new:
                    self.readdress(path, ref, new.text)

    def _follow_drift(self, change: Change, files: Collection[str] | None) -> None:

        # A link's repair takes in its words, and a snippet's all that it shows.
        taken = {
            path: Spans((each.start, each.end) for one in repairs for each in one.splices)
            for path, repairs in self._repairs.items()
        }
        snippets: defaultdict[str, list[range]] = defaultdict(list)
        for drift in drifted(change):
            path, ref, _, _, repair, splices, _ = drift
            is_taken = any(at in taken.get(path, ()) for at in (ref.start, ref.end - 1))
            is_taken |= any(ref.start in block for block in snippets[path])
            if is_taken or (files is not None and path not in files):
                continue
            place = Place(path, ref.start)
            if not (repair and splices):
                self.leave(place, f"`{ref.text or 'this block'}` is stale; no repair is certain")
            elif ref.kind != SNIPPET:
                self.respell(path, ref, repair, splices)
            elif reason := self.workspace.kind_of(ref).obstacle(self.draft, drift):
                self.leave(place, f"this block is stale, but {reason}")
            else:
                self.respell(path, ref, repair, splices)
                snippets[path].append(range(ref.start, ref.end))

    def readdress(self, path: str, ref: Ref, address: str) -> None:
        span = address_span(self.text(path), ref)
        self.respell(path, ref, ref._replace(text=address), span and [Splice(*span, address)])

    def respell(self, path: str, ref: Ref, new: Ref, splices: Sequence[Splice] | None) -> None:
        if (path, ref) in self._seen:
            return
        self._seen.add((path, ref))
        if splices and not ref.in_status and self.editable.is_frozen(Place(path, ref.start)):
            splices = [each for each in splices if not each.is_shown]
        repair = Respelling(ref, new, splices or ())
        if splices is None:
            self._give_up(path, repair, "is written with markup or escapes")
        elif not splices:
            self._give_up(path, repair, "is in frozen text")
        elif obstacle := self.editable.obstacle(path, ref):
            self._give_up(path, repair, obstacle)
        else:
            self._repairs[path].append(repair)

    def _give_up(self, path: str, repair: Respelling, reason: str) -> None:
        old, new = (self._subject(ref) for ref in (repair.old, repair.new))
        instead = f" should be `{new}`, but" if new != old else ""
        self.leave(Place(path, repair.old.start), f"`{old}`{instead} {reason}")

    def _subject(self, ref: Ref) -> str:
        if ref.kind == SETTING:
            return ref.text
        return self.workspace.kind_of(ref).subject(self.workspace, ref)

    def text(self, path: str) -> bytes:
        return self.workspace.text(path)

    def replace(self, path: str, start: int, end: int, text: str) -> None:
        """For what is no reference. The caller spells it, and reads it back."""
        self._replacements[path].append(Splice(start, end, text))

    def leave(self, place: Place, reason: str) -> None:
        path, text = place.path, self.text(place.path)
        start = Locator(text).span(place.pointer)[0] if place.pointer else place.start
        line, column = self._lines.setdefault(path, Lines(text)).position(start)
        self.left[path, line, column] = f"{self.workspace.show(path)}:{line}:{column}: {reason}"

    def flush(self) -> None:
        for path in sorted({*self._repairs, *self._replacements}):
            data = self._planned.get(path) or self.draft.original(path)
            if data is None or text_of(data, path) != self.text(path):
                raise MnemoError(
                    f"{path} differs on disk from what git would record", "stage it first"
                )
            edits = FileEdits(self.workspace, path)
            repairs = self._sound_repairs(path, edits)
            self.draft.write(
                path, spliced(data, edits.splices(repairs, self._replacements[path]), path)
            )
            self.written.update((path, each.new.text) for each in repairs)
            self.count += len(repairs)

    def _sound_repairs(self, path: str, edits: FileEdits) -> list[Respelling]:
        def without(unsound: Iterable[Respelling], reason: str) -> list[Respelling]:
            dropped = {each.old: each for each in unsound}
            for each in dropped.values():
                self._give_up(path, each, reason)
            return [each for each in repairs if each.old not in dropped]

        repairs = self._repairs[path]
        repairs = without(
            edits.reversing_a_range(repairs),
            "ends a range that would turn round; list its parts first",
        )
        while repairs and (misread := edits.misread(repairs)):
            repairs = without(misread, "has no spelling here that reads back rightly")
        return repairs
