"""What a released version wrote still opens whole. `released/` has a folder for each release."""

import json

import pytest

from harness import PROJECT, STORE, TOML, Repo
from vaults import DAY, entity, manifest, saved

RELEASES = sorted((PROJECT / "tests/released").iterdir())


def sample(name):
    """Version 1 of these formats is the first release's."""
    return Repo(PROJECT / "tests/released/7ec2db8" / name).files()


def test_a_store_and_its_page(repo):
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


def test_amendment_rows_approve_what_they_did(repo):
    before, after = sample("amendments/before"), sample("amendments/after")
    repo.commit(before).write(after).check().passes().warns(*["policy-weakened"] * 3)
    repo.write({TOML: before[TOML]}).check().rejects(*["frozen-ledger"] * 2, "frozen-list")


def test_a_compiled_day_stays_compiled(repo):
    repo.commit(sample("memory-mason")).audit().is_clean()
    assert repo.ok("vault", "compile", DAY).out == "Already compiled (unchanged)\n"


def test_a_synced_session_stays_synced(repo):
    files = sample("vault-sync")
    repo.commit(files).audit().is_clean()
    repo.ok("vault", "sync", saved(repo, manifest(entity("Fit the burner"))), "--apply")
    assert repo.files() == files


def test_an_archived_memory_comes_back(repo):
    repo.commit(Repo(PROJECT / "tests/released/c94e0f7/memory").files())
    repo.ok("vault", "gc", "promote", "glaze", "--apply")
    assert repo.read("MEMORY.md").startswith(
        "# Memory\n\n- [Glaze](glaze.md) — the recipe\n- [Flue]"
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize("is_renewed", [False, True])
def test_installed_hooks_run_and_can_be_renewed_and_removed(docs, release, is_renewed):
    hooks, written = docs.root / ".git/hooks", Repo(release / "git-hooks").files()
    for name, script in written.items():
        (hooks / name).write_bytes(script)
        (hooks / name).chmod(0o755)
    if is_renewed:
        docs.ok("install-hooks")
        script = docs.read(".git/hooks/pre-commit")
        assert "/opt/mnemo" not in script and script.count("mnemo_check()") == 1
    refused = docs.write({"SPEC.md": None}).process("git", "commit", "-am", "x")
    assert refused.status == 1 and docs.read(".git/ran") == "earlier\n"
    docs.ok("uninstall-hooks")
    left = {each.name: each.read_bytes() for each in hooks.iterdir() if not each.suffix}
    assert left == {"pre-commit": written["pre-commit.before-mnemo"]}
