"""New citations of a section that the doc which they name does not have."""

from collections.abc import Sequence

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import PART, Ref, Target
from mnemo.core.refs.kind import Cited
from mnemo.features.sections.parts.excuses import RULE, tells_of_the_past
from mnemo.features.sections.parts.reading import parts_of
from mnemo.features.sections.parts.resolving import doc_called, number_of
from mnemo.prose.parts import TITLED, Part, says_section


def invented_problem(change: Change, path: str, ref: Ref) -> Problem | None:
    """Return the problem for `SPEC.md section 9` where that doc's sections end at 3."""
    workspace, old_path = change.after, change.old_path(path)
    if not says_section(ref.text):
        return None
    for old in change.before.refs(old_path):
        if (old.kind, old.text) == (PART, ref.text):
            return None
    doc = doc_called(workspace, path, ref.doc_in_sentence)
    if doc is None or tells_of_the_past(Cited(workspace, path, ref), Target(doc, "")):
        return None
    number, parts = number_of(ref), parts_of(workspace, doc)
    parent, _, _ = number.rpartition(".")
    # The `b` of `2b` is for a part of section 2.
    if not number[-1].isdigit():
        return None
    if any(part.number == number or part.number.startswith(f"{number}.") for part in parts):
        return None
    # The doc must number its headings in this way. Otherwise `2.1` may be the first item of 2.
    siblings = _numbered_headings(parts, parent)
    if not siblings and not any(part.number == number.partition(".")[0] for part in parts):
        parent, siblings = "", _numbered_headings(parts, "")
    if len(siblings) < (1 if parent else 2) or not number[0].isdigit():
        return None
    message = f"{workspace.show(doc)} has no section {number}; the last is {siblings[-1]}"
    place = Place(path, ref.start, ref.end)
    return Problem(RULE, place, ref.text, message, "cite a section that it has")


def _numbered_headings(parts: Sequence[Part], parent: str) -> list[str]:
    """List the numbers of the headings right below the one numbered `parent`, or at the top."""
    numbers = []
    for part in parts:
        above, _, last = part.number.rpartition(".")
        if part.form == TITLED and above == parent and last.isdigit():
            numbers.append(part.number)
    return numbers
