"""References that still lead somewhere, but hardly to what they meant. No repair is certain."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mnemo.core.index.change import Change
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.ordering import natural_order
from mnemo.core.model.refs import LINK, RANGE_SIGN, SECTION, Ref, Target
from mnemo.core.model.similarity import CORRECTED_ITEM, likeness
from mnemo.core.refs.kind import resolve
from mnemo.features.sections.gone import dropped_numbers, reused_names
from mnemo.features.sections.moves import definitions, section_moves
from mnemo.prose.pairing import stems_in
from mnemo.prose.tense import sentence_around

_HINT = "update the text, or restore what it cites"


def doubtful_references(change: Change, path: str) -> Iterator[Problem]:
    """Report the references of a file whose section a change has removed or may have moved."""
    workspace = change.after
    targets = {}
    for ref in workspace.refs(path):
        kind, roles = workspace.kind_of(ref), workspace.roles(path)
        if ref.kind in (SECTION, LINK) and kind.role(roles) in roles:
            found = resolve(workspace, path, ref).found
            if len(found) == 1 and found[0].path in change.touched:
                targets[ref] = Target(change.old_path(found[0].path), found[0].name)
    cited = set(targets.values())
    for ref, (doc, name) in targets.items():
        if change.ref_before(path, ref):
            if title := reused_names(change, doc).get(name):
                yield _problem(workspace, path, ref, f'meant "{title}", which is gone')
        elif ref.kind == SECTION and (new_id := section_moves(change, doc).get(name)):
            # An author who cites the new number anywhere knows of it.
            is_known = Target(doc, new_id) in cited
            if not is_known and _was_only_reworded(change, path, ref, Target(doc, name)):
                yield _problem(workspace, path, ref, f"meant the section that is now §{new_id}")
    yield from _ranges_with_gaps(change, path, targets)


def _was_only_reworded(change: Change, path: str, ref: Ref, target: Target) -> bool:
    """Tell whether a `§` stood in much the same sentence, which gains no word of its new title."""
    old_path = change.old_path(path)
    sentence = _sentence(change.after, path, ref)
    sections = definitions(change.after, change.new_path(target.path))
    title = " ".join(section.title for section in sections if target.name in section.names)
    shared_with_title = stems_in(sentence) & stems_in(title)
    for old in change.before.refs(old_path):
        if (old.kind, old.text, old.qualifier) != (SECTION, ref.text, ref.qualifier):
            continue
        old_sentence = _sentence(change.before, old_path, old)
        has_turned = bool(shared_with_title - stems_in(old_sentence))
        if not has_turned and likeness(old_sentence, sentence) >= CORRECTED_ITEM:
            return True
    return False


def _sentence(workspace: Workspace, path: str, ref: Ref) -> str:
    sentence = sentence_around(workspace.text(path), ref.start, ref.end)
    return re.sub(r"§[\w./-]*", "", sentence.decode(errors="ignore"))


def _ranges_with_gaps(change: Change, path: str, targets: dict[Ref, Target]) -> Iterator[Problem]:
    """Report each range, such as `§1–§3`, from which the change has taken a section."""
    text = change.after.text(path)
    for first, last in pairwise(ref for ref in targets if ref.kind == SECTION):
        between = text[first.end : last.start].decode()
        if not re.fullmatch(RANGE_SIGN, between) or not change.ref_before(path, first):
            continue
        (doc, low), (_, high) = targets[first], targets[last]
        for number in dropped_numbers(change, doc):
            is_inside = natural_order(low) < natural_order(number) < natural_order(high)
            if is_inside and number.count(".") == low.count("."):
                yield _problem(change.after, path, first, f"opens a range that has lost §{number}")


def _problem(workspace: Workspace, path: str, ref: Ref, fault: str) -> Problem:
    subject = workspace.kind_of(ref).subject(workspace, ref)
    place = Place(path, ref.start, ref.end)
    return Problem("stale-section", place, subject, f"`{subject}` {fault}", _HINT, kind=ref.kind)
