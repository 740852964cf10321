"""Style. Frozen text is judged only by the change that adds it, while it can still be reworded."""

from collections import Counter
from collections.abc import Iterator

from mnemo.core.index.change import Change
from mnemo.core.index.contents import contents_of
from mnemo.core.index.extraction import Extractor
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Place, Problem
from mnemo.core.model.refs import NAMED, SECTION
from mnemo.core.model.roles import Role
from mnemo.core.rules import each_file, on_change
from mnemo.features.ledger.comparison import Comparison
from mnemo.features.sections.ids import named_docs
from mnemo.features.style.facts import Remark, StyleOptions, StyleRemarks
from mnemo.features.style.scope import style_options
from mnemo.features.style.settings import Style
from mnemo.formats.passage import text_passage
from mnemo.prose.ledger import RECORD
from mnemo.prose.status_words import was_accepted


def _read_style(data: bytes, options: StyleOptions) -> StyleRemarks:
    from mnemo.features.style.remarks import read_style

    return read_style(data, options)


STYLE = Extractor("style", _read_style, StyleRemarks, style_options)


def _remarks(workspace: Workspace, path: str) -> list[Remark]:
    if Role.STYLE not in workspace.roles(path):
        return []
    style = workspace.facts(STYLE, path)
    whole = workspace.scope.doc_options(path).ledger.decision and was_accepted(
        workspace.doc(path).status
    )
    return [each._replace(frozen=each.frozen or whole) for each in (style.remarks if style else ())]


def _identity(remark: Remark) -> tuple[str, str]:
    return remark.rule, remark.subject


def _problem(place: Place, remark: Remark) -> Problem:
    return Problem(remark.rule, place, remark.subject, remark.message, remark.hint)


@each_file(Role.STYLE)
def prose(workspace: Workspace, path: str) -> Iterator[Problem]:
    for remark in _remarks(workspace, path):
        if not remark.frozen:
            yield _problem(Place(path, remark.start, remark.end), remark)


@each_file(Role.STYLE)
def implicit_doc_ref(workspace: Workspace, path: str) -> Iterator[Problem]:
    for reference in workspace.doc(path).refs:
        if reference.kind == SECTION and reference.naming == NAMED:
            docs = named_docs(workspace, path, reference.qualifier, reference.naming) or ()
            if docs and path not in docs and docs[0] not in workspace.scope.shared_sources:
                link = paths.relative(docs[0], paths.parent(path))
                yield Problem(
                    "implicit-doc-ref",
                    Place(path, reference.start, reference.end),
                    f"{reference.qualifier} §{reference.text}",
                    f"`{reference.qualifier}` is named but not linked",
                    f"write `[{reference.qualifier}]({link}) §{reference.text}`",
                )


@on_change
def new_frozen_text(change: Change) -> Iterator[Problem]:
    if not change.after.inputs.has(Style):
        return

    before = change.before.under(change.after.scope)
    known = Counter(
        _identity(each) for path in change.paths for each in _remarks(before, path) if each.frozen
    )
    for path in change.paths:
        for remark in _remarks(change.after, path):
            known[_identity(remark)] -= remark.frozen
            if remark.frozen and known[_identity(remark)] < 0:
                yield _problem(Place(path, remark.start, remark.end), remark)
    for path in change.touched.intersection(change.after.scope.shared_sources):
        yield from _new_records(change, path)


def _new_records(change: Change, path: str) -> Iterator[Problem]:
    from mnemo.features.style.remarks import prose_remarks, repeated_bullets

    options = style_options(change.after.scope, path)
    keys = [new.entry.key for new in Comparison(change).added if new.entry.kind == RECORD]
    for record in contents_of(change.after, path).shown_entries(keys):
        fields = [item.split(": ", 1) for item in record.entry.items]
        bullets = [index for index, (name, _) in enumerate(fields) if name.endswith("bullets")]
        for index, (name, text) in enumerate(fields):
            remarks = prose_remarks(text_passage(text), options, paragraph=True)
            yield from (_problem(record.place(index), r) for r in remarks if name != "impact_refs")
        for index, remark in repeated_bullets([fields[index][1] for index in bullets]):
            yield _problem(record.place(bullets[index]), remark)
