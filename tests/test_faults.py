"""Writers that are killed, run out of space or meet a read-only file.

Each leaves the old state, the new one, or one that the next command completes. FAULT_RUNS sets how
many kills each writer gets.
"""

import os
import random
import re
import shutil
import signal
import sys

import pytest

from harness import CODE, CONFIG, STORE, TOML, WORKSPACE, Repo, store
from vaults import CHUNK, DAY, canonical, concept, config, entity, manifest, proposal, saved

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")
RUNS = int(os.environ.get("FAULT_RUNS", "6"))


def mutation(repo):
    repo.commit(WORKSPACE | {STORE: store({"reed": {"intent": "Beat."}})})
    return (
        "append-changelog-entry",
        "--entry-id",
        "Round 9",
        "--decision",
        "Use steel",
        "--impact",
        "reed",
    )


def rename(repo):
    repo.commit(WORKSPACE | {TOML: CONFIG + CODE, "src/a.py": "# See §3.\n"})
    return "rename-section", "3", "7"


def renumber(repo):
    repo.commit(
        {
            TOML: '[decisions]\npaths = ["adr/"]\n',
            "adr/0001-a.md": "# 1. A\n",
            "README.md": "See ADR 1.\n",
        }
    )
    return "renumber-decision", "adr/0001-a.md", "5"


def fix(repo):
    repo.commit(
        config() | {"Old.md": "Words.\n"} | {f"{n}.md": "[[Old]]\n" for n in range(3)}
    ).move("Old.md", "New.md")
    return "fix", "--apply"


def compile_day(repo):
    log = "".join(f"## [2026-01-01T10:00:{n:02}Z] compile | x\n" for n in range(31))
    repo.commit(
        config("memory-mason")
        | {CHUNK: "Gas.", "concepts/gas.md": concept("Gas"), "_meta/log.md": log}
    )
    concepts = [
        {"title": title, "summary": "Words.", "key_points": ["More."]} for title in ("Gas", "Flue")
    ]
    return "vault", "compile", DAY, "--extract", saved(repo, {"concepts": concepts}), "--apply"


def sync(repo):
    command = (
        "vault",
        "sync",
        saved(repo, manifest(entity("A"), entity("B", "decision"))),
        "--apply",
    )
    repo.commit(config("vault-sync") | {"20 - Projects/Kiln/Kiln.md": "# Kiln\n"}).ok(
        *command, "--review"
    )
    return command


def patch(repo):
    note = canonical("Kiln", "\n## Notes\n")
    repo.commit(
        config("closeout") | {"Kiln.md": note, "P.md": proposal("Kiln.md", note, "Damper.")}
    )
    return "vault", "patch", "apply", "P.md", "--apply"


def archive(repo):
    repo.commit({"MEMORY.md": "- [A](a.md)\n", "a.md": "Words.\n", "b.md": "[a](a.md)\n"})
    return "vault", "gc", "archive", "a", "--apply"


def supersede(repo):
    records = {f"adr/000{n}-a.md": f"# {n}. A\n\nStatus: Accepted\n" for n in (1, 2)}
    settings = {TOML: '[decisions]\npaths = ["adr/"]\n' + CODE}
    repo.commit(records | settings | {"src/a.py": "# See ADR-0001.\n"})
    return "supersede", "1", "2", "--annotate"


def renumber_entry(repo):
    repo.commit({TOML: CODE, STORE: store(), "src/a.py": ""}).switch("-c", "side")
    entries = {"Round 1": {"decision_summary": "Use steel"}}
    repo.commit({STORE: store(entries=entries), "src/a.py": "# Round 1\n"})
    return "renumber-entry", "1", "2"


def fix_site_and_mentions(repo):
    settings = "export default { themeConfig: { sidebar: [{ link: '/old' }] } }\n"
    pages = {"old.md": "Words.\n", "index.md": "[a](/old)\n", "AGENTS.md": "See `./old.md`.\n"}
    repo.commit(pages | {TOML: "[mentions]\n", ".vitepress/config.js": settings})
    repo.move("old.md", "new.md")
    return "fix", "--apply"


def agent_hooks(repo):
    repo.commit({TOML: "", ".claude/settings.json": '{"model": "a"}\n'})
    return "install-hooks", "--agent", "claude"


WRITERS = [mutation, rename, renumber, fix, compile_day, sync, patch, archive]
WRITERS += [supersede, renumber_entry, fix_site_and_mentions, agent_hooks]


class Trial:
    """A writer, and the files before and after it runs undisturbed."""

    def __init__(self, repo, prepare):
        self._source, self.command = repo, prepare(repo)
        self.old = self.state(repo)
        done = self.fresh()
        done.ok(*self.command)
        self.new = self.state(done)
        assert self.new != self.old

    def fresh(self):
        copy = self._source.root.with_name("copy")
        shutil.rmtree(copy, ignore_errors=True)
        return Repo(shutil.copytree(self._source.root, copy))

    @staticmethod
    def state(repo):
        return {path: re.sub(rb"T[0-9:]{8}Z", b"", text) for path, text in repo.files().items()}

    def in_child(self, repo, disturb):
        """The command's exit status, or minus the signal that ended it."""
        if (child := os.fork()) == 0:
            status = 3
            try:
                disturb()
                status = repo.mnemo(*self.command).status
            finally:
                os._exit(status)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.fixture(params=WRITERS)
def trial(request, repo):
    return Trial(repo, request.param)


def at_line(files, action):
    """Call `action` before each line that runs in these files of the package."""

    def trace(frame, event, _):
        if event == "line":
            action()
        return trace if frame.f_code.co_filename.endswith(files) else None

    sys.settrace(trace)


def kill_after(files, lines):
    remaining = iter(range(lines, -1, -1))
    return lambda: at_line(files, lambda: next(remaining) or os.kill(os.getpid(), signal.SIGKILL))


def count_lines(trial, files):
    repo, seen, tracer = trial.fresh(), [], sys.gettrace()
    at_line(files, lambda: seen.append(0))
    try:
        repo.ok(*trial.command)
    finally:
        sys.settrace(tracer)
    return len(seen)


def test_a_kill_at_any_line(trial):
    chance, outcomes = random.Random(str(trial.command[:2])), set()
    scopes = ("edit/journal.py",), ("edit/journal.py", "edit/transaction.py", "index/cache.py")
    lengths = [count_lines(trial, files) for files in scopes]
    for run in range(RUNS):
        # Most kills fall among the writes themselves, one in each stretch of them.
        scope, repo = int(run % 4 == 1), trial.fresh()
        line = int((run + chance.random()) / RUNS * (lengths[scope] - 1))
        assert trial.in_child(repo, kill_after(scopes[scope], line)) == -signal.SIGKILL
        for path, text in trial.state(repo).items():
            assert ".mnemo-" in path or text in (trial.old.get(path), trial.new.get(path)), (
                f"{path} is torn"
            )
        assert repo.mnemo("validate-workspace").status in (0, 1)
        state = trial.state(repo)
        assert state in (trial.old, trial.new), f"killed at line {line}"
        outcomes.add(state == trial.new)
        if state == trial.old:
            repo.ok(*trial.command)
            assert trial.state(repo) == trial.new
    assert outcomes == {True, False}


def test_no_room_to_write(trial):
    import resource

    def with_room(size):
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    outcomes = []
    for size in (0, 100, 400, 1500, 20_000):
        repo = trial.fresh()
        status = trial.in_child(repo, lambda size=size: with_room(size))
        assert (status, trial.state(repo)) in ((2, trial.old), (0, trial.new))
        outcomes.append(status)
    assert (outcomes[0], outcomes[-1]) == (2, 0)


def test_a_read_only_file_stops_every_write(trial):
    for path in (path for path in trial.old if trial.old[path] != trial.new.get(path)):
        repo = trial.fresh()
        (repo.root / path).chmod(0o444)
        assert f"{path}: it is read-only" in repo.fails(2, *trial.command)


def test_an_edit_made_after_a_crash_is_not_overwritten(repo, monkeypatch):
    trial = Trial(repo, fix)
    crashed = trial.fresh()
    trial.in_child(
        crashed, lambda: monkeypatch.setattr("mnemo.edit.journal._finish", lambda *_: os._exit(9))
    )
    said = crashed.write({"1.md": "Mine.\n"}).mnemo("validate-workspace").err
    assert (crashed.read("0.md"), crashed.read("1.md")) == ("[[New]]\n", "Mine.\n")
    assert crashed.read("1.md.mnemo-unapplied") == "[[New]]\n" and "1.md.mnemo-unapplied" in said
