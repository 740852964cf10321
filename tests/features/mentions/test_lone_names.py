"""Names that stand alone: functions, keys, variables and skills, in prose and in examples."""

import pytest

from harness import TOML

ON = {TOML: "[mentions]\n"}
KILN = ON | {"pyproject.toml": '[project]\nname = "kiln"\n'}

STALE = {
    "in prose": ("a.py", "def warm_shelf(): ...", "Call warm_shelf first."),
    "in an example": ("a.go", "package a\nfunc WarmShelf() {}", "```go\na.WarmShelf()\n```"),
    "a method": ("a.py", "class WoodKiln:\n    def warm_shelf(self): ...", "```py\nk = WoodKiln()\nk.warm_shelf()\n```"),
    "a tool's key": ("a.js", "export const t = { warm_shelf: tool({}) };", "Use `warm_shelf`."),
    "a tool's name": ("a.js", 'server.tool("warm-shelf", run);', "Use `warm-shelf`."),
    "a setting": ("a.py", 'A = settings["warm_shelf"]', "```toml\nwarm_shelf = 1\n```"),
    "a field's tag": ("a.go", 'package a\ntype C struct {\n\tA int `yaml:"warm_shelf"`\n}', "`warm_shelf`"),
    "a variable": ("a.js", "const a = process.env.SHELF_WARM;", "Run `SHELF_WARM=1 npm test`."),
    "a variable of make": ("Makefile", "WARM_SHELF ?= 1", "```sh\nexport WARM_SHELF=0\n```"),
}  # fmt: skip


def renamed(text):
    return text.replace("warm", "cold").replace("Warm", "Cold").replace("WARM", "COLD")


@pytest.mark.parametrize("case", STALE)
def test_a_renamed_name_is_reported_and_repaired(repo, case):
    path, code, doc = STALE[case]
    repo.commit(ON | {path: code + "\n", "a.md": doc + "\n"}).write({path: renamed(code) + "\n"})
    repo.check().passes().warns("stale-symbol a.md")
    repo.ok("fix", "--apply")
    assert repo.read("a.md") == renamed(doc) + "\n"


QUIET = {
    "the example's own": ("a.py", "def warm_shelf(): ...", "```py\nwarm_shelf = 1\nprint(warm_shelf)\n```"),
    "a library's": ("a.py", "def warm_shelf(): ...", "```py\nfrom oven import warm_shelf\n```"),
    "a local": ("a.py", "def a():\n    warm_shelf = 1", "```py\nfire(warm_shelf=2)\n```"),
    "a helper's": ("scripts/a.py", "def warm_shelf(): ...", "```py\nwarm_shelf()\n```"),
    "another object's": ("a.py", "def warm(): ...", "Call `process.warm()`."),
    "a mere string": ("a.py", 'OTHERS = ["warm_shelf"]', "Their tool is `warm_shelf`."),
    "an error's code": ("a.py", 'fail("WARM_SHELF")', "It fails with `WARM_SHELF`."),
    "a template's gap": ("a.py", 'A = env["WARM_SHELF"]', "```sh\ncp {WARM_SHELF}/a b\n```"),
    "a script's own": ("a.sh", "WARM_SHELF=1", "Set `WARM_SHELF`."),
    "the doc's own": ("a.py", 'A = env["WARM_SHELF"]', "```sh\nWARM_SHELF=1\necho $WARM_SHELF\n```"),
    "vendored": ("vendor/a.py", "def warm_shelf(): ...", "Call `warm_shelf`."),
    "the old way": ("a.py", "def warm_shelf(): ...", "```py\n# Deprecated\nwarm_shelf()\n```"),
    "a library's owner": ("a.py", "def warm_shelf(): ...", "```py\nimport pandas as pd\npd.warm_shelf()\n```"),
    "a call's result": ("a.py", "def warm_shelf(): ...", '```py\nPath("a").warm_shelf()\n```'),
    "a path of Rust": ("a.rs", "fn warm_shelf() {}", "```rust\nstd::fs::warm_shelf();\n```"),
    "another's settings": ("a.py", 'A = settings["warm_shelf"]', "In `oven.yml`:\n\n```yaml\nwarm_shelf: 1\n```"),
    "a legacy section": ("a.py", "def warm_shelf(): ...", "## Legacy kilns\n\nCall `warm_shelf`."),
    "an arrow": ("a.py", "def warm_shelf(): ...", "- `warm_shelf()` → `heat()`"),
    "a diff": ("a.py", "def warm_shelf(): ...", "```diff\n-warm_shelf()\n```"),
}  # fmt: skip


@pytest.mark.parametrize("case", QUIET)
def test_a_lost_word_that_is_not_meant(repo, case):
    path, code, doc = QUIET[case]
    repo.commit(ON | {path: code + "\n", "a.md": doc + "\n"})
    repo.write({path: renamed(code) + "\n"}).check().is_clean()


@pytest.mark.parametrize(
    ("path", "text", "is_alive"),
    [
        ("pyproject.toml", 'omit = ["tools/warm_shelf.py"]', False),
        ("tests/a.sh", 'echo "Testing the warm_shelf tool"', False),
        ("tests/test_a.py", 'call("warm_shelf")', True),
    ],
)
def test_what_keeps_a_name_alive(repo, path, text, is_alive):
    repo.commit(
        ON | {"a.py": "def warm_shelf(): ...\n", "a.md": "`warm_shelf`\n", path: text + "\n"}
    )
    report = repo.write({"a.py": "A = 1\n"}).check()
    assert report.listed("warn") == ([] if is_alive else ["stale-symbol a.md:1"])


SKILL = "---\nname: NAME\n---\n\nRead the log.\nFind the first error.\nRepair it.\nRun it again.\n"


@pytest.mark.parametrize(
    "form", ["Use the `NAME` skill.", "- **NAME**: mends", "Run `/kiln:NAME`."]
)
def test_a_renamed_skill(repo, form):
    repo.commit(
        ON | {"skills/fix-build/SKILL.md": SKILL, "a.md": form.replace("NAME", "fix-build")}
    )
    repo.move("skills/fix-build", "skills/repair-ci").check().passes().warns("stale-symbol a.md")
    repo.ok("fix", "--apply")
    assert repo.read("a.md") == form.replace("NAME", "repair-ci")


def test_a_slash_command_of_one_word(repo):
    repo.commit(ON | {".claude/commands/ship.md": SKILL, "a.md": "`/ship`\n", "b.md": "`ship`\n"})
    finding = repo.write({".claude/commands/ship.md": None}).check().warns("stale-symbol a.md").only
    assert not finding["related"]


class TestVariables:
    SOURCE = 'import os\n\nA = os.environ["KILN_CONE"]\n'

    @pytest.fixture
    def kiln(self, repo):
        return repo.commit(KILN | {"kiln.py": self.SOURCE, "README.md": "Set `KILN_CONE`.\n"})

    def test_an_invented_one(self, kiln):
        kiln.append("README.md", "\nSet `KILN_CONES`, or `HTTPS_PROXY`.\n")
        assert kiln.check().warns("unknown-name").only["hint"] == "did you mean `KILN_CONE`?"

    @pytest.mark.parametrize(
        ("path", "code"),
        [
            ("a.py", "class Settings:\n    peak_heat: int\n"),
            ("a.go", "package a\n\nvar PeakHeat int\n"),
            ("a.py", 'DEFAULTS = {"peak.heat": 1}\n'),
            ("a.py", 'A = f"KILN_{level}_HEAT"\n'),
            ("a.js", 'const a = "KILN_PEAK_" + what;\n'),
            ("tests/test_a.py", 'A = "KILN_PEAK_HEAT"\n'),
            ("a.md", '```python\nos.getenv("KILN_PEAK_HEAT")\n```\n'),
        ],
    )
    def test_any_spelling_will_do(self, kiln, path, code):
        kiln.commit({path: code}).append(
            "README.md", "\nSet `KILN_PEAK_HEAT`.\n"
        ).check().is_clean()

    def test_one_beside_its_key_is_a_claim_about_settings(self, kiln):
        kiln.append("README.md", "\n| `peak.heat` | `KILN_PEAK_HEAT` |\n").check().is_clean()

    def test_one_whose_field_goes(self, kiln):
        kiln.commit({"a.py": "class Settings:\n    peak_heat: int\n", "a.md": "`KILN_PEAK_HEAT`\n"})
        kiln.edit("a.py", "peak_heat", "top").check().warns("stale-symbol a.md")


def test_a_variable_that_becomes_a_field_still_works(repo):
    repo.commit(ON | {"a.py": 'URL = env["DATABASE_URL"]\n', "a.md": "Set `DATABASE_URL`.\n"})
    repo.write(
        {"a.py": "class Settings(BaseSettings):\n    database_url: str\n"}
    ).check().is_clean()


def test_another_provider_s_variable_is_no_new_name(repo):
    repo.commit(ON | {"a.py": 'KEY = env["OVEN_API_KEY"]\n', "a.md": "Set `OVEN_API_KEY`.\n"})
    assert "left: a.md:1" in repo.edit("a.py", "OVEN", "FORGE").ok("fix", "--apply").err


@pytest.mark.parametrize(("spelling", "expected"), [("camelCase", []), ("UPPER", ["stale-symbol"])])
def test_a_key_that_a_serialiser_makes_of_a_field(repo, spelling, expected):
    repo.commit(ON | {"a.ts": "export type A = { peakHeat: number };\n", "a.md": "`peakHeat`\n"})
    rust = f'#[serde(rename_all = "{spelling}")]\nstruct A {{ peak_heat: u8 }}\n'
    repo.write({"a.ts": None, "a.rs": rust}).check().warns(*expected)


@pytest.mark.parametrize(("doc", "severity"), [("cache_design.md", "info"), ("DESIGN.md", "warn")])
def test_a_name_in_the_design_of_one_feature(repo, doc, severity):
    repo.commit(ON | {"a.py": "def warm_shelf(): ...\n", doc: "Call `warm_shelf`.\n"})
    assert repo.write({"a.py": "\n"}).check().listed(severity) == [f"stale-symbol {doc}:1"]
