"""An item keeps its subheading, its parent, its order and its links. Its layout is free."""

import pytest

WOOL, SILK = "- Wool for the warp.\n", "- Silk for the weft.\n"
ROUND = "### Round 1\n\n"
RELEASE = "## 1.0.0\n\n"
LINKED = {"warp.md": "# Warp\n\n## Sett\n\n## Length\n", "weft.md": "# Weft\n"}


def related(finding):
    return [each["message"] for each in finding["related"]]


@pytest.mark.parametrize(
    "layout",
    [
        "#### Accepted\n\n{}\n#### Rejected\n\n{}",
        "**Accepted**\n\n{}\n**Rejected**\n\n{}",
        "Accepted:\n\n{}\nRejected:\n\n{}",
        "- Accepted\n  {}- Rejected\n  {}",
    ],
)
class TestAnItemGoesUnderAnotherLabel:
    def test_an_entry_loses_it(self, log, layout):
        repo = log(ROUND + layout.format(WOOL, SILK))
        repo.edit("LOG.md", layout.format(WOOL, SILK), layout.format(SILK, WOOL))
        finding = repo.check().rejects("frozen-ledger LOG.md:3").only
        assert "lost 2 of its" in finding["message"]
        assert related(finding)[0].replace(":`", "`") == (
            "moved from `Accepted` to `Rejected`: Wool for the warp."
        )

    def test_a_release_warns(self, notes, layout):
        repo = notes(RELEASE + layout.format(WOOL, SILK))
        repo.write({"NEWS.md": RELEASE + layout.format(SILK, WOOL)})
        finding = repo.check().passes().warns("release-amended NEWS.md:1").only
        assert finding["message"].endswith("2 items regrouped")


class TestLabels:
    GROUPS = f"#### Accepted\n\n{WOOL}\n", f"#### Rejected\n\n{SILK}\n"

    def test_whole_groups_may_change_places(self, log):
        repo = log(ROUND + "".join(self.GROUPS))
        repo.edit("LOG.md", "".join(self.GROUPS), "".join(self.GROUPS[::-1])).check().is_clean()

    def test_a_text_that_repeats_is_paired_under_its_own_label(self, log):
        item = "- [None](https://example.com/none).\n\n"
        groups = [f"#### {title}\n\n{item}" for title in ("Accepted", "Rejected")]
        repo = log(ROUND + "".join(groups))
        repo.edit("LOG.md", "".join(groups), "".join(groups[::-1])).check().is_clean()
        repo.edit("LOG.md", "example.com", "example.org").check().is_clean()

    def test_a_lost_label_does_not_take_its_items_with_it(self, log):
        repo = log(ROUND + "".join(self.GROUPS)).edit("LOG.md", "Rejected", "Postponed")
        assert "lost 1 of its 5 items" in repo.check().rejects("frozen-ledger").only["message"]

    def test_an_item_leaves_its_parent(self, log):
        repo = log(f"{ROUND}- Rejected\n  {WOOL}").edit("LOG.md", f"  {WOOL}", WOOL)
        finding = repo.check().rejects("frozen-ledger").only
        assert related(finding) == ["no longer under `Rejected`: Wool for the warp."]

    def test_a_new_label_above_an_item_warns(self, log):
        repo = log(ROUND + WOOL).edit("LOG.md", WOOL, f"#### Rejected\n\n{WOOL}")
        finding = repo.check().passes().warns("frozen-ledger LOG.md:3").only
        assert related(finding) == ["now under `Rejected`: Wool for the warp."]

    def test_a_new_label_below_the_items_is_an_addition(self, log):
        log(ROUND + WOOL).append("LOG.md", f"\n#### Rejected\n\n{SILK}").check().is_clean()

    @pytest.mark.parametrize(
        ("label", "is_lost"), [("Tried:", False), ("**Tried**", True), ("#### Tried", True)]
    )
    def test_only_a_title_reaches_the_paragraphs_after_its_list(self, log, label, is_lost):
        group, remark = f"{label}\n\n{WOOL}\n", "It took a week.\n\n"
        report = log(ROUND + group + remark).edit("LOG.md", group + remark, remark + group).check()
        assert report.listed("reject") == ["frozen-ledger LOG.md:3"] * is_lost
        report.warns()

    def test_a_label_within_an_item_ends_with_it(self, log):
        first = "- Sampled.\n\n  Tried:\n\n  - Linen.\n"
        log(ROUND + first + WOOL).edit("LOG.md", first + WOOL, WOOL + first).check().is_clean()

    def test_a_row_belongs_to_its_own_table(self, log):
        tables = "| Kept | Sett |\n|-|-|\n| {} | 12 |\n\n| Dropped | Sett |\n|-|-|\n| {} | 12 |\n"
        repo = log(ROUND + tables.format("wool", "silk"))
        repo.edit("LOG.md", tables.format("wool", "silk"), tables.format("silk", "wool"))
        assert "lost 2 of" in repo.check().rejects("frozen-ledger").only["message"]

    def test_a_move_may_be_amended(self, log):
        repo = log(f"{ROUND}- Rejected\n  {WOOL}").edit("LOG.md", f"  {WOOL}", WOOL)
        repo.ok("amend", "Round 1", "--reason", "indented by mistake")
        repo.check().passes().warns("policy-weakened mnemosyne.toml")

    def test_a_member_of_a_frozen_list_keeps_its_parent(self, log):
        members = "<!-- mnemo: frozen-list yarns -->\n- Allowed\n  {}- Banned\n  {}"
        repo = log("", {"YARNS.md": members.format(WOOL, SILK)})
        repo.write({"YARNS.md": members.format(SILK, WOOL)}).check().rejects("frozen-list YARNS.md")


@pytest.mark.parametrize(
    ("between", "is_frozen"), [("Choose from these.\n\n", True), ("## Others\n\n", False)]
)
def test_a_marker_freezes_the_next_list_of_its_section(log, between, is_frozen):
    repo = log("", {"YARNS.md": f"<!-- mnemo: frozen-list yarns -->\n\n{between}{WOOL}"})
    report = repo.append("YARNS.md", SILK).check().warns()
    assert report.listed("reject") == ["frozen-list YARNS.md:1"] * is_frozen


@pytest.mark.parametrize("example", ["```\n{}\n```", "Write `{}`."])
def test_a_quoted_marker_freezes_nothing(log, example):
    marker = example.format("<!-- mnemo: frozen-list yarns -->")
    log("", {"YARNS.md": f"{marker}\n\n{WOOL}"}).append("YARNS.md", SILK).check().is_clean()


class TestReleaseHeadings:
    NOTES = f"## [1.0.0] - 2024-03-01 [YANKED]\n\n### Security\n\n{WOOL}"

    @pytest.mark.parametrize(
        ("old", "new", "edit"),
        [
            ("2024-03-01", "2024-03-02", "another date"),
            (" - 2024-03-01", "", "no date any more"),
            (" [YANKED]", "", "lost `YANKED` from its heading"),
            ("### Security", "### Changed", "1 item regrouped"),
            ("### Security\n\n", "", "1 item regrouped"),
        ],
    )
    def test_they_say_something(self, notes, old, new, edit):
        report = notes(self.NOTES).edit("NEWS.md", old, new).check()
        finding = report.passes().warns("release-amended NEWS.md:1").only
        assert finding["message"] == f"1.0.0 is already released, but has {edit}"

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("[YANKED]", "(yanked)"),
            ("[1.0.0] -", "Version 1.0.0, released on"),
            ("[1.0.0]", "[1.0.0](https://example.com/compare/2020-01-01...v1.0.0)"),
            ("### Security", "#### 🔒 SECURITY"),
            ("### Security", "**Security:**"),
        ],
    )
    def test_their_spelling_is_free(self, notes, old, new):
        notes(self.NOTES).edit("NEWS.md", old, new).check().is_clean()

    @pytest.mark.parametrize(
        "day",
        [
            *("2024/3/1", "2024.3.1", "01.03.2024", "03/01/2024", "3/1/24", "20240301"),
            *("Friday, March 1st, 2024", "1st of March 2024", "2024-Mar-01", "2024年3月1日"),
        ],
    )
    def test_a_date_is_compared_by_its_day(self, notes, day):
        repo = notes(f"## 1.0.0 ({day})\n\n{WOOL}")
        repo.edit("NEWS.md", day, "2024-03-01").check().is_clean()
        repo.edit("NEWS.md", "03-01", "03-02").check().passes().warns("release-amended")

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("1.0.0", "1.0.0 - 2024-03-01"),
            ("1.0.0 - 2024-02-31", "1.0.0 - 2024-02-29"),
            ("1.0.0 released on 2024-03-01", "1.0.0 - 2024-03-01"),
        ],
    )
    def test_a_date_may_be_supplied(self, notes, old, new):
        notes(f"## {old}\n\n{WOOL}").edit("NEWS.md", old, new).check().is_clean()

    def test_a_date_on_the_first_line_counts(self, notes):
        repo = notes(f"{RELEASE}Released 2024-03-01\n\n{WOOL}").edit("NEWS.md", "03-01", "04-01")
        assert "another date" in repo.check().passes().warns("release-amended").only["message"]

    @pytest.mark.parametrize(
        ("count", "warnings"),
        [(2, ["release-amended NEWS.md:1", "release-amended NEWS.md:5"]), (3, ["release-amended"])],
    )
    def test_a_sweeping_edit_is_one_warning(self, notes, count, warnings):
        repo = notes("".join(f"## 1.{n}.0 - 2024-03-01\n\n- Pick {n}.\n\n" for n in range(count)))
        report = repo.edit("NEWS.md", "2024", "2023").check().passes().warns(*warnings)
        assert ("2 other entries in this file changed too" in report.text) == (count == 3)


class TestLinks:
    SITE = "https://example.com/loom"

    def linking(self, log, address):
        return log(f"- Round 1: see [the notes]({address}).\n", LINKED)

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            (f"{SITE}/pull/12", "https://example.org/mill/pull/12"),
            (f"{SITE}/warp.html#sett", f"{SITE}/v2/warp/#sett"),
            (f"{SITE}/warp/index.html", f"{SITE}/Warp"),
            (f"{SITE}/plain%20weave", f"<{SITE}/plain weave>"),
            ("warp.md", f"{SITE}/warp.html"),
            ("gone.md", "weft.md"),
            ("warp.md#gone", "warp.md#sett"),
            ("warp.md", "warp.md?plain=1"),
        ],
    )
    def test_repaired(self, log, old, new):
        self.linking(log, old).edit("LOG.md", old, new).check().is_clean()

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            (f"{SITE}/pull/12", f"{SITE}/pull/13"),
            (f"{SITE}/warp#sett", f"{SITE}/warp#length"),
            (f"{SITE}/show?id=1", f"{SITE}/show?id=2"),
            ("warp.md", "weft.md"),
            ("warp.md", f"{SITE}/weft"),
            ("warp.md#sett", "warp.md#length"),
        ],
    )
    def test_pointed_at_something_else(self, log, old, new):
        report = self.linking(log, old).edit("LOG.md", old, new).check()
        finding = report.passes().warns("frozen-ledger LOG.md:3").only
        assert related(finding) == [f"led to {old}, and now to {new}"]

    def test_it_follows_a_move(self, log):
        repo = self.linking(log, "warp.md").move("warp.md", "warping.md")
        repo.edit("LOG.md", "warp.md", "warping.md").check().is_clean()

    def test_it_follows_a_heading_whose_anchor_passes_to_another(self, log):
        repo = self.linking(log, "warp.md#sett")
        repo.edit("warp.md", "## Sett", "## Sett\n\nOf the sample.\n\n## Sett")
        repo.edit("LOG.md", "#sett", "#sett-1").check().is_clean()

    def test_a_link_that_is_taken_off_its_words(self, log):
        repo = self.linking(log, "warp.md").edit("LOG.md", "[the notes](warp.md)", "the notes")
        finding = repo.check().passes().warns("frozen-ledger").only
        assert related(finding) == ["led to warp.md, and now nowhere"]

    def test_other_words_may_become_a_link(self, log):
        self.linking(log, "warp.md").edit("LOG.md", "see", "[see](weft.md)").check().is_clean()

    def test_a_definition_outside_the_release(self, notes):
        repo = notes(f"[pull]: {self.SITE}/pull/12\n\n{RELEASE}- Twill, by [a patch][pull].\n")
        report = repo.edit("NEWS.md", "/12", "/13").check().passes().warns("release-amended")
        assert report.only["message"].endswith("1 link changed")

    def test_items_that_differ_only_in_their_links_may_change_places(self, log):
        first, second = "- [Notes](warp.md)\n", "- [Notes](weft.md)\n"
        repo = log(ROUND + first + second, LINKED)
        repo.edit("LOG.md", first + second, second + first).check().is_clean()

    def test_an_address_that_is_written_out(self, log):
        repo = log(f"- Round 1: see {self.SITE}/pull/12.\n")
        repo.edit("LOG.md", "example.com/loom", "example.org/mill").check().is_clean()
        repo.edit("LOG.md", "/12", "/13").check().rejects("frozen-ledger")


class TestNumberedItems:
    STEPS = "1. Wind.\n2. Sley.\n"

    def test_another_order_warns(self, log):
        repo = log(ROUND + self.STEPS).edit("LOG.md", self.STEPS, "1. Sley.\n2. Wind.\n")
        finding = repo.check().passes().warns("frozen-ledger LOG.md:3").only
        assert finding["message"].endswith("its numbered items in another order")

    @pytest.mark.parametrize("new", ["1. Wind.\n1. Sley.\n", "1. Wind.\n2. Thread.\n3. Sley.\n"])
    def test_their_numbers_are_free(self, log, new):
        log(ROUND + self.STEPS).edit("LOG.md", self.STEPS, new).check().is_clean()

    def test_two_lists_may_change_places(self, log):
        first, second = "- Warp\n  1. Wind.\n  2. Sley.\n", "- Weft\n  1. Throw.\n  2. Beat.\n"
        log(ROUND + first + second).edit(
            "LOG.md", first + second, second + first
        ).check().is_clean()


class TestLayout:
    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("Wind the warp. Sley the reed.\n", "Wind the warp.\n\nSley the reed.\n"),
            ("- Wind the warp\n- Sley the reed\n", "Wind the warp; Sley the reed.\n"),
            ("| Yarn | Sett |\n|-|-|\n| wool | 12 |\n", "Yarn (Sett):\n\n- wool - 12\n"),
            ("Paid[^1]. Dyed.\n\n[^1]: In wool.\n", "Paid[^1].\n\nDyed.\n\n[^1]: In wool.\n"),
        ],
    )
    def test_the_same_words_in_other_blocks(self, log, old, new):
        repo = log(ROUND + old, {"NEWS.md": RELEASE + old})
        repo.append("mnemosyne.toml", '[ledger]\nreleases = ["NEWS.md"]\n').commit()
        repo.edit("LOG.md", old, new).edit("NEWS.md", old, new).check().is_clean()

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("Wind the warp. Sley the reed.\n", "Wind the warp.\n\nSley the comb.\n"),
            ("Wind the warp. Sley the reed.\n", "Sley the reed.\n\nWind the warp.\n"),
            ("No, wool shrinks.\n", "No wool shrinks.\n"),
            ("Call `beat(a, b)`. Rest.\n", "Call `beat(a b)`.\n\nRest.\n"),
            ("```\nbeat twice\n```\n", "beat twice\n"),
        ],
    )
    def test_more_than_layout(self, log, old, new):
        log(ROUND + old).edit("LOG.md", old, new).check().rejects("frozen-ledger LOG.md:3")

    def test_a_release_may_be_laid_out_anew_as_its_heading_is_respelt(self, notes):
        repo = notes(f"{RELEASE}Wind the warp. Sley the reed.\n")
        repo.write({"NEWS.md": "## Version 1.0.0\n\n- Wind the warp.\n- Sley the reed.\n"})
        repo.check().is_clean()


def test_the_numbered_steps_of_a_release_keep_their_order(notes):
    repo = notes(f"{RELEASE}1. Back up.\n2. Migrate.\n")
    repo.write({"NEWS.md": f"{RELEASE}1. Migrate.\n2. Back up.\n"})
    assert "1 numbered item reordered" in repo.check().passes().only["message"]
