"""Writers that are killed, run out of space or meet a read-only file.

Each leaves the old state, the new one, or one that the next command completes. FAULT_RUNS sets how
many kills each writer gets.
"""

import ctypes
import os
import random
import re
import shutil
import signal
import sys
from pathlib import Path

import click
import pytest

import writers
from harness import Repo
from mnemo.cli.group import cli

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")
RUNS = int(os.environ.get("FAULT_RUNS", "6"))
JOURNAL = ("edit/journal.py", "edit/disk.py")
NO_NAMESPACE = 77
PAGE = 4096
# The last three are other names for commands that are tried, and git's own merge of its own file.
NOT_WRITERS = """doctor agent-hook mcp lsp query affected rules explain verify-generated list-docs
    vault/status vault/eval vault/transcript vault/delta vault/schema vault/patch/validate vault/gc/report vault/gc/rank
    append-changelog-entry-v2 set-section-decision-status-atomic merge-driver
    emit-publishable-override-ledger-draft"""


def state(repo):
    """The files, the hooks and the symlinks."""
    hooks = (repo.root / ".git/hooks").glob("*")
    found = {f".git/hooks/{p.name}": p.read_bytes() for p in hooks if p.suffix != ".sample"}
    found |= repo.files()
    found |= {p.name: os.readlink(p).encode() for p in repo.root.iterdir() if p.is_symlink()}
    return {path: re.sub(rb"T[0-9:]{8}Z", b"", text) for path, text in found.items()}


def staged(repo):
    return repo.git("diff", "--cached", "--name-status", "--no-renames")


def copy_of(repo, name):
    copy = repo.root.parent / name / "work"
    shutil.rmtree(copy, ignore_errors=True)
    return Repo(shutil.copytree(repo.root, copy, symlinks=True))


def in_child(work):
    """The status that `work` gives, or minus the signal that ended it."""
    if (child := os.fork()) == 0:
        status = 3
        try:
            status = work()
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


class Trial:
    """A writer, and the files before and after it runs undisturbed."""

    def __init__(self, repo, prepare):
        self._source, self.command = repo, prepare(repo)
        self.old, self.old_index = state(repo), staged(repo)
        self.untracked = repo.git("ls-files", "--others", "--exclude-standard").splitlines()
        done = self.fresh()
        done.ok(*self.command)
        self.new, self.new_index = state(done), staged(done)
        assert self.new != self.old

    def fresh(self):
        return copy_of(self._source, "copy")

    def run(self, repo, disturb):
        return in_child(lambda: disturb() or repo.mnemo(*self.command).status)

    def outcome(self, repo):
        """Whether the write was made. It must have been made whole or not at all."""
        now = state(repo), staged(repo)
        assert now in ((self.old, self.old_index), (self.new, self.new_index))
        return now[0] == self.new

    def lost(self, repo):
        """The files of which neither the old text nor the new is on disk or in git."""
        kept = set(state(repo).values())
        commits = ["HEAD", "stash", "stash^2", "stash^3"]
        for commit in commits:
            listed = repo.process("git", "ls-tree", "-r", "--format=%(objectname)", commit).out
            blobs = repo.process("git", "cat-file", "--batch", input=listed).out
            kept |= {text for text in self.old.values() if text.decode() in blobs}
            kept |= {text for text in self.new.values() if text.decode() in blobs}
        arrivals = [text for path, text in self.new.items() if path not in self.old]

        def is_kept(path):
            successors = [self.new[path]] if path in self.new else arrivals
            if not successors:
                # The command deletes it on purpose.
                return True
            own = (text for text in successors if (writers.HOUR.encode() in text) >= has_work(path))
            return self.old[path] in kept or not kept.isdisjoint(own)

        def has_work(path):
            return writers.HOUR.encode() in self.old[path]

        # The user asked git to delete these.
        return [path for path in self.old if path not in self.untracked and not is_kept(path)]


@pytest.fixture(params=writers.WRITERS)
def trial(request, repo):
    return Trial(repo, request.param)


def at_line(files, action):
    """Call `action` before each line that runs in these files of the package."""

    def trace(frame, event, _):
        if event == "line":
            action(frame)
        return trace if frame.f_code.co_filename.endswith(files) else None

    sys.settrace(trace)


def kill_after(files, lines):
    remaining = iter(range(lines, -1, -1))
    return lambda: at_line(files, lambda _: next(remaining) or os.kill(os.getpid(), signal.SIGKILL))


def lines_run(trial, files):
    """For each, the name of its function."""
    repo, seen, tracer = trial.fresh(), [], sys.gettrace()
    at_line(files, lambda frame: seen.append(frame.f_code.co_name))
    try:
        repo.ok(*trial.command)
    finally:
        sys.settrace(tracer)
    return seen


def kill_and_recover(trial, files, line):
    """Gives whether the write was made in the end."""
    repo = trial.fresh()
    assert trial.run(repo, kill_after(files, line)) == -signal.SIGKILL
    whole = {*trial.old.values(), *trial.new.values()}
    for path, text in state(repo).items():
        is_in_between = ".mnemo-" in path or path == ".gitignore"
        assert is_in_between or text in whole, f"{path} is torn"
    if ".git/hooks/pre-commit" in trial.old.keys() & trial.new.keys():
        assert repo.process("sh", "-c", ".git/hooks/pre-commit").status == 1
    for tidying in (["clean", "-fd"], ["stash", "-u"]):
        # A hook's path is absolute, so the copy is put aside and the original is disturbed.
        aside = copy_of(repo, "aside")
        repo.git(*tidying)
        assert repo.mnemo("check", "--no-cache").status in (0, 1)
        assert trial.lost(repo) == [], f"killed at line {line}, and then {tidying}"
        shutil.rmtree(repo.root)
        shutil.move(aside.root, repo.root)
    assert repo.mnemo("validate-workspace").status in (0, 1)
    if is_made := trial.outcome(repo):
        return is_made
    repo.ok(*trial.command)
    assert trial.outcome(repo)
    return is_made


def kill_at_random(trial, runs):
    """One kill falls in each stretch of the writing, and the last just before its end."""
    chance, names = random.Random(str(trial.command[:2])), lines_run(trial, JOURNAL)
    first, last = names.index("_prepare"), len(names) - names[::-1].index("_finish") - 1
    lines = [first + int((run + chance.random()) / runs * (last - first)) for run in range(runs)]
    return {kill_and_recover(trial, JOURNAL, line) for line in (*lines[:-1], last)}


@pytest.mark.slow
def test_a_kill_at_any_line(trial):
    assert kill_at_random(trial, RUNS) == {True, False}
    wider = (*JOURNAL, "edit/transaction.py", "index/cache.py")
    line = random.Random(str(trial.command[:2])).randrange(len(lines_run(trial, wider)) - 1)
    kill_and_recover(trial, wider, line)


@pytest.mark.slow
@pytest.mark.parametrize("prepare", writers.VARIANTS)
def test_a_kill_and_a_full_disk_in_the_rarer_writers(repo, prepare):
    trial = Trial(repo, prepare)
    assert kill_at_random(trial, max(2, RUNS // 3)) == {True, False}
    assert with_file_limit(trial, 0) == 2


def test_every_command_that_writes_is_tried(tmp_path):
    def leaves(name, command):
        if not isinstance(command, click.Group):
            return [name]
        return [n for k, each in command.commands.items() for n in leaves(f"{name}/{k}", each)]

    context, tried = click.Context(cli), []
    for index, prepare in enumerate((*writers.WRITERS, *writers.VARIANTS)):
        words = prepare(Repo(tmp_path / str(index) / "work", "--initial-branch=main"))
        tried += ("/".join(map(str, words[:count])) for count in (1, 2, 3))
    named = (leaves(name, cli.get_command(context, name)) for name in cli.list_commands(context))
    assert {each for group in named for each in group} - set(tried) == set(NOT_WRITERS.split())


def with_file_limit(trial, size):
    import resource

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    repo = trial.fresh()
    status = trial.run(repo, limit)
    assert (status, trial.outcome(repo)) in ((2, False), (0, True))
    assert not list(repo.root.glob(".git/*.lock"))
    return status


@pytest.mark.slow
def test_a_limit_on_the_size_of_files(trial):
    statuses = [with_file_limit(trial, size) for size in (0, 400, 1500, 100_000)]
    assert (statuses[0], statuses[-1]) == (2, 0)


def mount_small_disk(folder):
    """In a namespace of this process's own, which needs no privilege. Gives whether it could."""
    libc, user, group = ctypes.CDLL(None), os.getuid(), os.getgid()
    if sys.platform != "linux" or libc.unshare(0x10000000 | 0x20000):  # New users, new mounts.
        return False
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    try:
        for name, text in maps.items():
            Path("/proc/self", name).write_text(text)
    except OSError:
        return False
    return libc.mount(b"none", os.fsencode(folder), b"tmpfs", 0, b"size=4m") == 0


@pytest.mark.slow
def test_a_disk_that_fills_up(trial, tmp_path):
    """With room for one more page each time, until the command has enough."""
    disk, source = tmp_path / "disk", trial.fresh()
    disk.mkdir()

    def run(pages):
        if not mount_small_disk(disk):
            return NO_NAMESPACE
        repo = Repo(shutil.copytree(source.root, disk / "work", symlinks=True))
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - pages * PAGE))
        status, _, said = repo.mnemo(*trial.command)
        (disk / "filler").unlink()
        if "partly done" in said:
            repo.mnemo("validate-workspace")
        is_true = trial.outcome(repo) == (status == 0 or "nothing was changed" not in said)
        return status if is_true else 3

    statuses = []
    while 0 not in statuses and len(statuses) < 12:
        statuses.append(in_child(lambda: run(len(statuses) ** 2)))
        if statuses == [NO_NAMESPACE]:
            pytest.skip("cannot mount a small disk here")
    assert statuses[1:] and statuses == [2] * (len(statuses) - 1) + [0]


@pytest.mark.slow
def test_a_read_only_file_stops_every_write(trial):
    for path in (path for path in trial.old if trial.old[path] != trial.new.get(path)):
        repo = trial.fresh()
        # Moving a file, or replacing a hook or a symlink, writes nothing into it.
        is_only_moved = trial.command[0] == "mv" and trial.old[path] in trial.new.values()
        if not (is_only_moved or path.startswith(".git/") or (repo.root / path).is_symlink()):
            (repo.root / path).chmod(0o444)
            assert ": it is read-only" in repo.fails(2, *trial.command)


def crashed_before(step, trial, monkeypatch, calls=1):
    repo, remaining = trial.fresh(), iter(range(calls - 1, -1, -1))

    def crash():
        from mnemo.core.edit.journal import Journal

        real = getattr(Journal, step)
        monkeypatch.setattr(Journal, step, lambda *a: real(*a) if next(remaining) else os._exit(9))

    assert trial.run(repo, crash) == 9
    return repo


def test_an_edit_made_after_a_crash_is_not_overwritten(repo, monkeypatch):
    crashed = crashed_before("_finish", Trial(repo, writers.fix), monkeypatch)
    said = crashed.write({"1.md": "Mine.\n"}).mnemo("validate-workspace").err
    assert (crashed.read("0.md"), crashed.read("1.md")) == ("[[New]]\n", "Mine.\n")
    assert crashed.read("1.md.mnemo-unapplied") == "[[New]]\n" and "1.md.mnemo-unapplied" in said


def test_a_write_that_git_has_undone_is_not_made_again(repo, monkeypatch):
    trial = Trial(repo, writers.supersede)
    crashed = crashed_before("_replace_target", trial, monkeypatch, calls=2)
    crashed.git("reset", "--hard")
    assert "dropped an interrupted write" in crashed.ok("check").err
    assert not trial.outcome(crashed)


def test_git_itself_dies_in_the_middle_of_a_move(repo, monkeypatch):
    crashed = crashed_before("_run_git_mv", Trial(repo, writers.move_several), monkeypatch)
    crashed.move("b.md", "docs/b.md").git("clean", "-fd")
    crashed.ok("check")
    texts = [text.decode() for text in crashed.files().values()]
    assert "# B\n" + writers.HOUR in texts and crashed.read("c.md") == "[a](docs/a.md)\n"


def test_a_locked_index_stops_a_move_before_anything_changes(repo):
    command = writers.move(repo)
    repo.write({".git/index.lock": ""})
    assert "nothing was changed" in repo.fails(2, *command) and not (repo.root / "lib").exists()


def test_a_temporary_file_is_never_opened_through_a_symlink(repo, tmp_path, monkeypatch):
    command = writers.fix(repo)
    monkeypatch.setattr(os, "urandom", bytes)
    (tmp_path / "notes").write_text("Mine.\n")
    os.symlink(tmp_path / "notes", repo.root / f".mnemo-{'0' * 16}.tmp")
    assert repo.mnemo(*command).status == 2 and (tmp_path / "notes").read_text() == "Mine.\n"
