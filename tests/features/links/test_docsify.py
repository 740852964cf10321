"""docsify's links, which start at the folder of `index.html`."""

import pytest

from harness import TOML

START = "docs/guide/start.md"


def index(settings=""):
    return {"docs/index.html": f"<script>\nwindow.$docsify = {{\n{settings}\n}}</script>\n"}


SITE = index() | {
    TOML: "",
    "docs/.nojekyll": "",
    "docs/README.md": "# Mill\n",
    "docs/yarn/README.md": "# Yarn\n",
    "docs/guide/looms.md": "# Looms\n\n## 1. Warp\n\n## Weft :id=woof\n",
    "docs/guide/part.md": "Beat it.\n",
    "docs/guide/reed.png": "png",
    START: "# Start\n",
}


@pytest.mark.parametrize(
    "link",
    [
        "[a](guide/looms.md)",
        "[a](/guide/looms)",
        "[a](guide/looms?id=_1-warp)",
        "[a](guide/looms.md#woof)",
        '<a href="#/guide/looms?id=woof">a</a>',
        "[a](yarn/) [b](/)",
        "![a](reed.png)",
        "[a](guide/reed.png ':ignore')",
        "[a](part.md ':include')",
    ],
)
def test_a_link_resolves_until_its_target_goes(repo, link):
    repo.commit(SITE).write({START: link + "\n"}).check().is_clean()
    targets = ["guide/looms.md", "guide/part.md", "guide/reed.png", "yarn/README.md"]
    repo.commit().write({f"docs/{target}": None for target in targets})
    repo.check().rejects(f"broken-link {START}")


def test_a_heading_that_an_id_names_is_guarded(repo):
    repo.commit(SITE | {START: "[a](guide/looms?id=_1-warp)\n"})
    repo.edit("docs/guide/looms.md", "1. Warp", "1. Warps").check().rejects("broken-anchor")
    repo.mnemo("fix", "--apply")
    assert "#" not in repo.read(START)


@pytest.mark.parametrize(
    ("settings", "link", "status"),
    [
        ("", "looms", 1),
        ("relativePath: true", "looms", 0),
        ("// relativePath: true", "looms", 1),
        ("relativePath: true", "guide/looms", 1),
        ("alias: {'/news': 'https://example.com/news.md'}", "news", 0),
        ("basePath: 'guide/'", "looms", 0),
    ],
)
def test_settings_decide_where_a_link_starts(repo, settings, link, status):
    repo.commit(SITE | index(settings)).write({START: f"[a]({link})\n"})
    assert repo.check().status == status


def test_a_move_writes_links_from_the_root(repo):
    text = "[a]({0}.md) [b](/{0}?id=woof) <a href='#/{0}'>c</a>\n\n[d]({1}.md ':include')\n"
    sidebar = {"docs/_sidebar.md": "- [Looms](guide/looms.md)\n"}
    repo.commit(SITE | sidebar | {START: text.format("guide/looms", "looms")})
    repo.ok("mv", "docs/guide/looms.md", "docs/guide/frames.md")
    assert repo.read(START) == text.format("guide/frames", "frames")
    repo.commit().ok("mv", "docs/guide/frames.md", "docs/yarn/frames.md")
    assert repo.read(START) == text.format("yarn/frames", "../yarn/frames")
    assert repo.read("docs/_sidebar.md") == "- [Looms](yarn/frames.md)\n"


def test_a_moved_page_keeps_its_links_and_takes_its_images_along(repo):
    repo.commit(SITE | {"docs/dye.md": "[a](guide/looms.md) ![b](guide/reed.png)\n"})
    repo.ok("mv", "docs/dye.md", "docs/yarn/dye.md")
    assert repo.read("docs/yarn/dye.md") == "[a](guide/looms.md) ![b](../guide/reed.png)\n"


@pytest.mark.parametrize("settings", ["", "alias: {}"])
def test_a_move_writes_no_link_that_works_only_on_github(repo, settings):
    text = "[a]({0}dye.md) <img src='{0}vat.png'>\n"
    files = {"docs/dye.md": "# Dye\n", "docs/vat.png": "vat", START: text.format("")}
    repo.commit(SITE | index(settings) | files).ok("mv", "docs/dye.md", "docs/guide/dye.md")
    repo.commit().ok("mv", "docs/vat.png", "docs/guide/vat.png")
    assert repo.read(START) == text.format("guide/")


def test_a_link_that_works_only_on_github_does_not_block(repo):
    repo.commit(SITE).write({START: "[a](looms.md)\n"})
    assert "GitHub" in repo.check().passes().only["message"]


def test_a_plain_page_makes_no_site(repo):
    repo.commit(SITE | {"docs/index.html": "<p>Made without docsify.</p>\n"})
    repo.write({START: "[a](guide/looms.md)\n"}).check().rejects("broken-link")
