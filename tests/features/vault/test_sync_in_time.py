"""Late, continued and repeated sessions, and the edits that people make between them."""

import json
import random
import re

import pytest

from harness import PROJECT, Repo
from vaults import commit_on, config, entity, manifest, saved, section, task

KILN = "20 - Projects/Kiln"
BURNER = f"{KILN}/Tasks/Fit the burner.md"
BRIEF = f"{KILN}/AGENT_BRIEF.md"
VAULT = config("vault-sync") | {f"{KILN}/Kiln.md": "# Kiln\n"}


@pytest.fixture
def vault(repo):
    return repo.commit(VAULT)


def sync(repo, session, day, *entities, flags=("--commit",), **fields):
    supplied = manifest(*entities, session=session, day=f"2026-{day}", **fields)
    return repo.ok("vault", "sync", saved(repo, supplied), "--apply", *flags).out


def burner(**fields):
    return entity("Fit the burner", **fields)


def field(repo, key, path=BURNER):
    return "".join(re.findall(rf"(?m)^{key}: (.*)", repo.read(path))).strip('"')


def rollup(repo, month, heading, project="Kiln"):
    return section(repo.read(f"90 - Meta/Monthly Rollups/2026-{month}-{project}.md"), heading)


def digest(repo, session):
    (path,) = (path for path in repo.files() if path.endswith(f"-{session}.md"))
    return path


def pending(repo):
    return json.loads(repo.ok("vault", "status", "--json").out)["pending_count"]


def test_a_late_session_is_filed_in_its_place(vault):
    sync(vault, "c", "05-28", burner(status="done", due="2026-06-01", next_steps=["Light it"]))
    late = burner(status="todo", due="2026-05-30", next_steps=["Buy it"])
    assert "newer than this session" in sync(vault, "a", "05-26", late)
    note = vault.read(BURNER)
    assert (field(vault, "status"), field(vault, "due")) == ("done", "2026-06-01")
    assert section(note, "Next steps") == "- Light it"
    assert note.index("- Status: todo.") < note.index("session-c")


def test_a_session_that_only_confirms_a_status_dates_it(vault):
    sync(vault, "a", "05-26", burner(status="done"))
    sync(vault, "c", "05-28", burner(status="done"))
    sync(vault, "b", "05-27", burner(status="blocked"))
    assert field(vault, "status") == "done"


def test_a_newer_session_that_says_nothing_of_a_fact_does_not_hold_it(vault):
    sync(vault, "c", "05-28", burner())
    sync(vault, "a", "05-26", burner(status="blocked"))
    assert field(vault, "status") == "blocked"


def test_a_continued_session_counts_from_its_new_end(vault):
    sync(vault, "a", "05-26", burner(status="todo"))
    sync(vault, "b", "05-27", burner(status="blocked"))
    sync(vault, "a", "05-29", burner(status="done"))
    sync(vault, "c", "05-28", burner(status="in_progress"))
    assert field(vault, "status") == "done" and vault.read(BURNER).count("session-a") == 1
    assert field(vault, "ended_at", digest(vault, "a")).startswith("2026-05-29")


@pytest.mark.slow
@pytest.mark.parametrize("evidence", ["updated", "git", "updated, with no git"])
@pytest.mark.parametrize(("day", "status"), [("06-09", "done"), ("06-11", "blocked")])
def test_a_hand_edit_has_a_date(repo, tmp_path, evidence, day, status):
    has_git = "no git" not in evidence
    vault = repo.commit(VAULT) if has_git else Repo(tmp_path / "plain").write(VAULT)
    flags = ("--commit",) if has_git else ()
    sync(vault, "a", "05-26", burner(status="todo"), flags=flags)
    vault.edit(BURNER, "status: todo", "status: done")
    if evidence == "git":
        commit_on(vault, "2026-06-10")
    else:
        vault.edit(BURNER, "updated: 2026-05-26", "updated: 2026-06-10")
        if has_git:
            vault.commit()
    # A session that says nothing of the status rewrites the note's dates.
    sync(vault, "m", "06-20", burner(), flags=flags)
    sync(vault, "b", day, burner(status="blocked"), flags=flags)
    assert field(vault, "status") == status


def test_a_note_that_a_person_wrote_has_a_date_too(vault):
    vault.commit({BURNER: task("Fit the burner", status="done", updated="2026-06-10")})
    sync(vault, "a", "05-26", burner(status="done"))
    sync(vault, "b", "05-27", burner(status="todo"))
    assert field(vault, "status") == "done"


def test_a_session_that_repeats_itself_undoes_no_hand_edit(vault):
    said = burner(
        status="todo", due="2026-06-01", next_steps=["Buy it", "Lift it"], aliases=["Jet"]
    )
    sync(vault, "a", "05-26", said)
    vault.edit(BURNER, "status: todo", "status: done").edit(BURNER, "due: 2026-06-01\n", "")
    vault.edit(BURNER, "\n- Lift it", "\n- Mine").edit(BURNER, "[Jet]", "[]")
    commit_on(vault, "2026-05-27")
    sync(vault, "a", "05-28", said | {"next_steps": ["Lift it", "Light it"]})
    assert [field(vault, key) for key in ("status", "due", "aliases")] == ["done", "", "[]"]
    assert section(vault.read(BURNER), "Next steps") == "- Light it\n- Mine"


def test_an_item_that_a_person_wrote_under_stays(vault):
    sync(vault, "a", "05-26", burner(next_steps=["Buy it", "Lift it"]))
    vault.edit(BURNER, "\n- Buy it\n", "\n- Buy it\n  - From Ada\n").commit()
    sync(vault, "b", "05-27", burner(next_steps=["Light it"]))
    assert section(vault.read(BURNER), "Next steps") == "- Buy it\n  - From Ada\n- Light it"


@pytest.mark.parametrize(("edited", "left"), [("05-27", ""), ("05-29", "- No van")])
def test_clearing_the_blockers_spares_a_newer_one(vault, edited, left):
    sync(vault, "a", "05-26", burner(blockers=["No hose"]))
    commit_on(vault.edit(BURNER, "\n- No hose\n", "\n- No hose\n- No van\n"), f"2026-{edited}")
    sync(vault, "b", "05-28", burner(blockers=None))
    assert "No hose; No van" in section(vault.read(BRIEF), "Blockers")
    sync(vault, "b", "05-28", burner(blockers=[]))
    assert section(vault.read(BURNER), "Blockers") == left and "No van" in vault.read(BURNER)


def test_the_brief_lists_a_blocker_that_has_blockers_of_its_own(vault):
    sync(vault, "a", "05-26", entity("No van", "blocker", blockers=["No driver"]))
    assert "No van" in section(vault.read(BRIEF), "Blockers")


def test_a_summary_is_not_read_as_a_statement(vault):
    sync(vault, "a", "05-26", burner(status="todo"))
    sync(vault, "c", "05-28", burner(summary="Status: done."))
    sync(vault, "b", "05-27", burner(status="blocked"))
    assert field(vault, "status") == "blocked" and "by hand" not in vault.read(BURNER)


@pytest.mark.parametrize("fate", ["deleted", "archived"])
def test_a_session_does_not_bring_back_a_note(vault, fate):
    sync(vault, "a", "05-26", burner())
    if fate == "archived":
        vault.move(BURNER, "80 - Archive/Fit the burner.md")
    else:
        vault.write({BURNER: None}).edit(digest(vault, "a"), "[[Fit the burner]]", "Fit the burner")
    vault.ok("vault", "refresh", "--apply")
    sync(vault.commit(), "a", "05-27", burner(), entity("Paint"))
    assert BURNER not in vault.files() and pending(vault) == 0


def test_a_rollup_tells_of_its_own_month_and_project(vault):
    sync(
        vault, "a", "05-26", burner(status="blocked"), entity("Warp", status="done", project="Loom")
    )
    sync(vault, "c", "07-01", burner(status="done"))
    sync(vault, "b", "06-03", burner(status="done"))
    assert "Fit the burner]] · blocked" in rollup(vault, "05", "Blockers")
    assert [bool(rollup(vault, month, "Shipped")) for month in ("05", "06", "07")] == [0, 1, 0]
    assert "Warp" in rollup(vault, "05", "Shipped", "Loom")


def test_a_task_closed_by_hand_ships_in_that_month(vault):
    sync(vault, "a", "05-26", burner(status="todo"))
    commit_on(vault.edit(BURNER, "status: todo", "status: done"), "2026-06-10")
    vault.ok("vault", "refresh", "--apply")
    assert rollup(vault, "06", "Shipped") and rollup(vault, "05", "Open Tasks")
    assert not rollup(vault, "05", "Shipped")


def test_this_week_is_the_newest_session_s(vault):
    sync(vault, "b", "06-20", burner(due="2026-06-25"))
    sync(vault, "a", "05-01", entity("Paint"))
    assert "Fit the burner" in vault.read("60 - Tasks/This Week/This Week.md")


def test_a_held_item_is_kept_whole_and_pends_until_it_is_settled(vault):
    unsure = entity("Paint", confidence=0.7, next_steps=["Ask [[Nobody]]"], summary="Blue\nor red")
    sync(vault, "a", "05-26", unsure, entity("Sweep", confidence=0.1), entity("git", "entity"))
    kept = section(vault.read(digest(vault, "a")), "Needs Review")
    assert 'next_steps: ["Ask [[Nobody]]"]' in kept and 'summary: "Blue\\nor red"' in kept
    assert pending(vault) == 2
    line = next(each for each in kept.split("\n") if "Sweep" in each)
    vault.edit(digest(vault, "a"), f"{line}\n", "").commit()
    settled = unsure | {"confidence": 0.9, "next_steps": []}
    sync(vault, "a", "05-26", settled, entity("Sweep", confidence=0.1))
    assert pending(vault) == 0 and "Nobody" not in vault.read(digest(vault, "a"))


def test_held_fields_pend_too(vault):
    sync(vault, "a", "05-26", burner(due="2026-06-01"))
    sync(vault, "b", "05-27", burner(confidence=0.7, due="2026-06-01"))
    assert pending(vault) == 0
    sync(vault, "c", "05-28", burner(confidence=0.7, due="2026-06-09", status="done"))
    assert (pending(vault), field(vault, "due"), field(vault, "status")) == (
        1,
        "2026-06-01",
        "done",
    )


def test_a_shared_alias_merges_nothing(vault):
    sync(vault, "a", "05-26", entity("Ada Byrne", "person", aliases=["AB"]))
    said = sync(vault, "b", "05-27", entity("Al Boyd", "person", aliases=["AB"], role="Potter"))
    assert "also called “AB”" in said and "Potter" not in vault.read("55 - People/Ada Byrne.md")
    both = (entity(name, "person", aliases=["AB"]) for name in ("Ada Byrne", "Al Boyd"))
    sync(vault, "c", "05-28", *both, summary="AB came by.")
    assert "\nAB came by." in vault.read(digest(vault, "c"))


def test_a_new_project_is_announced(vault):
    assert "new project" not in sync(vault, "a", "05-26", burner())
    said = sync(vault, "b", "05-27", entity("Paint"), project="Kilns")
    assert "new project “Kilns” (did you mean “Kiln”?)" in said


def test_every_field_of_a_manifest_is_kept(vault):
    git = {"commits": [], "files_changed": ["flue.py"], "uncommitted": ["draft.py"]}
    said = sync(vault, "a", "05-26", burner(evidence_turn=12), cwd="~/kiln", git=git)
    text = vault.read(digest(vault, "a"))
    assert "not a known field" not in said
    assert all(each in text for each in ("turn 12", "~/kiln", "flue.py", "draft.py"))


PRIVATE = {
    "00 - Inbox/Selling up.md": "Hush.\n",
    "55 - People/Ada Secret.md": "---\ntype: person\naliases: [Ada]\n---\nHush about [[Kiln]].\n",
    f"{KILN}/Tasks/Paint the sheds.md": task("Paint the sheds", "Hush.\n"),
    f"{KILN}/Tasks/Tasks Index.md": "# Hush\n",
    "Ignored/Diary.md": "Hush.\n",
}


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_commit_holds_and_names_no_private_note(vault, is_staged):
    vault.commit({".gitignore": "Ignored/\n10 - */\n"}).write(PRIVATE)
    if is_staged:
        vault.git("add", "-A")
    entities = (
        burner(summary="With Ada and Stripe."),
        entity("Ada", "person", 0.7, role="Fitter"),
        entity("Paint the shed"),
        entity("Stripe", "reference"),
    )
    sync(vault, "a", "05-26", *entities, git={"uncommitted": ["00 - Inbox/Selling up.md"]})
    words = "Hush|Selling|Secret|sheds|Diary|Tasks Index|\\[\\[Stripe"
    assert vault.process("git", "grep", "-E", words, "HEAD").out == ""
    assert "session-a" in vault.read("55 - People/Ada Secret.md")
    assert vault.git("ls-tree", "-r", "--name-only", "HEAD", "--", BURNER) == BURNER


def test_a_commit_takes_what_earlier_syncs_left(vault):
    sync(vault, "a", "05-26", burner(), flags=())
    sync(vault, "b", "05-27", burner(status="done"), flags=())
    sync(vault, "c", "05-28", entity("Paint", parent="Fit the burner"))
    assert vault.git("status", "--short") == ""


@pytest.mark.parametrize("has_git", [False, True])
def test_a_released_vault_keeps_its_times(repo, tmp_path, has_git):
    files = Repo(PROJECT / "tests/released/c94e0f7/vault-sync").files()
    vault = repo.commit(files) if has_git else Repo(tmp_path / "plain").write(files)
    first = burner(status="todo", next_steps=["Order the hose"])
    assert "Already synced" in sync(vault, "s-1", "05-26", first, flags=())
    # The last session confirmed `done` without logging it.
    sync(vault, "late", "06-05", burner(status="blocked"), flags=())
    assert field(vault, "status") == "done" and "Status: blocked" in vault.read(BURNER)
    assert rollup(vault, "06", "Shipped") and not rollup(vault, "05", "Shipped")
    sync(vault, "next", "06-12", burner(status="todo", next_steps=["Light it"]), flags=())
    note = vault.read(BURNER)
    assert section(note, "Next steps") == "- Light it" and "Order the hose" in note
    assert field(vault, "status") == "todo" and "by hand" not in note


@pytest.mark.parametrize("is_late_commit", [False, True])
def test_pages_made_from_private_notes_stay_behind(vault, is_late_commit):
    hunt = "20 - Projects/Hunt"
    vault.write({f"{hunt}/Tasks/Acme.md": task("Acme"), f"{KILN}/Tasks/Hush.md": task("Hush")})
    sync(vault, "a", "05-25", entity("Write", project="Hunt", parent="Acme"), flags=())
    sync(vault, "b", "05-26", burner(), flags=())
    said = sync(vault, *(("b", "05-26") if is_late_commit else ("c", "05-27")), burner())
    assert "Did not commit" in said
    assert vault.process("git", "grep", "-E", "Acme|Hush", "HEAD").out == ""
    assert vault.git("status", "--short", "--", KILN) == f'?? "{KILN}/Tasks/Hush.md"'


@pytest.mark.parametrize(("day", "is_back"), [("05-28", False), ("06-11", True)])
def test_a_removed_item_has_a_date(vault, day, is_back):
    sync(vault, "a", "05-26", burner(next_steps=["Buy it", "Lift it"]))
    commit_on(vault.edit(BURNER, "\n- Buy it\n", "\n"), "2026-06-10")
    sync(vault, "b", "05-27", burner(next_steps=["Lift it"]))
    sync(vault, "c", day, burner(next_steps=["Buy it", "Lift it"]))
    assert ("Buy it" in section(vault.read(BURNER), "Next steps")) == is_back
    assert vault.read(BURNER).count("Removed from next steps: Buy it") == 1


@pytest.mark.parametrize(("day", "is_back"), [("05-25", False), ("05-27", True)])
def test_only_a_newer_session_writes_a_deleted_note_anew(vault, day, is_back):
    sync(vault, "a", "05-26", burner())
    vault.write({BURNER: None}).ok("vault", "refresh", "--apply")
    assert "Fit the burner" not in vault.read(f"{KILN}/Tasks/Tasks Index.md")
    sync(vault.commit(), "b", day, burner())
    assert (BURNER in vault.files()) == is_back


def test_a_settled_item_s_other_fields_are_kept(vault):
    sync(vault, "a", "05-26", entity("Paint", confidence=0.6, summary="Blue, before frost"))
    sync(vault, "a", "05-26", entity("Paint"))
    assert "Blue, before frost" in vault.read(digest(vault, "a")) and pending(vault) == 0


def test_an_end_in_the_future_is_remarked_on(vault):
    assert "in the future" in sync(vault, "a", "05-26", burner(), ended_at="2962-05-26T11:00:00Z")


def test_a_continued_session_leaves_what_a_person_listed_again(vault):
    sync(vault, "a", "05-25", burner(next_steps=["Buy it"]))
    said = burner(next_steps=["Lift it"], blockers=[])
    sync(vault, "b", "05-26", said)
    vault.edit(BURNER, "\n- Lift it\n", "\n- Lift it\n- Buy it\n\n## Blockers\n\n- No van\n")
    sync(commit_on(vault, "2026-05-27"), "b", "05-28", said)
    note = vault.read(BURNER)
    assert (section(note, "Next steps"), section(note, "Blockers")) == (
        "- Lift it\n- Buy it",
        "- No van",
    )


def test_a_person_s_own_log_entry_holds_no_fact(vault):
    sync(vault, "a", "05-26", burner(status="todo"))
    vault.append(BURNER, "\n### 2026-06-01 — Call with Ada\n- She is away.\n").commit()
    sync(vault, "b", "05-27", burner(status="blocked"))
    assert field(vault, "status") == "blocked"


TITLES = ("Fit the burner", "Paint")
CHOICES = {
    "status": ["todo", "in_progress", "blocked", "done"],
    "due": ["2026-05-30", "2026-06-04", "2026-07-01"],
    "next_steps": [[], ["Buy it"], ["Lift it", "Buy it"], ["Light it"]],
    "blockers": [[], ["No hose"], ["No van", "No hose"]],
    "mode": ["planning", "work_log"],
}


def random_sessions(chance):
    """Some share a name, so that one continues another, and some share an end."""
    sessions = {}
    while len(sessions) < 6:
        entities = [
            entity(
                title, **{k: chance.choice(v) for k, v in CHOICES.items() if chance.random() < 0.5}
            )
            for title in chance.sample(TITLES, chance.randint(1, 2))
        ]
        sessions[chance.choice("abcde"), chance.choice(["05-20", "05-28", "06-02", "06-09"])] = (
            entities
        )
    return [(*key, *entities) for key, entities in sessions.items()]


def current_facts(vault):
    facts = {}
    for path in vault.files():
        text = vault.read(path)
        if "type: task" in text:
            fields = [field(vault, key, path) for key in ("status", "due", "created", "updated")]
            facts[path] = fields, section(text, "Next steps"), section(text, "Blockers")
        elif "Rollups/" in path or path == BRIEF:
            headings = ("Shipped", "Open Tasks", "Blockers", "In Progress", "To Do")
            facts[path] = [section(text, heading) for heading in headings]
        elif "This Week" in path and (due := section(text, "Due Soon")):
            facts[path] = due
    return facts


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_order_gives_the_same_facts_and_a_rerun_changes_nothing(tmp_path, seed):
    chance = random.Random(seed)
    sessions, results = random_sessions(chance), []
    for number in range(3):
        vault = Repo(tmp_path / f"vault-{number}").write(VAULT)
        for session in chance.sample(sessions, len(sessions)):
            sync(vault, *session, flags=())
        results.append(current_facts(vault))
    assert results[0] == results[1] == results[2]
    files = vault.files()
    for session in sessions:
        sync(vault, *session, flags=())
    assert vault.files() == files


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_hand_edit_survives_every_rerun(vault, seed):
    chance = random.Random(seed)
    sessions = [("z", "05-01", burner(status="todo", due="2026-05-09", next_steps=["Buy it"]))]
    sessions += random_sessions(chance)
    for session in sessions[:4]:
        sync(vault, *session)
    status = chance.choice([each for each in CHOICES["status"] if each != field(vault, "status")])
    text = re.sub(r"(?m)^status: .*", f"status: {status}", vault.read(BURNER))
    text = re.sub(r"(?m)^due: .*\n", "", text)
    removed = section(text, "Next steps").split("\n")[0]
    vault.commit({BURNER: text.replace(f"\n{removed}\n", "\n- Mine\n", 1) if removed else text})
    for session in chance.sample(sessions, len(sessions)):
        # Another summary keeps the manifest from counting as synced.
        sync(vault, *session, summary="Again.")
        steps = section(vault.read(BURNER), "Next steps").split("\n")
        assert (field(vault, "status"), field(vault, "due")) == (status, "")
        assert not removed or ("- Mine" in steps and removed not in steps)
