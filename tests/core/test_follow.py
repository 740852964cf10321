"""Whatever resolved before a change resolves after it, or is reported and repaired."""

import json

import pytest

from harness import CODE, TOML
from mnemo import MnemoError
from mnemo.core.edit.textfile import with_splices_in_own_encoding
from mnemo.core.model.refs import Splice

ALL = '[workspace]\ndocs = ["**/*.md"]\n' + CODE
OPS = "# Ops\n\n## 5. Docking\n\nSlow down well before the pier.\n"
LINKED = {"README.md": "# R\n\n[a](a.md)\n", "a.md": OPS}


@pytest.fixture
def ops(repo):
    return repo.commit({TOML: ALL, "docs/ops.md": OPS, "src/a.py": "X = 1\n"})


class TestNoSkipExcuses:
    def test_a_move_that_sends_a_link_out_of_the_repository(self, repo):
        repo.commit({"a.md": OPS, "docs/x.md": "# X\n\n[a](../a.md) [issues](../../issues)\n"})
        found = repo.move("docs/x.md", "x.md").check().rejects("broken-link x.md:3").only
        assert "it is now `a.md`" in found["hint"]

    @pytest.mark.parametrize(
        "text",
        [
            "See ops.md §5.",
            "See `docs/ops.md` §§5, 5.",
            "See §5 of ./ops.md.",
            "See ops.md (§5).",
            "See ops §5.",
            "See ops.md §5.b.",
            "As ops.md says of piers in §5.",
        ],
    )
    def test_a_named_doc_that_is_gone(self, ops, text):
        ops.commit({"docs/y.md": text}).move("docs/ops.md", "docs/run.md")
        assert set(ops.check().listed("reject")) == {"orphan-ref docs/y.md:1"}
        ops.ok("fix", "--apply")
        assert ops.read("docs/y.md") == text.replace("ops", "run")
        ops.check().is_clean()

    @pytest.mark.parametrize("fragment", ["5-docking", "never-there"])
    def test_a_comment_s_doc_that_is_deleted(self, ops, fragment):
        ops.commit({"src/a.py": f"# docs/ops.md#{fragment}, other/ops.md#x\n"})
        found = ops.write({"docs/ops.md": None}).check().rejects("broken-link src/a.py:1").only
        assert found["related"][0]["message"] == "removed by this change"

    def test_a_canvas_s_note_that_is_deleted(self, repo):
        cards = json.dumps({"nodes": [{"file": "A.md"}, {"text": "See\n[[A]]"}]}, indent=1)
        repo.commit({TOML: "[vault]\n", "A.md": OPS, "M.canvas": cards}).write({"A.md": None})
        repo.check().rejects("broken-link M.canvas:4", "broken-link M.canvas:7")

    def test_a_link_and_its_section_are_one_fault(self, ops):
        ops.commit({"docs/y.md": "[ops](ops.md) §5\n"}).write({"docs/ops.md": None})
        ops.check().rejects("broken-link docs/y.md:1")

    def test_what_the_change_writes_or_excludes_is_not_lost(self, ops):
        ops.commit({"docs/y.md": "See ops.md §5.\n"})
        ops.write({TOML: ALL.replace("]\n", ']\nexclude = ["docs/ops.md"]\n', 1)}).check().passes()
        ops.write({"docs/ops.md": None, "docs/y.md": "We dropped ops.md §5.\n"}).check().passes()


class TestRetargeted:
    SETUP = "## {0}\n\n### Setup\n\nAs {0} does it.\n\n"

    def test_swapped_decision_numbers(self, adrs):
        adrs.commit({"adr/0003-jute.md": "# 3. Jute\n\nStatus: Superseded by ADR-0002\n"})
        adrs.move("adr/0001-linen.md", "adr/0002-linen.md").move(
            "adr/0002-wool.md", "adr/0001-wool.md"
        )
        adrs.check().rejects("retargeted-ref src/yarn.py:1", "retargeted-ref src/yarn.py:3")
        for _ in range(2):
            adrs.ok("fix", "--apply")
            assert (
                adrs.read("src/yarn.py")
                == "# Linen, per ADR-0002.\nPLY = 2\n# Two plies, per ADR 1 §4.\n"
            )
            assert adrs.read("adr/0003-jute.md").endswith("ADR-0001\n")
        # Only the files were renamed, so their titles still have the old numbers.
        adrs.check().passes().warns("decision-misnumbered", "decision-misnumbered")

    def test_a_wikilink_that_falls_to_a_namesake(self, repo):
        repo.commit(
            {
                TOML: "[vault]\n",
                "w/tide.md": OPS,
                "raw/in/tide.md": "Scraped.",
                "index.md": "[[tide|t]]",
            }
        )
        repo.move("w/tide.md", "w/tides.md").check().rejects("retargeted-ref index.md:1")
        repo.ok("fix", "--apply")
        assert repo.read("index.md") == "[[tides|t]]"

    def test_a_repeated_heading(self, repo):
        page = self.SETUP.format("Linux") + self.SETUP.format("Mac")
        repo.commit({"d.md": page, "a.md": "[mac](d.md#setup-1)"})
        repo.write({"d.md": page + self.SETUP.format("BSD")}).check().is_clean()
        repo.write({"d.md": self.SETUP.format("BSD") + page}).check().rejects(
            "retargeted-ref a.md:1"
        )
        repo.ok("fix", "--apply")
        assert repo.read("a.md") == "[mac](d.md#setup-2)"

    def test_a_table_of_contents_that_was_generated_anew(self, repo):
        def page(*systems):
            rows = (f"- [Setup](#setup{f'-{n}' * bool(n)})\n" for n in range(len(systems)))
            return "".join(rows) + "\n" + "".join(map(self.SETUP.format, systems))

        repo.commit({"d.md": page("Linux", "Mac")}).write({"d.md": page("BSD", "Linux", "Mac")})
        repo.check().is_clean()

    @pytest.mark.parametrize("kept", ["<a id='install'></a>", "## Install\n\nIn one step."])
    def test_an_anchor_that_is_kept_on_purpose(self, repo, kept):
        repo.commit({"d.md": "## Install\n\nBuild it all.\n", "a.md": "[i](d.md#install)"})
        repo.edit("d.md", "## Install", f"{kept}\n\n## From source").check().is_clean()
        assert repo.ok("fix").out == ""


def test_a_comment_that_names_its_doc_needs_no_default_doc(ops):
    ops.write({"src/a.py": "# docs/ops.md §5, and a bare §9\n# docs/ops.md §9\n"})
    ops.check().rejects("citation-missing src/a.py:2")


class TestFix:
    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("[`ops.md`](ops.md)", "[`../m/run.md`](../m/run.md)"),
            ("[see docs/ops.md][o]\n\n[o]: ops.md", "[see m/run.md][o]\n\n[o]: ../m/run.md"),
            ("[ops.md §5](./ops.md#5-docking)", "[run.md §5](../m/run.md#5-docking)"),
            ("[ops.md]\n\n[ops.md]: ops.md", "[ops.md]\n\n[ops.md]: ../m/run.md"),
            ("[ops](ops.md) [xops.md](ops.md)", "[ops](../m/run.md) [xops.md](../m/run.md)"),
            (
                "# Changelog\n\n- Round 1: [ops.md](ops.md)",
                "# Changelog\n\n- Round 1: [ops.md](../m/run.md)",
            ),
        ],
    )
    def test_link_text_that_is_the_path(self, ops, old, new):
        ops.commit({"docs/y.md": old}).move("docs/ops.md", "m/run.md").ok("fix", "--apply")
        assert ops.read("docs/y.md") == new
        ops.check().is_clean()

    def test_an_old_fault_does_not_stop_it(self, repo):
        repo.commit({TOML: "[vault]\n", "A.md": OPS, "index.md": "[[A]] [[A#Gone]]\n"})
        repo.move("A.md", "B.md").ok("fix", "--apply")
        assert repo.read("index.md") == "[[B]] [[B#Gone]]\n"
        assert repo.check().is_clean().summary["inherited"] == 1

    def test_nor_does_a_new_one_which_is_listed(self, repo):
        repo.commit(LINKED).append("README.md", "[b](a.md#typo)\n").move("a.md", "b.md")
        assert "left: README.md:4:1" in repo.ok("fix", "--apply").err
        assert repo.read("README.md").endswith("[a](b.md)\n[b](b.md#typo)\n")

    def test_overlapping_edits_raise(self):
        with pytest.raises(MnemoError, match="two edits overlap"):
            with_splices_in_own_encoding(b"abcdef", [Splice(0, 3, "x"), Splice(2, 4, "y")], "a.md")

    def test_a_committed_move(self, repo):
        repo.commit(LINKED).switch("-c", "side").move("a.md", "b.md").commit()
        assert (
            "`mnemo fix --apply --base main`" in repo.report("check", "--base", "main").only["hint"]
        )
        assert "--base" in repo.ok("fix").err
        repo.ok("fix", "--apply", "--base", "main")
        repo.commit().report("check", "--base", "main").is_clean()

    def test_a_repair_that_is_not_staged(self, repo):
        repo.commit(LINKED).move("a.md", "b.md").write({"c.md": "[x](gone.md)"}).git("add", "-A")
        repo.ok("fix", "--apply")
        repaired, other = repo.report("check").all
        assert repaired["hint"].endswith("not staged: `git add README.md`")
        assert "not staged" not in other["hint"]


class TestMove:
    def test_a_folder_with_all_that_it_holds(self, ops):
        files = {
            "docs/y.md": "[r](../README.md) [o](ops.md)",
            "README.md": "[d](docs/) [o](docs/ops.md)",
        }
        ops.commit(files | {".gitignore": "*.log\n"}).write({"docs/run.log": "x"})
        assert "3 references in 2 files" in ops.ok("mv", "docs", "site/manual").out
        assert ops.read("site/manual/y.md") == "[r](../../README.md) [o](ops.md)"
        assert ops.read("README.md") == "[d](site/manual/) [o](site/manual/ops.md)"
        assert ops.read("site/manual/run.log") == "x" and ops.git("diff", "--name-only") == ""
        ops.report("check").is_clean()

    @pytest.mark.parametrize(("to", "path"), [("src", "src/ops.md"), ("new/", "new/ops.md")])
    def test_into_a_folder_from_another(self, ops, to, path):
        ops.commit({"a.md": "[o](docs/ops.md)"}).ok("mv", "ops.md", f"../{to}", cwd="docs")
        assert (ops.read("a.md"), ops.read(path)) == (f"[o]({path})", OPS)

    def test_other_edits_stay_unstaged(self, repo):
        repo.commit(LINKED | {"b.md": "[a](a.md)"}).append("README.md", "Mine.\n")
        said = repo.write({"new.md": "[a](a.md)"}).ok("mv", "a.md", "z.md").err
        assert said.count("Not staged") == 2 and repo.read("README.md").endswith("(z.md)\nMine.\n")
        assert repo.git("diff", "--cached", "--name-only").split() == ["b.md", "z.md"]

    @pytest.mark.parametrize(
        ("old", "new", "cause"),
        [
            ("gone.md", "b.md", "does not track"),
            ("docs/ops.md", "src/a.py", "already exists"),
            ("docs", "docs/inner", "into itself"),
            ("docs", "../out", "outside"),
            ("docs", ".git/x", "outside"),
            ("docs/ops.md", "src/a.py/x.md", "a file stands where its folder should be"),
        ],
    )
    def test_bad_arguments_change_nothing(self, ops, old, new, cause):
        assert cause in ops.fails(2, "mv", old, new)

    def test_a_move_that_cannot_be_repaired_is_refused(self, repo):
        repo.commit({TOML: '[vault]\nroot = "v"\n', "v/A.md": OPS, "v/index.md": "[[A]]"})
        assert "broken-link" in repo.fails(1, "mv", "v/A.md", "A.md")
