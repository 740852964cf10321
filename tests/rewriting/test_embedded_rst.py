"""Underlines are resized only where a file holds reStructuredText."""

import pytest

from harness import TOML
from mnemo.core.model.refs import Splice
from mnemo.rewriting.rst_layout import layout_edits

SITE = {TOML: "", "conf.py": "extensions = ['myst_parser']\n", "dye.md": "# Dye\n"}


@pytest.mark.parametrize("name", ["x", "vats/indigo"])
@pytest.mark.parametrize("fence", ["```", "~~~", ":::", "``````"])
def test_the_fence_below_an_entry_is_no_underline(repo, fence, name):
    page = f"# Mill\n\n{fence}{{toctree}}\nENTRY\n{fence}\n\nMore.\n"
    repo.commit(SITE | {"index.md": page.replace("ENTRY", "dye")}).ok("mv", "dye.md", f"{name}.md")
    assert repo.read("index.md") == page.replace("ENTRY", name)


def test_a_title_in_eval_rst_is_refitted_and_its_fence_is_not(repo):
    page = "``````````{{eval-rst}}\n:doc:`{0}`\n{1}\n\n:doc:`{0}`\n``````````\n"
    repo.commit(SITE | {"index.md": page.format("dye", "=" * 10)}).ok("mv", "dye.md", "woad.md")
    assert repo.read("index.md") == page.format("woad", "=" * 11)


@pytest.mark.parametrize("line", ['"""', "'''", "###", "```", "==="])
def test_python_s_own_lines_are_no_underlines(line):
    edits = layout_edits(f"\nabc\n{line}\n".encode(), "python", [Splice(1, 4, "abcde")])
    assert bool(edits) == (line == "===")
