"""What a Sphinx site has besides its pages and their labels."""

import pytest

from harness import TOML

CONF = "extensions = ['myst_parser']\n"
SITE = {
    TOML: "",
    "docs/conf.py": CONF,
    "docs/index.md": "# Mill\n",
    "docs/loom.rst": "Loom\n====\n",
}
LABELLED = ".. _warp:\n\nThe threads\n===========\n"
README = {"README.md": "(warp)=\n# Threads\n", "docs/a.md": "```{include} ../README.md\n```\n"}
NEWS = {"NEWS": LABELLED, "docs/a.rst": ".. include:: ../NEWS\n"}


@pytest.mark.parametrize(
    "files",
    [
        README,
        NEWS,
        {"docs/b.inc": LABELLED, "NEWS": ".. include:: b.inc\n", "docs/a.rst": ".. include:: ../NEWS\n"},
        {"docs/a.txt": LABELLED, "docs/conf.py": CONF + "source_suffix = ['.rst', '.md', '.txt']\n"},
        {"docs/a.rest": LABELLED, "docs/conf.py": CONF + "source_suffix = {'.rest': 'restructuredtext'}\n"},
    ],
)  # fmt: skip
def test_a_label_in_any_file_that_sphinx_reads(repo, files):
    repo.commit(SITE | files).append("docs/index.md", "\n{ref}`warp`\n").check().is_clean()
    repo.commit().edit(next(iter(files)), "warp", "weft").check().rejects(
        "orphan-ref docs/index.md"
    )


def test_a_text_file_that_sphinx_does_not_read_has_no_labels(repo):
    repo.commit(SITE | {"docs/a.txt": LABELLED}).append("docs/index.md", "\n{ref}`warp`\n")
    repo.check().rejects("orphan-ref docs/index.md")


def test_an_included_title_is_a_label(repo):
    conf = "extensions = ['myst_parser', 'sphinx.ext.autosectionlabel']\n"
    repo.commit(SITE | NEWS | {"docs/conf.py": conf})
    repo.append("docs/index.md", "\n{ref}`The threads`\n").check().is_clean()


def test_an_included_label_is_an_anchor(repo):
    repo.commit(SITE | README).append("docs/index.md", "\n[a](a.md#warp) [b](#warp)\n")
    repo.check().is_clean()
    repo.commit().ok("mv", "docs/a.md", "docs/b.md")
    assert "[a](b.md#warp) [b](#warp)" in repo.read("docs/index.md")
    repo.commit().ok("mv", "README.md", "ABOUT.md")
    assert "[a](b.md#warp) [b](#warp)" in repo.read("docs/index.md")


def test_a_file_that_is_no_doc_may_bring_targets(repo):
    repo.commit(SITE | NEWS).append("docs/a.rst", "\n`The threads`_\n").check().passes()


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("a.rst", ".. py:function:: weave(yarn)\n"),
        ("a.rst", ".. envvar:: weave\n"),
        ("a.rst", ".. glossary::\n\n   weave\n      To make cloth.\n"),
        ("a.rst", ".. math::\n   :label: weave\n\n   a\n"),
        ("a.md", "```{py:class} weave\n```\n"),
        ("a.md", "```{glossary}\nweave\n  To make cloth.\n```\n"),
        ("a.md", "$$\na\n$$ (weave)\n"),
    ],
)
def test_myst_links_to_objects_terms_and_equations(repo, page, text):
    repo.commit(SITE | {f"docs/{page}": text})
    repo.append("docs/index.md", "\n[a](#weave)\n\n[b](weave)\n").check().is_clean()
    repo.commit().edit(f"docs/{page}", "weave", "spin")
    repo.check().rejects("broken-anchor docs/index.md", "broken-link docs/index.md")


@pytest.mark.parametrize(
    "url", ["_sources/loom.rst.txt", "_static/basic.css", "_images/a.png", "objects.inv"]
)
def test_a_url_may_name_what_the_build_writes(repo, url):
    repo.commit(SITE).append("docs/loom.rst", f"\n`a <{url}>`_\n").check().passes()


def test_an_image_is_never_the_build_s(repo):
    repo.commit(SITE).append("docs/index.md", "\n![a](_static/a.png)\n")
    repo.check().rejects("broken-link docs/index.md")


def test_an_image_with_any_suffix(repo):
    repo.commit(SITE | {"docs/reed.png": "png", "docs/a.rst": ".. image:: reed.*\n"})
    repo.ok("mv", "docs/a.rst", "docs/parts/a.rst")
    assert repo.read("docs/parts/a.rst") == ".. image:: ../reed.*\n"
    repo.commit().ok("mv", "docs/reed.png", "docs/parts/comb.png")
    assert repo.read("docs/parts/a.rst") == ".. image:: comb.*\n"
    repo.commit().move("docs/parts/comb.png", "docs/parts/comb.svg").check().is_clean()
    repo.commit().write({"docs/parts/comb.svg": None})
    repo.check().rejects("broken-link docs/parts/a.rst")


def test_any_suffix_is_not_checked_outside_a_site(repo):
    repo.commit(SITE).write({"a.png": "png", "a.rst": ".. image:: a.*\n"}).check().is_clean()


def test_the_link_of_a_card(repo):
    card = "```{{card}} Looms\n:link: {}\n:link-type: doc\n```\n"
    repo.commit(SITE | {"docs/a.md": card.format("loom")})
    repo.ok("mv", "docs/loom.rst", "docs/frame.rst")
    assert repo.read("docs/a.md") == card.format("frame")
    repo.commit().write({"docs/frame.rst": None}).check().rejects("broken-link docs/a.md")


def test_the_target_of_a_redirect(repo):
    conf = (
        "extensions = ['sphinx_reredirects']\nredirects = {'a': 'PAGE.html', 'b/c': 'loom.html'}\n"
    )
    repo.commit(SITE | {"docs/conf.py": conf.replace("PAGE", "loom")})
    repo.ok("mv", "docs/loom.rst", "docs/tools/frame.rst")
    assert repo.read("docs/conf.py") == conf.replace("PAGE", "tools/frame")
    repo.commit().write({"docs/tools/frame.rst": None}).check().rejects("broken-link docs/conf.py")
