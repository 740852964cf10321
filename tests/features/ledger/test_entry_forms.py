"""Entries and releases that have no heading, and ledgers in which no entry is known."""

import pytest

from harness import TOML

TABLE = "| Round | Change |\n|---|---|\n"
STANZA = "loom ({}-1) {}; urgency=medium\n\n  * {}\n\n -- Test <test@example.com>  {}\n\n"
SIGNED = "Fri, 01 Mar 2024 10:00:00 +0000"
TWILL, SATIN = "Weave a twill on four shafts.", "Satin needs five treadles now."
ENTRY_FORMS = [
    (TABLE, "| Round {} | {} |\n"),
    (TABLE, "| {} | {} |\n"),
    ("", "**Round {}** {}\n\n"),
    ("", "**Round {}**\n\n- {}\n\n"),
    ("", "Round {}: {}\n\n"),
    ("", "Round {} — {}\n"),
    ("", "**Round {}** {}\n"),
    ("", "- 🧶 round #{}: {}\n"),
]
RELEASE_FORMS = [
    ("", "{}\n  - {}\n\n"),
    ("", "v{}:\n\n    {}\n\n"),
    ("", "**{}**\n- {}\n"),
    ("", "{} (2024-03-01)\n* {}\n"),
    ("", "{}: {}\n"),
    ("", "=== Version {}\n\n* {}\n\n"),
    ("", "Changes in {}:\n\n * {}\n\n"),
    ("", "* Noteworthy changes in release {} (2024-03-01) [stable]\n\n** Features\n\n  {}\n\n"),
    ("", "- {}: {}\n"),
    ("", "- v{}\n  - {}\n"),
    ("| Version | Change |\n|---|---|\n", "| {} | {} |\n"),
    ("| Date | Version | Change |\n|---|---|---|\n", "| 2024-03-01 | {} | {} |\n"),
]


@pytest.mark.parametrize(("top", "form"), ENTRY_FORMS)
def test_an_entry_is_frozen_and_may_be_followed(log, top, form):
    repo = log(top + form.format(1, TWILL))
    assert repo.append("LOG.md", form.format(2, SATIN)).check().is_clean().notices == []
    report = repo.commit().edit("LOG.md", "five", "six").check().rejects("frozen-ledger LOG.md")
    assert report.only["subject"] == "Round 2"


@pytest.mark.parametrize(("top", "form"), RELEASE_FORMS)
def test_a_release_is_frozen_and_may_be_followed(notes, top, form):
    first, second = form.format("1.0.0", TWILL), form.format("1.1.0", SATIN)
    repo = notes(top + first)
    assert repo.write({"NEWS.md": top + second + first}).check().is_clean().notices == []
    report = repo.write({"NEWS.md": top + second}).check().rejects("frozen-ledger NEWS.md")
    assert report.only["subject"] == "1.0.0"


class TestBriefEntries:
    FULL = f"### Round 1\n\n- {TWILL}\n"

    @pytest.mark.parametrize(
        "text",
        [
            "Round 7 was hard.\n",
            "> Round 7: hard.\n",
            "- Aside\n\n  Round 7: hard.\n",
            "| Shaft | Note |\n|---|---|\n| 7 | hard |\n",
        ],
    )
    def test_what_opens_no_entry(self, log, text):
        log(f"{text}\n{self.FULL}").edit("LOG.md", "hard", "easy").check().is_clean()

    @pytest.mark.parametrize(
        "text", ["| Date | Change |\n|-|-|\n| 2024-03-01 | hard |\n", "2024-03-01: hard.\n"]
    )
    def test_a_date_opens_one(self, log, text):
        report = log(text).edit("LOG.md", "hard", "easy").check().rejects("frozen-ledger")
        assert report.only["subject"] == "2024-03-01"

    def test_rows_in_a_run_may_share_their_id(self, log):
        repo = log(f"{TABLE}| 1 | {TWILL} |\n").append("LOG.md", f"| 1 | {SATIN} |\n")
        repo.check().is_clean()
        repo.append("LOG.md", "| 2 | Dye. |\n| 1 | Wash. |\n").check().rejects("duplicate-id")

    def test_a_row_without_an_id_goes_on_with_the_one_above(self, log):
        repo = log(f"{TABLE}| 1 | {TWILL} |\n| | {SATIN} |\n\nKept by the guild.\n")
        repo.edit("LOG.md", "guild", "mill").check().is_clean()
        repo.edit("LOG.md", "five", "six").check().rejects("frozen-ledger LOG.md:5")

    def test_a_paragraph_s_entry_ends_at_a_heading(self, log):
        repo = log(f"Round 1: twill.\n\n{SATIN}\n\n### Plans\n\nDye it.\n")
        repo.edit("LOG.md", "Dye", "Wash").check().is_clean()
        repo.edit("LOG.md", "five", "six").check().rejects("frozen-ledger LOG.md:3")

    def test_a_bullet_under_an_entry_s_heading_is_only_its_item(self, log):
        repo = log(f"{self.FULL}\n### Round 2\n").append("LOG.md", "\n- Round 1: revisited.\n")
        repo.check().is_clean()

    def test_a_date_within_an_entry_is_only_its_item(self, log):
        repo = log(f"{self.FULL}\n#### 2024-03-01\n\n- Dyed.\n").edit("LOG.md", "Dyed", "Spun")
        assert repo.check().rejects("frozen-ledger").only["subject"] == "Round 1"

    def test_a_row_may_sum_up_an_entry(self, log):
        log(self.FULL).edit("LOG.md", "### ", f"{TABLE}| 1 | Twill |\n\n### ").check().is_clean()

    def test_a_summary_does_not_stand_in_for_the_entry(self, log):
        repo = log(self.FULL).edit("LOG.md", "four", "two")
        repo.edit("LOG.md", "### ", f"**Round 1**\n\n- {TWILL}\n\n### ")
        repo.check().rejects("frozen-ledger LOG.md:7")

    def test_a_row_may_become_a_bullet(self, log):
        rows = f"{TABLE}| Round 1 | {TWILL} |\n"
        log(rows).edit("LOG.md", rows, f"- Round 1: {TWILL}\n").check().is_clean()


class TestAppending:
    COMMAND = ("append-changelog-entry", "--doc", "LOG.md", "--entry-id", "Round 3")

    @pytest.fixture
    def arguments(self, tmp_path):
        (tmp_path / "body").write_text(SATIN)
        return (*self.COMMAND, "--title", "satin", "--body-file", tmp_path / "body")

    @pytest.mark.parametrize(
        ("before", "title", "after"),
        [
            ("**Round 1**\n\n- Twill.\n\n**Round 2**\n\n- Dye.\n", "\n**{}**", ""),
            ("Round 1: twill.\nRound 2: dye.\n", "\n**{}**", ""),
            ("", "**{}**", "\n**Round 2** Dye.\n\n**Round 1** Twill.\n"),
            (f"{TABLE}| 1 | Twill |\n| 2 | Dye |\n\n### Round 1\n\n- Twill.\n", "\n### {}", ""),
        ],
        ids=["bold", "lines", "newest first", "under a summary"],
    )
    def test_it_takes_the_form_of_the_others(self, log, arguments, before, title, after):
        repo = log(before + after.lstrip())
        repo.ok(*arguments)
        entry = f"{title.format('Round 3 (satin):')}\n\n- {SATIN}\n"
        assert repo.read("LOG.md") == f"## Changelog\n\n{before}{entry}{after}"
        repo.check().is_clean()

    def test_a_table_is_left_to_its_author(self, log, arguments):
        assert "by hand" in log(f"{TABLE}| 1 | Twill |\n").fails(1, *arguments)


class TestPlainReleases:
    FIRST = f"1.0.0\n\n- {TWILL}\n"

    @pytest.mark.parametrize(
        "text",
        [
            "2.0 is a rewrite in wool.\n",
            "The loom needs Python\n3.11 (or a later one), and wool.\n",
            "```\n\n2.0.0\n\nwool\n```\n",
            "<!--\n\n2.0.0\n\nwool\n-->\n",
        ],
    )
    def test_what_opens_no_release(self, notes, text):
        notes(f"{text}\n{self.FIRST}").write({"NEWS.md": self.FIRST}).check().is_clean()

    def test_a_version_under_a_real_heading_is_only_text(self, notes):
        repo = notes(f"## Unreleased\n\n2.0.0: the plan\n\n## {self.FIRST}")
        repo.edit("NEWS.md", "2.0.0: the plan\n\n", "").check().is_clean()

    def test_a_line_above_real_headings_is_a_release(self, notes):
        repo = notes(f"1.1.0\n\n### Fixed\n\n- {SATIN}\n\n## {self.FIRST}")
        report = repo.edit("NEWS.md", f"- {SATIN}\n", "").check().rejects("frozen-ledger")
        assert report.only["subject"] == "1.1.0"

    def test_words_on_a_version_s_line_are_an_item(self, notes):
        repo = notes(f"1.0.0: {TWILL}\n").edit("NEWS.md", TWILL, SATIN)
        repo.check().rejects("frozen-ledger NEWS.md:1")

    def test_a_remark_in_brackets_belongs_to_the_heading(self, notes):
        remark = " (our first cloth of wool)"
        repo = notes(f"1.0.0{remark}\n\n- {TWILL}\n").edit("NEWS.md", remark, "")
        assert "from its heading" in repo.check().passes().warns("release-amended").only["message"]

    def test_indented_items_are_compared_one_by_one(self, notes):
        repo = notes(f"1.0.0\n\n    * {TWILL}\n    * {SATIN}\n")
        repo.edit("NEWS.md", "on four", "on\n      four").check().is_clean()
        report = repo.edit("NEWS.md", f"    * {SATIN}\n", "").check().rejects("frozen-ledger")
        assert "lost 1 of its 2 items" in report.only["message"]

    def test_plain_notes_may_become_markdown(self, notes):
        repo = notes(f"Version 1.0.0 (1 March 2024)\n\n\t* {TWILL}\n")
        repo.write({"NEWS.md": f"# News\n\n## [1.0.0] - 2024-03-01\n\n- {TWILL}\n"})
        repo.check().is_clean()

    def test_debian_s_stanzas(self, repo):
        path, first = "debian/changelog", STANZA.format("1.0", "unstable", TWILL, SIGNED)
        draft = STANZA.format("1.1", "UNRELEASED", SATIN, SIGNED)
        repo.commit({TOML: f'[ledger]\nreleases = ["{path}"]\n', path: draft + first})
        second = STANZA.format("1.1", "unstable", "Dye it blue.", SIGNED)
        repo.write({path: second + first}).check().is_clean()
        report = repo.edit(path, TWILL, "Oil it.").check().rejects(f"frozen-ledger {path}:7")
        assert report.only["subject"] == "1.0-1"

    @pytest.mark.parametrize(
        "text",
        [
            "- [1.1.0](#110)\n",
            f"## Upcoming\n\n- 1.1.0: {SATIN}\n\n## Shipped\n\n",
            f"| Version | Date | Change |\n|-|-|-|\n| 1.1.0 | Unreleased | {SATIN} |\n\n",
        ],
    )
    def test_a_listed_version_that_has_not_shipped(self, notes, text):
        shipped = f"- 1.0.0: {TWILL}\n"
        notes(text + shipped).write({"NEWS.md": shipped}).check().is_clean()

    def test_a_listed_release_ends_with_its_bullet(self, notes):
        repo = notes(f"- 1.0.0: {TWILL}\n- Ask the guild.\n\nKept by the mill.\n")
        repo.write({"NEWS.md": f"- 1.0.0: {TWILL}\n"}).check().is_clean()

    def test_days_serve_where_there_are_no_versions(self, notes):
        repo = notes(f"## March 1, 2024\n\n### Added\n\n- {TWILL}\n")
        report = repo.edit("NEWS.md", f"- {TWILL}\n", "").check().rejects("frozen-ledger")
        assert report.only["subject"] == "March 1, 2024"


class TestHeadingsThatNameAVersion:
    @pytest.mark.parametrize(
        ("above", "version"),
        [
            ("## Loom 1.1.0\n\n### Python 3.12", "1.1.0"),
            ("## 2024-03-01, Version 1.1.0", "1.1.0"),
            ("# Loom 2.0\n\n## Loom 2.0.1", "2.0.1"),
            ("### 1.0.1\n\n### Bug Fixes", "1.0.1"),
        ],
    )
    def test_the_release_that_an_item_belongs_to(self, notes, above, version):
        report = notes(f"{above}\n\n- {TWILL}\n").edit("NEWS.md", f"- {TWILL}\n", "").check()
        assert report.rejects("frozen-ledger").only["subject"] == version

    @pytest.mark.parametrize(
        "above",
        [
            "# Loom 2.0\n\n{}\n\n## Unreleased",
            "## 1.1.0\n\n## Features\n\n{}",
            "<div hidden>\n\n## 1.1.0\n\n</div>\n\n{}",
        ],
    )
    def test_text_that_belongs_to_none(self, notes, above):
        repo = notes(f"{above.format(TWILL)}\n\n## 1.0.0\n\n- {SATIN}\n")
        repo.edit("NEWS.md", TWILL, "").check().is_clean()


class TestNoKnownEntry:
    SPRINTS = f"### Sprint 1\n\n- {TWILL}\n\n### Unreleased\n\n- Dye 2 skeins.\n"
    SEASONS = f"# News\n\n## Unreleased\n\n- Dye 2 skeins.\n\n## Spring\n\n- {TWILL}\n"

    @pytest.fixture(params=["LOG.md", "NEWS.md"])
    def ledger(self, request, log, notes):
        path = request.param
        return path, log(self.SPRINTS) if path == "LOG.md" else notes(self.SEASONS)

    def test_a_loss_warns(self, ledger):
        path, repo = ledger
        report = repo.edit(path, f"- {TWILL}\n", "").check().passes().warns(f"frozen-ledger {path}")
        assert [each["message"] for each in report.only["related"]] == [f"lost: {TWILL}"]

    @pytest.mark.parametrize(
        ("old", "new"),
        [("four shafts", "four shaft"), (TWILL, f"{TWILL}\n- {SATIN}"), ("Dye 2 skeins", "Rest")],
    )
    def test_other_edits_get_only_a_notice(self, ledger, old, new):
        path, repo = ledger
        (notice,) = repo.edit(path, old, new).check().is_clean().notices
        assert notice.startswith(path)

    def test_advice_on_writing_a_changelog_is_no_history(self, log):
        log("- Write in the past tense.\n").edit(
            "LOG.md", "Write in the past tense", "Be brief"
        ).check().is_clean()

    def test_releases_that_are_not_listed_are_no_ledger(self, log):
        report = log(f"### 1.0.0\n\n- {TWILL}\n").edit("LOG.md", TWILL, SATIN).check().is_clean()
        assert "ledger.releases" in report.notices[0]

    @pytest.mark.parametrize(
        "text", ["| Sprint | Change |\n|-|-|\n| 1 | Twill |\n", "Sprint 1: twill.\n"]
    )
    def test_rows_and_paragraphs_get_a_notice(self, log, text):
        (notice,) = log("").append("LOG.md", text).check().is_clean().notices
        assert "nothing under `Changelog` is protected" in notice

    def test_release_notes_that_are_a_bare_list_get_a_notice(self, notes):
        (notice,) = notes("").append("NEWS.md", f"- {TWILL}\n").check().is_clean().notices
        assert "no release is found" in notice

    def test_a_pointer_to_another_file_gets_none(self, log):
        assert log("").append("LOG.md", "Ask the guild.\n").check().is_clean().notices == []

    def test_a_misspelt_entry_among_known_ones(self, log):
        repo = log("- Round 1: twill.\n").append("LOG.md", "- Rund 2: satin.\n")
        assert "`Rund 2: satin.` is not frozen" in repo.check().is_clean().notices[0]

    @pytest.mark.parametrize(
        ("heading", "notices"), [("Bump to 1.1.0", 1), ("Upgrading to 1.1.0", 0)]
    )
    def test_an_unknown_heading_among_releases(self, notes, heading, notices):
        repo = notes(f"## 1.0.0\n\n- {TWILL}\n").append("NEWS.md", f"\n## {heading}\n\n- {SATIN}\n")
        assert len(repo.check().is_clean().notices) == notices


def test_plain_notes_that_run_oldest_first_may_cut_a_release(notes):
    repo = notes(f"1.0.0\n\n- {TWILL}\n\nUnreleased\n\n- {SATIN}\n")
    repo.edit("NEWS.md", "Unreleased", "1.1.0").check().is_clean()


@pytest.mark.parametrize("old", [f"- 0.9.0: {TWILL}\n", f"0.9.0\n\n- {TWILL}\n"])
def test_a_first_heading_above_older_forms_only_warns(notes, old):
    repo = notes(old).write({"NEWS.md": f"## 1.0.0\n\n- {SATIN}\n\n## Older\n\n{old}"})
    repo.check().passes().warns("policy-weakened NEWS.md")


def test_a_second_table_s_header_is_no_item_of_the_row_above(log):
    repo = log("| Round | Kept |\n|-|-|\n| 1 | wool |\n\n| Round | Sold |\n|-|-|\n| 2 | flax |\n")
    assert repo.edit("LOG.md", "Sold", "Lent").check().passes().only["subject"] == "Round 2"


def test_a_date_among_versions_opens_no_entry(log):
    repo = log(f"*Dec 9, 2024*\n\nv1.1.0\n\n### v1.0.0\n\n- {TWILL}\n")
    repo.edit("LOG.md", "v1.1.0", "### v1.1.0").check().is_clean()
