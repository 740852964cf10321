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
from mnemo.core.model.refs import SETTING, Ref, Splice, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import Lines
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.intended_paths import keep_intended_path
from mnemo.core.refs.kind import Drift, drifted
from mnemo.formats.spelling import address_span
from mnemo.rewriting.editable import Editable
from mnemo.rewriting.respelling import FileEdits, Respelling

# Which of its targets a reference meant, where the command knows more than the change shows.
Chooser = Callable[[str, Ref], Target | None]


class Rewriter:
    """Collects edits to references, and writes them into a draft at `flush`.

    Places are those of the draft as it stood when this was made.
    """

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.workspace = draft.planned()
        self.editable = Editable(draft, self.workspace)
        # The references that `flush` has written.
        self.count = 0
        # Each file, with the new text of a reference in it.
        self.written: set[tuple[str, str]] = set()
        # The places that need a repair by hand, each with the reason.
        self.left: Left = {}
        self._planned = {path: write.content for path, write in draft.writes.items()}
        self._repairs: defaultdict[str, list[Respelling]] = defaultdict(list)
        self._replacements: defaultdict[str, list[Splice]] = defaultdict(list)
        # The references that have a repair, or have been given up on.
        self._seen: set[tuple[str, Ref]] = set()
        self._lines: dict[str, Lines] = {}

    def follow(
        self, change: Change, files: Collection[str] | None = None, choose: Chooser | None = None
    ) -> list[tuple[str, Ref, Followed]]:
        """Repair the references that a change disturbs, and list those with no certain repair.

        With `files`, only the references in those files are looked at.
        """
        unrepaired = []
        reached = {*change.affected, *change.paths, *self.workspace.scope.record_stores}
        sources = reached if files is None else files
        for path in sorted(sources):
            for ref in self.workspace.refs(path):
                meaning = choose(path, ref) if choose else None
                followed = follow(change, path, ref, meaning)
                if followed is None:
                    continue
                if followed.repair:
                    self.respell(path, ref, followed.repair, followed.splices)
                    continue
                unrepaired.append((path, ref, followed))
                if not self.workspace.kind_of(ref).is_link:
                    self.note_unrepaired(
                        Place(path, ref.start), f"`{ref.text}` no longer names what it did"
                    )
        self._keep_intended_paths(change, files)
        self._follow_drift(change, files)
        return unrepaired

    def _keep_intended_paths(self, change: Change, files: Collection[str] | None) -> None:
        """After a move, repair the addresses that lead to nothing in git, such as a built page.

        They have no target, so `follow` cannot tell that they are disturbed.
        """
        moves = Moves(self.draft, change)
        if not moves.all:
            return
        moved_names = set(map(paths.name, moves.outermost))
        for path in self.workspace.files_with(*DOC_ROLES, Role.NAVIGATION):
            if files is not None and path not in files:
                continue
            has_moved = moves.origin(path) != path
            for ref in self.workspace.refs(path):
                is_concerned = has_moved or not moved_names.isdisjoint(unquote(ref.text).split("/"))
                if not is_concerned or (path, ref) in self._seen:
                    continue
                respelled = keep_intended_path(change, path, ref, moves.carry)
                if respelled == ref:
                    self.note_unrepaired(
                        Place(path, ref.start), f"`{ref.text}` leads elsewhere now"
                    )
                elif respelled:
                    self.readdress(path, ref, respelled.text)

    def _follow_drift(self, change: Change, files: Collection[str] | None) -> None:
        """Repair the stale references that `Workspace.refs` leaves out, such as mentions."""
        # A link's repair takes in its words, and a block's all that it shows.
        respelled_spans = {path: _spans_of(repairs) for path, repairs in self._repairs.items()}
        replaced_blocks: defaultdict[str, list[range]] = defaultdict(list)
        for drift in drifted(change):
            path, ref = drift.path, drift.ref
            if files is not None and path not in files:
                continue
            spans = respelled_spans.get(path, ())
            if ref.start in spans or ref.end - 1 in spans:
                continue
            if any(ref.start in block for block in replaced_blocks[path]):
                continue
            is_respelled = self._respell_drift(drift)
            if is_respelled and self.workspace.kind_of(ref).is_block:
                replaced_blocks[path].append(range(ref.start, ref.end))

    def _respell_drift(self, drift: Drift) -> bool:
        """Hand a drift's repair to `respell` and give True, or note why not and give False."""
        path, ref = drift.path, drift.ref
        place = Place(path, ref.start)
        if drift.repair is None or not drift.splices:
            self.note_unrepaired(
                place, f"`{ref.text or 'this block'}` is stale; no repair is certain"
            )
            return False
        if obstacle := self.workspace.kind_of(ref).obstacle(self.draft, drift):
            self.note_unrepaired(place, obstacle)
            return False
        self.respell(path, ref, drift.repair, drift.splices)
        return True

    def readdress(self, path: str, ref: Ref, address: str) -> None:
        """Plan to give a link another address, and to keep its words."""
        splices = None
        if span := address_span(self.text(path), ref):
            start, end = span
            splices = [Splice(start, end, address)]
        self.respell(path, ref, ref._replace(text=address), splices)

    def respell(self, path: str, ref: Ref, new: Ref, splices: Sequence[Splice] | None) -> None:
        """Plan the edits that turn `ref` into `new`, or note why they cannot be made.

        `splices` is None if no such edits are known. Only the first call for a reference counts.
        """
        if (path, ref) in self._seen:
            return
        self._seen.add((path, ref))
        if splices and not ref.in_status and self.editable.is_frozen(Place(path, ref.start)):
            # In frozen text, only what a reader does not see may change.
            splices = [splice for splice in splices if not splice.is_shown]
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
        """Leave a repair to be made by hand. `reason` goes on from the reference: "is in ..."."""
        old, new = self._subject(repair.old), self._subject(repair.new)
        place = Place(path, repair.old.start)
        if new == old:
            self.note_unrepaired(place, f"`{old}` {reason}")
        else:
            self.note_unrepaired(place, f"`{old}` should be `{new}`, but {reason}")

    def _subject(self, ref: Ref) -> str:
        """Give a reference as messages show it."""
        # A path in a site's settings has no `RefKind` to ask.
        if ref.kind == SETTING:
            return ref.text
        return self.workspace.kind_of(ref).subject(self.workspace, ref)

    def text(self, path: str) -> bytes:
        return self.workspace.text(path)

    def replace(self, path: str, start: int, end: int, text: str) -> None:
        """Plan an edit to text that is no reference. The caller spells it, and reads it back."""
        self._replacements[path].append(Splice(start, end, text))

    def note_unrepaired(self, place: Place, reason: str) -> None:
        """Note a place that has to be repaired by hand, and why."""
        path, text = place.path, self.text(place.path)
        start = place.start
        if place.pointer:
            start, _ = Locator(text).span(place.pointer)
        line, column = self._lines.setdefault(path, Lines(text)).position(start)
        self.left[path, line, column] = f"{self.workspace.show(path)}:{line}:{column}: {reason}"

    def flush(self) -> None:
        """Write the planned edits into the draft."""
        for path in sorted({*self._repairs, *self._replacements}):
            data = self._planned.get(path) or self.draft.original(path)
            if data is None or text_of(data, path) != self.text(path):
                raise MnemoError(
                    f"{path} differs on disk from what git would record", "stage it first"
                )
            edits = FileEdits(self.workspace, path)
            repairs = self._sound_repairs(path, edits)
            splices = edits.splices(repairs, self._replacements[path])
            self.draft.write(path, spliced(data, splices, path))
            self.written.update((path, repair.new.text) for repair in repairs)
            self.count += len(repairs)

    def _sound_repairs(self, path: str, edits: FileEdits) -> list[Respelling]:
        """Give the repairs of a file that will read back as meant, and give up on the others."""
        repairs = self._repairs[path]
        reason = "ends a range that would turn round; list its parts first"
        repairs = self._drop(path, repairs, edits.reversing_a_range(repairs), reason)
        # Without one repair, the others may read differently.
        while repairs:
            misread = edits.misread(repairs)
            if not misread:
                break
            reason = "has no spelling here that reads back rightly"
            repairs = self._drop(path, repairs, misread, reason)
        return repairs

    def _drop(
        self, path: str, repairs: list[Respelling], unsound: Iterable[Respelling], reason: str
    ) -> list[Respelling]:
        """Give up on the `unsound` repairs, and give the rest of `repairs`."""
        dropped = {repair.old: repair for repair in unsound}
        for repair in dropped.values():
            self._give_up(path, repair, reason)
        return [repair for repair in repairs if repair.old not in dropped]


def _spans_of(repairs: Iterable[Respelling]) -> Spans:
    """Give the parts of a file that these repairs replace."""
    spans = []
    for repair in repairs:
        for splice in repair.splices:
            spans.append((splice.start, splice.end))
    return Spans(spans)
