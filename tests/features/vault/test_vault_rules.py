"""Note types, deletions, logs, and each preset's own rules."""

import hashlib
import json

import pytest

from harness import TOML
from vaults import CHUNK, DAY, canonical, concept, config, front, proposal, synthesis, task

TYPES = '[[vault.types]]\nname = "character"\npaths = ["people/**"]\nrequired = ["status", "faction"]\nenums = { status = ["alive", "dead"] }\n'
THREE_DAYS = [f"_raw/2026-05-0{day}/001.md" for day in (1, 2, 3)]


def subjects(findings, rule):
    return sorted(each["subject"] for each in findings.all if each["rule"] == rule)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "people/Ada.md",
            front(status="alive", faction="Potters", tags=["a"], created="2026-05-04T10:00"),
            [],
        ),
        ("people/README.md", "Who is who.", []),
        ("Ada.md", front(status="lost", tags="a"), []),
        ("people/Ada.md", "No header.", ["front matter"]),
        ("Ada.md", front(type="character", status="lost"), ["faction", "status: lost"]),
        (
            "people/Ada.md",
            "---\nstatus:\nfaction: x\ncreated: 2026-02-30\ntags: #a\n---\n",
            ["created: 2026-02-30", "status", "tags list"],
        ),
    ],
)
def test_own_types(repo, path, text, expected):
    repo.commit(config(extra=TYPES)).write({path: text})
    assert subjects(repo.check(), "frontmatter") == expected


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)


@pytest.mark.parametrize(
    "header", ["title: a: b\n", "a: [\n", "a: 1\na: 2\n", BOMB, "a: " + "[" * 5000 + "\n"]
)
def test_bad_yaml_is_one_finding_and_the_body_is_checked(repo, header):
    repo.commit(config(extra=TYPES)).write({"people/Ada.md": f"---\n{header}---\n[[Gone]]\n"})
    repo.check().rejects("frontmatter", "broken-link")


def test_a_row_changes_only_its_keys_of_a_preset_s_type(repo):
    extra = '[[vault.types]]\nname = "task"\nenums = { status = ["todo", "later"] }\n'
    repo.commit(config("vault-sync", extra)).write(
        {"A.md": task("A", status="later", created=None)}
    )
    assert subjects(repo.check(), "frontmatter") == ["created"]


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        ('preset = "obsidan"', "`obsidian`"),
        ("rot = 1", "`root`"),
        ('raw = ["../x"]', "vault.raw"),
        ("[[vault.types]]\npaths = []", "name"),
    ],
)
def test_bad_configuration(repo, extra, said):
    assert said in repo.write({TOML: f"[vault]\n{extra}\n"}).fails(2, "validate-workspace")


def test_asking_less_is_a_warning(repo):
    repo.commit(config(extra=TYPES)).edit(TOML, '"dead"', '"dead", "lost"').check().warns(
        "policy-weakened"
    )


@pytest.fixture
def closeout(repo):
    return repo.commit(
        config("closeout") | {"Home.md": "# Home\n", "P/Kiln.md": canonical("kiln", "\n## Notes\n")}
    )


def test_a_mistyped_closeout_type_is_still_held_to_the_schema(closeout):
    closeout.edit("P/Kiln.md", '"project"', '"projekt"').write({"Plain.md": front(type="recipe")})
    assert subjects(closeout.check(), "frontmatter") == ["type: projekt"]


@pytest.mark.parametrize(
    "route",
    [
        lambda repo: repo.write({"P/Kiln.md": None}),
        lambda repo: repo.write({"P/Kiln.md": ""}),
        lambda repo: repo.write({"P/Kiln.md": None, "Other/Kiln.md": "Something else.\n"}),
        lambda repo: repo.move("P/Kiln.md", ".trash/Kiln.md"),
        lambda repo: repo.move("P/Kiln.md", "P/Kiln.txt"),
        lambda repo: repo.write({"P/Kiln.md": None, TOML: None}),
        lambda repo: repo.write(
            {"P/Kiln.md": None, TOML: '[vault]\n[rules]\nprotected-deletion = "off"\n'}
        ),
        lambda repo: repo.write({"P/Kiln.md": None, "P/Glaze.md": canonical("glaze", "Dip it.\n")}),
    ],
)
def test_no_route_deletes_a_canonical_note(closeout, route):
    route(closeout).check().rejects("protected-deletion P/Kiln.md")


def test_archiving_drafts_and_proposals(closeout):
    closeout.commit(
        {"D.md": canonical("d", status="draft"), "Q.md": canonical("q", type="proposal")}
    )
    rewritten = canonical("kiln", "Entirely other words.\n" * 30, status="archived")
    closeout.write(
        {"D.md": None, "Q.md": None, "P/Kiln.md": None, "Archive/Old.md": rewritten}
    ).check().passes()


def test_an_amendment_covers_one_deletion(closeout):
    closeout.write({"P/Kiln.md": None}).ok("amend", "P/Kiln.md", "--reason", "Private")
    closeout.check().passes().warns("policy-weakened")
    closeout.commit({"P/Kiln.md": canonical("again")}).write({"P/Kiln.md": None}).check().rejects(
        "protected-deletion"
    )


def test_mass_deletion_in_any_vault(repo):
    files = {f"old/{n}.md": f"Note {n}.\n" for n in range(21)}
    repo.commit(config() | files).write(dict.fromkeys(list(files)[1:])).check().passes()
    repo.write({"old/0.md": None}).check().rejects(*["protected-deletion"] * 21)
    repo.ok("amend", "old/", "--reason", "Obsolete")
    repo.check().passes()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("00_Inbox/Web Clips/raw/page.html", "<p>x"),
        ("Transcripts/call.md", "x"),
        ("Call.md", front(type="transcript")),
        ("Call.md", "**User:** hi\n\n**Assistant:** hello\n\n" * 3),
        ("Call.md", "You said:\nhi\n\nChatGPT said:\nhello\n\n" * 3),
        ("Call.md", "## Turn\nUser: why\nAssistant: It is hot.\n\n" * 3),
        ("Call.md", "## Turn\nUser: Is it hot?\nAssistant: Yes\n\n" * 3),
        ("call.vtt", "WEBVTT\n"),
        ("chat.jsonl", '{"role": "user"}\n{"role": "assistant"}\n'),
    ],
)
def test_raw_content(closeout, path, text):
    closeout.write({path: text}).check().rejects(f"raw-content {path}")
    closeout.commit().write({path: None}).check().passes()


@pytest.mark.parametrize(
    "record",
    [
        "## Clinic {}\nUser: deploy\nAssistant: Bob\n\n",
        "- Clinic {}\n  - **User:** deploy\n  - **Assistant:** Dr. Bob Ray\n",
    ],
)
def test_a_roster_is_no_transcript(closeout, record):
    closeout.write({"A.md": "".join(map(record.format, range(5)))}).check().passes()


def test_a_quoted_exchange_is_no_transcript(closeout):
    closeout.write(
        {"A.md": "User: hi\nAssistant: hello\n", "00_Inbox/Web Clips/raw/.gitkeep": ""}
    ).check().passes()


def test_a_decision_falls_due_without_any_change(closeout, monkeypatch):
    closeout.commit({"D.md": canonical("d", type="decision", revisit_after="2999-01-01")})
    assert subjects(closeout.audit(), "stale-note") == []
    monkeypatch.setattr("mnemo.core.engine.triage.time.strftime", lambda _: "2999-01-02")
    assert subjects(closeout.audit(), "stale-note") == ["revisit_after"]


def test_a_proposal_goes_stale_with_its_target_but_not_its_line_ends(closeout):
    closeout.commit({"Q.md": proposal("P/Kiln.md", closeout.read("P/Kiln.md"), "- x")})
    closeout.edit("P/Kiln.md", "\n", "\r\n").check().warns()
    closeout.append("P/Kiln.md", "More.").check().warns("patch-stale Q.md")


def test_a_receipt_is_closed_by_a_link_either_way(closeout):
    closeout.write({"R.md": front(type="read-receipt") + "[[Home]]"}).check().warns(
        "receipt-unclosed"
    )
    closeout.append("P/Kiln.md", "[[R]]").check().warns()


@pytest.mark.parametrize(
    ("fields", "body", "is_closed"),
    [
        ({"created": "2026-06-01"}, "- [[Kiln]]", False),
        ({}, "- [[Kiln]]", False),
        ({"created": "2026-06-01"}, "# Before the closeout\n\n- [[Kiln]], [[S]]", False),
        ({"created": "2026-05-04"}, "- [[Kiln]]", True),
        ({}, "[[S]]", True),
        ({"created": "2026-06-01", "closeout": "[[Kiln]]"}, "", True),
        ({"created": "2026-06-01"}, "## Closeout\n\n[[Kiln]]", True),
        ({"created": "2026-06-01"}, "Closed by [[Kiln]].", True),
    ],
)
def test_a_note_that_was_only_read_closes_no_receipt(closeout, fields, body, is_closed):
    closeout.commit({"S.md": canonical("s", type="session")})
    found = closeout.write({"R.md": front(type="read-receipt", **fields) + body}).check()
    assert found.listed("warn") == ([] if is_closed else ["receipt-unclosed R.md:2"])


@pytest.mark.parametrize(
    ("new", "status"),
    [
        (front(type="character", eyes="grey") + "# Isolde\n", 0),
        (front(type="character", eyes="brown") + "# Isolde\n", 1),
    ],
)
def test_a_short_note_is_renamed_with_its_title(repo, new, status):
    kind = '[[vault.types]]\nname = "character"\nprotected = true\n'
    old = front(type="character", eyes="grey") + "# Ysolde\n"
    repo.commit(config(extra=kind) | {"Ysolde.md": old})
    assert repo.write({"Ysolde.md": None, "Isolde.md": new}).check().status == status


def test_a_title_alone_makes_no_rename(repo):
    kind = '[[vault.types]]\nname = "character"\npaths = ["*.md"]\nprotected = true\n'
    repo.commit(config(extra=kind) | {"Ysolde.md": "# Ysolde\n"})
    repo.write({"Ysolde.md": None, "Tam.md": "# Tam\n"}).check().rejects("protected-deletion")


@pytest.fixture
def mason(repo):
    files = {
        CHUNK: "Gas heats evenly.\n",
        "concepts/gas.md": concept("Gas"),
        "index.md": "[[concepts/gas]]\n",
    }
    return repo.commit(config("memory-mason") | files)


@pytest.mark.parametrize("link", ["gas", "ai-knowledge/concepts/gas", "001", "./concepts/gas"])
def test_link_style_and_its_repair(mason, link):
    mason.append("index.md", f"[[{link}|x]]\n").check().rejects("link-style index.md:2")
    mason.commit().ok("fix", "--apply")
    mason.audit().passes()


def test_a_subfolder_s_links_reach_the_whole_vault(repo):
    files = {
        "Diary.md": "[[Gone]]",
        "ai/concepts/gas.md": concept("Gas", "[[Diary]] [[ai/concepts/gas]]"),
    }
    repo.commit(
        config("memory-mason", 'root = "ai"\nlink_prefix = true\n') | files
    ).audit().passes()
    repo.append("ai/concepts/gas.md", " [[concepts/gas]]").check().rejects("link-style")


def test_status_follows_the_evidence(mason):
    mason.write(
        {"concepts/gas.md": concept("Gas", status="growing", sources=[CHUNK] * 3)}
    ).check().rejects("concept-status")
    mason.write(
        {"concepts/gas.md": concept("Gas", status="growing", sources=THREE_DAYS)}
    ).check().passes()
    mason.edit("concepts/gas.md", "growing", "evergreen").check().rejects("concept-status")
    mason.write({"synthesis/kiln.md": synthesis("gas")}).check().passes()
    mason.commit().write({"synthesis/kiln.md": synthesis()}).check().rejects(
        "concept-status concepts/gas.md"
    )
    mason.git("reset", "--hard")
    mason.append("concepts/gas.md", "\n> [!contradiction] No.\n").check().rejects("concept-status")


def test_created_may_not_change_even_in_a_move(mason):
    mason.move("concepts/gas.md", "concepts/fuel.md").edit("index.md", "gas", "fuel")
    mason.edit("concepts/fuel.md", f'created: "{DAY}"', "created: 2026-06-01").check().rejects(
        "concept-status"
    )


def test_a_raw_capture_is_protected(mason):
    mason.write({CHUNK: None}).check().rejects(f"protected-deletion {CHUNK}")


def test_derived_pages(mason):
    mason.write({f"concepts/c{n}.md": concept(f"C{n}") for n in range(4)})
    mason.check().warns(*["derived-stale index.md"] * 4, "derived-stale atlas/kiln.md")
    log = "".join(f"## [{DAY}T10:00:{n:02}Z] compile | x\n" for n in range(32))
    mason.commit().write(
        {
            "_meta/log.md": log,
            "_meta/context.md": "word " * 301,
            "synthesis/kiln.md": synthesis("c0", "c1", "c2"),
        }
    )
    assert subjects(mason.check(), "derived-stale") == [
        "evidence",
        "fold",
        "length",
        "synthesis/kiln.md",
    ]


@pytest.mark.parametrize("joined", ["A\n\nB", "A\nB", "A\n\n\nB\n", "A\n\nB\n"])
def test_manifest_drift(mason, joined):
    entry = {
        "hash": hashlib.sha256(joined.encode()).hexdigest()[:16],
        "pages_created": ["concepts/gas.md"],
    }
    records = {
        "_meta/manifest.json": json.dumps({"sources": {DAY: entry}}),
        "_meta/state.json": json.dumps({"ingested": {DAY: entry}}),
    }
    mason.commit(
        {CHUNK: "A\r\n", f"_raw/{DAY}/002.md": "B\n", f"_raw/{DAY}/meta.json": "{}"} | records
    ).audit().warns()
    mason.append(CHUNK, "More").edit("_meta/manifest.json", "gas", "oil").write(
        {"_meta/state.json": "{}"}
    )
    assert subjects(mason.check(), "manifest-drift") == [DAY, f"{DAY} state", "concepts/oil.md"]
    mason.write({"_meta/manifest.json": '{"sources": []}'}).check().rejects(
        "unreadable _meta/manifest.json"
    )


def test_the_build_log_may_fold_but_not_change(mason):
    first, second = (
        f"## [{DAY}T10:0{n}:00Z] compile | {DAY}\n- Concepts created: {n}\n\n" for n in (1, 2)
    )
    mason.commit({"_meta/log.md": first + second}).write({"_meta/log.md": second}).check().rejects(
        "frozen-ledger"
    )
    mason.write({"_meta/folds/f.md": f"# Fold\n\n{first}"}).check().passes()
    mason.commit().edit("_meta/folds/f.md", "created: 1", "created: 7").check().rejects(
        "frozen-ledger _meta/folds/f.md"
    )


@pytest.fixture
def synced(repo):
    log = "\n## Session Log\n\n### 2026-05-26 11:00 — session-1\n- Asked [[Ada]] about [[Bob|the glaze]].\n"
    return repo.commit(
        config("vault-sync")
        | {"T.md": task("T", log), "Ada.md": "Fitter.\n", "Bob.md": "Glazier.\n"}
    )


def test_a_session_log_only_grows(synced):
    synced.append("T.md", "- More.\n\n### 2026-05-27 09:00 — session-2\n- Done.\n").edit(
        "T.md", "# T", "# Title"
    ).check().passes()
    synced.edit("T.md", "Asked", "Told").check().rejects("frozen-ledger T.md")


def test_a_logged_link_may_be_repaired_but_not_redirected(synced):
    synced.edit("T.md", "[[Ada]]", "[[Bob]]").check().rejects("frozen-ledger")
    synced.git("reset", "--hard")
    synced.move("Ada.md", "Ada Smith.md").move("Bob.md", "Rob.md").ok("fix", "--apply")
    assert "[[Ada Smith]] about [[Rob|the glaze]]" in synced.read("T.md")
    synced.check().passes()
    synced.commit().write({"Rob.md": None}).edit(
        "T.md", "[[Rob|the glaze]]", "the glaze"
    ).check().passes()


def test_vault_sync_audits_digests_and_lists_tasks(synced):
    synced.write({"90 - Meta/Sessions/2026-05/s.md": "---\nsession_id: [\n---\n"}).check().rejects(
        "digest-status"
    )
    folder = "20 - Projects/Kiln"
    synced.commit().write({f"{folder}/Tasks/A.md": task("A", status="blocked")})
    synced.check().warns(
        f"derived-stale {folder}/AGENT_BRIEF.md",
        f"derived-stale {folder}/Tasks/Tasks Index.md",
        "orphan-note",
    )
    synced.write(
        {f"{folder}/AGENT_BRIEF.md": "Nothing.", f"{folder}/Tasks/Tasks Index.md": "[[A]]"}
    )
    assert subjects(synced.check(), "derived-stale") == [f"{folder}/Tasks/A.md"]
