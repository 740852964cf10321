"""Late and recompiled days, and the edits that people make between them."""

import random
import re

import pytest

from harness import PROJECT, Repo
from vaults import commit_on, config, saved, section

RAMP = "concepts/ramp.md"
DAYS = {f"_raw/2026-05-0{day}/001.md": f"Notes of day {day}.\n" for day in range(1, 7)}
VAULT = config("memory-mason") | DAYS


@pytest.fixture
def vault(repo):
    return repo.commit(VAULT)


@pytest.fixture(params=["git", "no git"])
def any_vault(request, repo, tmp_path):
    """Where there is no git, a commit does nothing."""
    if request.param == "git":
        return repo.commit(VAULT)
    plain = Repo(tmp_path / "plain").write(VAULT)
    plain.commit = lambda: plain
    return plain


def command(repo, day, *concepts, **more):
    extraction = saved(repo, {"concepts": concepts, **more})
    return "vault", "compile", f"2026-05-0{day}", "--extract", extraction, "--apply", "--force"


def compile_day(repo, day, *concepts, **more):
    return repo.ok(*command(repo, day, *concepts, **more)).out


def refresh(repo):
    return repo.ok("vault", "refresh", "--apply").out


def ramp(*points, **fields):
    return {"title": "Ramp", "summary": "How fast it heats.", "key_points": points} | fields


def change(old, new, supersedes=True, **fields):
    return ramp(contradictions=[{"point": old, "claim": new, "supersedes": supersedes}], **fields)


def points(repo, path=RAMP):
    return re.findall(r"(?m)^- (.*)", section(repo.read(path), "Key Points"))


@pytest.mark.parametrize("named", ["At 100.", "At 150.", "100"])
def test_a_late_claim_is_filed_as_history(vault, named):
    compile_day(vault, 1, ramp("At 100."))
    compile_day(vault, 3, change("At 100.", "At 150.", summary="It heats at 150."))
    assert "as history" in compile_day(vault, 2, change(named, "At 120.", summary="It is 120."))
    page = vault.read(RAMP)
    assert points(vault) == ["At 150."] and "# Ramp\n\nIt heats at 150." in page
    assert "Earlier, _raw/2026-05-02/001.md said “At 120.”" in page


def test_a_day_that_only_confirms_a_point_dates_it(vault):
    compile_day(vault, 1, ramp("At 100."))
    compile_day(vault, 3, ramp("At 100."))
    compile_day(vault, 2, change("At 100.", "At 120."))
    assert points(vault) == ["At 100."]


def test_a_late_day_still_supersedes_an_older_point(vault):
    compile_day(vault, 1, ramp("At 100."))
    compile_day(vault, 3, ramp("Vent it."))
    compile_day(vault, 2, change("At 100.", "At 120."))
    assert points(vault) == ["At 120.", "Vent it."]


def test_a_point_may_come_with_a_day_that_is_still_waiting(vault):
    assert "is not one key point" in vault.fails(2, *command(vault, 1, change("At 9.", "At 8.")))
    assert "may bring it" in compile_day(vault, 2, change("At 100.", "At 120."))
    compile_day(vault, 1, ramp("At 100."))
    assert points(vault) == ["At 120."]


def test_two_points_may_take_the_place_of_one(vault):
    compile_day(vault, 1, ramp("At 100."))
    compile_day(vault, 2, change("At 100.", "Bisque at 80."), change("At 100.", "Glaze at 150."))
    compile_day(vault, 3, ramp("Bisque at 80."))
    assert points(vault) == ["Bisque at 80.", "Glaze at 150."]


@pytest.mark.parametrize(("day", "expected"), [(2, ["At 90."]), (3, ["At 90."]), (4, ["At 120."])])
def test_a_correction_has_a_date(vault, day, expected):
    compile_day(vault, 1, ramp("At 100."))
    commit_on(vault.edit(RAMP, "At 100.", "At 90."), "2026-05-03")
    compile_day(vault, day, change("At 90.", "At 120."))
    assert points(vault) == expected


def test_a_restored_point_stays_beside_its_successor(vault):
    compile_day(vault, 1, ramp("At 100."))
    compile_day(vault, 2, change("At 100.", "At 120."))
    vault.edit(RAMP, "- At 120.", "- At 100.\n- At 120.").commit()
    compile_day(vault, 2, change("At 100.", "At 120.", key_points=["Vent it."]))
    assert points(vault) == ["At 100.", "At 120.", "Vent it."]


def test_a_contradiction_that_a_person_settled_stays_settled(vault):
    compile_day(vault, 1, ramp("At 100."))
    compile_day(vault, 2, change("At 100.", "At 120.", supersedes=False))
    vault.commit({RAMP: re.sub(r".*\[!contradiction\].*\n", "", vault.read(RAMP))})
    compile_day(vault, 2, change("At 100.", "At 120.", supersedes=False, key_points=["Vent it."]))
    assert "contradiction" not in vault.read(RAMP)


def test_whatever_a_person_removed_stays_out(any_vault):
    vault, flue = any_vault, {"title": "Flue", "summary": "It draws.", "tags": ["air", "heat"]}
    whole = ramp("At 100.", details=["Log it."], aliases=["Rate"], confidence="high")
    whole |= {"tags": ["air", "heat", "slow"], "related": ["Flue"]}
    context = {"open_decisions": ["Which cone", "Which clay"]}
    compile_day(vault, 1, whole, flue, context=context)
    vault.commit()
    removals = {"Log it.\n": "", "[Rate]": "[]", ", slow": "", "- [[concepts/flue]]\n": ""}
    for old, new in (removals | {"high": "low", "How fast it heats.": "The pace."}).items():
        vault.edit(RAMP, old, new)
    vault.edit("_meta/context.md", "- Which cone\n", "")
    vault.commit()
    page = vault.read(RAMP)
    for _ in range(2):
        compile_day(vault, 1, whole | {"key_points": []}, flue, context=context)
    assert vault.read(RAMP) == page and "cone" not in vault.read("_meta/context.md")


@pytest.mark.slow
@pytest.mark.parametrize("is_refreshed", [False, True])
@pytest.mark.parametrize("fate", [None, "_archive/concepts/ramp.md", "concepts/pace.md"])
def test_a_page_stays_where_a_person_put_it(any_vault, fate, is_refreshed):
    vault, flue = any_vault, {"title": "Flue", "summary": "It draws."}
    compile_day(vault, 1, ramp("At 100."), flue)
    vault.commit()
    if fate:
        vault.edit(RAMP, "Ramp", "Pace").move(RAMP, fate)
    else:
        vault.write({RAMP: None})
    if is_refreshed:
        refresh(vault)
        vault.commit()
    compile_day(vault, 1, ramp("At 100.", "Vent it."), flue | {"related": ["Ramp"]})
    is_renamed = fate == "concepts/pace.md"
    assert RAMP not in vault.files()
    assert ("Vent it." in b"".join(vault.files().values()).decode()) == is_renamed
    assert "/ramp" not in vault.read("index.md") + vault.read("_meta/context.md")
    assert ("concepts/pace" in vault.read("index.md")) == is_renamed
    vault.commit().audit().passes()


def test_a_newer_day_may_write_a_deleted_page_anew(any_vault):
    compile_day(any_vault, 2, ramp("At 100.", "Vent it."))
    any_vault.write({RAMP: None})
    assert "which a person removed" in compile_day(any_vault, 1, ramp("At 80."))
    compile_day(any_vault, 3, ramp("Vent it."))
    compile_day(any_vault, 2, ramp("At 100.", "Vent it."))
    assert points(any_vault) == ["Vent it."]


def test_derived_pages_follow_hand_edits(any_vault):
    vault = any_vault
    concepts = ({"title": f"C{n}", "summary": f"It is {n}.", "tags": ["kiln"]} for n in range(6))
    compile_day(vault, 1, *concepts)
    vault.commit().edit("index.md", "It is 1.", "My words.").edit("concepts/c2.md", "[kiln]", "[]")
    for number in (0, 1):
        vault.edit(f"concepts/c{number}.md", f"It is {number}.", f"It was {number}.")
    vault.commit()
    refresh(vault)
    index, atlas = vault.read("index.md"), vault.read("atlas/kiln.md")
    assert "It was 0." in index and "My words." in index and "It is 0." not in index + atlas
    assert "It was 1." in atlas and "concepts/c2" not in atlas
    assert "up to date" in refresh(vault)


def test_each_part_of_the_context_is_the_newest_day_s(vault):
    compile_day(vault, 3, ramp())
    compile_day(vault, 2, context={"focus": "Burners", "open_decisions": ["Which flue"]})
    compile_day(vault, 1, context={"focus": "Shelves", "open_decisions": ["Which clay"]})
    context = vault.read("_meta/context.md")
    assert section(context, "Current Focus") == "2026-05-03 added [[concepts/ramp]]."
    assert section(context, "Open Decisions") == "- Which flue"


def test_a_shared_alias_merges_nothing(vault):
    compile_day(vault, 1, {"title": "Bisque firing", "summary": "The first.", "aliases": ["BF"]})
    said = compile_day(vault, 2, {"title": "Burner flame", "summary": "Blue.", "aliases": ["BF"]})
    assert "may duplicate concepts/bisque-firing.md" in said
    assert "Blue." not in vault.read("concepts/bisque-firing.md")


def test_new_evidence_reaches_a_synthesis_once(vault):
    synthesis, page = {"tag": "kiln", "pattern": "By hand."}, "synthesis/kiln.md"
    for day in (1, 2, 3):
        concept = {"title": f"C{day}", "summary": "Manual.", "tags": ["kiln"]}
        compile_day(vault, day, concept, syntheses=[synthesis])
    motor = synthesis | {"evidence": {"C2": "It got a motor."}}
    compile_day(vault, 4, syntheses=[motor])
    vault.edit(page, "It got a motor.", "It got a crank.").commit()
    compile_day(vault, 4, syntheses=[motor])
    assert "motor" not in vault.read(page)


@pytest.mark.parametrize("damage", ['"statements": []', '"statements": {"concepts/ramp.md": [1]}'])
def test_damaged_state_is_named(vault, damage):
    vault.write({"_meta/state.json": f"{{{damage}}}"})
    assert "`statements`" in vault.fails(2, *command(vault, 1, ramp()))


@pytest.mark.parametrize(("day", "is_back"), [(1, False), (3, False), (5, True)])
def test_a_removed_tag_or_detail_has_a_date(vault, day, is_back):
    whole = ramp(tags=["air"], details=["Log it."])
    compile_day(vault, 2, whole)
    commit_on(vault.edit(RAMP, "[air]", "[]").edit(RAMP, "Log it.\n", ""), "2026-05-04")
    compile_day(vault, day, whole)
    assert [each in vault.read(RAMP) for each in ("[air]", "Log it.")] == [is_back] * 2


def test_a_restated_point_takes_the_opening_back(vault):
    first = ramp("At 100.", summary="It heats at 100.")
    compile_day(vault, 1, first)
    compile_day(vault, 2, change("At 100.", "At 120.", summary="It heats at 120."))
    compile_day(vault, 3, first)
    assert points(vault) == ["At 100."] and "It heats at 100." in vault.read("index.md")


def test_a_person_s_point_is_not_credited_to_a_capture(vault):
    compile_day(vault, 1, ramp("At 100."))
    vault.edit(RAMP, "At 100.", "At 90.").commit()
    compile_day(vault, 2, change("At 90.", "At 120.", supersedes=False))
    assert "but a hand edit says “At 90.”" in vault.read(RAMP)


def test_a_day_that_is_compiled_again_keeps_its_focus(vault):
    compile_day(vault, 1, ramp(), context={"focus": "Burners"})
    compile_day(vault, 1, ramp("Vent it."))
    assert section(vault.read("_meta/context.md"), "Current Focus") == "Burners"


def test_generated_links_go_with_a_deleted_concept(vault):
    compile_day(vault, 1, ramp(related=["Flue"]), {"title": "Flue", "summary": "It draws."})
    refresh(vault.commit().write({"concepts/flue.md": None}))
    vault.commit().audit().passes()


@pytest.fixture
def released(any_vault):
    any_vault.write(Repo(PROJECT / "tests/released/c94e0f7/memory-mason").files())
    return any_vault.commit()


def test_a_released_vault_keeps_its_times(released):
    files = released.files()
    assert "up to date" in refresh(released)
    compile_day(released, 1, ramp("The ramp is 100.", "Vent the kiln."))
    assert released.files() == files
    compile_day(released, 2, change("150", "The ramp is 120."), context={"focus": "Late"})
    assert points(released) == ["The ramp is 150.", "Vent the kiln."]
    assert "Firing faster" in released.read("_meta/context.md")
    compile_day(released, 4, change("150", "The ramp is 180."))
    assert points(released) == ["The ramp is 180.", "Vent the kiln."]


def test_a_correction_in_a_released_vault_stays(released):
    released.edit(RAMP, "Vent the kiln.", "Vent the room.").commit()
    compile_day(released, 1, ramp("The ramp is 100.", "Vent the kiln.", "Log it."))
    assert points(released) == ["The ramp is 150.", "Vent the room.", "Log it."]


def test_git_tells_what_the_first_release_did_not_record(repo):
    files = Repo(PROJECT / "tests/released/7ec2db8/memory-mason").files()
    page, first = "concepts/gas-firing.md", files["concepts/gas-firing.md"].decode()
    before = first.replace("## Key Points\n", "## Key Points\n\n- Use coal.\n")
    before = before.replace("## Details\n", "## Details\n\nIt smokes.\n")
    repo.commit(files | {page: before}).commit({page: first})
    again = {"title": "Gas firing", "key_points": ["Use coal."], "details": ["It smokes.", "New."]}
    compile_day(repo, 4, again)
    assert [word in repo.read(page) for word in ("coal", "smokes", "New.")] == [False, False, True]


def random_days(chance):
    """Each day lists, doubts or supersedes what some earlier day has said."""
    said, days = {"Ramp": [], "Flue": []}, []
    for day in range(1, 7):
        concepts = []
        for title in chance.sample(sorted(said), chance.randint(1, 2)):
            earlier, words = list(said[title]), [f"It is {n}." for n in range(7)]
            listed = chance.sample(words, chance.randint(0 if earlier else 1, 2))
            conflicts = [
                {
                    "point": chance.choice(earlier),
                    "claim": claim,
                    "supersedes": chance.random() < 0.7,
                }
                for claim in chance.sample(words, chance.randint(0, 2) if earlier else 0)
            ]
            said[title] += [*listed, *(each["claim"] for each in conflicts)]
            concept = {"title": title, "summary": f"About {title}.", "key_points": listed}
            concept |= {"contradictions": conflicts, "tags": [chance.choice(["air", "heat"])]}
            concepts.append(concept | {"confidence": chance.choice(["low", "low", "medium"])})
        context = {"focus": f"Day {day}", "open_decisions": [f"Choice {day}"]}
        days.append(((day, *concepts), {"context": context} if chance.random() < 0.5 else {}))
    return days


def current_facts(vault):
    facts = {"context": vault.read("_meta/context.md").partition("## ")[2]}
    for path in (each for each in vault.files() if each.startswith("concepts/")):
        page = vault.read(path)
        fields = re.findall(r"(?m)^(?:confidence|status): .*", page)
        lists = re.findall(r"\b(?:air|heat)\b|_raw/\S+", page.partition("\n---\n")[0])
        facts[path] = sorted(points(vault, path)), fields, sorted(lists), "[!contradiction]" in page
    return facts


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_any_order_gives_the_same_facts_and_a_rerun_changes_nothing(tmp_path, seed):
    chance = random.Random(seed)
    days, results = random_days(chance), []
    for number, order in enumerate((days, days[::-1], chance.sample(days, len(days)))):
        vault = Repo(tmp_path / f"vault-{number}").write(VAULT)
        for arguments, more in order:
            compile_day(vault, *arguments, **more)
        results.append(current_facts(vault))
    assert results[0] == results[1] == results[2]
    files = vault.files()
    for arguments, more in chance.sample(days, len(days)):
        compile_day(vault, *arguments, **more)
    assert vault.files() == files


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_hand_edit_survives_every_rerun(any_vault, seed):
    chance, vault = random.Random(seed), any_vault
    days = random_days(chance)
    for arguments, more in chance.sample(days, len(days)):
        compile_day(vault, *arguments, **more)
    vault.commit()
    edited = {}
    for path in (each for each in vault.files() if each.startswith("concepts/")):
        page, point = vault.read(path), chance.choice(points(vault, path))
        page = page.replace(f"- {point}\n", chance.choice(["", "- Mine.\n"]))
        page = re.sub(r"(?m)^confidence: .*", "confidence: medium", page)
        page = re.sub(r"(?m)^tags: .*", "tags: []", page)
        edited[path] = page.replace("\nAbout ", "\nMy word on ", 1)
    vault.write(edited).commit()
    for arguments, more in chance.sample(days * 2, len(days) * 2):
        compile_day(vault, *arguments, **more)
        assert {path: vault.read(path) for path in edited} == edited
