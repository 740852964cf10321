"""Running a mutation through the write transaction."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from mnemo.core.edit.diff import diff_lines
from mnemo.core.edit.transaction import Draft, messages_by_place, transaction
from mnemo.core.engine.gate import Gate
from mnemo.core.engine.question import Judged
from mnemo.core.model import catalog
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Receipt, Report
from mnemo.core.model.refs import SECTION, Target
from mnemo.core.refs.graph import citing, code_places
from mnemo.features.citations.inventory import INVENTORY_ID
from mnemo.features.sections import headings, renaming
from mnemo.features.sections.ids import all_sections
from mnemo.features.sections.names import bare_id
from mnemo.features.store.mutations.context import Edit, is_text
from mnemo.features.store.mutations.inventory import INVENTORY_ENTRY
from mnemo.features.store.mutations.registry import Mutation, Parameter, Subject
from mnemo.features.store.records import rename_section
from mnemo.features.store.scope import has_store, store_files
from mnemo.features.store.storefile import refresh_page, save_store


def run_mutation(
    gate: Gate, mutation: Mutation, arguments: Mapping[str, Any], *, regenerate: bool = True
) -> Receipt:
    """Run a mutation and write its result, all or nothing. `regenerate` renders the page too."""
    with transaction(gate) as draft:
        subject = _plan(draft, mutation, arguments, regenerate)
        # `draft.base` is the tree before the mutation.
        scope = draft.base.scope
        creates_store = not has_store(scope) and store_files(scope).store in draft.writes
        if gate.repository and creates_store:
            gate.notices.append(
                "run `mnemo install-hooks`, so that git merges the new store by record"
            )
        return _verify_and_apply(draft, mutation.name, subject, regenerate)


def preview_mutation(
    gate: Gate, mutation: Mutation, arguments: Mapping[str, Any], *, regenerate: bool = True
) -> list[str]:
    """Return the diff that a mutation would make. It is refused if the write would be."""
    with transaction(gate) as draft:
        _plan(draft, mutation, arguments, regenerate)
        _verify(draft, regenerate)
        return list(diff_lines(draft))


def _plan(
    draft: Draft, mutation: Mutation, arguments: Mapping[str, Any], regenerate: bool
) -> Subject:
    """Add a mutation's writes to the draft, and return what it changes."""
    _check_arguments(mutation, arguments)
    edit = Edit(draft)
    subject = mutation.function(edit, **arguments)
    if edit.uses_store:
        save_store(draft, edit.store, regenerate=regenerate)
    return subject


def run_rename(gate: Gate, old: str, new: str, doc: str | None) -> tuple[Receipt, int, list[str]]:
    """Rename a section, which `§` can cite by its id, or else a heading found by title or anchor.

    References to it are rewritten. `doc` chooses among several docs that have `old`. Return the
    receipt, the number of references rewritten, and a message for each that could not be.
    """
    with transaction(gate) as draft:
        workspace = draft.workspace
        name = bare_id(old)
        path = Edit(draft).doc(doc) if doc else None
        files_with_section = [section.path for section in all_sections(workspace, name)]
        is_section = bool(files_with_section) if path is None else path in files_with_section
        heading = None if is_section else headings.find_heading(workspace, name, path)
        if heading:
            rewriter = headings.rename_heading(draft, *heading, bare_id(new))
        else:
            # This refuses a name that is neither a section's nor a heading's.
            target = renaming.find_section(workspace, name, path)
            rewriter = rename_section(draft, target, new)
            name = target.id
        # If the store changed, render its Markdown page again.
        refresh_page(draft)
        # `retired` makes the receipt list the source code that cited the old id, for review.
        subject = Subject("section", name, retired=is_section)
        unrepaired = messages_by_place(rewriter.unrepaired)
        receipt = _verify_and_apply(
            draft, "rename_section", subject, regenerated=True, unrepaired=unrepaired
        )
        return receipt._replace(target_id=bare_id(new)), rewriter.count, unrepaired


def _verify(draft: Draft, regenerated: bool, unrepaired: Sequence[str] = ()) -> Report:
    """Check the draft of a mutation, and return its findings. Refuse one that breaks a rule.

    `regenerated` is False if the user chose to leave the store's page stale. `unrepaired` has
    messages on references that could not be rewritten, to explain a refusal.
    """

    def is_tolerated(judged: Judged) -> bool:
        """Tell whether the mutation may be written despite this finding."""
        rule = judged.problem.rule
        # Code can follow in the same commit, where the hook will insist on it.
        if catalog.rule(rule).family == "code":
            return True
        return rule == "generated-stale" and not regenerated

    return draft.verify(is_tolerated, unrepaired)


def _verify_and_apply(
    draft: Draft, name: str, subject: Subject, regenerated: bool, unrepaired: Sequence[str] = ()
) -> Receipt:
    """Check the draft of the mutation `name`, write it if it passes, and return the receipt."""
    report = _verify(draft, regenerated, unrepaired)
    citations = _citations_to_review(draft, subject)
    draft.apply()
    path = _main_written_file(draft)
    findings = [finding for finding in report.findings if finding.rule != "generated-stale"]
    return Receipt(
        primitive=name,
        target_kind=subject.kind,
        target_id=subject.id,
        sidecar_path=draft.base.scope.show(path),
        written_bytes=len(draft.read(path) or b""),
        findings=tuple(findings),
        citations=citations,
    )


def _citations_to_review(draft: Draft, subject: Subject) -> tuple[tuple[str, int], ...]:
    """Return the file and line of each citation in source code, for the user to review.

    There are some only if the mutation superseded, removed or renamed the section, or retired an
    id of the inventory.
    """
    if not subject.retired:
        return ()
    workspace = draft.workspace
    if subject.kind == INVENTORY_ENTRY:
        target = Target(store_files(workspace.scope).store, subject.id)
        return tuple(code_places(workspace, citing(workspace, target, INVENTORY_ID)))
    references = []
    for section in all_sections(workspace, subject.id):
        references += citing(workspace, Target(section.path, section.id), SECTION)
    return tuple(code_places(workspace, references))


def _main_written_file(draft: Draft) -> str:
    """Return the file that a receipt names: the store, unless only other files were written."""
    store = store_files(draft.base.scope).store
    if store in draft.writes or not draft.writes:
        return store
    return next(iter(draft.writes))


def _check_arguments(mutation: Mutation, arguments: Mapping[str, Any]) -> None:
    """Raise if an argument is unknown, missing or of the wrong type."""
    parameters = {parameter.name: parameter for parameter in mutation.parameters}
    for name in sorted(arguments.keys() | parameters.keys()):
        if name not in parameters:
            raise MnemoError(
                f"{mutation.name} takes no `{name}`", f"it takes {', '.join(parameters)}"
            )
        if name not in arguments and parameters[name].required:
            raise MnemoError(f"{mutation.name} needs `{name}`")
        if name in arguments and not _fits(parameters[name], arguments[name]):
            raise MnemoError(f"{mutation.name} cannot take {arguments[name]!r} as `{name}`")


def _fits(parameter: Parameter, value: object) -> bool:
    """Tell whether a value has the parameter's type: a choice, strings, a flag or a string.

    None is accepted only where it is the default.
    """
    if get_origin(parameter.type) is Literal:
        return value in get_args(parameter.type)
    if get_origin(parameter.type) is Sequence:
        return isinstance(value, list | tuple) and all(map(is_text, value))
    if parameter.type is bool:
        return isinstance(value, bool)
    if value is None:
        return parameter.default is None
    return is_text(value)
