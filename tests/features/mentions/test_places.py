"""Paths outside prose, and the docs and lines in which a mention counts."""

import pytest

from harness import TOML

ON = {TOML: "[mentions]\n"}
FIRE = {
    "README.md": "# Kiln\n",
    "scripts/fire.js": "console.log('fire')\n",
    "scripts/cool.js": "console.log('cool')\n",
}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - run: node ./{}\n"),
        ("package.json", '{"scripts": {"fire": "node {} --hot"}}\n'),
        (".claude/settings.json", '{"command": "\\"$CLAUDE_PROJECT_DIR\\"/{}"}\n'),
        ("Makefile", "fire:\n\tnode {}\n"),
    ],
)
def test_a_path_that_a_tool_runs(repo, path, text):
    repo.commit(ON | FIRE | {path: text.replace("{}", "scripts/fire.js")})
    repo.move("scripts/fire.js", "tools/fire.js").check().passes().warns(f"stale-path {path}")
    repo.ok("fix", "--apply")
    assert repo.read(path) == text.replace("{}", "tools/fire.js")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".github/workflows/ci.yml", "working-directory: web\nrun: node scripts/fire.js\n"),
        ("api/package.json", '{"scripts": {"fire": "node scripts/fire.js"}}\n'),
        ("a.md", "Run `cd web && node scripts/fire.js`.\n"),
        ("a.md", "```sh\npushd web\nnode scripts/fire.js\n```\n"),
        ("a.md", "```sh\ncd ~/src/loom\nnode scripts/fire.js\n```\n"),
        ("a.md", "```\nmy-app/\n├── a.md\n└── scripts/\n    └── fire.js\n```\n"),
        ("a.md", "```sh\ncd web\nnode scripts/fire.js\n```\n"),
    ],
)
def test_a_path_from_another_folder(repo, path, text):
    repo.commit(ON | FIRE | {"web/scripts/fire.js": "other()\n", path: text})
    repo.move("scripts/fire.js", "tools/fire.js").check().is_clean()


@pytest.mark.parametrize("guard", ["[ -f scripts/fire.js ] &&", "rm -f a scripts/fire.js;"])
def test_a_path_that_a_tool_can_do_without(repo, guard):
    repo.commit(ON | FIRE | {"Makefile": f"fire:\n\t{guard} cat scripts/fire.js\n"})
    repo.write({"scripts/fire.js": None}).check().is_clean()


@pytest.mark.parametrize("line", ["cd kiln", "cd ~/src/kiln", "(cd loom && ls)", 'cd "$ROOT"'])
def test_a_path_after_entering_the_clone(repo, line):
    repo.commit(ON | FIRE | {"a.md": f"```sh\n{line}\nnode scripts/fire.js\n```\n"})
    repo.write({"scripts/fire.js": None}).check().rejects("stale-path a.md:3")


class TestDrawnTrees:
    TREE = "```\nkiln/\n├── scripts/   # Helpers\n│   ├── cool.js\n│   └── fire.js\n└── a.md\n```\n"

    def test_a_rename_is_followed(self, repo):
        repo.commit(ON | FIRE | {"a.md": self.TREE}).move("scripts/fire.js", "scripts/heat.js")
        repo.check().passes().warns("stale-path a.md:5")
        repo.ok("fix", "--apply")
        assert repo.read("a.md") == self.TREE.replace("fire.js", "heat.js")

    def test_a_renamed_folder_takes_its_entries_along(self, repo):
        repo.commit(ON | FIRE | {"a.md": self.TREE})
        assert "left:" not in repo.ok("mv", "scripts", "tools").err
        assert repo.read("a.md") == self.TREE.replace("scripts", "tools")

    def test_a_move_is_left_to_be_drawn(self, repo):
        repo.commit(ON | FIRE | {"a.md": self.TREE}).move("scripts/fire.js", "tools/fire.js")
        assert "left: a.md:5" in repo.ok("fix", "--apply").err
        assert repo.read("a.md") == self.TREE


class TestOwnAddresses:
    SITE = ON | {
        "mkdocs.yml": "site_name: Kiln\nsite_url: https://mill.example/kiln/\n",
        "docs/index.md": "# Kiln\n",
        "docs/ovens.md": "# Ovens\n\nPick one that fits the room.\n",
    }

    @pytest.mark.parametrize("form", ["kiln/{}/#size", "kiln/en/latest/{}/"])
    def test_a_moved_page(self, repo, form):
        link = f"See [ovens](https://mill.example/{form}).\n"
        repo.commit(self.SITE | {"README.md": link.format("ovens")})
        assert "README.md:1" in repo.ok("query", "docs/ovens.md").out
        repo.move("docs/ovens.md", "docs/gear/ovens.md").check().warns("stale-path README.md")
        repo.ok("fix", "--apply")
        assert repo.read("README.md") == link.format("gear/ovens")

    @pytest.mark.parametrize("url", ["other.example/kiln/ovens/", "mill.example/loom/ovens/"])
    def test_another_site(self, repo, url):
        repo.commit(self.SITE | {"README.md": f"https://{url}\n"})
        repo.write({"docs/ovens.md": None}).check().is_clean()

    def test_a_page_that_is_generated_from_now_on(self, repo):
        repo.commit(self.SITE | {"README.md": "https://mill.example/kiln/ovens/\n"})
        repo.write({"docs/ovens.md": None, ".gitignore": "ovens.md\n"}).check().is_clean()

    def test_a_new_url_of_a_missing_file(self, repo):
        repo.commit(ON | FIRE).git("remote", "add", "origin", "git@github.com:mill/kiln.git")
        urls = [
            f"https://github.com/mill/kiln/blob/main/{p}\n"
            for p in ("scripts/fire.js", "scripts", "no/such.js")
        ]
        repo.write({"a.md": "".join(urls)}).check().warns("unknown-path a.md:3")


class TestEditedLines:
    @pytest.fixture
    def kiln(self, repo):
        return repo.commit(ON | FIRE | {"a.md": "Run `scripts/fire.js` to start the kiln.\n"})

    def test_another_word_is_no_excuse(self, kiln):
        kiln.write({"scripts/fire.js": None}).edit("a.md", "start", "light")
        kiln.check().passes().warns("stale-path a.md")

    def test_nor_is_a_new_sentence(self, kiln):
        kiln.write(
            {"scripts/fire.js": None, "a.md": "Each morning begins with\n`scripts/fire.js`.\n"}
        )
        kiln.check().passes().warns("stale-path a.md:2")

    def test_nor_is_moving_the_line(self, kiln):
        kiln.write({"b.md": "# B\n\nAll of it.\n\n" + kiln.read("a.md"), "a.md": "# A\n"})
        kiln.write({"scripts/fire.js": None}).check().warns("stale-path b.md")

    @pytest.mark.parametrize(
        "line",
        [
            "Run `scripts/fire.js` to start the kiln, or `tools/fire.js`.",
            "The scheduler replaces `scripts/fire.js`.",
        ],
    )
    def test_a_line_that_tells_of_the_change(self, kiln, line):
        kiln.move("scripts/fire.js", "tools/fire.js").write(
            {"a.md": line + "\n"}
        ).check().is_clean()


NAMING = "Run `scripts/fire.js`.\n"
BIN = {"package.json": '{"name": "kiln", "bin": "cli.js"}'}
SITE = {"mkdocs.yml": "site_name: Kiln\nnav:\n  - query-plan.md\n"}


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({"a.md": "- Keeps historical curves\n- `scripts/fire.js`\n"}, "reject"),
        (SITE | {"docs/query-plan.md": NAMING}, "reject"),
        (SITE | {"docs/query-plan.md": "# A\n", "docs/launch-plan.md": NAMING}, None),
        ({"a.md": "Status: Implemented\n\n" + NAMING}, "warn"),
        ({"a.md": "- [x] A\n- [x] B\n- [x] C\n\n" + NAMING}, "info"),
        ({"README.md": "- [x] A\n- [x] B\n- [x] C\n\n" + NAMING}, "reject"),
        ({"docs/v1/a.md": NAMING, "docs/v2/a.md": "# A\n"}, None),
        ({"docs/v1/a.md": "# A\n", "docs/v2/a.md": NAMING}, "reject"),
        ({f"docs/{v}{n}.md": NAMING * bool(v) for n in "abc" for v in ("", "v2/")}, None),
        ({"docs/v2-notes/a.md": NAMING}, "info"),
        ({"specs/glaze/outline.md": NAMING, "specs/glaze/tasks.md": "# A\n"}, "info"),
        ({"docs/outline.md": NAMING, "docs/tasks.md": "# A\n"}, "reject"),
        ({"a.py": '# FIRE = "scripts/fire.js"\n'}, None),
        ({"docs/TEST_RESULTS.md": NAMING}, "info"),
        ({"tasks.md": NAMING}, "info"),
        ({"archive/old-task/CLAUDE.md": NAMING}, None),
        ({"skills/archive/SKILL.md": NAMING}, "reject"),
        ({"a.md": "Run `mv a.js scripts/fire.js`.\n"}, "warn"),
        ({"a.md": "Run `mv -f scripts/fire.js a.js`.\n"}, "reject"),
        (SITE | BIN | {"docs/query-plan.md": "Run `kiln scripts/fire.js`.\n"}, "warn"),
        (BIN | {"a.md": "Run `kiln scripts/fire.js`.\n"}, "reject"),
        ({"a.md": "1. Create `scripts/fire.js`\n"}, "warn"),
        ({"docs/deprecations.md": NAMING}, None),
        ({"specs/glaze.md": NAMING}, "warn"),
        ({"openspec/specs/glaze.md": NAMING}, "reject"),
        ({"docs/security-audit.md": NAMING}, "info"),
        ({TOML: '[mentions]\npaths = ["audit.md"]\n', "audit.md": NAMING}, "reject"),
        ({"a.md": "<!-- Generated by make. DO NOT EDIT. -->\n\n" + NAMING}, None),
        ({".gitattributes": "*.md linguist-generated\n", "a.md": NAMING}, None),
        ({".gitattributes": "*.md linguist-generated\na.md -linguist-generated\n", "a.md": NAMING}, "reject"),
        ({"a.md": "Name each script for its work, e.g. `fire.js`.\n"}, None),
    ],
)  # fmt: skip
def test_what_the_doc_is_decides_the_verdict(repo, files, severity):
    report = repo.commit(ON | FIRE | files).write({"scripts/fire.js": None}).check()
    assert [each["severity"] for each in report.all] == ([severity] if severity else [])


def test_a_file_s_name_in_plain_prose(repo):
    repo.commit(ON | {"tools/build-matrix.py": "A = 1\n", "a.md": "See build-matrix.py for it.\n"})
    repo.write({"tools/build-matrix.py": None}).check().warns("stale-path a.md")


def test_each_skill_has_its_own_steps(repo):
    skills = {"a/SKILL.md": "Read `steps/first-step.md`.\n", "b/SKILL.md": "# B\n"}
    repo.commit(ON | skills | {"b/steps/first-step.md": "# First\n"})
    repo.write({"b/steps/first-step.md": None}).check().is_clean()


def test_emptying_a_folder_of_source_rejects_only_if_it_cited_something(repo):
    config = '[code_refs]\npaths = ["src/"]\n'
    repo.commit({TOML: config, "a.md": "# A\n", "src/a.py": "A = 1\n"})
    assert "missing-input" in str(repo.move("src", "lib").check().passes().listed("info"))
    repo.move("lib", "src").commit({"src/a.py": "# See ../a.md#a\n"})
    repo.move("src", "lib").check().rejects("missing-input")


def test_a_dependency_s_url_is_not_this_repository_s(repo):
    go_mod = "module github.com/mill/kiln\n\nrequire (\n\tgithub.com/mill/loom v1.0.0\n)\n"
    repo.commit(ON | {"go.mod": go_mod})
    repo.write({"a.md": "https://github.com/mill/loom/blob/main/reed.go\n"}).check().is_clean()
