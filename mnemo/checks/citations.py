"""What code comments cite."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator

from mnemo.checks.decisions import is_missing, missing_decision
from mnemo.checks.sections import describe
from mnemo.extract.facts import ACTIVE, DECISION, ENTRY, NUMBER, REMOVED, SECTION, Reference
from mnemo.index import names
from mnemo.index.decisions import decision_name, retired, succession
from mnemo.index.names import Target
from mnemo.index.registry import each_file, unverified
from mnemo.index.scope import Role
from mnemo.index.sections import first_unreadable, resolve_section, search_order, sections_in
from mnemo.index.workspace import Workspace
from mnemo.model.findings import NOTICE, Aside, Place, Problem
from mnemo.model.text import nfc


@each_file(Role.CODE)
def entry_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    for reference in workspace.source(path).references:
        # `Round 3-5` is an id if there is one, and otherwise a range.
        spellings = (reference.id, re.sub(r"(?<=[0-9])-[0-9]+$", "", reference.id))
        if reference.kind != ENTRY or any(
            workspace.is_defined(names.ENTRIES, s) for s in spellings
        ):
            continue
        place = Place(path, reference.start, reference.end)
        if blocker := first_unreadable(workspace, [workspace.inputs.store]):
            yield unverified(workspace, place, reference.id, blocker)
        else:
            message = f"no ledger has an entry `{reference.id}`"
            hint = "cite an entry that exists, or record it in the same change"
            yield Problem("citation-missing", place, reference.id, message, hint, kind=ENTRY)


@each_file(Role.CODE)
def section_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    comments: defaultdict[int, list[tuple[Reference, Target]]] = defaultdict(list)
    for reference in workspace.source(path).references:
        if reference.kind == SECTION:
            lookup = resolve_section(workspace, path, reference)
            if lookup.targets:
                # Of namesakes, the one that lists this file is meant.
                target = max(lookup.targets, key=lambda each: nfc(path) in (each.files or ()))
                comments[reference.group].append((reference, target))
            elif not lookup.found:
                yield _missing_section(workspace, path, reference, lookup.searched)
    for cited in comments.values():
        yield from _judge_comment(workspace, path, cited)


def _missing_section(
    workspace: Workspace, path: str, reference: Reference, searched: tuple[str, ...]
) -> Problem:
    place, subject = Place(path, reference.start, reference.end), f"§{reference.id}"
    if blocker := first_unreadable(workspace, searched):
        return unverified(workspace, place, subject, blocker)
    return Problem(
        "citation-missing",
        place,
        subject,
        f"{subject} is not a section of {describe(workspace, searched, path)}",
        "cite a section that exists; put an example or an outside reference in backticks",
        kind=SECTION,
    )


def _judge_comment(
    workspace: Workspace, path: str, cited: list[tuple[Reference, Target]]
) -> Iterator[Problem]:
    chains = {target: _replacements(workspace, path, target) for _, target in cited}
    present = {target[:2] for target in chains}
    replacing = {later[:2] for chain in chains.values() for later in chain}
    for reference, target in cited:
        place, subject = Place(path, reference.start, reference.end), f"§{reference.id}"
        if target.state != ACTIVE:
            if not any(later[:2] in present for later in chains[target]):
                successors = [f"§{later.id}" for later in chains[target]]
                problem = _superseded(place, subject, target.state, successors, SECTION)
                yield problem._replace(target=target.path)
        elif (
            target.files is not None
            and target[:2] not in replacing
            and nfc(path) not in target.files
        ):
            yield Problem(
                "citation-unbound",
                place,
                subject,
                f"{subject} does not list {workspace.show(path)} among its implementations",
                "add this file to the section's implementations, or remove the citation",
                kind=SECTION,
                target=target.path,
            )


def _replacements(workspace: Workspace, source: str, target: Target) -> list[Target]:
    """The sections that replaced `target`, directly or in turn."""
    chain = [target]
    for current in chain:
        for name in current.successors:
            order = (current.path, *search_order(workspace, source))
            found = next(filter(None, (sections_in(workspace, doc, name) for doc in order)), ())
            chain += (later for later in found[:1] if later not in chain)
    return chain[1:]


@each_file(Role.CITES_DECISIONS)
def decision_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    references = workspace.source(path).references if Role.CODE in workspace.roles(path) else ()
    named = {(each.group, each.id) for each in references if each.kind in (DECISION, NUMBER)}
    for reference in references:
        if is_missing(workspace, reference):
            yield missing_decision(workspace, "citation-missing", path, reference)
        elif reference.kind == DECISION and (holders := retired(workspace, reference.id)):
            chain = succession(workspace, reference.id)
            if any((reference.group, later) in named for later in chain):
                continue
            record, decision = holders[0]
            current = [later for later in chain if not retired(workspace, later)]
            later_names = [
                decision_name(workspace, n) for n in dict.fromkeys(chain[:1] + current[:1])
            ]
            notes = tuple(
                Aside(Place(workspace.holders(names.DECISIONS, later)[0].path), "the successor")
                for later in (current or chain)[:1]
            )
            place, name = (
                Place(path, reference.start, reference.end),
                decision_name(workspace, reference.id),
            )
            state = decision.phrase if decision.state == REMOVED else decision.state
            problem = _superseded(place, name, state, later_names, DECISION)
            yield problem._replace(notes=notes, target=record)


def _superseded(place: Place, subject: str, state: str, later: list[str], kind: str) -> Problem:
    message, hint = (
        f"{subject} is {state}",
        "check that the code still holds, and drop the citation",
    )
    if later:
        message += f" by {later[0]}" + (f", and that in turn by {later[-1]}" if later[1:] else "")
        hint = f"check the code against {later[-1]}, then cite that instead or beside it"
    return Problem("citation-superseded", place, subject, message, hint, kind=kind)


@each_file(Role.CODE)
def missing_grammar(workspace: Workspace, path: str) -> Iterator[Problem]:
    source = workspace.source(path)
    if source.lacks_grammar and source.references:
        message = (
            "scanned as plain text; to read only its comments, "
            "install the extra: `pip install '.[languages]'` in a clone of mnemo"
            + (", under Python 3.11 or 3.12" if sys.version_info >= (3, 13) else "")
        )
        yield Problem(NOTICE, Place(path), "grammar", message)
