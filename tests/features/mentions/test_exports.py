"""Imports and dotted names, against what each module exports."""

from typing import NamedTuple

import pytest

from harness import TOML

ON = {TOML: "[mentions]\n"}


class Package(NamedTuple):
    """It passes on `Ramp` from the file `inner`, and not `Cone`."""

    files: dict[str, str]
    inner: str
    # An example that uses NAME twice.
    example: str


PACKAGES = {
    "python": Package(
        {
            "src/kiln/__init__.py": "from .heat import *\n",
            "src/kiln/heat.py": "try:\n    class Ramp:\n        pass\nfinally:\n    pass\n",
            "src/kiln/cones.py": "class Cone:\n    pass\n",
        },
        "src/kiln/heat.py",
        "```python\nfrom kiln import (\n    NAME,\n)\n\nNAME()\n```\n",
    ),
    "typescript": Package(
        {
            "package.json": '{"name": "@mill/kiln", "exports": {".": {"import": "./dist/index.js"}}}',
            "src/index.ts": 'export * from "./heat.js";\n',
            "src/heat.ts": "export class Ramp {}\n",
            "src/cones.ts": "export class Cone {}\n",
        },
        "src/heat.ts",
        '```ts\nimport { type NAME } from "@mill/kiln";\n\nnew NAME();\n```\n',
    ),
    "rust": Package(
        {
            "Cargo.toml": '[package]\nname = "wood-kiln"\n',
            "src/lib.rs": "mod heat;\npub mod cones;\npub use heat::*;\n",
            "src/heat.rs": "pub struct Ramp;\n",
            "src/cones.rs": "pub struct Cone;\n",
        },
        "src/heat.rs",
        "```rust\nuse wood_kiln::{cones::Cone, NAME};\n\nlet ramp = NAME::new();\n```\n",
    ),
    "go": Package(
        {
            "go.mod": "module forge.example/mill/kiln/v2\n",
            "heat.go": "package kiln\n\ntype Ramp struct{}\n",
            "cones/cone.go": "package cones\n\ntype Cone struct{}\n",
        },
        "heat.go",
        '```go\nimport "forge.example/mill/kiln/v2"\n\nvar a kiln.NAME\nvar b kiln.NAME\n```\n',
    ),
}


@pytest.mark.parametrize("language", PACKAGES)
class TestEachLanguage:
    @pytest.fixture
    def package(self, repo, language):
        repo.commit(ON | PACKAGES[language].files)
        return PACKAGES[language]

    def test_a_true_import_is_quiet(self, repo, package):
        repo.write({"a.md": package.example.replace("NAME", "Ramp")}).check().is_clean()

    def test_a_name_of_another_module_is_unknown(self, repo, package):
        repo.write({"a.md": package.example.replace("NAME", "Cone")})
        assert "has no `Cone`" in repo.check().warns("unknown-name a.md").only["message"]
        repo.commit().audit().warns("unknown-name a.md")

    def test_a_rename_is_followed_through_the_example(self, repo, package):
        repo.commit({"a.md": package.example.replace("NAME", "Ramp")})
        repo.edit(package.inner, "Ramp", "Slope").check().passes().warns("stale-symbol a.md")
        repo.ok("fix", "--apply")
        assert repo.read("a.md") == package.example.replace("NAME", "Slope")

    def test_a_module_that_does_not_parse_is_unverified(self, repo, package):
        repo.commit({"a.md": package.example.replace("NAME", "Ramp")})
        report = repo.edit(package.inner, "Ramp", "((").check().passes().warns()
        assert report.listed("info") == ["unverified-ref a.md:" + str(report.only["line"])]


@pytest.fixture
def kiln(repo):
    return repo.commit(ON | PACKAGES["python"].files)


def test_a_name_that_is_no_longer_passed_on(kiln):
    kiln.commit({"src/kiln/__init__.py": "from .heat import Ramp\n", "a.md": "Use `kiln.Ramp`.\n"})
    kiln.write({"src/kiln/__init__.py": "\n"}).check().warns("stale-symbol a.md")


def test_a_moved_module_is_repaired_in_an_import(kiln):
    kiln.commit({"a.md": "```python\nfrom kiln.cones import Cone\n```\n"})
    assert "a.md:2" in kiln.ok("query", "src/kiln/cones.py").out
    kiln.ok("mv", "src/kiln/cones.py", "src/kiln/gauges.py")
    assert kiln.read("a.md") == "```python\nfrom kiln.gauges import Cone\n```\n"


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ({}, "```python\nfrom oven import Cone\n```"),
        ({}, "```python\nfrom kiln.new_module import Thing\n```"),
        ({}, "Set `kiln.timeout`, in `kiln.toml`."),
        ({}, "Turn on the `kiln.heat.slow` logger, or see `kiln.mill.io`."),
        ({}, "Put it in a module (e.g., `kiln.heat.salt`)."),
        ({"src/kiln/__init__.py": "cones = Cones()\n"}, "Read `kiln.cones.highest`."),
        ({}, "Read `kiln.Ramp.any_attribute`."),
        ({"src/kiln/log.py": 'EVENT = "kiln.door.open"\n'}, "Listen for `kiln.door.open`."),
        ({"src/kiln/heat.py": "def __getattr__(name): ...\n"}, "Use `kiln.Cone`."),
        ({"src/kiln/heat.py": "from numpy import *\n"}, "Use `kiln.Cone`."),
        ({".gitignore": "version.py\n"}, "```python\nimport kiln.version\n```"),
        ({"src/kiln/fast.pyx": ""}, "```python\nimport kiln.fast\n```"),
    ],
)
def test_a_name_that_may_be_right(kiln, files, text):
    kiln.commit(files).write({"a.md": text + "\n"}).check().is_clean()


def test_a_subpath_that_a_package_does_not_publish(repo):
    manifest = '{"name": "kiln", "exports": {".": "./a.js", "./vite": "./b.js"}}'
    repo.commit(ON | {"package.json": manifest})
    repo.write({"a.md": '```js\nimport a from "kiln/vite";\nimport b from "kiln/webpack";\n```\n'})
    repo.check().warns("unknown-name a.md:3")


@pytest.mark.parametrize(
    ("site", "page", "text"),
    [
        ({"mkdocs.yml": "site_name: Kiln\n"}, "docs/api.md", "::: kiln.cones.Cone\n"),
        (
            {"docs/conf.py": "project = 'Kiln'\n"},
            "docs/api.rst",
            ".. autoclass:: kiln.cones.Cone\n",
        ),
    ],
)
def test_what_a_build_imports_is_rejected(kiln, site, page, text):
    kiln.commit(site | {page: text}).edit("src/kiln/cones.py", "Cone", "Gauge")
    kiln.check().rejects(f"stale-api-page {page}").warns()
    kiln.ok("fix", "--apply")
    assert kiln.read(page) == text.replace("Cone", "Gauge")


def test_a_variable_with_the_package_s_name(kiln):
    kiln.write(
        {"a.md": "```python\nkiln = Ramp()\n```\n\nThen call `kiln.warm()`.\n"}
    ).check().is_clean()


def test_a_module_that_python_runs(kiln):
    kiln.commit({"a.md": "Run `python -m kiln.cones`.\n"}).ok(
        "mv", "src/kiln/cones.py", "src/kiln/b.py"
    )
    assert kiln.read("a.md") == "Run `python -m kiln.b`.\n"


def test_a_renamed_module_of_rust(repo):
    example = PACKAGES["rust"].example.replace("NAME", "Ramp")
    repo.commit(ON | PACKAGES["rust"].files | {"a.md": example})
    repo.move("src/cones.rs", "src/gauges.rs").edit("src/lib.rs", "cones", "gauges")
    repo.check().warns("stale-symbol a.md")
    repo.ok("fix", "--apply")
    assert repo.read("a.md") == example.replace("cones", "gauges")


def test_a_method_that_a_build_imports(kiln):
    files = {"mkdocs.yml": "site_name: Kiln\n", "docs/api.md": "::: kiln.cones.Cone.bend\n"}
    kiln.commit(
        files
        | {"src/kiln/cones.py": "class Cone:\n    def bend(self): ...\n", "b.py": "bend = 1\n"}
    )
    kiln.write({"src/kiln/cones.py": "class Cone:\n    pass\n"}).check().rejects("stale-api-page")
