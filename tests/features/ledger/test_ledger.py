"""History rules and amendments."""

import os

import pytest

from harness import CONFIG, LOG, ROUND_2, SELVEDGE, SPEC, STORE, TOML, store

ROUND_3 = "- Round 3 (finish):\n  - Wash once.\n"
ENTRY = {"decision_summary": "Use wool", "changes_bullets": ["Wind", "Sley"], "impact_refs": ["1"]}
RICH = """\
## Changelog

### Round 5: sampling

See [the notes](SPEC.md) on 経糸と緯糸.

| ends | picks |
|---|---|
| 12 | 10 |

```py
if wet:
    full()
```

- [ ] Measure shrinkage.
- Repeat.
- Repeat.
"""


@pytest.mark.parametrize(
    "new",
    [
        "",
        "  - The selvedge is left bare.\n",
        "  - The selvedge is left raw. Not any more.\n",
        "  - ~~The selvedge is left raw.~~\n",
        "  - <del>The selvedge is left raw.</del>\n",
        "  - <span hidden>The selvedge is left raw.</span>\n",
        "  - <!-- The selvedge is left raw. -->\n",
        "  - ![The selvedge is left raw.](SPEC.md)\n",
        "  - [](SPEC.md 'The selvedge is left raw.')\n",
        "- The selvedge is left raw.\n",
        "  - <!-- mnemo: ignore frozen-ledger -->\n",
    ],
)
def test_rewritten_item(docs, new):
    assert (
        docs.edit("LOG.md", SELVEDGE, new).check().rejects("frozen-ledger LOG.md:5").only["subject"]
        == "Round 1"
    )


@pytest.mark.parametrize(
    "new",
    [
        f"<!--\n{ROUND_2}-->\n",
        f"```\n{ROUND_2}```\n",
        f"\n<div hidden>\n\n{ROUND_2}\n</div>\n",
        f"\n<div>\n<!--\n\n{ROUND_2}",
        f"\n## Other\n\n{ROUND_2}",
        "\n[^1]:\n    " + ROUND_2.replace("\n ", "\n     "),
        ROUND_2.replace("Round 2", "Round 3"),
    ],
)
def test_hidden_entry(docs, new):
    assert (
        docs.edit("LOG.md", ROUND_2, new).check().rejects("frozen-ledger LOG.md").only["subject"]
        == "Round 2"
    )


@pytest.mark.parametrize(
    "files",
    [
        {"LOG.md": LOG.replace("## Changelog", "## Notes")},
        {"LOG.md": b"\0" + LOG.encode()},
        {"LOG.md": None, "attic/LOG.md": LOG, TOML: CONFIG.replace('"LOG.md", ', "")},
        {"LOG.md": "", TOML: None},
        {"LOG.md": "", TOML: CONFIG + 'exclude = ["LOG.md"]\n'},
        {"LOG.md": "", TOML: CONFIG + '[rules]\nfrozen-ledger = "info"\npolicy-weakened = "off"\n'},
        {"LOG.md": "", TOML: CONFIG + "[schema]\nchangelog_titles = []\n"},
        {"LOG.md": "", STORE: store(), TOML: CONFIG + '[atomic]\noutput_path = "LOG.md"\n'},
    ],
)
def test_no_route_gets_a_rewrite_through(docs, files):
    lost = {
        each["subject"] for each in docs.write(files).check().all if each["severity"] == "reject"
    }
    assert lost >= {"Round 1", "Round 2"}


def test_a_symlink_to_a_rewritten_copy(docs):
    docs.write({"LOG.md": None, "other.txt": LOG.replace(SELVEDGE, "")})
    os.symlink("other.txt", docs.root / "LOG.md")
    docs.check().rejects("frozen-ledger")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("*linen*", "**linen**"),
        ("- ", "+ "),
        ("chosen over", "chosen\n\tover"),
        (SELVEDGE, f"\n{SELVEDGE}\n  A paragraph.\n\n"),
        ("## Changelog", "## 7. CHANGELOG"),
        ("## Changelog", "Changelog\n---"),
    ],
)
def test_harmless_edit(docs, old, new):
    docs.edit("LOG.md", old, new).check().is_clean()


def test_reordering_and_moving(docs):
    docs.edit("LOG.md", ROUND_2, "").write(
        {"docs/2026.md": f"# Changelog\n\n{ROUND_3}{ROUND_2}"}
    ).check().is_clean()


def test_retitling_the_changelog_with_its_setting(docs):
    docs.edit("LOG.md", "Changelog", "History").append(
        TOML, '[schema]\nchangelog_titles = ["History"]\n'
    )
    docs.check().passes()


@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        ("(SPEC.md)", "(LOG.md)", True),
        (
            "[the notes](SPEC.md) on 経糸と緯糸.",
            "[the notes] on 経糸と\n緯糸.\n\n[the notes]: SPEC.md",
            True,
        ),
        ("| 12 | 10 |", "|12|10|", True),
        ("```py\nif wet:\n    full()\n```", "~~~python\nif wet:\n    full()\n~~~", True),
        ("| 12 |", "| 14 |", False),
        ("    full()", "full()", False),
        ("[ ]", "[x]", False),
        ("- Repeat.\n- Repeat.", "- Repeat.", False),
        ("sampling", "samples", False),
    ],
)
def test_every_kind_of_item(docs, old, new, passes):
    report = docs.commit({"LOG.md": RICH}).edit("LOG.md", old, new).check()
    assert report.listed("reject") == ([] if passes else ["frozen-ledger LOG.md:3"])


def test_a_footer_moves_down_but_is_still_frozen(docs):
    docs.commit({"LOG.md": RICH + "\n---\n\nKept by the guild.\n"})
    docs.edit("LOG.md", "\n---\n", "\n### Round 6\n\nMore.\n\n---\n").check().is_clean()
    docs.edit("LOG.md", "guild", "mill").check().rejects("frozen-ledger")


def test_the_finding_shows_the_loss_beside_its_replacement(docs):
    finding = docs.edit("LOG.md", "left raw", "left bare").check().only
    assert "inclusion 0.66" in finding["message"]
    assert [each["message"].split()[-1] for each in finding["related"]] == ["raw.", "bare."]


def test_dates_may_repeat(docs):
    first, second = "- 2026-05-01: sampled.\n", "- **2026-05-01**: dyed.\n"
    docs.commit({"LOG.md": LOG + first + second}).write(
        {"LOG.md": LOG + second + first + first}
    ).check().is_clean()
    assert (
        "dyed" in docs.write({"LOG.md": LOG + first + first}).check().rejects("frozen-ledger").text
    )


def test_duplicate_entries(docs):
    docs.write({"docs/a.md": f"# Changelog\n\n{ROUND_2}"}).check().rejects(
        "duplicate-id docs/a.md:3"
    )
    docs.commit().write({"docs/a.md": None}).check().is_clean()


def test_a_changelog_with_no_entry_gets_a_notice(docs):
    (notice,) = (
        docs.write({"docs/a.md": "# Changelog\n\n- Some fixes.\n"}).check().is_clean().notices
    )
    assert notice.startswith("docs/a.md: nothing under `Changelog` is protected")
    assert docs.commit().append("SPEC.md", "\nMore.\n").check().notices == []


def test_ledger_order(docs):
    docs.commit({STORE: store(entries={"Round 10 — a title": {}})})
    docs.append("LOG.md", "- Round 9:\n- Round 10a:\n- Round 100:\n").check().passes().warns(
        "ledger-order LOG.md:10"
    )


class TestStore:
    @pytest.mark.parametrize(
        ("fields", "passes"),
        [
            ({"changes_bullets": ["Sley", "Wind", "Tie"]}, True),
            ({"publishable_decision_summary": "Other"}, True),
            ({"decision_summary": "Use linen"}, False),
            ({"impact_refs": ["2"]}, False),
            ({"changes_bullets": ["Wind"], "verification_bullets": ["Sley"]}, False),
        ],
    )
    def test_edit(self, docs, fields, passes):
        docs.commit({STORE: store(entries={"Round 7": ENTRY})})
        report = docs.write({STORE: store(entries={"Round 7": ENTRY | fields})}).check()
        assert report.listed("reject") == ([] if passes else [f"frozen-ledger {STORE}:4"])

    def test_it_may_move_but_not_vanish(self, docs):
        docs.commit({STORE: store(entries={"Round 7": ENTRY})}).move(STORE, "store.json")
        docs.check().rejects(f"frozen-ledger {STORE}")
        docs.append(TOML, '[atomic]\nsidecar_path = "store.json"\n').check().is_clean()

    def test_corrupting_it_is_one_reject_whatever_the_configuration(self, docs):
        docs.commit({STORE: store(entries={"Round 7": ENTRY})}).write({STORE: "{"})
        docs.check().rejects(f"unreadable {STORE}")
        docs.append(TOML, '[rules]\nunreadable = "off"\n').check().rejects(f"frozen-ledger {STORE}")


class TestFrozenList:
    LIST = "\n<!-- mnemo: frozen-list fibres -->\n\n- wool\n- linen\n"

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("- linen\n", ""),
            ("- linen\n", "- linen\n- silk\n"),
            ("linen", "flax"),
            ("mnemo: frozen", "was: frozen"),
        ],
    )
    def test_needs_an_entry_or_an_amendment(self, docs, old, new):
        docs.commit({"SPEC.md": SPEC + self.LIST}).edit("SPEC.md", old, new)
        docs.check().rejects("frozen-list SPEC.md")
        docs.append("LOG.md", ROUND_3).check().is_clean()
        docs.write({"LOG.md": LOG}).ok("amend", "fibres", "--reason", "agreed")
        docs.check().passes()

    def test_order_and_place_are_free(self, docs):
        docs.commit({"docs/a.md": self.LIST}).write({"docs/a.md": None})
        docs.append(
            "SPEC.md", self.LIST.replace("- wool\n- linen", "1. linen\n2. wool")
        ).check().is_clean()


class TestAmend:
    def test_it_approves_exactly_the_loss_and_keeps_the_file(self, docs):
        config = ("# Ours.\n" + CONFIG + "# The end.").replace("\n", "\r\n").encode("utf-16")
        docs.commit({TOML: config}).edit("LOG.md", "raw", "bare").ok(
            "amend", "Round 1", "--reason", 'a "typo"'
        )
        written = (docs.root / TOML).read_bytes()
        assert written.startswith(config) and "\n" not in written.decode("utf-16").replace(
            "\r\n", ""
        )
        docs.check().passes().warns("policy-weakened")
        docs.edit("LOG.md", "Wool", "Silk").check().rejects("frozen-ledger")

    def test_a_row_never_covers_a_twin_later(self, docs):
        docs.commit({"LOG.md": RICH}).edit("LOG.md", "- Repeat.\n- Repeat.", "- Repeat.")
        docs.ok("amend", "Round 5", "--reason", "said twice")
        docs.commit().edit("LOG.md", "- Repeat.\n", "").check().rejects("frozen-ledger")

    def test_a_whole_entry(self, docs):
        docs.edit("LOG.md", ROUND_2, "").ok("amend", "Round 2", "--reason", "filed elsewhere")
        docs.check().passes()

    def test_an_edit_that_is_already_committed(self, docs):
        docs.switch("-c", "side").edit("LOG.md", "raw", "bare").commit()
        assert "--base" in docs.fails(2, "amend", "Round 1", "--reason", "x")
        docs.ok("amend", "Round 1", "--reason", "x", "--base", "main")
        docs.commit().report("check", "--base", "main").passes()

    def test_a_new_row_is_always_shown(self, docs):
        docs.commit(
            {TOML: "ledger_amendment = []\n" + CONFIG + '[rules]\npolicy-weakened = "off"\n'}
        )
        docs.edit("LOG.md", "raw", "bare").ok("amend", "Round 1", "--reason", "x")
        docs.check().passes().warns("policy-weakened")

    def test_bad_arguments(self, docs):
        docs.edit("LOG.md", "raw", "bare")
        assert "`Round 1`" in docs.fails(2, "amend", "round1", "--reason", "x")
        assert "reason" in docs.fails(2, "amend", "Round 1", "--reason", " ")


class TestReleases:
    NOTES = "# Changelog\n\n## [Unreleased]\n\n## [1.1] - 2026-02-01\n\n### Fixed\n\n- Support running as pre-push.\n"

    @pytest.fixture
    def releases(self, repo):
        return repo.commit({TOML: '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": self.NOTES})

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("[1.1] - 2026-02-01", "v1.1.0 (1 February 2026) [YANKED]"),
            ("### Fixed", "### :bug: fixed"),
            ("## [Unreleased]\n", "## 1.2.0-rc.1\n\n- New.\n"),
        ],
    )
    def test_free(self, releases, old, new):
        releases.edit("NEWS.md", old, new).check().is_clean()

    @pytest.mark.parametrize(
        "new", ["runing as pre-push", "running during pre-push; see the page on hooks for more"]
    )
    def test_corrected(self, releases, new):
        releases.edit("NEWS.md", "running as pre-push", new).check().passes().warns(
            "release-amended"
        )

    def test_lost(self, releases):
        releases.edit("NEWS.md", "Support running as pre-push", "Oil the treadles")
        releases.check().rejects("frozen-ledger NEWS.md")


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("- Round 5: returns Vec<String>\n", "String", "u8"),
        ("- Round 5: reads `a[0]`\n", "[0]", "0"),
        ("- Round 5: paid[^1]\n\n[^1]: five pounds\n", "five", "nine"),
        ("- Round 5A: dyed\n", "dyed", "spun"),
    ],
)
def test_text_that_markup_could_hide(docs, text, old, new):
    docs.commit({"LOG.md": LOG + text}).edit("LOG.md", old, new).check().rejects("frozen-ledger")


def test_ids_that_only_look_like_duplicates(docs):
    text = "- Round 3-1: a\n- Round 3-2: b\n\n### Round 4\n\n#### Round 4 verification\n"
    docs.append("LOG.md", text).check().is_clean()


def test_entries_beside_the_title_get_a_notice(docs):
    assert (
        "nothing under"
        in docs.write({"docs/a.md": "## Changelog\n\n## Round 9\n"}).check().notices[0]
    )


def test_a_decoy_does_not_stand_in_for_a_list_or_release(docs):
    old = "<!-- mnemo: frozen-list x -->\n- wool\n\n## 1.0.0\n\n- Warped the loom.\n\n"
    docs.commit({TOML: CONFIG + '[ledger]\nreleases = ["docs/a.md"]\n', "docs/a.md": old})
    docs.write(
        {"docs/a.md": old.replace("wool", "silk").replace("Warped the loom", "Nothing") + old}
    )
    docs.check().rejects("frozen-list", "duplicate-id")


@pytest.mark.parametrize(
    "release",
    ["## v2\n", "## 12 (2026-01-01)\n", "## 1.2.0-1\n", "## 2.0\n### Drop unreleased API\n"],
)
def test_release_headings(repo, release):
    repo.commit({TOML: '[ledger]\nreleases = ["N.md"]', "N.md": release + "- An item.\n"})
    report = repo.write({"N.md": release}).check().rejects("frozen-ledger")
    assert report.only["subject"] == release.split()[1].lstrip("v")


def test_a_release_may_be_archived(repo):
    repo.commit({TOML: '[ledger]\nreleases = ["N.md"]', "N.md": "## 2.0\n- New.\n## 1.0\n- Old.\n"})
    repo.write({"N.md": "## 2.0\n- New.\n", "old.md": "# Archive\n## 1.0\n- Old.\n"})
    repo.check().passes().warns("policy-weakened old.md:2")


def test_reusing_an_amendment_is_shown(docs):
    docs.edit("LOG.md", SELVEDGE, "").ok("amend", "Round 1", "--reason", "x")
    docs.commit().commit({"LOG.md": LOG}).edit("LOG.md", SELVEDGE, "")
    docs.check().passes().warns("policy-weakened LOG.md")


def test_a_frozen_list_goes_on_under_another_marker(docs):
    docs.commit({"docs/a.md": "<!-- mnemo: frozen-list x -->\n- wool\n- silk\n"})
    docs.edit("docs/a.md", "- silk", "* silk").check().is_clean()
    docs.append("docs/a.md", "+ flax\n").check().rejects("frozen-list")


@pytest.mark.parametrize("title", ["Changelog {#log}", "A. Changelog", "IX. Changelog"])
def test_a_changelog_s_title_may_be_numbered_or_anchored(docs, title):
    docs.edit("LOG.md", "Changelog", title).commit()
    docs.edit("LOG.md", SELVEDGE, "").check().rejects("frozen-ledger")


class TestHonestReleaseNotes:
    def notes(self, repo, text):
        return repo.commit({TOML: '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": text})

    @pytest.mark.parametrize(
        "heading", ["## 2.0.0\n\nUnreleased", "## 2.x.x (unreleased)", "## 2.0 Migration Guide"]
    )
    def test_what_has_not_shipped_is_free(self, repo, heading):
        shipped = "\n## 1.0.0\n\n- First cloth.\n"
        self.notes(repo, f"{heading}\n\n- Weave twill.\n{shipped}")
        repo.write({"NEWS.md": f"## 2.0.0\n\nReleased 2026-05-01\n\n- Dye it blue.\n{shipped}"})
        repo.check().is_clean()

    def test_an_item_that_keeps_its_pull_request_is_reworded(self, repo):
        self.notes(repo, "## 1.0.0\n\n- Weave twill (#12)\n").edit(
            "NEWS.md", "Weave twill", "Diagonal ribs are possible now"
        )
        repo.check().passes().warns("release-amended")
        repo.edit("NEWS.md", "#12", "#13").check().rejects("frozen-ledger")
