"""Running a mutation through the write transaction."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from mnemo.edit import headings, sections
from mnemo.edit.rewriter import in_order
from mnemo.edit.transaction import Draft, transaction
from mnemo.engine.gate import Gate
from mnemo.engine.judge import Judged
from mnemo.extract.formats.store import bare_id
from mnemo.model import catalog
from mnemo.model.errors import MnemoError
from mnemo.model.findings import Receipt
from mnemo.model.refs import SECTION, Target
from mnemo.refs.graph import citing, code_places
from mnemo.refs.section_ids import all_sections
from mnemo.store.mutations.context import Edit
from mnemo.store.mutations.registry import Mutation, Parameter, Subject
from mnemo.store.records import rename_section
from mnemo.store.storefile import refresh_page, save_store


def run_mutation(
    gate: Gate, mutation: Mutation, arguments: Mapping[str, Any], *, regenerate: bool = True
) -> Receipt:
    _check_arguments(mutation, arguments)
    with transaction(gate) as draft:
        edit = Edit(draft)
        subject = mutation.function(edit, **arguments)
        if edit.uses_store:
            save_store(draft, edit.store, regenerate=regenerate)
            if gate.repository and not draft.base.scope.has_store:
                edit.notify("run `mnemo install-hooks`, so that git merges the new store by record")
        return _finish(draft, mutation.name, subject, regenerate)


def run_rename(gate: Gate, old: str, new: str, doc: str | None) -> tuple[Receipt, int, list[str]]:
    """Also gives how many references were rewritten, and those that were left."""
    with transaction(gate) as draft:
        workspace, name = draft.workspace, bare_id(old)
        path = Edit(draft).doc(doc) if doc else None
        is_section = any(path in (None, each.path) for each in all_sections(workspace, name))
        if not is_section and (heading := headings.find_heading(workspace, name, path)):
            rewriter = headings.rename_heading(draft, *heading, bare_id(new))
        else:
            target = sections.find_section(workspace, name, path)
            rewriter, name = rename_section(draft, target, new), target.id
        refresh_page(draft)
        subject, left = Subject("section", name, is_section), in_order(rewriter.left)
        receipt = _finish(draft, "rename_section", subject, True, left)
        return receipt._replace(target_id=bare_id(new)), rewriter.count, left


def _finish(
    draft: Draft, name: str, subject: Subject, regenerated: bool, left: Sequence[str] = ()
) -> Receipt:
    def tolerated(judged: Judged) -> bool:
        """Code can follow in the same commit, where the hook will insist on it."""
        rule = judged.problem.rule
        return catalog.rule(rule).family == "code" or (
            rule == "generated-stale" and not regenerated
        )

    report = draft.verify(tolerated, left)
    retired = all_sections(draft.workspace, subject.id) if subject.retired else []
    citers = [
        e for each in retired for e in citing(draft.workspace, Target(each.path, each.id), SECTION)
    ]
    citations = tuple(code_places(draft.workspace, citers))
    draft.apply()
    inputs, show = draft.base.scope.inputs, draft.base.scope.show
    path = next(
        (path for path in (inputs.store, *draft.writes) if path in draft.writes), inputs.store
    )
    return Receipt(
        name,
        subject.kind,
        subject.id,
        show(path),
        len(draft.read(path) or b""),
        tuple(each for each in report.findings if each.rule != "generated-stale"),
        citations,
    )


def _check_arguments(mutation: Mutation, arguments: Mapping[str, Any]) -> None:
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
    if get_origin(parameter.type) is Literal:
        return value in get_args(parameter.type)
    if get_origin(parameter.type) is Sequence:
        return isinstance(value, list | tuple) and all(map(_is_text, value))
    return _is_text(value) or (value is None and parameter.default is None)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not any("\ud800" <= c <= "\udfff" for c in value)
