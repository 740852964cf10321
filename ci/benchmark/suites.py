"""What is timed, and what it is compared with."""

import itertools
import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmark import notes, workspaces
from benchmark.timing import Case
from benchmark.workspaces import git

_UPKEEP = (["status"], ["read", "kiln damper"], ["refresh"])
FLOOR = "start-up floor"
_SOURCE_SUFFIXES = tuple(".c .cpp .cs .ex .go .java .js .kt .php .py .rb .rs .ts".split())


class Ratio(NamedTuple):
    """The names of two cases, of which the first one's time is divided by the second's."""

    work: str
    against: str


class Suite(NamedTuple):
    cases: dict[str, Case]
    ratios: list[Ratio]


def forget_cache(folder: Path) -> Callable[[], None]:
    """Return a function that deletes mnemo's cache in `folder`, so that a run starts cold."""

    def forget() -> None:
        ask = ["git", "rev-parse", "--git-common-dir"]
        git_dir = subprocess.run(ask, cwd=folder, capture_output=True, text=True, check=True)
        for cache in (folder / git_dir.stdout.strip() / "mnemo").glob("cache-*"):
            cache.unlink()

    return forget


def _next_commit(folder: Path, edit: Callable[[Path, int], list[str]]) -> Callable[[], None]:
    """Return a function that commits the last edit and stages a fresh one.

    So each check also catches up with HEAD. `edit` takes a step's number and returns its paths.
    """
    steps = itertools.count(1)

    def prepare() -> None:
        git(folder, "commit", "--allow-empty", "--message", "Edit")
        git(folder, "add", *edit(folder, next(steps)))

    return prepare


def _append(path: Path, text: str) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def _edit_doc_and_source(folder: Path, step: int) -> list[str]:
    """Add a reference to one doc and one source file, and return their paths."""
    doc, source = workspaces.doc_path(step), workspaces.source_path(step * 40)
    _append(folder / doc, f"\n## 21. Addendum\n\nAs §3 says, step {step}.\n")
    _append(folder / source, f"# Step {step}, after Round 1.\n")
    return [doc, source]


def _delete_source(folder: Path, step: int) -> list[str]:
    """Delete a source file that a doc names, with a function in it, and return its path."""
    path = workspaces.source_path(step * 10 + 1)
    (folder / path).unlink()
    return [path]


def _rename_function(folder: Path, step: int) -> list[str]:
    """Rename a function that a doc names, and return the path of its file."""
    path = workspaces.source_path(step * 10 + 1)
    (folder / path).write_text(
        (folder / path).read_text("utf-8").replace("start_", "begin_"), "utf-8"
    )
    return [path]


def _rename_flag(folder: Path, step: int) -> list[str]:
    """Rename a flag that a doc names, and return the path of its file."""
    path = folder / workspaces.COMMAND_LINE
    path.write_text(path.read_text("utf-8").replace(f"--hold-{step}-", f"--soak-{step}-"), "utf-8")
    return [workspaces.COMMAND_LINE]


def _append_entry(folder: Path, step: int) -> list[str]:
    """Add an entry to the store and its page, and return their paths.

    It is done by hand, so that the check meets both with nothing cached for them.
    """
    name, decision = f"Round {5000 + step}", "Slow the ramp"
    store = json.loads((folder / workspaces.STORE).read_text("utf-8"))
    store["changelog_entries"][name] = {"decision_summary": decision}
    (folder / workspaces.STORE).write_text(json.dumps(store, indent=2) + "\n", "utf-8")
    _append(folder / "docs/GENERATED.md", f"\n### {name}\n\n**Decision**: {decision}\n")
    return [workspaces.STORE, "docs/GENERATED.md"]


def _after_agents_edit(mnemo: str, folder: Path, edit: Callable[[Path, int], list[str]]) -> Case:
    """Return the case of an agent's hook, just after it has made an edit like a commit's."""
    steps = itertools.count(1)
    edited: list[str] = []

    def prepare() -> None:
        git(folder, "commit", "--all", "--allow-empty", "--message", "Edit")
        edited[:] = edit(folder, next(steps))

    def event() -> str:
        # A patch, as Codex sends it, can name several files.
        patch = "".join(f"*** Update File: {path}\n" for path in edited)
        fields = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(folder)}
        return json.dumps(fields | {"tool_input": {"command": patch}})

    return Case([mnemo, "agent-hook", "codex"], folder, prepare, given=event)


def _copy(folder: Path, name: str) -> Path:
    """Copy a repository for one case, so that it never catches up with another's commits."""
    copy = Path(shutil.copytree(folder, folder.with_name(name)))
    git(copy, "status")
    return copy


def generated(scratch: Path, tools: Path) -> Suite:
    """Return the cases for two generated workspaces, of 2,000 docs and of 200."""
    mnemo = str(tools / "mnemo")
    large = workspaces.workspace(scratch / "large", 2000)
    small = workspaces.workspace(scratch / "small", 200)

    def check(folder: Path, name: str, edit: Callable[[Path, int], list[str]]) -> Case:
        copy = _copy(folder, name)
        return Case([mnemo, "check"], copy, _next_commit(copy, edit), (0, 1))

    rendered = _copy(large, "large-entry-source")
    subprocess.run([mnemo, "generate-docs"], cwd=rendered, check=True, capture_output=True)
    git(rendered, "add", "--all")
    git(rendered, "commit", "--message", "Render")
    mutated = _copy(rendered, "large-mutated")
    branch = _copy(large, "large-branch")
    git(branch, "add", *_edit_doc_and_source(branch, 1))
    git(branch, "commit", "--message", "Edit")
    caveat = [mnemo, "add-section-caveat", "--section", "part-1", "--bullet", "Mind the flue"]

    cases = {
        "check, doc and source, large": check(large, "large-edit", _edit_doc_and_source),
        "check, doc and source, small": check(small, "small-edit", _edit_doc_and_source),
        "check, deleted source, large": check(large, "large-deletion", _delete_source),
        "check, renamed function, large": check(large, "large-rename", _rename_function),
        "check, renamed flag, large": check(large, "large-flag", _rename_flag),
        "check, store entry, large": check(rendered, "large-entry", _append_entry),
        "agent's hook, doc and source, large": _after_agents_edit(
            mnemo, _copy(large, "large-agent"), _edit_doc_and_source
        ),
        "agent's hook, store entry, large": _after_agents_edit(
            mnemo, _copy(rendered, "large-agent-entry"), _append_entry
        ),
        "mutation, large": Case(
            caveat,
            mutated,
            lambda: git(mutated, "commit", "--all", "--allow-empty", "--message", "Edit"),
        ),
        "check --base, no cache, large": Case(
            [mnemo, "check", "--base", "HEAD~"], branch, forget_cache(branch)
        ),
        "cold audit, large": Case([mnemo, "validate-workspace"], large, forget_cache(large)),
        "cold audit, small": Case([mnemo, "validate-workspace"], small, forget_cache(small)),
    }
    ratios = [
        Ratio("check, doc and source, large", FLOOR),
        Ratio("check, doc and source, large", "check, doc and source, small"),
        Ratio("check, deleted source, large", FLOOR),
        Ratio("check, renamed function, large", FLOOR),
        Ratio("check, renamed flag, large", "check, renamed function, large"),
        Ratio("check, store entry, large", FLOOR),
        Ratio("agent's hook, doc and source, large", "check, doc and source, large"),
        Ratio("agent's hook, store entry, large", "check, store entry, large"),
        Ratio("mutation, large", FLOOR),
        Ratio("check --base, no cache, large", FLOOR),
        Ratio("cold audit, large", "cold audit, small"),
    ]
    return Suite(cases, ratios)


def _edit_note(folder: Path, step: int) -> list[str]:
    """Add a heading and a link to one note, and return its path."""
    path = notes.note_path(step)
    _append(folder / path, f"\n## Step {step}\n\nAs [[Note {step + 50}#Details]] says.\n")
    return [path]


def vaults(scratch: Path, tools: Path) -> Suite:
    """Return the cases for generated vaults of each kind, of 10,000 notes and of 1,000."""
    mnemo = str(tools / "mnemo")
    cases: dict[str, Case] = {}
    ratios: list[Ratio] = []
    for name, kind in notes.KINDS.items():
        for size in (10_000, 1_000):
            folder = notes.vault(scratch / f"{name}-{size}", size, kind, mnemo)
            cold = _copy(folder, f"{name}-{size}-cold")
            cases[f"cold graph, {name}, {size:,}"] = Case(
                [mnemo, "graph"], cold, forget_cache(cold)
            )
            for command, *words in _UPKEEP:
                cases[f"{command}, {name}, {size:,}"] = Case(
                    [mnemo, "vault", command, *words], folder
                )
        graph = f"cold graph, {name}, 10,000"
        ratios.append(Ratio(graph, f"cold graph, {name}, 1,000"))
        for command, *_ in _UPKEEP:
            large = f"{command}, {name}, 10,000"
            ratios += [Ratio(large, graph), Ratio(large, f"{command}, {name}, 1,000")]
    edited = _copy(scratch / "plain-10000", "edited")
    commit = "check, one note of 10,000"
    cases[commit] = Case([mnemo, "check"], edited, _next_commit(edited, _edit_note))
    return Suite(cases, [Ratio(commit, FLOOR), Ratio("cold graph, plain, 10,000", FLOOR), *ratios])


def _edit_checkout(folder: Path, step: int) -> list[str]:
    """Edit the README and the middle file of the commonest language, and return their paths."""
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=folder, capture_output=True, text=True)
    code = [path for path in listed.stdout.split("\0") if path.endswith(_SOURCE_SUFFIXES)]
    suffix = statistics.mode(Path(path).suffix for path in code)
    source = statistics.median_low(path for path in code if path.endswith(suffix))
    _append(folder / "README.md", f"\nStep {step}, as [this page](README.md) says.\n")
    _append(folder / source, "\n")
    return ["README.md", source]


def checkout(original: Path, scratch: Path, tools: Path) -> Suite:
    """Return the cases for a real repository, timed beside lychee and rumdl.

    One clone is audited for links, as the peers do. Another has `init`, and takes commits.
    """
    mnemo, name = str(tools / "mnemo"), original.name
    folder, configured = scratch / name, scratch / "configured"
    for clone in (folder, configured):
        git(scratch, "clone", "--shared", str(original), str(clone))
    subprocess.run([mnemo, "init"], cwd=configured, check=True, capture_output=True)
    git(configured, "add", "--all")
    # A file as new as the index is read again by every `git status`.
    time.sleep(1)
    git(folder, "status")
    audit = [mnemo, "validate-workspace"]
    lychee = [str(tools / "lychee"), "--offline", "--include-fragments", "--no-progress", "**/*.md"]
    rumdl = [str(tools / "rumdl"), "check", "--no-cache", "--enable", "MD051,MD052,MD057", "."]
    commit, cold, warm = f"check, {name}", f"cold audit, {name}", f"warm audit, {name}"
    hook = f"agent's hook, {name}"
    cases = {
        commit: Case([mnemo, "check"], configured, _next_commit(configured, _edit_checkout)),
        hook: _after_agents_edit(mnemo, _copy(configured, "agent"), _edit_checkout),
        cold: Case(audit, folder, forget_cache(folder), (0, 1)),
        warm: Case(audit, folder, statuses=(0, 1)),
        "lychee": Case(lychee, folder, statuses=(0, 2)),
        "rumdl": Case(rumdl, folder, statuses=(0, 1)),
    }
    return Suite(
        cases,
        [Ratio(commit, FLOOR), Ratio(hook, commit), Ratio(cold, "lychee"), Ratio(warm, "rumdl")],
    )
