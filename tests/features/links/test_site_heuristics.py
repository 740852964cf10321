"""The word lists and special cases with which sites are recognised and their links judged."""

import json
from unittest import mock

import pytest

from harness import TOML
from mnemo.core.engine.gate import Gate
from mnemo.core.model.facts import FrontMatter
from mnemo.features import FEATURES
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites import generator_named
from mnemo.features.links.sites.generic import page_route
from mnemo.features.links.sites.route_patterns import rewrite_route
from mnemo.features.links.sites.routes import is_generated
from mnemo.features.links.sites.settings import Settings
from mnemo.features.links.sites.site import Unknown
from mnemo.features.links.sites.sphinx import find_label
from mnemo.features.links.sites.stand_ins import is_placeholder
from mnemo.formats.facts import Setting

VITEPRESS = ".vitepress/config.js"


def empty_workspace():
    workspace = mock.Mock()
    workspace.snapshot.children.return_value = workspace.snapshot.walk.return_value = []
    workspace.files_defining.return_value = workspace.once_with_lookups.return_value = []
    workspace.find.return_value = None
    workspace.text.return_value = b""
    return workspace


def site_with(kind, values):
    """`values` has each setting's keys joined by spaces."""
    settings = Settings(Setting(tuple(keys.split()), value) for keys, value in values.items())
    return generator_named(kind).site(empty_workspace(), "", settings)


@pytest.mark.parametrize(
    ("kind", "settings", "routes"),
    [
        ("vitepress", {}, "/ /index.html /404 /feed.rss /feed.atom /sitemap.xml /llms.txt"),
        ("docusaurus", {}, "/search /docs/tags/a /docs/category/a /blog/page/2 /blog/archive /blog/authors/a"),
        ("hugo", {}, "/page/2/ /tags/a/ /categories/a/"),
        ("jekyll", {"url": "https://example.com"}, "/assets/a.css /css/a.css /feed/a"),
        ("mdbook", {}, "/print.html /toc.html"),
        ("mkdocs", {"plugins [0]": "blog"}, "/assets/a.css /search/a /blog/2024/a/"),
    ],
)  # fmt: skip
def test_the_routes_that_a_build_adds(kind, settings, routes):
    site = site_with(kind, settings)
    for route in routes.split():
        assert is_generated(site, route), route
    assert not is_generated(site, "/looms")


class TestSphinxExtensions:
    def test_those_that_define_no_label(self):
        own = "todo mathjax viewcode githubpages ifconfig extlinks doctest graphviz duration autosectionlabel imgconverter"
        others = (
            "myst_parser rtd_theme copybutton sphinx_design sphinx_tabs opengraph sitemap mermaid"
        )
        for name in [f"sphinx.ext.{name}" for name in own.split()] + others.split():
            site = site_with("sphinx", {"extensions [0]": name})
            assert find_label(empty_workspace(), site, "gone").dangles, name

    def test_those_that_read_markdown(self):
        for name in ("myst_parser", "recommonmark", "m2r2"):
            assert site_with("sphinx", {"extensions [0]": name}).markdown, name
        assert not site_with("sphinx", {"extensions [0]": "weaver"}).markdown

    def test_the_labels_that_need_none(self):
        site = site_with("sphinx", {"project": "Mill"})
        for name in ("self", "genindex", "modindex", "py-modindex", "search"):
            assert not find_label(empty_workspace(), site, name).dangles, name


@pytest.mark.parametrize(
    ("kind", "own_keys", "foreign_keys"),
    [
        ("hugo", "baseURL title theme module", "port"),
        ("hugo", "title", "title base_url"),
        ("jekyll", "title", "title source_dir"),
        ("mintlify", "navigation", "name"),
        ("sphinx", "project extensions html_theme master_doc root_doc", "debug"),
    ],
)
def test_settings_of_the_same_name_may_be_another_tools(kind, own_keys, foreign_keys):
    for key in own_keys.split():
        assert site_with(kind, {key: "a"}), key
    assert site_with(kind, dict.fromkeys(foreign_keys.split(), "a")) is None


@pytest.mark.parametrize(
    ("kind", "file", "neighbour", "is_site"),
    [
        ("hugo", "config.toml", "content", True),
        ("hugo", "config.toml", "archetypes", True),
        ("hugo", "config.toml", "layouts", True),
        ("hugo", "config.toml", "src", False),
        ("jekyll", "_config.yml", "_posts", True),
        ("jekyll", "_config.yml", "_toc.yml", False),
        ("jekyll", "_config.yml", "scaffolds", False),
    ],
)
def test_what_lies_beside_the_settings_tells_whose_they_are(kind, file, neighbour, is_site):
    workspace = empty_workspace()
    workspace.snapshot.children.return_value = [file, neighbour]
    assert generator_named(kind).is_root(workspace, "", file) == is_site


@pytest.mark.parametrize(
    ("slugify", "style"),
    [
        ("markdown.extensions.toc.slugify_unicode", "mkdocs-unicode"),
        ("pymdownx.slugs.slugify", "pymdownx"),
        ("pymdownx.slugs.uslugify", "pymdownx-lower"),
        ("pymdownx.slugs.slugify lower", "pymdownx-lower"),
        ("pymdownx.slugs.uslugify_encoded", "any"),
        ("pymdownx.slugs.gfm", "any"),
        ("pymdownx.slugs.slugify lower-ascii", "any"),
        ("pymdownx.slugs.slugify fold", "any"),
        ("pymdownx.slugs.slugify true", "any"),
        ("mill.slugify", "any"),
    ],
)
def test_the_style_of_mkdocs_anchors(slugify, style):
    settings = {"markdown_extensions toc slugify": slugify, "markdown_extensions attr_list": ""}
    assert site_with("mkdocs", settings).slugs == style


@pytest.mark.parametrize(
    ("kind", "settings", "stem", "route"),
    [
        ("docusaurus", {}, "01-kit/02_looms", "/docs/kit/looms"),
        ("docusaurus", {}, "1.2-notes", "/docs/1.2-notes"),
        ("docusaurus", {}, "kit/kit", "/docs/kit/"),
        ("docusaurus", {}, "kit/README", "/docs/kit/"),
        ("docusaurus", {"trailingSlash": "false"}, "kit/index", "/docs/kit"),
        ("hugo", {}, "Kit/Big Looms!", "/kit/big-looms/"),
        ("hugo", {"uglyURLs": "true", "title": "Mill"}, "kit/looms", "/kit/looms.html"),
        ("hugo", {"languages fr weight": "1", "title": "Mill"}, "looms.fr", "/fr/looms/"),
        ("jekyll", {}, "news/_posts/2024-5-1-looms", "/news/2024/05/01/looms.html"),
        ("jekyll", {"permalink": "pretty"}, "_posts/2024-05-01-looms", "/2024/05/01/looms/"),
        ("mdbook", {}, "kit/README", "/kit/index.html"),
        ("vitepress", {"rewrites kit/:page*": ":page*"}, "kit/big/looms", "/big/looms.html"),
    ],
)  # fmt: skip
def test_the_route_of_a_page(kind, settings, stem, route):
    site = site_with(kind, settings)
    assert generator_named(kind).routes(site, site.page_folders[0], stem, FrontMatter())[0] == route


@pytest.mark.parametrize("name", ["index", "_index", "README", "page", "+page"])
def test_any_generator_has_a_name_for_a_folders_own_page(name):
    assert page_route(f"(guides)/01-kit/{name}") == "/kit/"


@pytest.mark.parametrize(
    ("pattern", "template", "rewritten"),
    [
        ("/old/*", "/new/:splat", "/new/a/b"),
        ("/old/(.*)", "/new/:splat", "/new/a/b"),
        ("/old/:rest*", "/new/:rest*", "/new/a/b"),
        ("/old/[...rest]", "/new/[...rest]", "/new/a/b"),
        ("/old/[kit]/:page", "/:page/[kit]", "/b/a"),
        ("/old/:page", "/new/:page", None),
    ],
)
def test_the_parameters_of_a_redirect(pattern, template, rewritten):
    assert rewrite_route(pattern, template, "/old/a/b") == rewritten


@pytest.mark.parametrize("written", ["link", "URL", "0005-example.md", "nnnn.md", "yyyymmdd-a.md"])
def test_the_placeholders_of_a_template(written):
    assert is_placeholder(empty_workspace(), "adr/template.md", written)
    assert not is_placeholder(empty_workspace(), "adr/0001-wool.md", written)


def test_the_fragments_that_need_no_anchor(repo):
    fragments = "top _top readme readme-ov-file readme-top fn:1 fnref-1 user-content-fn-1 :~:text=a __tabbed_1_2 gone"
    page = "".join(f"[a](#{fragment})\n" for fragment in fragments.split())
    repo.write({"a.md": page}).check().rejects("broken-anchor a.md:11")


def test_a_redirect_of_everything_hides_no_broken_link(repo):
    files = {VITEPRESS: "export default {}", "_redirects": "/* /a\n", "a.md": "[a](/gone)\n"}
    repo.write(files).check().rejects("broken-link a.md")


def test_a_bundlers_alias_is_not_rejected(repo):
    page = "![a](~/a.png)\n![a](@images/a.png)\n![a](gone.png)\n"
    repo.write({VITEPRESS: "export default {}", "a.md": page}).check().rejects("broken-link a.md:3")


@pytest.mark.parametrize(
    ("setting", "unknown", "unread"),
    [
        ("title: name()", Unknown.NOTHING, ()),
        ("rewrites: table()", Unknown.PAGES, ("`rewrites`",)),
        ("srcDir: folder()", Unknown.PAGES | Unknown.ANCHORS, ("`srcDir`",)),
        ("...shared", Unknown.PAGES | Unknown.ANCHORS, ("its settings",)),
    ],
)
def test_what_a_computed_setting_leaves_unknown(repo, setting, unknown, unread):
    repo.write({VITEPRESS: f"export default {{ {setting} }}", "a.md": "[a](#gone)\n"})
    assert (repo.check().status == 0) == (Unknown.ANCHORS in unknown)
    with Gate(FEATURES, repo.commit().root) as gate:
        (site,) = gate.read(lambda workspace: sites_of(workspace.scope))
    assert (site.unknown, site.unreadable_settings) == (unknown, unread)


def test_only_some_keys_name_a_folder(repo):
    keys = "outDir dirs directory staticDirectories dirname base_path path src source watch"

    def settings(folder):
        return json.dumps(
            {"$schema": "mintlify", "name": "kit"} | dict.fromkeys(keys.split(), folder)
        )

    repo.commit({"docs.json": settings("kit"), "kit/a.mdx": "# A\n"}).ok("mv", "kit", "mill")
    assert repo.read("docs.json") == settings("mill")


def test_a_file_can_move_where_a_row_says_there_is_no_site(repo):
    row = '[[sites]]\nkind = "github"\npages = "docs/"\n'
    repo.commit({TOML: row, "docs/a.md": "[b](b.md)\n", "docs/b.md": "# B\n"})
    repo.ok("mv", "docs/b.md", "docs/c.md")
    assert repo.read("docs/a.md") == "[b](c.md)\n"
