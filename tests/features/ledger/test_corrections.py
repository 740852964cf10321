"""Telling a corrected item from a lost one, and a dated entry from another of its day."""

import pytest

from harness import TOML

TWILL, SATIN = "- Weave a twill on four shafts.\n", "- Satin needs five treadles now.\n"
LONG = "- " + " ".join(f"Thread heddle {number} by hand." for number in range(20)) + "\n"


def release(items, unreleased=""):
    return f"## Unreleased\n\n{unreleased}\n## 1.0.0\n\n{items}"


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        (TWILL, TWILL + SATIN, "1 item added"),
        (TWILL + SATIN, f"{TWILL[:-2]}, and {SATIN[2:]}", "2 items reworded"),
        (LONG, LONG.replace("heddle 7", "heddle seven"), "1 item reworded"),
        ("- Twill (GH-12)\n", "- Diagonal ribs (#12)\n", "1 item reworded"),
        (
            "- Threading heddles, winding bobbins\n",
            "- A bobbin winder and a heddle threader come with it\n",
            "1 item reworded",
        ),
        (
            "```\nloom --shafts 4\n```\n",
            "- Give the number of shafts to each loom.\n",
            "1 item added and 1 item reworded",
        ),
        (TWILL + TWILL, TWILL, "1 item moved"),
        (
            "- Reed: 0a1b2c3d4e5f to 0a1b2c3d4e5f\n",
            "- Reed: 9876fedcba98 to 77aa88bb99cc\n",
            "1 item reworded",
        ),
    ],
    ids=["added", "joined", "long", "pull request", "recast", "inlined", "repeated", "commit ids"],
)
def test_a_correction_warns(notes, old, new, edits):
    report = notes(release(old)).write({"NEWS.md": release(new)}).check()
    assert report.passes().warns("release-amended").only["message"].endswith(f"but has {edits}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("```\nloom --shafts 4\n```\n", "- Oil the loom.\n"),
        (
            f"- Threading heddles, winding bobbins\n{TWILL}",
            f"{TWILL}- A bobbin winder and a heddle threader come with it\n",
        ),
        (TWILL + TWILL.replace("four", "nine"), TWILL.replace("four", "five")),
    ],
    ids=["code", "recast elsewhere", "two for one"],
)
def test_a_loss_rejects(notes, old, new):
    notes(release(old)).write({"NEWS.md": release(new)}).check().rejects("frozen-ledger NEWS.md:4")


def test_sphinx_names_a_pull_request_with_a_role(repo):
    text = "1.0.0\n=====\n\n- Twill :pr:`12`\n"
    repo.commit({TOML: '[ledger]\nreleases = ["NEWS.rst"]\n', "NEWS.rst": text})
    repo.edit("NEWS.rst", "Twill", "Diagonal ribs").check().passes().warns("release-amended")
    repo.edit("NEWS.rst", "12", "13").check().rejects("frozen-ledger")


@pytest.mark.parametrize(
    "moved", ["- Weave a twill (#12).\n", "- Weave a twill.\n", "- Diagonal ribs (#12).\n"]
)
def test_an_item_may_move_to_the_unreleased_changes(notes, moved):
    repo = notes(release(f"{SATIN}- Weave a twill (#12).\n"))
    report = repo.write({"NEWS.md": release(SATIN, moved)}).check().passes()
    assert report.warns("release-amended").only["message"].endswith("1 item moved")


def test_a_like_item_that_was_there_before_is_no_move(notes):
    repo = notes(release(SATIN + TWILL, TWILL.replace("four", "nine")))
    repo.edit("NEWS.md", TWILL, "").check().rejects("frozen-ledger")


def test_a_late_difference_is_quoted_and_many_losses_are_counted(log):
    repo = log(f"### Round 1\n\n{LONG}" + "".join(f"- Pick {number}.\n" for number in range(6)))
    repo.write({"LOG.md": f"## Changelog\n\n### Round 1\n\n{LONG.replace('heddle 7', 'eye 7')}"})
    was, now, *_, more = (
        each["message"] for each in repo.check().rejects("frozen-ledger").only["related"]
    )
    assert (was[:7], "heddle 7" in was, "eye 7" in now, more) == (
        "lost: …",
        True,
        True,
        "and 2 more",
    )


def test_a_copy_of_a_numbered_entry_may_be_deleted(log):
    entry = "- Round 1: wove a twill.\n"
    repo = log(entry * 2 + "- Round 1: dyed it.\n")
    repo.edit("LOG.md", entry * 2, entry).check().passes()
    repo.edit("LOG.md", "- Round 1: dyed it.\n", "").check().rejects("frozen-ledger")


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_entry_that_only_the_last_commit_has_may_be_redone(log, is_shared):
    repo = log("").append("LOG.md", "- Round 1: wove a twill.\n").commit()
    if is_shared:
        repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    finding = repo.edit("LOG.md", "twill", "satin").check().rejects("frozen-ledger").only
    assert ("git reset --soft" in finding["hint"]) != is_shared


class TestDatedEntries:
    ENTRY = "- 2024-03-01: wove a twill on four shafts.\n"

    @pytest.fixture
    def copied(self, log):
        return log(self.ENTRY).write({"OLD.md": f"## Changelog\n\n{self.ENTRY}"})

    def test_one_may_go_to_an_archive(self, copied):
        copied.edit("LOG.md", self.ENTRY, "").check().is_clean()

    def test_a_log_that_gets_shorter_was_archived(self, log):
        archived = f"- 2024-02-01: warped.\n{self.ENTRY}"
        repo = log(archived).write({"OLD.md": f"## Changelog\n\n{archived}"})
        repo.edit("LOG.md", archived, "- 2024-03-01: dyed.\n").check().is_clean()

    def test_a_copy_does_not_hide_a_rewrite(self, copied):
        copied.edit("LOG.md", "four", "nine").check().rejects("frozen-ledger LOG.md:3")

    def test_other_text_in_its_place_is_shown(self, copied):
        copied.edit("LOG.md", self.ENTRY, "- 2024-03-01: dyed.\n")
        copied.check().passes().warns("policy-weakened LOG.md:3")

    def test_each_of_one_day_may_grow(self, log):
        other = "- 2024-03-01: dyed.\n"
        repo = log(self.ENTRY + other)
        repo.edit("LOG.md", self.ENTRY + other, f"{other}  - Blue.\n{self.ENTRY}  - Wool.\n")
        repo.check().is_clean()


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("A broken end stops the beater, and a lamp shows which heddle it came from.", 0),
        ("Oiled.", 1),
    ],
)
def test_items_that_say_the_same_are_condensed_into_one(notes, words, status):
    repo = notes(f"## 1.0.0\n\n- Dobby: {words}\n- Jack: {words}\n")
    repo.write({"NEWS.md": f"## 1.0.0\n\n- Dobby and Jack looms: {words}\n"})
    assert repo.check().status == status


@pytest.mark.parametrize(("bullet", "status"), [("", 0), ("- ", 1)])
def test_a_pointer_goes_with_the_file_that_it_links_to(notes, bullet, status):
    pointer = f"{bullet}See the [full list](LIST.md).\n\n"
    repo = notes(f"## 1.0.0\n\n{pointer}{TWILL}", {"LIST.md": "# All changes\n"})
    repo.edit("NEWS.md", pointer, "").check().rejects("frozen-ledger")
    report = repo.write({"LIST.md": None}).check()
    assert (report.status, len(report.all)) == (status, 1)
