"""Lists that mirror something."""

import pytest

from harness import TOML

ON = {TOML: "[mentions]\n"}
NAMES = ["cone", "soak", "ramp", "vent"]
TEN = [*NAMES, "door", "flue", "fuel", "rack", "peep", "bung"]


def each(form, names=NAMES):
    return "".join(form.replace("NAME", name) for name in names)


def files(path, text):
    return lambda names: {path.replace("NAME", name): text + name for name in names}


def source(path, opening, line):
    return lambda names: {path: opening + each(line, names)}


PARSER = "import argparse\np = argparse.ArgumentParser()\ns = p.add_subparsers()\n"
PROJECT = {"pyproject.toml": '[project]\nname = "kiln"\n[project.scripts]\nkiln = "kiln:main"\n'}
# What makes the members, the doc, its opening and an entry.
MIRRORS = {
    "flags": (source("kiln.py", PARSER, 'p.add_argument("--NAME")\n'), "a.md", "| A | B |\n|---|---|\n", "| `-x`, `--NAME N` | Sets it |\n"),
    "subcommands": (source("kiln.py", PARSER, 's.add_parser("NAME")\n'), "a.md", "", "- `kiln NAME <pot>` - does it\n"),
    "pages": (files("docs/NAME.md", "# "), "docs/README.md", "", "- [The NAME](NAME.md)\n"),
    "decisions": (files("adr/NAME.md", "# "), "adr/README.md", "", "1. [A record](NAME.md)\n"),
    "skills": (files("skills/fix-NAME/SKILL.md", "# "), "README.md", "", "- **fix-NAME**: mends\n"),
    "modules": (files("src/NAME.py", "# "), "AGENTS.md", "", "- `src/NAME.py`: does it\n"),
}  # fmt: skip


@pytest.mark.parametrize("family", MIRRORS)
class TestEachFamily:
    def start(self, repo, family, members, listed):
        make, doc, opening, entry = MIRRORS[family]
        repo.commit(ON | PROJECT | make(members) | {doc: opening + each(entry, listed)})
        return make, doc, entry

    def test_a_new_member_must_be_listed(self, repo, family):
        make, doc, entry = self.start(repo, family, NAMES, NAMES)
        repo.write(make([*NAMES, "cool"])).check().passes().warns(f"stale-list {doc}")
        repo.append(doc, each(entry, ["cool"])).check().is_clean()

    def test_a_selection_is_left_alone(self, repo, family):
        make, _, _ = self.start(repo, family, TEN, TEN[:7])
        repo.audit().is_clean()
        repo.write(make([*TEN, "cool"])).check().is_clean()

    def test_an_audit_finds_the_one_that_is_missing(self, repo, family):
        _, doc, _ = self.start(repo, family, TEN, TEN[:9])
        assert "bung" in repo.audit().warns(f"stale-list {doc}").only["message"]


def test_variables(repo):
    names = [name.upper() for name in NAMES]
    make = source("kiln.py", "", 'env.get("KILN_NAME")\n')
    repo.commit(ON | PROJECT | make(names) | {"a.md": each("### `KILN_NAME`\n", names)})
    repo.write(make([*names, "COOL"])).check().warns("stale-list a.md")


def test_a_drawn_tree(repo):
    make = files("src/NAME.py", "# ")
    repo.commit(ON | make(NAMES) | {"a.md": "```\nsrc/\n" + each("├── NAME.py\n") + "```\n"})
    repo.write(make(["cool"])).check().warns("stale-list a.md:6")


@pytest.mark.parametrize(
    "new", [{"src/__init__.py": ""}, {"src/test_cone.py": ""}, {"src/cone.json": "{}"}]
)
def test_what_a_list_of_files_leaves_out(repo, new):
    repo.commit(ON | files("src/NAME.py", "# ")(NAMES) | {"a.md": each("- `src/NAME.py`\n")})
    repo.write(new).check().is_clean()


def test_a_hidden_flag_need_not_be_listed(repo):
    make = source("kiln.py", PARSER, 'p.add_argument("--NAME")\n')
    repo.commit(ON | make(NAMES) | {"a.md": each("- `--NAME`\n")})
    repo.append("kiln.py", 'p.add_argument("--cool", help=argparse.SUPPRESS)\n').check().is_clean()


def test_translations_share_a_finding(repo):
    make = files("skills/fix-NAME/SKILL.md", "# ")
    repo.commit(ON | make(NAMES) | dict.fromkeys(["en.md", "fr.md"], each("- `fix-NAME`\n")))
    repo.write(make(["cool"])).check().warns("stale-list en.md")


PAGES = {f"rfc/{name}.md": f"# {name}\n\n## Status\n\nDraft\n" for name in TEN[:6]}


class TestStatuses:
    def test_a_row_that_is_left_behind(self, repo):
        index = each("| [NAME](NAME.md) | A title | 🚧 Draft |\n", TEN[:6])
        repo.commit(ON | PAGES | {"rfc/README.md": index}).edit("rfc/soak.md", "Draft", "Accepted")
        repo.check().warns("stale-list rfc/README.md:2")
        repo.commit().audit().warns("stale-list rfc/README.md:2")

    def test_a_column_of_something_else(self, repo):
        repo.commit(ON | PAGES | {"rfc/README.md": each("| [NAME](NAME.md) | built |\n")})
        repo.edit("rfc/soak.md", "Draft", "Accepted").check().is_clean()


@pytest.mark.parametrize(("links", "expected"), [("[2]: /b\n[1]: /a\n", 1), ("", 0)])
def test_a_heading_without_the_link_that_the_others_have(repo, links, expected):
    log = "## [2]\n\nB.\n\n## [1]\n\nA.\n\n" + links.replace("/", "https://forge.example/")
    report = repo.commit(ON | {"a.md": log}).write({"a.md": "## [3]\n\nC.\n\n" + log}).check()
    assert report.listed("warn") == ["stale-list a.md:1"] * expected


@pytest.mark.parametrize(("defined", "expected"), [(TEN, 1), (TEN[:3], 0)])
def test_a_listed_function_that_does_not_exist(repo, defined, expected):
    repo.commit(ON | {"a.py": each("def set_NAME(): ...\n", defined)})
    repo.commit({"a.md": each("- `set_NAME(level)`\n", TEN)}).append("a.md", "- `set_cool()`\n")
    assert repo.check().listed("warn") == ["unknown-name a.md:11"] * expected


def test_a_program_s_help(repo):
    make = source("kiln.py", PARSER, 'p.add_argument("--NAME")\n')
    repo.commit(ON | make(NAMES) | {"a.md": "```\n" + each("  -x, --NAME N  Sets it\n") + "```\n"})
    repo.write(make([*NAMES, "cool"])).check().warns("stale-list a.md:5")


@pytest.mark.parametrize(("doc", "expected"), [("docs/a.md", 1), ("web/a.md", 0)])
def test_bare_names_list_pages_only_from_nearby(repo, doc, expected):
    make = files("docs/parts/NAME.md", "# ")
    repo.commit(ON | make(NAMES) | {doc: each("- `NAME`\n")}).write(make(["cool"]))
    assert len(repo.check().listed("warn")) == expected
