"""Where decisions and a `[[series]]` differ under the rules that they share, and their words."""

import pytest

from harness import CODE, TOML
from mnemo.core.model.facts import Scanner, Syntax
from mnemo.core.model.refs import Ref
from mnemo.features.decisions.naming import DECISION_FOLDER, padded_like
from mnemo.features.decisions.scanning import with_id_scanners, without_decisions
from mnemo.formats.passage import Passage
from mnemo.prose.references import scan

BOTH = '[decisions]\npaths = ["adr/"]\n[[series]]\nprefix = "REQ"\npaths = ["specs/"]\n' + CODE


def record(status):
    return f"# Title\n\nStatus: {status}\n"


def messages(findings):
    return [finding["message"] for finding in findings.all]


def test_only_a_decision_is_followed_to_a_successor_in_force(repo):
    files = {TOML: BOTH, "src/a.py": "# ADR-1\nx = 1\n# REQ-1\n"}
    for folder, prefix in (("adr", "ADR"), ("specs", "REQ")):
        files[f"{folder}/{prefix}-01-a.md"] = record(f"Superseded by {prefix}-2")
        files[f"{folder}/{prefix}-02-b.md"] = record(f"Superseded by {prefix}-3")
        files[f"{folder}/{prefix}-03-c.md"] = record("Accepted")
    assert messages(repo.commit(files).audit()) == [
        "ADR-01 is superseded by ADR-02, and that in turn by ADR-03",
        "REQ-1 is superseded by REQ-2",
    ]


def test_only_a_decision_has_translations(repo):
    files = {TOML: BOTH, "src/a.py": "# ADR-1\nx = 1\n# REQ-1\n"}
    for name in ("adr/1-a.md", "adr/1-a.pt-BR.md", "specs/REQ-1-a.md", "specs/REQ-1-a.pt-BR.md"):
        files[name] = record("Retired")
    assert set(messages(repo.commit(files).audit())) == {
        "ADR-1 is retired",
        "REQ-1 is defined more than once",
    }


def test_instructions_may_say_in_any_words_that_a_decision_is_not_in_force(repo):
    excuses = ["rejected", "deprecated", "declined", "abandoned", "obsolete", "superseded"]
    excuses += ["superceded", "replaced", "retired", "our former choice", "withdrawn"]
    paragraphs = [f"ADR-1 is {words}.\n\n" for words in ("the law", *excuses)]
    files = {TOML: BOTH, "adr/1-a.md": record("Rejected"), "AGENTS.md": "".join(paragraphs)}
    repo.commit(files | {"src/a.py": ""}).audit().warns("citation-inactive AGENTS.md:1")


@pytest.mark.parametrize(
    "name", ["adr", "ADRs", ".adr", "_decisions", "design-decisions", "decision_log"]
)
def test_names_of_folders_of_decisions(name):
    assert DECISION_FOLDER.fullmatch(name)
    assert not DECISION_FOLDER.fullmatch(f"{name}-drafts")


@pytest.mark.parametrize(
    ("number", "model", "padded"),
    [("12", "0007", "0012"), ("0012", "7", "12"), ("012", "100", "012"), ("9a", "007", "009a")],
)
def test_a_number_is_padded_like_the_one_it_replaces(number, model, padded):
    assert padded_like(number, model) == padded


def find_see(passage, syntax):
    return [Ref("see", "x", 0, 0)]


def test_ids_are_scanned_for_before_other_kinds():
    text = "@see(x) REQ-1 ADR-2 and §3"
    passage = Passage()
    passage.add(text, 0, len(text.encode()))
    see = Scanner(("@see(",), find_see)
    prefixes = Syntax(sections=True, decision_prefix="ADR", series=("REQ",), scanners=(see,))
    syntax = with_id_scanners(prefixes)

    def kinds(syntax):
        return [ref.kind for ref in scan(passage, syntax, comment=False)]

    assert kinds(syntax) == ["section", "decision", "member", "see"]
    assert kinds(without_decisions(syntax)) == ["section", "member", "see"]
