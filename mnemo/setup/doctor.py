"""Whether the gate is really on, and what it leaves unguarded."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnemo.core.edit.transaction import Draft
from mnemo.core.engine.present import notices_by_topic
from mnemo.core.engine.question import Verdict
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.findings import GUARDS_NOTHING
from mnemo.core.model.roles import Role
from mnemo.core.model.wording import plural
from mnemo.features.decisions.settings import Decisions
from mnemo.features.store.scope import has_store
from mnemo.prose.status_words import is_readable
from mnemo.setup import coverage
from mnemo.setup.hooks.clone import NOT_ON_PATH, Clone, is_listed
from mnemo.setup.hooks.command import HOOKS
from mnemo.setup.init.update import tables_to_add

OK, WARN, FAIL = "ok", "warn", "fail"
_INSTALL = "run `mnemo install-hooks`"


class Diagnosis(NamedTuple):
    status: str
    # "hook", "configuration", "guarded" or "unguarded".
    topic: str
    message: str
    remedy: str = ""


def diagnose(draft: Draft) -> Iterator[Diagnosis]:
    gate = draft.gate
    yield from _hooks(draft)
    yield from _configuration(draft)
    yield from (Diagnosis(OK, "guarded", each) for each in coverage.protected(draft.workspace))
    yield from gate.with_verdict(gate.uncommitted(), lambda verdict: list(_unguarded(verdict)))
    yield from (Diagnosis(WARN, "unguarded", *gap) for gap in coverage.gaps(draft.workspace))


def _hooks(draft: Draft) -> Iterator[Diagnosis]:
    if draft.gate.repository is None:
        yield Diagnosis(FAIL, "hook", "this folder is not in a git repository", "run `git init`")
        return
    clone = Clone(draft)
    manager = clone.manager
    for hook, act in zip(HOOKS, ("a commit", "a merge"), strict=True):
        if obstacle := clone.obstacle(hook):
            remedy = "install mnemo with pipx or `uv tool`" if obstacle == NOT_ON_PATH else _INSTALL
            status = FAIL if hook == HOOKS[0] else WARN
            yield Diagnosis(status, "hook", f"{act} is not checked: {obstacle}", remedy)
        else:
            yield Diagnosis(
                OK, "hook", f"{act} is checked, by {paths.from_folder(clone.path(hook))}"
            )
    if manager and not clone.is_tracked and not is_listed(manager, HOOKS[0]):
        message = f"{manager.name} may replace the hook, and {manager.path} does not run mnemo"
        yield Diagnosis(WARN, "hook", message, _INSTALL)
    if has_store(draft.base.scope) and not draft.gate.git.git.ask("config", "merge.mnemo.driver"):
        yield Diagnosis(WARN, "hook", "the store's merge driver is not installed", _INSTALL)


def _configuration(draft: Draft) -> Iterator[Diagnosis]:
    gate, config, topic = draft.gate, draft.base.config, "configuration"
    name = draft.base.scope.show(config.path)
    if not config.inputs.configured:
        if below := gate.workspaces_below():
            message = f"the workspace in {below[0]} is not checked from here"
            yield Diagnosis(
                FAIL, topic, message, f"run `mnemo doctor --workspace {shlex.quote(below[0])}`"
            )
        else:
            yield Diagnosis(
                WARN, topic, "there is none, so only links are checked", "run `mnemo init`"
            )
        return
    if gate.repository and not gate.git.git.records("ls-files", "-z", "--", config.path):
        message = f"the hook cannot see {name}, since git does not track it"
        yield Diagnosis(FAIL, topic, message, f"run `git add {shlex.quote(name)}`")
    if tables := dict.fromkeys(each[0] for each in tables_to_add(draft)):
        message = f"this repository could also use {', '.join(tables)}"
        yield Diagnosis(WARN, topic, message, "run `mnemo init --update`")
    if off := [rule for rule, severity in config.rules.items() if severity == "off"]:
        message = f"turned off: {', '.join(off)}"
        yield Diagnosis(WARN, topic, message, "remove the lines under [rules] to turn them on")


def _unguarded(verdict: Verdict) -> Iterator[Diagnosis]:
    workspace, topic = verdict.state.workspace, "unguarded"
    problems = [judged.problem for judged in verdict.listed]
    for each in problems:
        if each.rule == "missing-input":
            yield Diagnosis(FAIL, topic, each.message, each.hint)
    notices = {each.message: each for each in verdict.notices}
    for message, line in notices_by_topic(verdict).items():
        notice = notices.get(message)
        status = FAIL if notice and notice.kind == GUARDS_NOTHING else WARN
        remedy = notice.hint if notice else "remove these settings, or use the tool that has them"
        yield Diagnosis(status, topic, line.removesuffix(f"; {remedy}"), remedy)
    yield from _records(workspace)
    files = sorted(
        {each.place.path for each in problems if each.rule == "unreadable" and not each.kind}
    )
    if files:
        message = f"{_some(workspace, files)} cannot be read"
        yield Diagnosis(WARN, topic, message, "`mnemo validate-workspace` gives the cause")
    if count := Counter(each.rule for each in problems)["unverified-ref"]:
        message = f"{plural(count, 'reference')} that only a site's build can verify"
        remedy = "`mnemo validate-workspace` lists them; a [[sites]] row may resolve them"
        yield Diagnosis(WARN, topic, message, remedy)


def _records(workspace: Workspace) -> Iterator[Diagnosis]:
    decisions, records = workspace.inputs.get(Decisions), workspace.files_with(Role.DECISION)
    statuses = {path: workspace.doc(path).status for path in records}
    remedy = "give each a line such as `Status: Accepted`"
    if decisions and decisions.freeze:
        if records and not any(map(is_readable, statuses.values())):
            message = "`decisions.freeze` freezes nothing, since no status can be read"
            yield Diagnosis(FAIL, "unguarded", message, remedy)
    # With `freeze`, a notice has named them.
    elif bare := [path for path, status in statuses.items() if not (status and status.phrase)]:
        message = f"{_some(workspace, bare)}: no status, so it always counts as in force"
        yield Diagnosis(WARN, "unguarded", message, remedy)


def _some(workspace: Workspace, files: Sequence[str]) -> str:
    more = f" and {plural(len(files) - 1, 'other file')}" if files[1:] else ""
    return workspace.show(files[0]) + more
