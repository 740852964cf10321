"""A GitHub wiki's links, which name a page and not its file."""

import pytest

from harness import TOML

WIKI = {
    TOML: "",
    "Home.md": "# Home\n",
    "_Sidebar.md": "[[Home]]\n",
    "tools/Floor-Looms.md": "# Looms\n\n## The warp\n",
    "Old-Notes.textile": "h1. Notes\n",
    "images/reed.png": "png",
}


@pytest.mark.parametrize(
    "link",
    [
        "[[Floor Looms]]",
        "[[the looms|floor looms]]",
        "[[Floor Looms#The warp]]",
        "| a |\n|---|\n| [[the looms\\|Floor-Looms]] |",
        "[a](floor-looms#the-warp)",
        "[a](./Floor%20Looms)",
    ],
)
def test_a_link_resolves_until_its_page_goes(repo, link):
    repo.commit(WIKI).append("Home.md", f"\n{link}\n").check().is_clean()
    repo.commit().write({"tools/Floor-Looms.md": None}).check().rejects("broken-link Home.md")


@pytest.mark.parametrize(
    "text",
    [
        "[[images/reed.png]] [[/images/reed.png|alt=A reed]] [[Old Notes]]",
        "[[a site|https://example.com]] [[_TOC_]] [[1]](https://example.com) `[[ -f a ]]`",
    ],
)
def test_what_names_no_page(repo, text):
    repo.commit(WIKI).append("Home.md", f"\n{text}\n").check().is_clean()


@pytest.mark.parametrize("link", ["/mill/loom/issues", "wiki/Home", "_history", "Home/_edit"])
def test_github_s_other_pages_do_not_block(repo, link):
    repo.commit(WIKI).append("Home.md", f"\n[a]({link})\n").check().passes()


def test_a_move_rewrites_a_link_only_if_the_name_changes(repo):
    text = "[[{0}]] [[the looms|{0}]] [a]({1}#the-warp)\n"
    repo.commit(WIKI | {"Home.md": text.format("Floor Looms", "Floor-Looms")})
    repo.ok("mv", "tools/Floor-Looms.md", "Floor-Looms.md")
    assert repo.read("Home.md") == text.format("Floor Looms", "Floor-Looms")
    repo.commit().ok("mv", "Floor-Looms.md", "tools/Big-Frames.md")
    assert repo.read("Home.md") == text.format("Big-Frames", "Big-Frames")


def test_an_image_is_named_from_the_root(repo):
    repo.commit(WIKI | {"vat.png": "vat", "tools/Dye.md": "![a](vat.png)\n"})
    repo.ok("mv", "vat.png", "images/vat.png")
    assert repo.read("tools/Dye.md") == "![a](images/vat.png)\n"


@pytest.mark.parametrize("files", [{"Home.md": None}, {".obsidian/app.json": "{}"}])
def test_a_sidebar_alone_or_in_a_vault_makes_no_wiki(repo, files):
    repo.write(WIKI).commit(files)
    repo.write({"a.md": "[a](Floor-Looms)\n"}).check().rejects("broken-link a.md")


def test_init_does_not_take_a_wiki_for_a_vault(repo):
    pages = {path: text for path, text in WIKI.items() if path != TOML}
    repo.commit(pages | {"Home.md": "[[Home]]\n"}).ok("init")
    assert "[vault]" not in repo.read(TOML)
    repo.commit().append("Home.md", "\n[[the looms|Floor Looms]]\n").check().is_clean()
