"""The tab "Decisions and code"."""

from playwright.sync_api import expect

from harness import CODE, TOML

SERIES = '[[series]]\nprefix = "REQ"\npaths = ["reqs/"]\n'
REQUIREMENTS = """\
# Requirements

## REQ-001: 3 tries at most

Status: superseded by REQ-002

## REQ-002 Lock out

- **REQ-003**: -1 means `**never`
"""


def test_the_ids_of_a_series_are_listed_with_what_cites_them(repo, opened, tab):
    files = {
        TOML: SERIES + CODE,
        "reqs/all.md": REQUIREMENTS,
        "reqs/REQ-004-audit.md": "# REQ-004: Audit\n",
        "reqs/index.md": "| Id | Owner |\n|---|---|\n| REQ-002 | Ann |\n| REQ-005 | Bo |\n",
        "src/login.py": "# Per REQ-2.\n",
        "docs/guide.md": "We meet REQ-002.\n",
    }
    opened(repo.commit(files))
    rows = tab("matrix")
    expect(rows.locator("summary b")).to_have_text([f"REQ-00{n}" for n in (4, 1, 2, 3, 5)])
    titles = ["Audit", "3 tries at most", "Lock out", "-1 means **never", "Bo"]
    expect(rows.locator(".title")).to_have_text(titles)
    expect(rows.locator(".status")).to_have_text("superseded by REQ-002")
    expect(rows.locator("details", has_text="Lock out").locator("li")).to_have_text(
        ["reqs/all.md defines it", "src/login.py cites it", "docs/guide.md cites it"]
    )
    panel = tab("graph").locator("aside")
    panel.locator("input").fill("REQ-3")
    panel.locator("input").press("Enter")
    expect(panel.locator("h2").first).to_have_text("reqs/all.md")


def test_docs_that_cite_or_link_a_decision_are_listed(adrs, opened, tab):
    docs = {
        "docs/cites.md": "See ADR-1.\n",
        "docs/links.md": "[why](../adr/0001-linen.md#status)\n",
    }
    opened(adrs.commit(docs | {"adr/0003-ply.md": "# 2 plies\n"}))
    rows = tab("matrix")
    linen = rows.locator("details", has_text="Use linen")
    expect(linen.locator("li")).to_have_text(
        [
            "adr/0001-linen.md defines it",
            "src/yarn.py cites it",
            "docs/cites.md cites it",
            "docs/links.md cites it",
        ]
    )
    expect(linen.locator("summary")).to_contain_text("1 source file · 2 docs")
    expect(rows.locator(".title")).to_have_text(["Use linen", "Use wool", "2 plies"])
    rows.locator("input").fill("links.md")
    expect(rows.locator("summary b")).to_have_text(["ADR-0001"])


def test_docs_that_cite_a_section_are_listed(code, opened, tab):
    opened(code.commit({"src/wash.rs": "// §3\n", "src/beat.rs": "// §2\n"}))
    rows = tab("matrix")
    expect(rows.locator("details", has_text="§3")).to_contain_text("docs/guide.md cites it")
    expect(rows.locator("details", has_text="§2")).not_to_contain_text("docs/guide.md")
