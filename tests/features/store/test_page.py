"""The rendered page, and merging it and the store."""

import json

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import STORE, TOML, store
from mnemo.core.model.text import normalise
from mnemo.features.store.page import facts
from mnemo.features.store.page.inline import escape
from mnemo.features.store.page.layout import shown
from mnemo.features.store.page.parse import parse_page
from mnemo.features.store.page.render import render_page
from mnemo.features.store.storefile import dump_store
from mnemo.formats.markdown.html import plain_text

PAGE = "docs/GENERATED.md"
AWKWARD = [
    "`",
    "```",
    "\n",
    "\r",
    "#",
    "- ",
    " — ",
    ", §",
    "\\",
    "<br>",
    "&#10;",
    "<!---->",
    "**Intent**:",
    " ",
    "1. ",
    "_",
    "a",
    "\0",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=6).map("".join)
lists = st.lists(texts, max_size=3)


def objects(required, optional):
    return st.lists(
        st.fixed_dictionaries({required: texts}, optional={optional: texts}), max_size=2
    )


sections = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("title", "intent", "superseded_by"), texts),
        **dict.fromkeys(
            (
                "rationale_bullets",
                "inputs_bullets",
                "outputs_bullets",
                "caveats_bullets",
                "impact_scope",
                "former_ids",
            ),
            lists,
        ),
        "decision_status": st.sampled_from(["active", "removed"]),
        "alternatives_rejected": objects("alternative", "reason"),
        "examples": objects("code", "language"),
        "implementations": objects("file", "symbol"),
    },
)
entries = st.fixed_dictionaries(
    {},
    optional={
        "decision_summary": texts,
        **dict.fromkeys(
            ("changes_bullets", "verification_bullets", "impact_refs", "carry_forward_bullets"),
            lists,
        ),
    },
)
stores = st.fixed_dictionaries(
    {
        "sections": st.dictionaries(texts, sections, max_size=3),
        "changelog_entries": st.dictionaries(texts, entries, max_size=3),
    }
)


@given(stores)
def test_round_trip(data):
    assert parse_page(normalise(render_page(data).encode()).decode()) == shown(data)


@given(stores)
def test_the_store_is_written_as_json_would_be(data):
    ordered = {table: dict(sorted(records.items())) for table, records in data.items()}
    assert dump_store(data) == json.dumps(ordered, indent=2, ensure_ascii=False) + "\n"


@pytest.mark.parametrize(
    "text", ["# <b>hot</b> *a* _b_ [c](d) &amp; \\", "1. a_b | ~c~ $d$", "- > x", "12) a"]
)
def test_text_renders_as_itself(text):
    assert plain_text(pyromark.html(f"- {escape(text)}").encode()).strip() == text


def test_it_reads_well():
    data = json.loads(
        store(
            {"a": {"title": "Reed", "intent": "Use `a_b<T>` in snake_case."}},
            {"Round 10": {}, "Round 9": {}},
        )
    )
    assert render_page(data).endswith(
        "## Sections\n\n### §a — Reed\n\n**Intent**: Use `a_b<T>` in snake_case.\n\n## Changelog\n\n### Round 9\n\n### Round 10\n"
    )


def test_a_lossy_renderer_is_caught(code, monkeypatch):
    code.ok("generate-docs")
    monkeypatch.setattr(
        facts, "render_shown", lambda tables: render_page(tables).replace("steel", "iron")
    )
    assert f"round-trip {STORE}:12" in code.report("validate-workspace", "--no-cache").listed(
        "reject"
    )


def test_generate_and_verify(code, tmp_path):
    assert "missing" in code.fails(1, "verify-generated")
    code.ok("generate-docs")
    code.edit(PAGE, "\n", "\r\n").ok("verify-generated")
    code.edit(PAGE, "steel", "iron").check().rejects(f"generated-stale {PAGE}:17")
    assert f"{PAGE}:17" in code.fails(1, "verify-generated")
    code.ok("generate-docs", "--output", tmp_path / "copy.md")
    code.ok("verify-generated", "--output", tmp_path / "copy.md")
    assert "not rendered" in code.fails(1, "generate-docs", "--output", "SPEC.md")


def test_someone_else_s_file_is_not_overwritten(docs):
    assert "not rendered" in docs.write({PAGE: "# Mine\n"}).fails(
        1, "add-section", "--section", "a", "--title", "A"
    )


def test_a_page_from_rust_mnemosyne(code):
    page = "# GENERATED.md — view\n\n## Sections\n\n### §reed (x)\n\n## Changelog (atomic ledger)\n\n### Round 7 — Use a steel reed\n\n\n"
    code.write({PAGE: page}).check().is_clean()
    for old, new in (("steel", "iron"), ("§reed", "§comb")):
        code.write({PAGE: page.replace(old, new)}).check().rejects("generated-stale")


class TestMergeDriver:
    def merge(self, repo, ours, theirs):
        repo.ok("generate-docs")
        repo.ok("install-hooks")
        repo.commit().switch("-c", "side").ok(*theirs)
        repo.commit().switch("main").ok(*ours)
        return repo.commit().process("git", "merge", "side")

    def append(self, number, text="Decide"):
        return "append-changelog-entry", "--entry-id", f"Round {number}", "--decision", text

    def test_records_merge(self, code):
        assert self.merge(code, self.append(10), self.append(9)).status == 0
        assert list(json.loads(code.read(STORE))["changelog_entries"]) == [
            "Round 10",
            "Round 7",
            "Round 9",
        ]
        code.ok("verify-generated")

    def test_one_id_with_two_contents_is_marked(self, code):
        assert self.merge(code, self.append(8, "Mine"), self.append(8, "Yours")).status == 1
        for path in (STORE, PAGE):
            marked = code.read(path).partition("<<<<<<< ours")[2].partition(">>>>>>> theirs")[0]
            assert "Mine" in marked and "Yours" in marked and "steel" not in marked

    def test_a_deletion_against_an_edit_is_marked(self, code):
        edit = ("set-section-intent", "--section", "reed", "--intent", "Keep")
        assert (
            self.merge(code, edit, ("remove-section", "--section", "reed", "--reason", "x")).status
            == 1
        )
        assert "<<<<<<<" in code.read(STORE)

    def test_without_mnemo_git_merges_the_text(self, code, monkeypatch):
        monkeypatch.setattr("sys.executable", "/gone/python")
        assert self.merge(code, self.append(8), self.append(9)).status == 1
        assert "<<<<<<<" in code.read(STORE) and "Round 9" in code.read(STORE)


def test_the_page_is_no_ledger_in_the_change_that_creates_it(repo):
    repo.commit({"mnemosyne.toml": "", "LOG.md": "## Changelog\n\n- Round 5: dye\n"})
    repo.ok("append-changelog-entry", "--entry-id", "Round 2", "--decision", "Oil")
    repo.check().warns(f"ledger-order {STORE}")


@pytest.mark.parametrize(
    "command",
    [
        "add-cross-ref --from loom --to loom",
        "add-section --title Reed",
        "set-section-decision-status --section loom --status removed",
    ],
)
def test_the_page_is_not_edited_as_a_doc(repo, command):
    repo.commit({TOML: "[workspace]\n", STORE: store({"loom": {"title": "Loom"}})})
    repo.ok("generate-docs")
    said = repo.commit().fails(1, *command.split(), "--doc", PAGE)
    assert "rendered from the store" in said and "set-section-impact-scope" in said


def test_a_doc_may_refer_to_the_page(repo):
    repo.write({TOML: '[workspace]\ndocs = ["a.md"]\n', "a.md": "# A\n\n## 1. Reed\n"})
    repo.commit({STORE: store({"loom": {"title": "Loom"}})}).ok("generate-docs")
    repo.commit().ok("add-cross-ref", "--doc", "a.md", "--from", "1", "--to", PAGE)
    assert f"]({PAGE})" in repo.read("a.md")
