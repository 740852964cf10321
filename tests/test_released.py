"""What a released version wrote still opens whole. `released/` has a folder for each release."""

import json

import pytest

from harness import PROJECT, STORE, TOML, Repo
from vaults import DAY, entity, manifest, saved

RELEASES = sorted((PROJECT / "tests/released").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def sample(request):
    return lambda name: Repo(request.param / name).files()


def test_a_store_and_its_page(repo, sample):
    files = sample("store")
    repo.commit(files).audit().is_clean()
    repo.ok("generate-docs")
    assert repo.files() == files
    view = json.loads(repo.ok("query", "reed", "--include-changelog", "--json").out)
    assert "Rusts in a damp room" in view["section"]["body"]
    assert view["related_changelog_entries"][0]["decision_summary"] == "Use a steel comb"
    repo.ok("add-section-caveat", "--section", "reed", "--bullet", "Heavy")
    old, new = json.loads(files[STORE]), json.loads(repo.read(STORE))
    old["sections"]["reed"]["caveats_bullets"].append("Heavy")
    assert new == old


def test_amendment_rows_approve_what_they_did(repo, sample):
    before, after = sample("amendments/before"), sample("amendments/after")
    repo.commit(before).write(after).check().passes().warns(*["policy-weakened"] * 3)
    repo.write({TOML: before[TOML]}).check().rejects(*["frozen-ledger"] * 2, "frozen-list")


def test_a_compiled_day_stays_compiled(repo, sample):
    repo.commit(sample("memory-mason")).audit().is_clean()
    assert repo.ok("vault", "compile", DAY).out == "Already compiled (unchanged)\n"


def test_a_synced_session_stays_synced(repo, sample):
    files = sample("vault-sync")
    repo.commit(files).audit().is_clean()
    repo.ok("vault", "sync", saved(repo, manifest(entity("Fit the burner"))), "--apply")
    assert repo.files() == files
