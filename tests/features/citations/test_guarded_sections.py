"""Sections keep their lists and statuses, and a committed migration holds nothing up."""

import pytest

from harness import CODE, CONFIG, TOML

LIST = "**Implementations**:\n- src/warp.py\n"
WARP = f"## 1. Warp\n\nWind it evenly.\n\n{LIST}\n"
SPEC = f"# Loom\n\n{WARP}## 2. Hand shuttle\n\nStatus: Removed\n\nThrow it.\n"
MIGRATION = "src/migrations/0001_warp.py"


@pytest.fixture
def bound(repo):
    return repo.commit({TOML: CONFIG + CODE, "SPEC.md": SPEC, "src/warp.py": "# §1\n"})


@pytest.mark.parametrize("instead", ["", LIST.replace("Implementations", "Code")])
def test_a_list_is_dropped(bound, instead):
    bound.edit("SPEC.md", LIST, instead).write({"src/warp.py": "# §1, wound\n"})
    bound.check().passes().warns("implementations-dropped SPEC.md:3")


def test_a_list_is_dropped_from_a_renumbered_section(bound):
    bound.edit("SPEC.md", LIST, "").edit("SPEC.md", "## 1.", "## 5.").write({"src/warp.py": ""})
    bound.check().warns("implementations-dropped")


@pytest.mark.parametrize(
    ("old", "new"),
    [(WARP, ""), (LIST, "Status: Removed\n"), (WARP + "## 2.", "## 1.")],
)
def test_a_list_goes_with_its_section(bound, old, new):
    bound.edit("SPEC.md", old, new).write({"src/warp.py": ""}).check().is_clean()


def test_another_section_takes_the_number_of_a_deleted_one(bound):
    bound.append("SPEC.md", "\n## 3. Reed\n\nSley it from the middle.\n").commit()
    bound.write({"SPEC.md": "# Loom\n\n## 1. Reed\n\nSley it from the middle.\n"})
    bound.write({"src/warp.py": ""}).check().is_clean()


def test_a_section_loses_its_status(bound):
    bound.edit("SPEC.md", "Status: Removed", "").check().warns("status-reverted SPEC.md")


def test_a_migration_need_not_follow_its_section(bound):
    bound.edit("SPEC.md", "src/warp.py", MIGRATION).move("src/warp.py", MIGRATION).commit()
    bound.edit("SPEC.md", "evenly", "under tension").check().is_clean()
    bound.commit().ok("rename-section", "1", "5")
    assert bound.read(MIGRATION) == "# §1\n"
    bound.check().is_clean()


def test_a_merge_brings_a_migration_that_cites_what_was_superseded(adrs):
    trunk = adrs.commit({"src/yarn.py": ""}).git("branch", "--show-current")
    adrs.switch("-c", "schema").commit({MIGRATION: "# By ADR-1.\n"}).switch(trunk)
    adrs.edit("adr/0001-linen.md", "Accepted", "Superseded by ADR-2").commit()
    adrs.git("merge", "--no-commit", "schema")
    adrs.check().is_clean()


def test_moving_a_file_among_the_migrations_excuses_nothing(adrs):
    adrs.edit("adr/0001-linen.md", "Accepted", "Retired").move("src/yarn.py", MIGRATION)
    adrs.check().rejects(f"citation-superseded {MIGRATION}")
