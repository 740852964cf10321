"""The word lists and special cases that keep mentions from raising false alarms."""

import pytest

from harness import TOML
from mnemo.core.model.refs import SYMBOL, Ref
from mnemo.features.mentions.files import is_common_name
from mnemo.features.mentions.layout import is_distant_sample
from mnemo.features.mentions.missing_paths import is_placeholder
from mnemo.features.mentions.symbols import is_distinctive

ON = {TOML: "[mentions]\n"}
BEAT = "def beat_weft():\n    return 1\n"


def test_names_that_any_project_may_have():
    common = """
        .env README.md LICENSE.txt AGENTS.md CLAUDE.md SKILL.md index.ts main.rs app.py config.yml
        settings.json setup.py install.sh requirements.txt package.json tsconfig.json
        pyproject.toml Cargo.toml docker-compose.yml types.ts utils.py test.sh __init__.py build
        vite.config.ts pnpm-lock.yaml
    """
    assert [name for name in common.split() if not is_common_name(name)] == []
    assert not any(map(is_common_name, ["reed.py", "application.py", "run_loop", "clock.rs"]))


def test_paths_that_the_reader_is_to_fill_in():
    placeholders = """
        a/test_file.py a/specific.md
        src/foo.py src/bar.py src/baz.py src/my_tool.py src/your-app.ts a/example.md a/sample.md
        a/name.md a/title.md a/slug.md a/XXX.md adr/NNNN.md log/YYYY.md a/b.local.json
        a/compose.override.yml
    """
    assert [path for path in placeholders.split() if not is_placeholder(path)] == []
    assert not any(map(is_placeholder, ["src/food.py", "src/rename.py", "src/index.ts"]))


@pytest.mark.parametrize("folder", ["example", "Examples", "samples", "demo", "templates"])
def test_a_sample_is_meant_only_from_inside_its_folder(folder):
    assert is_distant_sample("README.md", f"{folder}/shop/cart.py")
    assert not is_distant_sample(f"{folder}/README.md", f"{folder}/shop/cart.py")
    assert not is_distant_sample("README.md", f"{folder}_runner/cart.py")


@pytest.mark.parametrize(
    ("before", "name", "after", "expected"),
    [
        ("Use `", "beat_weft", "`", True),
        ("Use `", "beatWeft", "`", True),
        ("Use `", "beat", "()`", True),
        ("::: ", "beat", "", True),
        (":func:`", "beat", "`", True),
        ("Use `", "beat", "`", False),
        ("Use `", "DEBUG", "`", False),
    ],
)
def test_a_plain_word_is_no_distinctive_symbol(before, name, after, expected):
    ref = Ref(SYMBOL, name, len(before), len(before + name))
    assert is_distinctive(f"{before}{name}{after}".encode(), ref) is expected


def test_each_manifest_marks_a_package_from_which_paths_count(repo):
    manifests = "package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml SKILL.md".split()
    files = {}
    for number, manifest in enumerate(manifests):
        files[f"p{number}/{manifest}"] = "\n"
        files[f"p{number}/lib/reed.py"] = f"DENTS = {number}\n"
        files[f"p{number}/docs/a.md"] = "See `lib/reed.py`.\n"
    repo.commit(ON | files).write({path: None for path in files if path.endswith("reed.py")})
    repo.check().rejects(*["stale-path"] * len(manifests))


def test_a_cursor_rule_imports_from_the_root_and_other_docs_do_not(repo):
    imports = dict.fromkeys([".cursor/rules/a.mdc", "docs/CLAUDE.md"], "@src/reed.py\n")
    repo.commit(ON | imports | {"src/reed.py": BEAT}).write({"src/reed.py": None})
    assert not repo.check().rejects("stale-path .cursor/rules/a.mdc").only["related"]


def test_the_folder_of_a_tool_only_warns(repo):
    repo.commit(ON | {"a.md": "Put it in `.claude/skills/`.\n", ".claude/skills/a.txt": "A\n"})
    repo.write({".claude/skills/a.txt": None}).check().passes().warns("stale-path a.md")


@pytest.mark.parametrize(
    ("manifest", "line"),
    [
        ("package.json", '{"repository": "github:mill/loom"}'),
        ("pyproject.toml", 'Source = "https://forge.example/mill/loom"'),
        ("pyproject.toml", 'Code = "https://forge.example/mill/loom"'),
        ("pyproject.toml", 'GitHub = "https://forge.example/mill/loom"'),
        ("Cargo.toml", 'homepage = "https://forge.example/mill/loom"'),
        ("Cargo.toml", 'url = "https://forge.example/mill/loom.git"'),
        ("go.mod", "module forge.example/mill/loom"),
    ],
)
def test_a_manifest_tells_which_urls_are_of_the_default_branch(repo, manifest, line):
    docs = {}
    for branch in ("HEAD", "main", "master", "v1"):
        docs[f"on-{branch}.md"] = f"https://forge.example/mill/loom/blob/{branch}/src/reed.py\n"
    repo.commit(ON | docs | {manifest: line + "\n", "src/reed.py": BEAT})
    finding = repo.write({"src/reed.py": None}).check().rejects("stale-path").only
    assert "as do 2 others" in finding["message"]


@pytest.mark.parametrize("path", ["tests/loom.py", "test_loom.py", "loom_spec.py"])
def test_what_a_test_declares_inside_a_function_is_no_definition(repo, path):
    nested = "def check():\n    def beat_weft():\n        pass\n"
    repo.commit(ON | {"a.md": "Call `beat_weft`.\n", path: nested})
    repo.write({path: "def check():\n    pass\n"}).check().is_clean()


def test_prose_in_no_doc_format_keeps_no_symbol_alive(repo):
    prose = dict.fromkeys(["notes.txt", "a.mdc"], "Call beat_weft first.\n")
    repo.commit(ON | prose | {"a.md": "Call `beat_weft`.\n", "reed.py": BEAT})
    repo.write({"reed.py": "DENTS = 10\n"}).check().warns("stale-symbol a.mdc")


def test_a_dropped_dependency_is_no_lost_script(repo):
    repo.commit(ON | {"package.json": '{"dependencies": {"vite": "1"}}', "a.md": "`pnpm vite`\n"})
    repo.write({"package.json": "{}"}).check().is_clean()


def test_a_long_list_of_mentions_is_cut_short(repo):
    repo.commit(ON | {"a.md": "See `src/reed.py`.\n\n" * 44, "src/reed.py": BEAT})
    related = repo.write({"src/reed.py": None}).check().only["related"]
    assert (len(related), related[-1]["message"]) == (41, "and 3 more")
