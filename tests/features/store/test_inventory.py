"""The store's inventory, and the comments that cite its ids."""

import json

import pytest

from harness import STORE, TOML, store

CONFIG = '[code_refs]\npaths = ["src/"]\ninventory_prefixes = ["LOOM_"]\n'
INVENTORY = {"LOOM_01": {"status": "active"}, "LOOM_02": {"status": "deprecated"}}
SOURCE = "src/a.py"


@pytest.fixture
def stocked(repo):
    sections = {"reed": {"decision_status": "removed"}}
    text = store(sections, inventory_entries=INVENTORY, schema_version=4)
    return repo.commit({TOML: CONFIG, STORE: text, SOURCE: "# LOOM_01\n"})


def inventory(repo):
    return json.loads(repo.read(STORE))["inventory_entries"]


def test_a_record_is_added_changed_and_removed(stocked):
    on_id = ("--id", "LOOM_00")
    stocked.ok("add-inventory-entry", *on_id, "--status", "reserved", "--reason", "Soon")
    stocked.ok("set-inventory-section-ref", *on_id, "--section", "§reed")
    stocked.ok("set-inventory-status", *on_id, "--status", "active")
    key, record = next(iter(inventory(stocked).items()))
    assert (key, *record.items()) == (
        "LOOM_00",
        ("status", "active"),
        ("section_ref", "reed"),
        ("reason", "Soon"),
    )
    assert stocked.ok("query", "--list-inventory").out.startswith("LOOM_00\tactive §reed\n")
    stocked.ok("set-inventory-section-ref", *on_id, "--clear")
    assert "section_ref" not in stocked.ok("query", "--inventory", "LOOM_00").out
    stocked.ok("remove-inventory-entry", *on_id, "--reason", "Dropped")
    assert inventory(stocked) == INVENTORY
    stocked.fails(1, "query", "--inventory", "LOOM_00")


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("add-inventory-entry --id LOOM_01 --status active", "already has"),
        ("add-inventory-entry --id LOOM_03 --status active --section gone", "§gone"),
        ("set-inventory-status --id LOOM_011 --status active", "did you mean `LOOM_01`"),
        ("set-inventory-section-ref --id LOOM_01", "`section_ref`"),
        ("set-inventory-section-ref --id LOOM_01 --section reed --clear", "`clear`"),
    ],
)
def test_refusals(stocked, command, said):
    assert said in stocked.fails(1, *command.split())


def test_deprecating_an_id_lists_its_citers_and_then_blocks_the_commit(stocked):
    done = stocked.ok("set-inventory-status", "--id", "LOOM_01", "--status", "deprecated", "--json")
    assert json.loads(done.out)["citations"] == [{"file": SOURCE, "line": 1}]
    stocked.check().rejects(f"inventory-deprecated {SOURCE}:1")


def test_removing_a_cited_id_blocks_the_commit(stocked):
    stocked.check().is_clean()
    assert f"{SOURCE}:1" in stocked.ok("query", "LOOM_01").out
    stocked.ok("remove-inventory-entry", "--id", "LOOM_01", "--reason", "Dropped")
    stocked.check().rejects(f"inventory-missing {SOURCE}:1")


@pytest.mark.parametrize(
    "line", ["# LOOM_SPEED", "# `LOOM_09`", "# HANDLOOM_09", "# LOOM_09x", 'a = "LOOM_09"']
)
def test_what_is_no_citation(stocked, line):
    stocked.append(SOURCE, line + "\n").write({"README.md": "LOOM_09\n"}).check().is_clean()


def test_a_path_prefix_takes_any_clause_but_no_full_stop(stocked):
    stocked.append(TOML, 'inventory_path_prefixes = ["Weave "]\n')
    stocked.ok("add-inventory-entry", "--id", "Weave D.2.shed", "--status", "active")
    stocked.append(SOURCE, "# As Weave D.2.shed.\n# Weave 3.1\n")
    stocked.check().rejects(f"inventory-missing {SOURCE}:3")


def test_ids_are_missing_without_a_store_and_unknown_with_a_corrupt_one(stocked):
    stocked.write({STORE: None}).audit().rejects("inventory-missing")
    stocked.write({STORE: "{"}).audit().rejects(f"unreadable {STORE}")


def test_severity_and_counts(stocked):
    stocked.append(SOURCE, "# LOOM_02 and LOOM_09\n")
    stocked.fails(1, "validate-code-refs", "--severity-missing", "warn")
    view = json.loads(
        stocked.ok("validate-code-refs", "--severity-inventory", "warn", "--json").out
    )
    counts = ("valid_inventory", "inventory_missing", "inventory_deprecated")
    assert [view[f"{name}_count"] for name in counts] == [2, 1, 1]
    stocked.append(TOML, 'severity_inventory = "info"\n').check().passes()


def test_a_row_carries_a_citation(stocked):
    row = 'kind = "inventory_citation"\nfrom = "src/a.py"\nto = "LOOM_02"\nreason = "Old"\n'
    stocked.append(TOML, "[[orphan_ledger]]\n" + row).append(SOURCE, "# LOOM_02\n")
    stocked.commit().audit().is_clean()


def test_a_new_prefix_blames_no_old_comment_and_a_dropped_one_is_reported(stocked):
    stocked.append(SOURCE, "# WARP_1\n").commit().edit(TOML, "LOOM_", "WARP_")
    stocked.check().passes().warns("policy-weakened")
    assert "inventory_prefixes" in stocked.edit(TOML, "WARP_", "").fails(2, "validate-workspace")
