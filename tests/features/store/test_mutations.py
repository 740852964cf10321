"""Mutations, from the command line and from Python."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import mnemo
from harness import CONFIG, GUIDE, LOG, MNEMO, SPEC, STORE, TOML, store
from mnemo.cli import group
from mnemo.features.store.mutations.registry import MUTATIONS


def records(repo, table="sections"):
    return json.loads(repo.read(STORE))[table]


def test_every_field(code):
    code.write(
        {
            "b": "- one\r\n\r\ntwo\r\n".encode("utf-16"),
            "alt": "wood -- it warps\nbone — dear\n",
            "ex": "a\n",
        }
    )
    for command in (
        ("set-section-decision-status-atomic", "--status", "superseded", "--superseding", "§2"),
        ("add-section-example", "--language", "py", "--code-file", "ex"),
        ("set-section-impact-scope", "--refs", "§1, 2/2.1"),
        ("set-section-alternatives", "--alternatives-file", "alt"),
        ("add-section-caveat", "--bullet", "Rusts"),
        *(
            (f"set-section-{name}", "--bullets-file", "b")
            for name in ("outputs", "inputs", "rationale")
        ),
        ("set-section-intent", "--intent", "Space the warp"),
        ("add-section-implementation", "--file", "src/reed.rs", "--symbol", "beat"),
        ("remove-section-implementation", "--file", "src/reed.rs"),
    ):
        code.ok(*command, "--section", "§reed")
    assert list(records(code)["reed"].items()) == [
        ("intent", "Space the warp"),
        *((f"{name}_bullets", ["one", "two"]) for name in ("rationale", "inputs", "outputs")),
        ("caveats_bullets", ["Rusts"]),
        (
            "alternatives_rejected",
            [
                {"alternative": "wood", "reason": "it warps"},
                {"alternative": "bone", "reason": "dear"},
            ],
        ),
        ("impact_scope", ["1", "2/2.1"]),
        ("examples", [{"language": "py", "code": "a\n"}]),
        ("implementations", [{"file": "src/reed.rs", "symbol": "beat"}]),
        ("decision_status", "superseded"),
        ("superseded_by", "2"),
    ]
    code.ok("verify-generated")


def test_every_mutation_has_a_command_and_rare_ones_stay_out_of_the_help(repo):
    repo.commit({TOML: CONFIG, STORE: store()})
    short, full = repo.ok("--help").out, repo.ok("--help-all").out
    assert all(name.replace("_", "-") in full for name in MUTATIONS)
    assert (
        "entry-v2" in full
        and "entry-v2" not in short
        and short.index("check") < short.index("add-section")
    )
    for command in group.all_commands():
        assert "--workspace" in repo.ok(command.name, "--help").out


def test_shell_completion(repo):
    variables = {
        "_MNEMO_COMPLETE": "bash_complete",
        "COMP_WORDS": "mnemo explain frozen-l",
        "COMP_CWORD": "2",
    }
    assert repo.process("mnemo", env=variables).out.split() == [
        "plain,frozen-ledger",
        "plain,frozen-list",
    ]


def test_an_entry_from_standard_input_changes_only_its_lines(code):
    command = (
        "append-changelog-entry-v2",
        "--entry-id",
        "Round 10",
        "--decision",
        "Oil",
        "--changes-file",
        "-",
        "--json",
    )
    receipt = json.loads(code.process(*MNEMO, *command, input="- Oiled\n").out)
    assert (
        receipt.items()
        >= {
            "target_id": "Round 10",
            "sidecar_path": STORE,
            "written_bytes": len(code.read(STORE)),
        }.items()
    )
    assert code.git("diff", "--numstat", STORE).split()[:2] == ["6", "0"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("set-section-intent --section §red --intent x", "did you mean §reed? `add-section`"),
        (f"set-section-intent --section reed --intent {'x' * 201}", "limit is 200"),
        (f"add-section-caveat --section reed --bullet {'x' * 101}", "limit is 100"),
        ("set-section-alternatives --section reed --alternatives-file SPEC.md", "no reason"),
        ("set-section-impact-scope --section reed --refs gone", "orphan-ref"),
        ("add-section --section reed --title x", "already has"),
        ("add-section --section a,b --title x", "cannot be cited"),
        ("add-section --doc SPEC.md --title x --numbered-id 2", "duplicate-id"),
        ("add-section --doc ../x.md --title x", "not one of"),
        ("add-section-implementation --section reed --file src/reed.rs", "already lists"),
        ("add-section-implementation --section reed --file /etc/x", "relative POSIX"),
        ("remove-section-implementation --section reed --file src/b.rs", "it lists src/reed.rs"),
        (
            "set-section-decision-status --section reed --status superseded --superseding gone",
            "supersede-missing-ref",
        ),
        ("set-section-decision-status --section reed --status removed --superseding 1", "no other"),
        (
            "set-section-body --doc LOG.md --section changelog --body-file docs/guide.md",
            "frozen-ledger",
        ),
        ("add-cross-ref --doc SPEC.md --from 1 --to gone", "not a section"),
        ("append-changelog-entry --entry-id x", "needs its decision"),
    ],
    ids=range(17),
)
def test_a_refusal_says_why_and_changes_nothing(code, command, reason):
    assert reason in code.fails(1, *command.split())


def test_an_entry_id_is_taken_wherever_it_is(code):
    for name in ("Round 1", "Round 7 — again"):
        assert "frozen" in code.fails(
            1, "append-changelog-entry", "--entry-id", name, "--decision", "x"
        )


def test_stores_that_cannot_be_written(code):
    command = ("add-section", "--section", "a", "--title", "A")
    assert "version 24" in code.write({STORE: store(schema_version=24)}).fails(1, *command)
    assert "invalid JSON" in code.write({STORE: "{"}).fails(2, *command)
    assert "mnemo init" in code.write({TOML: None}).fails(2, *command)


def test_unknown_fields_and_the_file_s_form_survive(docs):
    text = store(
        {"a": {"x": [1.5, None, {}], "intent": "\\ud83d"}}, other={"b": True}, schema_version=4
    ).replace("\\\\", "\\")
    docs.write({STORE: text.replace("\n", "\r\n").encode("utf-8-sig")}).ok(
        "add-section", "--section", "b", "--title", "B"
    )
    expected = text.replace("    }\n  },", '    },\n    "b": {\n      "title": "B"\n    }\n  },', 1)
    assert (docs.root / STORE).read_bytes() == expected.replace("\n", "\r\n").encode("utf-8-sig")


def test_other_paths_and_no_regeneration(docs):
    docs.ok(
        "add-section", "--section", "a", "--title", "A", "--sidecar", "s.json", "--output", "p.md"
    )
    docs.ok(
        "set-section-intent",
        "--section",
        "a",
        "--intent",
        "New",
        "--sidecar",
        "s.json",
        "--output",
        "p.md",
        "--no-regenerate",
    )
    assert "New" in docs.read("s.json") and "p.md" in docs.fails(
        1, "verify-generated", "--sidecar", "s.json", "--output", "p.md"
    )


def test_superseding_lists_the_code_without_blocking(code):
    said = code.ok(
        "set-section-decision-status",
        "--section",
        "reed",
        "--status",
        "superseded",
        "--superseding",
        "1",
    ).err
    assert "citation-superseded" in said and "  src/reed.rs:1\n" in said


@pytest.mark.slow
def test_twelve_writers_lose_nothing(code):
    def add(number):
        return code.process(
            *MNEMO, "append-changelog-entry", "--entry-id", f"Round {number}", "--decision", "x"
        ).status

    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(add, range(8, 20))) == {0}
    assert len(records(code, "changelog_entries")) == 13
    code.audit().passes()


def test_python_api(code):
    assert (
        mnemo.apply_mutation(
            "set_section_inputs", code.root, section_id="reed", bullets=["Yarn"]
        ).target_id
        == "reed"
    )
    with pytest.raises(mnemo.RefusedError) as refusal:
        mnemo.apply_mutation(
            "set_section_impact_scope", code.root, section_id="reed", refs=["gone"]
        )
    assert refusal.value.report.findings[0].rule == "orphan-ref"
    with pytest.raises(mnemo.MnemoError, match="bullets"):
        mnemo.apply_mutation("set_section_inputs", code.root, section_id="reed", bullets="Yarn")


class TestRename:
    def test_a_record_with_its_children_and_citers(self, code):
        for command in (
            ("add-section", "--section", "reed/dents", "--title", "Dents"),
            ("set-section-impact-scope", "--section", "reed/dents", "--refs", "reed"),
            (
                "append-changelog-entry",
                "--entry-id",
                "Round 8",
                "--decision",
                "x",
                "--impact",
                "reed,reed/dents",
            ),
        ):
            code.ok(*command)
        assert (
            "src/reed.rs:1"
            in code.commit({"docs/a.md": "§reed/dents"}).ok("rename-section", "reed", "comb").err
        )
        code.ok("rename-section", "comb", "sley")
        assert records(code)["sley/dents"] == {
            "title": "Dents",
            "impact_scope": ["sley"],
            "former_ids": ["reed/dents", "comb/dents"],
        }
        assert code.read("docs/a.md") == "§sley/dents" and "§sley;" in code.read("src/reed.rs")
        assert {each["rule"] for each in code.check().all} <= {"implementation-missing"}

    def test_a_heading_that_an_entry_names(self, code):
        code.ok(
            "append-changelog-entry", "--entry-id", "Round 8", "--decision", "x", "--impact", "3"
        )
        code.commit().ok("rename-section", "3", "4")
        assert records(code)["4"] == {"former_ids": ["3"]}
        code.check().is_clean()
        code.commit().write({"docs/guide.md": ""}).edit("SPEC.md", "## 4. ", "## ").check().rejects(
            f"orphan-ref {STORE}"
        )


class TestMarkdown:
    def test_sections(self, docs):
        docs.write({"body": "\nText.\n"})
        docs.ok(
            "add-section",
            "--doc",
            "SPEC.md",
            "--parent",
            "2",
            "--numbered-id",
            "2.2",
            "--title",
            "Pirns",
            "--body-file",
            "body",
        )
        docs.ok("set-section-body", "--doc", "SPEC.md", "--section", "1", "--body-file", "body")
        docs.ok("add-cross-ref", "--doc", "SPEC.md", "--from", "2.2", "--to", "docs/guide.md#start")
        for status in (("removed",), ("superseded", "--superseding", "1")):
            docs.ok(
                "set-section-decision-status",
                "--doc",
                "SPEC.md",
                "--section",
                "3",
                "--status",
                *status,
            )
        added = "### 2.2 Pirns\n\nText.\n\nSee [docs/guide.md#start](docs/guide.md#start).\n\n"
        expected = SPEC.replace("Wind it evenly", "Text").replace(
            "## 3. Finishing", added + "## 3. Finishing\n\n**Status**: superseded by §1"
        )
        assert docs.read("SPEC.md") == expected and not (docs.root / STORE).exists()

    @pytest.mark.parametrize(
        ("before", "after"),
        [
            (LOG + "\n## End\n", LOG + "- Round 9 (dye):\n  - Woad.\n\n## End\n"),
            (GUIDE, GUIDE + "\n## Changelog\n\n- Round 9 (dye):\n  - Woad.\n"),
            (
                "# Changelog\n\n## Round 4\n\n## Round 3\n",
                "# Changelog\n\n## Round 9 (dye):\n\n- Woad.\n\n## Round 4\n\n## Round 3\n",
            ),
        ],
    )
    def test_an_entry_follows_the_doc_s_style(self, docs, before, after):
        docs.commit({"LOG.md": before, "body": "- Woad.\n"})
        docs.ok(
            "append-changelog-entry",
            "--doc",
            "LOG.md",
            "--entry-id",
            "Round 9",
            "--title",
            "dye",
            "--body-file",
            "body",
        )
        assert docs.read("LOG.md") == after


def test_an_entry_s_body_keeps_its_shape(docs, tmp_path):
    (tmp_path / "body").write_text("We chose\nwool.\n\n* Costs\n  - Wool: 3\n\n```\nx\n\n y\n```\n")
    command = "append-changelog-entry", "--doc", "LOG.md", "--body-file", tmp_path / "body"
    docs.ok(*command, "--entry-id", "Round 3")
    assert docs.read("LOG.md").endswith(
        "- Round 3:\n  - We chose\n    wool.\n\n  - Costs\n    - Wool: 3\n\n  ```\n  x\n\n   y\n  ```\n"
    )
    (tmp_path / "body").write_text("## Costs\n")
    assert "heading" in docs.fails(1, *command, "--entry-id", "Round 4")


def test_a_rename_reaches_the_prose_of_records(docs):
    assert "install-hooks" in docs.ok("add-section", "--section", "reed", "--title", "Reed").err
    intent = "Après §reed et §3, not `§reed`, §reeds or RFC 793 §3."
    assert not docs.ok("set-section-intent", "--section", "reed", "--intent", intent).err
    assert "1 reference" in docs.ok("rename-section", "reed", "beater").out
    docs.ok("rename-section", "3", "7")
    expected = "Après §beater et §7, not `§reed`, §reeds or RFC 793 §3."
    assert records(docs)["beater"]["intent"] == expected
    docs.check().passes()


def test_a_reference_that_no_rule_reads_is_said_to_be_so(code):
    command = "add-cross-ref", "--doc", "SPEC.md", "--from", "1", "--to"
    assert "no rule checks §reed" in code.ok(*command, "reed").err
    assert not code.ok(*command, "3").err


@pytest.mark.parametrize(
    ("text", "bullets"), [("+ 5 V rail\n- \n", ["+ 5 V rail"]), ("+ a\n+ b\n", ["a", "b"])]
)
def test_bullet_markers(code, tmp_path, text, bullets):
    (tmp_path / "bullets").write_text(text)
    code.ok("set-section-inputs", "--section", "reed", "--bullets-file", tmp_path / "bullets")
    assert records(code)["reed"]["inputs_bullets"] == bullets


PAGE = "docs/GENERATED.md"
FAMILY = store(
    {"loom": {"title": "Loom"}, "reed": {"title": "Reed", "parent_section": "loom"}},
    inventory_entries={"T_1": {"status": "active", "section_ref": "loom"}},
    schema_version=4,
)


@pytest.fixture
def family(repo):
    repo.commit({TOML: "[workspace]\n", STORE: FAMILY}).ok("generate-docs")
    return repo.commit()


def test_a_rename_carries_parents_and_the_inventory(family):
    family.ok("rename-section", "loom", "frame")
    assert records(family)["reed"]["parent_section"] == "frame"
    assert records(family, "inventory_entries")["T_1"]["section_ref"] == "frame"
    assert json.loads(family.ok("query", "reed", "--json").out)["parent_section"] == "frame"


def test_a_parent_and_an_inventory_row_hold_a_section(family):
    said = family.fails(1, "remove-section", "--section", "loom", "--reason", "Sold")
    assert "`parent_section` of `reed`" in said and "`section_ref` of `T_1`" in said


def test_a_missing_parent_can_be_carried(family):
    family.edit(STORE, '"parent_section": "loom"', '"parent_section": "shed"')
    family.check().rejects("orphan-ref")
    row = 'doc = "x"\nfrom = "reed"\nto = "shed"\nkind = "atomic_section_ref"\nreason = "Later"\n'
    family.append(TOML, f"\n[[orphan_ledger]]\n{row}").commit().audit().passes()


@pytest.mark.parametrize("written", ["round 2", "Round two", "2", "Sprint 2"])
def test_an_entry_id_must_be_citable(family, written):
    said = family.fails(1, "append-changelog-entry", "--entry-id", written, "--decision", "Oil")
    assert "nothing could cite" in said


INTENT = ("set-section-intent", "--section", "reed", "--intent")


@pytest.mark.parametrize("command", [(*INTENT, "Beat"), ("rename-section", "loom", "frame")])
@pytest.mark.parametrize("is_staged", [False, True])
def test_edits_of_the_page_are_not_dropped(family, command, is_staged):
    family.append(PAGE, "\nA thought that is nowhere else.\n")
    if is_staged:
        family.git("add", "-A")
    assert "uncommitted edits" in family.fails(1, *command)
    family.ok("generate-docs")
    family.ok(*command)


def test_a_page_that_only_lags_is_rendered_again(family):
    family.ok(*INTENT, "Beat")
    family.ok(*INTENT, "Beat the weft", "--no-regenerate")
    family.edit(STORE, '"Loom"', '"Big loom"').ok(*INTENT, "Beat it twice")
    assert "Big loom" in family.read(PAGE)
    family.append(PAGE, "\nGit has this line.\n").commit().ok(*INTENT, "Beat once")
