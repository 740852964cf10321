"""The cache saves work and never changes a verdict."""

import contextlib
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from harness import CODE, CONFIG, MNEMO, SELVEDGE, STORE, TOML, WORKSPACE, Repo, store
from mnemo.core.engine import state
from mnemo.core.index import cache, extraction, loader, workers

DOCS = [
    "SPEC.md",
    "LOG.md",
    "docs/a.md",
    "docs/b.md",
    "docs/sub/README.md",
    "notes/c.md",
    "adr/1-a.md",
    "adr/01-b.md",
    "adr/2-c.md",
    "s/2026-05/a.md",
    "s/_pending/b.md",
]
SOURCES = ["src/a.py", "src/b.py", "lib/c.py"]
LINES = [
    *("## 1. One", "## 2. One", "## 2. Two", "### 2.A Tail", "## Topic", "**2.1 Bold.**"),
    *("§1", "§2 and §2.A", "`a.md` §2", "b §1", "§x-y", "ADR-1", "ADR-3"),
    *(
        "[x](/docs/a.md#topic)",
        "[x](/docs/sub#topic)",
        "[x](/notes/c.md#1-one)",
        "[x](/src/a.py#L3)",
        "[x](/alias/a.md)",
        "[x](/notes)",
    ),
    *("## Changelog\n\n- Round 1: a", "- Round 2: b", "<!-- mnemo: ignore orphan-ref -->\n§9"),
    *("Status: Superseded by ADR-2", "Status: Superseded by §1", "Status: Accepted"),
    *("**Implementations**:\n- src/a.py:f", "**Implementations**:\n- lib/c.py"),
]
COMMENTS = [
    "# §1",
    "# §x-y",
    "# §z",
    "# Round 1",
    "# Round 5",
    "# ADR-1",
    "# docs/a.md#topic",
    "def f(): ...",
    "",
]
RECORDS = [
    {},
    {"implementations": [{"file": "src/a.py"}], "impact_scope": ["2", "q"]},
    {"decision_status": "superseded", "superseded_by": "z"},
    {"implementations": [{"file": "src/b.py", "symbol": "f"}], "former_ids": ["q"]},
]
FULL = CONFIG + CODE + '[decisions]\npaths = ["adr"]\n[digests]\npaths = ["s"]\n'
CONFIGS = [
    FULL,
    FULL,
    FULL.replace('"SPEC.md"\n', '"docs/a.md"\n'),
    CODE,
    FULL + "[limits]\nfile_mb = 0.0001\n",
]


def random_content(chance, path, old=""):
    if path == STORE:
        sections = {name: chance.choice(RECORDS) for name in chance.sample(["x-y", "z", "1"], 2)}
        entries = {
            f"Round {chance.randint(1, 5)}": {"impact_refs": [chance.choice(["q", "z", "1"])]}
        }
        return "{" if chance.random() < 0.1 else store(sections, entries)
    if path.startswith("s/"):
        return f"---\nsession_id: {chance.randint(1, 2)}\nstatus: applied\napplied_at: 2026-05-01\n---\n"
    parts = [part for part in old.split("\n\n") if chance.random() < 0.8]
    for _ in range(chance.randint(1, 4)):
        parts.insert(
            chance.randint(0, len(parts)),
            chance.choice(COMMENTS if path.endswith(".py") else LINES),
        )
    return "\n\n".join(parts)


def random_step(chance, repo):
    path, other = (chance.choice([*DOCS, *SOURCES, STORE, STORE]) for _ in range(2))
    exists, roll = (repo.root / path).exists(), chance.random()
    if roll < 0.1 and exists:
        repo.write({path: None})
    elif roll < 0.2 and exists and path[-3:] == other[-3:]:
        repo.move(path, other)
    elif roll < 0.25:
        repo.write({TOML: chance.choice(CONFIGS)})
    elif roll < 0.3:
        (repo.root / "alias").unlink(missing_ok=True)
        os.symlink(chance.choice(["docs", "notes"]), repo.root / "alias")
    else:
        repo.write({path: random_content(chance, path, repo.read(path) if exists else "")})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_cached_and_uncached_findings_are_equal(repo, tmp_path, seed):
    chance = random.Random(seed)
    repo.commit(
        {TOML: FULL} | {path: random_content(chance, path) for path in (*DOCS, *SOURCES, STORE)}
    )
    repo.git("branch", "other")
    rules = set()
    for _ in range(25):
        for _ in range(chance.randint(1, 3)):
            random_step(chance, repo)
        assert repo.check().text == repo.report("check", "--no-cache").text
        repo.commit()
        # With nothing staged and no cache, this is worked out from scratch.
        audit = repo.audit()
        assert audit.text == repo.report("validate-workspace", "--no-cache").text
        rules.update(each["rule"] for each in audit.all)
        if chance.random() < 0.15:
            repo.switch(chance.choice(["main", "other"]))
    assert len(rules) > 6


@pytest.fixture
def warm(code):
    code.commit(
        {f"docs/{n}.md": f"## 1. Doc {n}\n\n§2, [a](guide.md#start)\n" for n in range(30)}
    ).audit()
    code.edit("LOG.md", SELVEDGE, "").edit("SPEC.md", "## 3. ", "## ").git("add", "-A")
    return code


def assert_verdict(repo):
    repo.report("check").rejects("frozen-ledger LOG.md", "orphan-ref docs/guide.md")


def cache_file(repo):
    return repo.root / ".git/mnemo" / cache.FILE_NAME


def test_only_what_a_change_can_affect_is_read_and_rechecked(warm, monkeypatch):
    read, rechecked = [], []
    run_job, run_unit = extraction.run, state._run_rules
    monkeypatch.setattr(
        extraction, "run", lambda job, *rest: read.append(job.path) or run_job(job, *rest)
    )
    monkeypatch.setattr(
        state,
        "_run_rules",
        lambda ws, rules, unit: rechecked.append(unit) or run_unit(ws, rules, unit),
    )
    assert_verdict(warm)
    assert set(read) == {"LOG.md", "SPEC.md"}
    assert sorted(rechecked) == ["LOG.md", "SPEC.md", "docs/guide.md"]


def test_the_hook_imports_nothing_that_it_does_not_need(docs):
    docs.append("SPEC.md", "\nMore.\n").git("add", "-A")
    imported = docs.process(sys.executable, "-X", "importtime", *MNEMO[1:], "check").err.split()
    heavy = {
        "tree_sitter",
        "yaml",
        "tomlkit",
        "filelock",
        "difflib",
        "multiprocessing",
        "mcp",
        "ruamel",
    }
    assert "pyromark" in imported and heavy.isdisjoint(imported)


def test_a_file_with_no_possible_citation_is_not_parsed(code, monkeypatch):
    code.audit()
    monkeypatch.setattr("mnemo.formats.source.languages.parse", None)
    code.write({"src/a.py": "# Rounding, in an ADR.\n"}).check().is_clean()


def test_no_cache_writes_none(docs):
    docs.ok("check", "--no-cache")
    assert not cache_file(docs).exists()


def test_flipped_bytes(warm):
    chance, intact = random.Random(0), cache_file(warm).read_bytes()
    for _ in range(30):
        damaged = bytearray(intact)
        for _ in range(chance.choice([1, 20, 400])):
            damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        cache_file(warm).write_bytes(damaged[: chance.choice([None, None, len(damaged) // 2])])
        assert_verdict(warm)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM shards",
        "DELETE FROM facts",
        "UPDATE facts SET value = 7",
        "DROP TABLE facts; CREATE TABLE facts (a)",
    ],
)
def test_a_damaged_cache_is_rebuilt(warm, damage):
    with contextlib.closing(sqlite3.connect(cache_file(warm))) as connection:
        connection.executescript(damage)
    assert_verdict(warm)
    with contextlib.closing(sqlite3.connect(cache_file(warm))) as connection:
        for table in ("facts", "shards"):
            assert connection.execute(
                f"SELECT count(*) FROM {table} WHERE length(value) > 4"
            ).fetchone()[0]


def test_locked(warm):
    with contextlib.closing(sqlite3.connect(cache_file(warm), isolation_level=None)) as connection:
        for lock in ("IMMEDIATE", "EXCLUSIVE"):
            connection.execute(f"BEGIN {lock}")
            assert_verdict(warm)
            connection.execute("ROLLBACK")


def test_read_only(warm, monkeypatch):
    # File modes do not bind root, so SQLite itself is told.
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, *a, **k: connect(f"file:{path}?mode=ro", *a, uri=True, **k)
    )
    before = cache_file(warm).read_bytes()
    assert_verdict(warm)
    assert cache_file(warm).read_bytes() == before


def test_no_place_for_it(docs):
    docs.write({".git/mnemo": "a file"}).edit("LOG.md", SELVEDGE, "").check().rejects(
        "frozen-ledger"
    )


def test_another_version_s_facts_are_not_used(warm, monkeypatch):
    def older(version):
        for module in ("mnemo.core.index.loader", "mnemo.core.engine.known_states"):
            monkeypatch.setattr(f"{module}.code_version", lambda: version)
        loader._key_prefix.cache_clear()

    older("older")
    with monkeypatch.context() as patch:
        patch.setattr("mnemo.prose.document.scan", lambda *_, **__: ())
        warm.report("check").rejects("frozen-ledger")
    older("newer")
    assert_verdict(warm)
    loader._key_prefix.cache_clear()


def test_the_recorded_tree_was_collected(docs):
    docs.commit({"docs/gone/a.md": "§42"}).audit()
    docs.git("reset", "--hard", "HEAD~")
    docs.git("reflog", "expire", "--expire=now", "--all")
    docs.git("gc", "--prune=now")
    docs.audit().is_clean()


def test_its_size_is_bounded(docs, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 200_000)
    for number in range(40):
        docs.commit(
            {"docs/a.md": "".join(f"## {n}. Title {number}\n" for n in range(1, 150))}
        ).audit().is_clean()
    assert cache_file(docs).stat().st_size < 400_000


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    files = {f"docs/{n}.md": f"## 1. Doc {n}\n\n" + "Text, and §2.\n\n" * 60 for n in range(200)}
    return Repo(tmp_path_factory.mktemp("many"), "-b", "main").commit(
        WORKSPACE | files | {"docs/7.md": "§42"}
    )


def start(repo):
    command = [*MNEMO, "validate-workspace"]
    return subprocess.Popen(
        command,
        cwd=repo.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


@pytest.mark.slow
def test_checks_at_once(many):
    cache_file(many).unlink(missing_ok=True)
    (result,) = {
        (*process.communicate(), process.returncode) for process in [start(many) for _ in range(4)]
    }
    assert result[1:] == (b"", 1) and b"1 reject" in result[0]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize("kind", ["SIGINT", "SIGKILL"])
def test_interrupted(many, kind):
    for delay in (0.3, 0.5, 0.7, 0.9):
        cache_file(many).unlink(missing_ok=True)
        process = start(many)
        time.sleep(delay)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, getattr(signal, kind))
        process.communicate(timeout=60)
        assert process.returncode != 0
        many.audit().rejects("orphan-ref docs/7.md")


def test_workers_end_with_their_parent(many):
    for delay in (0.3, 0.5, 0.7):
        cache_file(many).unlink(missing_ok=True)
        process = start(many)
        time.sleep(delay)
        process.kill()
        process.communicate(timeout=60)
        assert process.returncode != 0


def test_workers_started_afresh_as_on_windows_and_macos(many, monkeypatch):
    context = workers.multiprocessing.get_context("spawn")
    monkeypatch.setattr(workers.multiprocessing, "get_context", lambda *_: context)
    monkeypatch.setattr(workers, "_worker_count", lambda: 2)
    monkeypatch.setattr(extraction, "run", None)
    many.report("validate-workspace", "--no-cache").rejects("orphan-ref docs/7.md")
