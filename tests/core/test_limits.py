"""Degenerate input gets a result or a clear refusal, in a process that may use 1 GB."""

import sys

import pytest

from harness import CODE, CONFIG, MNEMO, STORE, TOML, WORKSPACE, Findings, store
from mnemo.core.index import extraction

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")


@pytest.fixture
def project(repo):
    return repo.commit(
        WORKSPACE | {TOML: CONFIG + CODE + '[decisions]\npaths = ["adr/"]\n', "src/k.py": ""}
    )


def capped(repo, *arguments):
    # The timeout only keeps a quadratic step from holding up the other tests.
    return repo.process(
        "sh", "-c", 'ulimit -v 1048576 && exec "$@"', "sh", *MNEMO, *arguments, timeout=300
    )


def doc(body):
    return {"docs/a.md": f"# A\n\n{body}\n"}


def note(body):
    vault = CONFIG + CODE + '[decisions]\npaths = ["adr/"]\n[vault]\nroot = "v"\n'
    return {TOML: vault, "v/Home.md": f"# A\n\n{body}\n"}


def numbered(pattern, count):
    return "".join(pattern.replace("@", str(number)) for number in range(count))


def nested(depth):
    return store(entries={"Round 9": {"extra": "@"}}).replace('"@"', "[" * depth + "]" * depth)


# By name: what makes the files, and the rule and number of the findings.
CASES = {
    "section signs": (lambda: doc("§" * 200_000 + " §9"), "orphan-ref", 1),
    "a heading of punctuation": (
        lambda: doc("## Changelog" + "!" * 200_000 + "a\n§9"),
        "orphan-ref",
        1,
    ),
    "statuses": (
        lambda: {"adr/1-a.md": "## Status\n\n" + "Superseded by 7\n\n" * 50_000},
        "supersede-missing-ref",
        1,
    ),
    "brackets in a status": (
        lambda: {"adr/1-a.md": "Status: Superseded by " + "[" * 200_000},
        "supersede-missing-ref",
        1,
    ),
    "nested quotes": (lambda: doc(">" * 50_000 + " §9"), "orphan-ref", 1),
    "open brackets": (lambda: doc("[" * 200_000 + " §9"), "orphan-ref", 1),
    "nested brackets": (lambda: doc("[" * 100_000 + "§9" + "]" * 100_000), "orphan-ref", 1),
    "nested images": (lambda: doc("![" * 20_000 + "](a.md)" * 20_000 + " §9"), "orphan-ref", 1),
    "nested emphasis": (lambda: doc("*a **b " * 50_000 + "§9"), "orphan-ref", 1),
    "nested HTML": (lambda: doc("<div>" * 50_000 + "\n\n§9"), "orphan-ref", 1),
    "a deep list on one line": (lambda: doc("- " * 50_000 + "§9"), "orphan-ref", 1),
    "a deep list": (
        lambda: doc("".join("  " * n + "- §9\n" for n in range(1000))),
        "orphan-ref",
        1000,
    ),
    "headings": (lambda: doc(numbered("## H @\n", 30_000) + "§9"), "orphan-ref", 1),
    "waivers": (
        lambda: doc("§9\n\n" + "<!-- mnemo: ignore orphan-ref --> §9\n\n" * 20_000),
        "orphan-ref",
        1,
    ),
    "near misses": (lambda: doc(numbered("## H @\n[a](#hh-@)\n", 15_000)), "broken-anchor", 15_000),
    "equal headings": (lambda: doc("## H\n" * 30_000 + "[a](#h-29999) §9"), "orphan-ref", 1),
    "resolving references": (lambda: doc("§1 " * 100_000 + "§9"), "orphan-ref", 1),
    "dangling references": (lambda: doc("§9 " * 100_000), "orphan-ref", 100_000),
    "broken links": (lambda: doc(numbered("[é](no@.md) ", 20_000)), "broken-link", 20_000),
    "broken anchors": (lambda: doc(numbered("[a](#no@) ", 20_000)), "broken-anchor", 20_000),
    "nested Python": (
        lambda: {"src/a.py": "(" * 100_000 + "\n# §9\n" + ")" * 100_000},
        "citation-missing",
        1,
    ),
    "nested Rust": (
        lambda: {"src/a.rs": "fn a()" + "{" * 100_000 + "// §9\n" + "}" * 100_000},
        "citation-missing",
        1,
    ),
    "unclosed JavaScript": (
        lambda: {"src/a.js": "[" * 100_000 + "\n// §9\n"},
        "citation-missing",
        1,
    ),
    "comments": (lambda: {"src/a.py": "# §1\n" * 30_000 + "# §9\n"}, "citation-missing", 1),
    "nested modules": (
        lambda: {
            "src/a.rs": "// §q\n" + "mod a{" * 20_000 + "}" * 20_000,
            STORE: store({"q": {"implementations": [{"file": "src/a.rs", "symbol": "b"}]}}),
        },
        "symbol-missing",
        1,
    ),
    "wikilinks": (lambda: note(numbered("[[No @]] ", 20_000)), "broken-link", 20_000),
    "resolving wikilinks": (lambda: note("[[Home#A]] " * 100_000 + "[[No]]"), "broken-link", 1),
    "brackets in a note": (lambda: note("[[a" * 100_000 + "\n[[No]]"), "broken-link", 1),
    "note comments": (lambda: note("%% [[x]] %% " * 50_000 + "[[No]]"), "broken-link", 1),
    "heading links": (
        lambda: note(numbered("## H @\n[[#H @]] [[#A#H @]]\n", 10_000) + "[[No]]"),
        "broken-link",
        1,
    ),
    "opaque words": (
        lambda: note(numbered("aB3dE5gH7jK9mN1pQ3rS@ ", 50_000) + "[[No]]"),
        "broken-link",
        1,
    ),
    "a long record": (
        lambda: {
            STORE: store(entries={"Round 9": {"decision_summary": "1. " * 200_000}}),
            "docs/GENERATED.md": "x",
        },
        "generated-stale",
        1,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_degenerate_input_is_checked(project, name):
    files, rule, count = CASES[name]
    project.write(files()).git("add", "-A")
    text = capped(project, "check")
    assert text.status == 1 and f"Rejected: {count:,} reject" in text.out, text.err
    report = Findings(capped(project, "validate-workspace", "--format", "json"))
    assert [each["rule"] for each in report.all if each["severity"] != "warn"] == [rule] * count


def test_columns_on_a_long_line(project):
    found = project.write(doc("é😀 §9 " * 2000)).audit().all
    assert [(each["line"], each["column"]) for each in found] == [
        (3, 4 + 6 * n) for n in range(2000)
    ]


# By name: what makes the file, the exit status and the cause.
REFUSALS = {
    "a TOML key": (lambda: {TOML: "a." * 50_000 + "a = 1"}, 2, "nested too deeply"),
    "JSON that Python cannot read": (lambda: {STORE: nested(200_000)}, 1, "nested too deeply"),
    "JSON that Python cannot write": (lambda: {STORE: nested(600)}, 1, "nested at most 100 deep"),
    "a section id": (lambda: {STORE: store({"a/" * 20_000: {}})}, 1, "at most 100 segments"),
    "TOML arrays": (lambda: {TOML: "a = " + "[" * 100_000 + "]" * 100_000}, 2, "nested too deeply"),
    "TOML tables": (
        lambda: {TOML: "a = " + "{a=" * 100_000 + "1" + "}" * 100_000},
        2,
        "nested too deeply",
    ),
    "a large doc": (lambda: {"docs/a.md": "[" * 20_000_001}, 1, "past the limit of 20,000,000"),
    "YAML": (lambda: {"src/a.yaml": "- " * 20_000 + "a # §9"}, 1, "nested more than 120 deep"),
    "Python": (
        lambda: {"src/a.py": "".join(" " * n + "if a:\n" for n in range(2000)) + "# §9"},
        1,
        "nested more than 300 deep",
    ),
    "a doc too dense to parse": (lambda: doc("[" * 19_000_000), 2, "out of memory"),
    "source too dense to parse": (
        lambda: {"src/a.js": "// §1\n" + ("[" * 999 + "\n") * 19_000},
        2,
        "out of memory",
    ),
    "a large source file": (
        lambda: {"src/a.py": "(" * 20_000_001},
        1,
        "past the limit of 20,000,000",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(project, name):
    make, status, cause = REFUSALS[name]
    ((path, content),) = make().items()
    project.write({path: content}).git("add", "-A")
    for command in ("check", "validate-workspace"):
        for style in ("text", "json"):
            result = capped(project, command, "--format", style)
            said = result.out + result.err
            assert result.status == status and path in said and cause in said, said[-500:]


def test_a_store_past_its_limit_is_not_read(project):
    with open(project.write({STORE: "{" + " " * 10_000}).root / STORE, "r+b") as file:
        file.truncate(2_000_000_000)
    assert "past the limit of 200,000,000" in capped(project, "validate-workspace").out


def test_the_deepest_store_can_be_written(project):
    project.commit({STORE: nested(100)}).ok("add-section", "--section", "a", "--title", "A")


def test_running_out_of_memory_is_no_verdict_and_is_not_remembered(project, monkeypatch):
    project.audit().is_clean()
    project.write(doc("§1"))
    with monkeypatch.context() as patch:
        patch.setattr(extraction, "run", lambda *_: bytes(2**62))
        assert "cannot read docs/a.md: out of memory" in project.fails(2, "validate-workspace")
    project.audit().is_clean()
