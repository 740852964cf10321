"""Links that work in an MkDocs site because of its theme, its blog, its settings or Zensical."""

import pytest

from harness import TOML

SITE = {TOML: "", "mkdocs.yml": "site_name: Mill\n", "docs/index.md": "# Mill\n"}
BLOG = "plugins: [blog]"


@pytest.mark.parametrize(
    ("settings", "address", "works"),
    [
        (BLOG, "blog/category/wool.md", True),
        (BLOG, "blog/archive/2031.md", True),
        (BLOG, "blog/posts/gone.md", False),
        ("", "blog/archive/2031.md", False),
        ("plugins: [{blog: {blog_dir: news}}]", "news/author/ada.md", True),
        ("plugins: [{blog: {archive_url_format: 'y/{date}'}}]", "blog/y/2031.md", True),
        ("theme: material", "assets/images/favicon.png", True),
        ("theme: material", "assets/images/loom.png", False),
        ("", "img/favicon.ico", True),
    ],
)
def test_files_that_the_build_adds(repo, settings, address, works):
    repo.commit(SITE | {"mkdocs.yml": f"site_name: Mill\n{settings}\n"})
    findings = repo.append("docs/index.md", f"\n[a]({address})\n").check()
    if works:
        findings.passes()
    else:
        findings.rejects("broken-link docs/index.md")


@pytest.mark.parametrize(
    ("files", "works"),
    [
        ({}, False),
        ({"requirements.txt": "mkdocs  # not zensical yet\n"}, False),
        ({"docs/requirements.txt": "zensical\n"}, True),
        ({".github/workflows/pages.yml": "run: zensical build\n"}, True),
        ({"mkdocs.yml": "site_name: Mill\ntheme:\n  variant: classic\n"}, True),
    ],
)
def test_a_url_from_the_file_needs_a_sign_of_zensical(repo, files, works):
    repo.commit(SITE | files | {"docs/reed.png": "png"})
    findings = repo.write({"docs/loom.md": '<img src="reed.png">\n'}).check()
    if works:
        findings.passes()
    else:
        findings.rejects("broken-link docs/loom.md")


def test_underscores_between_the_words_of_an_anchor(repo):
    pages = {"docs/index.md": "[a](loom.md#the-warp)\n", "docs/loom.md": "# Loom\n\n## The warp\n"}
    repo.commit(SITE | pages).append("mkdocs.yml", "markdown_extensions: [{toc: {separator: _}}]\n")
    repo.check().rejects("broken-anchor docs/index.md")
    repo.edit("docs/index.md", "the-warp", "the_warp").check().is_clean()


def test_a_move_writes_no_url_for_a_generator_that_is_only_guessed(repo):
    files = {"requirements.txt": "zensical\n", "docs/reed.png": "png"}
    repo.commit(SITE | files | {"docs/loom.md": '<img src="../reed.png">\n'})
    repo.ok("mv", "docs/reed.png", "docs/comb.png")
    assert repo.read("docs/loom.md") == '<img src="../comb.png">\n'
    repo.commit({"docs/loom.md": '<img src="comb.png">\n'})
    assert repo.mnemo("mv", "docs/loom.md", "docs/tools/loom.md").status
    repo.mnemo("mv", "--force", "docs/loom.md", "docs/tools/loom.md")
    assert repo.read("docs/tools/loom.md") == '<img src="comb.png">\n'


def test_a_sign_of_zensical_that_comes_later_is_noticed(repo):
    files = {"mkdocs.yml": "site_name: Mill\n", "docs/kit/reed.png": "png"}
    repo.commit(files | {"docs/kit/a.md": '<img src="reed.png">\n'}).audit().rejects("broken-link")
    repo.commit({"requirements.txt": "zensical\n"}).audit().passes()
