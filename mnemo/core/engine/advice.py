"""What is only worth working out for a listed finding: where its target went, or a near miss."""

from collections.abc import Collection

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Aside, Place, Problem
from mnemo.core.model.refs import Reach, Ref, Resolution
from mnemo.core.model.similarity import near_miss
from mnemo.core.model.wording import FIX_COMMAND
from mnemo.core.refs.follow import follow
from mnemo.core.refs.kind import Cited

# How many names one report compares in search of near misses: about a second of work.
_MAX_COMPARISONS = 500_000


class Advisor:
    """Improves the hints of one report, within a budget for comparing names."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._comparisons_left = _MAX_COMPARISONS

    def advise(self, problem: Problem) -> Problem:
        """Return a problem about a missing target with a hint: where it went, or a near miss.

        Any other problem is returned as it is.
        """
        is_about_missing_target = problem.within is not None
        if not is_about_missing_target:
            return problem
        if problem.ref is None:
            return self._advise_on_file(problem)
        return self._advise_on_reference(problem, problem.ref)

    def _advise_on_file(self, problem: Problem) -> Problem:
        """Give the problem a hint at the new path of its target, if the change moved that."""
        if not problem.target:
            return problem
        new_path = self._change.moved_to(problem.target)
        if not new_path:
            return problem
        return problem._replace(hint=_rewrite_hint(self._change.after.show(new_path)))

    def _advise_on_reference(self, problem: Problem, ref: Ref) -> Problem:
        """Return the problem of a broken reference with the best hint that can be found.

        That is its new spelling, or else to restore what the change removed, or else a similar
        name. A note is added on what became of the target.
        """
        change = self._change
        kind = change.after.kind_of(ref)
        cited = Cited(change.after, problem.place.path, ref)
        resolution = kind.resolve(*cited)
        asides: tuple[Aside, ...] = ()
        followed = None
        if change.paths:
            asides = self._fate_of_target(cited, resolution)
            followed = follow(change, cited.path, ref)
        if followed is None and change.catching_up and resolution.dangles:
            followed = follow(change.catching_up(), cited.path, ref)

        hint = problem.hint
        if followed and followed.repair:
            hint = _rewrite_hint(kind.written(cited, followed.repair))
        elif asides:
            hint = "restore what the change removed, or update this reference"
        elif resolution.dangles or (resolution.reach == Reach.UNKNOWN and kind.form(cited)):
            guess = kind.suggest(cited, resolution, self._closest)
            if guess:
                hint = f"did you mean `{guess}`?"
        return problem._replace(hint=hint, notes=problem.notes + asides)

    def _fate_of_target(self, cited: Cited, now: Resolution) -> tuple[Aside, ...]:
        """Give a note on what the change did to a broken reference's target, or no note.

        The note says that its file was moved or removed, or shows where its name used to be
        defined. `now` is how the reference resolves after the change.
        """
        change = self._change
        kind = cited.workspace.kind_of(cited.ref)
        before = kind.resolve(change.before, change.old_path(cited.path), cited.ref)
        # It has also lost its file if it now leads nowhere that mnemo can check.
        is_file_lost = now.reach == Reach.NO_FILE or (now.file is None and not now.dangles)
        if is_file_lost:
            if before.file is None or change.after.snapshot.node(before.file):
                return ()
            message = f"{self._fate_of_file(before.file)} by this change"
            return (Aside(Place(before.file), message, before=True),)
        if not before.found:
            return ()
        definition = kind.defined_at(change.before, before.found[0])
        if not definition:
            return ()
        return (definition._replace(before=True),)

    def _fate_of_file(self, path: str) -> str:
        """Say what became of a file that is gone: `removed`, or `moved to a.md or b.md`."""
        change = self._change
        certain_path = change.moved_to(path)
        other_candidates = change.renames.rivals.get(path, ())
        new_path = certain_path or change.new_path(path)
        if new_path == path:
            return "removed"
        destinations = " or ".join(map(change.after.show, (new_path, *other_candidates)))
        if certain_path or other_candidates:
            return f"moved to {destinations}"
        # The new file is similar, but may be another doc from the same template.
        return f"removed, or moved to {destinations},"

    def _closest(self, word: str, candidates: Collection[str], cutoff: float) -> str | None:
        """Give the candidate most like `word`, or None if none is close or the budget is spent."""
        if len(candidates) > self._comparisons_left:
            return None
        self._comparisons_left -= len(candidates)
        return near_miss(word, candidates, cutoff)


def _rewrite_hint(new_spelling: str) -> str:
    return f"it is now `{new_spelling}`; `{FIX_COMMAND}` rewrites it"
