"""Collecting the repairs of references, and listing those that cannot be made."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from urllib.parse import unquote

from mnemo.core.edit.moves import Moves
from mnemo.core.edit.textfile import text_of, with_splices_in_own_encoding
from mnemo.core.edit.transaction import Draft, UnrepairedByPlace
from mnemo.core.engine.question import Verdict
from mnemo.core.index.change import Change
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Place
from mnemo.core.model.locator import Locator
from mnemo.core.model.refs import AS_TEXT, PATH, SETTING, Ref, Splice, Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.spans import Spans
from mnemo.core.model.text import Lines
from mnemo.core.refs.follow import Followed, follow
from mnemo.core.refs.intended_paths import keep_intended_path
from mnemo.core.refs.kind import Drift, drifted, resolve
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
        """Start with no repairs. All offsets will refer to the draft's files as they are now."""
        self.draft = draft
        self.workspace = draft.planned_workspace()
        self.editable = Editable(draft, self.workspace)
        # How many references `flush` has rewritten.
        self.count = 0
        # Each file, with the new text of a reference in it.
        self.written: set[tuple[str, str]] = set()
        # The places that need a repair by hand, each with the reason.
        self.unrepaired: UnrepairedByPlace = {}
        self._planned_contents = {path: write.content for path, write in draft.writes.items()}
        self._repairs: defaultdict[str, list[Respelling]] = defaultdict(list)
        self._replacements: defaultdict[str, list[Splice]] = defaultdict(list)
        # The references that have a repair, or have been given up on.
        self._handled: set[tuple[str, Ref]] = set()
        self._lines: dict[str, Lines] = {}

    def follow(
        self, change: Change, files: Collection[str] | None = None, choose: Chooser | None = None
    ) -> list[tuple[str, Ref, Followed]]:
        """Plan repairs for the references whose targets `change` moved or renamed.

        Return the path, reference and analysis of each that has no certain repair. `files` limits
        the search, and `choose` says which target an ambiguous reference meant.
        """
        unrepaired = []
        may_hold_stale_refs = {*change.affected, *change.paths, *self.workspace.scope.record_stores}
        sources = may_hold_stale_refs if files is None else files
        for path in sorted(sources):
            for ref in self.workspace.refs(path):
                meant_target = choose(path, ref) if choose else None
                followed = follow(change, path, ref, meant_target)
                # None means that the reference needs no repair.
                if followed is None:
                    continue
                if followed.repair:
                    self.respell(path, ref, followed.repair, followed.splices)
                    continue
                unrepaired.append((path, ref, followed))
                # Rules such as `retargeted-ref` report a link that is left wrong. No rule reports
                # the other kinds, such as a folder in a Dataview query, so they are noted here.
                if not self.workspace.kind_of(ref).is_graph_edge:
                    self.note_unrepaired(
                        Place(path, ref.start), f"`{ref.text}` no longer names what it did"
                    )
        # The loop misses links to files that git does not track, such as a built page, and mere
        # mentions, such as a path in prose.
        self._repair_links_to_untracked_paths(change, files)
        self._repair_stale_mentions(drifted(change), files)
        if change.catching_up:
            self._follow_rebase(change, change.catching_up(), files)
        return unrepaired

    def _follow_rebase(
        self, change: Change, catching_up: Change, files: Collection[str] | None
    ) -> None:
        """Repair the references that a branch wrote, and whose targets its base has moved since.

        Only those that lead nowhere count. One that resolves may have been brought up to date.
        """
        for path in change.paths:
            if files is not None and path not in files:
                continue
            for ref in self.workspace.refs(path):
                if change.ref_before(path, ref) or not resolve(change.after, path, ref).dangles:
                    continue
                followed = follow(catching_up, path, ref)
                if followed and followed.repair:
                    self.respell(path, ref, followed.repair, followed.splices)
        paths_named = []
        for drift in drifted(catching_up):
            if drift.ref.kind == PATH and change.ref_before(drift.path, drift.ref) is None:
                paths_named.append(drift)
        self._repair_stale_mentions(paths_named, files)

    def follow_includes(self, verdict: Verdict) -> None:
        """Plan repairs only for the includes that make a file part of a page.

        They decide what the references in that file mean, so they are repaired before those are.
        """
        for change in verdict.changes:
            for path in sorted({*change.affected, *change.paths}):
                for ref in self.workspace.refs(path):
                    followed = follow(change, path, ref) if ref.inclusion == AS_TEXT else None
                    if followed and followed.repair:
                        self.respell(path, ref, followed.repair, followed.splices)

    def _repair_links_to_untracked_paths(
        self, change: Change, files: Collection[str] | None
    ) -> None:
        """After a move, repair the links to paths that git does not track, such as a built page.

        If `a.md` moves into `docs/`, its link to `out/api.html` becomes `../out/api.html`. `follow`
        misses these, since they resolve to no file. `files`, if given, limits the search.
        """
        moves = Moves(self.draft, change)
        if not moves.all:
            return
        moved_names = set(map(paths.name, moves.outermost))
        for path in self.workspace.files_with(*DOC_ROLES, Role.NAVIGATION):
            if files is not None and path not in files:
                continue
            has_moved = moves.path_before_move(path) != path
            for ref in self.workspace.refs(path):
                # A link can only break if its own file moved, or if it names something that did.
                may_break = has_moved or not moved_names.isdisjoint(unquote(ref.text).split("/"))
                if not may_break or (path, ref) in self._handled:
                    continue
                # This gives None if the link is still right, and `ref` itself if it finds no fix.
                respelled = keep_intended_path(change, path, ref, moves.path_after_move)
                has_no_repair = respelled == ref
                if has_no_repair:
                    self.note_unrepaired(
                        Place(path, ref.start), f"`{ref.text}` leads elsewhere now"
                    )
                elif respelled:
                    self.readdress(path, ref, respelled.text)

    def _repair_stale_mentions(
        self, drifts: Iterable[Drift], files: Collection[str] | None
    ) -> None:
        """Repair the mentions that a change made stale, such as a path in prose or a snippet.

        `Workspace.refs` leaves those out. `files` limits the repairs.
        """
        # A mention is skipped if it lies in text that another repair replaces already: the label
        # of a repaired link, or a code block that is rewritten whole.
        respelled_spans = {path: _spans_of(repairs) for path, repairs in self._repairs.items()}
        replaced_blocks: defaultdict[str, list[range]] = defaultdict(list)
        for drift in drifts:
            path, ref = drift.path, drift.ref
            if files is not None and path not in files:
                continue
            spans = respelled_spans.get(path, ())
            if ref.start in spans or ref.end - 1 in spans:
                continue
            if any(ref.start in block for block in replaced_blocks[path]):
                continue
            is_respelled = self._repair_stale_mention(drift)
            if is_respelled and self.workspace.kind_of(ref).is_block:
                replaced_blocks[path].append(range(ref.start, ref.end))

    def _repair_stale_mention(self, drift: Drift) -> bool:
        """Queue the repair of a mention that a change made stale, and give True.

        If no repair is certain or allowed, note it for the user to make by hand, and give False.
        """
        path, ref = drift.path, drift.ref
        place = Place(path, ref.start)
        if drift.repair is None or not drift.splices:
            self.note_unrepaired(
                place, f"`{ref.text or 'this block'}` is stale; no repair is certain"
            )
            return False
        if obstacle := self.workspace.kind_of(ref).reason_not_to_repair(self.draft, drift):
            self.note_unrepaired(place, obstacle)
            return False
        self.respell(path, ref, drift.repair, drift.splices)
        return True

    def readdress(self, path: str, ref: Ref, address: str) -> None:
        """Plan to point the link `ref` in the file `path` at `address`, keeping its label."""
        # If the address cannot be located, None makes `respell` report the link as unrepaired.
        splices = None
        if span := address_span(self.text(path), ref):
            start, end = span
            splices = [Splice(start, end, address)]
        self.respell(path, ref, ref._replace(text=address), splices)

    def respell(self, path: str, ref: Ref, new: Ref, splices: Sequence[Splice] | None) -> None:
        """Plan the edits that turn `ref` into `new`, or note why they cannot be made.

        `splices` is None if no such edits are known. Only the first call for a reference counts.
        """
        if (path, ref) in self._handled:
            return
        self._handled.add((path, ref))
        if splices and not ref.in_status and self.editable.is_frozen(Place(path, ref.start)):
            # A committed entry, such as a changelog's, is frozen except for its status. A link's
            # destination may change there, but no words that a reader sees.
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
        """Note for the user that a repair must be made by hand.

        `reason` completes a sentence about the reference, as "is in frozen text" does.
        """
        old, new = self._shown_in_messages(repair.old), self._shown_in_messages(repair.new)
        place = Place(path, repair.old.start)
        if new == old:
            self.note_unrepaired(place, f"`{old}` {reason}")
        else:
            self.note_unrepaired(place, f"`{old}` should be `{new}`, but {reason}")

    def _shown_in_messages(self, ref: Ref) -> str:
        """Give a reference as messages show it."""
        # A path in a site's settings has no `RefKind` to ask.
        if ref.kind == SETTING:
            return ref.text
        return self.workspace.kind_of(ref).subject(self.workspace, ref)

    def text(self, path: str) -> bytes:
        return self.workspace.text(path)

    def replace(self, path: str, start: int, end: int, text: str) -> None:
        """Plan to replace a span of a file that is no reference, such as its front matter.

        Unlike a repair, `text` is neither escaped nor verified: that is up to the caller.
        """
        self._replacements[path].append(Splice(start, end, text))

    def note_unrepaired(self, place: Place, reason: str) -> None:
        """Note a place that has to be repaired by hand, and why."""
        path, text = place.path, self.text(place.path)
        start = place.start
        # A place in a JSON file is a path of keys, which has to be turned into an offset.
        if place.pointer:
            start, _ = Locator(text).span(place.pointer)
        line, column = self._lines.setdefault(path, Lines(text)).position(start)
        self.unrepaired[path, line, column] = (
            f"{self.workspace.show(path)}:{line}:{column}: {reason}"
        )

    def flush(self) -> None:
        """Write the planned edits into the draft, less the repairs that would damage their file."""
        for path in sorted({*self._repairs, *self._replacements}):
            data = self._planned_contents.get(path) or self.draft.original(path)
            # The edits' offsets are into the text that was checked, so the file must match it.
            if data is None or text_of(data, path) != self.text(path):
                raise MnemoError(
                    f"{path} differs on disk from what git would record", "stage it first"
                )
            edits = FileEdits(self.workspace, path)
            repairs = self._sound_repairs(path, edits)
            splices = edits.splices(repairs, self._replacements[path])
            self.draft.write(path, with_splices_in_own_encoding(data, splices, path))
            self.written.update((path, repair.new.text) for repair in repairs)
            self.count += len(repairs)

    def _sound_repairs(self, path: str, edits: FileEdits) -> list[Respelling]:
        """Give the planned repairs of a file that are safe, and note the others as unrepaired.

        One is unsafe if it reverses a range (`§§1–3` to `§§7–3`), or if the edited file would not
        parse to the intended reference.
        """
        repairs = self._repairs[path]
        reason = "ends a range that would turn round; list its parts first"
        repairs = self._drop(path, repairs, edits.reversing_a_range(repairs), reason)
        # Dropping one repair can change how the others parse, so repeat until all are safe.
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
        """Note each `unsound` repair as unrepaired, for `reason`. Give the rest of `repairs`."""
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
