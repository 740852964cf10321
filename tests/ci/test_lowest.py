"""The run with the lowest versions covers every library."""

import re
import runpy
import tomllib

from harness import PROJECT


def test_each_library_has_a_minimum_and_tests(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "ci")
    tests = runpy.run_path(str(PROJECT / "ci/lowest.py"))["TESTS"]
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    libraries = set()
    for requirement in (*project["dependencies"], *extras["lsp"], *extras["mcp"]):
        name, sign, _ = requirement.partition(">=")
        assert sign, requirement
        libraries.add(re.sub(r"(?<=tree-sitter)-.*", "", name))
    assert set(tests) == libraries
    assert all((PROJECT / path).exists() for path in tests.values())
