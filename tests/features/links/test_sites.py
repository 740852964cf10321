"""Documentation sites: what a link means in each, and what mnemo says where it cannot know."""

import json
from typing import NamedTuple

import pytest

from harness import CODE, TOML

LOOMS = (
    "# Looms\n\n## Warm - cool\n\nA loom holds the warp under tension while the weft is woven in.\n"
)
STARLIGHT = "export default defineConfig({ integrations: [starlight({ sidebar: [%s] })] })\n"
DOCUSAURUS = "module.exports = { baseUrl: '/', presets: [['classic', { docs: { sidebarPath: './sidebars.js' } }]] }\n"


class Site(NamedTuple):
    """`{}` stands for the page's path from `pages`, less its suffix."""

    settings: dict[str, str]
    pages: str
    link: str
    anchor: str
    # A file that lists the page, and its text.
    navigation: tuple[str, str] = ("", "")
    suffix: str = ".md"


SITES = {
    "vitepress": Site({}, "docs/", "[a](/{}#%s)", "warm-cool", ("docs/.vitepress/config.ts", "export default { themeConfig: { sidebar: [{ link: '/{}' }] } }\n")),
    "docusaurus": Site({"docusaurus.config.js": DOCUSAURUS}, "docs/", "[a](/docs/{}#%s)", "warm---cool", ("sidebars.js", "module.exports = { main: ['{}'] }\n")),
    "starlight": Site({}, "src/content/docs/", "[a](/{}/#%s)", "warm---cool", ("astro.config.mjs", STARLIGHT % "{ slug: '{}' }")),
    "mintlify": Site({}, "docs/", "[a](/{}#%s)", "warm-cool", ("docs/docs.json", '{"navigation": {"pages": ["{}"]}}'), ".mdx"),
    "mkdocs": Site({}, "docs/", "!!! note\n\n    [a]({}.md#%s)", "warm-cool", ("mkdocs.yml", "site_name: Mill\nnav:\n  - Looms: {}.md\n")),
    "myst": Site({"docs/conf.py": "extensions = ['myst_parser']\n"}, "docs/", ":::{note}\n[a]({}.md#%s)\n:::", "warm---cool", ("docs/all.rst", ".. toctree::\n\n   {}\n")),
    "hugo": Site({"hugo.toml": 'title = "Mill"\n'}, "content/", '[a]({{< relref "/{}.md#%s" >}})', "warm---cool"),
    "mdbook": Site({"book.toml": ""}, "src/", "[a]({}.html#%s)", "warm---cool", ("src/SUMMARY.md", "- [Start](start.md)\n- [Looms]({}.md)\n")),
    "jekyll": Site({"_config.yml": "url: https://example.com\npermalink: pretty\n"}, "", "[a](/{}/#%s)", "warm---cool"),
    "generic": Site({TOML: '[[sites]]\npages = "web/"\n'}, "web/", "[a](/{}/#%s)", "warm-cool"),
}  # fmt: skip


def naming(site, page, anchor=""):
    """The files that name the page."""
    files = {f"{site.pages}start{site.suffix}": site.link % (anchor or site.anchor) + "\n"}
    files |= dict([site.navigation] if site.navigation[0] else [])
    return {path: text.replace("{}", page) for path, text in files.items()}


@pytest.fixture(params=SITES)
def site(request, repo):
    site = SITES[request.param]
    repo.write(site.settings | naming(site, "kit/looms") | {page_of(site): LOOMS})
    repo.check().is_clean()
    repo.commit()
    return site


def page_of(site, name="kit/looms"):
    return site.pages + name + site.suffix


def test_deleting_a_page_is_rejected_wherever_it_is_named(repo, site):
    report = repo.write({page_of(site): None}).check()
    report.rejects(*(f"broken-link {path}" for path in naming(site, "")))
    assert repo.report("check", "--no-cache").all == report.all


@pytest.mark.parametrize("command", ["fix", "mv"])
def test_a_move_is_repaired_in_the_style_that_was_written(repo, site, command):
    if command == "mv":
        repo.ok("mv", page_of(site), page_of(site, "mill/frames"))
    else:
        repo.move(page_of(site), page_of(site, "mill/frames")).ok("fix", "--apply")
    expected = naming(site, "mill/frames")
    assert {path: repo.read(path) for path in expected} == expected
    repo.check().is_clean()


def test_a_renamed_heading_is_rejected_and_repaired(repo, site):
    start = page_of(site, "start")
    repo.edit(page_of(site), "Warm - cool", "Shades").check().rejects(f"broken-anchor {start}")
    repo.ok("fix", "--apply")
    assert repo.read(start) == naming(site, "kit/looms", "shades")[start]


def test_a_new_link_to_no_page_blocks_only_in_a_known_site(repo, site):
    start = page_of(site, "start")
    report = repo.append(start, "\n" + naming(site, "kit/gone")[start]).check()
    if TOML in site.settings:
        assert report.passes().only["rule"] == "unverified-ref"
    else:
        report.rejects(f"broken-link {start}")


def test_init_names_the_site(repo, site):
    repo.commit({TOML: None} if TOML in site.settings else {})
    repo.commit({page_of(site, f"p{n}"): f"[a](/p{n - 1}/)\n" * bool(n) for n in range(4)})
    assert (
        f"site{' that its links suggest' * (TOML in site.settings)}, in {site.pages or './'}"
        in repo.ok("init").out
    )


class TestWhereMnemoCannotKnow:
    CONFIG = "docs/.vitepress/config.ts"

    @pytest.mark.parametrize(
        "settings", ["export default { srcDir: folder() }", "export default {{{", "\0\1"]
    )
    def test_settings_that_cannot_be_read(self, repo, settings):
        repo.write({self.CONFIG: settings, "docs/a.md": "[a](/b) [a](/gone)\n", "docs/b.md": LOOMS})
        report = repo.check().passes()
        assert report.only["rule"] == "unverified-ref"
        assert "without running it" in report.notices[0]
        repo.commit().write({"docs/b.md": None}).check().rejects("broken-link docs/a.md")

    def test_a_page_that_is_no_longer_tracked_may_be_generated(self, repo):
        repo.commit(
            {self.CONFIG: "export default {}", "docs/a.md": "[a](/api/b)\n", "docs/api/b.md": LOOMS}
        )
        repo.write({".gitignore": "docs/api\n", "docs/api/b.md": None}).check().passes()

    def test_an_unverified_anchor_may_move_with_its_page(self, repo):
        repo.commit(
            {"docs/docs.json": '{"navigation": {}}', "docs/a.mdx": LOOMS + "\n[a](#built)\n"}
        )
        repo.move("docs/a.mdx", "docs/b.mdx").check().passes()

    def test_mkdocstrings_defines_labels_and_anchors(self, repo):
        repo.write(
            {
                "mkdocs.yml": "site_name: Mill\nplugins: [mkdocstrings]\n",
                "docs/api.md": "::: mill.Loom\n",
            }
        )
        repo.write(
            {"docs/a.md": "[Loom][mill.Loom] [a](api.md#mill.Loom.beat)\n[a](api.md#gone)\n"}
        )
        repo.check().rejects("broken-anchor docs/a.md:2").warns()

    @pytest.mark.parametrize(
        ("extensions", "status"), [("[]", 1), ("['sphinx.ext.intersphinx']", 0)]
    )
    def test_an_extension_may_define_a_label(self, repo, extensions, status):
        repo.write(
            {
                "conf.py": f"project = 'Mill'\nextensions = {extensions}\n",
                "index.rst": ":ref:`elsewhere`\n",
            }
        )
        assert repo.check().status == status

    def test_github_markdown_beside_a_site_stays_strict(self, repo):
        repo.write(
            {self.CONFIG: "export default {}", "docs/b.md": LOOMS, "README.md": "[a](docs/b)\n"}
        )
        repo.check().rejects("broken-link README.md")

    def test_a_row_can_say_that_a_folder_is_no_site(self, repo):
        repo.commit(
            {self.CONFIG: "export default {}", "docs/b.md": LOOMS, "docs/a.md": "[a](/b)\n"}
        )
        repo.write({TOML: '[[sites]]\nkind = "github"\npages = "docs/"\n'}).audit().rejects(
            "broken-link"
        )


class TestIncludes:
    def test_a_loop_ends(self, repo):
        page = "## {0}\n\n<!--@include: ./{1}.md-->\n\n[a](#{1}) [a](#gone)\n"
        repo.write(
            {
                ".vitepress/config.js": "export default {}",
                "a.md": page.format("a", "b"),
                "b.md": page.format("b", "a"),
            }
        )
        repo.check().rejects("broken-anchor a.md:5", "broken-anchor b.md:5")

    def test_a_named_part_must_stay(self, repo):
        source = "// ANCHOR: beat\nfn beat() {}\n// ANCHOR_END: beat\n"
        repo.commit(
            {
                "book.toml": "",
                "src/a.md": "```rust\n{{#include ../reed.rs:beat}}\n```\n",
                "reed.rs": source,
            }
        )
        repo.edit("reed.rs", ": beat", ": pick").check().rejects("broken-anchor src/a.md:2")


class TestFormats:
    def test_mdx_has_no_indented_code_and_hides_its_scripts(self, repo):
        page = "import a from './[x](no.md)'\n\n{/* [x](no.md) */}\n\n<Tabs>\n    [a](gone.md)\n</Tabs>\n"
        repo.write({"a.mdx": page}).check().rejects("broken-link a.mdx:6")

    def test_rst_is_not_read_as_markdown(self, repo):
        page = "Use table[x](no.md).\n\n::\n\n    `a <no.rst>`_\n\n.. image:: gone.png\n"
        repo.write({"a.rst": page}).check().rejects("broken-link a.rst:7")

    def test_a_title_in_rst_is_followed(self, repo):
        repo.commit(
            {"a.rst": "See `Cooling down`_.\n\nCooling down\n============\n\nWait a day.\n"}
        )
        repo.edit("a.rst", "Cooling down\n", "Cooling off\n").check().rejects(
            "broken-anchor a.rst:1"
        )
        repo.ok("fix", "--apply")
        assert repo.read("a.rst").startswith("See `Cooling off`_.")

    def test_a_renamed_label_is_followed(self, repo):
        repo.commit(
            {
                "conf.py": "extensions = ['myst_parser']\n",
                "a.rst": ".. _reed:\n\nReed\n====\n",
                "b.md": "{ref}`see <reed>`\n",
            }
        )
        repo.edit("a.rst", "_reed", "_comb").check().rejects("orphan-ref b.md")
        repo.ok("fix", "--apply")
        assert repo.read("b.md") == "{ref}`see <comb>`\n"

    def test_myst_seeks_a_bare_fragment_in_every_page(self, repo):
        repo.write(
            {
                "conf.py": "extensions = ['myst_parser']\n",
                "a.md": "(reed)=\n# A\n",
                "b.md": "[a](#reed)\n[a](#comb)\n",
            }
        )
        repo.check().rejects("broken-anchor b.md:2")


class TestInit:
    def test_it_names_the_formats_that_it_cannot_read(self, repo):
        assert "1 POD file" in repo.commit({"a.pod": "=head1 A\n"}).ok("init").out

    @pytest.mark.parametrize(
        "path", ["tests/cases/a.md", "create-mill/template/README.md", "a.example.md"]
    )
    def test_it_leaves_out_scaffolds_and_the_input_of_tests(self, repo, path):
        repo.commit({"tests/run.py": "", path: "[a](no.md)\n"}).ok("init")
        repo.audit().is_clean()

    def test_one_matching_number_makes_no_default_doc(self, repo):
        repo.commit({"RULES.md": "## 1. Be kind\n\n## 2. Listen\n", "a.md": "See §2.\n"}).ok("init")
        assert "default_doc" not in repo.read(TOML)


def test_a_redirect_keeps_an_old_route_alive(repo):
    settings = {"navigation": {"pages": ["start"]}}
    repo.commit(
        {"docs.json": json.dumps(settings), "start.mdx": "[a](/looms)\n", "looms.mdx": LOOMS}
    )
    settings["redirects"] = [{"source": "/looms", "destination": "/frames"}]
    repo.move("looms.mdx", "frames.mdx").write(
        {"docs.json": json.dumps(settings)}
    ).check().is_clean()


@pytest.mark.parametrize(
    "row",
    ['kind = "hugu"\npages = "a"', 'pages = "a"\nbase = "https://a.example/"', 'kind = "hugo"'],
)
def test_a_faulty_row_is_refused(repo, row):
    assert "sites[1]" in repo.write({TOML: f"[[sites]]\n{row}\n"}).fails(2, "validate-workspace")


@pytest.mark.parametrize(
    ("settings", "page", "docstring"),
    [
        ({"mkdocs.yml": "site_name: Mill\n"}, "docs/%s.md", "[a](../%s.md)"),
        ({"docs/conf.py": "project = 'Mill'\n"}, "docs/%s.rst", ":doc:`/%s`"),
    ],
)
def test_a_docstring_names_a_page_as_its_site_does(repo, settings, page, docstring):
    source = f'"""See {docstring}, {docstring % "theirs"}."""\n'
    repo.commit(
        settings | {TOML: CODE, page % "looms": LOOMS, "src/a.py": source % "looms"}
    ).audit().is_clean()
    repo.move(page % "looms", page % "kit/frames").check().rejects("broken-link src/a.py")
    repo.ok("fix", "--apply")
    assert repo.read("src/a.py") == source % "kit/frames"


def test_a_translation_falls_back_to_the_pages_at_the_top(repo):
    settings = "plugins:\n  - i18n:\n      languages:\n        - {locale: en, default: true}\n        - {locale: ja}\n"
    repo.write(
        {"mkdocs.yml": settings, "docs/api.md": "# A\n", "docs/ja/a.md": "[a](api.md)\n"}
    ).check().is_clean()


def test_a_block_that_the_rst_grammar_cannot_parse_hides_nothing_else(repo):
    page = "- Gone. (`#1`_)\n\n    - One\n      more\n    - Two\n\n- `#2`_\n\n.. _#1: https://example.com/1\n"
    repo.write({"a.rst": page}).check().rejects("broken-anchor a.rst:7")
