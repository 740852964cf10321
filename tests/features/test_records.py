"""Releases, statuses, entries and ids, as people and their tools really write them."""

import pytest

from harness import CODE, LOG, SELVEDGE, TOML

RELEASES = '[ledger]\nreleases = ["NEWS.md"]\n'
FROZEN = '[decisions]\npaths = ["adr"]\nfreeze = true\n'
TOKEN = "ghp_" + "r7Kq2mZp9XwB4nTc8VdL3hYs6FjG5aUe1NiQ"


def record(status):
    return f"# Linen\n\n{status}\n\n## Decision\n\nLinen.\n"


@pytest.mark.parametrize(
    "heading",
    [
        "# my loom {} (2026-02-01)",  # towncrier
        "## [loom-v{}] - 2026-02-01",  # git-cliff
        "## pkg/loom/v{} - 2026-02-01",
        "## {}",  # changesets
        "## [{}](https://example.com/compare) (2026-02-01)",  # release-please
        "## @mill/loom@{}",
        "## Release {}",
        "## VERSION {}",
        "## 🚀 v{}",
        "## :rocket: {}",
        "## 2026-02-01, Version {} (LTS)",
        "## 2026-02-01 - {}",
        "## What's new in {}",
        "## Changes in version {}",
        "## loom: v{}",
        "## <small>{} (2026-02-01)</small>",
        "Loom {}\n----------",
    ],
)
def test_release_headings(repo, heading):
    new, old = (
        f"{heading.format(version)}\n\n- Weave {version}.\n\n" for version in ("1.1.0", "1.0.0")
    )
    repo.commit({"CHANGELOG.md": old}).ok("init")
    repo.commit().write({"CHANGELOG.md": new + old}).check().is_clean()
    assert repo.commit().write({"CHANGELOG.md": new}).check().only["subject"] == "1.0.0"


@pytest.mark.parametrize(
    "topic", ["## Python 3.12 support", "### Python 3.12", "## Upgrading from 1.0", "## Next: 2.0"]
)
def test_a_topic_with_a_version_is_no_release(repo, topic):
    notes = f"# Loom 2.0\n\nHello.\n\n## Unreleased\n\n{topic}\n\n- Soon.\n\n## 1.0.0\n\n- Weave.\n"
    repo.commit({TOML: RELEASES, "NEWS.md": notes})
    repo.write({"NEWS.md": "# Loom\n\n## 1.0.0\n\n- Weave.\n"}).check().is_clean()


def test_packages_may_share_a_version(repo):
    warp, weft = (f"## {name}@1.0.0\n\n- The {name} is new.\n\n" for name in ("warp", "weft"))
    repo.commit({TOML: RELEASES, "NEWS.md": warp}).write(
        {"NEWS.md": weft + warp}
    ).check().is_clean()
    repo.commit().write({"NEWS.md": weft}).check().rejects("frozen-ledger")


def test_release_notes_in_restructuredtext(repo):
    old = "Version 1.0\n~~~~~~~~~~~\n\nReleased 2026-01-01\n\n-   Weave. :pr:`1`\n"
    new = "Version 1.1\n~~~~~~~~~~~\n\nUnreleased\n\n-   Dye.\n\n"
    repo.commit({"CHANGES.rst": new + old}).ok("init")
    repo.commit().edit("CHANGES.rst", "Unreleased", "Released 2026-02-01").check().is_clean()
    repo.write(
        {"CHANGES.rst": old.replace("Weave. :pr:`1`", "Spin.") + "\n" + old}
    ).check().rejects("duplicate-id")
    repo.write({"CHANGES.rst": new}).check().rejects("frozen-ledger")


def test_releases_that_are_named_by_their_day(repo):
    repo.commit({TOML: RELEASES, "NEWS.md": "# News\n\n## May 1st, 2026\n\n- Weave.\n"})
    repo.write({"NEWS.md": "# News\n"}).check().rejects("frozen-ledger")


def test_notes_with_no_release_say_so(repo):
    repo.commit({TOML: RELEASES, "NEWS.md": "# News\n\n## Unreleased\n\n### Added\n\n- Weave.\n"})
    assert repo.audit().notices == []
    assert "no release" in repo.append("NEWS.md", "\n## Spring\n\n- Spin.\n").check().notices[0]


@pytest.mark.parametrize(("day", "verdict"), [("02-03", "warns"), ("06-01", "rejects")])
def test_a_release_that_is_cut_again(repo, day, verdict):
    repo.commit({TOML: RELEASES, "NEWS.md": "## 1.0.0 - 2026-02-01\n\n- Weave.\n"})
    report = repo.write({"NEWS.md": f"## 1.0.1 - 2026-{day}\n\n- Weave.\n- Ship it.\n"}).check()
    getattr(report, verdict)("release-amended" if verdict == "warns" else "frozen-ledger")


def test_folding_pre_releases_warns_of_what_is_dropped(repo):
    first, second = "## 2.0.0-rc.1\n\n- Weave.\n\n", "## 2.0.0-rc.2\n\n- Mend the candidate.\n\n"
    repo.commit({TOML: RELEASES, "NEWS.md": second + first})
    found = repo.write({"NEWS.md": "## 2.0.0\n\n- Weave.\n"}).check().passes().only
    assert (found["rule"], found["subject"]) == ("release-amended", "2.0.0-rc.2")


def test_an_item_that_is_recast_in_its_place(repo):
    item = "Update your dependency, adding the derive feature flag"
    repo.commit({TOML: RELEASES, "NEWS.md": f"## 1.0.0\n\n- One.\n- {item}\n- Three.\n"})
    repo.edit(
        "NEWS.md", item, 'Replace your dependency from `a = "1"` to `b = { features = "derive" }`'
    )
    repo.check().passes().warns("release-amended")


SUPERSEDED = [
    "| Status | Date |\n|--|--|\n| Superseded by ADR-2 | 2026-05-01 |",
    "| Date | Deciders | Status |\n|--|--|--|\n| 2026-05-01 | Us | Superseded by ADR-2 |",
    "## Status\n\n| Date | Status |\n|--|--|\n| 2025-01-01 | Accepted |\n| 2026-05-01 | Superseded by ADR-2 |",
    "Date: 2026-05-01 | Status: Superseded by ADR-2",
    "## Status\n\n2026-05-01: Superseded by ADR-2",
    "## Status\n\n- [ ] Accepted\n- [x] Superseded by ADR-2",
    "Status: ☐ Accepted ☑ Superseded by ADR-2",
    "## Status\n\n- 2025-01-01 Proposed\n- 2025-02-01 Accepted\n- 2026-05-01 Superseded by ADR-2",
    "## Status\n\n- May 1, 2026: Superseded by ADR-2\n- May 1, 2025: Accepted",
    "Status: Proposed → Accepted → Superseded by ADR-2",
    "Status: Accepted (2025-01-01), superseded by ADR-2 on 2026-05-01",
    "Status: ~~Accepted~~ Superseded by ADR-2",
    "Status - Superseded by ADR-2",
    "**Status** Superseded by ADR-2",
    "Status:: superseded_by ADR_2",
    "Status: Deprecated, superseded by ADR-2",
    "Status: Deprecated (replaced by ADR-2)",
    "Status: Deprecated in favour of ADR-2",
    "Status: Obsoleted by ADR-2",
    "Status: Replaced with ADR-2",
    "Status: :no_entry: Superseded by ADR-2",
    "Status: ⛔ SUPERSEDED BY adr-2",
    "Status: Superseded by ADR\u20110002",
    "## Status\n\nThis decision has been superseded by ADR-2.",
]


@pytest.mark.parametrize("status", SUPERSEDED)
def test_superseded(repo, status):
    files = {"adr/0001-a.md": record(status), "adr/0002-b.md": record("Status: Accepted")}
    repo.commit({TOML: FROZEN + CODE, "src/a.py": "# ADR-0001\n"} | files)
    assert "ADR-0002" in repo.audit().rejects("citation-superseded").only["message"]


@pytest.mark.parametrize(
    "status",
    [
        "Status: Accepted, superseded by ADR-2 for the weft",
        "Status: Accepted (§3 superseded by ADR-2)",
        "Status: Accepted; superseded in part by ADR-2",
        "Status: Partially superseded by ADR-2",
        "Status: proposed, accepted, superseded by ADR-2",
        "Status: Deprecated by the weavers",
        "## Status\n\n- [x] Accepted\n- [ ] Superseded by ADR-2",
        "## Status\n\nAccepted\n\n- Removed the second shuttle on 2026-05-01",
        "## Status\n\n- 2025-01-01 Withdrawn\n- 2026-05-01 Accepted",
    ],
)
def test_still_in_force(repo, status):
    files = {"adr/0001-a.md": record(status), "adr/0002-b.md": record("Status: Accepted")}
    repo.commit({TOML: FROZEN + CODE, "src/a.py": "# ADR-0001\n"} | files).audit().is_clean()


@pytest.mark.parametrize(
    ("status", "is_frozen"),
    [
        ("**Status**\n\nAccepted", True),
        ("| Status | Date |\n|--|--|\n| Accepted | 2026-05-01 |", True),
        ("Date: 2026-05-01 | Status: Accepted", True),
        ("## Status\n\n- Proposed\n- Accepted", True),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted", True),
        *((f"Status: {word}", True) for word in ("Implemented", "Final", "✅ Decided", "In force")),
        ("## Status\n\n- [x] Proposed\n- [ ] Accepted", False),
        *((f"Status: {word}", False) for word in ("Final draft", "Not accepted", "In review")),
    ],
)
def test_which_statuses_freeze(repo, status, is_frozen):
    repo.commit({TOML: FROZEN, "adr/0001-a.md": record(status)})
    report = repo.edit("adr/0001-a.md", "Linen.", "Wool.").check()
    assert (report.status, report.notices) == (is_frozen, [])


def test_ticking_another_box_rewrites_nothing(repo):
    boxes = "## Status\n\n- [{}] Accepted\n- [{}] Retired"
    repo.commit({TOML: FROZEN, "adr/0001-a.md": record(boxes.format("x", " "))})
    repo.write({"adr/0001-a.md": record(boxes.format(" ", "x"))}).check().is_clean()


def test_superseding_adds_to_a_history(repo):
    files = {
        "adr/0001-a.md": record("## Status\n\n- 2025-01-01: Accepted"),
        "adr/0002-b.md": record("Status: Accepted"),
    }
    repo.commit({TOML: FROZEN} | files).ok("supersede", "1", "2")
    assert "- 2025-01-01: Accepted\n- 20" in repo.read("adr/0001-a.md")
    repo.check().is_clean()


@pytest.mark.parametrize("status", ["Status: Angenommen", "No word of it."])
def test_a_status_that_cannot_be_read_is_named(repo, status):
    repo.commit({TOML: FROZEN}).write({"adr/0001-a.md": record(status)})
    assert "is not frozen" in repo.check().passes().notices[0]


@pytest.mark.parametrize(
    ("written", "is_cited"),
    [(each, True) for each in ("adr-007", "ADR_007", "Adr 007", "ADR\u2013007", "ADR\u2011007")]
    + [(each, False) for each in ("adr 7", "adr7", "docs/adr-007-x", "adr_007_test", "#adr-007")],
)
def test_spellings_of_an_id(adrs, written, is_cited):
    assert adrs.append("src/yarn.py", f"# See {written}.\n").check().status == is_cited


def test_spellings_of_a_series(repo):
    series = '[[series]]\nprefix = "REQ"\npaths = ["R.md"]\n'
    repo.commit({TOML: series + CODE, "R.md": "## REQ-1 Weave\n", "src/a.py": "# req-1, REQ_01\n"})
    repo.append("src/a.py", "# And req\u20112.\n").check().rejects("citation-missing src/a.py:2")


@pytest.mark.parametrize(
    "start",
    [
        "round 3",
        "ROUND 3",
        "Round #3",
        "Round-3",
        "01/05/2026",
        "1.5.2026",
        "May 1st, 2026",
        "1st of May 2026",
        "Fri 2026-05-01",
        "20260501",
        "2026年5月1日",
    ],
)
def test_spellings_of_an_entry(docs, start):
    docs.append("LOG.md", f"- {start}: Gas.\n").commit()
    docs.edit("LOG.md", "Gas", "Wood").check().rejects("frozen-ledger")


def test_what_is_no_entry_is_named(docs):
    assert (
        "`Rnd 3: Gas.` is not frozen" in docs.append("LOG.md", "- Rnd 3: Gas.\n").check().notices[0]
    )


def test_a_pointer_to_the_changelog_gets_no_notice(docs):
    assert docs.write({"docs/a.md": "## Changelog\n\nIt is elsewhere.\n"}).check().notices == []


def test_init_takes_in_any_language_that_cites(repo):
    repo.commit({"adr/0001-a.md": record("Status: Accepted"), "rtl/fan.v": "// ADR-0001\n"})
    assert "Not checked: the text of accepted decisions" in repo.ok("init").out
    repo.commit().edit("rtl/fan.v", "0001", "0009").check().rejects("citation-missing")


def test_unfreezing_beside_another_setting(repo):
    repo.commit({TOML: FROZEN, "adr/0001-a.md": record("Status: Accepted")})
    repo.edit("adr/0001-a.md", "Accepted", "Proposed").append(
        TOML, '[workspace]\nexclude = ["x"]\n'
    )
    repo.check().warns("policy-weakened adr/0001-a.md")


def test_a_copy_excuses_no_rewrite(repo):
    log = "## Changelog\n\n- 2026-05-01: Gas.\n"
    repo.commit({TOML: "", "H.md": log})
    repo.write({"H copy.md": log, "H.md": log.replace("Gas", "Wood")}).check().rejects(
        "frozen-ledger H.md"
    )
    later = log.replace("Gas.", "The old entries have gone to the archive, which starts afresh.")
    repo.write({"H.md": later}).check().passes().warns("policy-weakened H.md")


def test_above_a_workspace(repo):
    assert "--workspace loom" in repo.commit({f"loom/{TOML}": ""}).check().notices[0]


def test_braces_and_patterns_that_match_nothing(repo):
    repo.commit({"docs/a.mdx": "[x](no.md)\n", "docs/b.rst": "x\n"})
    repo.write({TOML: '[workspace]\ndocs = ["docs/*.{md,mdx}", "guide/*.md"]\n'})
    assert ["`guide/*.md` matches no doc" in each for each in repo.check().notices] == [True]
    repo.audit().rejects("broken-link docs/a.mdx")


def test_a_stray_nul_turns_nothing_off(docs):
    docs.append("docs/guide.md", "\nOdd\0 one.\n")
    assert "NUL" in docs.check().rejects("unreadable").only["message"]
    docs.edit("docs/guide.md", "\0", "").check().is_clean()
    docs.append("docs/guide.md", "More.\r\n".encode("utf-16-le").decode())
    assert "UTF-16" in docs.check().rejects("unreadable").only["message"]


@pytest.mark.parametrize("now", ["redacted", f"`{TOKEN}` and more"])
def test_a_token_is_neither_printed_nor_cached(docs, now):
    docs.append(TOML, "[mentions]\n").append(
        "LOG.md", f"- Round 3: the key is `{TOKEN}`.\n"
    ).commit()
    docs.edit("LOG.md", f"`{TOKEN}`", now).check().rejects("frozen-ledger")
    assert TOKEN not in docs.mnemo("check").out
    assert not any(TOKEN.encode() in each.read_bytes() for each in docs.root.glob(".git/mnemo/*"))


def test_the_hint_for_an_entry_that_is_not_pushed(docs):
    docs.commit({"LOG.md": LOG + "- Round 3: Gas.\n"}).edit("LOG.md", "Gas", "Wood").edit(
        "LOG.md", SELVEDGE, ""
    )
    assert ["reset --soft HEAD~" in each["hint"] for each in docs.check().all] == [False, True]
    docs.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "reset --soft" not in docs.check().text


def test_odd_surroundings(docs):
    for closed in (">&-", "2>&-", "<&- >&- 2>&-"):
        assert docs.process("sh", "-c", f"mnemo check {closed}").status == 0
    docs.git("config", "i18n.logOutputEncoding", "utf-16")
    docs.ok("graph")
    assert "UTF-8" in docs.edit("LOG.md", SELVEDGE, "").fails(
        2, "amend", "Round 1", "--reason", "caf\udce9"
    )
