"""The kept search index saves time, and never changes what `vault read` gives."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from mnemo.core.index.cache import FILE_NAME
from mnemo.features.vault.upkeep import fulltext
from vaults import config, front, opaque

WORDS = "kiln glaze clay cone flue damper 窯 firing".split()
NOTES = {f"n{number}.md": f"{word} kiln. [[n0]]\n" for number, word in enumerate(WORDS)}


@pytest.fixture
def vault(repo):
    return repo.commit(config() | NOTES)


@pytest.fixture
def indexed(monkeypatch):
    """The notes whose words are read, to be added to the index or removed."""
    seen, read = [], fulltext._column_texts

    def spy(workspace, path):
        seen.append(path)
        return read(workspace, path)

    monkeypatch.setattr(fulltext, "_column_texts", spy)
    return seen


def hits(repo):
    return json.loads(repo.ok("vault", "read", *WORDS, "--limit", 99, "--json").out)["hits"]


def assert_warm_is_cold(repo):
    """The warm cache is put back, so that the next edit builds on all the earlier ones."""
    warm = hits(repo)
    cache, aside = repo.root / ".git/mnemo", repo.root / ".git/aside"
    cache.rename(aside)
    assert warm == hits(repo)
    shutil.rmtree(cache)
    aside.rename(cache)


@pytest.mark.parametrize("seed", range(3))
def test_warm_and_cold_agree_after_any_edits(vault, seed):
    chance = random.Random(seed)
    for _ in range(12):
        for _ in range(3):
            path = f"{chance.choice(['', 'Archive/', 'Templates/'])}n{chance.randrange(8)}.md"
            kind = chance.choice(["note", "note", "read-receipt"])
            words = " ".join(chance.choices(WORDS, k=chance.randrange(20)))
            text = front(type=kind, tags=[chance.choice(WORDS)]) + f"# {words[:9]}\n\n{words}\n"
            is_deleted = (vault.root / path).exists() and chance.random() < 0.4
            vault.write({path: None if is_deleted else text})
        step = chance.choice(["commit", "commit", "stage", "leave", "discard"])
        if step == "commit":
            vault.commit()
        elif step == "stage":
            vault.git("add", "-A")
        elif step == "discard":
            vault.git("stash", "--include-untracked")
        assert_warm_is_cold(vault)


def test_only_changed_notes_are_indexed_again(vault, indexed):
    hits(vault)
    indexed.clear()
    hits(vault)
    assert indexed == []
    hits(vault.commit({"n1.md": "Clay.", "new.md": "Cone."}))
    assert indexed == ["n1.md", "n1.md", "new.md"]
    indexed.clear()
    hits(vault.write({"n2.md": None}))
    assert indexed == ["n2.md"]


def test_a_new_configuration_starts_afresh(vault):
    hits(vault)
    assert_warm_is_cold(vault.append("mnemosyne.toml", '\nraw = ["n1.md"]\n'))


def test_the_indexed_tree_may_be_collected(vault):
    hits(vault.commit({"n1.md": "Cone."}))
    vault.git("reset", "--hard", "HEAD~")
    vault.git("reflog", "expire", "--expire=now", "--all")
    vault.git("gc", "--prune=now")
    assert_warm_is_cold(vault)


def test_a_damaged_index_is_built_again(vault):
    before = hits(vault)
    with closing(sqlite3.connect(vault.root / ".git/mnemo" / FILE_NAME)) as cache, cache:
        damage = "UPDATE facts SET value = substr(value, 1, 5000) WHERE key LIKE 'words %'"
        assert cache.execute(damage).rowcount == 1
    assert hits(vault) == before


def test_too_large_an_index_is_not_kept(vault, indexed, monkeypatch):
    monkeypatch.setattr(fulltext, "_MAX_CACHED_BYTES", 10)
    assert hits(vault) == hits(vault) and len(indexed) == 2 * len(NOTES)


def test_no_secret_is_kept(vault):
    token = opaque(36)
    hits(vault.commit({"s.md": front(key=f"ghp_{token}") + f"Use ghp_{token} now.\n"}))
    kept = (vault.root / ".git/mnemo" / FILE_NAME).read_bytes().lower()
    assert token[5:20].lower().encode() not in kept
