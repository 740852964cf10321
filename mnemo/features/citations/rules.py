"""Comments that cite what is no longer in force, or does not list their file."""

import sys
from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.findings import NOTICE, Place, Problem
from mnemo.core.model.refs import SECTION, Ref
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import each_file
from mnemo.features.sections.ids import replacements, sections_in


@each_file(Role.CODE)
def section_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    comments: defaultdict[int, list[tuple[Ref, CitedSection]]] = defaultdict(list)
    for _, ref, to in outbound(workspace, path, SECTION):
        if sections := [each for target in to.found for each in sections_in(workspace, *target)]:
            # Of namesakes, the one that lists this file is meant.
            section = max(sections, key=lambda each: nfc(path) in (each.files or ()))
            comments[ref.comment].append((ref, section))
    for cited in comments.values():
        yield from _judge_comment(workspace, path, cited)


def _judge_comment(
    workspace: Workspace, path: str, cited: list[tuple[Ref, CitedSection]]
) -> Iterator[Problem]:
    chains = {section: replacements(workspace, path, section) for _, section in cited}
    replacing = {later for chain in chains.values() for later in chain}
    for ref, section in cited:
        place, subject = Place(path, ref.start, ref.end), f"§{ref.text}"
        if section.state != ACTIVE:
            if chains.keys().isdisjoint(chains[section]):
                successors = [f"§{later.id}" for later in chains[section]]
                problem = superseded_problem(place, subject, section.state, successors, SECTION)
                yield problem._replace(target=section.path)
        elif (
            section.files is not None
            and section not in replacing
            and nfc(path) not in section.files
        ):
            yield Problem(
                "citation-unbound",
                place,
                subject,
                f"{subject} does not list {workspace.show(path)} among its implementations",
                "add this file to the section's implementations, or remove the citation",
                kind=SECTION,
                target=section.path,
            )


def superseded_problem(
    place: Place, subject: str, state: str, later: list[str], kind: str
) -> Problem:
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
    if source.lacks_grammar and source.refs:
        hint = (
            "to read only its comments, "
            "install the extra: `pip install '.[languages]'` in a clone of mnemo"
            + (", under Python 3.11 or 3.12" if sys.version_info >= (3, 13) else "")
        )
        yield Problem(NOTICE, Place(path), "grammar", "scanned as plain text", hint)
