"""Whatever resolved before a change resolves after it, or is reported and repaired."""

import json

import pytest

from harness import CODE, TOML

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
            "See ops.md §Docking.",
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
