"""`[[overrides]]` rows, which set severities for some paths."""

import pytest

from harness import CONFIG, SELVEDGE, TOML

DOCS = {
    "old/a.md": "# A\n\nOn warps.\n\n[x](gone.md)\n",
    "b.md": "# B\n\nOn wefts.\n\n[z](lost.md)\n",
}


def row(paths, severity, rule="broken-link"):
    return f'[[overrides]]\npaths = ["{paths}"]\nrules = {{ {rule} = "{severity}" }}\n'


def test_the_last_row_that_fits_wins_over_the_rules_table(repo):
    config = '[rules]\nbroken-link = "off"\n' + row("**/*.md", "warn") + row("old/", "reject")
    repo.commit(DOCS | {TOML: config}).audit().rejects("broken-link old/a.md").warns(
        "broken-link b.md"
    )


def test_removing_a_row_blames_no_old_fault(repo):
    repo.commit(DOCS | {TOML: row("old/", "off")}).write({TOML: ""}).check().is_clean()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", row("old/", "warn")),
        ("", row("later/", "off")),
        (row("old/", "off"), row(".", "off")),
        (row("*.md", "off") + row("b.md", "reject"), row("b.md", "reject") + row("*.md", "off")),
        (
            '[rules]\nbroken-link = "info"\n' + row("old/", "reject"),
            '[rules]\nbroken-link = "info"\n',
        ),
    ],
)
def test_lowering_is_shown_for_review(repo, before, after):
    repo.commit(DOCS | {TOML: before}).write({TOML: after}).check().warns("policy-weakened")


def test_so_is_a_move_under_a_milder_row(repo):
    repo.commit(DOCS | {TOML: row("old/", "off")}).move("b.md", "old/b.md")
    assert "from reject to off for old/b.md" in repo.check().only["message"]


def test_the_rules_table_is_reported_once(repo):
    repo.commit(DOCS | {TOML: row("old/", "reject", "broken-anchor")})
    repo.append(TOML, '[rules]\nbroken-link = "warn"\n').check().warns("policy-weakened")


def test_a_row_follows_its_folder_and_that_loosens_nothing(repo):
    repo.commit(DOCS | {TOML: row("old/", "off")}).ok("mv", "old", "attic", "--force")
    assert repo.read(TOML) == row("attic/", "off")
    repo.check().is_clean()


def test_a_commit_cannot_turn_off_the_history_rule_that_it_breaks(docs):
    docs.write({TOML: CONFIG + row("LOG.md", "off", "frozen-ledger")}).edit("LOG.md", SELVEDGE, "")
    docs.check().rejects("frozen-ledger")


def test_doctor_names_what_is_off(repo):
    assert (
        "turned off in old: broken-link"
        in repo.commit({TOML: row("old/", "off")}).mnemo("doctor").out
    )


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (row("a", "off", "broken-lnk"), "did you mean `broken-link`"),
        (row("a", "quiet"), "must be one of"),
        ('[[overrides]]\npaths = ["a"]\n', "rules` is missing"),
        ("[overrides]\n", "write [[overrides]]"),
        ("[table_of_the_future]\n", "for a later release, upgrade mnemo"),
        ('[rules]\nrule-of-the-future = "warn"\n', "for a later release, upgrade mnemo"),
    ],
)
def test_bad_settings_are_named(repo, config, message):
    assert message in repo.commit({TOML: config}).fails(2, "validate-workspace")


@pytest.mark.parametrize("command", ["check", "validate-workspace"])
def test_a_folder_that_is_off_hides_no_mention_outside_it(repo, command):
    files = {
        "attic/a.md": "See `src/fire.py`.\n",
        "b.md": "See `src/fire.py`.\n",
        "src/fire.py": "A = 1\n",
    }
    repo.commit(files | {TOML: "[mentions]\n" + row("attic/", "off", "stale-path")}).git(
        "rm", "src/fire.py"
    )
    if command != "check":
        repo.commit()
    finding = repo.report(command).only
    assert "b.md" in [place["path"] for place in (finding, *finding["related"])]
