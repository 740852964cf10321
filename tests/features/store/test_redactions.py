"""A version 4 store's entries have editable copies, and only those are shown."""

import json

import pytest

from harness import STORE, TOML, store
from mnemo.features.store.hidden_words import HiddenWords
from mnemo.features.store.publishable import with_copies

PAGE = "docs/GENERATED.md"
ENTRY = {
    "decision_summary": "Stop weaving for Hollis",
    "changes_bullets": ["Hollis returned the cloth", "The loom is free"],
    "verification_bullets": ["Asked Hollis twice"],
    "impact_refs": ["loom"],
    "publishable_decision_summary": "Stop weaving for [a client]",
    "publishable_changes_bullets": ["[A client] returned the cloth", "The loom is free"],
    "publishable_impact_refs": ["loom"],
}


def version_4(entry):
    return store({"loom": {"title": "Loom"}}, {"Round 1": entry}, schema_version=4)


@pytest.fixture
def redacted(repo):
    repo.commit({TOML: "[workspace]\n", STORE: version_4(ENTRY)}).ok("generate-docs")
    return repo.commit()


def said(result):
    return result.out + result.err


@pytest.mark.parametrize(
    "command",
    [
        "generate-docs --output -",
        "query loom --include-changelog --include-related --json",
        "query loom --include-changelog",
        "report --output -",
    ],
)
def test_an_output_shows_the_copy(redacted, command):
    text = said(redacted.ok(*command.split()))
    assert "Stop weaving for" in text and "Hollis" not in text


def test_a_field_without_a_copy_was_redacted_whole(redacted):
    assert "twice" not in redacted.read(PAGE) and "The loom is free" in redacted.read(PAGE)


def test_a_new_entry_gets_its_copies(redacted):
    redacted.ok(
        "append-changelog-entry", "--entry-id", "Round 2", "--decision", "Oil", "--impact", "loom"
    )
    assert json.loads(redacted.read(STORE))["changelog_entries"]["Round 2"] == {
        "decision_summary": "Oil",
        "impact_refs": ["loom"],
        "publishable_decision_summary": "Oil",
        "publishable_impact_refs": ["loom"],
    }


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_finding_quotes_no_redacted_word(redacted, form):
    redacted.edit(STORE, "Hollis returned the cloth", "Hollis kept the cloth").git("add", "-A")
    result = redacted.mnemo("check", "--format", form)
    assert result.status == 1 and "frozen-ledger" in result.out and "Hollis" not in said(result)


def test_the_page_from_before_a_redaction_is_stale_and_not_quoted(repo):
    plain = {field: value for field, value in ENTRY.items() if "publishable" not in field}
    repo.commit({TOML: "[workspace]\n", STORE: version_4(plain)}).ok("generate-docs")
    repo.commit().commit({STORE: version_4(ENTRY)})
    for command in ("validate-workspace", "audit-history"):
        text = said(repo.mnemo(command))
        assert "generated-stale" in text and "Hollis" not in text


def test_a_redaction_counts_before_it_is_committed(repo):
    plain = {field: value for field, value in ENTRY.items() if "publishable" not in field}
    repo.commit({TOML: "[workspace]\n", STORE: version_4(plain)})
    repo.edit(STORE, "Hollis returned", "Hollis kept").commit().write({STORE: version_4(ENTRY)})
    text = said(repo.mnemo("check", "--base", "HEAD~"))
    assert "frozen-ledger" in text and "Hollis" not in text


def test_redacting_is_no_edit_of_the_ledger(redacted):
    redacted.edit(STORE, "Stop weaving for [a client]", "Stop [some work]").ok("generate-docs")
    redacted.check().passes()


def redact(repo, frozen, *pattern):
    entries = {"Round 1 — Heron": with_copies({"decision_summary": "Soon. " + frozen})}
    repo.commit({TOML: "[workspace]\n", STORE: store(entries=entries, schema_version=4)})
    repo.ok("redact-term", *pattern, "--replacement", "X", "--reason", "Private")
    repo.commit()


def quotations(repo):
    """Return what a diff and a finding say of the frozen text."""
    reword = ("set-changelog-publishable-decision-summary", "--entry", "Round 1", "--value", "zz")
    diff = repo.ok(*reword, "--dry-run").out
    repo.write({STORE: repo.read(STORE).replace("Soon", "Later", 1)})
    return diff, said(repo.mnemo("check", "--worktree"))


def test_a_phrase_is_hidden_though_its_words_stay_elsewhere(repo):
    redact(repo, "Buy Blue Heron. Blue team and the Heron service.", "--pattern", "Blue Heron")
    for text in quotations(repo):
        assert "Buy **** *****. Blue team and the Heron service" in text
        assert "Blue Heron" not in text


def test_a_word_is_hidden_after_a_backslash(repo):
    redact(repo, r"In C:\tanner, D:\nolan.", "--regex", "--pattern", "tanner|nolan")
    for text in quotations(repo):
        assert "\\******," in text and "anner" not in text and "olan" not in text


@pytest.mark.parametrize(
    ("quoted", "shown"),
    [
        (r"Blue\nHeron", r"****\n*****"),
        ("Blue<br>Heron", "****<br>*****"),
        (r"Zo\u00eb\u2014and", r"********\u2014and"),
        ("Zoe\u0308", "****"),
        ("Buy Blue He…", "Buy **** **…"),
        ("**** Heron", "**** *****"),
        ("…Heron", "…*****"),
        ('"team",', '"****",'),
        ("Heron or Blue", "Heron or Blue"),
    ],
)
def test_a_word_is_hidden_however_it_is_quoted(quoted, shown):
    entry = {
        "changes_bullets": ["Buy Blue\nHeron for Zoë", "team", "A Heron and a Blue team"],
        "publishable_changes_bullets": ["Buy X for Y", "A Heron and a Blue team"],
    }
    words = HiddenWords()
    words.add({"Round 1": entry})
    assert words.starred(quoted) == shown
