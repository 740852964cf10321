"""What MkDocs, Sphinx, VitePress and mdBook leave out of a build, and what in them is not read."""

import pytest

from mnemo.core.engine.gate import Gate
from mnemo.core.model.refs import Reach
from mnemo.features import FEATURES
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites.site import Unknown

MKDOCS, SPHINX, VITEPRESS, MDBOOK = "mkdocs.yml", "conf.py", ".vitepress/config.js", "book.toml"
ROUTES, FILES, ANCHORS = Unknown.ROUTES, Unknown.FILES, Unknown.ANCHORS
ANYTHING = ROUTES | FILES | ANCHORS
MYST = "extensions = ['myst_parser']\n"


def read(repo, files, question):
    with Gate(FEATURES, repo.commit(files).root) as gate:
        return gate.read(question)


def doubts_in(repo, files):
    (site,) = read(repo, files, lambda workspace: sites_of(workspace.scope))
    return site.doubts


def reaches(repo, files, page):
    def of_each_link(workspace):
        refs = workspace.refs(page)
        return [workspace.kind_of(ref).resolve(workspace, page, ref).reach for ref in refs]

    return read(repo, files, of_each_link)


@pytest.mark.parametrize(
    ("file", "text", "about", "name"),
    [
        (MKDOCS, "plugins: [search, weaver]", ANYTHING, "weaver"),
        (MKDOCS, "plugins: [digital-search]", ANYTHING, "digital-search"),
        (MKDOCS, "plugins:\n  weaver: {}", ANYTHING, "weaver"),
        (MKDOCS, "plugins: !ENV PLUGINS", ANYTHING, "plugins"),
        (MKDOCS, "hooks: [hook.py]", ANYTHING, "hooks"),
        (MKDOCS, "INHERIT: gone.yml", ANYTHING, "INHERIT"),
        (MKDOCS, "INHERIT: mkdocs.yml", ANYTHING, "INHERIT"),
        (MKDOCS, "plugins: [mike]", ROUTES, "mike"),
        (MKDOCS, "plugins: [coverage]", ROUTES, "coverage"),
        (MKDOCS, "plugins: [print-site]", ROUTES, "print-site"),
        (MKDOCS, "plugins: [offline]", ROUTES, "offline"),
        (MKDOCS, "plugins: [{blog: {blog_dir: .}}]", ROUTES, "blog"),
        (MKDOCS, "use_directory_urls: !ENV PRETTY", ROUTES, "use_directory_urls"),
        (MKDOCS, "plugins: [markdown-exec]", ANCHORS, "markdown-exec"),
        (MKDOCS, "markdown_extensions: [smarty]", ANCHORS, "smarty"),
        (MKDOCS, "markdown_extensions: [{toc: {separator: .}}]", ANCHORS, "toc"),
        ("zensical.toml", "[project.markdown_extensions.weaver]", ANCHORS, "weaver"),
        (SPHINX, "extensions = ['sphinx.ext.autosummary']", FILES, "autosummary"),
        (SPHINX, "extensions = ['autodoc2']", FILES, "autodoc2"),
        (SPHINX, "extensions = shared.extensions", FILES, "computes"),
        (SPHINX, MYST + "def setup(app):\n    app.connect('builder-inited', write)", FILES, "builder-inited"),
        (SPHINX, MYST + "source_suffix = {'.rest': 'restructuredtext'}", FILES, "source_suffix"),
        (SPHINX, MYST + "myst_heading_slug_func = 'a.b'", ANCHORS, "myst_heading_slug_func"),
        (VITEPRESS, "export default { ignoreDeadLinks: true }", ROUTES, "ignoreDeadLinks"),
        (VITEPRESS, "export default { base: process.env.BASE }", ROUTES, "base"),
        (VITEPRESS, "export default { buildEnd(site) { feed(site) } }", ROUTES, "buildEnd"),
        (VITEPRESS, "export default { vite: { publicDir: 'a' } }", ROUTES, "publicDir"),
        (VITEPRESS, "export default { vite: { plugins: [weaver()] } }", ROUTES | ANCHORS, "weaver"),
        (VITEPRESS, "export default { markdown: { attrs: { leftDelimiter: '[' } } }", ANCHORS, "attrs"),
        (VITEPRESS, "export default { markdown: { config(md) { md.use(weaver) } } }", ROUTES | ANCHORS, "markdown.config"),
        (VITEPRESS, "export default { markdown: { config(md) { md.use(footnote).use(weaver) } } }", ROUTES | ANCHORS, "markdown.config"),
        (VITEPRESS, "export default { markdown: { config(md) { md.use(footnote); md.renderer.rules.a = b } } }", ROUTES | ANCHORS, "markdown.config"),
        (VITEPRESS, "export default { markdown: { preConfig: shared } }", ROUTES | ANCHORS, "markdown.preConfig"),
        (VITEPRESS, "export default { markdown: shared }", ROUTES | ANCHORS, "markdown"),
        (VITEPRESS, "export default { extends: shared }", ROUTES | ANCHORS, "extends"),
        (VITEPRESS, "export default withVersions({ title: 'Mill' })", ROUTES | ANCHORS, "withVersions"),
        (MDBOOK, "[preprocessor.autotoc]", ANYTHING, "autotoc"),
        (MDBOOK, "[build]\nuse-default-preprocessors = false", ROUTES | FILES, "use-default"),
    ],
)  # fmt: skip
def test_a_doubt_names_what_is_not_read(repo, file, text, about, name):
    (doubt,) = doubts_in(repo, {file: text + "\n"})
    assert doubt.about == about and name in doubt.cause


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (MKDOCS, "plugins: [search, material/social, minify, redirects, git-authors, awesome-pages, literate-nav, section-index, mkdocstrings, autorefs, i18n, macros, include-markdown, exclude, glightbox, tags, blog, meta, privacy, optimize, typeset, rss, info, llmstxt, mermaid2, markdownextradata, table-reader, htmlproofer, open-in-new-tab, spellcheck]"),
        (MKDOCS, "markdown_extensions: [abbr, admonition, markdown.extensions.attr_list, codehilite, def_list, extra, fenced_code, footnotes, md_in_html, meta, nl2br, sane_lists, tables, toc, pymdownx.keys, mdx_truly_sane_lists, mdx_math, callouts, markdown_include.include]"),
        (SPHINX, "extensions = ['sphinx.ext.intersphinx', 'sphinx.ext.autodoc', 'sphinx.ext.napoleon', 'numpydoc', 'sphinx.ext.linkcode', 'sphinx.ext.coverage']\nsource_suffix = {'.md': 'markdown'}"),
        (VITEPRESS, "export default withMermaid(defineConfig({ title: 'Mill', vite: { plugins: [groupIconVitePlugin(), llmstxt(), UnoCSS(), tailwindcss()] } }))"),
        (VITEPRESS, "export default { markdown: { config: (md) => { md.use(tabsMarkdownPlugin); md.use(taskLists, { label: true }); md.use(mathjax); md.use(katex) } } }"),
        (MDBOOK, "".join(f"[preprocessor.{name}]\n" for name in "links index mermaid katex toc alerts open-on-gh svgbob gettext emojicodes".split())),
    ],
)  # fmt: skip
def test_what_is_known_raises_no_doubt(repo, file, text):
    assert doubts_in(repo, {file: text + "\n"}) == ()


@pytest.mark.parametrize(
    ("file", "settings", "exclusion", "pages"),
    [
        (MKDOCS, "site_name: Mill\n", "exclude_docs: old/\n", "docs/"),
        (MKDOCS, "site_name: Mill\n", "draft_docs: '**/old/*.md'\n", "docs/"),
        (SPHINX, MYST, "exclude_patterns = ['o*']\n", ""),
        (SPHINX, MYST, "exclude_patterns.append('**b.md')\n", ""),
        (VITEPRESS, "", "export default { srcExclude: ['./old/**'] }\n", ""),
    ],
)
class TestAPageThatIsLeftOut:
    def test_it_counts_as_removed(self, repo, file, settings, exclusion, pages):
        repo.commit({file: settings, f"{pages}a.md": "[b](old/b.md)\n", f"{pages}old/b.md": ""})
        report = repo.append(file, exclusion).check().rejects(f"broken-link {pages}a.md")
        assert "does not build it" in report.only["message"]

    def test_its_own_links_may_be_for_github(self, repo, file, settings, exclusion, pages):
        page = "[b](b.md) [licence](/LICENCE.md)\n"
        files = {file: settings + exclusion, f"{pages}old/b.md": page, "LICENCE.md": ""}
        repo.write(files).check().is_clean()


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        (SPHINX, MYST + "if short:\n    exclude_patterns = ['b.md']\n"),
        (SPHINX, MYST + "exclude_patterns = ['b.md'] if short else []\n"),
        (SPHINX, MYST + "exclude_patterns = ['b.md']\nexclude_patterns.remove('b.md')\n"),
        (VITEPRESS, "export default { srcExclude: short ? ['b.md'] : [] }\n"),
        (VITEPRESS, "export default { srcExclude: ['*.md', '!b.md'] }\n"),
    ],
)
def test_a_page_that_some_builds_have_is_not_left_out(repo, file, settings):
    repo.write({file: settings, "a.md": "[b](b.md)\n", "b.md": ""}).check().is_clean()


class TestMkDocs:
    def test_an_inherited_nav_is_checked_and_repaired(self, repo):
        files = {MKDOCS: "INHERIT: conf/base.yml\n", "conf/base.yml": "nav: [a.md]\n"}
        repo.commit(files | {"docs/a.md": "# A\n"}).ok("mv", "docs/a.md", "docs/b c.md")
        assert repo.read("conf/base.yml") == "nav: [b c.md]\n"
        repo.commit().write({"conf/base.yml": "nav: [b%20c.md]\n"})
        repo.check().rejects("broken-link conf/base.yml")
        repo.append(MKDOCS, "nav: [b c.md]\n").check().is_clean()

    def test_an_edit_of_the_inherited_file_changes_the_site(self, repo):
        files = {MKDOCS: "INHERIT: base.yml\n", "base.yml": "site_name: Mill\n", "docs/b.md": ""}
        repo.write(files | {"docs/a.md": "[b](b.md)\n"}).check().is_clean()
        repo.commit().append("base.yml", "exclude_docs: b.md\n")
        repo.check().rejects("broken-link docs/a.md")

    def test_a_site_keeps_its_nav_when_another_inherits_it(self, repo):
        files = {"en/mkdocs.yml": "nav: [a.md]\n", "fr/mkdocs.yml": "INHERIT: ../en/mkdocs.yml\n"}
        repo.write(files | {"en/docs/a.md": "", "fr/docs/b.md": ""}).check().is_clean()

    def test_a_list_replaces_the_inherited_one(self, repo):
        files = {
            MKDOCS: "INHERIT: a.yml\nplugins: [search]\n",
            "a.yml": "plugins: [tags, weaver]\n",
        }
        assert doubts_in(repo, files) == ()

    def test_only_a_name_of_the_site_passes_for_its_base(self, repo):
        settings = "site_name: Wool Mill\nrepo_url: https://example.com/weavers/loom\n"
        page = "[a](/mill/a/) [a](/loom/a/) [a](/latest/a/) [a](/weavers/a/)\n"
        found = reaches(repo, {MKDOCS: settings, "docs/a.md": page}, "docs/a.md")
        assert found == [Reach.FOUND, Reach.FOUND, Reach.FOUND, Reach.UNKNOWN]

    def test_a_page_that_is_left_out_takes_no_other_s_route(self, repo):
        files = {
            MKDOCS: "site_url: https://example.com/\n",
            "docs/a.md": "[a](/b/) [a](b/README.md)\n",
        }
        files |= {"docs/b/README.md": "", "docs/b/index.md": ""}
        assert reaches(repo, files, "docs/a.md") == [Reach.FOUND, Reach.NO_FILE]

    def test_zensical_counts_a_url_from_the_page_s_file(self, repo):
        settings = '[project]\nsite_url = "https://example.com/"\n'
        page = '[a](b/) [a](../b/) <a href="b.md#hot">a</a>\n'
        files = {
            "zensical.toml": settings,
            "docs/kit/a.md": page,
            "docs/kit/b.md": "# Hot :fire:\n",
        }
        assert reaches(repo, files, "docs/kit/a.md") == [Reach.FOUND, Reach.NO_FILE, Reach.FOUND]

    def test_the_routes_and_files_of_plugins(self, repo):
        settings = "site_url: https://example.com/\nplugins: [rss, {blog: {blog_dir: news}}]\n"
        page = "[a](feed_rss_created.xml) [a](news/2024/) [a](blog/2024/) [a](llms.txt)\n"
        found = reaches(repo, {MKDOCS: settings, "docs/index.md": page}, "docs/index.md")
        assert found == [Reach.GUESSED, Reach.UNKNOWN, Reach.NO_FILE, Reach.NO_FILE]

    @pytest.mark.parametrize(
        ("settings", "reach"),
        [
            ("site_name: Mill", Reach.NO_NAME),
            ("markdown_extensions: [extra]", Reach.FOUND),
            ("markdown_extensions:\n  attr_list: {}", Reach.FOUND),
            ("plugins: [weaver]", Reach.FOUND),
        ],
    )
    def test_an_id_needs_attr_list(self, repo, settings, reach):
        files = {MKDOCS: settings, "docs/a.md": "# A {#own}\n\nB\n{#b}\n\n[a](#own) [b](#b)\n"}
        assert reaches(repo, files, "docs/a.md") == [reach, reach]

    @pytest.mark.parametrize(
        ("options", "reach"),
        [
            ("alternate_style: true", Reach.NO_NAME),
            ("slugify: !!python/name:pymdownx.slugs.uslugify ''", Reach.FOUND),
            ("slugify: !!python/name:mill.slugify ''", Reach.UNKNOWN),
            ("slugify: !!python/name:pymdownx.slugs.uslugify '', combine_header_slug: true", Reach.UNKNOWN),
        ],
    )  # fmt: skip
    def test_a_tab_needs_slugify_for_an_id(self, repo, options, reach):
        settings = f"markdown_extensions: [{{pymdownx.tabbed: {{{options}}}}}]\n"
        files = {MKDOCS: settings, "docs/a.md": '=== "Hot Vat"\n\n    [a](#hot-vat)\n'}
        assert reaches(repo, files, "docs/a.md") == [reach]

    @pytest.mark.parametrize(
        "block", ["<!-- material/tags -->", "[TAGS]", "/// html | div#a", "/// figure-caption", "/// note\n    attrs: {id: a}"]
    )  # fmt: skip
    def test_a_block_may_make_anchors(self, repo, block):
        files = {MKDOCS: "site_name: Mill\n", "docs/a.md": f"[a](#a)\n\n{block}\n"}
        assert reaches(repo, files, "docs/a.md") == [Reach.UNKNOWN]


class TestSphinx:
    @pytest.mark.parametrize(
        "markup",
        [
            "```{csv-table} Ends\n:file: %s\n```\n",
            "```{eval-rst}\n.. raw:: html\n   :file: %s\n```\n",
            "```{literalinclude} a.md\n:diff: %s\n```\n",
            "```{graphviz} %s\n```\n",
            "[ends](path:%s)\n",
            "<project:%s>\n",
        ],
    )
    def test_a_file_that_is_named_is_followed(self, repo, markup):
        repo.commit({SPHINX: MYST, "a.md": markup % "ends.txt", "ends.txt": "12\n"})
        repo.move("ends.txt", "kit/ends.txt").check().rejects("broken-link a.md")
        repo.ok("fix", "--apply")
        assert repo.read("a.md") == markup % "kit/ends.txt"

    def test_only_a_toctree_may_spell_a_suffix(self, repo):
        page = ":doc:`b.rst`\n\n.. toctree::\n\n   b.rst\n"
        repo.write({SPHINX: MYST, "a.rst": page, "b.rst": ""}).check().rejects(
            "broken-link a.rst:1"
        )

    def test_a_label_may_have_a_slash(self, repo):
        files = {SPHINX: MYST, "a.md": "[a](kit/reed) [a](kit/comb)\n", "b.md": "(kit/reed)=\n"}
        assert reaches(repo, files, "a.md") == [Reach.FOUND, Reach.UNKNOWN]

    def test_a_label_is_left_out_with_its_page(self, repo):
        files = {SPHINX: MYST, "a.rst": ":ref:`reed`\n", "b.rst": ".. _reed:\n\n:ref:`reed`\n"}
        repo.commit(files).append(SPHINX, "exclude_patterns = ['b.rst']\n")
        repo.check().rejects("orphan-ref a.rst")


@pytest.mark.parametrize(("settings", "reach"), [("", Reach.NO_FILE), ("buildEnd", Reach.UNKNOWN)])
def test_vitepress_bundles_an_image_and_copies_no_linked_file(repo, settings, reach):
    page = '![a](a.png) <img src="a.png"> [a](a.png) <a class="b" href="a.png">a</a>\n'
    files = {VITEPRESS: f"export default {{ {settings} }}", "a.md": page, "a.png": ""}
    assert reaches(repo, files, "a.md") == [Reach.FOUND, Reach.FOUND, reach, reach]


class TestMdBook:
    def reaches(self, repo, page, settings=""):
        files = {MDBOOK: settings, "src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": page}
        return reaches(repo, files | {"src/b.md": "", "README.md": ""}, "src/a.md")

    def test_a_link_may_lead_to_another_book(self, repo):
        page = "[a](../dyes/vats.md) [a](../README.md)\n"
        assert self.reaches(repo, page) == [Reach.UNKNOWN, Reach.NO_FILE]

    def test_the_first_chapter_is_also_the_index(self, repo):
        page = "# A\n\n[a](index.md#a) [a](index.md#b)\n"
        assert self.reaches(repo, page) == [Reach.FOUND, Reach.NO_NAME]

    def test_only_a_preprocessor_may_build_what_the_summary_lacks(self, repo):
        assert self.reaches(repo, "[b](b.md)\n") == [Reach.NO_FILE]
        assert self.reaches(repo, "[b](b.md)\n", "[preprocessor.weaver]\n") == [Reach.FOUND]

    def test_what_is_included_is_published(self, repo):
        files = {MDBOOK: "", "src/SUMMARY.md": "- [A](a.md)\n", "src/a.md": "{{#include b.md}}\n"}
        repo.write(files | {"src/b.md": "[c](c.md)\n", "src/c.md": ""})
        repo.check().rejects("broken-link src/b.md")


def test_a_book_that_moves_and_loses_a_page(repo):
    pages = {
        "old/src/a.md": "# A\n",
        "old/src/b.md": "# B\n",
        "old/src/SUMMARY.md": "- [A](a.md)\n- [B](b.md)\n",
    }
    repo.commit({"old/book.toml": "[book]\ntitle = 'Loom'\n"} | pages)
    repo.move("old", "new").write({"new/src/b.md": None})
    repo.check().rejects("broken-link new/src/SUMMARY.md:2")
