"""In a site, a repair writes only what the build surely has, and does write that."""

import pytest

from harness import TOML

FRONT = "---\ntitle: T\n---\n\n"
LOOM = FRONT + "Some words that stay.\n\n## Warp up\n\nWind the yarn with care.\n"
HUGO = {TOML: "", "hugo.toml": 'baseURL = "https://example.com/"\n', "content/loom.md": LOOM}
JEKYLL = {TOML: "", "_config.yml": "url: https://example.com\n", "loom.md": LOOM}
BOOK = {
    TOML: "",
    "book.toml": '[book]\ntitle = "Weaving"\n',
    "src/SUMMARY.md": "- [Start](start.md)\n- [Loom](loom.md)\n",
    "src/start.md": "[x](loom.md#warp-up)\n",
    "src/loom.md": LOOM,
}


@pytest.mark.parametrize("title", ["Warp up -- fast", "Warp up {{ name }}"])
def test_an_unsure_anchor_is_not_written(repo, title):
    repo.commit(BOOK)
    assert repo.mnemo("rename-section", "Warp up", title).status != 0
    repo.edit("src/loom.md", "Warp up", title).mnemo("fix", "--apply")
    assert repo.read("src/start.md") == BOOK["src/start.md"]
    repo.check().rejects("broken-anchor src/start.md")


@pytest.mark.parametrize("dashes", ["--", "----"])
def test_the_old_link_shows_which_style_holds(repo, dashes):
    loom = LOOM.replace("Warp up", "Warp -- up")
    repo.commit(BOOK | {"src/loom.md": loom, "src/start.md": f"[x](loom.md#warp{dashes}up)\n"})
    repo.ok("rename-section", "Warp -- up", "Warp -- on")
    assert repo.read("src/start.md") == f"[x](loom.md#warp{dashes}on)\n"


def test_a_heading_that_moves_to_another_page_keeps_its_anchor(repo):
    section = "## Warp -- up\n\nWind the yarn with care.\n"
    pages = {"src/loom.md": "# Loom\n\n" + section, "src/yarn.md": "# Yarn\n\n"}
    repo.commit(BOOK | pages | {"src/start.md": "[x](loom.md#warp--up)\n"})
    repo.append("src/SUMMARY.md", "- [Yarn](yarn.md)\n").commit()
    repo.edit("src/loom.md", section, "").append("src/yarn.md", section).ok("fix", "--apply")
    assert repo.read("src/start.md") == "[x](yarn.md#warp--up)\n"


def test_a_new_link_to_a_heading_with_a_template_passes(repo):
    repo.commit(JEKYLL).append("loom.md", "\n## About {{ site.title }}\n").commit()
    repo.write({"a.md": "[x](loom.md#about-weaving)\n"}).check().passes()


@pytest.mark.parametrize(
    ("site", "folder", "tag"),
    [
        (JEKYLL, "", "{% link loom.md %}"),
        (JEKYLL, "", "{{ '/loom.html' | relative_url }}"),
        (HUGO, "content/", '{{< ref "loom.md" >}}'),
    ],
)
def test_a_fragment_after_a_tag_is_checked_and_repaired(repo, site, folder, tag):
    start = f"{folder}start.md"
    repo.commit(site | {start: f"{FRONT}[x]({tag}#warp-up) [y]({tag}#warp-{{{{ n }}}})\n"})
    repo.edit(f"{folder}loom.md", "Warp up", "Warp on").check().rejects("broken-anchor")
    repo.ok("fix", "--apply")
    repo.commit().ok("mv", f"{folder}loom.md", f"{folder}frame.md")
    assert f"[x]({tag.replace('loom', 'frame')}#warp-on)" in repo.read(start)


@pytest.mark.parametrize(
    ("new", "path"), [("Big Loom.md", "/Big Loom"), ("news/frame.md", "/news/frame")]
)
def test_hugo_names_a_moved_page_by_its_path_and_not_its_url(repo, new, path):
    repo.commit(HUGO | {"content/start.md": FRONT + '[x]({{< ref "/loom" >}})\n'})
    menu = '[permalinks]\nnews = "/n/:filename/"\n[[menu.main]]\npageRef = "/loom"\n'
    repo.append("hugo.toml", menu).commit().ok("mv", "content/loom.md", f"content/{new}")
    assert f'pageRef = "{path}"' in repo.read("hugo.toml")
    assert f'ref "{path}"' in repo.read("content/start.md")


def test_the_menu_of_a_translation_does_not_follow_the_original(repo):
    french = '[languages.en]\nweight = 1\n[[languages.fr.menu.main]]\npageRef = "/loom"\n'
    repo.commit(HUGO | {"content/loom.fr.md": LOOM}).append("hugo.toml", french).commit()
    repo.ok("mv", "content/loom.md", "content/frame.md")
    assert french in repo.read("hugo.toml")


def test_a_chapter_that_becomes_a_readme_is_linked_as_the_index(repo):
    repo.commit(BOOK).ok("mv", "src/loom.md", "src/loom/README.md")
    assert repo.read("src/start.md") == "[x](loom/index.md#warp-up)\n"
    assert "(loom/README.md)" in repo.read("src/SUMMARY.md")


def test_a_link_follows_a_page_that_is_served_elsewhere(repo):
    settings = "export default {rewrites: {'en/:rest*': ':rest*'}}"
    site = {TOML: "", "docs/.vitepress/config.mjs": settings, "docs/en/loom.md": LOOM}
    repo.commit(site | {"docs/index.md": "[x](./loom.md) [y](/loom.md)\n"})
    repo.ok("mv", "docs/en/loom.md", "docs/en/frame.md")
    assert repo.read("docs/index.md") == "[x](./frame.md) [y](/frame.md)\n"
    repo.commit({"docs/en/frame.md": "[x](./index.md)\n"})
    repo.ok("mv", "docs/en/frame.md", "docs/en/tools/frame.md")
    assert repo.read("docs/en/tools/frame.md") == "[x](../index.md)\n"


@pytest.mark.parametrize("start", ["../", "/"])
def test_a_redirect_of_a_book_follows_its_page(repo, start):
    redirect = f'[output.html.redirect]\n"/old/a.html" = "{start}loom.html#warp-up"\n'
    repo.commit(BOOK | {"src/start.md": ""}).append("book.toml", redirect).commit()
    repo.ok("mv", "src/loom.md", "src/tools/frame.md")
    assert f'"{start}tools/frame.html#warp-up"' in repo.read("book.toml")
    repo.commit().write({"src/tools/frame.md": None, "src/SUMMARY.md": "- [S](start.md)\n"})
    repo.check().rejects("broken-link book.toml")
