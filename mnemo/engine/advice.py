"""What is only worth working out for a listed finding: where its target went, or a near miss."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from mnemo.engine.repairs import earlier_destination, moved_to, repair
from mnemo.extract.facts import MARKDOWN_LINK, SECTION, WIKILINK
from mnemo.index import names
from mnemo.index.change import Change, references
from mnemo.index.links import anchored_headings, split_link
from mnemo.index.sections import resolve_section, search_order
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.findings import Aside, Place, Problem
from mnemo.model.wording import closest

if TYPE_CHECKING:
    from mnemo.engine.note_repairs import NoteAdvisor

# How many names one report compares in search of near misses: a second or two of work.
_MAX_COMPARISONS = 50_000
_REWRITE = "it is now `{}`; `mnemo fix --apply` rewrites it"


class Advisor:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._by_name: dict[str, list[str]] | None = None
        self._comparisons = _MAX_COMPARISONS

    @cached_property
    def _in_notes(self) -> "NoteAdvisor":
        from mnemo.engine.note_repairs import NoteAdvisor

        return NoteAdvisor(self._change)

    def advise(self, problem: Problem) -> Problem:
        if problem.rule in ("missing-input", "implementation-unbacked"):
            return self._moved_file(problem)
        if problem.kind in (WIKILINK, MARKDOWN_LINK) and problem.rule != "link-style":
            notes, guess = self._in_notes.notes(problem), self._in_notes.guess(problem)
        elif problem.rule == "broken-link":
            notes, guess = self._missing_file(problem), self._similar_file(problem)
        elif problem.rule == "broken-anchor":
            notes, guess = self._missing_anchor(problem), self._similar_anchor(problem)
        elif problem.kind == SECTION and problem.rule in ("orphan-ref", "citation-missing"):
            notes, guess = self._missing_section(problem), self._similar_section(problem)
        else:
            return problem
        hint = problem.hint
        if fixed := repair(self._change, problem):
            sign = "§" if problem.kind == SECTION else ""
            hint = _REWRITE.format(sign + fixed.new)
        elif notes:
            hint = "restore what the change removed, or update this reference"
        elif guess:
            hint = f"did you mean `{guess}`?"
        return problem._replace(hint=hint, notes=problem.notes + notes)

    def _moved_file(self, problem: Problem) -> Problem:
        if new := moved_to(self._change, problem.target):
            return problem._replace(hint=_REWRITE.format(self._change.after.show(new)))
        return problem

    def _missing_file(self, problem: Problem) -> tuple[Aside, ...]:
        change = self._change
        was = earlier_destination(change, problem.place.path, problem.subject, in_comment=False)
        if was is None or change.after.snapshot.node(was.path):
            return ()
        new = change.new_path(was.path)
        places = map(change.after.show, (new, *change.renames.rivals.get(was.path, ())))
        fate = f"moved to {' or '.join(places)}" if new != was.path else "removed"
        return (Aside(Place(was.path), f"{fate} by this change", before=True),)

    def _missing_anchor(self, problem: Problem) -> tuple[Aside, ...]:
        change, fragment = self._change, split_link(problem.subject)[1]
        page = change.old_path(problem.target)
        if problem.target in change.touched:
            for heading, own in anchored_headings(change.before, page):
                if fragment in own:
                    return (Aside(Place(page, heading.start), "the heading was here", before=True),)
        return ()

    def _missing_section(self, problem: Problem) -> tuple[Aside, ...]:
        change, (path, start, *_) = self._change, problem.place
        reference = next(each for each in references(change.after, path) if each.start == start)
        for target in resolve_section(change.before, change.old_path(path), reference).targets[:1]:
            place = Place(target.path, pointer=("sections", target.id))
            if target.path != change.before.inputs.store:
                section = next(
                    s for s in change.before.doc(target.path).sections if s.id == target.id
                )
                place = Place(target.path, section.start, section.end)
            return (Aside(place, f"§{paths.name(target.id)} was defined here", before=True),)
        return ()

    def _closest(self, word: str, candidates: Collection[str], cutoff: float) -> str | None:
        if len(candidates) > self._comparisons:
            return None
        self._comparisons -= len(candidates)
        return closest(word, candidates, cutoff)

    def _similar_file(self, problem: Problem) -> str | None:
        workspace, folder = self._change.after, paths.parent(problem.target)
        name = paths.name(problem.target)
        if self._by_name is None:
            self._by_name = {}
            for path in workspace.snapshot.walk():
                self._by_name.setdefault(paths.name(path).casefold(), []).append(path)
        namesakes = self._by_name.get(name.casefold(), [])
        recased = [path for path in namesakes if path.casefold() == problem.target.casefold()]
        sibling = self._closest(name, workspace.snapshot.children(folder), 0.8)
        found = recased or (namesakes if len(namesakes) == 1 else [])
        found = found or ([paths.child(folder, sibling)] if sibling else [])
        return paths.relative(found[0], paths.parent(problem.place.path)) if found else None

    def _similar_anchor(self, problem: Problem) -> str | None:
        if not paths.is_markdown(problem.target):
            return None
        anchors = names.anchors(self._change.after, problem.target)
        anchor = self._closest(split_link(problem.subject)[1], anchors, 0.7)
        return anchor and f"#{anchor}"

    def _similar_section(self, problem: Problem) -> str | None:
        workspace, wanted = self._change.after, problem.subject.removeprefix("§")
        if wanted[0].isdigit():
            holders = workspace.holders(names.DOC_SECTIONS, wanted)
            return f"{workspace.show(holders[0].path)} §{wanted}" if len(holders) == 1 else None
        if renamed := workspace.holders(names.FORMER_IDS, wanted):
            return f"§{renamed[0].value}"
        found = self._closest(wanted, _section_ids(workspace, problem.place.path), 0.75)
        return found and f"§{found}"


def _section_ids(workspace: Workspace, source: str) -> list[str]:
    ids = [section.id for section in workspace.store().sections]
    docs = (path for path in search_order(workspace, source) if path != workspace.inputs.store)
    return ids + [alias for path in docs for alias in names.section_table(workspace, path)]
