"""One verdict in every git state, under both back ends."""

import os
import shutil
import sys

import pytest

from harness import GUIDE, LOG, MNEMO, ROUND_2, SELVEDGE, TOML, WORKSPACE, Repo

ROUND_3, ROUND_4 = "- Round 3 (full):\n  - Twice.\n", "- Round 4 (press):\n  - Lightly.\n"
BREAK = "SPEC.md", "## 3. Finishing", "## Finishing"


@pytest.fixture(autouse=True, params=["pygit2", "plumbing"])
def backend(request, monkeypatch):
    monkeypatch.setenv("MNEMO_GIT_BACKEND", request.param)
    return request.param


@pytest.fixture
def hooked(docs):
    docs.ok("install-hooks")
    return docs


def refused(repo, *arguments, **options):
    result = repo.process("git", *arguments, **options)
    assert result.status != 0, result.out + result.err
    return result.out + result.err


def test_the_chosen_back_end_is_used(docs, backend):
    script = "import mnemo, sys; mnemo.check(); print('pygit2' in sys.modules)"
    assert docs.process(sys.executable, "-c", script).out == f"{backend == 'pygit2'}\n"


def test_a_small_commit_loads_neither_pygit2_nor_click(docs, monkeypatch):
    monkeypatch.delenv("MNEMO_GIT_BACKEND")
    docs.edit(*BREAK).git("add", "-A")
    result = docs.process(sys.executable, "-X", "importtime", "-m", "mnemo", "check")
    assert result.status == 1
    assert "pygit2" not in result.err
    assert "click" not in result.err


def test_only_the_index_is_judged(docs):
    docs.write({"docs/new.md": "§42\n"}).git("add", "-A")
    docs.write({"docs/new.md": "", "docs/guide.md": "§43\n"}).report("check").rejects(
        "orphan-ref docs/new.md"
    )


def test_unborn_head(repo):
    repo.write(WORKSPACE | {"docs/new.md": "§42"}).check().rejects("orphan-ref docs/new.md")


def test_intent_to_add_is_not_an_empty_file(docs):
    docs.write({"docs/guide.md": "[a](a.csv)\n[b](b.csv)\n", "docs/a.csv": ""}).git("add", "-A")
    docs.write({"docs/b.csv": "x"}).git("add", "-N", ".")
    docs.report("check").rejects("broken-link docs/guide.md:2")
    docs.audit().is_clean()


def test_a_file_becomes_a_folder_and_back(docs):
    docs.commit({"docs/a": "x", "docs/guide.md": "[a](a)\n[b](a/b)\n"})
    docs.write({"docs/a": None, "docs/a/b": "x"}).audit().is_clean()
    docs.commit()
    shutil.rmtree(docs.root / "docs/a")
    docs.write({"docs/a": "x"}).audit().rejects("broken-link docs/guide.md:2")
    docs.check().rejects("broken-link docs/guide.md:2")


def test_commit_all_and_commit_path(hooked):
    hooked.edit("LOG.md", SELVEDGE, "").append("docs/guide.md", "\nFine.\n")
    assert "frozen-ledger" in refused(hooked, "commit", "-am", "x")
    assert "frozen-ledger" in refused(hooked, "commit", "-m", "x", "../LOG.md", cwd="docs")
    hooked.git("add", "LOG.md")
    hooked.git("commit", "-m", "x", "docs/guide.md")


def test_commit_patch(hooked):
    assert "frozen-ledger" in refused(
        hooked.edit("LOG.md", SELVEDGE, ""), "commit", "-pm", "x", input="y\n"
    )


def test_a_hook_that_changes_folder_first(docs):
    docs.write({".git/hooks/pre-commit": "#!/bin/sh\ncd docs && exec mnemo check\n"})
    (docs.root / ".git/hooks/pre-commit").chmod(0o755)
    docs.append("SPEC.md", "\nFine.\n").git("add", "-A")
    docs.git("commit", "-m", "x")
    assert "orphan-ref" in refused(docs.edit(*BREAK), "commit", "-am", "x")


@pytest.mark.parametrize(
    "setup",
    [
        ["update-index", "--split-index"],
        ["update-index", "--index-version", "4"],
        ["sparse-checkout", "set", "none"],
        ["sparse-checkout", "set", "--sparse-index", "none"],
        ["config", "core.ignorecase", "true"],
        ["config", "status.showUntrackedFiles", "no"],
    ],
    ids=" ".join,
)
def test_index_formats(docs, setup):
    docs.git(*setup)
    docs.audit().is_clean()
    docs.edit(*BREAK).audit().rejects("orphan-ref docs/guide.md:5")
    docs.check().rejects("orphan-ref docs/guide.md:5")


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_repository_formats(tmp_path, option):
    if Repo(tmp_path).process("git", "init", option, "probe").status:
        pytest.skip(f"this git has no {option}")
    repo = Repo(tmp_path / "work", option).commit(WORKSPACE)
    repo.edit("LOG.md", SELVEDGE, "").check().rejects("frozen-ledger")
    repo.commit().report("audit-history").rejects("frozen-ledger")


def test_partial_clone_fetches_what_it_lacks(docs, tmp_path):
    docs.git("config", "uploadpack.allowFilter", "true")
    clone = (
        docs.edit("LOG.md", SELVEDGE, "").commit().clone(tmp_path / "clone", "--filter=blob:none")
    )
    away = docs.root.rename(tmp_path / "away")
    assert "git fetch" in clone.fails(2, "check", "--base", "HEAD~")
    away.rename(docs.root)
    clone.report("check", "--base", "HEAD~").rejects("frozen-ledger")


def test_shallow_clone(docs, tmp_path):
    clone = docs.commit().clone(tmp_path / "clone", "--depth=1")
    clone.edit(*BREAK).check().rejects("orphan-ref")
    assert "fetch-depth" in clone.fails(2, "check", "--base", "HEAD~")
    assert "--unshallow" in clone.fails(2, "audit-history")


def test_filters_and_line_ends_are_not_edits(docs):
    docs.git("config", "filter.rot.clean", "tr A-Za-z N-ZA-Mn-za-m")
    docs.git("config", "filter.rot.smudge", "tr A-Za-z N-ZA-Mn-za-m")
    docs.write(
        {
            ".git/info/attributes": "LOG.md filter=rot\nSPEC.md eol=crlf\n",
            "LOG.md": None,
            "SPEC.md": None,
        }
    )
    docs.git("checkout", ".")
    assert "Round" not in docs.read("LOG.md") and "\r\n" in docs.read("SPEC.md")
    docs.audit().is_clean()


def test_ignored_files_are_not_in_the_working_tree(docs):
    docs.write({".gitignore": "out.md\n", "docs/out.md": "§42", "docs/guide.md": "[a](out.md)"})
    docs.audit().rejects("broken-link docs/guide.md")


def test_worktree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", tmp_path / "side")
    assert "orphan-ref" in refused(Repo(tmp_path / "side").edit(*BREAK), "commit", "-am", "x")


def test_submodules_are_opaque_and_have_their_own_hook(docs, tmp_path):
    outer = Repo(tmp_path / "outer", "-b", "main")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", docs.root, "sub")
    outer.write({"README.md": "[a](sub/any/thing.md#x)"}).check().is_clean()
    inner = Repo(outer.root / "sub").write({"docs/guide.md": GUIDE + "[a](gone)"})
    outer.audit().is_clean()
    inner.ok("install-hooks")
    assert "broken-link" in refused(inner, "commit", "-am", "x")


def test_workspace_in_a_subfolder(repo, tmp_path):
    repo.commit(
        {f"loom/{path}": text for path, text in WORKSPACE.items()} | {"README.md": "[a](gone)"}
    )
    repo.ok("install-hooks", cwd="loom/docs")
    repo.git("worktree", "add", "-q", tmp_path / "side")
    for each in (repo, Repo(tmp_path / "side")):
        each.append("loom/docs/guide.md", "\n[a](/README.md) [b](../../README.md). §42\n")
        assert "docs/guide.md:7" in refused(each, "commit", "-am", "x")
    assert repo.report("validate-workspace", "-C", "loom").only["path"] == "docs/guide.md"


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs root to chown")
def test_safe_directory(docs, tmp_path):
    docs.edit(*BREAK).git("add", "-A")
    docs.process("chown", "-R", "4321", ".")
    assert "safe.directory" in docs.fails(2, "validate-workspace")
    (tmp_path / "gitconfig").write_text("[safe]\ndirectory = *\n")
    docs.report("check", env={"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig")}).rejects(
        "orphan-ref"
    )


def test_outside_git(tmp_path):
    plain = Repo(tmp_path).write(
        WORKSPACE | {"docs/a.md": "§42", "docs/b.md": "§43", ".gitignore": "b.md"}
    )
    report = plain.report("validate-workspace", cwd="docs").rejects("orphan-ref docs/a.md")
    assert "history rules were skipped" in report.notices[0]
    assert "git init" in plain.fails(2, "check")


def test_bad_revisions(docs):
    assert "git fetch" in docs.fails(2, "check", "--base", "nope")
    assert "unknown revision" in docs.fails(2, "check", "--base=--output=x")
    assert "unknown revision `nope`" in docs.fails(2, "audit-history", "nope..HEAD")
    assert "--head needs --base" in docs.fails(2, "check", "--head", "HEAD")
    docs.git("checkout", "-q", "--orphan", "apart")
    assert "no commit in common" in docs.commit({"a": ""}).fails(2, "check", "--base", "main")


class TestMerges:
    def diverge(self, repo, theirs, ours):
        repo.switch("-c", "side").commit(theirs).switch("main").commit(ours)
        return repo

    def test_both_parents_are_frozen(self, hooked):
        self.diverge(hooked, {"LOG.md": LOG + ROUND_3}, {"LOG.md": LOG + ROUND_4})
        refused(hooked, "merge", "side")
        assert "unmerged paths: LOG.md" in hooked.fails(2, "check")
        for kept, lost in ((ROUND_3, "Round 4"), (ROUND_4, "Round 3")):
            assert lost in refused(hooked.write({"LOG.md": LOG + kept}), "commit", "-am", "x")
        hooked.write({"LOG.md": LOG + ROUND_3 + ROUND_4}).git("commit", "-am", "x")

    def test_a_clean_merge_of_good_branches_can_break(self, hooked):
        self.diverge(
            hooked, {"docs/a.md": "§2.1"}, {"SPEC.md": WORKSPACE["SPEC.md"].replace("2.1 ", "")}
        )
        assert "orphan-ref" in refused(hooked, "merge", "side")

    def test_what_a_parent_already_did_is_not_the_merge_s_doing(self, hooked):
        theirs = {
            "LOG.md": LOG.replace(SELVEDGE, ""),
            "docs/a.md": "§42",
            TOML: WORKSPACE[TOML] + '[rules]\nbroken-link = "off"',
        }
        self.diverge(hooked, theirs, {"docs/b.md": "§43"}).git("merge", "--no-commit", "side")
        assert hooked.check().is_clean().summary["inherited"] == 2
        assert (
            hooked.edit("LOG.md", ROUND_2, "").check().rejects("frozen-ledger").only["subject"]
            == "Round 2"
        )
        hooked.git("reset", "--hard")
        hooked.git("merge", "side")

    @pytest.mark.parametrize("step", [1, -1])
    def test_a_loss_from_before_the_configuration(self, repo, step):
        repo.commit({"LOG.md": LOG})
        sides = [{"LOG.md": LOG.replace(SELVEDGE, "")}, {TOML: ""}][::step]
        self.diverge(repo, *sides).git("merge", "--no-commit", "side")
        repo.check().passes()
        repo.edit("LOG.md", ROUND_2, "").check().rejects("frozen-ledger")

    def test_entries_of_both_sides_are_in_order(self, docs):
        self.diverge(docs, {"LOG.md": LOG + ROUND_3}, {"LOG.md": LOG + ROUND_4})
        docs.process("git", "merge", "side")
        docs.write({"LOG.md": LOG + ROUND_3 + ROUND_4}).check().is_clean()

    def test_a_merge_slips_an_item_into_a_release(self, repo):
        notes = "## Unreleased\n\n- One.\n- Two.\n"
        repo.commit({TOML: '[ledger]\nreleases = ["N.md"]', "N.md": notes})
        self.diverge(
            repo, {"N.md": notes + "- Three.\n"}, {"N.md": notes.replace("Unreleased", "1.0.0")}
        )
        repo.git("merge", "--no-commit", "side")
        repo.check().warns("release-amended N.md:5")


class TestInstallHooks:
    def test_an_existing_hook_runs_first_under_its_own_name(self, docs):
        docs.git("config", "core.hooksPath", ".git/own")
        docs.write(
            {".git/own/pre-commit": '#!/bin/sh\nbasename "$0" >> .git/ran\ntest ! -e stop\n'}
        )
        (docs.root / ".git/own/pre-commit").chmod(0o755)
        docs.ok("install-hooks")
        docs.ok("install-hooks")
        docs.git("commit", "--allow-empty", "-m", "x")
        assert docs.read(".git/ran") == "pre-commit\n"
        refused(docs.write({"stop": ""}), "commit", "--allow-empty", "-m", "x")

    def test_the_repository_s_own_modules_are_not_imported(self, hooked):
        hooked.write(
            {"mnemo/__init__.py": "", "mnemo/__main__.py": "", "click.py": "raise SystemExit(0)"}
        )
        assert "orphan-ref" in refused(hooked.edit(*BREAK), "commit", "-am", "x")


class TestAuditHistory:
    def test_each_fault_is_blamed_once(self, docs):
        broken = docs.edit(*BREAK).commit().git("rev-parse", "HEAD")
        rewritten = docs.commit().edit("LOG.md", SELVEDGE, "").commit().git("rev-parse", "HEAD")
        assert [(f["commit"], f["rule"]) for f in docs.report("audit-history").all] == [
            (broken, "orphan-ref"),
            (rewritten, "frozen-ledger"),
        ]
        docs.report("audit-history", f"{broken}..").rejects("frozen-ledger")

    def test_one_configuration_for_the_past(self, repo):
        repo.commit({"a.txt": ""}).commit({"LOG.md": LOG}).commit(
            {"LOG.md": LOG.replace(SELVEDGE, "")}
        )
        repo.report("audit-history").is_clean()
        repo.write({TOML: WORKSPACE[TOML]}).report("audit-history", "--config", TOML).rejects(
            "frozen-ledger"
        )

    def test_a_broken_configuration_is_a_finding(self, docs):
        docs.commit({TOML: "["}).commit({"docs/a.md": "§42"})
        docs.report("audit-history").rejects(f"unreadable {TOML}", "orphan-ref docs/a.md")

    @pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
    def test_progress_shows_on_a_terminal(self, docs):
        docs.commit().commit()
        script = "import sys, pty; sys.exit(pty.spawn(sys.argv[1:]))"
        eager = "from mnemo.cli import main; from mnemo.frontend import output; output._QUIET_SECONDS = 0; main()"
        assert (
            "Auditing commits"
            in docs.process(MNEMO[0], "-c", script, MNEMO[0], "-c", eager, "audit-history").out
        )


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [("a/", "b/"), ("", "b/"), ("a/", "")])
def test_a_moved_workspace_is_the_same_workspace(repo, old, new):
    repo.commit({old + path: text for path, text in WORKSPACE.items()}).ok(
        "install-hooks", cwd=old or "."
    )
    repo.git("rm", "-r", ".")
    repo.write({new + path: text for path, text in WORKSPACE.items()})
    repo.edit(new + "LOG.md", SELVEDGE, "").git("add", "-A")
    assert "Rejected: 1 reject in" in refused(repo, "commit", "-m", "x")
    repo.report("check", cwd=new or ".").rejects("frozen-ledger LOG.md:5")
    repo.write({new + "LOG.md": LOG}).git("commit", "-am", "x")


def test_hooks_that_look_for_their_own_file_and_lines_added_later_still_run(docs):
    script = '#!/bin/bash\nif [[ "${BASH_SOURCE[0]}" == "$0" ]]; then echo one >> .git/ran; fi\n'
    docs.write({".git/hooks/pre-commit": script})
    (docs.root / ".git/hooks/pre-commit").chmod(0o755)
    docs.ok("install-hooks")
    docs.append(".git/hooks/pre-commit", "echo two >> .git/ran\n").ok("install-hooks")
    docs.git("commit", "--allow-empty", "-m", "x")
    assert docs.read(".git/ran") == "one\ntwo\n"


def test_a_link_that_is_checked_out_as_a_file(repo):
    repo.write({"a/x.md": "", "b/y.md": "", "c.md": "[x](alias/x.md)"})
    (repo.root / "alias").symlink_to("a")
    repo.commit().git("config", "core.symlinks", "false")
    repo.write({"alias": None}).write({"alias": "b", "c.md": "[y](alias/y.md)"})
    repo.audit().is_clean()
    repo.check().is_clean()


def test_a_certificate_file_that_pygit2_cannot_load(docs, tmp_path):
    (tmp_path / "empty.pem").touch()
    docs.edit(*BREAK).git("add", "-A")
    result = docs.process(*MNEMO, "check", env={"SSL_CERT_FILE": str(tmp_path / "empty.pem")})
    assert result.status == 1 and "orphan-ref" in result.out


def test_spawned_workers_import_nothing_from_the_repository(repo, tmp_path):
    (tmp_path / "launch.py").write_text(
        "from mnemo.cli import main\n"
        "from mnemo.core.index import workers\n"
        "if __name__ == '__main__':\n"
        "    spawn = workers.multiprocessing.get_context('spawn')\n"
        "    workers.multiprocessing.get_context = lambda *_: spawn\n"
        "    workers._worker_count = lambda: 2\n"
        "    main()\n"
    )
    repo.write({f"{n}.md": f"# {n}" for n in range(200)} | {"signal.py": "print('imported')"})
    result = repo.process(MNEMO[0], tmp_path / "launch.py", "validate-workspace", timeout=120)
    assert result == (0, "Passed: checked 200 docs.\n", "")


def test_history_follows_a_workspace_that_moves(repo):
    repo.commit({f"loom/{path}": text for path, text in WORKSPACE.items()}).move("loom", "shed")
    repo.edit("shed/LOG.md", SELVEDGE, "").commit()
    repo.report("audit-history", cwd="shed").rejects("frozen-ledger")


def test_what_is_staged_is_judged_however_many_files_are_read(repo):
    """Past the first few, a file is read from the disk if its hash is the staged one's."""
    names = [f"doc-{number}.md" for number in range(40)]
    repo.commit().write({name: f"[Gone](gone-{name})\n" for name in names}).git("add", "-A")
    repo.write(dict.fromkeys(names[::2], "Mended, but not staged.\n"))
    repo.report("check").rejects(*(f"broken-link {name}" for name in names))


@pytest.mark.parametrize("kind", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_inherited_pathspec_variables_change_nothing(docs, kind):
    variables = {f"GIT_{kind}_PATHSPECS": "1"}
    docs.write({"a/b/mnemosyne.toml": "", "mnemosyne.toml": None}).commit()
    assert "a/b" in docs.report("check", env=variables).notices[0]
    docs.ok("mv", "SPEC.md", "PLAN.md", env=variables)
