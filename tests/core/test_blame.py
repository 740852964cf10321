"""New against inherited findings, and the configuration's part in that."""

import pytest

from harness import CODE, CONFIG, GUIDE, STORE, TOML, WORKSPACE, store

FAULTY = GUIDE + "\nSee §42 for more of this.\n"
ROW = '\n[[orphan_ledger]]\ndoc = "docs/guide.md"\nfrom = "start"\nto = "42"\nreason = "to come"\n'


@pytest.fixture
def faulty(docs):
    return docs.commit({"docs/guide.md": FAULTY})


def test_inherited_findings_follow_a_rename_and_an_edit(faulty):
    faulty.move("docs/guide.md", "docs/sub/howto.md").edit(
        "docs/sub/howto.md", "## Start\n", "## Start\n\nSweep.\n"
    )
    assert faulty.check().is_clean().summary["inherited"] == 1
    faulty.report("check", "--all").rejects("orphan-ref docs/sub/howto.md:9")


def test_a_copy_is_inherited(faulty):
    assert faulty.write({"docs/copy.md": FAULTY}).check().is_clean().summary["inherited"] == 2


def test_of_two_alike_the_added_one_is_blamed(faulty):
    faulty.edit("docs/guide.md", "# Guide\n", "# Guide\n\nAlso §42.\n").check().rejects(
        "orphan-ref docs/guide.md:3"
    )


@pytest.mark.parametrize(
    "before",
    [
        None,
        "[workspace]\n",
        '[workspace]\ndocs = ["SPEC.md"]\n',
        CONFIG + '[rules]\norphan-ref = "off"\n',
    ],
)
def test_turning_a_rule_on_inherits_old_faults_only(repo, before):
    repo.commit({**WORKSPACE, "docs/guide.md": FAULTY, TOML: before or ""})
    if before is None:
        repo.commit({TOML: None})
    assert repo.write({TOML: CONFIG}).check().passes().summary["inherited"] == 1
    repo.append("docs/guide.md", "\n§43\n").check().rejects("orphan-ref docs/guide.md:9")


def test_turning_decisions_on_for_scanned_code(docs):
    docs.commit({TOML: CONFIG + CODE, "src/a.py": "# ADR-9\n", "adr/1-a.md": ""})
    docs.append(TOML, '[decisions]\npaths = ["adr"]\n').check().is_clean()


def test_a_setting_that_breaks_references_is_blamed(docs):
    docs.edit(TOML, 'default_doc = "SPEC.md"', 'default_doc = "LOG.md"').check().rejects(
        "orphan-ref docs/guide.md"
    )


def test_dropping_a_waiver_exposes_the_fault(faulty):
    assert faulty.append(TOML, ROW).check().passes().warns("policy-weakened").summary["waived"] == 1
    faulty.commit().write({TOML: CONFIG}).check().rejects("orphan-ref")


def test_a_row_that_matches_nothing(docs):
    docs.append(TOML, ROW).check().rejects(f"stale-waiver {TOML}:5")


@pytest.mark.parametrize(
    ("kind", "origin", "files"),
    [
        (
            "atomic_entry_ref",
            "Round 9",
            {STORE: store(entries={"Round 9": {"impact_refs": ["gone"]}})},
        ),
        (
            "atomic_section_ref",
            "a",
            {STORE: store({"a": {"decision_status": "removed", "impact_scope": ["gone"]}})},
        ),
        ("code_citation", "src/a.py", {"src/a.py": "# §gone\n"}),
    ],
)
def test_other_kinds_of_row(docs, kind, origin, files):
    row = f'[[orphan_ledger]]\nkind = "{kind}"\ndoc = "<x>"\nfrom = "{origin}"\nto = "gone"\nreason = "r"\nsince = "1"\n'
    docs.write({"src/b.py": "", **files, TOML: CONFIG + CODE + row})
    assert docs.audit().passes().summary["waived"] == 1


def test_missing_inputs(docs):
    docs.write({TOML: CONFIG.replace('"LOG.md"', '"LOG.md", "nope.md", "none/*.md"') + CODE})
    docs.check().rejects(f"missing-input {TOML}:2", f"missing-input {TOML}:6")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('["src/"]', '["src/"]\nseverity_binding = "warn"'),
        ('["src/"]', '["src/"]\n[rules]\nundefined-label = "off"'),
        ('["src/"]', '["lib/*"]'),
        (CODE, ""),
        (', "docs/**/*.md"', ""),
        ("default_doc", 'exclude = ["docs/guide.md"]\ndefault_doc'),
        ("[code_refs]", '[schema]\nexternal_prefixes = ["see"]\n[code_refs]'),
    ],
)
def test_weakened(code, old, new):
    code.edit(TOML, old, new).check().warns("policy-weakened")


def test_not_weakened(docs):
    docs.write({"docs/guide.md": None, "src/a.py": ""}).edit(TOML, ', "docs/**/*.md"', "")
    docs.append(
        TOML, CODE + 'severity_missing = "warn"\n[rules]\nledger-order = "reject"\n'
    ).check().is_clean()


def test_a_rule_wins_over_its_group(code):
    code.commit(
        {TOML: CONFIG + CODE + 'severity_missing = "warn"\n[rules]\ncitation-missing = "info"\n'}
    )
    assert code.write({"src/a.py": "# Round 99\n"}).check().listed("info") == [
        "citation-missing src/a.py:1"
    ]


@pytest.mark.parametrize(
    ("files", "setting"),
    [
        ({"src/a.py": "# Sprint 9\n"}, '[schema]\nentry_id_prefix = "Sprint "'),
        (
            {"docs/a.md": "# Log\n- Round 8\n- Round 8\n"},
            '[schema]\nchangelog_titles = ["Changelog", "Log"]',
        ),
        ({"src/a.py": 'a = "§9"\n'}, "comment_only = false"),
        ({"docs/a.md": "# A - b\n[a](#a---b)\n"}, '[links]\nslugs = "mkdocs"'),
    ],
)
def test_looking_for_more_inherits_what_it_finds(code, files, setting):
    assert code.commit(files).append(TOML, setting).check().passes().summary["inherited"] == 1


def test_an_old_fault_follows_the_file_that_it_names(repo):
    words = "".join(f"Line {n} has words that stay.\n" for n in range(5))
    repo.commit({"docs/a.md": words + "[x](b.md#k) [y](gone.md)\n", "docs/b.md": "# B\n"})
    repo.move("docs/b.md", "c.md").write({"docs/a.md": None})
    repo.write({"a.md": words + "[x](c.md#k) [y](docs/gone.md)\n"})
    assert repo.check().is_clean().summary["inherited"] == 2
    repo.edit("a.md", "#k", "#j").check().rejects("broken-anchor")
