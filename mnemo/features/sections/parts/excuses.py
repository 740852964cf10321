"""Why a citation that no longer leads to its part is neither reported nor rewritten."""

from mnemo.core.index.change import Change
from mnemo.core.index.frozen import frozen_in
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import Heading
from mnemo.core.model.refs import Target
from mnemo.core.model.roles import DOC_ROLES, Role
from mnemo.core.model.spans import Spans
from mnemo.core.refs.kind import Cited
from mnemo.features.sections.parts.corroborating import goes_on_to, pointed_out
from mnemo.features.sections.parts.moves import arrivals, fates_in, may_replace
from mnemo.features.sections.parts.reading import own_refs, part_named, parts_of
from mnemo.features.sections.parts.resolving import (
    docs_meant,
    is_record,
    is_title,
    number_of,
    resolve_part,
    with_title,
)
from mnemo.prose.tense import past_sections, speaks_of_the_past

RULE = "stale-section"


def is_excused(change: Change, old: Cited, new: Cited, target: Target) -> bool:
    """Tell whether to leave a citation as it is. As `old`, before the change, it had `target`."""
    if change.ref_before(new.path, new.ref) is None:
        return True
    return (
        _names_another_doc(change, old, new, target)
        or _still_reads_rightly(change, new, target)
        or _meant_another_part(old, new, target)
        or _is_a_name_that_lives_on(change, new, target)
        or tells_of_the_past(new, target)
        or _is_waived(new)
    )


def _names_another_doc(change: Change, old: Cited, new: Cited, target: Target) -> bool:
    """Tell whether the change has pointed the citation at some other doc."""
    if old.ref.doc_in_sentence == new.ref.doc_in_sentence:
        return False
    return change.new_path(target.path) not in docs_meant(*new)


def _still_reads_rightly(change: Change, new: Cited, target: Target) -> bool:
    """Tell whether a reader would still find the part, though mnemo finds several or another."""
    doc = change.new_path(target.path)
    if not _still_names(new, doc):
        return False
    if is_title(new.ref):
        return bool(with_title(parts_of(change.after, doc), new.ref.text))
    fate = fates_in(change, target.path).get(target.name)
    if fate and fate.part.number:
        return fate.part.number == number_of(new.ref)
    # A part that answers to the same words has taken the old one's place, unless it has only been
    # renumbered into it, or is on another topic.
    for landed in resolve_part(*new).found:
        if landed.path != doc or _was_renumbered(change, target.path, landed.name):
            continue
        if may_replace(change, target, landed):
            return True
    return False


def _still_names(cited: Cited, doc: str) -> bool:
    """Tell whether a citation's words name `doc`, though they may now fit other docs too."""
    workspace, _, ref = cited
    if docs := docs_meant(*cited):
        return doc in docs
    name = ref.doc_in_sentence
    is_its_name = f"/{doc}".endswith(f"/{name}") or paths.stem(doc).lower() == name.lower()
    return is_its_name and workspace.find(doc) is not None


def _was_renumbered(change: Change, old_path: str, new_name: str) -> bool:
    """Tell whether a part was in the doc at `old_path` before the change, with another number."""
    for name, fate in fates_in(change, old_path).items():
        if fate.part.name == new_name:
            was = part_named(change.before, old_path, name)
            return was is not None and was.number != fate.part.number
    return False


def _meant_another_part(old: Cited, new: Cited, target: Target) -> bool:
    """Tell whether the words around a number show that it was wrong before, or is right now."""
    if is_title(old.ref):
        return False
    intended = pointed_out(old, target.path)
    if intended and target not in intended:
        return True
    for landed in resolve_part(*new).found:
        if landed in pointed_out(new, landed.path):
            return True
        if goes_on_to(old, target) and goes_on_to(new, landed):
            return True
    return False


def _is_a_name_that_lives_on(change: Change, new: Cited, target: Target) -> bool:
    """Tell whether a bare `Stage 5` is a name that is still in use, though its heading is gone.

    It is if the heading has gone to another doc, or if the change writes that name anew.
    """
    workspace, path, ref = new
    part = part_named(change.before, *target)
    if part is None or not part.label or target.name in fates_in(change, target.path):
        return False
    landed = resolve_part(*new).found
    if any(_was_renumbered(change, target.path, to.name) for to in landed):
        return False
    if is_title(ref) or (ref.doc_in_sentence and not landed):
        return False
    for moved in arrivals(change, target):
        arrived = part_named(workspace, *moved)
        if arrived and (arrived.label, arrived.number) == (part.label, part.number):
            return True
    if landed:
        return False
    for other in own_refs(workspace, path):
        is_same_name = other.text.lower().startswith(part.label) and number_of(other) == part.number
        if is_same_name and change.ref_before(path, other) is None:
            return not speaks_of_the_past(workspace.text(path), other.start, other.end)
    return False


def tells_of_the_past(cited: Cited, target: Target) -> bool:
    """Tell whether a citation is in a record, a frozen entry, or a sentence such as `it was in`."""
    workspace, path, ref = cited
    # A plan's citations of itself, or of the spec beside it, are still meant to hold.
    is_beside = paths.parent(path) == paths.parent(target.path)
    if is_record(workspace, path) and not (is_beside and is_record(workspace, target.path)):
        return True
    if workspace.roles(path) & {Role.RELEASES, Role.DIGEST}:
        return True
    if workspace.scope.readers.is_migration(path):
        return True
    if ref.start in workspace.once_per_file(_past_spans, path):
        return True
    return speaks_of_the_past(workspace.text(path), ref.start, ref.end)


def _past_spans(workspace: Workspace, path: str) -> Spans:
    """Return the spans of a doc's frozen entries, and of its sections such as `History`."""
    if not workspace.roles(path) & DOC_ROLES:
        return Spans(())
    spans = []
    for frozen in frozen_in(workspace, path, with_drafts=False):
        spans.append((frozen.entry.start, frozen.entry.until))
    headings = [
        Heading(heading.level, heading.title, heading.start, heading.end)
        for heading in workspace.headings(path)
    ]
    spans += past_sections(headings, len(workspace.text(path)))
    return Spans(spans)


def _is_waived(cited: Cited) -> bool:
    """Tell whether a `mnemo: ignore` comment covers a citation, which `fix` must then leave too."""
    workspace, path, ref = cited
    is_code = Role.CODE in workspace.roles(path)
    facts = workspace.source(path) if is_code else workspace.doc(path)
    for waiver in facts.waivers:
        if waiver.rule == RULE and waiver.start <= ref.start <= waiver.end:
            return True
    return False
