"""What a merge drops from a ledger or leaves in it, and ledgers that could not be read."""

import pytest

from harness import TOML

NOTES = "# News\n\n## Unreleased\n\n{}\n## 1.0.0\n\n- Warp the loom.\n"
OURS, THEIRS = "- Weave a twill on four shafts.\n", "- Satin needs five treadles now (#12).\n"
DROPPED = "frozen-ledger NEWS.md"


def merging(repo, path, ours, theirs):
    """Commit a text of the file on each of two branches, and start to merge them on `main`."""
    repo.git("tag", "fork")
    repo.switch("-c", "side").commit({path: theirs}).switch("main").commit({path: ours})
    repo.process("git", "merge", "--no-commit", "side")
    assert repo.git("rev-parse", "MERGE_HEAD")
    return repo


def conflict(ours, theirs):
    return f"{'<' * 7} HEAD\n{ours}{'=' * 7}\n{theirs}{'>' * 7} side\n"


def resolve(repo, items):
    return repo.write({"NEWS.md": NOTES.format(items)})


class TestDroppedItems:
    @pytest.fixture
    def merge(self, notes):
        return merging(notes(NOTES.format("")), "NEWS.md", *map(NOTES.format, (OURS, THEIRS)))

    @pytest.mark.parametrize(("kept", "dropped"), [(OURS, THEIRS), (THEIRS, OURS)])
    def test_at_the_merge(self, merge, kept, dropped):
        finding = resolve(merge, kept).check().passes().warns(DROPPED).only
        assert finding["message"] == "a merge drops 1 item that one of its sides added"
        assert [each["message"] for each in finding["related"]] == [f"dropped: {dropped[2:-1]}"]

    @pytest.mark.parametrize(
        "theirs",
        [
            THEIRS,
            "* Satin needs five\n  treadles now (#12).\n",
            "- Satin needs 5 treadles now.\n",
            "- One more pedal for glossy cloth (#12).\n",
        ],
    )
    def test_kept_in_some_wording(self, merge, theirs):
        resolve(merge, OURS + theirs).check().is_clean()

    def test_over_a_range_until_it_is_restored(self, merge):
        resolve(merge, OURS).commit().commit({"loom.txt": "Oiled.\n"})
        merge.report("check", "--base", "fork").passes().warns(DROPPED)
        merge.report("check", "--base", "HEAD~").is_clean()
        resolve(merge, OURS + THEIRS).commit().report("check", "--base", "fork").is_clean()

    def test_a_later_commit_may_take_back_an_unreleased_item(self, merge):
        resolve(resolve(merge, OURS + THEIRS).commit(), OURS).commit()
        merge.report("check", "--base", "fork").is_clean()

    def test_a_like_item_of_the_other_side_is_no_rewording(self, notes):
        sides = NOTES.format(OURS), NOTES.format(OURS.replace("four", "eight"))
        repo = merging(notes(NOTES.format("")), "NEWS.md", *sides)
        resolve(repo, OURS).check().passes().warns(DROPPED)

    @pytest.mark.parametrize(
        ("fork", "theirs"),
        [
            ("", "Nothing yet.\n"),
            ("", "- No notable changes.\n"),
            ("", "- ...\n"),
            ("", "### Added\n"),
            ("- Dye the wool blue.\n", "- Dye the wool dark blue.\n"),
        ],
    )
    def test_what_is_no_added_item(self, notes, fork, theirs):
        repo = merging(notes(NOTES.format(fork)), "NEWS.md", *map(NOTES.format, (OURS, theirs)))
        resolve(repo, OURS).check().is_clean()

    def test_a_late_addition_to_a_release_gets_one_warning(self, notes):
        fork = NOTES.format("")
        repo = merging(notes(fork), "NEWS.md", fork + OURS, fork + THEIRS)
        repo.write({"NEWS.md": fork + THEIRS}).check().passes().warns(DROPPED)

    def test_a_ledger_that_both_sides_start(self, log):
        repo = log("", {TOML: '[ledger]\nreleases = ["NEWS.md"]\n'})
        merging(repo, "NEWS.md", *map(NOTES.format, (OURS, THEIRS)))
        resolve(repo, OURS).check().passes().warns(DROPPED)

    def test_an_item_of_a_changelog_entry(self, log):
        repo = log("### Round 1\n\n- Warp the loom.\n")
        fork = repo.read("LOG.md")
        merging(repo, "LOG.md", fork + OURS, fork + THEIRS).write({"LOG.md": fork + OURS}).commit()
        repo.report("check", "--base", "fork").passes().warns("frozen-ledger LOG.md")

    @pytest.mark.parametrize("entries", ["", "\n## Changelog\n\n- Round 1: warp the loom.\n"])
    def test_text_outside_entries_is_free(self, log, entries):
        repo = log("", {"PLAN.md": f"# Plan\n{entries}"})
        ours, theirs = (f"# Plan\n\n{items}{entries}" for items in (OURS, THEIRS))
        merging(repo, "PLAN.md", ours, theirs).write({"PLAN.md": ours}).check().is_clean()


class TestConflictMarkers:
    @pytest.mark.parametrize("heading", ["## 1.0.0", "1.0.0"])
    def test_they_are_no_items_of_a_release(self, notes, heading):
        repo = notes(f"{heading}\n\n{conflict(OURS, THEIRS)}")
        repo.write({"NEWS.md": f"{heading}\n\n{OURS}{THEIRS}"}).check().is_clean()
        repo.edit("NEWS.md", THEIRS, "").check().rejects("frozen-ledger NEWS.md:1")

    def test_they_are_no_items_of_an_entry(self, log):
        repo = log(f"### Round 1\n\n{OURS}").edit("LOG.md", OURS, conflict(OURS, THEIRS))
        repo.check().passes().warns("conflict-marker LOG.md:5")
        repo.commit().edit("LOG.md", conflict(OURS, THEIRS), OURS + THEIRS).check().is_clean()

    def test_the_base_s_marker_is_one_too(self, log):
        marked = conflict(f"{OURS}{'|' * 7} fork\n", THEIRS)
        log(f"### Round 1\n\n{marked}").edit("LOG.md", marked, OURS + THEIRS).check().is_clean()

    def test_an_underline_outside_the_conflict_still_makes_a_heading(self, notes):
        repo = notes(f"## Unreleased\n\n{conflict(OURS, THEIRS)}\nloom v1\n{'=' * 7}\n\n- Warp.\n")
        repo.edit("NEWS.md", "- Warp.\n", "").check().rejects("frozen-ledger")


class TestUnreleasedHeadings:
    def test_a_second_one_warns_and_may_be_removed(self, notes):
        repo = resolve(notes(NOTES.format(OURS)), f"{OURS}\n## [UNRELEASED]\n\n{THEIRS}")
        repo.check().passes().warns("duplicate-unreleased NEWS.md:7")
        resolve(repo.commit(), OURS + THEIRS).check().is_clean()

    def test_one_below_a_release_is_a_sibling_too(self, notes):
        repo = notes(NOTES.format(OURS)).append("NEWS.md", f"\n## Unreleased\n\n{THEIRS}")
        repo.check().passes().warns("duplicate-unreleased NEWS.md:11")

    @pytest.mark.parametrize("headings", ["# Wheel\n\n## Unreleased", "## Unreleased (wheel)"])
    def test_each_package_may_have_one(self, notes, headings):
        notes(NOTES.format(OURS)).append("NEWS.md", f"\n{headings}\n\n{THEIRS}").check().is_clean()


class TestUnreadableLedgers:
    RELEASE = f"## 1.0.0\n\n{OURS}{THEIRS}"
    ENTRY = f"## Changelog\n\n### Round 1\n\n{OURS}{THEIRS}"

    @pytest.mark.parametrize(("path", "text"), [("NEWS.md", RELEASE), ("LOG.md", ENTRY)])
    def test_it_may_be_repaired_but_not_replaced(self, notes, path, text):
        config = '[workspace]\n[ledger]\nreleases = ["NEWS.md"]\n'
        repo = notes(self.RELEASE, {TOML: config, path: text + "\0"})
        repo.write({path: text}).check().is_clean()
        report = repo.edit(path, THEIRS, "").check().passes().warns(f"frozen-ledger {path}")
        assert "could not be read before" in report.only["message"]

    def test_it_is_deleted(self, log):
        repo = log("", {"OLD.md": self.ENTRY + "\0"})
        repo.write({"OLD.md": None}).check().passes().warns("frozen-ledger OLD.md")

    def test_one_that_stays_unreadable_is_not_compared(self, notes):
        repo = notes(self.RELEASE + "\0").edit("NEWS.md", THEIRS, "")
        assert {finding["rule"] for finding in repo.check().all} == {"unreadable"}

    def test_one_that_was_too_large_is_compared_once_the_limit_allows(self, notes):
        padding = f"<!-- {'weft ' * 220_000}-->\n"
        repo = notes(padding + self.RELEASE).append(TOML, "[limits]\nfile_mb = 1\n").commit()
        repo.write({"NEWS.md": self.RELEASE}).check().passes().warns("frozen-ledger NEWS.md")
        repo.edit(TOML, "file_mb = 1", "file_mb = 2").check().is_clean()
        repo.write({"NEWS.md": "# News\n"}).check().rejects("frozen-ledger NEWS.md")

    def test_a_doc_that_held_no_ledger(self, log):
        repo = log("", {"PLAN.md": "# Plan\n\nWeave.\0\n"})
        repo.write({"PLAN.md": "# Plan\n"}).check().is_clean()

    def test_one_that_becomes_unreadable_is_one_loss(self, notes):
        repo = notes(
            f"## 1.1.0\n\n- Dye it.\n\n{self.RELEASE}",
            {TOML: '[ledger]\nreleases = ["NEWS.md"]\n[rules]\nunreadable = "off"\n'},
        )
        report = repo.append("NEWS.md", "\0").check().rejects("frozen-ledger NEWS.md")
        assert report.only["message"] == "this file held frozen entries and cannot be read now"


def test_merging_a_release_branch_backdates_nothing(notes):
    first = "## 1.0.0 - 2024-03-01\n\n- Warp.\n"
    minor, patch = f"## 1.1.0 - 2024-06-01\n\n{OURS}\n", f"## 1.0.1 - 2024-04-01\n\n{THEIRS}\n"
    repo = notes(first).switch("-c", "side").commit({"NEWS.md": patch + first})
    repo.switch("main").commit({"NEWS.md": minor + first}).process("git", "merge", "side")
    repo.write({"NEWS.md": minor + patch + first}).check().is_clean()


def test_a_merge_that_keeps_only_our_side_is_not_called_empty(notes):
    repo = notes(NOTES.format("")).switch("-c", "side").commit({"NEWS.md": NOTES.format(THEIRS)})
    repo.switch("main").git("merge", "--no-ff", "--no-commit", "--strategy=ours", "side")
    assert repo.check().warns(DROPPED).notices == []


def test_a_release_is_edited_as_the_limit_is_raised(notes):
    text = f"## 1.0.0\n\n{OURS}{THEIRS}"
    repo = notes(f"<!-- {'weft ' * 220_000}-->\n{text}").append(TOML, "[limits]\nfile_mb = 1\n")
    repo.commit().edit(TOML, "= 1", "= 2").write({"NEWS.md": text.replace(THEIRS, "")})
    repo.check().rejects("frozen-ledger")
