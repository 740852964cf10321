"""The generators that are only recognised: which docs are their pages, and what may block."""

import pytest

from harness import TOML
from mnemo.core.engine.gate import Gate
from mnemo.features import FEATURES
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.recognised_rows import RECOGNISED

MIX = """\
defp deps, do: [{:ex_doc, "~> 0.30"}]
defp package, do: [files: ["lib", "README.md"]]
defp docs, do: [extras: ["guides/a.md", "guides/deep/c.md"]]
"""
# For each generator, its settings and one of its pages.
SITES = {
    "bridgetown": ({"bridgetown.config.yml": "url: x\n"}, "src/a.md"),
    "docfx": ({"docfx.json": '{"build": {"content": [{"files": ["doc/**.md"]}]}}'}, "doc/x/a.md"),
    "documenter": ({"docs/make.jl": "using Documenter\n"}, "docs/src/a.md"),
    "doxygen": ({"Doxyfile": "# INPUT = other\nINPUT = README.md \\\n  doc\n"}, "doc/a.md"),
    "dumi": ({".dumirc.ts": "export default {}\n"}, "docs/a.md"),
    "eleventy": ({".eleventy.js": "module.exports = () => ({dir: {input: 'web'}})"}, "web/a.md"),
    "exdoc": ({"mix.exs": MIX}, "guides/a.md"),
    "fern": ({"fern/docs.yml": "title: A\n", "fern/fern.config.json": "{}"}, "fern/pages/a.mdx"),
    "fumadocs": ({"source.config.ts": "import 'fumadocs-mdx/config'\n"}, "content/docs/a.mdx"),
    "gatsby": ({"gatsby-config.js": "x = {path: `${__dirname}/posts`}\n"}, "posts/a.md"),
    "gitbook": ({".gitbook.yaml": "root: ./book/\n"}, "book/a.md"),
    "hexo": ({"_config.yml": "source_dir: source\n"}, "source/_posts/a.md"),
    "honkit": ({"book.json": '{"plugins": []}', "SUMMARY.md": "* [A](a.md)\n"}, "a.md"),
    "jupyter-book": ({"_toc.yml": "root: a\n", "_config.yml": "title: A\n"}, "a.md"),
    "myst": ({"book/myst.yml": "version: 1\n"}, "book/a.md"),
    "nextra": ({"next.config.mjs": "import nextra from 'nextra'\n"}, "src/content/a.mdx"),
    "nuxt-content": ({"nuxt.config.ts": "x = {extends: ['docus']}\n"}, "content/1.a.md"),
    "observable-framework": ({"observablehq.config.js": "x = {root: 'web'}\n"}, "web/a.md"),
    "pelican": ({"pelicanconf.py": "STATIC_PATH = 'other'\nPATH = 'text'\n"}, "text/a.md"),
    "pkgdown": ({"pkgdown/_pkgdown.yml": "url: x\n"}, "vignettes/a.md"),
    "redocly": ({"web/redocly.yaml": "a: b\n", "web/sidebars.yaml": "[]\n"}, "web/a.md"),
    "retype": ({"retype.yml": "# input: other\ninput: text\n"}, "text/a.md"),
    "rspress": ({"rspress.config.ts": "x = {root: path.join(__dirname, 'web')}\n"}, "web/a.md"),
    "vocs": ({"vocs.config.ts": "export default {}\n"}, "docs/pages/a.mdx"),
    "vuepress": ({"docs/.vuepress/config.js": "module.exports = {}\n"}, "docs/a.md"),
    "writerside": ({"help/writerside.cfg": "<ihp/>\n"}, "help/topics/a.md"),
}
PROJECT = {TOML: "", "README.md": "# Mill\n", "other/b.md": "# B\n", ".github/c.md": "# C\n"}


def kinds_at(repo, *docs):
    def read(workspace):
        sites = [site_of(workspace.scope, doc) for doc in docs]
        return [site.kind if site else "" for site in sites]

    with Gate(FEATURES, str(repo.root)) as gate:
        return gate.read(read)


def start(repo, kind, files=None):
    settings, page = SITES[kind]
    repo.commit(PROJECT | settings | {page: "# A\n"} | (files or {}))
    return page


@pytest.mark.parametrize("kind", [row.name for row in RECOGNISED])
def test_a_row_claims_its_pages_and_no_other_docs(repo, kind):
    page = start(repo, kind)
    assert kinds_at(repo, page, "README.md", "other/b.md") == [kind, "", ""]


@pytest.mark.parametrize(
    "files",
    [
        {"next.config.js": "module.exports = {}\n"},
        {"mix.exs": MIX.replace("ex_doc", "plug")},
        {"mix.exs": "[{:ex_doc, []}]\n"},
        {"nuxt.config.ts": "export default {}\n"},
        {"redocly.yaml": "extends: [recommended]\n"},
        {"SUMMARY.md": "* [A](guides/a.md)\n"},
        {"book.json": '{"title": "A"}', "SUMMARY.md": "* [A](guides/a.md)\n"},
        {".eleventy.js": "module.exports = () => ({dir: {input: FOLDER}})\n"},
    ],
)
def test_a_file_of_the_same_name_makes_no_site(repo, files):
    docs = ["content/a.md", "guides/a.md", "README.md"]
    repo.commit(PROJECT | dict.fromkeys(docs, "# A\n") | files)
    assert kinds_at(repo, *docs) == ["", "", ""]


def test_a_site_at_the_top_leaves_the_project_s_own_docs(repo):
    repo.commit(PROJECT | {".eleventy.js": "module.exports = {a: 1}\n"})
    assert kinds_at(repo, "other/b.md", "README.md", ".github/c.md") == ["eleventy", "", ""]


def test_a_listed_page_brings_its_neighbours_but_not_at_the_top(repo):
    start(repo, "exdoc", {"mix.exs": MIX + "extras: ~w(README.md)\n"})
    assert kinds_at(repo, "README.md", "guides/new.md", "NOTES.md") == ["exdoc", "exdoc", ""]


def test_a_doc_that_is_not_listed_stays_in_the_site_around(repo):
    files = {"mkdocs.yml": "site_name: A\n", "docs/api/Doxyfile": "INPUT = main.md\n"}
    repo.commit(PROJECT | files | {"docs/api/a.md": "# A\n"})
    assert kinds_at(repo, "docs/api/main.md", "docs/api/a.md") == ["doxygen", "mkdocs"]


def test_a_configured_folder_is_published_whole(repo):
    start(repo, "exdoc", {TOML: '[[sites]]\nkind = "exdoc"\npages = "other/"\n'})
    assert kinds_at(repo, "other/b.md") == ["exdoc"]


@pytest.mark.parametrize("link", ["/gone", "gone.md", "#gone"])
def test_a_new_link_that_is_not_found_names_the_generator_or_its_build(repo, link):
    page = start(repo, "gitbook")
    message = repo.append(page, f"\n[a]({link})\n").check().passes().only["message"]
    assert "GitBook" in message or "built" in message


@pytest.mark.parametrize(
    ("kind", "old", "link", "new", "repaired"),
    [
        ("docfx", "doc/b.md", "~/doc/b.md", "doc/y/c.md", "../y/c.md"),
        ("docfx", "doc/x/b.md", "b.html", "doc/x/01-c.md", "01-c.html"),
        ("exdoc", "guides/deep/c.md", "c.html", "guides/deep/d.md", "d.html"),
        ("exdoc", "guides/deep/c.md", "c.md", "guides/deep/d.md", "deep/d.md"),
        ("fumadocs", "content/docs/b.mdx", "/docs/b", "content/docs/(x)/y/c.mdx", "/docs/y/c"),
        ("gitbook", "book/b.md", "b.md", "book/x/c.md", "x/c.md"),
        ("nextra", "src/content/b.mdx", "./b", "src/content/x/c.mdx", "./x/c"),
        ("nuxt-content", "content/2.b.md", "/b", "content/3.c.md", "/c"),
        ("vuepress", "docs/b/README.md", "/b/", "docs/c/README.md", "/c/"),
    ],
)
def test_a_link_that_resolved_is_guarded_and_repaired(repo, kind, old, link, new, repaired):
    page = start(repo, kind, {old: "# B\n"})
    repo.write({page: f"[a]({link})\n"}).check().is_clean()
    repo.commit().write({old: None}).check().rejects(f"broken-link {page}")
    repo.git("reset", "--hard")
    repo.ok("mv", old, new)
    assert repo.read(page) == f"[a]({repaired})\n"


def test_a_setting_gives_the_route_of_the_pages(repo):
    settings = "import nextra from 'nextra'\nnextra({contentDirBasePath: '/help'})\n"
    page = start(repo, "nextra", {"next.config.mjs": settings})
    repo.append(page, "\n[a](/help/a)\n").check().is_clean()


def test_a_destination_that_is_no_path_is_neither_checked_nor_moved(repo):
    page = start(repo, "exdoc")
    text = "[a](`Loom.weave/2`) [b](Loom.html)\n"
    repo.write({page: text}).check().passes()
    repo.commit().ok("mv", page, "guides/deep/a.md")
    assert repo.read("guides/deep/a.md") == text


def test_a_listed_page_may_have_a_space_in_its_name(repo):
    mix = '[{:ex_doc, []}]\ndef extras, do: ["guides/Warp and weft.md"]\n'
    repo.commit({"mix.exs": mix, "guides/Warp and weft.md": "[a](`Loom.beat/2`)\n"})
    assert not repo.audit().all
