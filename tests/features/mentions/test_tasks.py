"""The tasks, extras and features of each kind of manifest."""

import pytest

from harness import TOML

ON = {TOML: "[mentions]\n"}
PROJECT = '[project]\nname = "kiln"\n'
# A manifest, its text, a command, and whether the tool runs only what is defined.
RUNNERS = [
    ("package.json", '{"scripts": {"NAME": "a"}}', "npm run NAME", True),
    ("package.json", '{"scripts": {"NAME": "a"}}', "bun run NAME", False),
    ("Makefile", "NAME: all\n", "make NAME", True),
    ("justfile", "NAME:\n    a\n", "just NAME", True),
    ("Taskfile.yml", "tasks:\n  NAME:\n    cmds: [a]\n", "task NAME", True),
    ("mise.toml", '[tasks.NAME]\nrun = "a"\n', "mise run NAME", True),
    ("pyproject.toml", '[tool.pdm.scripts]\nNAME = "a"\n', "pdm run NAME", False),
    ("pyproject.toml", '[tool.poe.tasks]\nNAME = "a"\n', "uv run poe NAME", True),
    ("pyproject.toml", '[tool.hatch.envs.default.scripts]\nNAME = "a"\n', "hatch run NAME", False),
    ("tox.ini", "[testenv:{docs,NAME}]\ncommands = a\n", "tox -e py311,NAME", True),
    ("pyproject.toml", '[tool.tox.env.NAME]\ncommands = [["a"]]\n', "tox run -e NAME", True),
    ("noxfile.py", '@nox.session(name="NAME")\ndef a(s):\n    pass\n', "nox -s NAME", True),
    (".cargo/config.toml", '[alias]\nNAME = "run"\n', "cargo NAME", False),
    ("Cargo.toml", '[package]\nname = "kiln"\n[features]\nNAME = []\n', "cargo test -F NAME", True),
    ("Cargo.toml", '[package]\nname = "kiln"\n[features]\nNAME = []\n', "cargo add kiln --features=NAME", True),
    ("pyproject.toml", PROJECT + '[project.optional-dependencies]\nNAME = ["a"]\n', "pip install 'Kiln[NAME]'", True),
    ("pyproject.toml", PROJECT + '[project.optional-dependencies]\nNAME = ["a"]\n', "uv sync --extra NAME", True),
]  # fmt: skip


@pytest.mark.parametrize(("manifest", "text", "command", "is_closed"), RUNNERS)
class TestEachRunner:
    @pytest.fixture
    def kiln(self, repo, manifest, text, command, is_closed):
        doc = f"Run `{command.replace('NAME', 'wood-fire')}`.\n"
        return repo.commit(ON | {manifest: text.replace("NAME", "wood-fire"), "README.md": doc})

    def test_a_rename_is_rejected_and_repaired(self, kiln, manifest, command):
        kiln.edit(manifest, "wood-fire", "wood-salt").check().rejects("stale-command README.md:1")
        kiln.ok("fix", "--apply")
        assert kiln.read("README.md") == f"Run `{command.replace('NAME', 'wood-salt')}`.\n"

    def test_an_invented_name(self, kiln, command, is_closed):
        report = kiln.append(
            "README.md", f"\nOr `{command.replace('NAME', 'wood-fir')}`.\n"
        ).check()
        hints = [each["hint"] for each in report.passes().all]
        assert hints == (["did you mean `wood-fire`?"] if is_closed else [])


def test_a_task_of_mise_that_is_a_file(repo):
    repo.commit(ON | {"mise-tasks/docs/build": "#!/bin/sh\n", "a.md": "`mise run docs:build`\n"})
    repo.write({"mise-tasks/docs/build": None}).check().rejects("stale-command a.md")


def test_a_script_that_shadowed_a_dependency_still_runs(repo):
    needs = PROJECT + 'dependencies = ["ruff>=1"]\n'
    repo.commit(ON | {"pyproject.toml": needs + '[tool.pdm.scripts]\nruff = "ruff check"\n'})
    repo.commit({"a.md": "`pdm run ruff`\n"}).write({"pyproject.toml": needs}).check().is_clean()


def test_repairing_a_broken_manifest_loses_no_script(repo):
    repo.commit(ON | {"pyproject.toml": "python = [\n", "a.md": "Run `python fire.py`.\n"})
    repo.write({"pyproject.toml": PROJECT}).check().is_clean()


def test_the_manual_of_a_runner_shows_its_readers_tasks(repo):
    files = {"go.mod": "module forge.example/mill/task\n", "main.go": "package main\n"}
    repo.commit(ON | files | {"Taskfile.yml": "tasks:\n  wind: a\n", "docs/a.md": "`task wind`\n"})
    repo.write({"Taskfile.yml": "tasks: {}\n"}).check().is_clean()


@pytest.mark.parametrize(
    ("makefile", "path", "text"),
    [
        ("include more.inc\nwind:\n", "README.md", "`make weave`"),
        ("$(PARTS):\n\ta\n", "README.md", "`make weave`"),
        ("wind:\n", "README.md", "`make out/weave.o`"),
        ("wind:\n", "README.md", "`cd ../other && make weave`"),
        ("wind:\n", "docs/tutorial.md", "In your project, run `make weave`."),
        ("wind:\n", "README.md", "```make\nweave:\n\ta\n```\n\nThen run `make weave`."),
    ],
)
def test_a_target_that_may_be_right(repo, makefile, path, text):
    repo.commit(ON | {"Makefile": makefile}).write({path: text + "\n"}).check().is_clean()


def test_a_guide_that_runs_this_project_s_own_target_is_about_it(repo):
    repo.commit(ON | {"Makefile": "wind:\n"}).write({"docs/a.md": "`make wind`, `make weave`\n"})
    repo.check().warns("unknown-name docs/a.md")


def test_an_excluded_manifest_still_defines(repo):
    config = '[workspace]\nexclude = ["web/"]\n[mentions]\n'
    repo.commit({TOML: config, "Makefile": "wind:\n", "web/Makefile": "weave:\n"})
    repo.write({"README.md": "`make weave`\n"}).check().is_clean()


@pytest.mark.parametrize(
    "now",
    [
        {"Makefile": "build-%:\n\ta\n"},
        {"Makefile": "$(addprefix build-,$(PARTS)):\n\ta\n"},
        {"Makefile": "include mk/*.mk\n", "mk/docs.mk": "build-docs:\n\ta\n"},
    ],
)
def test_a_target_that_is_now_made_otherwise(repo, now):
    repo.commit(ON | {"Makefile": "build-docs:\n\ta\n", "a.md": "`make build-docs`\n"})
    repo.write(now).check().is_clean()


def test_a_task_that_moves_to_an_included_file(repo):
    includes = "includes:\n  docs: docs.yml\n"
    repo.commit(
        ON | {"Taskfile.yml": includes + "tasks:\n  docs:build: a\n", "a.md": "`task docs:build`"}
    )
    repo.write({"Taskfile.yml": includes, "docs.yml": "tasks:\n  build: a\n"}).check().is_clean()


def test_an_extra_is_the_same_in_either_spelling(repo):
    manifest = PROJECT + '[project.optional-dependencies]\ngas_burner = ["a"]\n'
    repo.commit(ON | {"pyproject.toml": manifest, "a.md": "`pip install kiln[gas_burner]`\n"})
    repo.edit("pyproject.toml", "gas_burner", "gas-burner").check().is_clean()


def test_an_empty_feature_shows_no_rename(repo):
    manifest = '[package]\nname = "kiln"\n[features]\nplots = []\n'
    repo.commit(ON | {"Cargo.toml": manifest, "a.md": "`cargo build --features plots`\n"})
    assert "left: a.md:1" in repo.edit("Cargo.toml", "plots", "overheat").ok("fix").err


def test_a_target_of_another_project_s_clone(repo):
    repo.commit(ON | {"Makefile": "wind:\n\ta\n", "a.md": "```sh\ncd loom\nmake wind\n```\n"})
    repo.edit("Makefile", "wind", "spin").check().is_clean()


def test_a_recipe_of_a_module_of_just(repo):
    repo.commit(ON | {"justfile": "mod docs\nfire:\n    a\n", "README.md": "`just fire`\n"})
    repo.append("README.md", "`just docs::build`\n").check().is_clean()


def test_a_script_that_shadowed_a_program_of_the_workspace_still_runs(repo):
    cli = {"cli/package.json": '{"name": "@mill/cli", "bin": {"kiln": "a.js"}}'}
    repo.commit(
        ON | cli | {"package.json": '{"scripts": {"kiln": "a"}}', "a.md": "`yarn kiln a`\n"}
    )
    repo.write({"package.json": "{}"}).check().is_clean()


def test_a_program_that_is_ported_to_another_language(repo):
    python = PROJECT + '[project.scripts]\nkiln = "kiln:main"\n'
    repo.commit(ON | {"pyproject.toml": python, "a.md": "`kiln fire`\n"})
    rust = {"Cargo.toml": '[package]\nname = "kiln"\n', "src/main.rs": "fn main() {}\n"}
    repo.write(rust | {"pyproject.toml": None}).check().is_clean()
