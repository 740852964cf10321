"""Testing what `read` gives for a list of queries."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, RootModel, model_validator

from mnemo.core.engine.gate import Gate
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import Outcome
from mnemo.core.model.wording import first_and_others, plural
from mnemo.features.vault.presets.closeout.arguments import files_named
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.upkeep import search
from mnemo.features.vault.upkeep.inputs import Names, Strict, Text
from mnemo.features.vault.upkeep.locate import vault_gate


def _require_words(query: str) -> str:
    if not search.has_words(query):
        raise ValueError("has no words")
    return query


class Case(Strict):
    """A query, and what its first hits must and must not be. A note is a path or a link's name."""

    query: Annotated[Text, AfterValidator(_require_words)]
    expect: Names = Field(default=[], description="Notes that must all be among the hits.")
    forbid: Names = Field(default=[], description="Notes that may be hits only as historical ones.")
    top: int = Field(
        default=search.DEFAULT_LIMIT, ge=1, strict=True, description="How many hits count."
    )

    @model_validator(mode="after")
    def _require_a_note(self) -> Self:
        if not self.expect and not self.forbid:
            raise ValueError("needs a note in `expect` or `forbid`")
        return self


Cases = Annotated[list[Case], Field(min_length=1)]


class Eval(RootModel[Cases]):
    """The cases for `mnemo vault eval`."""


class _Result(NamedTuple):
    """What came of one case. These fields are also the keys of the JSON output."""

    query: str
    passed: bool
    misses: list[str]
    hits: list[str]


def evaluate(gate: Gate, cases: list[Case]) -> Outcome:
    """Rank the notes for each case, and report those whose hits are not as it says."""
    with vault_gate(gate) as vault:
        results = vault.read(lambda workspace: _run(vault, workspace, cases))
    failed = [result for result in results if not result.passed]
    summary = f"{len(results) - len(failed)} of {plural(len(results), 'case')} passed."
    data = {"passed": not failed, "cases": [result._asdict() for result in results]}
    return Outcome(summary, tuple(map(_describe, failed)), data, has_failed=bool(failed))


def _run(gate: Gate, workspace: Workspace, cases: list[Case]) -> list[_Result]:
    queries = [search.Query(case.query, case.top) for case in cases]
    results = []
    for case, hits in zip(cases, search.rank(gate, workspace, queries), strict=True):
        misses = list(_misses(workspace, case, hits))
        results.append(_Result(case.query, not misses, misses, [hit.path for hit in hits]))
    return results


def _misses(workspace: Workspace, case: Case, hits: list[search.Hit]) -> Iterator[str]:
    """Yield each way in which the hits fail a case.

    A name that fits no file, or several, is a miss: a misspelt `forbid` would pass for ever.
    """
    shown = [hit.path for hit in hits]
    current = [hit.path for hit in hits if not hit.historical]
    for field, names in (("expect", case.expect), ("forbid", case.forbid)):
        for name in names:
            files = [workspace.show(path) for path in files_named(workspace, name)]
            if not files:
                if field == "expect" or not _is_raw(workspace, name):
                    yield f"`{field}`: {name} is not a note of this vault"
            elif len(files) > 1:
                yield f"`{field}`: {name} fits {first_and_others(files, 'note')}"
            elif field == "expect" and files[0] not in shown:
                yield f"`expect`: {files[0]} is not in the top {case.top}"
            elif field == "forbid" and files[0] in current:
                yield f"`forbid`: {files[0]} is hit {shown.index(files[0]) + 1}, as current"


def _is_raw(workspace: Workspace, written: str) -> bool:
    """Tell whether a path is that of raw material, which git ignores and a clone may lack."""
    path = paths.child(workspace.inputs.root, written)
    return vault_of(workspace.scope).is_raw(path)


def _describe(result: _Result) -> str:
    """Return the lines that show a failed case to a person."""
    hits = f"hits: {', '.join(result.hits) or 'none'}"
    return "\n  ".join([f"miss: {' '.join(result.query.split())}", *result.misses, hits])
