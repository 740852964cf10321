"""The tools that are listed in every workspace. Each takes the open workspace first."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.ranges import range_question, since_fork, worktree_question
from mnemo.core.model import catalog, paths
from mnemo.core.model.findings import Report, gravest_first
from mnemo.core.model.wording import first_and_others
from mnemo.core.query import query as look_up
from mnemo.core.query import query_passages
from mnemo.core.snapshot.tree import changed_paths
from mnemo.features.store.mutations.run import run_rename
from mnemo.frontend.for_agents import page_for_agent
from mnemo.frontend.rendering.data import as_data, receipt_data
from mnemo.frontend.tools import DocPath, Result, reads, writes
from mnemo.report.graph import graph_data
from mnemo.views.graph import build_graph

Within = Annotated[str | None, Field(description="Only the findings in this file or folder.")]
Rule = Annotated[str | None, Field(description="Only those of this rule.")]
Level = Annotated[
    Literal["reject", "warn", "info"] | None, Field(description="Only this severity.")
]
# A graph with more nodes than this takes several pages.
_SMALL_GRAPH = 100


@reads
def check(
    gate: Gate,
    base: Annotated[str | None, Field(description="A branch or commit.")] = None,
    worktree: Annotated[bool, Field(description="Judge the files on disk, staged or not.")] = False,
    path: Within = None,
    rule: Rule = None,
    severity: Level = None,
) -> Result:
    """Say what a change breaks: your edits with `worktree`, or else what is staged.

    With `base`, all that the branch did since it left `base`. `passed` is null if edits were left
    out.
    """
    if worktree:
        question = worktree_question(gate, base)
    elif base is not None:
        question = range_question(gate, since_fork(gate.repo, base))
    else:
        question = gate.staged()
        gate.note_if_nothing_is_staged(question, "`worktree`")
    result = _filtered(gate.report(question), path, rule, severity)
    if worktree:
        return result
    judged = question.after
    if unjudged := changed_paths(judged.snapshot, gate.working_tree()):
        return _with_unjudged(result, [judged.scope.show(path) for path in unjudged])
    return result


def _with_unjudged(result: Result, files: list[str]) -> Result:
    """Return a check's result that says it left out the edits of these files, and so is no pass."""
    notice = f"the edits of {first_and_others(files, 'file')} were not judged; pass `worktree`"
    passed = None if result["passed"] else False
    return result | {"passed": passed, "notices": [*result["notices"], notice]}


@reads
def validate_workspace(
    gate: Gate, path: Within = None, rule: Rule = None, severity: Level = None
) -> Result:
    """List every finding in the working tree, old ones too. For your own edits, use check."""
    return _filtered(gate.report(gate.uncommitted()), path, rule, severity)


def _filtered(report: Report, path: str | None, rule: str | None, severity: str | None) -> Result:
    """Give a report as data, with only the findings asked for, the gravest first.

    `passed` and the totals are still those of all the findings.
    """
    if rule:
        catalog.require(rule)
    folder = paths.join("", path or ".")
    kept = []
    for finding in report.findings:
        is_in_folder = folder is not None and paths.is_within(finding.path, folder)
        if is_in_folder and rule in (None, finding.rule) and severity in (None, finding.severity):
            kept.append(finding)
    count_by_rule = Counter(finding.rule for finding in report.findings)
    return {
        "passed": report.passed,
        **as_data(report._replace(findings=tuple(gravest_first(kept)))),
        "summary": report.summary,
        "rules": dict(count_by_rule.most_common()),
    }


@reads
def explain(
    _gate: Gate, rule: Annotated[str, Field(description="Such as `frozen-ledger`.")]
) -> Result:
    """Say what a rule catches, why, and how to satisfy it."""
    declared = catalog.require(rule)
    return {
        "rule": declared.id,
        "severity": declared.severity,
        "page": page_for_agent(declared.page),
    }


@reads
def query(
    gate: Gate,
    name: Annotated[str, Field(description="A path, a symbol, a note, or an id such as ADR-7.")],
    passages: Annotated[
        bool, Field(description="Give a note's text and each paragraph that names it instead.")
    ] = False,
) -> Result:
    """Say which docs and comments name, cite or link to something, before you change it."""
    if passages:
        return gate.read(lambda workspace: query_passages(workspace, name))
    return gate.read(lambda workspace: look_up(workspace, name, related=True, changelog=True))


@reads
def graph(
    gate: Gate,
    topic: Annotated[str | None, Field(description="Only what is in this folder.")] = None,
    diff: Annotated[str | None, Field(description="A revision to compare with.")] = None,
) -> Result:
    """Show what links to what, with orphans, signals and the next action."""
    # Signals are signs that notes need upkeep, such as `stale_notes` or `contradictions`. The next
    # action names the most urgent remedy, such as `reconcile`.
    data = graph_data(build_graph(gate, topic, diff))
    # A large graph is returned in pages, and the agent may only read the first.
    if len(data["nodes"]) > _SMALL_GRAPH:
        _sort_most_linked_first(data)
    return data


def _sort_most_linked_first(data: Result) -> None:
    """Sort a graph's nodes and edges so that the first page has what is linked to most."""
    links_to = Counter(edge["to"] for edge in data["edges"])
    data["nodes"].sort(key=lambda node: links_to[node["id"]], reverse=True)
    data["edges"].sort(key=lambda edge: links_to[edge["from"]] + links_to[edge["to"]], reverse=True)


@writes
def rename_section(
    gate: Gate,
    old: Annotated[str, Field(description="The section's id now.")],
    new: Annotated[
        str, Field(description="Its new id, or for a heading with no number its new title.")
    ],
    doc: DocPath = None,
) -> Result:
    """Give a section another id, and rewrite every reference to it in docs, store and comments."""
    receipt, rewritten, unrepaired = run_rename(gate, old, new, doc)
    return receipt_data(receipt) | {"rewritten": rewritten, "left": unrepaired}
