"""Kinds of false reject that real histories have shown, each beside the fault that it resembles."""

from datetime import date, timedelta

import pytest

from harness import CODE, CONFIG, LOG, SPEC, STORE, TOML, store
from mnemo.formats import rst

DECISIONS = '[decisions]\npaths = ["adr/"]\n'
RELEASES = '[ledger]\nreleases = ["NEWS.md"]\n'
RECORD = "# Use wool\n\nStatus: accepted\n"


class TestSubEntries:
    @pytest.mark.parametrize("name", ["2-b", "2-trial-run", "2.b"])
    def test_in_a_doc(self, docs, name):
        docs.append("LOG.md", f"- Round {name}: sample it\n").check().passes()
        docs.commit().append("LOG.md", f"- **Round {name}**: again\n")
        assert docs.check().rejects("duplicate-id").only["subject"] == f"Round {name}"

    def test_in_the_store(self, docs):
        keys = ["Round 7a", "Round 7a-1", "Round 7a-1b", "Round 7a-dye — a title"]
        entries = {key: {"decision_summary": "Weave on."} for key in keys}
        docs.write({STORE: store(entries=entries)}).check().passes()
        entries["Round 7a-dye"] = {"decision_summary": "Dye it."}
        docs.commit().write({STORE: store(entries=entries)}).check().rejects("duplicate-id")

    def test_appended_by_the_command(self, docs):
        docs.commit({STORE: store(entries={"Round 7a": {"decision_summary": "Weave on."}})})
        append = "append-changelog-entry", "--decision", "Dye it.", "--entry-id"
        docs.ok(*append, "Round 7a-b")
        docs.check().passes()
        for name in ("Round 7a", "Round 7a-b"):
            assert f"`{name}` is already in" in docs.fails(1, *append, name)

    @pytest.mark.parametrize("rest", [" - again", ". Again", "--again", "—again"])
    def test_a_title_is_no_suffix(self, docs, rest):
        docs.write({"LOG.md": f"{LOG}- Round 2{rest}\n"}).check().rejects("duplicate-id")


class TestExplicitIds:
    @pytest.mark.parametrize(
        ("site", "pages", "attribute"),
        [
            ("book.toml", "src/", "{ #sett }"),
            ("hugo.toml", "content/", "{#sett}"),
            ("_config.yml", "", "{: .wide #sett}"),
        ],
    )
    def test_a_site_honours_them(self, repo, site, pages, attribute):
        repo.commit({site: "", f"{pages}a.md": f"## Ends to the inch {attribute}\n"})
        link = "/a/" if site == "hugo.toml" else "a.md"
        repo.write({f"{pages}b.md": f"[See]({link}#sett)\n"}).check().is_clean()
        repo.commit().edit(f"{pages}a.md", "#sett", "#reed").check().rejects(
            f"broken-anchor {pages}b.md"
        )

    def test_github_does_not_and_the_message_says_so(self, repo):
        repo.write({"a.md": "## Ends to the inch {#sett}\n\n[See](#sett)\n"})
        assert "shown as text" in repo.check().rejects("broken-anchor").only["message"]


class TestTemplates:
    BLANK = "# Title\n\nReplaced by [ADR-0042](0042-example.md), [one](link) or [two](xxxx-a.md).\n"

    def test_stand_ins_are_skipped(self, repo):
        repo.write({TOML: DECISIONS, "adr/0001-wool.md": RECORD, "adr/template.md": self.BLANK})
        repo.check().is_clean()

    def test_real_links_are_not(self, repo):
        repo.write({"adr-template.md": "See [how](guide.md).\n"}).check().warns("broken-link")

    def test_only_in_a_template(self, repo):
        repo.write({"templates.md": self.BLANK}).check().rejects(*["broken-link"] * 3)


class TestAnotherSeriesOfDecisions:
    @pytest.fixture
    def series(self, repo):
        return repo.commit(
            {TOML: DECISIONS, "adr/0001-wool.md": RECORD, "dye/adr/0002-woad.md": RECORD}
        )

    def test_a_link_names_it(self, series):
        series.write({"a.md": "[ADR-0002](dye/adr/0002-woad.md)\n"}).check().is_clean()
        series.edit("a.md", "ADR-0002", "ADR-0003").check().rejects("orphan-ref")

    def test_its_records_cite_each_other(self, series):
        series.write({"dye/adr/0003-weld.md": "As in ADR 2.\n"}).check().is_clean()
        series.write({"adr/0003-silk.md": "As in ADR 2.\n"}).check().rejects("orphan-ref")


class TestTodaysConfigurationOnThePast:
    def test_decisions_that_were_elsewhere(self, repo):
        repo.commit({"old/0001-wool.md": RECORD, "a.md": "See ADR 1.\n"})
        repo.move("old", "adr").commit().commit({"b.md": "See ADR 2.\n"})
        repo.commit({"adr/0001-wool.md": None}).write({TOML: DECISIONS})
        report = repo.report("audit-history", "--config", TOML)
        report.rejects("orphan-ref a.md", "orphan-ref b.md")
        assert any("1 commit," in notice for notice in report.notices)

    def test_a_default_doc_that_came_later(self, repo):
        repo.commit({"src/a.py": "# See §2.\n"}).commit({"SPEC.md": SPEC})
        repo.commit({"src/b.py": "# See §9.\n"}).write({TOML: CONFIG + CODE})
        repo.report("audit-history", "--config", TOML).rejects("citation-missing src/b.py")


class TestSectionReferences:
    @pytest.mark.parametrize("name", ["`docs/DYE_BOOK.md` is new", "DYE_BOOK: added; fixed"])
    def test_a_doc_named_earlier_in_the_sentence(self, docs, name):
        docs.commit({"docs/DYE_BOOK.md": "# Dyes\n\n## 8. Woad\n"})
        docs.write({"docs/a.md": f"{name} the text of §8.\n"}).check().is_clean()
        docs.edit("docs/a.md", "§8", "§9").check().rejects("orphan-ref")
        docs.write({"docs/a.md": f"{name} it. Read §8.\n"}).check().warns("orphan-ref")

    def test_a_standard_named_again_without_its_number(self, docs):
        docs.write({"docs/a.md": "RFC 2324 applies. The RFC §7.1 says why.\n"}).check().is_clean()
        docs.edit("docs/a.md", "RFC 2324", "It").check().rejects("orphan-ref")

    @pytest.mark.parametrize("name", ["loom/tie-\n# up-plan", "loom/\n#   tie-up-plan"])
    def test_a_name_wraps_in_a_comment(self, docs, name):
        docs.commit({TOML: CONFIG + CODE, "SPEC.md": SPEC + "\n## Tie-up plan\n", "src/a.py": ""})
        docs.write({"src/a.py": f"# See §{name} first.\n"}).check().is_clean()
        docs.edit("src/a.py", "plan", "draft").check().rejects("citation-missing")

    @pytest.mark.parametrize(("anchor", "stale"), [("tension", True), ("washing", False)])
    def test_a_label_that_was_already_wrong_is_not_retargeted(self, docs, anchor, stale):
        spec = "# Loom\n\n## 1. Warp\n\n### Tension\n\n## 2. Finishing\n\n### Washing\n"
        docs.commit({"SPEC.md": spec, "docs/guide.md": f"[Loom §2](../SPEC.md#{anchor})\n"})
        report = docs.edit("SPEC.md", "## 2. Finishing", "## 2. Weft\n\n## 3. Finishing").check()
        assert report.listed("reject") == ([] if stale else ["retargeted-ref docs/guide.md:1"])


class TestMisfiledReleaseNotes:
    ITEM = "- Add a brake to the warp beam.\n"
    NEWS = f"## Unreleased\n\n## 2.0.0\n\n- Oil the treadles.\n{ITEM}\n## 1.0.0\n\n- First cloth.\n"

    @pytest.fixture
    def news(self, repo):
        return repo.commit({TOML: RELEASES, "NEWS.md": self.NEWS})

    @pytest.mark.parametrize("heading", ["## Unreleased\n", "## 1.0.0\n"])
    @pytest.mark.parametrize("item", [ITEM, "- Added a brake to the warp beam (#4).\n"])
    def test_an_item_may_move(self, news, heading, item):
        news.edit("NEWS.md", self.ITEM, "").edit("NEWS.md", heading, heading + item)
        assert "1 item moved" in news.check().passes().text

    @pytest.mark.parametrize("item", ["- Add a bench.\n", f"<!--\n{ITEM}-->\n"])
    def test_but_not_vanish(self, news, item):
        news.edit("NEWS.md", self.ITEM, "").edit("NEWS.md", "Unreleased\n", "Unreleased\n" + item)
        news.check().rejects("frozen-ledger")

    def test_a_repeat_may_go(self, news):
        news.append("NEWS.md", self.ITEM).commit().write({"NEWS.md": self.NEWS})
        news.check().passes().warns("release-amended")

    def test_a_version_taken_twice_is_named_as_that(self, news):
        news.edit("NEWS.md", "## Unreleased\n", "## 2.0.0\n\n- Add a bench.\n")
        news.check().rejects("duplicate-id NEWS.md:1")
        news.edit("NEWS.md", self.ITEM, "").check().rejects("frozen-ledger", "frozen-ledger")

    def test_another_package_may_reach_the_same_version(self, news):
        news.append("NEWS.md", "\n# Bench\n\n## 2.0.0\n\n- Add a cushion.\n").check().is_clean()

    def test_a_repeated_version_may_be_corrected(self, news):
        news.commit({"NEWS.md": self.NEWS.replace("2.0.0", "1.0.0")})
        news.write({"NEWS.md": self.NEWS}).check().passes()
        news.edit("NEWS.md", self.ITEM, "").check().rejects("frozen-ledger")

    def test_a_mistyped_heading_may_be_repaired(self, news):
        news.append("NEWS.md", "\n###Fixed\n").commit().edit("NEWS.md", "###F", "### F")
        news.check().passes()

    @pytest.mark.parametrize("date", ["- Unreleased", "(TBD)", "(...)", "- 2031-xx-xx"])
    def test_a_version_that_has_not_shipped(self, news, date):
        news.edit("NEWS.md", "2.0.0", f"2.0.0 {date}").check().passes().warns("policy-weakened")
        news.edit("NEWS.md", self.ITEM, "").check().rejects("frozen-ledger")
        news.commit().edit("NEWS.md", "Oil the treadles", "Nothing").check().is_clean()


def test_decisions_named_by_their_day(repo):
    repo.write({TOML: DECISIONS, "adr/20240131-wool.md": RECORD, "adr/20240131-silk.md": RECORD})
    repo.check().is_clean()


def test_a_decision_cited_with_its_address(adrs):
    comment = "# The carding follows ADR-031:\n# https://example.org/mill/adr-031-carding.md\n"
    adrs.write({"src/card.py": comment}).check().is_clean()
    adrs.edit("src/card.py", "adr-031", "adr-131").check().rejects("citation-missing")


def test_links_to_rust_items(repo):
    links = "[a](warp_beam::Brake), [b](fn@crate::beat), [c][d]\n\n[d]: `loom::Reed`\n"
    repo.write({"README.md": links}).check().is_clean()


class TestAVersionHeadedBeforeItShipped:
    DRAFT = "## 2.0.0\n\n- Oil the treadles.\n- Version 2.0.0 adds a brake to the beam.\n\n"
    SHIPPED = "## 1.0.0 (3 May 2021)\n\n- First cloth.\n"

    @pytest.fixture
    def news(self, repo):
        return repo.commit({TOML: RELEASES, "NEWS.md": self.DRAFT + self.SHIPPED})

    @pytest.mark.parametrize("heading", ["1.1.0", "Unreleased"])
    def test_may_be_headed_anew(self, news, heading):
        news.edit("NEWS.md", "2.0.0", heading).check().passes().warns("release-amended")
        news.edit("NEWS.md", "- Oil the treadles.\n", "").check().rejects("frozen-ledger")

    def test_may_not_fall_into_a_shipped_one(self, news):
        news.write({"NEWS.md": self.SHIPPED + self.DRAFT.removeprefix("## 2.0.0\n\n")})
        news.check().rejects("frozen-ledger")

    @pytest.mark.parametrize(
        ("old", "new"),
        [
            ("## 2.0.0", "## 2.0.0 (9 May 2021)"),
            (" (3 May 2021)", ""),
            ("## 2.0.0", "## 3.0.0 (9 May 2021)\n\n- A bench.\n\n## 2.0.0"),
        ],
        ids=["dated", "none is dated", "not the newest"],
    )
    def test_one_that_may_have_shipped(self, news, old, new):
        news.edit("NEWS.md", old, new).commit()
        news.edit("NEWS.md", "## 2.0.0", "## Unreleased").check().rejects("frozen-ledger")


class TestImagesAtSiteRoutes:
    @pytest.mark.parametrize(
        ("marker", "image", "source"),
        [
            ("_config.yml", "img", "a.md"),
            ("hugo.toml", "static/img", "content/a.md"),
            ("book.toml", "src/img", "src/a.md"),
        ],
    )
    def test_the_site_has_it(self, repo, marker, image, source):
        page = "![A reed](/img/reed.png)\n"
        repo.commit({f"site/{marker}": "", f"site/{image}/reed.png": ""})
        repo.write({f"site/{source}": page}).check().is_clean()
        repo.commit().write({"a.md": page}).check().rejects("broken-link a.md")
        repo.commit().write({f"site/{image}/reed.png": None})
        repo.check().rejects(f"broken-link site/{source}")

    def test_the_generator_brings_it(self, repo):
        repo.write({"a.md": "![Steps](/l4b-static/steps.png)\n"}).check().rejects("broken-link")
        repo.write({".log4brains.yml": ""}).check().is_clean()
        repo.edit("a.md", "l4b-static", "img").check().rejects("broken-link")


class TestInit:
    def test_a_mock_project_is_left_out(self, repo):
        mock = "api-tests/mill/docs/adr/0001-wool.md"
        docs = ["api-tests/README.md", "api-tests/rig/README.md", "tests/docs/adr/0001-a.md"]
        repo.commit(dict.fromkeys([mock, *docs], RECORD)).ok("init")
        repo.commit().write(dict.fromkeys([mock, *docs], "[a](gone.md)\n"))
        repo.check().rejects(*(f"broken-link {path}" for path in docs))

    @pytest.mark.parametrize("bound", [False, True])
    def test_binding_rules_wait_for_a_binding(self, repo, bound):
        warp = {"implementations": [{"file": "src/a.py"}] * bound}
        repo.commit({STORE: store({"1": warp}), "src/a.py": "# See §1.\n"}).ok("init")
        assert ('severity_binding = "off"' in repo.read(TOML)) != bound
        report = repo.commit().write({"src/b.py": "# See §1 and §9.\n"}).check()
        report.rejects("citation-missing", *["citation-unbound"] * bound)

    def test_rustdoc_fragments_are_left_out(self, repo):
        source = '#![doc = include_str!("docs/a.md")]\n#![doc = include_str!("../README.md")]\n'
        repo.commit({"loom/src/lib.rs": source, "loom/src/docs/a.md": "", "loom/README.md": ""})
        repo.ok("init")
        repo.commit().write(dict.fromkeys(("loom/src/docs/a.md", "loom/README.md"), "[a](#b)\n"))
        repo.check().rejects("broken-anchor loom/README.md")

    def test_test_data_is_left_out(self, repo):
        repo.commit(
            {
                "adr/0001-wool.md": RECORD,
                "unit-tests/adr/0002-silk.md": RECORD,
                "src/a.py": "",
                "src/__snapshots__/a.snap": "ADR-0009\n",
            }
        )
        assert "1 decision in adr/" in repo.ok("init").out
        repo.audit().is_clean()


def test_a_release_note_may_be_recast(repo):
    old = "Linen warps now default to twenty ends, replacing the coarse cotton setting."
    new = "Dropped: cotton, with its coarse setting. Twenty ends is the default for warps of linen."
    repo.commit({TOML: RELEASES, "NEWS.md": f"## 1.0.0\n\n- {old}\n"})
    repo.edit("NEWS.md", old, new).check().passes().warns("release-amended")
    repo.edit("NEWS.md", new, "Cotton is sold by the cone.").check().rejects("frozen-ledger")


def test_a_code_path_is_not_prose_for_the_glossary(docs):
    docs.commit({TOML: CONFIG + '[terminology.glossary]\n"Dobby" = ["dobby"]\n'})
    docs.write({"docs/a.md": "Call dobby::lift, then loom::dobby.\n"}).check().is_clean()
    docs.write({"docs/a.md": "Mind the dobby: it lifts.\n"}).check().rejects("terminology")


def test_init_leaves_out_changelog_fragments(repo):
    repo.commit({"UPGRADING.md": "# Upgrading\n", ".changelog/1.md": "Faster.\n"}).ok("init")
    repo.commit().write({".changelog/2.md": "See [how](UPGRADING.md).\n"}).check().is_clean()


@pytest.mark.parametrize(("version", "words"), [("1.2.0", "is folded into"), ("1.3.0", "are gone")])
def test_a_release_candidate_becomes_its_release(repo, version, words):
    notes = "## 1.2.0-rc.1\n\nNot final.\n\n- Faster.\n- Smaller.\n\n## 1.1.0\n\n- First.\n"
    repo.commit({TOML: '[ledger]\nreleases = ["NEWS.md"]\n', "NEWS.md": notes})
    report = repo.edit("NEWS.md", "1.2.0-rc.1\n\nNot final.", version).check()
    assert words in report.passes().only["message"]


def test_rewrites_with_a_computed_key(repo):
    settings = "export default { rewrites: { [`${channel}/:path*`]: ':path*' } }\n"
    pages = {"guide.md": "# Guide\n", "index.md": "[Guide](/guide)\n"}
    repo.commit(pages | {".vitepress/config.ts": "export default {}\n"})
    repo.move("guide.md", "next/guide.md").write(
        {".vitepress/config.ts": settings}
    ).check().passes()
    repo.commit().append("index.md", "[Again](/guide)\n").check().passes()
    repo.write({"index.md": "[Guide](./next/guide.md#gone)\n"}).check().rejects("broken-anchor")


@pytest.mark.parametrize(("count", "status"), [(5, 0), (2, 1)])
def test_init_finds_a_site_by_its_anchors(repo, count, status):
    page = "".join(f"## NO_CACHE_{n}\n\n[It](#no-cache-{n})\n\n" for n in range(count))
    repo.commit({"doc/cli.md": page}).ok("init")
    repo.commit().append("doc/cli.md", "## NO_DEV\n\n[It](#no-dev)\n")
    assert repo.check().status == status
    repo.commit().append("doc/cli.md", "\n[Gone](#no-such)\n").check().rejects("broken-anchor")


def test_init_finds_a_site_whose_pages_share_one_folder(repo):
    pages = {f"guides/{name}/{name}_page.md": "[Ecto](ecto.html)\n" for name in "abc"}
    repo.commit(pages | {"guides/data/ecto.md": "# Ecto\n"}).ok("init")
    repo.commit().write({"guides/new.md": "[A](a_page.html)\n"}).check().passes()


@pytest.mark.parametrize(("days", "status"), [(0, 0), (30, 1)])
def test_a_release_that_failed_to_ship_is_reopened(repo, days, status):
    heading = f"2.0.0 - {date.today() - timedelta(days)}"
    news = f"# News\n\n## {heading}\n\n- Weave faster.\n\n## 1.0.0 - 2020-01-02\n\n- Start.\n"
    repo.commit({TOML: RELEASES, "NEWS.md": news}).edit("NEWS.md", heading, "Unreleased")
    assert repo.check().status == status


@pytest.mark.parametrize(("number", "status"), [(41, 0), (42, 1)])
def test_a_misfiled_item_is_reworded_as_it_moves(repo, number, status):
    item = "- Fix shutdown of the Manager (#41)\n"
    repo.commit({TOML: RELEASES, "NEWS.md": f"# News\n\n## 1.0.0\n\n- Start.\n{item}"})
    later = f"## 1.1.0\n\n- Stop the workers in diff mode too (#{number})\n\n## 1.0.0"
    assert (
        repo.edit("NEWS.md", item, "").edit("NEWS.md", "## 1.0.0", later).check().status == status
    )


def test_a_changelog_fragment_uses_the_changelogs_labels(repo):
    repo.commit({TOML: ""}).write({"changelog/fix.md": "* Fix it. ([@ada][])\n"}).check().is_clean()


@pytest.mark.parametrize(
    "text",
    [
        "   Yarn       Loom\n------------  ------\n  A      B    C or D\n=====  =====  ======\n\n"
        "Warp\n====\n",
        "        ``dye``.\n    -   ``a`` - see\n        :meth:`b` now.\n    -   ``c`` - use\n"
        "        :attr:`d` now.\n    -   ``e`` - use :attr:`f`\n\n.. _warp: https://example.com/\n",
    ],
)
def test_a_name_after_a_fault_in_restructuredtext(text):
    assert rst.read_outline(text.encode()).ids == ["warp"]
