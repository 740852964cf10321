"""Docs, agent instructions and comments that name code."""

import json

import pytest

from harness import TOML

BEAT = "def beat_weft(picks):\n    for pick in picks:\n        press(pick, force=12)\n    return len(picks)\n"
FILES = {
    TOML: "[mentions]\n",
    "src/loom/reed.py": BEAT,
    "src/loom/warp.py": "ENDS = 480\n",
    "src/dye.py": "VAT = 1\n",
}
MOVE = ("src/loom/reed.py", "src/frame/comb.py")


@pytest.fixture
def mill(repo):
    return repo.write(FILES)


NAMING = {
    "code span": ("AGENTS.md", "Edit `{}` first."),
    "prose": ("docs/a.md", "The reed is in {}."),
    "after history": (
        "docs/a.rst",
        "Loom\n====\n\nHistory\n-------\n\nToday\n-----\n\nEdit ``{}``.",
    ),
    "bold": ("docs/a.md", "- **{}**: the reed"),
    "shell block": ("README.md", "```sh\n$ python ./{} --fast\n```"),
    "test id": ("README.md", "Run `pytest {}::beat_weft`."),
    "comment": ("lib/a.ts", "// Mirrors {}\nlet a = 1"),
    "docstring": ("lib/a.py", '"""See {}"""'),
    "yaml comment": ("ci.yml", "# Runs {}\na: 1"),
    "import": ("CLAUDE.md", "@{}"),
    "cursor rule": (".cursor/rules/a.mdc", "Follow `{}`."),
    "llms.txt": ("llms.txt", "- [Reed]({})"),
    "rst": ("docs/a.rst", "See ``{}``."),
    "url": ("docs/a.md", "[It](https://github.com/mill/loom/blob/main/{})"),
}


@pytest.mark.slow
@pytest.mark.parametrize("command", ["fix", "mv"])
@pytest.mark.parametrize("form", NAMING)
def test_a_moved_path_is_rejected_and_repaired(mill, form, command):
    path, text = NAMING[form]
    mill.git("remote", "add", "origin", "git@github.com:mill/loom.git")
    mill.commit({path: text.format(MOVE[0]) + "\n"}).audit().is_clean()
    if command == "mv":
        mill.ok("mv", *MOVE)
    else:
        report = mill.move(*MOVE).check().rejects(f"stale-path {path}")
        assert mill.report("check", "--no-cache").all == report.all
        mill.ok("fix", "--apply")
    assert mill.read(path) == text.format(MOVE[1]) + "\n"
    mill.check().is_clean()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/adr/0001-a.md", "It is in `{}`."),
        ("CHANGELOG.md", "- Add `{}`"),
        ("docs/upgrading.md", "Edit `{}`."),
        ("docs/2026-05-01-idea.md", "Edit `{}`."),
        ("docs/reed.md", "Status: Done\n\nEdit `{}`."),
        ("docs/a.md", "It was moved out of `{}`."),
        ("docs/a.md", "- ~~Edit `{}`~~"),
        ("docs/a.md", "# A\n\n## History\n\nEdit `{}`."),
        ("docs/a.rst", "Loom\n====\n\nHistory\n-------\n\nEdit ``{}``."),
        ("docs/a.md", "```python\nopen('{}')\n```"),
        ("docs/a.md", "See https://github.com/other/loom/blob/main/{}"),
        ("docs/a.md", "See [`{}`](https://example.com/theirs)."),
        ("docs/a.md", "Edit `~/{}` or `other/{}`."),
        ("ideas/a.md", "Edit `{}`."),
        ("lib/a.py", "NAME = 'see {} there'"),
    ],
)
def test_what_stays_quiet_is_not_rewritten(mill, path, text):
    text = text.replace("{}", MOVE[0]) + "\n"
    mill.commit({TOML: '[mentions]\nhistory = ["ideas/"]\n', path: text}).move(
        *MOVE
    ).check().is_clean()
    mill.ok("fix", "--apply")
    assert mill.read(path) == text


class TestPaths:
    def test_without_the_table_nothing_is_said(self, mill):
        mill.commit({TOML: "", "AGENTS.md": "`src/dye.py`\n"}).write(
            {"src/dye.py": None}
        ).check().is_clean()

    def test_one_finding_lists_all_the_mentions_of_a_folder(self, mill):
        mill.commit(
            {
                "AGENTS.md": "`src/loom/reed.py`\n`src/loom/*.py`\n",
                "a.md": "`src/loom/warp.py` and `loom/reed.py`\n",
            }
        )
        finding = mill.move("src/loom", "src/frame").check().rejects("stale-path AGENTS.md:1").only
        assert "`src/loom` moved to `src/frame`" in finding["message"]
        assert len(finding["related"]) == 3
        mill.ok("fix", "--apply")
        assert (
            mill.read("a.md") + mill.read("AGENTS.md")
            == "`src/frame/warp.py` and `frame/reed.py`\n`src/frame/reed.py`\n`src/frame/*.py`\n"
        )

    def test_correcting_one_path_of_a_line_leaves_the_other_stale(self, mill):
        mill.commit({"a.md": "See `src/loom/reed.py` and `src/loom/warp.py`.\n"}).move(
            "src/loom", "src/frame"
        )
        mill.edit("a.md", "loom/reed", "frame/reed").check().rejects("stale-path a.md")

    def test_a_path_counts_from_its_package(self, mill):
        mill.commit(
            {
                "web/package.json": "{}",
                "web/app/[id]/page.tsx": "a\n",
                "web/docs/a.md": "`app/[id]/page.tsx`\n",
            }
        )
        mill.move("web/docs/a.md", "a.md").check().rejects("stale-path a.md")
        mill.ok("fix", "--apply")
        assert mill.read("a.md") == "`web/app/[id]/page.tsx`\n"

    def test_a_bare_name_only_warns(self, mill):
        mill.commit({"a.md": "See `reed.py`.\n"}).move(MOVE[0], "src/reed.py").check().is_clean()
        mill.commit().move("src/reed.py", "src/comb.py").check().passes().warns("stale-path a.md")

    @pytest.mark.parametrize(
        "sign", [{".gitignore": "*.db\n"}, {"src/dye.py": 'OUT = "var/mill.db"\n'}]
    )
    def test_a_file_that_is_made_at_run_time(self, mill, sign):
        mill.commit({"a.md": "See `var/mill.db`.\n", "var/mill.db": "x"}).write(
            {"var/mill.db": None}
        )
        mill.check().rejects("stale-path")
        mill.write(sign).check().is_clean()

    def test_a_symlink(self, mill):
        (mill.write({"AGENTS.md": "Be brief.\n"}).root / "CLAUDE.md").symlink_to("AGENTS.md")
        mill.commit().write({"AGENTS.md": None}).check().rejects("stale-path CLAUDE.md")

    def test_a_link_is_reported_once(self, mill):
        mill.commit({"a.md": "[`src/dye.py`](src/dye.py)\n"}).write(
            {"src/dye.py": None}
        ).check().rejects("broken-link")

    def test_the_audit_finds_what_went_stale_earlier(self, mill, tmp_path):
        mill.commit({"a.md": "`src/loom/reed.py` and `src/loom/never.py`\n"}).move(*MOVE).commit()
        assert "moved to `src/frame/comb.py`" in mill.audit().passes().only["message"]
        mill.check().is_clean()
        assert "shallow" in mill.clone(tmp_path / "shallow", "--depth=1").audit().notices[0]

    def test_turning_it_off_is_reported(self, mill):
        mill.commit({"a.md": "A\n"}).write({TOML: ""}).check().warns("policy-weakened")

    def test_an_agent_is_warned_of_a_new_path_that_is_not_there(self, mill):
        text = "Edit `src/loom/reeds.py`.\n\nCreate `src/loom/heddle.py`.\n\nSee `web/a.py`.\n"
        finding = (
            mill.commit()
            .write({"AGENTS.md": text, "a.md": text})
            .check()
            .warns("unknown-path AGENTS.md:1")
            .only
        )
        assert "reed.py" in finding["hint"]


def scripts(**named):
    return json.dumps({"scripts": named})


class TestCommands:
    @pytest.mark.parametrize(
        ("manifest", "text", "command"),
        [
            ("package.json", scripts(NAME="node a.js"), "npm run NAME -- --fast"),
            ("package.json", scripts(NAME="node a.js"), "CI=1 pnpm NAME"),
            ("web/package.json", scripts(NAME="node a.js"), "pnpm --filter web run NAME"),
            ("web/package.json", scripts(NAME="node a.js"), "cd web && yarn NAME"),
            ("Makefile", ".PHONY: all\nNAME: all\n\tpython a.py\n", "make -j4 all NAME"),
            ("justfile", "NAME fast='1':\n    python a.py\n", "just NAME"),
            ("pyproject.toml", '[project.scripts]\nNAME = "a:main"\n', "uv run NAME"),
        ],
    )
    def test_a_renamed_script(self, mill, manifest, text, command):
        doc = f"Run `{command}`, or:\n\n```\n{command}\n```\n"
        mill.commit(
            {manifest: text.replace("NAME", "wind-warp"), "a.md": doc.replace("NAME", "wind-warp")}
        )
        report = mill.edit(manifest, "wind-warp", "beam").check().rejects("stale-command a.md:1")
        assert len(report.only["related"]) == 1
        mill.ok("fix", "--apply")
        assert mill.read("a.md") == doc.replace("NAME", "beam")

    def test_another_script_is_not_guessed(self, mill):
        mill.commit({"package.json": scripts(wind="a"), "a.md": "`npm run wind`\n"})
        assert "left: a.md:1" in mill.write({"package.json": scripts(beam="b")}).ok("fix").err

    @pytest.mark.parametrize(
        ("now", "command"),
        [
            ('{"devDependencies": {"vite": "1"}}', "pnpm vite"),
            ("{}", "pnpm install"),
        ],
    )
    def test_what_still_runs(self, mill, now, command):
        mill.commit({"package.json": scripts(vite="a", install="b"), "a.md": f"`{command}`\n"})
        mill.write({"package.json": now}).check().is_clean()


class TestSymbols:
    @pytest.mark.parametrize(
        ("path", "text"),
        [
            ("a.md", "Call `reed.beat_weft()`."),
            ("a.md", "::: loom.reed.beat_weft"),
            ("a.rst", "See :func:`~reed.beat_weft`."),
            ("src/dye.py", "# After `beat_weft`."),
        ],
    )
    def test_a_renamed_function(self, mill, path, text):
        mill.commit({path: text + "\n"}).edit(
            MOVE[0], "beat_weft", "press_weft"
        ).check().passes().warns(f"stale-symbol {path}")
        mill.ok("fix", "--apply")
        assert mill.read(path) == text.replace("beat_weft", "press_weft") + "\n"

    def test_one_that_moved_is_stale_only_beside_its_old_file(self, mill):
        mill.commit(
            {"a.md": "Call `beat_weft`.\n", "b.md": "Call `beat_weft` in `src/loom/reed.py`.\n"}
        )
        mill.write({MOVE[0]: "DENTS = 10\n"}).append("src/dye.py", BEAT).check().warns(
            "stale-symbol b.md"
        )

    def test_a_rewritten_function_is_not_guessed(self, mill):
        mill.commit({"a.md": "Call `beat_weft`.\n"}).write(
            {MOVE[0]: "def press_weft():\n    pass\n"}
        )
        assert mill.check().warns("stale-symbol") and mill.ok("fix").out == ""

    def test_a_module_follows_its_file(self, mill):
        mill.commit({"a.md": "::: loom.reed\n\nUse `loom.reed.beat_weft`.\n"}).ok("mv", *MOVE)
        assert mill.read("a.md") == "::: frame.comb\n\nUse `frame.comb.beat_weft`.\n"


class TestLines:
    @pytest.mark.parametrize(
        "form", ["`src/loom/reed.py:{}-{}`", "reed.py:{}-{}", "[a](src/loom/reed.py#L{}-L{})"]
    )
    def test_shifted_lines_are_renumbered_once(self, mill, form):
        mill.commit({"a.md": form.format(2, 3) + "\n"}).write({MOVE[0]: "import os\n\n" + BEAT})
        mill.check().passes().warns("stale-line a.md")
        for _ in range(2):
            mill.ok("fix", "--apply")
            assert mill.read("a.md") == form.format(4, 5) + "\n"

    def test_a_move_and_a_shift_at_once(self, mill):
        mill.commit({"a.md": "See `src/loom/reed.py:3`.\n"}).write(
            {MOVE[0]: None, MOVE[1]: "import os\n" + BEAT}
        )
        mill.ok("fix", "--apply")
        assert mill.read("a.md") == "See `src/frame/comb.py:4`.\n"

    def test_a_number_that_had_drifted_is_not_blamed_again(self, mill):
        mill.commit({"a.md": "`src/loom/reed.py:3`\n"}).commit({MOVE[0]: "import os\n" + BEAT})
        mill.write({MOVE[0]: "import os\nimport re\n" + BEAT}).check().is_clean()

    def test_a_line_that_is_gone(self, mill):
        mill.commit({"a.md": "`src/loom/reed.py:3`\n"}).edit(
            MOVE[0], "force=12", "force=14"
        ).check().is_clean()
        assert (
            "changed"
            in mill.edit(MOVE[0], "press(pick, force=14)", "yield 1")
            .check()
            .warns("stale-line")
            .only["message"]
        )


class TestSnippets:
    DOC = "1. From `src/loom/reed.py`:\n\n   ```python\n   for pick in picks:\n       press(pick, force=12)\n   return len(picks)\n   ```\n"

    def test_a_copy_is_brought_up_to_date(self, mill):
        mill.commit({"a.md": self.DOC}).edit(
            MOVE[0], "force=12)", "force=9)\n        rest()"
        ).check().warns("stale-snippet a.md:3")
        mill.ok("fix", "--apply")
        assert mill.read("a.md") == self.DOC.replace("force=12)", "force=9)\n       rest()")
        mill.check().is_clean()

    @pytest.mark.parametrize(
        ("old", "new"), [("`src/loom/reed.py`", "the reed"), ("force=12", "force=N")]
    )
    def test_only_an_exact_copy_of_a_named_file(self, mill, old, new):
        mill.commit({"a.md": self.DOC.replace(old, new)}).edit(
            MOVE[0], "force=12", "force=9"
        ).check().is_clean()


@pytest.mark.parametrize(
    ("name", "lines"), [("src/loom/reed.py", [1]), ("src/loom", [1, 2]), ("beat_weft", [3])]
)
def test_query_says_who_names_it(mill, name, lines):
    mill.commit({"a.md": "`src/loom/reed.py`\n`src/loom/warp.py`\n`beat_weft()`\n"})
    assert [
        each["line"] for each in json.loads(mill.ok("query", name, "--json").out)["mentions"]
    ] == lines
    assert f"a.md:{lines[0]}" in mill.ok("query", name).out


def test_init_update_appends_and_keeps_comments(mill):
    mine = '# Ours.\r\n[workspace]\r\nexclude = ["x"]  # Why.\r\n'
    mill.commit({TOML: mine}).ok("init", "--update")
    assert mill.read(TOML).startswith(mine) and "\r\n[mentions]\r\n" in mill.read(TOML)
    mill.check().is_clean()
    updated = mill.read(TOML)
    assert "covers all" in mill.ok("init", "--update").out and mill.read(TOML) == updated


def test_of_two_namesakes_a_doc_means_the_one_that_it_spells_out(repo):
    agents = "Loops are in `src/kiln/run_loop/main.py`.\n\nAdd helpers to `run_loop/`.\n"
    files = {"src/kiln/run_loop/main.py": "CONE = 6\n", "docs/run_loop/main.md": "# Main\n"}
    repo.commit({TOML: "[mentions]\n", "AGENTS.md": agents} | files)
    repo.ok("mv", "src/kiln/run_loop", "src/kiln/firing_loop")
    assert repo.read("AGENTS.md") == agents.replace("run_loop", "firing_loop")


def test_the_modules_of_a_moved_package_are_one_finding(repo):
    files = {f"kiln/fuel/{name}.py": f"{name} = 1\n" for name in ("gas", "wood")}
    repo.commit(
        {TOML: "[mentions]\n", "api.md": "::: kiln.fuel.gas\n\n::: kiln.fuel.wood\n"} | files
    )
    found = repo.move("kiln/fuel", "kiln/heat").check().warns("stale-symbol api.md:1").only
    assert "`kiln/fuel` moved to `kiln/heat`" in found["message"]
    assert [each["line"] for each in found["related"]] == [3]
