"""`supersede` replaces a status whole, and no command edits what is no comment, or a migration."""

import re

import pytest
import yaml

from harness import CODE, TOML
from mnemo.formats.source.migrations import is_migration

CONFIG = '[decisions]\npaths = ["adr/"]\nfreeze = true\n' + CODE + "[mentions]\n"
BY = "Superseded by [ADR-0002](0002-b.md)"
OF = "Supersedes [ADR-0001](0001-a.md)"


def superseded(repo, old="Status: Accepted", new="Status: Accepted", **files):
    def record(status):
        return (
            f"{status}\n# T\n" if status[:3] == "---" else f"# T\n\n{status}\n\n## Why\n\nLinen.\n"
        )

    records = {"adr/0001-a.md": record(old), "adr/0002-b.md": record(new)}
    said = repo.commit({TOML: CONFIG, "src/a.py": ""} | records | files).ok("supersede", "1", "2")
    repo.check().passes()
    texts = (repo.read(path).removeprefix("# T\n\n") for path in records)
    bare = (re.sub(r"\n# T\n\Z|\n\n## Why\n\nLinen.\n\Z", "", text) for text in texts)
    return *(re.sub(r"20[2-9][6-9]-..-..|20[3-9].-..-..", "TODAY", each) for each in bare), said.out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Status: Accepted (2024-03-01), by the weavers.", f"Status: {BY}"),
        ("Status: 2024-03-01 Accepted", f"Status: {BY}"),
        ("Status: ✅ Accepted on May 1, 2024", f"Status: {BY}"),
        ("Status: Proposed → Accepted", f"Status: {BY}"),
        ("Status: **Accepted** (2024-03-01)", f"Status: **{BY}**"),
        ("**Status: Accepted** since May", f"**Status: {BY}**"),
        ("Status: _Accepted_", f"Status: _{BY}_"),
        ("Status: [Accepted](https://example.org/1)", f"Status: {BY}"),
        ("Status: Accepted in May · Owner: Ann", f"Status: {BY} · Owner: Ann"),
        ("Date: 2024-03-01 | Status: Accepted | Owner: Ann", f"Date: 2024-03-01 | Status: {BY} | Owner: Ann"),
        ("**Status:** Accepted  \n**Date:** 2024-03-01", f"**Status:** {BY}  \n**Date:** 2024-03-01"),
        ("Status: Accepted <!-- or proposed -->", f"Status: {BY} <!-- or proposed -->"),
        ("Status: Accepted, as the weavers\nagreed in May.", f"Status: {BY}"),
        ("## Status\n\nAccepted, as agreed in May by\nAnn and Bo.\n\nMore.", f"## Status\n\n{BY}\n\nMore."),
        ("## Status\n\nAccepted\nWe use linen.", f"## Status\n\n{BY}\nWe use linen."),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted", f"## Status\n\n- [ ] Proposed\n- [ ] Accepted\n- [x] {BY}"),
        ("## Status\n\n- [x] Accepted\n- [ ] Superseded", f"## Status\n\n- [ ] Accepted\n- [x] {BY}"),
        ("* Status: Accepted\n* Superseded by: N/A", f"* Status: {BY}\n* Superseded by: [ADR-0002](0002-b.md)"),
        ("## Status\n\n- Proposed 2024-01-01\n- Accepted 2024-03-01", f"## Status\n\n- Proposed 2024-01-01\n- Accepted 2024-03-01\n- TODAY: {BY}"),
        ("## Status\n\n| Date | Status | By |\n|--|--|--|\n| 2024-03-01 | Accepted | Ann |", f"## Status\n\n| Date | Status | By |\n|--|--|--|\n| 2024-03-01 | Accepted | Ann |\n| TODAY | {BY} | |"),
        ("---\nstatus: >\n  accepted on\n  2024-03-01\ntags: [a]\n---", "---\nstatus: superseded by ADR-0002\ntags: [a]\n---"),
        ("---\ntitle: A: b\nstatus: accepted # in May\n---", "---\ntitle: A: b\nstatus: superseded by ADR-0002 # in May\n---"),
    ],
)  # fmt: skip
def test_the_old_record_s_status_goes_whole(repo, old, new):
    assert superseded(repo, old=old)[0] == new


@pytest.mark.parametrize(
    "status", ["Rejected, since it costs too much.", "On hold until May", "Proposed (2024-03-01)"]
)
def test_so_does_the_successor_s_and_it_is_told(repo, status):
    _, new, said = superseded(repo, new=f"Status: {status}")
    assert new == f"Status: Accepted. {OF}" and f"ADR-0002 was: {status}" in said


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Status: Accepted · Owner: Ann", f"Status: Accepted. {OF} · Owner: Ann"),
        ("Status: Accepted<br>Owner: Ann", f"Status: Accepted. {OF}<br>Owner: Ann"),
        ("## Status\n\n- [x] Proposed\n- [ ] Accepted", f"## Status\n\n- [ ] Proposed\n- [x] Accepted. {OF}"),
        ("| Status | Date |\n|--|--|\n| Proposed | 2024-03-01 |", f"| Status | Date |\n|--|--|\n| Proposed | 2024-03-01 |\n| Accepted, s{OF[1:]} | TODAY |"),
    ],
)  # fmt: skip
def test_the_predecessor_is_named_beside_the_status(repo, old, new):
    assert superseded(repo, new=old)[1] == new


def test_a_status_that_is_stated_twice_is_set_twice(adrs):
    adrs.commit({"adr/0001-linen.md": "---\nstatus: accepted\n---\n# 1\n\n## Status\n\nAccepted\n"})
    adrs.ok("supersede", "1", "2")
    assert "ccepted" not in adrs.read("adr/0001-linen.md")


def test_renumbering_follows_a_heading_that_cites_the_record(adrs):
    adrs.commit({"a.md": "## Why ADR-0001\n\n[l](#why-adr-0001)\n"})
    adrs.ok("renumber-decision", "adr/0001-linen.md", "7")
    assert adrs.read("a.md") == "## Why ADR-0007\n\n[l](#why-adr-0007)\n"


def test_what_a_record_superseded_in_its_turn_stays(repo):
    earlier = {"adr/0003-c.md": "# C\n\nStatus: Retired\n"}
    old, _, _ = superseded(repo, "Status: Accepted in May (supersedes ADR-0003)", **earlier)
    assert old == f"Status: {BY}. Supersedes ADR-0003"


@pytest.mark.parametrize(
    "field", ["ADR-0003 # the first try", "[ADR-0003] # x", "\n  - ADR-0003", '"ADR-0003"']
)
def test_front_matter_stays_yaml(repo, field):
    earlier = {"adr/0003-c.md": "# C\n\nStatus: Superseded by ADR-0002\n"}
    _, new, _ = superseded(repo, new=f"---\nstatus: proposed\nsupersedes: {field}\n---", **earlier)
    fields = yaml.safe_load(new.strip("-"))
    assert fields == {"status": "accepted", "supersedes": ["ADR-0003", "ADR-0001"]}


def test_a_status_that_would_not_read_back_is_refused(adrs):
    history = "# 2\n\n## Status\n\n| Date | Status |\n|--|--|\n| 2024-01-01 | Rejected |\n"
    said = adrs.commit({"adr/0002-wool.md": history}).fails(1, "supersede", "1", "2")
    assert "write its new status by hand" in said


NO_COMMENTS = {
    "src/rules.csv": "id,source\n1,ADR-0001\n",
    "src/loom.properties": "policy=ADR-0001\n",
    "src/Yarn.vue": "<template><a id=ADR-0001>Yarn</a></template>\n",
    "src/db/migration/V4__sett.py": "# Twelve ends, by ADR-0001; see adr/0001-linen.md.\n",
}
COMMANDS = [("supersede", "1", "2", "--annotate"), ("renumber-decision", "adr/0001-linen.md", "7")]
COMMANDS += [("mv", "adr/0001-linen.md", "adr/0007-linen.md")]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_what_no_grammar_calls_a_comment_is_listed_and_left(adrs, command):
    said = adrs.commit(NO_COMMENTS).ok(*command)
    assert "ADR-0001." not in adrs.read("src/yarn.py") and "Annotated 5" not in said.out
    for path, text in NO_COMMENTS.items():
        assert adrs.read(path) == text and f"left: {path}:" in said.err


def test_a_string_is_left_even_where_strings_are_checked(adrs):
    adrs.append(TOML, "comment_only = false\n").commit({"src/b.py": "X = '''\nADR-0001\n'''\n"})
    assert "is not in a comment" in adrs.ok(*COMMANDS[0]).err
    assert adrs.read("src/b.py") == "X = '''\nADR-0001\n'''\n"


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_committed_migration_does_not_block_the_commit_but_a_new_one_is_kept_true(adrs, command):
    old, new = "src/migrations/0001_sett.py", "src/migrations/0002_reed.py"
    adrs.commit({old: "# ADR-0001\n"}).write({new: "# ADR-0001\n"}).ok(*command)
    assert adrs.read(old) == "# ADR-0001\n" != adrs.read(new)
    adrs.check().passes()
    adrs.write({new: "# ADR-0099\n"}).check().rejects(f"citation-missing {new}")


@pytest.mark.parametrize(
    "path",
    [
        "src/main/resources/db/migration/V4_1__sett.sql",
        "db/migration/V5__Sett.java",
        "sql/R__views.sql",
        "prisma/migrations/20240131120000_sett/migration.sql",
        "db/migrate/20240131120000_add_sett.rb",
        "alembic/versions/add_sett.py",
        "app/db/versions/3f2a9c0de1b4_sett.py",
        "loom/migrations/0001_initial.py",
        "Data/Migrations/20240131_Sett.cs",
        "drizzle/0000_sett.sql",
        "src/main/resources/db/changelog/sett.yaml",
    ],
)
def test_migrations(path):
    assert is_migration(path)


@pytest.mark.parametrize(
    "path",
    ["src/cli/migrate/hooks.rs", "migrations/env.py", "migrations/0001-why.md", "src/schema.sql"],
)
def test_no_migrations(path):
    assert not is_migration(path)
