"""`vault sync --accept`."""

import json

import pytest

from vaults import config, entity, manifest, repeats_unchanged, saved, section, task

KILN = "20 - Projects/Kiln"
BURNER = f"{KILN}/Tasks/Fit the burner.md"
CLAY = f"{KILN}/Tasks/Buy clay.md"
DIGEST = "90 - Meta/Sessions/2026-05/2026-05-26-1100-s-1.md"
UNSURE = entity("Buy clay", confidence=0.5), entity("Buy cones", confidence=0.5)


@pytest.fixture
def vault(repo):
    notes = {f"{KILN}/Kiln.md": "# Kiln\n", BURNER: task("Fit the burner"), "Ada.md": "# Ada\n"}
    return repo.commit(config("vault-sync") | notes)


def command(repo, *entities, **fields):
    return "vault", "sync", saved(repo, manifest(*entities, **fields)), "--apply"


def pending(repo):
    return json.loads(repo.ok("vault", "status", "--json").out)["pending_count"]


@pytest.mark.parametrize(
    ("held", "path", "written"),
    [
        (UNSURE[0], CLAY, "# Buy clay"),
        (entity("Fit the burner", confidence=0.3, status="done"), BURNER, 'status: "done"'),
        (entity("Fit the burner", confidence=0.7, due="2026-09-01"), BURNER, "due: 2026-09-01"),
        (entity("React", "entity"), "10 - Zettelkasten/References/React.md", "# React"),
    ],
)
def test_only_the_accepted_item_is_applied(vault, held, path, written):
    sync = command(vault, held, UNSURE[1], entity("Sweep"))
    repeats_unchanged(vault, *sync)
    swept = vault.read(f"{KILN}/Tasks/Sweep.md")
    repeats_unchanged(vault, *sync, "--accept", held["title"].upper())
    assert written in vault.read(path) and vault.read(f"{KILN}/Tasks/Sweep.md") == swept
    assert pending(vault) == 1 and held["title"] not in section(vault.read(DIGEST), "Needs Review")
    assert "· accepted" in section(vault.read(DIGEST), "Applied")


def test_several_in_a_first_sync_and_its_commit(vault):
    sync = command(vault, *UNSURE)
    repeats_unchanged(vault, *sync, "--accept", "Buy clay", "--accept", "Buy cones", "--commit")
    assert pending(vault) == 0 and CLAY in vault.git("show", "--name-only", "HEAD", "HEAD~")


def test_it_stays_accepted_when_the_session_goes_on(vault):
    repeats_unchanged(vault, *command(vault, UNSURE[0]), "--accept", "Buy clay")
    said = repeats_unchanged(vault, *command(vault, UNSURE[0], entity("Sweep"), day="2026-05-27"))
    assert "Needs review" not in said and pending(vault) == 0


def test_a_rerun_does_not_bring_back_a_removed_note(vault):
    sync = *command(vault, *UNSURE), "--accept", "Buy clay"
    repeats_unchanged(vault, *sync)
    vault.commit({CLAY: None}).ok(*sync)
    assert CLAY not in vault.files()


@pytest.mark.parametrize("is_synced", [False, True])
def test_an_unknown_title_names_the_held_ones(vault, is_synced):
    sync = command(vault, *UNSURE, entity("Sweep"))
    if is_synced:
        vault.ok(*sync)
    before = vault.files()
    failed = vault.mnemo(*sync, "--accept", "Buy clay", "--accept", "Buy glaze")
    assert failed.status == 2 and vault.files() == before
    assert "no item “Buy glaze”" in failed.err and "“Buy cones”" in failed.err
    assert "“Buy clay”" in failed.err and "Sweep" not in failed.err


@pytest.mark.parametrize(
    ("held", "remedy"),
    [
        (entity("Fit the burners"), "`target_path`"),
        (entity("Fit the burner", action="delete"), "by hand"),
        (entity("Ada", "person", role="Fitter"), "front matter"),
    ],
)
def test_what_needs_more_than_approval_is_refused(vault, held, remedy):
    sync = command(vault, held)
    vault.ok(*sync)
    before = vault.files()
    failed = vault.mnemo(*sync, "--accept", held["title"])
    assert failed.status == 2 and remedy in failed.err and vault.files() == before


@pytest.mark.parametrize(
    "title", ["Use a[i] | b", "Call f[0](x) on [[Nobody]]", "Read `a[[0]]`.", "[WIP] <b> x[^1]"]
)
def test_a_title_is_kept_whole(vault, title):
    sync = command(vault, entity(title, confidence=0.5, aliases=["x[1]"]))
    assert f"“{title}”" in repeats_unchanged(vault, *sync)
    assert f"task {title} ·" in section(vault.read(DIGEST), "Needs Review").replace("\\", "")
    repeats_unchanged(vault, *sync, "--accept", title)
    [path] = [path for path in vault.files() if b'aliases: ["x[1]"]\n---' in vault.files()[path]]
    note = vault.read(path)
    assert f'title: "{title}"' in note and f"# {title}\n" in note.replace("\\", "")
    assert pending(vault) == 0


def test_what_was_written_without_brackets_is_still_matched(vault):
    held = entity("Use a[i] | b", confidence=0.5)
    repeats_unchanged(vault, *command(vault, entity("Fix arr 0"), held))
    vault.edit(DIGEST, "Use a[i] | b", "Use a i b").commit()
    sync = command(vault, entity("Fix arr[0]", status="done"), held)
    repeats_unchanged(vault, *sync, "--accept", held["title"])
    assert "status: done" in vault.read(f"{KILN}/Tasks/Fix arr 0.md") and pending(vault) == 0


def test_a_dismissed_item_is_not_announced_again(vault):
    repeats_unchanged(vault, *command(vault, UNSURE[0], entity("Sweep")))
    vault.edit(DIGEST, section(vault.read(DIGEST), "Needs Review"), "").commit()
    said = repeats_unchanged(vault, *command(vault, UNSURE[0], entity("Sweep", status="done")))
    assert "Buy clay" not in said and pending(vault) == 0
