"""A wiki's parts as `init` finds them, its waiting sources, and the graph's signals."""

import json
import tomllib

import pytest

from harness import TOML
from vaults import config, front

WIKI = config(extra='index = "index.md"\nsources = ["raw"]\nlogs = ["log.md"]\n')
PAGES = {
    "index.md": "- [Glaze](glaze.md)\n",
    "log.md": "2026-05-01 | init | Start\n",
    "glaze.md": "x",
}


def graph(repo, *options):
    return json.loads(repo.ok("graph", *options).out)


def waiting(repo):
    return json.loads(repo.ok("vault", "status", "--json").out)["sources"]


def in_folder(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("obsidian", [{}, {"wiki/.obsidian/app.json": "{}"}])
def test_init_finds_sources_beside_the_wiki_and_leaves_them_unchecked(repo, obsidian):
    source = "# A\n\n## 1. One\n\n## 2. Two\n"
    raw = {"raw/a.md": source, "raw/b.md": "See §1 and §2.\n"}
    repo.commit(in_folder("wiki", PAGES) | obsidian | raw).ok("init")
    written = tomllib.loads(repo.read(TOML))
    assert "default_doc" not in written["workspace"]
    assert written["vault"] == {
        "root": "wiki",
        "preset": "obsidian",
        "index": "index.md",
        "sources": ["../raw"],
        "freeze_raw": True,
        "logs": ["log.md"],
    }
    repo.commit().write({"raw/c.md": "[Firing](/title/Firing) [a](gone.md)"}).check().passes()
    repo.write({"raw/a.md": "Tidied."}).check().rejects("raw-changed")


def test_init_finds_a_wiki_s_parts_in_folders_of_any_name(repo):
    page = front(a="2-parsed/a.md", b="2-parsed/b.md", c="2-parsed/c.md") + "[[ash]] §1 §2\n"
    files = in_folder("0-home", PAGES) | {".obsidian/app.json": "{}", "3-notes/a.md": page}
    files |= {"2-parsed/a.md": "x", "1_sources/b.md": "x", "3-notes/ash.md": "## 1. A\n## 2. B\n"}
    repo.commit(files | {"4-source-notes/a.md": "[[ash]]"}).ok("init")
    written = tomllib.loads(repo.read(TOML))
    vault = written["vault"]
    assert (vault["index"], vault["logs"]) == ("0-home/index.md", ["0-home/log.md"])
    assert vault["sources"] == ["1_sources", "2-parsed"] and "freeze_raw" not in vault
    assert "default_doc" not in written["workspace"]


def test_only_the_folders_that_the_index_shows_give_signals(repo):
    pages = {f"kb/{kind}/{kind}{n}.md": "x" for kind in "ab" for n in range(10)}
    index = "".join(f"- [[{path}]]\n" for path in (*pages, "SCHEMA.md"))
    others = dict.fromkeys(("SCHEMA.md", "kb/overview.md", "out/draft.md"), "[[a1]] [[Gone]]")
    data = graph(repo.commit(WIKI | pages | others | {"index.md": index}))
    assert set(data["orphans"]) == pages.keys() - {"kb/a/a1.md"}
    assert data["signals"]["wanted"] == []


def test_a_new_summary_s_link_keeps_a_page_fresh(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_DATE", "2020-01-02T12:00:00Z")
        repo.commit(WIKI | PAGES | {"ash.md": "x"})
    repo.commit({"sources/s-2026-05-04.md": "[[ash]]", "lint-2026-05-04.md": "[[glaze]]"})
    assert [note["path"] for note in graph(repo)["signals"]["stale_notes"]] == ["glaze.md"]


def test_init_finds_a_log_and_sources_beside_the_wiki_s_folder(repo):
    files = {"wiki/index.md": PAGES["index.md"], "log.md": PAGES["log.md"], "sources/a.md": "x"}
    summaries = {f"summaries/{name}.md": "x" for name in "abc"}
    page = front(**{name[-4]: name for name in summaries})
    repo.commit(files | summaries | {"wiki/glaze.md": page}).ok("init")
    vault = tomllib.loads(repo.read(TOML))["vault"]
    assert (vault["root"], vault["index"], vault["sources"]) == (".", "wiki/index.md", ["sources"])


def test_a_doc_outside_the_vault_may_name_a_source(repo):
    files = {"wiki/a.md": "x", "raw/a.md": "x", "triage/t.md": "Passed over raw/a.md."}
    assert waiting(repo.commit(config(extra='root = "wiki"\nsources = ["../raw"]') | files)) == []


def test_init_takes_a_short_home_page_for_no_index(repo):
    notes = {f"{name}.md": "[[a]]" for name in "abcd"}
    repo.commit(notes | {"index.md": "- [[a]]\n"}).ok("init")
    assert "index" not in tomllib.loads(repo.read(TOML))["vault"]


def test_sources_may_not_leave_the_repository(repo):
    assert "outside" in repo.write(config(extra='sources = ["../raw"]')).fails(2, "graph")


CLIP = front(source="https://example.org/gas/") + "Gas.\n"


@pytest.mark.parametrize(
    "naming",
    [
        {"p.md": front(sources=["gas-kiln"])},
        {"p.md": front(source_file="raw/web/Gas Kiln.md")},
        {"p.md": front(url="https://example.org/gas")},
        {"p.md": "From [[Gas Kiln]]."},
        {"p.md": "From [it](raw/web/Gas%20Kiln.md)."},
        {"p.md": "(source: Gas Kiln.md)"},
        {"p.md": front(sources=["raw/web/"])},
        {"sources/web/s.md": "**Source:** <https://example.org/gas>"},
        {"paper-gas-kiln.md": front(type="source-summary")},
        {"sources/gas-kiln.md": "A summary."},
        {"p.md": front(type="source", title="Gas kiln!")},
        {"log.md": "## [2026-05-01] ingest | Gas kiln\n"},
    ],
)
def test_a_source_waits_until_a_page_names_it(repo, naming):
    repo.commit(WIKI | PAGES | {"raw/web/Gas Kiln.md": CLIP, "raw/web/Gas Kiln.pdf": b"\0"})
    assert waiting(repo) == ["raw/web/Gas Kiln.md", "raw/web/Gas Kiln.pdf"]
    assert waiting(repo.write(naming)) == []


@pytest.mark.parametrize(
    "text",
    [
        front(tags=["glaze"]) + "A glaze.",
        "[[glaze]] and [it](glaze.md), in `raw/` and `raw/web/`.",
        "From raw/ash-glaze.md, raw/web/b.md and old/glaze.md.",
        front(sources=["old/glaze.md"]),
    ],
)
def test_a_like_word_names_no_source(repo, text):
    files = {"raw/glaze.md": "x", "raw/web/a.md": "x", "p.md": text}
    assert waiting(repo.commit(WIKI | PAGES | files)) == ["raw/glaze.md", "raw/web/a.md"]


def test_a_source_that_came_with_a_summary_is_compiled(repo):
    repo.commit(WIKI | PAGES | {"raw/first.md": "x", "sources/old.md": "x"})
    repo.commit({"raw/ldm.md": "x", "sources/latent-diffusion.md": "x"})
    repo.commit({"raw/b.md": "x", "raw/c.md": "x", "sources/one-of-two.md": "x"})
    repo.commit({"raw/d.md": "x", "sources/s.md": front(sources=["first.md"])})
    assert waiting(repo) == ["raw/b.md", "raw/c.md", "raw/d.md"]


def test_a_large_folder_may_be_named_as_a_whole(repo):
    repo.commit(WIKI | {".gitignore": "raw/"}).write(
        {f"raw/issues/{n}.md": "" for n in range(1000)}
    )
    assert len(waiting(repo)) == 1000
    assert waiting(repo.write({"p.md": "From `raw/issues/`."})) == []


def test_a_page_that_a_broken_link_means_is_no_orphan(repo):
    files = {"gas-kiln.md": "[[concept:Wet Clay]]", "slip.md": "# Wet clay\n[[Gas Kiln]]"}
    assert graph(repo.commit(WIKI | PAGES | files))["orphans"] == ["glaze.md"]


def test_a_source_is_named_in_plain_punctuation_and_its_copy_is_done_too(repo):
    raw = dict.fromkeys(("On “Ash” – A.md", "On “Ash” – A (1).md", "B 1.md"), "x")
    assert waiting(repo.commit(WIKI | in_folder("raw", raw) | {"p.md": 'On "Ash" - A.md'})) == [
        "raw/B 1.md"
    ]


def test_a_path_in_front_matter_is_as_good_as_a_link(repo):
    files = {
        "ash.md": front(see=["wiki/slip.md"]),
        "slip.md": front(related=["ash"], tags=["glaze"]),
    }
    assert graph(repo.commit(WIKI | PAGES | files))["orphans"] == ["glaze.md"]


def test_a_deleted_or_nearly_named_page_is_not_wanted(repo):
    repo.commit(WIKI | dict.fromkeys(("old.md", "linux-device-driver.md", "builds-itself.md"), "x"))
    names = ("old", "device-driver", "builds-its-self", "my-builds-itself", "run_2026_04_23", "Ash")
    repo.commit({"old.md": None, "a.md": " ".join(f"[[{name}]]" for name in names)})
    assert [wanted["page"] for wanted in graph(repo)["signals"]["wanted"]] == ["Ash"]


def test_a_log_names_a_source_by_its_number(repo):
    files = {"raw/2605.10938.txt": "x", "log.md": "2026-05-01 Read arXiv 2605.10938 today"}
    assert waiting(repo.commit(WIKI | files)) == []


def test_ignored_sources_wait_but_not_their_images(repo):
    raw = dict.fromkeys(("a.png", "assets/b.png", "README.md", ".DS_Store"), "x")
    repo.commit(WIKI | PAGES | {".gitignore": "raw/\n"}).write(in_folder("raw", raw))
    data = graph(repo)
    assert waiting(repo) == data["signals"]["waiting_sources"] == ["raw/a.png"]
    assert data["next_action"] == "compile"


def test_orphans_are_the_pages_that_only_the_index_and_the_log_reach(repo):
    files = {"log.md": "2026-05-01 [[glaze]]", "raw/a.md": "x", "meta/lint-2026-05-04.md": "x"}
    files |= {"Archive/old.md": "x", "skills/a/SKILL.md": "x", "sources/b.md": "x"}
    repo.commit(WIKI | PAGES | files | {"glaze.md": front(sources=["b.md"])})
    assert graph(repo)["orphans"] == ["glaze.md"]
    findings = json.loads(repo.ok("validate-workspace", "--format", "json").out)["findings"]
    assert [finding["path"] for finding in findings] == ["sources/b.md"]


def test_a_doc_that_a_page_lists_as_its_source_is_no_orphan(repo):
    files = {"wiki/index.md": front(sources=["a.md"]), "raw/a.md": "x", "raw/b.md": "x"}
    assert graph(repo.commit(config(extra='root = "wiki"') | files))["orphans"] == ["raw/b.md"]


def test_age_runs_to_the_last_commit_and_records_never_go_stale(repo, monkeypatch):
    files = dict.fromkeys(("sources/a.md", "raw/a.md", "r-2020-01-01.md"), "x")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-01-02T12:00:00Z")
    assert graph(repo.commit(WIKI | PAGES | files))["signals"]["stale_notes"] == []
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2020-06-02T12:00:00Z")
    repo.commit({"slip.md": "x", "index.md": "[[glaze]]"})
    assert [note["path"] for note in graph(repo)["signals"]["stale_notes"]] == ["glaze.md"]


def test_wanted_pages_are_ranked_by_the_pages_that_link_to_them(repo):
    files = {"a.md": "[[Ash]] [[Gas Kiln]] [[Gas Kiln]]", "t/b.md": "[it](../gas-kiln.md)"}
    files |= {"sources/c-2026-05-04.md": "[[gas kiln]]", "index.md": "[[Ash]]"}
    data = graph(repo.commit(WIKI | PAGES | files | {"lint-2026-05-04.md": "[[Ash]]"}))
    linkers = ["a.md", "sources/c-2026-05-04.md", "t/b.md"]
    assert data["signals"]["wanted"] == [
        {"page": "Gas Kiln", "count": 3, "linked_from": linkers},
        {"page": "Ash", "count": 1, "linked_from": ["a.md"]},
    ]
    assert data["next_action"] == "challenge" and data["proposals"][0]["paths"] == linkers
    assert graph(repo, "--topic", "t")["signals"]["wanted"][0]["count"] == 1


def test_a_link_that_needs_no_new_page_wants_none(repo):
    names = ("Wet Slip", "Engobe", "Liquid clay", "a.png", "raw/b", "2026-05-04 call", "private")
    names += ("wet", "Wet slip recipes", "book#page=3", "paper", "concept:Ash", "...", "AGENTS.md")
    files = {
        "p.md": front(sources=["paper.pdf"], author="[[Ann]]") + "[Log in](/login)",
        "wet-slip.md": front(title="Liquid clay", aliases=["Engobe"]),
        ".gitignore": "private*",
    }
    repo.commit(WIKI | PAGES | files | {"a.md": " ".join(f"[[{name}]]" for name in names)})
    assert graph(repo.write({"private.md": "x"}))["signals"]["wanted"] == []


def test_a_wiki_s_folders_are_not_thin(repo):
    files = {f"concepts/{n}.md": "x" for n in range(8)} | {"people/a.md": "x"}
    assert graph(repo.commit(WIKI | files))["signals"]["thin_folders"] == []


def test_a_callout_in_a_dated_page_counts(repo):
    repo.commit(WIKI | {"s-2026-05-04.md": "> [!contradiction] Which fuel?"})
    assert graph(repo)["next_action"] == "reconcile"


def test_init_finds_an_index_whose_rows_have_no_bullet(repo):
    repo.commit(PAGES | {"index.md": "[[glaze]] — Glass.\n", "raw/a.md": "A"}).ok("init")
    assert tomllib.loads(repo.read(TOML))["vault"]["index"] == "index.md"


def test_a_wiki_with_no_index_has_no_thin_folders_and_counts_near_links(repo):
    pages = {f"concepts/c{n}.md": f"[[en/c{(n + 1) % 8}]]" for n in range(8)}
    others = {"people/ann.md": "[[c0]]", ".claude/skills/lint/steps.md": "Lint."}
    repo.commit(config(extra='sources = ["raw"]\nlogs = ["log.md"]\n') | pages | others)
    found = graph(repo)
    assert found["signals"]["thin_folders"] == []
    assert found["orphans"] == ["people/ann.md"]


def test_a_source_is_done_if_archived_or_if_a_cited_url_ends_in_its_name(repo):
    urls = "sources: [https://example.org/a/gas-kilns/, https://example.org/clay]"
    raw = dict.fromkeys(("raw/archive/old.md", "raw/Gas kilns.md", "raw/clay.md"), "Text.")
    repo.commit(WIKI | PAGES | raw | {"glaze.md": f"---\n{urls}\n---\nGlass.\n"})
    assert waiting(repo) == ["raw/clay.md"]


def test_a_dead_symbolic_link_is_no_source(repo):
    repo.commit(WIKI | PAGES | {"raw/a.md": "A"})
    (repo.root / "raw/papers").symlink_to("missing")
    assert waiting(repo) == ["raw/a.md"]


def test_a_link_to_a_folder_wants_no_page(repo):
    repo.commit(WIKI | PAGES | {"glaze.md": "[[theses]] [[kiln]]", "theses/a.md": "A"})
    assert [signal["page"] for signal in graph(repo)["signals"]["wanted"]] == ["kiln"]


def test_init_prefers_a_wiki_to_a_larger_folder_of_linked_notes(repo):
    def ring(name, count):
        return {f"{name}{n}.md": f"[[{name}{(n + 1) % count}]]" for n in range(count)}

    wiki = in_folder("wiki", PAGES | ring("page", 60))
    repo.commit(wiki | in_folder("site", ring("copy", 90)) | {"raw/a.md": "A"}).ok("init")
    assert tomllib.loads(repo.read(TOML))["vault"]["root"] == "wiki"
