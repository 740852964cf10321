"""The last line of a report, and telling mnemo's own output from a file worth keeping."""

import pytest

from mnemo.core.model.findings import Finding, Report
from mnemo.frontend.rendering.colour import unstyled
from mnemo.frontend.rendering.text import summary_line


@pytest.mark.parametrize(
    ("severities", "line"),
    [
        ("", "Passed: checked 4 docs."),
        ("info", "Passed: 1 info in 4 docs."),
        ("info warn", "Passed: 1 warning and 1 info in 4 docs."),
        (
            "reject warn warn info info info",
            "Rejected: 1 reject, 2 warnings and 3 infos in 4 docs.",
        ),
    ],
)
def test_the_summary_counts_each_severity(severities, line):
    finding = Finding("broken-link", "reject", "a.md", 1, 1, 1, "", "", "", (), "")
    findings = tuple(finding._replace(severity=severity) for severity in severities.split())
    assert unstyled(summary_line(Report(findings, coverage="4 docs"))) == line


@pytest.mark.parametrize(
    ("content", "status"),
    [
        ("\n", 0),
        ('{\n  "version": 1,\n  "findings": []\n}\n', 0),
        ('{\n  "version": 1,\n  "nodes": []\n}\n', 0),
        ('{\n  "$schema": "sarif.json",\n  "name": "mnemo"\n}\n', 0),
        ("digraph mnemo {\n}\n", 0),
        ('flowchart LR\n  n0["a.md"]\n', 0),
        ("<!doctype html>\n<title>loom: mnemo report</title>\n", 0),
        ("a.md:1:1: info[x] y\n\nPassed: 1 info in 4 docs.\n", 0),
        ("flowchart LR\n  warp --> weft\n", 2),
        ("Passed: checked 4 docs.\n\nThat is what it prints.\n", 2),
    ],
)
def test_only_earlier_output_is_overwritten(repo, content, status):
    repo.write({"out.md": content})
    assert repo.mnemo("check", "--output", "out.md").status == status
