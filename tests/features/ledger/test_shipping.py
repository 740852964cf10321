"""Releases that never shipped, that move to an archive, or that go with their package."""

import tomllib
from datetime import date, timedelta

import pytest

from harness import SPEC, TOML

TWILL, SATIN = "- Weave a twill on four shafts.\n", "- Satin needs five treadles now.\n"
FIRST = f"## 1.0.0 - 2024-03-01\n\n{TWILL}\n"
SECOND = f"## 1.1.0 - 2024-06-01\n\n{SATIN}\n"
THIRD = "## 1.2.0 - 2024-09-01\n\n- Dye the wool blue.\n\n"
PACKAGES = '[ledger]\nreleases = ["*/NEWS.md"]\n'


def in_days(days):
    return str(date.today() + timedelta(days=days))


def manifest(version):
    return f'{{"version": "{version}"}}\n'


def rows(repo):
    return tomllib.loads(repo.read(TOML))["ledger_amendment"]


class TestWithdrawn:
    @pytest.fixture
    def loom(self, notes):
        return notes(SECOND + FIRST, {"package.json": manifest("1.1.0")})

    def withdraw(self, repo, version="1.0.0", folder=""):
        repo.edit(f"{folder}NEWS.md", SECOND, "")
        return repo.write({f"{folder}package.json": manifest(version)}).check()

    @pytest.mark.parametrize("version", ["1.0.0", "1.1.0-dev", "1.1.0rc1"])
    def test_its_version_is_taken_back(self, loom, version):
        report = self.withdraw(loom, version).passes().warns("release-amended NEWS.md")
        assert report.only["message"].startswith("1.1.0 is withdrawn")

    @pytest.mark.parametrize("version", ["1.1.0", "1.2.0", "11.0.0"])
    def test_its_version_is_not_taken_back(self, loom, version):
        self.withdraw(loom, version).rejects("frozen-ledger NEWS.md")

    def test_a_doc_is_no_manifest(self, loom):
        loom.append(TOML, "[workspace]\n").commit({"README.md": "Install 1.1.0 now.\n"})
        self.withdraw(loom.edit("README.md", "1.1.0", "1.0.0"), "1.1.0").rejects("frozen-ledger")

    def test_it_must_be_the_newest(self, loom):
        self.withdraw(loom.commit({"NEWS.md": THIRD + SECOND + FIRST})).rejects("frozen-ledger")

    @pytest.mark.parametrize("text", [FIRST + SECOND, SECOND])
    def test_the_newest_may_be_the_last_or_the_only_one(self, loom, text):
        self.withdraw(loom.commit({"NEWS.md": text})).passes().warns("release-amended")

    @pytest.mark.parametrize("tag", ["1.1.0", "v1.1.0", "cloth@1.1.0"])
    def test_a_tag_shows_that_it_shipped(self, loom, tag):
        loom.git("tag", tag)
        self.withdraw(loom).rejects("frozen-ledger NEWS.md")

    def test_tags_of_other_versions_and_other_branches_do_not(self, loom):
        loom.git("tag", "v11.1.0")
        loom.switch("-c", "side").commit().git("tag", "v1.1.0")
        self.withdraw(loom.switch("main")).passes().warns("release-amended")

    @pytest.mark.parametrize(
        ("tag", "severity"),
        [("table-loom@1.1.0", "reject"), ("release-v1.1.0", "reject"), ("wheel@1.1.0", "warn")],
    )
    def test_among_packages_a_tag_counts_for_its_own(self, repo, tag, severity):
        files = {"table_loom/NEWS.md": SECOND + FIRST, "table_loom/package.json": manifest("1.1.0")}
        repo.commit({TOML: PACKAGES, "wheel/NEWS.md": SECOND} | files).git("tag", tag)
        assert self.withdraw(repo, folder="table_loom/").only["severity"] == severity


class TestAnotherHeading:
    def recut(self, notes, heading, new="## Unreleased", older=FIRST):
        return notes(f"{heading}\n\n{SATIN}\n{older}").edit("NEWS.md", heading, new)

    @pytest.mark.parametrize("days", [None, -3])
    def test_an_undated_or_recent_release_may_be_unreleased_again(self, notes, days):
        repo = self.recut(notes, f"## 1.1.0 - {in_days(days)}" if days else "## 1.1.0")
        report = repo.edit("NEWS.md", "five", "5").check().passes().warns("release-amended")
        assert "may not have shipped" in report.only["message"]

    def test_not_an_older_one(self, notes):
        self.recut(notes, f"## 1.1.0 - {in_days(-30)}").check().rejects("frozen-ledger")

    def test_not_in_notes_that_date_nothing(self, notes):
        self.recut(notes, "## 1.1.0", older=f"## 1.0.0\n\n{TWILL}").check().rejects("frozen-ledger")

    def test_not_below_a_newer_one(self, notes):
        repo = notes(f"{THIRD}## 1.1.0\n\n{SATIN}\n{FIRST}")
        repo.edit("NEWS.md", "## 1.1.0", "## Unreleased").check().rejects("frozen-ledger")

    def test_not_without_its_items(self, notes):
        self.recut(notes, "## 1.1.0").edit("NEWS.md", SATIN, "").check().rejects("frozen-ledger")

    def test_reissued_within_days(self, notes):
        report = self.recut(notes, "## 1.1.0 - 2024-06-01", "## 1.1.1 - 2024-06-03").check()
        finding = report.passes().warns("release-amended NEWS.md:1").only
        assert finding["message"] == "1.1.0 is now headed 1.1.1, with the same items"

    @pytest.mark.parametrize(
        "new", [f"## 1.1.1 - 2024-07-01\n\n{SATIN}\n", "## 1.1.1 - 2024-06-03\n\n- Oil it.\n\n"]
    )
    def test_not_reissued(self, notes, new):
        notes(SECOND + FIRST).edit("NEWS.md", SECOND, new).check().rejects("frozen-ledger")

    def test_an_empty_release_is_not_reissued(self, notes):
        repo = notes(f"## 1.1.0 - 2024-06-01\n\n{FIRST}").edit("NEWS.md", "1.1.0", "1.1.1")
        repo.check().rejects("frozen-ledger")

    def test_a_version_that_was_given_twice_may_be_corrected(self, notes):
        repo = notes(SECOND.replace("1.1.0", "1.0.0") + FIRST)
        repo.write({"NEWS.md": SECOND + FIRST}).check().is_clean()

    def test_a_form_that_is_not_read_as_a_release(self, notes):
        repo = notes(f"{THIRD}# Older\n\n{FIRST}").edit("NEWS.md", "## 1.0.0", "**1.0.0**")
        report = repo.check().passes().warns("policy-weakened NEWS.md")
        assert "it is not read as a release" in report.only["message"]

    @pytest.mark.parametrize("heir", ["2.0.0", "2.0.0-rc.2"])
    def test_a_pre_release_is_folded_into_its_heir(self, notes, heir):
        repo = notes(f"## 2.0.0-rc.1\n\n{TWILL}{SATIN}").edit("NEWS.md", "2.0.0-rc.1", heir)
        repo.check().is_clean()
        report = repo.edit("NEWS.md", SATIN, "").check().passes().warns("release-amended NEWS.md:1")
        assert report.only["message"] == f"2.0.0-rc.1 is folded into {heir}, less 1 item"

    def test_a_pre_release_may_keep_its_heading_and_hand_on_its_items(self, notes):
        repo = notes(f"## 2.0.0-rc.1\n\n{TWILL}")
        repo.write({"NEWS.md": f"## 2.0.0\n\n{TWILL}\n## 2.0.0-rc.1\n"}).check().is_clean()

    def test_a_pre_release_has_no_heir_in_another_version(self, notes):
        repo = notes(f"## 2.0-rc.1\n\n{TWILL}").write({"NEWS.md": f"## 2.0.1\n\n{SATIN}"})
        repo.check().rejects("frozen-ledger")


class TestFutureDates:
    @pytest.mark.parametrize("heading", ["## 1.1.0 - {}", "## 1.1.0\n\nRelease date: {}"])
    def test_such_a_release_is_free(self, notes, heading):
        repo = notes(f"{heading.format(in_days(10))}\n\n{SATIN}\n{FIRST}")
        repo.edit("NEWS.md", SATIN, "- Oil it.\n").check().is_clean()
        repo.write({"NEWS.md": FIRST}).check().is_clean()

    def test_one_of_today_has_shipped(self, notes):
        repo = notes(f"## 1.1.0 - {in_days(0)}\n\n{SATIN}")
        repo.edit("NEWS.md", SATIN, "").check().rejects("frozen-ledger")

    @pytest.mark.parametrize("day", ["unreleased", "2999-01-01"])
    def test_putting_a_release_off_is_shown_and_frees_nothing_yet(self, notes, day):
        repo = notes(FIRST).edit("NEWS.md", "2024-03-01", day)
        report = repo.check().passes().warns("policy-weakened NEWS.md:1", "release-amended")
        assert "`1.0.0` is not frozen from now on" in report.text
        repo.edit("NEWS.md", TWILL, "").check().rejects("frozen-ledger")

    @pytest.mark.parametrize(
        ("parent", "child", "is_frozen"),
        [("02-01", "02-02", False), ("02-01", "04-01", True), ("04-01", "02-01", True)],
    )
    def test_a_range_goes_by_its_commits(self, notes, monkeypatch, parent, child, is_frozen):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2024-{parent}T12:00:00Z")
        repo = notes(FIRST)
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2024-{child}T12:00:00Z")
        report = repo.edit("NEWS.md", TWILL, "").commit().report("check", "--base", "HEAD~")
        assert report.warns().listed("reject") == ["frozen-ledger NEWS.md:1"] * is_frozen


class TestBackdated:
    def patches(self, *days):
        return "".join(f"## 1.0.{n} {day}\n\n- Mend {n}.\n\n" for n, day in enumerate(days, 1))

    def test_among_shipped_releases(self, notes):
        repo = notes(SECOND + FIRST).edit("NEWS.md", FIRST, self.patches(in_days(-120)) + FIRST)
        report = repo.check().passes().warns("release-amended NEWS.md:5")
        assert report.only["message"].endswith("with a date long past")

    @pytest.mark.parametrize(
        "days", [[in_days(-60)], [""], ["2024-04-01"] * 3], ids=["backport", "undated", "history"]
    )
    def test_a_backport_or_an_imported_history(self, notes, days):
        notes(SECOND + FIRST).edit("NEWS.md", FIRST, self.patches(*days) + FIRST).check().is_clean()

    def test_at_either_end(self, notes):
        notes(SECOND).write({"NEWS.md": THIRD + SECOND + FIRST}).check().is_clean()


class TestArchives:
    @pytest.fixture
    def loom(self, notes):
        return notes(THIRD + SECOND + FIRST).write({"NEWS.md": THIRD})

    @pytest.mark.parametrize("path", ["old/1.x.md", "NEWS-1.txt", "ONEWS"])
    def test_one_that_is_not_listed_is_one_warning(self, loom, path):
        report = loom.write({path: SECOND + FIRST}).check().passes()
        message = report.warns(f"policy-weakened {path}:1").only["message"]
        assert message.endswith("because this file is not in `ledger.releases`")

    def test_one_that_is_listed(self, loom):
        loom.edit(TOML, '"NEWS.md"', '"NEWS.md", "OLD.md"').write({"OLD.md": SECOND + FIRST})
        loom.check().is_clean()
        loom.edit("OLD.md", TWILL, "").check().rejects("frozen-ledger OLD.md:5")

    def test_source_code_is_no_archive(self, loom):
        loom.write({"old.py": SECOND + FIRST}).check().rejects("frozen-ledger NEWS.md")

    @pytest.mark.parametrize(
        ("footer", "is_free"),
        [
            ("See [the archive](OLD.md).", True),
            ("- See [it](OLD.md).", False),
            ("It frays.", False),
        ],
    )
    def test_a_pointer_may_follow_the_last_release(self, loom, footer, is_free):
        loom.edit(TOML, '"NEWS.md"', '"NEWS.md", "OLD.md"').write({"OLD.md": SECOND + FIRST})
        report = loom.append("NEWS.md", f"{footer}\n").check().passes()
        report.warns(*[] if is_free else ["release-amended NEWS.md:5"])

    def test_a_pointer_is_an_addition_if_nothing_was_archived(self, notes):
        repo = notes(FIRST).append("NEWS.md", "See [the recall](https://example.com/recall).\n")
        repo.check().passes().warns("release-amended")

    def test_lost_releases_are_one_finding_and_one_amendment(self, loom):
        finding = loom.check().rejects("frozen-ledger NEWS.md").only
        assert finding["message"] == "2 shipped releases are gone, from 1.1.0 to 1.0.0"
        assert 'mnemo amend "NEWS.md"' in finding["hint"]
        loom.ok("amend", "NEWS.md", "--reason", "on the site")
        assert rows(loom) == [
            {"entry": "NEWS.md", "reason": "on the site", "items": ["1.1.0", "1.0.0"]}
        ]
        loom.check().passes().warns(f"policy-weakened {TOML}")
        loom.write({"NEWS.md": "# News\n"}).check().rejects("frozen-ledger NEWS.md")

    def test_one_of_them_may_be_amended_alone(self, loom):
        loom.ok("amend", "1.0.0", "--reason", "never shipped")
        assert [(row["file"], row["items"]) for row in rows(loom)] == [("NEWS.md", ["1.0.0"])]
        assert loom.check().rejects("frozen-ledger").text.count("`1.1.0` is gone") == 1

    def test_an_earlier_amendment_is_shown_when_it_is_used(self, loom):
        loom.ok("amend", "NEWS.md", "--reason", "on the site")
        loom.commit({"NEWS.md": THIRD + SECOND + FIRST}).write({"NEWS.md": THIRD + SECOND})
        assert "an earlier amendment" in loom.check().passes().warns("policy-weakened NEWS.md").text


class TestPackages:
    @pytest.fixture
    def mill(self, repo):
        notes = SECOND + FIRST
        return repo.commit({TOML: PACKAGES, "loom/NEWS.md": notes, "wheel/NEWS.md": notes})

    @pytest.mark.parametrize("name", ["wheel/NEWS.md", "./wheel/", "."])
    def test_one_is_retired(self, mill, name):
        mill.write({"wheel/NEWS.md": None}).check().rejects("frozen-ledger wheel/NEWS.md")
        mill.ok("amend", name, "--reason", "retired")
        mill.check().passes().warns(f"policy-weakened {TOML}")

    def test_its_amendment_does_not_cover_another(self, mill):
        mill.write({"wheel/NEWS.md": None}).ok("amend", "wheel", "--reason", "retired")
        mill.write({"loom/NEWS.md": SECOND}).check().rejects("frozen-ledger loom/NEWS.md")

    @pytest.mark.parametrize("name", ["loom", "../wheel"])
    def test_a_path_with_no_loss(self, mill, name):
        said = mill.write({"wheel/NEWS.md": None}).fails(2, "amend", name, "--reason", "retired")
        assert "no unapproved change" in said

    def test_one_is_renamed(self, mill):
        mill.move("wheel", "spindle").check().is_clean()

    def test_a_release_s_row_names_its_file(self, mill):
        mill.edit("loom/NEWS.md", TWILL, "").ok("amend", "v1.0.0", "--reason", "never worked")
        assert [(row["entry"], row["file"]) for row in rows(mill)] == [("1.0.0", "loom/NEWS.md")]
        mill.edit("wheel/NEWS.md", TWILL, "").check().rejects("frozen-ledger wheel/NEWS.md")
        mill.edit(TOML, 'file = "loom/NEWS.md"\n', "").check().passes()

    def test_a_version_gets_a_row_for_each_file(self, mill):
        mill.edit("loom/NEWS.md", TWILL, "").edit("wheel/NEWS.md", TWILL, "")
        mill.ok("amend", "1.0.0", "--reason", "never worked")
        assert [row["file"] for row in rows(mill)] == ["loom/NEWS.md", "wheel/NEWS.md"]
        mill.check().passes()

    def test_a_release_is_not_reissued_in_another_package(self, mill):
        mill.edit("loom/NEWS.md", SECOND, "")
        mill.edit("wheel/NEWS.md", SECOND, SECOND.replace("1.1.0", "1.1.1") + SECOND)
        mill.check().rejects("frozen-ledger loom/NEWS.md")

    def test_a_warning_needs_no_amendment(self, mill):
        mill.edit("loom/NEWS.md", "four", "4").fails(2, "amend", "1.0.0", "--reason", "shorter")
        mill.check().passes().warns("release-amended loom/NEWS.md")


class TestReferencesInNewEntries:
    def test_they_are_checked_once(self, docs):
        report = docs.append("LOG.md", "- Round 3: as §9 says.\n").check()
        assert "correct it now" in report.passes().warns("orphan-ref LOG.md:10").only["hint"]
        docs.commit().audit().is_clean()
        docs.append("LOG.md", "- Round 4: §9 was a slip.\n").check().is_clean()

    def test_a_new_item_of_an_old_entry(self, docs):
        docs.append("LOG.md", "  - As §9 says.\n").check().passes().warns("orphan-ref LOG.md:10")

    def test_a_longer_number_in_an_old_entry_is_no_excuse(self, docs):
        docs.append("LOG.md", "- Round 3: as §9.1 says.\n").commit()
        docs.append("LOG.md", "- Round 4: as §9 says.\n").check().passes().warns("orphan-ref")

    @pytest.mark.parametrize(
        "text",
        [
            "as §2.1 says.",
            "write `§9`.",
            "as RFC 2119 §9 says.",
            "see [§2](SPEC.md).",
            "so:\n\n  ```\n  §9\n  ```",
        ],
    )
    def test_what_does_not_dangle(self, docs, text):
        docs.append("LOG.md", f"- Round 3: {text}\n").check().is_clean()

    def test_an_entry_may_tell_of_what_its_change_removes(self, docs):
        docs.write({"SPEC.md": SPEC.replace("### 2.1 Shuttles\n\n", "")})
        docs.append("LOG.md", "- Round 3: drop §2.1.\n").check().is_clean()

    @pytest.mark.parametrize(("count", "warnings"), [(5, ["orphan-ref"]), (6, [])])
    def test_an_imported_history_is_not_checked(self, docs, count, warnings):
        docs.append("LOG.md", "".join(f"- Round {3 + n}: weave.\n" for n in range(count)))
        docs.append("LOG.md", "  - As §9 says.\n").check().passes().warns(*warnings)

    def test_a_decision_in_a_new_release(self, adrs):
        adrs.append(TOML, '[workspace]\n[ledger]\nreleases = ["NEWS.md"]\n').commit(
            {"NEWS.md": FIRST}
        )
        adrs.write({"NEWS.md": f"## 1.1.0\n\n- Wool, per ADR-0002.\n\n{FIRST}"}).check().is_clean()
        adrs.edit("NEWS.md", "0002", "0009").check().passes().warns("orphan-ref NEWS.md:3")


def test_a_first_release_is_withdrawn_above_its_pre_releases(notes):
    final, beta = "## 1.0.0\n\n- Bump.\n\n", "## 1.0.0-beta.2\n\n- Bump.\n"
    repo = notes(final + beta, {"package.json": '{"version": "1.0.0"}'}).write({"NEWS.md": beta})
    repo.check().rejects("frozen-ledger")
    repo.edit("package.json", "1.0.0", "1.0.0-beta.2").check().passes().warns("release-amended")


@pytest.mark.parametrize(
    ("heading", "tags", "status"),
    [
        ("## 1.2.0", ["v1.1.0"], 0),
        ("## 1.2.0", [], 1),
        ("## 1.2.0", ["v1.1.0", "v1.2.0"], 1),
        ("## 1.2.0 - 2024-09-01", ["v1.1.0"], 1),
    ],
)
def test_a_heading_that_was_written_ahead_of_its_release(notes, heading, tags, status):
    repo = notes(f"{heading}\n\n- Dye the wool blue.\n\n{SECOND}{FIRST}")
    for tag in tags:
        repo.git("tag", tag)
    report = repo.write({"NEWS.md": SECOND + FIRST}).check()
    assert (report.status, len(report.all)) == (status, 1)


def test_a_date_below_the_heading_counts_as_one_in_it(notes):
    shipped = (SECOND + FIRST).replace(" - 2024", "\n\n2024")
    repo = notes(f"## 1.2.0\n\n- Dye the wool blue.\n\n{shipped}")
    repo.git("tag", "v1.1.0")
    repo.write({"NEWS.md": shipped}).check().passes().warns("release-amended")


@pytest.mark.parametrize(
    ("version", "below", "status"),
    [("1.2.0-rc.1", SECOND, 0), ("1.0.1-rc.1", SECOND, 1), ("1.2.0-rc.1", "", 1)],
)
def test_a_pre_release_is_a_draft_until_a_final_release_follows(notes, version, below, status):
    repo = notes(f"## {version} - 2024-09-01\n\n- Dye the wool blue.\n\n{below}")
    repo.git("tag", f"v{version}")
    report = repo.write({"NEWS.md": f"# News\n\n{below}"}).check()
    assert (report.status, len(report.all)) == (status, 1)


@pytest.mark.parametrize(("tags", "rule"), [(["v1.0.0"], "release-amended"), ([], "frozen-ledger")])
def test_an_item_is_reverted_between_a_release_s_heading_and_its_tag(notes, tags, rule):
    repo = notes(f"## 1.2.0 - {in_days(-1)}\n\n- Dye it blue.\n- Oil it.\n\n{SECOND}{FIRST}")
    for tag in tags:
        repo.git("tag", tag)
    assert repo.edit("NEWS.md", "- Oil it.\n", "").check().only["rule"] == rule


def test_a_tag_on_a_release_branch_counts(notes, monkeypatch):
    repo = notes(SECOND + FIRST, {"VERSION": "1.1.0\n"}).switch("-c", "release")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2024-06-01T12:00:00Z")
        repo.commit().git("tag", "v1.1.0")
    repo.switch("main").write({"NEWS.md": FIRST, "VERSION": "1.0.0\n"})
    repo.check().rejects("frozen-ledger")


@pytest.mark.parametrize(("version", "status"), [("1.0.0", 0), ("1.1.0", 1)])
def test_a_renamed_package_is_numbered_afresh(notes, version, status):
    repo = notes(SECOND + FIRST, {"VERSION": "0.1.0\n"})
    repo.write({"NEWS.md": f"## {version}\n\n- Take a new name.\n\n{SECOND}{FIRST}"})
    repo.check().rejects("duplicate-id")
    report = repo.write({"VERSION": f"{version}\n"}).check()
    assert (report.status, report.only["rule"]) == (status, "duplicate-id")
