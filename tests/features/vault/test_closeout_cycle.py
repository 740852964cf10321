"""Writing proposals and receipts, closing receipts, and testing what is retrieved."""

import json
from datetime import date

import pytest
import yaml

from vaults import canonical, config, front, opaque, proposal, repeats_unchanged, saved, section

KILN = canonical(
    "Kiln",
    "\n## Notes\n\nThe fuel is gas.\n\n### Old\n\nWood.\n\n## Links\n",
    goal="Fire",
    steps=["Load"],
).replace("goal:", "blank:\ngoal:")
PROPOSAL = f"00_Inbox/Proposals/{date.today()}-patch-kiln-notes.md"
RECEIPT = f"00_Inbox/Receipts/{date.today()}-read-fuel.md"
NEW = "vault", "patch", "new"
CLOSE = "vault", "receipt", "close"
READ = "vault", "read", "fuel", "--receipt", "--apply"


@pytest.fixture
def vault(repo):
    return repo.commit(config("closeout") | {"Kiln.md": KILN, "parts/Flue.md": canonical("Flue")})


def data(repo, *arguments, **options):
    return json.loads(repo.ok(*arguments, "--json", **options).out)


def fields_of(text):
    return next(yaml.safe_load_all(text))


def patched(vault, *options):
    """Propose a change to Kiln.md and apply it. Gives the note."""
    path = data(vault, *NEW, "Kiln", *options, "--apply")["proposal"]
    vault.ok("vault", "patch", "apply", path, "--apply")
    return vault.read("Kiln.md")


def open_receipts(repo):
    """Those that `status` lists, which must be those that the rule warns of."""
    listed = data(repo, "vault", "status")["receipts"]
    findings = json.loads(repo.mnemo("validate-workspace", "--format", "json").out)["findings"]
    assert listed == [each["path"] for each in findings if each["rule"] == "receipt-unclosed"]
    return listed


def test_a_whole_cycle_passes_the_hook(vault):
    vault.ok("install-hooks")
    repeats_unchanged(vault, *READ)
    repeats_unchanged(vault, *NEW, "Kiln.md", "--section", "Notes", "--text", "Hot.", "--apply")
    assert vault.read("Kiln.md") == KILN and data(vault, "vault", "status")["pending_count"] == 2
    vault.ok("vault", "patch", "validate", PROPOSAL)
    vault.ok("vault", "patch", "apply", PROPOSAL, "--apply")
    # A note that was read has changed today, which does not say that this work changed it.
    assert open_receipts(vault) == [RECEIPT]
    vault.ok(*CLOSE, RECEIPT, "--with", "Kiln", "--apply")
    vault.git("add", "-A")
    vault.check().passes().warns()
    vault.git("commit", "-m", "Close out")
    assert "gas.\n\nHot.\n" in vault.read("Kiln.md")
    assert data(vault, "vault", "status")["pending_count"] == 0


def test_nothing_is_written_without_apply(vault):
    vault.ok(*READ)
    before = vault.files()
    for command in (
        ("vault", "read", "gas", "--receipt"),
        (*NEW, "Kiln", "--link", "Flue"),
        (*CLOSE, RECEIPT, "--with", "Kiln"),
    ):
        assert "Nothing was written" in vault.ok(*command).out and vault.files() == before
    assert "--receipt" in vault.fails(2, "vault", "read", "gas", "--apply")


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("One.\r\n\r\n- Two\r\n", "gas.\n\nOne.\n\n- Two\n\n### Old"),
        ("#hot today", "gas.\n\n#hot today\n\n### Old"),
        ("### New\n\nGas.", "Wood.\n\n### New\n\nGas.\n\n## Links"),
    ],
)
def test_text_reaches_its_section(vault, text, added):
    assert added in patched(vault, "--section", "Notes", "--text", text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_hash_fits_a_note_however_it_was_saved(vault, encoding):
    vault.write({"Kiln.md": KILN.replace("\n", "\r\n").encode(encoding)})
    vault.ok(*NEW, "Kiln", "--section", "Notes", "--text", "Hot.", "--apply")
    vault.ok("vault", "patch", "apply", PROPOSAL, "--apply")
    assert "\r\nHot.\r\n" in vault.files()["Kiln.md"].decode(encoding)


@pytest.mark.parametrize(
    "text",
    ["Glaze", "[soon]", "a: b", "null", "`x`", "goal: x", "# 6", "- a", "a\n```\nb", '"a" b'],
)
def test_a_single_value_stays_the_text_that_was_given(vault, text):
    assert fields_of(patched(vault, "--field", "goal", "--text", text))["goal"] == text


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("steps", "- Load\n- Fire", ["Load", "Fire"]),
        ("steps", "[Fire]", ["Fire"]),
        (
            "steps",
            '[[[Flue]], "a [[Flue]], b", [[Kiln]]]',
            ["[[Flue]]", "a [[Flue]], b", "[[Kiln]]"],
        ),
        ("blank", "[a, b]", ["a", "b"]),
        ("blank", "[WIP] Bricks", "[WIP] Bricks"),
    ],
)
def test_a_list_or_an_empty_field(vault, field, text, value):
    assert fields_of(patched(vault, "--field", field, "--text", text))[field] == value


def test_a_link_is_unambiguous_and_proposed_once(vault):
    vault.commit({"old/Flue.md": "Old."})
    assert "fits" in vault.fails(2, *NEW, "Kiln", "--link", "Flue")
    note = patched(vault, "--link", "parts/Flue.md", "--text", "its\n%% draught")
    assert section(note, "Links") == "- [[parts/Flue]]: its %\\% draught"
    before = vault.files()
    assert data(vault, *NEW, "Kiln", "--link", "parts/Flue", "--apply")["proposal"] is None
    assert "would be lost" in vault.fails(1, *NEW, "Kiln", "--link", "parts/Flue", "--text", "tall")
    assert vault.files() == before


def test_another_change_gets_another_proposal(vault):
    for text in ("Hot.", "Cold.", "Hot."):
        vault.ok(*NEW, "Kiln", "--section", "Notes", "--text", text, "--source", "Ada", "--apply")
    waiting = data(vault, "vault", "status")["proposals"]
    assert len(waiting) == 2 and fields_of(vault.read(waiting[0]))["source"] == "Ada"


@pytest.mark.parametrize(
    ("status", "options", "said"),
    [
        (2, [], "exactly one"),
        (2, ["--section", "Notes", "--field", "goal", "--text", "x"], "exactly one"),
        (2, ["--section", "Notes"], "`text` is missing"),
        (2, ["--section", "Notes", "--text", " "], "`text` is empty"),
        (2, ["--section", "Notes", "--text", "a\udcff"], "`text` holds"),
        (2, ["--link", "Gone"], "`link`"),
        (2, ["--link", "Flue", "--into", "../out"], "`into`"),
        (2, ["--link", "Flue", "--into", "Kiln.md"], "is a file"),
        (2, ["--link", "Flue", "--into", "Templates"], "template"),
        (1, ["--section", "Gone", "--text", "x"], "no section"),
        (1, ["--section", "Notes", "--text", "a\n\n## Lost"], "one section"),
        (1, ["--section", "Links", "--text", "```\nopen"], "one section"),
        (1, ["--section", "Notes", "--text", "[[Gone]]"], "broken-link"),
        (1, ["--section", "Notes", "--text", f"ghp_{opaque(36)}"], "`text` holds"),
        (1, ["--field", "status", "--text", "paused"], "frontmatter"),
        (1, ["--field", "steps", "--text", "Fire"], "is a list"),
    ],
)
def test_a_proposal_that_could_not_be_applied_is_not_written(vault, status, options, said):
    assert said in vault.fails(status, *NEW, "Kiln", *options, "--apply")


def test_new_notes_go_beside_their_kind(vault):
    old = proposal("Kiln.md", KILN, "x", status="closed")
    vault.commit({"Archive/a.md": old, "Archive/b.md": old, "Review/c.md": old})
    assert data(vault, *NEW, "Kiln", "--link", "Flue")["proposal"].startswith("Review/")
    vault.ok(*READ, "--into", "Log")
    assert data(vault, "vault", "read", "gas", "--receipt")["receipt"].startswith("Log/")


@pytest.mark.parametrize("file", [".gitignore", ".git/info/exclude"])
def test_a_receipt_that_git_would_hide_is_refused(vault, file):
    assert "would ignore" in vault.write({file: "00_Inbox/\n"}).fails(2, *READ)


def test_a_vault_below_the_workspace_from_any_folder(repo):
    settings = '[vault]\nroot = "notes"\npreset = "closeout"\n'
    repo.commit({"mnemosyne.toml": settings, "notes/Kiln.md": KILN, "src/a.py": ""})
    edit = "--section", "Notes", "--text", "Hot.", "--apply"
    path = data(repo, *NEW, "../notes/Kiln.md", *edit, cwd="src")["proposal"]
    repo.ok("vault", "patch", "apply", path, "--apply", cwd="src")
    assert path == f"notes/{PROPOSAL}" and "Hot." in repo.read("notes/Kiln.md")


def test_a_vault_that_only_the_environment_names(repo, home):
    home.write({"vault/Kiln.md": KILN})
    outside = {"env": {"OBSIDIAN_VAULT_PATH": str(home.root / "vault")}}
    repo.ok(*READ, **outside)
    repo.ok(*NEW, "Kiln", "--section", "Notes", "--text", "Hot.", "--apply", **outside)
    repo.ok("vault", "patch", "apply", PROPOSAL, "--apply", **outside)
    assert data(repo, "vault", "status", **outside)["receipts"] == [RECEIPT]
    repo.ok(*CLOSE, RECEIPT, "--with", PROPOSAL, "--apply", **outside)
    assert data(repo, "vault", "status", **outside)["pending_count"] == 0


def test_a_receipt_lists_the_hits_and_changes_none(vault):
    vault.write({"Wood.md": canonical("Wood", "The fuel.", status="superseded")})
    hits = data(vault, "vault", "read", "fuel")["hits"]
    assert data(vault, *READ)["hits"] == hits
    assert section(vault.read(RECEIPT), "Notes read") == "- `Kiln.md`\n- `Wood.md` (historical)"
    vault.ok(*CLOSE, RECEIPT, "--with", "Kiln", "--apply")
    assert data(vault, "vault", "read", "fuel")["hits"] == hits


def test_a_receipt_keeps_a_path_as_it_is(vault):
    vault.commit({"It`s [a].md": "Fuel."}).ok(*READ)
    assert "- `` It`s [a].md ``" in vault.read(RECEIPT)


def test_reading_again_adds_to_an_open_receipt_only(vault):
    vault.ok(*READ)
    vault.write({"Coal.md": "A fuel."}).ok(*READ)
    assert section(vault.read(RECEIPT), "Notes read") == "- `Kiln.md`\n- `Coal.md`"
    repeats_unchanged(vault, *CLOSE, RECEIPT, "--no-durable-memory", "Note: #1\nonly", "--apply")
    assert fields_of(vault.read(RECEIPT))["no_durable_memory"] == "Note: #1 only"
    vault.ok(*READ)
    assert open_receipts(vault) == [RECEIPT.replace(".md", "-2.md")]


@pytest.mark.parametrize("query", ["[[Kiln]]", "a: b\n---\n# c", "../../x", "窯" * 300])
def test_a_query_stays_text(vault, query):
    vault.write({"Kiln.md": canonical("Kiln", updated=str(date.today()))})
    repeats_unchanged(vault, "vault", "read", query, "--receipt", "--apply")
    (receipt,) = open_receipts(vault)
    assert receipt.startswith("00_Inbox/Receipts/")


def test_a_secret_in_a_query_is_not_filed(vault):
    token = f"ghp_{opaque(36)}"
    said = vault.fails(1, "vault", "read", token, "--receipt", "--apply")
    assert "`query`" in said and token not in said


def test_a_second_closeout_joins_the_first(vault):
    vault.ok(*READ)
    for note in ("Kiln", "Flue", "Kiln"):
        repeats_unchanged(vault, *CLOSE, RECEIPT, "--with", note, "--apply")
    assert fields_of(vault.read(RECEIPT))["closeout"] == ["[[Kiln]]", "[[Flue]]"]
    assert open_receipts(vault) == []


@pytest.mark.parametrize(
    ("status", "arguments", "said"),
    [
        (2, ["R.md"], "exactly one"),
        (2, ["R.md", "--with", "Kiln", "--no-durable-memory", "x"], "exactly one"),
        (2, ["R.md", "--with", "Gone"], "`with`"),
        (2, ["R.md", "--no-durable-memory", "True"], "no reason"),
        (2, ["Gone.md", "--with", "Kiln"], "`file`"),
        (1, ["R.md", "--with", "Plain"], "cannot close"),
        (1, ["R.md", "--with", "R"], "cannot close"),
        (1, ["R.md", "--no-durable-memory", "Other"], "already"),
        (1, ["Kiln.md", "--with", "Flue"], "`type`"),
    ],
)
def test_a_refused_close_changes_nothing(vault, status, arguments, said):
    vault.write({"R.md": front(type="read-receipt", no_durable_memory="Mine"), "Plain.md": "Hi."})
    assert said in vault.fails(status, *CLOSE, *arguments, "--apply")


@pytest.mark.parametrize(
    ("case", "miss"),
    [
        ({"expect": ["Kiln.md", "Wood"], "forbid": ["Wood", "Flue"]}, None),
        ({"expect": "[[Kiln]]", "forbid": "00_Inbox/Web Clips/raw/a.md", "top": 1}, None),
        ({"expect": ["Wood"], "top": 1}, "`expect`: Wood.md is not in the top 1"),
        ({"forbid": ["Kiln"]}, "`forbid`: Kiln.md is hit 1, as current"),
        ({"forbid": ["Wod"]}, "`forbid`: Wod is not a note of this vault"),
        ({"forbid": ["Twin"]}, "`forbid`: Twin fits a/Twin.md and 1 other note"),
    ],
)
def test_eval(vault, case, miss):
    wood = canonical("Wood", "Fuel, fuel.", status="superseded")
    vault.write({"Wood.md": wood, "a/Twin.md": "A.", "b/Twin.md": "B."})
    cases = saved(vault, [{"query": "flue", "expect": ["Flue"]}, {"query": "fuel", **case}])
    result = vault.mnemo("vault", "eval", cases, "--json")
    answer = json.loads(result.out)
    assert [row["misses"] for row in answer["cases"]] == [[], [miss] if miss else []]
    assert (result.status, answer["passed"]) == ((1, False) if miss else (0, True))
    assert (miss or "2 of 2 cases passed") in vault.mnemo("vault", "eval", cases).out


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        ([], "the top level"),
        ({"query": "a"}, "the top level"),
        ([{"query": "a"}], "`[0]` needs"),
        ([{"query": "?", "expect": ["a"]}], "`[0].query`"),
        ([{"query": "a", "expects": ["a"]}], "did you mean `expect`"),
        ([{"query": "a", "expect": ["a"], "top": 0}], "`[0].top`"),
    ],
)
def test_bad_cases_name_their_field(vault, cases, said):
    assert said in vault.fails(2, "vault", "eval", saved(vault, cases))


def test_the_schema_of_the_cases(vault):
    schema = json.loads(vault.ok("vault", "schema", "eval").out)
    assert list(schema["$defs"]["Case"]["properties"]) == ["query", "expect", "forbid", "top"]
