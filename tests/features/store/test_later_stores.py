"""Stores from version 5, which have `bindings` and no page."""

import json

import pytest

from harness import CODE, STORE, TOML, store

PAGE = "docs/GENERATED.md"
HEADING = "generatedmd--atomic-store-derived-view/changelog-atomic-ledger"
GLOSSARY = '[terminology.glossary]\n"JWT" = ["jwt"]\n'
ON_REED = ("--section", "reed")
BOUND = {"file": "src/reed.py", "kind": "implements"}


def later(sections=None, entries=None, **tables):
    return store(sections, entries, schema_version=23, **tables)


@pytest.fixture
def loom(repo):
    text = later({"reed": {"title": "Reed é", "bindings": [BOUND]}}, frames={"z": {}, "a": {}})
    return repo.commit({TOML: CODE, STORE: text, "src/reed.py": "# §reed\n", "src/test.py": ""})


def section(repo, key="reed"):
    return json.loads(repo.read(STORE))["sections"][key]


def test_a_write_and_its_undoing_leave_every_file_as_it_was(loom):
    before = loom.files()
    binding = (*ON_REED, "--file", "src/test.py")
    loom.ok("add-section-binding", *binding, "--kind", "references")
    loom.ok("set-section-binding-kind", *binding, "--kind", "verifies", "--reason", "A test")
    assert section(loom)["bindings"][1] == {"file": "src/test.py", "kind": "verifies"}
    assert "src/test.py verifies" in loom.ok("query", "reed").out
    loom.audit().is_clean()
    loom.ok("remove-section-binding", *binding, "--reason", "Gone")
    assert loom.files() == before


def test_fields_take_the_order_of_that_version(loom):
    on_warp = ("--section", "warp")
    loom.ok("add-section", *on_warp, "--title", "W", "--parent-doc", "spec", "--parent", "reed")
    assert section(loom, "warp")["decision_status"] == "active"
    loom.ok("add-section-implementation", *on_warp, "--file", "src/a.py", "--symbol", "a")
    loom.ok("set-section-decision-status", *on_warp, "--status=superseded", "--superseding=reed")
    loom.ok("set-section-intent", *on_warp, "--intent", "Hold")
    record = section(loom, "warp")
    order = "title parent_doc parent_section decision_status intent superseded_by bindings"
    assert list(record) == order.split()
    assert list(record["bindings"][0]) == ["file", "symbol", "kind"]


def test_a_record_never_has_both_names_for_its_bindings(loom):
    loom.write({STORE: later({"reed": {"implementations": [{"file": "src/reed.py"}]}})})
    loom.ok("add-section-binding", *ON_REED, "--file", "src/test.py", "--kind", "verifies")
    assert list(section(loom)) == ["bindings"] and section(loom)["bindings"][0] == BOUND


@pytest.mark.parametrize(
    "command",
    [
        "add-section-binding --file a.py --kind verifies",
        "set-section-binding-kind --file a.py --kind implements",
        "set-section-coverage-expectation --expectation informational",
        "set-section-decision-status --status open",
    ],
)
def test_an_earlier_store_has_no_place_for_these(repo, command):
    repo.commit({TOML: "", STORE: store({"reed": {}}, schema_version=4)})
    assert "version 5" in repo.fails(1, *command.split(), *ON_REED)


@pytest.mark.parametrize(
    "exemption",
    [
        "set-section-coverage-expectation --expectation informational",
        "set-section-decision-status --status open",
    ],
)
def test_a_reference_implements_nothing_but_some_sections_need_nothing(loom, exemption):
    loom.ok("set-section-binding-kind", *ON_REED, "--file", "src/reed.py", "--kind", "references")
    loom.check().rejects("implementation-missing")
    loom.ok(*exemption.split(), *ON_REED)
    loom.check().is_clean()
    loom.ok("remove-section-binding", *ON_REED, "--file", "src/reed.py")
    loom.write({"src/reed.py": ""}).check().is_clean()


def test_an_open_section_says_so_and_keeps_its_resolver_through_a_rename(loom):
    loom.ok("add-section", "--section", "dents", "--title", "How many?")
    loom.ok("set-section-decision-status", "--section=dents", "--status=open", "--resolving=reed")
    loom.ok("rename-section", "reed", "comb")
    assert section(loom, "dents")["resolved_by"] == "comb"
    assert "decision_status: open" in loom.ok("query", "dents").out


def test_a_section_is_not_put_under_itself(loom):
    loom.ok("add-section", "--section", "warp", "--title", "Warp", "--parent", "reed")
    assert "ancestor" in loom.fails(1, "set-section-parent-section", *ON_REED, "--parent", "warp")
    loom.ok("set-section-parent-section", "--section", "warp", "--no-parent")
    assert "parent_section" not in section(loom, "warp")


@pytest.mark.parametrize(
    "command", ["rename-section reed comb", "remove-section --section=reed --reason=x"]
)
def test_an_id_that_an_unchecked_table_names_stays(repo, command):
    repo.commit({TOML: "", STORE: later({"reed": {}}, facts={"f": {"evidence": ["reed"]}})})
    assert "`facts`" in repo.fails(1, *command.split())


def test_a_page_is_kept_up_once_it_is_there(loom):
    loom.ok("generate-docs")
    loom.ok("set-section-intent", *ON_REED, "--intent", "Beat the weft")
    assert "Beat the weft" in loom.read(PAGE)


def test_the_old_page_has_headings_only_where_it_is_listed(repo):
    repo.commit({TOML: "", STORE: later(entries={"Round 1": {"impact_refs": [HEADING]}})})
    repo.audit().rejects("orphan-ref")
    row = f'kind = "atomic_entry_ref"\nfrom = "Round 1"\nto = "{HEADING}"\nreason = "Gone"\n'
    repo.commit({TOML: "[[orphan_ledger]]\n" + row}).audit().is_clean()
    repo.write({TOML: f'[workspace]\ndocs = ["{PAGE}"]\n'}).ok("generate-docs")
    repo.commit().audit().is_clean()


@pytest.mark.parametrize(
    ("version", "setting", "status"),
    [(4, "", 1), (5, "", 0), (5, '[rules]\nterminology = "reject"\n', 1)],
)
def test_terminology_only_warns_unless_it_is_set(repo, version, setting, status):
    repo.commit({TOML: GLOSSARY + setting, STORE: store(schema_version=version)})
    entry = ("--entry-id", "Round 1", "--decision", "Send a jwt")
    done = repo.mnemo("append-changelog-entry", *entry)
    assert done.status == status and "terminology" in done.out + done.err
    report = repo.commit().write({"a.md": "Send a jwt.\n"}).check()
    assert report.status == status and report.only["rule"] == "terminology"


def test_a_dry_run_prints_the_diff(loom):
    before = loom.files()
    said = loom.ok("set-section-intent", *ON_REED, "--intent", "Beat", "--dry-run").out
    assert '+      "intent": "Beat",' in said and loom.files() == before
    loom.fails(1, "set-section-impact-scope", *ON_REED, "--refs", "gone", "--dry-run")
