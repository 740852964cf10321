"""New citations of a section that the doc which they name does not have."""

from mnemo.core.index.change import Change
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import PART, Ref, Target
from mnemo.core.refs.kind import Cited
from mnemo.features.sections.parts.excuses import RULE, tells_of_the_past
from mnemo.features.sections.parts.reading import parts_of
from mnemo.features.sections.parts.resolving import doc_called, number_of
from mnemo.prose.parts import TITLED, says_section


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
    # The doc must number its headings in this way. `2.1` may be the first item of section 2.
    numbers = [part.number for part in parts if part.form == TITLED and part.number.isdigit()]
    first, _, _ = number.partition(".")
    if len(numbers) < 2 or not first.isdigit():
        return None
    if any(part.number.partition(".")[0] == first for part in parts):
        return None
    message = f"{workspace.show(doc)} has no section {number}; its last is {numbers[-1]}"
    place = Place(path, ref.start, ref.end)
    return Problem(RULE, place, ref.text, message, "cite a section that it has")
