"""Comments that cite a section that is no longer in force, or does not list their file."""

import sys
from collections import defaultdict
from collections.abc import Iterator

from mnemo.core.index.contents import CitedSection
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.facts import ACTIVE
from mnemo.core.model.findings import NOTICE, Place, Problem
from mnemo.core.model.refs import SECTION, Ref, Resolution
from mnemo.core.model.roles import Role
from mnemo.core.model.text import nfc
from mnemo.core.refs.graph import outbound
from mnemo.core.rules import each_file
from mnemo.features.sections.ids import sections_in, successor_sections


@each_file(Role.CODE)
def section_citations(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Report a source file's `§` citations of retired sections, or of ones that omit the file.

    A section may list the source files that implement it, to say what must change when it does, so
    a citing file that is not listed would be overlooked. Citations are judged comment by comment,
    since a comment may cite a retired section beside its successor.
    """
    by_comment: defaultdict[int, list[tuple[Ref, CitedSection]]] = defaultdict(list)
    for _, ref, resolution in outbound(workspace, path, SECTION):
        if section := _section_meant(workspace, path, resolution):
            by_comment[ref.comment].append((ref, section))
    for citations in by_comment.values():
        yield from _judge_comment(workspace, path, citations)


def _section_meant(workspace: Workspace, path: str, resolution: Resolution) -> CitedSection | None:
    """Give the section that a citation in the source file `path` resolved to, or None.

    If several sections have that id, one that lists `path` as an implementation is preferred.
    """
    candidates: list[CitedSection] = []
    for target in resolution.found:
        candidates += sections_in(workspace, target.path, target.name)
    if not candidates:
        return None
    for section in candidates:
        if section.files and nfc(path) in section.files:
            return section
    return candidates[0]


def _judge_comment(
    workspace: Workspace, path: str, citations: list[tuple[Ref, CitedSection]]
) -> Iterator[Problem]:
    """Report one comment's citations of retired sections, or of ones that omit the file `path`.

    A section's `Implementations:` list says which files must change when it does, so it must have
    each file that cites it. A section without such a list is not held to that. A retired section
    may be cited beside its successor, whose list then need not have the file.
    """
    successors_of = {
        section: successor_sections(workspace, path, section) for _, section in citations
    }
    all_successors: set[CitedSection] = set()
    for successors in successors_of.values():
        all_successors.update(successors)

    for ref, section in citations:
        if section.state != ACTIVE:
            successors = successors_of[section]
            # The keys of `successors_of` are the sections that this comment cites.
            is_successor_cited = any(successor in successors_of for successor in successors)
            if not is_successor_cited:
                labels = [f"§{successor.id}" for successor in successors]
                place = Place(path, ref.start, ref.end)
                problem = superseded_problem(place, f"§{ref.text}", section.state, labels, SECTION)
                yield problem._replace(target=section.path)
        elif _implementations_omit(section, path) and section not in all_successors:
            yield _unbound_problem(workspace, path, ref, section)


def _implementations_omit(section: CitedSection, path: str) -> bool:
    """Tell whether a section declares its implementations, and this file is not among them."""
    return section.files is not None and nfc(path) not in section.files


def _unbound_problem(workspace: Workspace, path: str, ref: Ref, section: CitedSection) -> Problem:
    """Give the problem for a comment that cites a section whose implementations omit its file."""
    subject = f"§{ref.text}"
    return Problem(
        "citation-unbound",
        Place(path, ref.start, ref.end),
        subject,
        f"{subject} does not list {workspace.show(path)} among its implementations",
        "add this file to the section's implementations, or remove the citation",
        kind=SECTION,
        target=section.path,
    )


def superseded_problem(
    place: Place, subject: str, state: str, successors: list[str], kind: str
) -> Problem:
    """Give the problem for a comment that cites a superseded or removed section or decision.

    `state` ends the sentence "ADR-3 is ...". `successors` is the chain of replacements, nearest
    first, so the hint recommends the last. `kind` is the kind of the reference.
    """
    message = f"{subject} is {state}"
    hint = "check that the code still holds, and drop the citation"
    if successors:
        message += f" by {successors[0]}"
        hint = f"check the code against {successors[-1]}, then cite that instead or beside it"
    if len(successors) > 1:
        message += f", and that in turn by {successors[-1]}"
    return Problem("citation-superseded", place, subject, message, hint, kind=kind)


@each_file(Role.CODE)
def missing_grammar(workspace: Workspace, path: str) -> Iterator[Problem]:
    """Give a notice for a file with citations whose comments cannot be told from its code."""
    source = workspace.source(path)
    if not source.lacks_grammar or not source.refs:
        return
    hint = (
        "to read only its comments, "
        "install the extra: `pip install '.[languages]'` in a clone of mnemo"
    )
    # The extra's package has no wheels for later versions of Python.
    if sys.version_info >= (3, 13):
        hint += ", under Python 3.11 or 3.12"
    yield Problem(NOTICE, Place(path), "grammar", "scanned as plain text", hint)
