"""Rewording what readers see of an entry, and the override rows that record it."""

import json
import tomllib
from hashlib import sha256

import pytest

from harness import STORE, TOML, store
from mnemo.features.store.publishable import with_copies

PAGE = "docs/GENERATED.md"
KEY = "Round 1 — cloth"
FROZEN = {"decision_summary": "Bill Hollis 30 €", "changes_bullets": ["Hollis", "The loom is free"]}
REDACT = (
    "redact-term",
    "--pattern",
    "Hollis",
    "--replacement",
    "[a client]",
    "--reason",
    "Private",
)
EMIT = ("emit-publishable-override-ledger-draft", "--entry", "Round 1", "--reason", "A typo")


@pytest.fixture
def ledger(repo):
    entries = {KEY: with_copies(FROZEN), "Round 2": with_copies({"decision_summary": "Oil"})}
    repo.write({TOML: "# Ours\n[workspace]", STORE: store(entries=entries, schema_version=4)})
    repo.ok("generate-docs")
    return repo.commit()


def entry(repo):
    return json.loads(repo.read(STORE))["changelog_entries"][KEY]


def rows(repo):
    return tomllib.loads(repo.read(TOML))["publishable_override_ledger"]


def test_a_term_is_replaced_and_its_row_is_written(ledger):
    done = ledger.ok(*REDACT)
    assert "Hollis" not in done.out + done.err + ledger.read(PAGE) + ledger.read(TOML)
    assert entry(ledger).items() >= FROZEN.items()
    (row,) = rows(ledger)
    # Rust Mnemosyne hashes compact JSON with sorted keys, empty lists included.
    hashed = (
        '{"publishable_carry_forward_bullets":[],'
        '"publishable_changes_bullets":["[a client]","The loom is free"],'
        '"publishable_decision_summary":"Bill [a client] 30 €",'
        '"publishable_impact_refs":[],"publishable_verification_bullets":[]}'
    )
    assert (row["target_id"], row["applied_in"]) == (KEY, "after Round 2")
    assert row["content_hash_after"] == sha256(hashed.encode()).hexdigest()
    ledger.check().passes().warns("policy-weakened")
    ledger.commit().audit().is_clean()
    before = ledger.files()
    assert "Nothing to redact" in ledger.ok(*REDACT).out and ledger.files() == before


def test_a_dry_run_shows_both_texts(ledger):
    before = ledger.files()
    said = ledger.ok(*REDACT, "--dry-run").out
    assert ledger.files() == before
    assert "- Bill Hollis 30 €" in said and "+ Bill [a client] 30 €" in said


def test_a_row_allows_one_wording(ledger):
    ledger.ok(*REDACT)
    ledger.commit().edit(STORE, "Bill [a client]", "Pay [a client]").ok("generate-docs")
    ledger.check().warns(f"publishable-diverged {STORE}")
    ledger.commit().edit(STORE, "Pay [a client]", "Sue [a client]").ok("generate-docs")
    ledger.check().warns(f"publishable-diverged {STORE}")
    ledger.append(TOML, ledger.ok(*EMIT).out).commit().audit().is_clean()


def test_a_setter_tells_of_the_row_that_it_needs(ledger):
    assert "needs no row" in ledger.ok(*EMIT).err
    setter = ("set-changelog-publishable-decision-summary", "--entry", "Round 1", "--value", "Bill")
    assert "publishable-diverged" in ledger.ok(*setter).err
    ledger.append(TOML, ledger.ok(*EMIT).out).commit().audit().is_clean()


@pytest.mark.parametrize(
    ("options", "summary"),
    [
        (["--pattern", "hollis", "-i", "--replacement", r"\1 $1"], r"Bill \1 $1 30 €"),
        (["--pattern", r"(\d+) €", "--regex", "--replacement", "$$${1}0"], "Bill Hollis $300"),
        (["--pattern", r"\d*", "--regex", "--replacement", "N"], "Bill Hollis N €"),
        (
            ["--pattern", "Hollis", "--replacement", "X", "--scope", "changes_bullets"],
            "Bill Hollis 30 €",
        ),
    ],
)
def test_replacements(ledger, options, summary):
    ledger.ok("redact-term", *options, "--reason", "Private")
    assert entry(ledger)["publishable_decision_summary"] == summary


def test_an_entry_that_is_redacted_whole_does_not_fall_back_on_its_frozen_text(ledger):
    ledger.ok("redact-term", "--pattern", ".+", "--regex", "--replacement", "", "--reason", "All")
    assert "Hollis" not in ledger.read(PAGE)
    ledger.commit().audit().is_clean()


def test_an_entry_without_copies_gets_them_all(repo):
    repo.commit(
        {TOML: "", STORE: store(entries={KEY: FROZEN | {"verification_bullets": ["Paid"]}})}
    )
    repo.ok(*REDACT)
    assert "Paid" in repo.read(PAGE) and "Hollis" not in repo.read(PAGE)
    repo.check().passes()


def test_what_stays_is_named(ledger):
    ledger.ok("add-section", "--section", "bills", "--title", "What Hollis owes")
    assert "`title` of `bills`" in ledger.ok(*REDACT).err


@pytest.mark.parametrize("config", ["[workspace]\r\n", "publishable_override_ledger = []\n"])
def test_the_configuration_keeps_its_form(ledger, config):
    reason = 'A "client" \\ [b]'
    ledger.commit({TOML: config}).ok(*REDACT, "--reason", reason)
    text = ledger.read(TOML)
    assert rows(ledger)[0]["reason"] == reason and text.count("\r") in (0, text.count("\n"))


@pytest.mark.parametrize(
    ("status", "options", "named"),
    [
        (2, ["--pattern", " "], "`pattern`"),
        (2, ["--regex", "--replacement", "$1"], "`replacement`"),
        (2, ["--scope", "title"], "`scope`"),
        (1, ["--reason", " "], "`reason`"),
        (2, ["--replacement", "\udcff"], "`replacement`"),
        (1, ["--reason", "\udcff"], "`reason`"),
    ],
)
def test_bad_input_is_named(ledger, status, options, named):
    assert named in ledger.fails(status, *REDACT, *options)


def test_a_row_follows_its_renumbered_entry(ledger):
    def append_and_redact(decision):
        ledger.ok("append-changelog-entry", "--entry-id", "Round 3", "--decision", decision)
        ledger.ok("redact-term", "--pattern", "Nolan", "--replacement", "X", "--reason", decision)
        ledger.commit()

    ledger.git("branch", "side")
    append_and_redact("Pay Nolan")
    main_config = ledger.read(TOML)
    ledger.switch("side").write({TOML: main_config})
    append_and_redact("Call Nolan")
    ledger.ok("renumber-entry", "3", "4")
    targets = [(row["reason"], row["target_id"]) for row in rows(ledger)]
    assert targets == [("Pay Nolan", "Round 3"), ("Call Nolan", "Round 4")]
    assert ledger.read(TOML).startswith(main_config)
    assert "publishable-diverged" not in {each["rule"] for each in ledger.check().passes().all}


def test_redacting_an_entry_does_not_make_it_new_enough_to_renumber(ledger):
    ledger.ok("append-changelog-entry", "--entry-id", "Round 3", "--decision", "Pay Nolan")
    ledger.commit().git("switch", "-qc", "side")
    ledger.ok("redact-term", "--pattern", "Nolan", "--replacement", "X", "--reason", "A name")
    assert "not one new entry" in ledger.commit().fails(1, "renumber-entry", "3", "4")
