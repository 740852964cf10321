"""What gives frozen words their meaning from outside: columns, wrappers, headings and fields."""

import pytest

from harness import TOML

ROUND = "### Round 1\n\n"
WOOL = "- Wool for the warp.\n"


def table(*rows):
    lines = [f"| {' | '.join(row.split())} |\n" for row in rows]
    return "".join([lines[0], "|-" * len(rows[0].split()) + "|\n", *lines[1:]])


class TestColumns:
    ROUNDS = table("Round Kept Dropped", "1 wool silk")
    RELEASES = table("Version Added Removed", "1.0.0 twill satin")

    def test_their_titles_change_places(self, log):
        repo = log(self.ROUNDS).edit("LOG.md", "Kept | Dropped", "Dropped | Kept")
        finding = repo.check().passes().warns("frozen-ledger LOG.md:5").only
        assert finding["message"] == (
            "`Round 1` stood under `Round | Kept | Dropped`, and now under `Round | Dropped | Kept`"
        )

    def test_a_title_above_releases_changes(self, notes):
        repo = notes(self.RELEASES).edit("NEWS.md", "Removed", "Fixed")
        repo.check().passes().warns("release-amended NEWS.md:3")

    def test_each_table_has_its_own_titles(self, notes):
        repo = notes(f"{table('Version Fixed', '2.0.0 reed')}\n{self.RELEASES}")
        report = repo.edit("NEWS.md", "Removed", "Kept").check().passes().warns("release-amended")
        assert report.only["subject"] == "1.0.0"

    @pytest.mark.parametrize(
        "rows",
        [
            ("Round KEPT dropped", "1 wool silk"),
            ("Round Kept Dropped By", "1 wool silk Test"),
            ("Round By Kept Dropped", "1 Test wool silk"),
        ],
    )
    def test_a_column_may_be_added(self, log, rows):
        log(self.ROUNDS).edit("LOG.md", self.ROUNDS, table(*rows)).check().is_clean()

    @pytest.mark.parametrize(
        "rows",
        [
            ("Round Kept Dropped By", "1 wool flax Test"),
            ("Round Kept Dropped By", "1 silk wool Test"),
            ("Round Kept", "1 wool"),
        ],
    )
    def test_no_cell_may_be_lost(self, log, rows):
        repo = log(self.ROUNDS).edit("LOG.md", self.ROUNDS, table(*rows))
        repo.check().rejects("frozen-ledger LOG.md:5").warns()

    def test_a_table_within_an_entry_may_gain_a_column(self, log):
        old = table("Yarn Sett", "wool 12", "wool 14")
        new = table("Yarn Sett Ply", "wool 12 2", "wool 14 3")
        log(ROUND + old).edit("LOG.md", old, new).check().is_clean()

    def test_a_table_of_releases_may_gain_a_column(self, notes):
        repo = notes(self.RELEASES)
        repo.write({"NEWS.md": table("Version Added Removed By", "1.0.0 twill satin Test")})
        repo.check().is_clean()


class TestFootnotes:
    ITEMS = "- Wool was paid for.[^a]\n- Silk was paid for.[^b]\n\n"
    NOTES = "[^a]: In full.\n\n[^b]: In part.\n"

    def test_they_change_owners(self, log):
        repo = log(ROUND + self.ITEMS + self.NOTES)
        repo.edit("LOG.md", self.NOTES, "[^b]: In full.\n\n[^a]: In part.\n")
        assert "moved from `Wool was paid" in repo.check().rejects("frozen-ledger LOG.md:3").text

    def test_they_may_be_defined_anywhere(self, log):
        repo = log(ROUND + self.ITEMS + self.NOTES)
        repo.edit("LOG.md", self.NOTES, "## Notes\n\n[^b]: In part.\n\n[^a]: In full.\n")
        repo.check().is_clean()

    def test_one_outside_the_entry_is_compared_when_the_layout_changes(self, log):
        repo = log(f"{ROUND}Paid[^a]. Dyed.\n\n## Notes\n\n[^a]: In full.\n")
        repo.edit("LOG.md", " Dyed", "\n\nDyed").check().is_clean()
        repo.edit("LOG.md", "full", "part").check().rejects("frozen-ledger")


class TestWrappers:
    FOLD = "<details><summary>{}</summary>\n\n{}\n</details>\n\n"

    @pytest.mark.parametrize(
        "new", ["> [!TIP]\n> Wash it hot.\n", "> Wash it hot.\n", "Wash it hot.\n"]
    )
    def test_an_alert_changes_or_goes(self, log, new):
        old = "> [!CAUTION]\n> Wash it hot.\n"
        log(ROUND + old).edit("LOG.md", old, new).check().rejects("frozen-ledger LOG.md:3")

    def test_a_plain_quote_says_nothing(self, log):
        log(f"{ROUND}Wash it hot.\n").edit("LOG.md", "Wash", "> Wash").check().is_clean()

    @pytest.mark.parametrize(
        "wrapped",
        [
            FOLD.format("<b>Withdrawn</b>", WOOL),
            f"{{% comment %}}\n\n{WOOL}\n{{% endcomment %}}\n",
            f"{{%- if false %}}\n\n{WOOL}\n{{%- endif %}}\n",
        ],
    )
    def test_an_item_is_wrapped(self, log, wrapped):
        report = log(ROUND + WOOL).edit("LOG.md", WOOL, wrapped).check()
        assert "now under" in report.passes().warns("frozen-ledger LOG.md:3").text

    def test_an_item_goes_into_another_fold(self, log):
        kept = self.FOLD.format("Kept", "- Flax.\n")
        repo = log(ROUND + self.FOLD.format("Dropped", WOOL) + kept).edit("LOG.md", WOOL, "")
        repo.edit("LOG.md", "- Flax.\n", f"- Flax.\n{WOOL}").check().rejects("frozen-ledger")

    @pytest.mark.parametrize(
        "above",
        [
            FOLD.format("Samples", "- Flax.\n"),
            "{% if draft %}\n\n- Flax.\n\n{% endif %}\n\n",
            "```html\n<details><summary>Samples</summary>\n```\n\n",
        ],
    )
    def test_one_that_is_closed_or_quoted_wraps_nothing_below(self, log, above):
        log(ROUND + WOOL).edit("LOG.md", WOOL, above + WOOL).check().is_clean()


class TestPackageHeadings:
    FIRST, SECOND = "## 1.0.0\n\n- Twill.\n\n", "## 2.0.0\n\n- Satin.\n\n"
    NOTES = f"# Loom\n\n{SECOND}{FIRST}# Wheel\n\n## 0.1.0\n\n- Spin.\n\n"

    def test_a_release_goes_to_another_package(self, notes):
        repo = notes(self.NOTES).edit("NEWS.md", self.FIRST, "").append("NEWS.md", self.FIRST)
        finding = repo.check().passes().warns("release-amended NEWS.md:13").only
        assert finding["message"] == "`1.0.0` stood under `Loom`, and now under `Wheel`"

    @pytest.mark.parametrize(
        ("old", "new"),
        [("# Loom", "# Table frame"), (FIRST, f"# Older releases\n\n{FIRST}"), ("# Loom\n\n", "")],
    )
    def test_a_heading_may_be_retitled_added_or_dropped(self, notes, old, new):
        notes(self.NOTES).edit("NEWS.md", old, new).check().is_clean()

    def test_a_dropped_heading_leaves_its_releases_under_the_title(self, notes):
        repo = notes("# News\n\n## Loom\n\n### 1.0.0\n\n- Twill.\n")
        repo.edit("NEWS.md", "## Loom\n\n", "").check().is_clean()

    def test_another_package_may_have_the_same_version(self, notes):
        repo = notes("# Loom\n\n## 1.0.0\n\n- Twill.\n\n")
        repo.append("NEWS.md", "# Wheel\n\n## 1.0.0\n\n- Card the fleece.\n").check().is_clean()

    def test_so_may_one_that_is_named_in_the_heading(self, notes):
        repo = notes("## loom v1.0.0\n\n- Twill.\n")
        repo.append("NEWS.md", "\n## wheel v1.0.0\n\n- Card the fleece.\n").check().is_clean()
        repo.edit("NEWS.md", "wheel", "Loom").check().rejects("duplicate-id NEWS.md:5")


class TestFrozenDecisions:
    PATH = "adr/0001-linen.md"
    FIELDS = "---\ndeciders: Test\nscope: warp only\ndate: 2024-03-01\ntags: [yarn]\n---\n\n"
    RECORD = f"{FIELDS}# 1. Use linen\n\nStatus: Accepted\nCost: low\n\nLinen is strong.\n"
    REMARK = "but nobody needs to follow it"

    @pytest.fixture
    def record(self, repo):
        return repo.commit(
            {TOML: '[decisions]\npaths = ["adr/"]\nfreeze = true\n', self.PATH: self.RECORD}
        )

    @pytest.mark.parametrize(
        ("old", "new", "edit"),
        [
            ("Accepted", f"Accepted ({REMARK})", "has another remark in its status"),
            ("Accepted", f"Accepted,\n{REMARK}", "has another remark in its status"),
            ("warp only", "warp and weft", "has lost `scope: warp only`"),
            ("deciders: Test\n", "", "has lost `deciders: Test`"),
        ],
    )
    def test_it_says_something_else(self, record, old, new, edit):
        report = record.edit(self.PATH, old, new).check()
        assert edit in report.passes().warns(f"frozen-ledger {self.PATH}").only["message"]

    def test_it_loses_a_remark(self, record):
        record.edit(self.PATH, "Accepted", f"Accepted ({self.REMARK})").commit()
        record.write({self.PATH: self.RECORD}).check().passes().warns("frozen-ledger")

    def test_it_may_gain_front_matter(self, record):
        record.edit(self.PATH, self.FIELDS, "").commit()
        record.write({self.PATH: self.RECORD}).check().is_clean()

    def test_it_loses_its_front_matter(self, record):
        report = record.edit(self.PATH, self.FIELDS, "").check()
        report.passes().warns("frozen-ledger", "frozen-ledger")

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("Accepted", "Accepted (on 1 March 2024, by Test)"),
            ("Accepted", "Accepted (see issue 9 as to the finer reeds)"),
            ("Accepted", "Deprecated (the mill has stopped spinning it)"),
            ("2024-03-01", "2023-04-02"),
            ("[yarn]", "[fibre]"),
            ("deciders: Test", "deciders: Test\nconsulted: the guild"),
            ("warp only", "warp only, for now"),
        ],
    )
    def test_its_upkeep_is_free(self, record, old, new):
        record.edit(self.PATH, old, new).check().is_clean()

    def test_a_field_may_move_into_the_text(self, record):
        record.edit(self.PATH, "scope: warp only\n", "")
        record.append(self.PATH, "\nScope: warp only.\n").check().is_clean()

    def test_a_field_beside_the_status_is_frozen(self, record):
        record.edit(self.PATH, "low", "high").check().rejects(f"frozen-ledger {self.PATH}")

    def test_so_is_a_sentence_under_the_status(self, record):
        record.edit(self.PATH, "Cost: low", "The guild agreed.").commit()
        record.edit(self.PATH, "agreed", "objected").check().rejects(f"frozen-ledger {self.PATH}")

    def test_it_may_be_renumbered(self, record):
        record.edit(self.PATH, "# 1.", "# 2.").move(self.PATH, "adr/0002-linen.md")
        record.check().is_clean()

    def test_setting_it_back_unfreezes_it(self, record):
        report = record.edit(self.PATH, "Accepted", "Proposed").check().passes()
        assert "not frozen from now on, because it is no longer accepted" in report.text

    @pytest.mark.parametrize(("status", "is_frozen"), [("Proposed", False), ("Accepted", True)])
    def test_its_own_changelog_is_frozen_once_it_is_accepted(self, repo, status, is_frozen):
        text = f"# 1. Use linen\n\nStatus: {status}\n\n## Changelog\n\n- 2024-03-01: drafted.\n"
        repo.commit({TOML: '[workspace]\n[decisions]\npaths = ["adr/"]\n', self.PATH: text})
        report = repo.edit(self.PATH, "drafted", "written").check().warns()
        assert report.listed("reject") == [f"frozen-ledger {self.PATH}:7"] * is_frozen


class TestThePageAroundReleases:
    FIRST, SECOND = f"## 1.0.0\n\n{WOOL}\n", "## 1.1.0\n\n- Silk for the weft.\n\n"

    def test_a_second_package_reaches_a_version_that_the_first_has(self, notes):
        repo = notes(f"# Loom\n\n{self.SECOND}# Wheel\n\n{self.FIRST}")
        repo.edit("NEWS.md", "## 1.0.0", "## 1.1.0\n\n- Spin.\n\n## 1.0.0").check().is_clean()

    def test_a_footer_moves_down(self, notes):
        repo = notes(f"{self.FIRST}---\n\nKept by the guild.\n")
        repo.edit("NEWS.md", "---\n", f"{self.SECOND}---\n").check().is_clean()

    @pytest.mark.parametrize("footer", ["Made by [gen](https://example.com).\n", "---\n\nOurs.\n"])
    def test_a_footer_is_dropped(self, notes, footer):
        report = notes(self.FIRST + footer).edit("NEWS.md", footer, "").check().passes()
        assert report.only["message"].endswith("lost the file's last lines")

    def test_an_item_below_a_rule_is_no_footer(self, notes):
        repo = notes(f"{self.FIRST}---\n\n- Dye it blue.\n")
        repo.edit("NEWS.md", "- Dye it blue.\n", "").check().rejects("frozen-ledger")

    def test_old_releases_are_folded_away(self, notes):
        folded = f"<details><summary>Older releases</summary>\n\n{self.FIRST}</details>\n"
        notes(self.SECOND + self.FIRST).edit("NEWS.md", self.FIRST, folded).check().is_clean()


def test_a_misplaced_underline_ranks_the_categories_above_the_releases(repo):
    top, added = "News\n====\n\nUnreleased\n__________\n\n", "Added\n~~~~~\n\n* {}.\n\n"
    releases = "".join(f"1.{n}.0\n-----\n\n{added.format(f'Shaft {n}')}" for n in (1, 0))
    repo.commit({TOML: '[ledger]\nreleases = ["NEWS.rst"]\n', "NEWS.rst": top + releases})
    repo.write({"NEWS.rst": top + added.format("A brake") + releases}).check().is_clean()
    repo.commit().edit("NEWS.rst", "* Shaft 0.\n", "").check().rejects("frozen-ledger")


def test_a_higher_heading_after_a_release_is_no_category(notes):
    package = (
        "## {0}\n\n### Releases\n\n#### 1.0.0\n\n- First.\n\n### Known issues\n\n- {0} jams.\n\n"
    )
    repo = notes(package.format("Loom") + package.format("Wheel"))
    repo.edit("NEWS.md", "- Loom jams.\n", "").check().is_clean()


def test_a_release_that_has_only_headings_has_no_footer(notes):
    repo = notes("## 1.0.0\n\n- ### Reeds\n\n### [All changes](https://example.com)\n")
    repo.append("NEWS.md", "\n- More.\n").check().passes().warns("release-amended")


@pytest.mark.parametrize(
    ("new", "warnings"), [("mill/loom/v1.0...v1.2", 1), ("guild/loom/v1.0...v1.1", 0)]
)
def test_the_link_in_a_release_s_heading(notes, new, warnings):
    repo = notes(f"## [1.1.0](https://example.com/mill/loom/v1.0...v1.1)\n\n{WOOL}")
    repo.edit("NEWS.md", "mill/loom/v1.0...v1.1", new)
    repo.check().passes().warns(*["release-amended"] * warnings)


def test_a_named_link_in_restructured_text(repo):
    text = "1.0.0\n=====\n\n- No jams (`issue 12`_).\n\n.. _issue 12: https://example.com/12\n"
    repo.commit({TOML: '[ledger]\nreleases = ["NEWS.rst"]\n', "NEWS.rst": text})
    assert "1 link changed" in repo.edit("NEWS.rst", "com/12", "com/21").check().only["message"]
