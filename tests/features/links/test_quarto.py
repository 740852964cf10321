"""Quarto's projects, and its docs outside any."""

import pytest

from harness import TOML

BOOK = """\
project:
  type: book
book:
  title: notes.qmd
  chapters:
    - index.qmd
    - part: Weaving
      chapters:
        - weave/looms.qmd
  navbar:
    left:
      - href: about.md
"""
SITE = {
    TOML: "",
    "_quarto.yml": BOOK,
    "index.qmd": "# Mill\n",
    "about.md": "# About\n",
    "weave/looms.qmd": "# Looms {#sec-looms}\n\n## 1. Warp\n",
    "weave/sums.ipynb": "{}",
    "_part.qmd": "Beat it.\n",
    "README.md": "# Mill\n",
}


@pytest.mark.parametrize(
    "text",
    [
        "[a](weave/looms.qmd#sec-looms) [b](/weave/looms.qmd#warp)",
        "[a](weave/looms.html) [b](weave/sums.html)",
        "See @sec-looms, [@fig-reed] and [the warp][1. Warp].",
        "{{< include _part.qmd >}}",
        "{{{< include _shown.qmd >}}}",
    ],
)
def test_what_works(repo, text):
    repo.commit(SITE).append("index.qmd", f"\n{text}\n").check().is_clean()


@pytest.mark.parametrize("link", ["#fig-reed", "weave/looms.pdf", "index_files/a.png", "news/"])
def test_what_rendering_may_make_does_not_block(repo, link):
    repo.commit(SITE).append("index.qmd", f"\n[a]({link})\n").check().passes()


@pytest.mark.parametrize("text", ["[a](looms.qmd)", "{{< include _gone.qmd >}}"])
def test_a_missing_source_is_rejected(repo, text):
    repo.commit(SITE).append("index.qmd", f"\n{text}\n").check().rejects("broken-link index.qmd")


def test_a_script_may_add_a_source(repo):
    repo.commit(SITE).edit(
        "_quarto.yml", "type: book", "type: book\n  pre-render: make.py"
    ).commit()
    repo.append("index.qmd", "\n[a](made.qmd)\n").check().passes()


def test_a_listed_page_is_guarded(repo):
    repo.commit(SITE).write({"weave/looms.qmd": None, "about.md": None})
    repo.check().rejects("broken-link _quarto.yml:9", "broken-link _quarto.yml:12")


def test_a_move_rewrites_chapters_links_and_includes(repo):
    text = "[a]({0}.qmd#warp) [b](/{0}.html)\n\n{{{{< include {1}.qmd >}}}}\n"
    repo.commit(SITE | {"index.qmd": text.format("weave/looms", "_part")})
    repo.ok("mv", "weave/looms.qmd", "frames.qmd")
    repo.commit().ok("mv", "_part.qmd", "weave/_beat.qmd")
    assert repo.read("index.qmd") == text.format("frames", "weave/_beat")
    assert repo.read("_quarto.yml") == BOOK.replace("weave/looms", "frames")


@pytest.mark.parametrize("kind", ["book", "website"])
def test_the_readme_is_no_page(repo, kind):
    repo.commit(SITE | {"_quarto.yml": f"project:\n  type: {kind}\n"})
    repo.append("README.md", "\n[a](#gone)\n").check().rejects("broken-anchor README.md")


def test_a_doc_outside_a_project_is_not_judged_by_github_s_rules(repo):
    repo.commit({TOML: ""})
    repo.write({"a.qmd": "# A {#sec-a}\n\n[a](#sec-a) [b](#fig-b) [c](b.html) [d][A]\n"})
    repo.check().passes()
    repo.append("a.qmd", "\n[e](gone.qmd)\n").check().rejects("broken-link a.qmd:5")
