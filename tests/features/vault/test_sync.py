"""vault-sync's upkeep: sync and refresh."""

import json
import random
from datetime import date, timedelta

import pytest

from vaults import config, entity, manifest, repeats_unchanged, saved, task

KILN = "20 - Projects/Kiln"
BURNER = f"{KILN}/Tasks/Fit the burner.md"
DIGEST = "90 - Meta/Sessions/2026-05/2026-05-26-1100-s-1.md"
DRAFT = DIGEST.replace("2026-05/", "_pending/")


@pytest.fixture
def vault(repo):
    note = task("Fit the burner", "\nMine, about Ada.\n", aliases=["Burner"]).replace(
        "status:", "# Why.\nstatus:"
    )
    return repo.commit(config("vault-sync") | {f"{KILN}/Kiln.md": "# Kiln\n", BURNER: note})


def command(repo, *entities, **fields):
    return "vault", "sync", saved(repo, manifest(*entities, **fields)), "--apply"


def planned(repo, *entities, **fields):
    data = json.loads(repo.ok(*command(repo, *entities, **fields)[:-1], "--json").out)
    return data["entities"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("supplied", "action", "applied"),
    [
        (entity("Buy clay", confidence=0.75), "create", True),
        (entity("Buy clay", confidence=0.74), "create", False),
        (entity("fit the BURNER", confidence=0.6), "update", True),
        (entity("Burner", confidence=0.59), "update", False),
        (entity("Fit the burners", confidence=1), "ambiguous", False),
        (entity("Fit the burners", action="create"), "create", True),
        (entity("Fit the burners", target_path=BURNER), "update", True),
        (entity("Fit the burner 2"), "create", True),
        (entity("Fit the burner", type="decision"), "create", True),
        (entity("Fit the burner", action="delete", confidence=1), "delete", False),
        (entity("Fit the burner", action="move", confidence=1), "move", False),
    ],
)
def test_reconciling(vault, supplied, action, applied):
    before = vault.files()
    found = planned(vault, supplied)
    assert (found["action"], found["applied"], vault.files()) == (action, applied, before)
    repeats_unchanged(vault, *command(vault, supplied))
    assert (vault.read(BURNER) != before[BURNER].decode()) == (applied and action == "update")
    assert ("## Needs Review" in vault.read(DIGEST)) != applied


@pytest.mark.parametrize(
    ("kind", "project", "path"),
    [
        ("task", "cross-cutting", "60 - Tasks/X.md"),
        ("decision", "kiln", f"{KILN}/Decisions/X.md"),
        ("research", "Kiln", f"{KILN}/Research/X.md"),
        ("meeting", "Kiln", f"{KILN}/Meetings/2026-05-26-X.md"),
        ("person", "Kiln", "55 - People/X.md"),
        ("reference", "Kiln", "10 - Zettelkasten/References/X.md"),
        ("idea", "Kiln", "00 - Inbox/2026-05-26-X.md"),
        ("project", "Kiln", "20 - Projects/X/X.md"),
        ("task", "Loom", "20 - Projects/Loom/Loom.md"),
    ],
)
def test_folders(vault, kind, project, path):
    repeats_unchanged(vault, *command(vault, entity("X", kind), project=project))
    assert path in vault.files()
    vault.audit().passes().warns()


def test_an_update_changes_only_its_fields_and_logs_the_rest(vault):
    before = vault.read(BURNER)
    supplied = entity(
        "Burner", confidence=0.8, status="In Progress", next_steps=["Ask Ada"], aliases=["Jet"]
    )
    repeats_unchanged(vault, *command(vault, supplied, entity("Ada", "person")))
    expected = before.replace('"todo"', '"in_progress"').replace(
        'updated: "2026-05-04"', 'updated: "2026-05-26"'
    )
    log = "\n## Next steps\n\n- Ask [[Ada]]\n\n## Session Log\n\n### 2026-05-26 11:00 — session-s-1\n- Status: in_progress (was todo).\n- Next steps: Ask [[Ada]]\n"
    assert vault.read(BURNER) == expected + log
    repeats_unchanged(vault, *command(vault, entity("Burner", status="finished", aliases=["Jet"])))
    note = vault.read(BURNER)
    assert (
        note.count("### ") == 1
        and note.endswith("- Status: done (was in_progress).\n- Alias: Jet\n")
        and '"Burner", "Jet"' in note
    )


def test_the_wikilink_pass_links_only_plain_mentions(vault):
    text = "Ada met Ada Smith; not Adam, `Ada`, [[Kiln|Ada]], [Ada](https://example.com/Ada), #Ada or Plan."
    people = entity("Ada", "person"), entity("Ada Smith", "person"), entity("Bob", "person", 0.1)
    repeats_unchanged(
        vault, *command(vault, entity("Plan", summary=f"{text} Bob", aliases=["Ada's"]), *people)
    )
    note = vault.read(f"{KILN}/Tasks/Plan.md")
    assert (
        text.replace("Ada met Ada Smith", "[[Ada]] met [[Ada Smith]]") + " Bob\n" in note
        and 'aliases: ["Ada\'s"]' in note
    )


@pytest.mark.parametrize(
    "title",
    [
        "../../x",
        "a/b # c",
        "[[x|y]]",
        "two\n## Session Log",
        "Tasks Index",
        ".hidden",
        "NUL",
        "%% <!-- `x",
        "가" * 400,
        "$a$ {{b}} ^c",
    ],
)
def test_no_title_leaves_its_folder_or_breaks_a_page(vault, title):
    text = title.replace("[[", "")
    repeats_unchanged(
        vault,
        *command(
            vault,
            entity(title, summary=text),
            entity("Y", project=title),
            summary=text,
            session=text,
        ),
    )
    assert (
        len(
            [
                path
                for path in vault.files()
                if path.startswith(f"{KILN}/Tasks/") and path.count("/") == 3
            ]
        )
        == 3
    )
    assert all(
        path.startswith(("20 - Projects/", "90 - Meta/", "mnemosyne")) for path in vault.files()
    )
    vault.audit().is_clean()


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"session_id": None}, "`session_id`"),
        ({"ended_at": "yesterday"}, "`ended_at`"),
        ({"entities": {}}, "`entities`"),
        ({"entities": [entity("A", "chore")]}, "`entities[0].type`"),
        ({"entities": [entity("A", confidence=95)]}, "`entities[0].confidence`"),
        ({"entities": [entity("A"), entity("B", status="whenever")]}, "`entities[1].status`"),
        ({"entities": [entity("A", target_path="../outside.md")]}, "`entities[0].target_path`"),
    ],
)
def test_a_malformed_manifest_names_the_field(vault, change, field):
    assert field in vault.fails(2, "vault", "sync", saved(vault, manifest() | change), "--apply")


def test_an_empty_session_writes_nothing(vault):
    before = vault.files()
    assert (vault.ok(*command(vault)).out, vault.files()) == ("Nothing to sync.\n", before)


def test_a_review_stops_at_the_draft_which_is_then_filed(vault):
    before, sync = set(vault.files()), command(vault, entity("Buy clay", summary="For [[Kiln]]."))
    repeats_unchanged(vault, *sync, "--review")
    assert (
        set(vault.files()) - before == {DRAFT}
        and "status: draft" in vault.read(DRAFT)
        and "# Buy clay" in vault.read(DRAFT)
    )
    repeats_unchanged(vault.append(DRAFT, "\n- Looks right.\n    - Really.\n"), *sync)
    digest = vault.read(DIGEST)
    assert (
        DRAFT not in vault.files()
        and "status: applied" in digest
        and "- Looks right.\n    - Really." in digest
        and "Proposed" not in digest
    )


def test_hygiene_is_observed_and_not_repaired(vault):
    vault.commit({"Blank.md": "", "Undated.md": "---\ntype: recipe\n---\n[[Blank]]"}).ok(
        *command(vault, entity("X"))
    )
    for words in (
        "`Blank.md` is empty",
        "Nothing links to `Undated.md`",
        "`Undated.md` has no `updated`",
    ):
        assert words in vault.read(DIGEST)


def test_the_commit_holds_only_the_session_s_markdown(vault):
    vault.ok("install-hooks")
    vault.write({".obsidian/workspace.json": "{}", "staged.txt": "x", "Unrelated.md": "x"}).git(
        "add", "staged.txt"
    )
    assert "passed its audit" in vault.ok(*command(vault, entity("Buy [clay]*")), "--commit").out
    assert vault.git("status", "--short").split("\n") == [
        "A  staged.txt",
        "?? .obsidian/",
        "?? Unrelated.md",
    ]
    assert vault.git("log", "-1", "--format=%s") == "chore(vault): sync session s-1 — Worked on it."


def test_uncommitted_work_stops_a_sync(vault):
    vault.write({"New.md": "x"})
    assert "on its own" in vault.fails(
        1, *command(vault, entity("X", summary="[[New]]")), "--commit"
    )
    assert "Fit the burner.md" in vault.append(BURNER, "Typing").fails(
        2, *command(vault, entity("X"))
    )


def test_a_failed_commit_is_completed_by_the_same_command(vault):
    hook = vault.root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\necho Not now; exit 1\n")
    hook.chmod(0o755)
    sync = *command(vault, entity("X")), "--commit"
    assert "Not now" in vault.mnemo(*sync).err
    hook.unlink()
    vault.ok(*sync)
    assert vault.git("status", "--short") == ""


def test_refresh_keeps_what_a_person_wrote_in_a_derived_page(vault):
    mine = "# Tasks\n\n```dataview\nLIST\n```\n\n## Notes\n\n- [[Fit the burner]] · urgent\n"
    vault.commit(
        {f"{KILN}/Tasks/Tasks Index.md": mine, f"{KILN}/Tasks/B.md": task("B", status="blocked")}
    )
    repeats_unchanged(vault, "vault", "refresh", "--apply")
    assert (
        vault.read(f"{KILN}/Tasks/Tasks Index.md")
        == f"{mine}- [[{KILN}/Tasks/B|B]] · blocked · 2026-05-04\n"
    )
    vault.edit(
        f"{KILN}/AGENT_BRIEF.md", "## Blockers\n", "## Blockers\n\nCall the supplier.\n"
    ).write({f"{KILN}/Tasks/B.md": None})
    repeats_unchanged(vault, "vault", "refresh", "--apply")
    assert "Call the supplier." in vault.read(f"{KILN}/AGENT_BRIEF.md")
    vault.audit().passes()


@pytest.mark.slow
def test_twenty_syncs_from_an_empty_vault(repo):
    repo.commit(config("vault-sync"))
    chance, statuses = random.Random(20), {}
    for number in range(20):
        project, title = chance.choice(["Kiln", "Loom"]), f"Step {chance.randrange(6)}"
        statuses[project, title] = chance.choice(["todo", "in_progress", "blocked", "done"])
        entities = (
            entity(title, status=statuses[project, title], next_steps=["Ask Ada"]),
            entity(f"Choice {number}", "decision"),
            entity("Ada", "person"),
        )
        day = date(2026, 5, 1) + timedelta(number * 4)
        sync = command(repo, *entities, session=f"s-{number}", day=day, project=project)
        repeats_unchanged(repo, *sync, *["--commit"] * (number % 2))
    repo.audit().is_clean()
    for (project, title), status in statuses.items():
        assert f"status: {status}" in repo.read(f"20 - Projects/{project}/Tasks/{title}.md")
        assert (f"|{title}]]" in repo.read(f"20 - Projects/{project}/AGENT_BRIEF.md")) == (
            status != "done"
        )
    assert repo.read("55 - People/Ada.md").count("\n### ") == 20
    assert (
        "2026-07-" in repo.read("90 - Meta/Agent Memory Map.md")
        and "up to date" in repo.ok("vault", "refresh").out
    )


@pytest.mark.parametrize(
    ("files", "fields"),
    [
        ({"Recipes/Stripe.md": "x"}, {}),
        ({"80 - Archive/Stripe.md": task("Stripe")}, {}),
        ({"60 - Tasks/Stripe.md": task("Stripe")}, {"action": "ambiguous"}),
    ],
)
def test_a_name_alone_does_not_pick_a_task(vault, files, fields):
    found = planned(vault.commit(files), entity("Stripe", **fields))
    assert (found["action"], found["match_candidates"]) == ("ambiguous", list(files))


def test_a_settled_ambiguity_leaves_the_review_list(vault):
    repeats_unchanged(
        vault, *command(vault, entity("Fit the burners"), entity("Paint", confidence=0.1))
    )
    repeats_unchanged(vault, *command(vault, entity("Fit the burners", target_path=BURNER)))
    assert "ambiguous" not in vault.read(DIGEST) and "Paint" in vault.read(DIGEST)


def test_a_new_namesake_captures_no_link(vault):
    old = "30 - Areas/A long folder/Another/Budget"
    vault.commit({f"{old}.md": "---\ntype: area\n---\n## Plan\n", "Home.md": "[[Budget#Plan|b]]\n"})
    repeats_unchanged(vault, *command(vault, entity("Budget"), entity("Update CLAUDE.md")))
    assert vault.read("Home.md") == f"[[{old}#Plan|b]]\n"


def test_an_older_session_keeps_a_newer_status_and_a_blocker_can_end(vault):
    repeats_unchanged(
        vault,
        *command(
            vault,
            entity("Burner", status="done"),
            entity("No van", "blocker"),
            session="s-3",
            day="2026-06-01",
        ),
    )
    assert "No van" in vault.read(f"{KILN}/AGENT_BRIEF.md")
    repeats_unchanged(vault, *command(vault, entity("Burner", status="wip")))
    repeats_unchanged(
        vault,
        *command(
            vault, entity("No van", "blocker", status="resolved"), session="s-4", day="2026-06-02"
        ),
    )
    assert 'status: "done"' in vault.read(BURNER) and "No van" not in vault.read(
        f"{KILN}/AGENT_BRIEF.md"
    )


def test_a_late_commit_takes_nobody_s_edits(vault):
    sync = command(vault, entity("X"))
    vault.ok(*sync)
    assert "edited since" in vault.append(f"{KILN}/Kiln.md", "Typing").fails(2, *sync, "--commit")


@pytest.mark.parametrize("title", ["Rebuild search index", "Rebuild Search Index"])
def test_a_note_about_an_index_is_no_index(vault, title):
    path, notes = (
        f"{KILN}/Tasks/{title}.md",
        {"Ideas/Price index.md": "x\n", "Ideas/Other.md": "y\n"},
    )
    repeats_unchanged(vault.commit(notes), *command(vault, entity(title)))
    vault.ok(*command(vault, entity(title, status="done"), session="s-2"))
    assert "status: done" in vault.read(path) and "## Notes" not in vault.read(path)
    assert f"{title}]] · done" in vault.read(f"{KILN}/Tasks/Tasks Index.md")
    assert vault.read("Ideas/Price index.md") == "x\n"


@pytest.mark.parametrize(
    ("ended", "status"),
    [("2026-05-26T09:00:00-07:00", "blocked"), ("2026-05-26T12:00:00+09:00", "done")],
)
def test_sessions_are_ordered_across_time_zones(vault, ended, status):
    repeats_unchanged(vault, *command(vault, entity("Burner", status="done")))
    vault.ok(*command(vault, entity("Burner", status="blocked"), session="s-2", ended_at=ended))
    assert f"status: {status}" in vault.read(BURNER).replace('"', "")


def test_a_commit_lists_no_note_that_stays_untracked(vault):
    vault.write({f"{KILN}/Tasks/Mine.md": task("Mine")})
    assert "passed its audit" in vault.ok(*command(vault, entity("Buy clay")), "--commit").out
    assert vault.git("status", "--short") == f'?? "{KILN}/Tasks/Mine.md"'


def test_a_person_s_sub_bullet_stays_with_its_note(vault):
    brief, remark = f"{KILN}/AGENT_BRIEF.md", "\n  - Ask Ada first.\n"
    repeats_unchanged(vault, "vault", "refresh", "--apply")
    line = next(each for each in vault.read(brief).split("\n") if "Fit the burner" in each)
    vault.edit(brief, f"{line}\n", line + remark).commit()
    repeats_unchanged(vault, *command(vault, entity("Apply"), entity("Wedge")))
    assert line + remark in vault.read(brief)
    repeats_unchanged(vault, *command(vault, entity("Burner", status="done"), session="s-2"))
    assert f"/Fit the burner]]:{remark}" in vault.read(brief)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (f"{KILN}/Tasks/Tasks.md", "# Tasks\n"),
        ("60 - Tasks/Tasks MOC.md", "# Tasks\n"),
        ("60 - Tasks/Board.md", "---\nkanban-plugin: board\n---\n"),
        (
            "90 - Meta/Sessions/_pending/a.md",
            "---\ntype: session\nstatus: draft\n---\n[[Not yet]]\n",
        ),
    ],
)
def test_overviews_and_drafts_pass(vault, path, text):
    vault.write({path: text}).check().passes()


@pytest.mark.parametrize(("turns", "status"), [(3, 0), (30, 1)])
def test_a_recording_s_transcript_is_raw(vault, turns, status):
    lines = (f"[00:{n:02}:00] Ada: Yes.\n[00:{n:02}:30] Bo: No.\n" for n in range(turns))
    assert vault.write({"Call.md": "# Call\n\n" + "".join(lines)}).check().status == status


@pytest.mark.parametrize(("opening", "later"), [("fitter", "boss"), ("A fitter.", "A fitter.")])
def test_an_opening_that_is_only_the_role_follows_it(vault, opening, later):
    ada = "55 - People/Ada.md"
    vault.ok(*command(vault, entity("Ada", "person", role="fitter")))
    vault.edit(ada, "# Ada\n\nfitter\n", f"# Ada\n\n{opening}\n").commit()
    promoted = entity("Ada", "person", role="boss")
    repeats_unchanged(vault, *command(vault, promoted, session="s-2", day="2026-05-27"))
    assert "role: boss" in vault.read(ada) and f"# Ada\n\n{later}\n" in vault.read(ada)


def test_a_path_keeps_its_brackets(vault):
    repeats_unchanged(vault, *command(vault, entity("Route", files_touched=["app/[[id]]/a.ts"])))
    assert "- `app/[[id]]/a.ts`" in vault.read(f"{KILN}/Tasks/Route.md")
