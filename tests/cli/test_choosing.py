"""Choosing findings by rule and path, and the short formats."""

import json

import pytest

from harness import CONFIG, GUIDE, SELVEDGE, TOML
from mnemo.frontend.rendering import sarif


@pytest.fixture
def broken(docs):
    docs.append("docs/guide.md", "\n[a](a.md) [b](b.md)\n").append("SPEC.md", "\n[c](#c)\n")
    docs.git("add", "-A")
    return docs


@pytest.mark.parametrize("command", [["check"], ["validate-workspace"], ["validate", "SPEC.md"]])
def test_a_rule_is_chosen(broken, command):
    broken.report(*command, "--rule", "broken-anchor").rejects("broken-anchor SPEC.md")
    assert (
        "leaves out" in broken.report(*command, "--rule", "orphan-ref,secret").passes().notices[0]
    )
    assert "did you mean `broken-link`" in broken.fails(2, *command, "--rule", "broken-lnk")


def test_paths_are_chosen_from_the_current_folder(broken):
    broken.report("check", "SPEC.md").rejects("broken-anchor")
    broken.report("check", ".", cwd="docs").rejects("broken-link", "broken-link")
    broken.report("check", broken.root / "LOG.md").passes()


def test_a_path_takes_in_what_it_broke_elsewhere(docs):
    docs.commit({"docs/guide.md": GUIDE + "\n[a](a.md#top)\n", "docs/a.md": "# Top\n"})
    for text in ("# Other\n", None):
        docs.write({"docs/a.md": text}).git("add", "-A")
        assert docs.report("check", "docs/a.md").status == 1


def test_a_mistyped_or_unstaged_path_does_not_pass(docs):
    assert "not in the tree" in docs.fails(2, "check", "SPEK.md")
    assert "git add" in docs.write({"docs/new.md": "# New\n"}).fails(2, "check", "docs/new.md")


def test_statistics(broken):
    assert broken.mnemo("check", "--statistics").out.splitlines()[:2] == [
        "2  broken-link    reject",
        "1  broken-anchor  reject",
    ]
    data = json.loads(broken.mnemo("check", "--statistics", "--format", "json").out)
    assert data["statistics"][0] == {"rule": "broken-link", "severity": "reject", "count": 2}
    assert (
        "text or JSON" in broken.process("mnemo", "check", "--statistics", "--format", "sarif").err
    )


def test_concise(broken):
    *findings, verdict = broken.mnemo("check", "--format", "concise").out.splitlines()
    assert findings[1] == "docs/guide.md:7:1: reject[broken-link] `docs/a.md` does not exist"
    assert len(findings) == 3 and verdict.startswith("Rejected")


def test_gitlab_paths_count_from_the_repository_and_the_report_may_be_replaced(repo):
    repo.commit({f"sub/{TOML}": "", "sub/a.md": "[a](b.md)\n[a](b.md)\n", "sub/q.json": "[]\n"})
    for _run in range(2):
        repo.mnemo("validate-workspace", "--format", "gitlab", "--output", "q.json", cwd="sub")
        first, second = json.loads(repo.read("sub/q.json"))
    assert repo.mnemo("validate-workspace", "--output", "q.json", cwd="sub").status == 1
    assert first["fingerprint"] != second["fingerprint"]
    assert (second["check_name"], second["severity"]) == ("broken-link", "major")
    assert second["location"] == {"path": "sub/a.md", "lines": {"begin": 2}}


def test_sarif_keeps_the_gravest_when_there_are_too_many(broken, monkeypatch):
    monkeypatch.setattr(sarif, "_MAX_RESULTS", 2)
    broken.commit({TOML: CONFIG + '[rules]\nbroken-anchor = "warn"\n'})
    (run,) = json.loads(broken.mnemo("validate-workspace", "--format", "sarif").out)["runs"]
    assert [result["level"] for result in run["results"]] == ["error", "error"]
    assert "left out" in json.dumps(run["invocations"])


def test_an_amendment_stands_out_in_ci(docs, tmp_path):
    docs.append("LOG.md", "\n[a][b]\n" * 12).edit("LOG.md", SELVEDGE, "")
    docs.ok("amend", "Round 1", "--reason", "Tidy")
    docs.commit()
    summary = tmp_path / "summary.md"
    result = docs.ok(
        "check", "--base", "HEAD~", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)}
    )
    assert "needs your review" in result.out.splitlines()[0]
    alert = summary.read_text().partition("| Severity")[0]
    assert "[!IMPORTANT]" in alert and "Round 1" in alert
    items = json.loads(docs.ok("check", "--base", "HEAD~", "--format", "gitlab").out)
    assert [item["check_name"] for item in items if item["severity"] == "critical"] == [
        "policy-weakened"
    ]


def test_a_path_takes_in_what_its_move_broke(docs):
    docs.commit({"docs/a.md": "[guide](guide.md)\n"}).git("mv", "docs/guide.md", "docs/manual.md")
    docs.report("check", "docs/manual.md").rejects("broken-link docs/a.md")
