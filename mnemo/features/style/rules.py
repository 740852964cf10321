"""Style. Frozen text is judged only by the change that adds it, while it can still be reworded."""

from collections import Counter
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.frozen import Located
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import NAMED, SECTION
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, on_change
from mnemo.features.ledger.changed_entries import entries_before_and_after
from mnemo.features.ledger.comparison import Comparison
from mnemo.features.sections.ids import named_docs
from mnemo.features.style.facts import Remark, StyleOptions, StyleRemarks
from mnemo.features.style.scope import style_options
from mnemo.features.style.settings import Style
from mnemo.formats.passage import text_passage
from mnemo.prose.entries import RECORD
from mnemo.prose.status_words import was_accepted


def _read_style(data: bytes, options: StyleOptions) -> StyleRemarks:
    from mnemo.features.style.remarks import read_style

    return read_style(data, options)


STYLE = Extractor("style", _read_style, StyleRemarks, style_options)


def _remarks(workspace: Workspace, path: str) -> list[Remark]:
    """Return the cached style problems of a doc, or none if it is not checked for style.

    An accepted decision may no longer be reworded, so all of its remarks are marked `frozen`.
    """
    if Role.STYLE not in workspace.roles(path):
        return []
    style = workspace.facts(STYLE, path)
    if style is None:
        return []
    is_decision = workspace.scope.doc_options(path).ledger.is_frozen_whole
    if is_decision and was_accepted(workspace.doc(path).status):
        return [remark._replace(frozen=True) for remark in style.remarks]
    return list(style.remarks)


def _as_problem(place: Place, remark: Remark) -> Problem:
    return Problem(remark.rule, place, remark.subject, remark.message, remark.hint)


@each_file(Role.STYLE)
def prose(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report the style problems in a doc, except in text that is frozen once committed."""
    for remark in _remarks(workspace, path):
        if not remark.frozen:
            yield _as_problem(Place(path, remark.start, remark.end), remark)


@each_file(Role.STYLE)
def implicit_doc_ref(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report each reference such as `guide.md §2`, which names another doc without a link."""
    for ref in workspace.doc(path).refs:
        if ref.kind != SECTION or ref.naming != NAMED:
            continue
        docs = named_docs(workspace, path, ref.qualifier, ref.naming)
        # No link is needed to the doc itself, and a record store is not a page to link to.
        if not docs or path in docs or docs[0] in workspace.scope.record_stores:
            continue
        address = paths.relative(docs[0], paths.parent(path))
        yield Problem(
            "implicit-doc-ref",
            Place(path, ref.start, ref.end),
            f"{ref.qualifier} §{ref.text}",
            f"`{ref.qualifier}` is named but not linked",
            f"write `[{ref.qualifier}]({address}) §{ref.text}`",
        )


@on_change
def new_frozen_text(change: Change) -> Iterator[Problem]:
    """Report the style problems in the changelog entries and other frozen text that a change adds.

    This is the last moment at which that text can be reworded.
    """
    if not change.after.inputs.has(Style):
        return
    problems = list(_new_problems_in_docs(change))
    stores = change.after.scope.record_stores
    for path in change.touched.intersection(stores):
        problems += _problems_in_new_records(change, path)
    if stores:
        from mnemo.features.store.waiving import with_milder_terminology

        problems = with_milder_terminology(change.after, change.new_config, problems)
    yield from problems


def _new_problems_in_docs(change: Change) -> Iterator[Problem]:
    """Yield the style problems that a change adds to text that cannot be edited once committed.

    Such `frozen` text is a changelog entry or an accepted decision, say. The rule `prose` reports
    all other text. Problems are counted by rule and subject across the changed docs, so text that
    only moved is not new.
    """
    # Read the old files with the new settings, so that a stricter limit blames no old text.
    before = change.before.with_scope(change.after.scope)
    old_counts = Counter[tuple[str, str]]()
    for path in change.paths:
        for remark in _remarks(before, path):
            if remark.frozen:
                old_counts[remark.rule, remark.subject] += 1
    for path in change.paths:
        for remark in _remarks(change.after, path):
            if not remark.frozen:
                continue
            if old_counts[remark.rule, remark.subject] > 0:
                old_counts[remark.rule, remark.subject] -= 1
            else:
                yield _as_problem(Place(path, remark.start, remark.end), remark)


def _problems_in_new_records(change: Change, path: str) -> Iterator[Problem]:
    """Yield the style problems in the changelog entries that a change adds to the store `path`."""
    options = style_options(change.after.scope, path)
    comparison = Comparison(change, *entries_before_and_after(change))
    keys = [new.entry.key for new in comparison.added if new.entry.kind == RECORD]
    for record in contents_of(change.after, path).shown_entries(keys):
        yield from _problems_in_record(record, options)


def _problems_in_record(record: Located, options: StyleOptions) -> Iterator[Problem]:
    """Yield the style problems in one changelog entry of the JSON store.

    Its items read `field: text`. Each text is checked as a paragraph, and then the items of the
    bullet fields are checked for repeating each other.
    """
    from mnemo.features.style.remarks import prose_remarks, repeated_bullets

    bullets = []
    # For each of `bullets`, its index among the record's items.
    bullet_indexes = []
    for index, item in enumerate(record.entry.items):
        field, text = item.split(": ", 1)
        if field == "impact_refs":
            # It holds ids, and no prose.
            continue
        for remark in prose_remarks(text_passage(text), options, paragraph=True):
            yield _as_problem(record.place(index), remark)
        if field.endswith("bullets"):
            bullets.append(text)
            bullet_indexes.append(index)
    for position, remark in repeated_bullets(bullets):
        yield _as_problem(record.place(bullet_indexes[position]), remark)
