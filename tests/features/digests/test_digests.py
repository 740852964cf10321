"""Session digests."""

import pytest

from harness import TOML

FILED = "Sessions/2026-05/s-1.md"
APPLIED = (
    "---\ntype: session\nsession_id: 007\nstatus: applied\napplied_at: 2026-05-26T14:32:00Z\n---\n"
)


@pytest.fixture
def sessions(repo):
    return repo.commit({TOML: '[workspace]\ndocs = []\n[digests]\npaths = ["Sessions"]\n'})


@pytest.mark.parametrize(
    "stamp", ["2026-05-26", "'2026-05-26 14:32 +02:00'", "2026-05-26T14:32:00.5Z"]
)
def test_valid_stamp(sessions, stamp):
    sessions.write({FILED: APPLIED.replace("2026-05-26T14:32:00Z", stamp)}).check().is_clean()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (": applied", ": draft", "`draft`"),
        ("05-26T", "13-26T", "ISO 8601"),
        (" 007", "", "session_id"),
        ("status: applied", "status: draft\nstatus: applied", "repeated"),
        ("Z\n---\n", "Z\n", "closing"),
        ("type:", "\ttype:", "malformed"),
        (APPLIED, "No front matter.", "status"),
    ],
)
def test_one_finding_names_the_cause(sessions, old, new, cause):
    assert (
        cause
        in sessions.write({FILED: APPLIED.replace(old, new)})
        .check()
        .rejects("digest-status")
        .only["message"]
    )


def test_what_counts_as_a_digest(sessions):
    files = {
        "Sessions/About.md": "Text.",
        "Sessions/2026-05/May Index.md": "",
        "Other/2026-05/a.md": "",
    }
    sessions.write(files).check().is_clean()
    sessions.write(
        {
            "Sessions/a.md": "---\ntype: session\n---\n",
            "Sessions/b.md": "---\nsession_id: [x\n---\n",
        }
    )
    sessions.check().rejects("digest-status Sessions/a.md", "digest-status Sessions/b.md")


def test_filing_a_draft_that_wrongly_said_applied_is_judged_afresh(sessions):
    draft = APPLIED.replace("applied_at", "at")
    sessions.write({"Sessions/_pending/s-1.md": draft}).check().rejects("digest-status")
    sessions.commit().move("Sessions/_pending/s-1.md", FILED).check().rejects(
        f"digest-status {FILED}"
    )


def test_alias_bomb_is_one_finding(sessions):
    lines = [f"k{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    bomb = "---\nk0: &a0 [x]\n" + "\n".join(lines) + "\n---\n"
    assert "aliases" in sessions.write({FILED: bomb}).check().only["message"]


UNSTAMPED = "---\nsession_id: s-1\nstatus: applied\n---\n"


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        (UNSTAMPED, UNSTAMPED.replace("applied", "draft"), "`draft`"),
        (UNSTAMPED, UNSTAMPED.replace("session_id: s-1\n", ""), "session_id"),
        (UNSTAMPED, UNSTAMPED.replace("status", "applied_at: soon\nstatus"), "ISO 8601"),
        (UNSTAMPED, "\n" + UNSTAMPED, "malformed"),
        ("\n" + UNSTAMPED, "\n" + UNSTAMPED.replace("applied", "draft"), "`draft`"),
    ],
)
def test_an_old_fault_covers_no_new_one(sessions, before, after, cause):
    finding = sessions.commit({FILED: before}).write({FILED: after}).check().only
    assert (finding["severity"], cause in finding["message"]) == ("reject", True)


@pytest.mark.parametrize(
    "before", [UNSTAMPED.replace("applied", "draft"), UNSTAMPED.replace("---\ns", "---\n\ts")]
)
def test_mending_one_of_two_faults_passes(sessions, before):
    sessions.commit({FILED: before}).write({FILED: UNSTAMPED}).check().is_clean()


DISGUISES = [
    "---\nSession_ID: s-1\nStatus: {}\n---\n",
    "---\ntype: Session\nstatus: {}\n---\n",
    "\n\n---\nsession_id: s-1\nstatus: {}\n---\n",
    "<!-- filed -->\n---\nsession_id: s-1\nstatus: '{}'\n---\n",
    "# Monday\n\n---\nsession_id: s-1\nstatus: {} # by me\n---\n",
    "Notes\n\n---\nsession-id: s-1\nstatus: {}\n---\n",
    "session_id: s-1\nstatus: {}\n---\n",
    "----\nsession_id: s-1\nstatus: {}\n----\n",
    "---\ntitle: a: b\nsession_id: s-1\nstatus: {}\n---\n",
    "---\nsession_id: s-1\nstatus: {}\n",
    "---\nsession_id: s-1\nstatus: [{}]\n---\n",
    '+++\nsession_id = "s-1"\nstatus = "{}"\n+++\n',
]


@pytest.mark.parametrize("text", DISGUISES)
def test_no_way_of_writing_it_hides_a_status(sessions, text):
    filed, draft = "Sessions/a.md", "Sessions/_pending/b.md"
    sessions.write({filed: text.format("Draft"), draft: text.format("APPLIED")})
    sessions.check().rejects(f"digest-status {filed}", f"digest-status {draft}")


def test_letter_case_is_no_fault(sessions):
    sessions.write({FILED: APPLIED.replace("status: applied", "Status: Applied")})
    sessions.write({"Sessions/_Pending/b.md": UNSTAMPED.replace("applied", "draft")})
    sessions.check().is_clean()


def test_a_note_that_shows_front_matter_is_no_digest(sessions):
    sessions.write({"Sessions/About.md": f"# About\n\nWrite this:\n\n```\n{UNSTAMPED}```\n"})
    sessions.check().is_clean()


def test_a_second_digest_of_a_session_cannot_hide(sessions):
    sessions.commit({FILED: APPLIED.replace("007", "s-1")})
    sessions.write({"Sessions/_pending/b.md": "\n---\nsession_id: S-1\n---\n"})
    sessions.check().warns("digest-duplicate Sessions/_pending/b.md:3")


@pytest.mark.parametrize("stamp", ["2999-01-01", "1970-01-01T00:00:00Z"])
def test_applied_at_no_possible_time(sessions, stamp):
    sessions.write({FILED: APPLIED.replace("2026-05-26T14:32:00Z", stamp)})
    sessions.check().passes().warns(f"digest-status {FILED}:5")
    sessions.commit().append(FILED, "\nA remark.\n").check().is_clean()


def test_applied_on_the_eve_of_its_month_in_another_zone(sessions):
    sessions.write({FILED: APPLIED.replace("05-26T14", "04-30T23")}).check().is_clean()


@pytest.mark.parametrize("placeholder", ["<session-id>", "'{{id}}'", "${SESSION}"])
def test_a_placeholder_names_no_session(sessions, placeholder):
    sessions.write({FILED: APPLIED.replace("007", placeholder)}).check().rejects("digest-status")


def test_an_applied_digest_is_made_a_draft_again(sessions):
    draft = APPLIED.replace(": applied", ": draft")
    sent_back = {FILED: None, "Sessions/_pending/s-1.md": draft}
    sessions.commit({FILED: draft}).write(sent_back).check().is_clean()
    sessions.commit({"Sessions/_pending/s-1.md": None, FILED: APPLIED}).write(sent_back)
    sessions.check().passes().warns("digest-status Sessions/_pending/s-1.md")


def test_a_digest_stops_being_one(sessions):
    text = f"{APPLIED}\n# The brake\n\nA friction band was fitted to the warp beam.\n"
    sessions.commit({"Sessions/s-1.md": text}).edit("Sessions/s-1.md", APPLIED, "")
    sessions.check().passes().warns("policy-weakened Sessions/s-1.md")


def test_an_applied_digest_is_overwritten_by_another_session_s(sessions):
    sessions.commit({FILED: APPLIED}).edit(FILED, "007", "008")
    sessions.check().passes().warns(f"digest-status {FILED}:3")
    sessions.write({"Sessions/2026-05/s-0.md": APPLIED}).check().is_clean()
