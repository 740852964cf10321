"""The pages and anchors that a build adds or drops, though no heading or path shows it."""

import pytest
from features.links.test_sure_repairs import BOOK, FRONT, HUGO, JEKYLL, LOOM

from harness import TOML

VITEPRESS = {TOML: "", "docs/.vitepress/config.mjs": "export default {}", "docs/loom.md": LOOM}
START = "content/start.md"


def test_a_ref_names_a_mounted_page_by_where_it_is_mounted(repo):
    mount = '[[module.mounts]]\nsource = "guide"\ntarget = "content/docs"\n'
    repo.commit(HUGO | {"guide/dye.md": FRONT}).append("hugo.toml", mount).commit()
    repo.append("guide/dye.md", '{{< ref "../loom.md" >}}\n')
    repo.write({START: '{{< ref "/docs/dye.md" >}}\n'}).check().is_clean()
    repo.write({START: '{{< ref "/dye.md" >}}\n'}).check().rejects("broken-link")


def test_a_theme_has_pages_and_front_matter_may_be_json(repo):
    pages = {"themes/wool/content/dye.md": FRONT, "content/a.md": '{\n"url": "/felt/"\n}\n'}
    repo.commit(HUGO | pages).append("hugo.toml", 'theme = "wool"\n').commit()
    repo.write({START: '[x](/dye/) [y](/felt/) {{< ref "dye" >}}\n'}).check().is_clean()


def test_an_id_in_a_layout_is_an_anchor_of_any_page(repo):
    built = {"public/a.html": '<p id="votes">'}
    repo.commit(HUGO | built | {START: "[x](/loom/#talk)\n"})
    assert repo.audit().listed("reject")
    repo.commit({"layouts/single.html": '<div id="talk">'}).audit().passes()
    repo.append(START, "[y](/loom/#votes)\n").check().rejects(f"broken-anchor {START}:2")
    repo.commit().write({"layouts/single.html": "<div>"})
    repo.check().rejects(f"broken-anchor {START}:1")


def test_an_id_in_a_layout_does_not_excuse_a_lost_heading(repo):
    repo.commit(HUGO | {START: "[x](/loom/#warp-up)\n", "layouts/a.html": '<p id="warp-up">'})
    repo.edit("content/loom.md", "## Warp up", "").check().rejects("broken-anchor")


@pytest.mark.parametrize("anchor", ["footnote-why", "footnote-label", "fr-why-1", "why"])
def test_only_a_page_with_footnotes_has_their_anchors(repo, anchor):
    repo.commit(BOOK).append("src/start.md", f"[y](loom.md#{anchor})\n")
    repo.check().rejects("broken-anchor")
    repo.append("src/loom.md", "\nWool.[^why]\n\n[^why]: It gives.\n").check().passes()


def test_a_book_may_redirect_an_anchor(repo):
    redirect = '[output.html.redirect]\n"/loom.html#warp-up" = "loom.html#warp-on"\n'
    repo.commit(BOOK).edit("src/loom.md", "Warp up", "Warp on").append("book.toml", redirect)
    repo.check().is_clean()


def test_a_dynamic_route_may_be_linked_as_a_doc(repo):
    repo.commit(VITEPRESS | {"docs/yarn/[name].md": "# Yarn\n"})
    repo.write({"docs/a.md": "[x](./yarn/silk.md)\n\n[y](./silk.md)\n"})
    repo.check().rejects("broken-link docs/a.md:3").warns()


def test_a_post_may_be_named_with_the_folder_above_its_posts(repo):
    repo.commit(JEKYLL | {"fairs/_posts/2020-03-04-may.md": FRONT})
    repo.append("loom.md", "[x]({% post_url fairs/2020-03-04-may %})\n").check().is_clean()


def test_a_link_in_front_matter_may_not_lose_its_anchor(repo):
    repo.commit(VITEPRESS | {"docs/index.md": "---\nhero:\n  link: /loom#warp-up\n---\n"})
    repo.edit("docs/loom.md", "Warp up", "Warp on").check().rejects("broken-anchor docs/index.md")


@pytest.mark.parametrize(
    ("section", "page", "is_built"),
    [
        ("cascade:\n  draft: true", "", False),
        ("cascade:\n  draft: true", "draft: false", True),
        ("cascade:\n  draft: true\n  _target:\n    path: /other/**", "", True),
        ("cascade:\n  build:\n    render: never", "", False),
        ("cascade:\n  build:\n    render: never", "build:\n  render: always", True),
        ("", "_build:\n  render: never", False),
        ("", "build: {render: never}", False),
        ("build:\n  render: never", "", True),
    ],
)
def test_hugo_leaves_a_page_out_by_its_build_or_a_cascade(repo, section, page, is_built):
    pages = {"content/yarn/_index.md": FRONT, "content/yarn/silk.md": FRONT}
    repo.commit(HUGO | pages | {START: "[x](/yarn/silk/)\n"})
    repo.edit("content/yarn/_index.md", "T\n", f"T\n{section}\n")
    repo.edit("content/yarn/silk.md", "T\n", f"T\n{page}\n")
    assert repo.check().listed("reject") == ([] if is_built else [f"broken-link {START}:1"])


def test_a_cross_reference_of_quarto_may_not_lose_its_section(repo):
    start = "See @sec-loom. Or @sec-in-a-notebook.\n"
    book = {TOML: "", "_quarto.yml": "project:\n  type: book\n", "a.qmd": "# Loom {#sec-loom}\n"}
    repo.commit(book | {"c.qmd": "# C\n"}).write({"index.qmd": start}).check().is_clean()
    repo.commit().ok("mv", "a.qmd", "b.qmd")
    repo.commit().write({"b.qmd": "# B\n", "c.qmd": "# C\n\n## Frame {#sec-loom}\n"})
    repo.check().is_clean()
    repo.commit().edit("c.qmd", "sec-loom", "sec-frame").mnemo("fix", "--apply")
    assert repo.read("index.qmd") == start
    repo.check().rejects("broken-link index.qmd")
