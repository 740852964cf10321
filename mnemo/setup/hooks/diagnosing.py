"""Whether git, and each coding agent, will really run mnemo."""

import os
import shutil
from collections.abc import Iterator

from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.rewriting.settings_file import expecting_known_shape
from mnemo.setup.diagnosis import Diagnosis, Status, Topic
from mnemo.setup.hooks import agents, driver
from mnemo.setup.hooks.clone import NOT_ON_PATH, Clone, is_listed
from mnemo.setup.hooks.command import HOOKS, PRE_COMMIT
from mnemo.setup.hooks.known_agents import AGENTS
from mnemo.setup.hooks.managers.manager import Manager

_INSTALL = "run `mnemo install-hooks`"
_PUT_ON_PATH = "install mnemo with pipx or `uv tool`"


def diagnose_hooks(draft: Draft) -> Iterator[Diagnosis]:
    """Say whether git runs mnemo on commits and merges, and whether it will go on doing so."""
    if draft.gate.repository is None:
        message = "this folder is not in a git repository"
        yield Diagnosis(Status.FAIL, Topic.HOOK, message, "run `git init`")
        return
    clone = Clone(draft)
    manager = clone.manager
    for hook, action in zip(HOOKS, ("a commit", "a merge"), strict=True):
        yield _diagnose_hook(clone, hook, action)
    # A hook manager such as lefthook rewrites git's hooks from its own settings.
    if manager and not clone.is_tracked and not _outlives(clone, manager):
        message = f"{manager.name} may replace the hook, and {manager.path} does not run mnemo"
        yield Diagnosis(Status.WARN, Topic.HOOK, message, _INSTALL)
    for merge_driver in driver.needed_drivers(draft.base.scope):
        if not driver.is_configured(draft.gate, merge_driver):
            message = f"{merge_driver.title} is not installed"
            yield Diagnosis(Status.WARN, Topic.HOOK, message, _INSTALL)


def _outlives(clone: Clone, manager: Manager) -> bool:
    """Tell whether commits would still be checked after the manager has written its hooks anew."""
    return is_listed(manager, PRE_COMMIT) or clone.is_checked_apart_from(manager, PRE_COMMIT)


def _diagnose_hook(clone: Clone, hook: str, action: str) -> Diagnosis:
    """Say whether one hook runs mnemo. `action` is what sets it off, such as `a commit`."""
    obstacle = clone.obstacle(hook)
    if not obstacle:
        if warning := clone.why_skipped(hook):
            remedy = f"{_INSTALL}, and remove any setting that it warns of"
            return Diagnosis(Status.WARN, Topic.HOOK, f"at {action}, {warning}", remedy)
        runner = paths.from_folder(clone.path(hook))
        if name := clone.configured_hook(hook):
            runner = f"git's setting hook.{name}"
        return Diagnosis(Status.OK, Topic.HOOK, f"{action} is checked, by {runner}")
    manager = clone.manager
    if manager and manager.wrote(clone.files.text(clone.path(hook))) and manager.is_opaque():
        message = f"{action} may not be checked: {manager.path} takes hooks from elsewhere"
        return Diagnosis(Status.WARN, Topic.HOOK, message, _INSTALL)
    remedy = _INSTALL
    if obstacle == NOT_ON_PATH:
        remedy = _PUT_ON_PATH
    # Only the commit hook is essential. Unchecked merges get a warning.
    status = Status.FAIL if hook == PRE_COMMIT else Status.WARN
    return Diagnosis(status, Topic.HOOK, f"{action} is not checked: {obstacle}", remedy)


def diagnose_agents(draft: Draft) -> Iterator[Diagnosis]:
    """Say, of each coding agent that has settings here, whether it runs mnemo as it works."""
    for name, agent in AGENTS.items():
        if not os.path.lexists(draft.location(agent.settings)):
            continue
        try:
            with expecting_known_shape(f"read {agent.settings}"):
                fault, remedy = _fault_of_agent(draft, name)
        except MnemoError as error:
            fault, remedy = str(error), "repair that file"
        if fault:
            yield Diagnosis(Status.WARN, Topic.AGENT, f"{agent.title}: {fault}", remedy)
        else:
            message = (
                f"{agent.title} is checked, by {agent.settings}. {agents.remark_on(draft, name)}"
            )
            yield Diagnosis(Status.OK, Topic.AGENT, message.rstrip(". "))


def _fault_of_agent(draft: Draft, name: str) -> tuple[str, str]:
    """Return why the named agent would not always run mnemo, and the remedy. Else two blanks."""
    agent = AGENTS[name]
    install = f"run `mnemo install-hooks --agent {name}`"
    listed = agents.events_with_mnemo(draft, name)
    if not listed:
        return f"{agent.settings} does not run mnemo", install
    if missing := [event for event in agent.events if event not in listed]:
        return f"{agent.settings} does not run mnemo at {' or '.join(missing)}", install
    if switch := agents.switch_that_is_off(draft, name):
        return f"`{switch}` in {agent.settings} turns its hooks off", "remove that setting"
    if agents.needs_posix_shell(draft, name):
        return f"the command in {agent.settings} fails in PowerShell", install
    if not shutil.which("mnemo"):
        return NOT_ON_PATH, _PUT_ON_PATH
    return "", ""
