"""What is only worth working out for a listed finding: where its target went, or a near miss."""

from collections.abc import Collection

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import Reach, Resolution
from mnemo.core.model.wording import FIX_COMMAND, closest
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited

# How many names one report compares in search of near misses: about a second of work.
_MAX_COMPARISONS = 500_000
_REWRITE = f"it is now `{{}}`; `{FIX_COMMAND}` rewrites it"


class Advisor:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._comparisons = _MAX_COMPARISONS

    def advise(self, problem: Problem) -> Problem:
        change, ref = self._change, problem.ref
        if problem.within is None:
            return problem
        if ref is None:
            new = problem.target and change.moved_to(problem.target)
            return (
                problem._replace(hint=_REWRITE.format(change.after.show(new))) if new else problem
            )
        kind, cited = change.after.kind_of(ref), Cited(change.after, problem.place.path, ref)
        sought, hint = kind.resolve(*cited), problem.hint
        notes = self._fate(cited, sought) if change.paths else ()
        followed = follow(change, cited.path, ref) if change.paths else None
        if followed and followed.repair:
            hint = _REWRITE.format(kind.written(cited, followed.repair))
        elif notes:
            hint = "restore what the change removed, or update this reference"
        elif sought.dangles and (guess := kind.suggest(cited, sought, self._closest)):
            hint = f"did you mean `{guess}`?"
        return problem._replace(hint=hint, notes=problem.notes + notes)

    def _fate(self, cited: Cited, sought: Resolution) -> tuple[Aside, ...]:
        """What the change did to the reference's target."""
        change, kind = self._change, cited.workspace.kind_of(cited.ref)
        was = kind.resolve(change.before, change.old_path(cited.path), cited.ref)
        if sought.reach != Reach.NO_FILE and (sought.dangles or sought.file is not None):
            found = (kind.defined_at(change.before, target) for target in was.found[:1])
            return tuple(note._replace(before=True) for note in found if note)
        if was.file is None or change.after.snapshot.node(was.file):
            return ()
        sure, rivals = change.moved_to(was.file), change.renames.rivals.get(was.file, ())
        new = sure or change.new_path(was.file)
        fate = f"moved to {' or '.join(map(change.after.show, (new, *rivals)))}"
        if new == was.file:
            fate = "removed"
        elif not (sure or rivals):
            fate = f"removed, or {fate},"
        return (Aside(Place(was.file), f"{fate} by this change", before=True),)

    def _closest(self, word: str, candidates: Collection[str], cutoff: float) -> str | None:
        if len(candidates) > self._comparisons:
            return None
        self._comparisons -= len(candidates)
        return closest(word, candidates, cutoff)
