"""What was checked before a change is checked after it, is deleted, or is named in a warning."""

import os

import pytest

from harness import CODE, CONFIG, GUIDE, SPEC, TOML

WITHOUT_3 = SPEC.partition("## 3.")[0]
MKDOCS = {TOML: "", "mkdocs.yml": "site_name: Loom\n", "docs/index.md": "# Loom\n"}
INSTRUCTED = {TOML: "[mentions]\n", "AGENTS.md": "Run `npm run wind`.\n"}
LINKED = {"docs/reed.md": "# Reed\n", "docs/a.md": "# A\n\nSley [the reed](reed.md) first.\n"}


class TestMoves:
    def test_out_of_the_docs(self, docs):
        report = docs.move("docs/guide.md", "attic/guide.md").check()
        report.passes().warns("policy-weakened attic/guide.md")
        assert (
            report.only["message"] == "attic/guide.md has moved, and is no longer checked as a doc"
        )

    def test_a_folder_into_an_excluded_one_is_one_warning(self, docs):
        docs.commit({TOML: CONFIG + 'exclude = ["docs/old"]\n', "docs/b.md": "See §1.\n"})
        docs.move("docs/guide.md", "docs/old/guide.md").move("docs/b.md", "docs/old/b.md")
        assert "and 1 other file have moved" in docs.check().only["message"]

    def test_source_out_of_its_paths(self, adrs):
        adrs.move("src/yarn.py", "lib/yarn.py").write({"src/__init__.py": ""})
        adrs.check().passes().warns("policy-weakened lib/yarn.py")

    def test_a_file_with_nothing_to_check_is_free_to_go(self, adrs):
        adrs.commit({"src/plain.py": "PLY = 3\n"}).move("src/plain.py", "lib/plain.py")
        adrs.check().is_clean()

    def test_within_the_docs(self, docs):
        docs.move("docs/guide.md", "docs/old/guide.md").check().is_clean()

    def test_behind_a_symlink(self, docs):
        docs.move("docs/guide.md", "attic/guide.md")
        os.symlink("../attic/guide.md", docs.root / "docs/guide.md")
        docs.check().warns("policy-weakened attic/guide.md")

    def test_a_deleted_file_is_no_loss(self, docs):
        docs.write({"docs/guide.md": None}).check().is_clean()


@pytest.mark.parametrize(
    ("was", "now", "lost"),
    [
        ("", '[schema]\nchangelog_titles = ["Log"]\n', "entries under `changelog`"),
        ("", '[schema]\nentry_id_prefix = "Step "\n', "entries that start with `Round `"),
        (CODE + "comment_only = false\n", CODE, "scanned outside comments"),
        ('[[series]]\nprefix = "REQ"\npaths = ["SPEC.md"]\n', "", "`REQ` ids"),
        ('[decisions]\npaths = ["adr"]\n', "", "`ADR` numbers"),
        ("", '[[sites]]\npages = "docs"\n', "links to missing pages"),
    ],
)
def test_a_setting_takes_a_guard_away(docs, was, now, lost):
    docs.commit({TOML: CONFIG + was, "src/a.py": "", "LOG.md": "# Log\n"})
    report = docs.write({TOML: CONFIG + now}).check().passes()
    assert report.all and all(lost in finding["message"] for finding in report.all)


def test_a_setting_that_guarded_no_file_may_go(docs):
    docs.commit({TOML: CONFIG + '[ledger]\nreleases = ["*/NEWS.md"]\n'})
    docs.write({TOML: CONFIG}).check().is_clean()


class TestSiteSettings:
    def test_broken(self, repo):
        repo.commit(MKDOCS).write({"mkdocs.yml": "site_name: [\n"})
        repo.check().passes().warns("policy-weakened mkdocs.yml")

    def test_a_setting_that_lets_a_new_dead_link_pass(self, repo):
        repo.commit(MKDOCS).append("mkdocs.yml", "plugins: [gen-files]\n")
        repo.append("docs/index.md", "\n[The reed](reed.md)\n")
        report = repo.check().passes()
        hidden = "policy-weakened docs/index.md:3"
        report.warns("policy-weakened mkdocs.yml", hidden, "broken-link docs/index.md:3")
        assert "the new settings hide this broken-link" in report.text

    def test_a_setting_that_finds_the_link(self, repo):
        repo.commit({TOML: "", "docs/index.md": "# Loom\n", "docs/reed.md": "# Reed\n"})
        repo.write(MKDOCS).append("docs/index.md", "\n[The reed](reed/)\n").check().is_clean()


class TestWaivers:
    WAIVER = "<!-- mnemo: ignore orphan-ref -->\n"

    def test_a_new_one_is_shown_once_with_its_fault(self, docs):
        docs.append("docs/guide.md", f"\n{self.WAIVER}See §8.\n")
        report = docs.check().passes().warns("policy-weakened docs/guide.md:8")
        assert "a waiver hides this orphan-ref" in report.only["message"]
        docs.commit().edit("docs/guide.md", "See", "Read").check().is_clean()

    def test_a_new_fault_under_an_old_one(self, docs):
        docs.edit("docs/guide.md", "Finish", f"{self.WAIVER}Finish").check().is_clean()
        docs.commit().write({"SPEC.md": WITHOUT_3}).check().warns("policy-weakened docs/guide.md")

    def test_one_over_an_old_fault(self, docs):
        docs.commit({"SPEC.md": WITHOUT_3}).edit("docs/guide.md", "Finish", f"{self.WAIVER}Finish")
        docs.check().warns("policy-weakened docs/guide.md")

    def test_it_moves_with_its_file(self, docs):
        docs.append("docs/guide.md", f"\n{self.WAIVER}See §8.\n").commit()
        docs.move("docs/guide.md", "docs/how.md").check().is_clean()

    def test_one_over_a_duplicate(self, docs):
        docs.append("SPEC.md", "\n<!-- mnemo: ignore duplicate-id -->\n## 1. Warp again\n")
        docs.check().passes().warns("policy-weakened SPEC.md")

    def test_one_that_newly_checked_files_had(self, docs):
        docs.commit({"src/a.py": "# mnemo: ignore citation-missing\n# See §8.\n"})
        docs.append(TOML, CODE).check().is_clean()

    def test_a_mention_goes_stale_under_one(self, repo):
        doc = "<!-- mnemo: ignore stale-path -->\nEdit `src/reed.py`.\n"
        repo.commit({TOML: "[mentions]\n", "a.md": doc, "src/reed.py": "DENTS = 12\n"})
        repo.move("src/reed.py", "src/beater.py").check().passes().warns("policy-weakened a.md:2")
        repo.ok("fix", "--apply")
        assert repo.read("a.md") == doc


class TestNoLongerRead:
    LINE = "Finish as §3 says.\n"

    @pytest.mark.parametrize(
        "hidden",
        [f"    {LINE}", f"```\n{LINE}```\n", f"<!--\n{LINE}-->\n", "Finish as `§3` says.\n"],
    )
    def test_a_reference_is_hidden_as_its_target_goes(self, docs, hidden):
        docs.edit("docs/guide.md", self.LINE, hidden).check().is_clean()
        docs.write({"SPEC.md": WITHOUT_3}).check().passes().warns("policy-weakened docs/guide.md")

    def test_a_reference_that_is_removed_with_its_target(self, docs):
        docs.edit("docs/guide.md", self.LINE, "Wash it.\n").write({"SPEC.md": WITHOUT_3})
        docs.check().is_clean()

    def test_a_doc_turns_binary(self, docs):
        docs.write({"docs/guide.md": b"\0\1\2\3\4\5" + GUIDE.encode()})
        docs.check().passes().warns("policy-weakened docs/guide.md")


class TestManifests:
    BOTH = '{"scripts": {"wind": "a", "beam": "b"}}'

    def test_it_stops_parsing(self, repo):
        repo.commit(INSTRUCTED | {"package.json": self.BOTH})
        repo.append("package.json", ",").check().passes().warns("unreadable package.json")

    def test_a_script_is_lost_in_its_repair(self, repo):
        repo.commit(INSTRUCTED | {"package.json": self.BOTH + ","})
        repo.write({"package.json": self.BOTH}).check().is_clean()
        repo.write({"package.json": '{"scripts": {"beam": "b"}}'})
        repo.check().rejects("stale-command AGENTS.md")

    def test_a_template_never_parsed(self, repo):
        repo.commit(INSTRUCTED).write({"seed/package.json": "{% if a %}{}"}).check().is_clean()
        repo.commit().append("seed/package.json", "{% endif %}").check().is_clean()


class TestWrittenAnotherWay:
    @pytest.mark.parametrize(
        ("words", "warnings"),
        [("section 3", 1), ("section 3 of the guild's book", 0), ("formerly 3", 0), ("§2", 0)],
    )
    def test_a_sign_as_its_section_goes(self, docs, words, warnings):
        docs.write({"SPEC.md": WITHOUT_3}).edit("docs/guide.md", "§3", words)
        docs.check().passes().warns(*["policy-weakened docs/guide.md:5"] * warnings)

    @pytest.mark.parametrize(
        ("address", "warnings"),
        [
            ("../../reed.md", 1),
            ("https://github.com/mill/loom/blob/main/docs/reed.md", 1),
            ("https://github.com/mill/loom/blob/v1.0/docs/reed.md", 0),
            ("https://github.com/mill/manual/blob/main/docs/reed.md", 0),
            ("https://example.com/reed.md", 0),
        ],
    )
    def test_a_link_as_its_file_goes(self, docs, address, warnings):
        docs.commit(LINKED).git("remote", "add", "origin", "https://github.com/mill/loom.git")
        docs.write({"docs/reed.md": None}).edit("docs/a.md", "reed.md", address)
        docs.check().passes().warns(*["policy-weakened docs/a.md:3"] * warnings)

    @pytest.mark.parametrize(
        ("words", "warnings"),
        [("`ADR-0001`", 1), ("adr/0001-linen.md", 1), ("adr/0001-linen.md#decision", 0)],
    )
    def test_a_comment_s_citation(self, adrs, words, warnings):
        adrs.edit("src/yarn.py", "ADR-0001", words)
        adrs.check().passes().warns(*["policy-weakened src/yarn.py:1"] * warnings)

    def test_a_line_goes_to_an_unchecked_doc(self, docs):
        line = "Finish as §3 says.\n"
        docs.commit({"docs/guide.md": f"{GUIDE}\nWind the warp.\n".replace(line, f"Now {line}")})
        docs.edit("docs/guide.md", f"Now {line}", "").write({"SPEC.md": WITHOUT_3})
        docs.write({"attic/care.md": f"Now {line}"}).check().warns("policy-weakened attic/care.md")


def test_a_short_file_is_edited_as_it_moves(adrs):
    text = adrs.read("src/yarn.py").replace("0001", "0009").replace("Two plies", "Two-ply")
    adrs.write({"src/yarn.py": None, "src/__init__.py": "", "attic/yarn.py.off": text})
    adrs.check().passes().warns("policy-weakened attic/yarn.py.off")
    adrs.write({"attic/yarn.py.off": "PLY = 4\n"}).check().is_clean()


def test_a_file_is_excluded_as_it_arrives(docs):
    docs.write({"docs/dye.md": "See §8.\n", TOML: CONFIG + 'exclude = ["docs/dye.md"]\n'})
    docs.check().passes().warns("policy-weakened docs/dye.md")
    docs.write({"docs/dye.md": "Nothing to check.\n"}).check().is_clean()


def test_a_deleted_doc_s_line_lives_on_in_an_excluded_one(docs):
    docs.commit({TOML: CONFIG + 'exclude = ["drafts"]\n'})
    book = "# Handbook\n\nClear the bench and oil the treadles.\n\nFinish as §3 says.\n"
    docs.write({"docs/guide.md": None, "drafts/book.md": book}).check().is_clean()
    docs.write({"SPEC.md": WITHOUT_3}).check().passes().warns("policy-weakened drafts/book.md:5")


def test_a_role_is_made_a_literal_as_its_label_goes(repo):
    files = {
        "docs/conf.py": "project = 'loom'\n",
        "docs/index.rst": "Use\n===\n\nFirst read :ref:`mordants`.\n",
    }
    repo.commit(files | {TOML: "", "docs/dye.rst": ".. _mordants:\n\nMordants\n========\n"})
    repo.write({"docs/dye.rst": None}).edit("docs/index.rst", ":ref:`mordants`", "``mordants``")
    repo.check().passes().warns("policy-weakened docs/index.rst:4")
