"""A wiki's log: what is frozen in it, and how `vault log` adds to it."""

import re
from datetime import date

import pytest

from vaults import config

WIKI = config(extra='logs = ["log.md"]\n')
TODAY = date.today().isoformat()


def logged(repo, log, text="Slip"):
    repo.commit(WIKI | {"log.md": log}).ok("vault", "log", "lint", text, "--apply")
    assert "already" in repo.ok("vault", "log", "lint", text, "--apply").out
    repo.check().passes()
    return re.sub(r"[0-9]{2}:[0-9]{2}", "TIME", repo.read("log.md").replace(TODAY, "TODAY"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## [2026-05-01] ingest | Glaze\n\n- Added.\n", "\n## [TODAY] lint | Slip\n"),
        ("### 2026-05-01 — [ingest] Glaze\n", "\n### TODAY — [lint] Slip\n"),
        ("## 2026-05-01 — First bulk ingest\n", "\n## TODAY — lint: Slip\n"),
        ("2026-05-01 | ingest | Glaze | pages: glaze\n", "\nTODAY | lint | Slip\n"),
        ("- **2026-05-01** `ingest` Glaze\n", "- **TODAY** `lint` Slip\n"),
        ("- **2026-05-01 ingest: Glaze**\n", "- **TODAY lint: Slip**\n"),
        (
            "| Day | By | What | Action |\n|-|-|-|-|\n| 2026-05-01 | Al | Glaze | a |\n",
            "| TODAY |  | Slip | lint |\n",
        ),
        ("| Day | N | What |\n|-|-|-|\n| 2026-05-01 | 1 | Ash |\n", "| TODAY |  | lint: Slip |\n"),
        ("## 2026-05-01\n\n### a | A\n\n- Pages: 2\n", "\n## TODAY\n\n### lint | Slip\n"),
        ("## 2026-05-01 a | A\n\n## Pages\n\n- a\n", "\n## TODAY lint | Slip\n"),
        ("## [[2026-05-01]] a | A\n", "\n## [[TODAY]] lint | Slip\n"),
        (
            "## [2026-05-01]\n\n- **ingest (2):** a, b\n- More.\n",
            "\n## [TODAY]\n\n- **lint:** Slip\n",
        ),
        ("## 2026-05-01\n\n### ingest | Glaze\n", "\n## TODAY\n\n### lint | Slip\n"),
        ("## 2026-04-01 a | A\n## 2026-05-01 b | B\n", "## TODAY lint | Slip\n"),
        ("## 2026-04-01 a | A\n\n---\n\n## 2026-05-01 b | B\n", "\n---\n\n## TODAY lint | Slip\n"),
        ("## [2026-05-01 10:13 UTC] a | A\n", "\n## [TODAY TIME UTC] lint | Slip\n"),
        ("# 2026-04-01\n## 2026-04-01 a | A\n## 2026-05-01 b | B\n", "## TODAY lint | Slip\n"),
        ("Nothing yet.\n", "\n## [TODAY] lint | Slip\n"),
    ],
)
def test_a_new_entry_has_the_form_of_the_last(repo, old, new):
    expected = re.sub(r"[0-9]{2}:[0-9]{2}", "TIME", old + new)
    assert logged(repo, f"# Log\n\n{old}") == f"# Log\n\n{expected}"


def test_the_time_and_the_date_s_form_are_kept(repo):
    today = f"{date.today():%Y/%m/%d}"
    assert logged(repo, "- [2026/05/01 09:30] a | A\n").endswith(f"- [{today} TIME] lint | Slip\n")


def test_a_log_with_the_newest_first_grows_at_the_top(repo):
    old = "## 2026-05-02 b | B\n\n## 2026-05-01 a | A\n"
    assert logged(repo, f"# Log\n\n{old}") == f"# Log\n\n## TODAY lint | Slip\n\n{old}"


@pytest.mark.parametrize(
    ("above", "new", "below"),
    [
        ("", "- TODAY TIME lint: Slip\n", "- 2026-05-02 15:00 b: B\n- 2026-05-02 09:00 a: A\n"),
        ("Newest first.\n\n", "## TODAY lint | Slip\n\n", "## 2026-05-02 b | B\n"),
        ("## 2026-05-02 b | B\n", "\n## TODAY lint | Slip\n", "\n---\n*Kept by an agent.*\n"),
        ("## 2026-05-02 b | B\n", "\n## TODAY lint | Slip\n", "\n<!-- Add above. -->\n"),
        ("- 2026-05-02 b: B\n", "- TODAY lint: Slip\n", "\n## Due\n\n- 2099-03-01: review\n"),
    ],
)
def test_an_entry_goes_beside_the_newest(repo, above, new, below):
    expected = re.sub(r"[0-9]{2}:[0-9]{2}", "TIME", above + new + below)
    assert logged(repo, above + below) == expected


def test_a_new_month_gets_its_heading(repo):
    old = "## May 2026\n\n- 2026-05-02 b: B\n"
    assert logged(repo, old) == f"{old}\n## {date.today():%B %Y}\n\n- TODAY lint: Slip\n"


def test_a_log_of_an_unknown_form_is_not_added_to(repo):
    repo.commit(WIKI | {"log.md": "## Ingest: Kiln (2026-05-02)\n"})
    assert "form is not known" in repo.fails(2, "vault", "log", "a", "b", "--apply")


def test_a_log_may_tell_of_a_missing_page(repo):
    assert "warn" in repo.commit(WIKI).ok("vault", "log", "lint", "No [[Gone]]", "--apply").out
    repo.check().passes()


def test_today_s_block_gets_another_line(repo):
    assert logged(repo, f"## [{TODAY}]\n\n- **ingest:** a\n") == (
        "## [TODAY]\n\n- **ingest:** a\n- **lint:** Slip\n"
    )


def test_text_stays_one_line_of_text(repo):
    assert logged(repo, "- 2026-05-01 a: A\n", "x\n## y <!-- z").endswith("lint: x ## y \\<!-- z\n")


def test_a_missing_log_is_created_only_with_apply(repo):
    assert "+## [" in repo.commit(WIKI).ok("vault", "log", "init", "Set", "up").out
    assert not (repo.root / "log.md").exists()
    repo.ok("vault", "log", "init", "Set", "up", "--apply")
    assert repo.read("log.md") == f"# Log\n\n## [{TODAY}] init | Set up\n"


def test_bad_input_is_named(repo):
    assert "has no log" in repo.commit(config()).fails(2, "vault", "log", "a", "b")
    repo.commit(config(extra='logs = ["logs/*.md"]\n') | {"logs/a.md": "", "logs/b.md": ""})
    assert "`operation`" in repo.fails(2, "vault", "log", "a | b", "c")
    assert "`text`" in repo.fails(2, "vault", "log", "a", " ")
    assert "several logs" in repo.fails(2, "vault", "log", "a", "b")
    assert "`file`" in repo.fails(2, "vault", "log", "a", "b", "--file", "c.md")
    assert "logs/b.md" in repo.ok("vault", "log", "a", "b", "--file", "logs/b.md").out


@pytest.mark.parametrize(
    "form", ["{} | ingest | {}\n\n", "[{}] ingest {}\n", "| {} | {} |\n", "{} 09:30 {}\n"]
)
def test_dated_lines_are_frozen(repo, form):
    header = "| Day | What |\n|-|-|\n" if form.startswith("|") else ""
    log = (
        f"# Log\n\n{header}" + form.format("2026-04-01", "Glaze") + form.format("2026-04-02", "Ash")
    )
    repo.commit(WIKI | {"log.md": log})
    repo.write({"log.md": log + form.format("2026-04-02", "Clay")}).check().passes()
    repo.write({"log.md": log.replace("Glaze", "Nothing")}).check().rejects("frozen-ledger")


@pytest.mark.parametrize(
    ("day", "line", "passes"),
    [
        (TODAY, "- **ingest (2):** glaze, ash", True),
        (TODAY, "- **ingest (1):** not glaze", False),
        (TODAY, "- **ingest (9):** glaze", False),
        ("2026-04-01", "- **ingest (2):** glaze, ash", False),
    ],
)
def test_only_today_s_lines_may_get_longer(repo, day, line, passes):
    repo.commit(WIKI | {"log.md": f"## [{day}]\n\n- **ingest (1):** glaze\n"})
    verdict = repo.write({"log.md": f"## [{day}]\n\n{line}\n"}).check()
    verdict.passes() if passes else verdict.rejects("frozen-ledger")


def test_a_line_that_grew_on_its_day_passes_a_later_check(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2026-04-01T12:00:00Z")
        repo.commit(WIKI | {"log.md": "## [2026-04-01]\n\n- new: a\n"})
    repo.commit({"log.md": "## [2026-04-01]\n\n- new: a, b\n"}).ok("audit-history", "HEAD~1..HEAD")


def test_a_log_in_which_nothing_is_frozen_says_so(repo):
    repo.commit(WIKI | {"log.md": "# Log\n\n## Ingest of 2026-04-01\n"})
    result = repo.ok("validate-workspace")
    assert "nothing in this log is frozen" in result.out + result.err
