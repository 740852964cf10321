"""Old routes, ids and paths that a change leaves in a site's files, where no link is read."""

import sys

import pytest

from harness import TOML

DOCS = "web/src/content/docs"
PAGE = "---\ntitle: Indigo\n---\n\nLet the vat rest overnight.\n"
ASTRO = """\
export default defineConfig({
  site: 'https://dyes.example',
  integrations: [starlight({ title: 'Dyes' })],
});
"""
STARLIGHT = {
    "web/astro.config.mjs": ASTRO,
    f"{DOCS}/index.md": "---\ntitle: Dyes\n---\n",
    f"{DOCS}/indigo.md": PAGE,
}
MOVE = {f"{DOCS}/indigo.md": None, f"{DOCS}/vats/indigo.md": PAGE}
FOOTER = "web/src/components/Footer.astro"
ANCHOR = '<a href="/indigo/">Blue</a>\n'


def docusaurus(options="", more=""):
    presets = f"presets: [['classic', {{docs: {{{options}}}}}]]"
    return {
        "web/docusaurus.config.js": f"module.exports = {{\n{presets},\n{more}\n}};\n",
        "web/docs/start.md": "# Start\n",
        "web/docs/indigo.md": PAGE,
    }


@pytest.fixture
def moved(repo):
    """Check a page's move in a site that has these files too."""

    def check(files, change=None):
        return repo.commit(STARLIGHT | files).write(MOVE | (change or {})).check()

    return check


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (FOOTER, ANCHOR),
        (FOOTER, "<a href={`${base}/indigo#vat`}>Blue</a>\n"),
        (FOOTER, "import Text from '../content/docs/indigo.md';\n"),
        (FOOTER, "const url = `${SITE_URL}/indigo/`;\n"),
        (f"{DOCS}/mordant.md", "---\nnext:\n  link: ../indigo/\n---\n"),
        (FOOTER, "import Text from '@/content/docs/indigo.md';\n"),
        ("web/src/links.ts", "export default [entry('Blue', '/indigo')];\n"),
        ("web/src/groups.ts", "export default [{ label: 'Blue', slug: 'indigo' }];\n"),
        ("web/src/menu.ts", "export default ['index', 'indigo'];\n"),
        ("web/src/data/cards.yml", "- link: /indigo/\n"),
        ("web/public/_redirects", "/woad  /indigo/  301\n"),
        ("web/src/redirects.ts", "export default { '/woad': '/indigo/' };\n"),
        ("web/vercel.json", '{"redirects": [{"source": "/woad", "destination": "/indigo"}]}\n'),
        ("web/public/llms.txt", "Read https://dyes.example/indigo/.\n"),
        (f"{DOCS}/build/mordant.md", "Read <https://dyes.example/indigo/>.\n"),
        (f"{DOCS}/mordant.md", "Go on to [blue](https://dyes.example/indigo).\n"),
        ("web/blog/2031-04-02-blue.md", "Read [this](/indigo/).\n"),
    ],
)
def test_a_literal_that_led_to_the_page_warns(moved, path, text):
    moved({path: text}).passes().warns(f"broken-link {path}")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        # A word, or another thing's name.
        (FOOTER, '<p class="indigo" id="indigo">indigo</p>\n'),
        (FOOTER, "<indigo>Blue</indigo>\n"),
        (FOOTER, "<p>Call the /indigo endpoint.</p>\n"),
        (FOOTER, "import indigo from './indigo';\n"),
        ("web/src/menu.ts", "export default [{ label: 'indigo' }];\n"),
        # Another address.
        (FOOTER, '<a href="/shop/indigo/">Buy</a> <a href="/indigo/seeds">Grow</a>\n'),
        (FOOTER, '<a href="https://plants.example/indigo/">Blue</a>\n'),
        (FOOTER, "<a href={`/indigo/${shade}`}>Blue</a>\n"),
        (FOOTER, "<a href={`${shop}/indigo`}>Blue</a>\n"),
        # Not in use.
        (FOOTER, f"<!--\n{ANCHOR}-->\n"),
        ("web/src/groups.ts", "// { link: '/indigo/' },\n"),
        (f"{DOCS}/mordant.md", f"```html\n{ANCHOR}```\n"),
        # The past.
        ("web/CHANGELOG.md", "Added <https://dyes.example/indigo/>.\n"),
        ("web/src/data/changelog.json", '[{"link": "/indigo/"}]\n'),
        # A tool's output.
        ("web/dist/index.html", ANCHOR),
        ("web/routes.lock", 'link = "/indigo/"\n'),
        pytest.param("web/public/app.js", "a();" * 900 + "go('/indigo/');\n", id="minified"),
        ("web/out/index.html", f'<meta name="generator" content="Astro">{ANCHOR}'),
        # Not the site's.
        ("server/routes.js", "app.get('/indigo/');\n"),
        ("web/tests/gone.js", "expectMissing('/indigo/');\n"),
        ("web/vendor/card.html", ANCHOR),
    ],
)
def test_other_text_is_left_alone(moved, path, text):
    moved({path: text}).is_clean()


def test_the_warning_gives_the_new_route(moved):
    finding = moved({FOOTER: ANCHOR}).only
    assert finding["message"] == (
        f"`/indigo/` was the route of {DOCS}/indigo.md, and now leads nowhere"
    )
    assert finding["hint"] == "the route is now `/vats/indigo/`"
    assert finding["column"] == 10


@pytest.mark.parametrize("page", [None, PAGE.replace("title:", "slug: blue\ntitle:")])
def test_a_page_that_is_removed_or_gets_a_slug(repo, page):
    repo.commit(STARLIGHT | {FOOTER: ANCHOR}).write({f"{DOCS}/indigo.md": page})
    repo.check().passes().warns(f"broken-link {FOOTER}:1")


def test_a_page_that_the_build_now_leaves_out(repo, monkeypatch):
    def why_left_out(self, workspace, site, path):
        return "is hidden" if b"hidden" in workspace.text(path) else ""

    monkeypatch.setattr("mnemo.features.links.sites.starlight.Starlight.why_left_out", why_left_out)
    repo.commit(STARLIGHT | {FOOTER: ANCHOR}).append(f"{DOCS}/indigo.md", "\nhidden\n")
    repo.check().warns(f"broken-link {FOOTER}:1")


@pytest.mark.parametrize(
    "change",
    [
        {"web/public/_redirects": "/indigo /vats/indigo/\n"},
        {"web/src/moved.ts": "export const redirects = [{ from: '/indigo', to: '/vats/indigo' }];"},
        {"web/public/.htaccess": "Redirect 301 /indigo/ /vats/indigo/\n"},
        {f"{DOCS}/vats/indigo.md": PAGE.replace("title:", "aliases:\n  - /indigo/\ntitle:")},
        {f"{DOCS}/vats/indigo.md": PAGE.replace("title:", "slug: indigo\ntitle:")},
        {"web/src/pages/indigo.astro": "<p>Blue</p>\n"},
        {"web/src/pages/[dye].astro": "<p>Blue</p>\n"},
        {"web/.gitignore": "/src/content/docs/indigo.md\n"},
        {FOOTER: ANCHOR.replace("/indigo", "/vats/indigo")},
    ],
)
def test_a_route_that_is_still_served_or_was_updated(moved, change):
    moved({FOOTER: ANCHOR}, change).is_clean()


def test_only_what_the_change_left_alone_is_reported(moved):
    moved({FOOTER: "<p>Dyes</p>\n"}, {FOOTER: ANCHOR}).is_clean()


def test_an_old_key_is_no_redirect(moved):
    files = {FOOTER: ANCHOR, "web/src/redirects.ts": "const anchors = { '/indigo': {} };\n"}
    moved(files).warns(f"broken-link {FOOTER}")


@pytest.mark.parametrize("text", ["[blue](/indigo/#vat)\n", "[blue][]\n\n[blue]: /indigo/\n"])
def test_a_link_is_not_reported_twice(moved, text):
    report = moved({f"{DOCS}/mordant.md": text})
    report.rejects(f"broken-link {DOCS}/mordant.md:1").warns()


def test_a_translation_that_has_its_own_page(moved):
    menu = "export default [{ link: '/indigo/' }];\n"
    files = {"web/src/fr.ts": menu, "web/src/de.ts": menu, f"{DOCS}/fr/indigo.md": "# Cuve\n"}
    moved(files).warns("broken-link web/src/de.ts:1")


def test_a_slug_in_the_default_language(repo):
    settings = ASTRO.replace(
        "'Dyes'", "'Dyes', defaultLocale: 'en', locales: { en: { lang: 'en' } }"
    )
    files = {"web/astro.config.mjs": settings, "web/src/groups.ts": "[{ slug: 'indigo' }];\n"}
    repo.commit(files | {f"{DOCS}/en/indigo.md": PAGE}).write({f"{DOCS}/en/indigo.md": None})
    repo.check().warns("broken-link web/src/groups.ts")


def test_a_nested_site_has_its_own_routes(moved):
    moved({"web/shop/astro.config.mjs": ASTRO, "web/shop/src/Top.astro": ANCHOR}).is_clean()


def test_an_excluded_file_is_not_searched(moved):
    moved({TOML: '[workspace]\nexclude = ["web/src/components/"]\n', FOOTER: ANCHOR}).is_clean()


def test_many_places_make_few_warnings(moved):
    report = moved({f"web/src/Card{number}.astro": ANCHOR * 3 for number in range(9)})
    assert len(report.all) == 5
    assert report.all[0]["message"].endswith("also stands in 2 other places")
    assert report.all[-1]["message"].endswith("also stands in 14 other places")


def test_a_folder_whose_own_page_goes_is_still_a_prefix(repo):
    text = "const isOpen = path.startsWith('/vats/');\nopen('/vats/');\n"
    files = {f"{DOCS}/vats/index.md": PAGE, f"{DOCS}/vats/lime.md": "# Lime\n", FOOTER: text}
    repo.commit(STARLIGHT | files).write({f"{DOCS}/vats/index.md": None})
    assert repo.check().only["line"] == 2


def test_a_folder_that_a_sidebar_lists(repo):
    text = "export default [{ label: 'vats', autogenerate: { directory: 'vats' } }];\n"
    repo.commit(STARLIGHT | {f"{DOCS}/vats/lime.md": "# Lime\n", "web/src/groups.ts": text})
    finding = repo.move(f"{DOCS}/vats", f"{DOCS}/baths").check().only
    assert finding["message"] == f"`vats` named {DOCS}/vats, which is gone"


def test_a_static_file(repo):
    repo.commit(STARLIGHT | {"web/public/vat.svg": "<svg/>", FOOTER: '<img src="/vat.svg">\n'})
    repo.move("web/public/vat.svg", "web/public/art/vat.svg")
    assert repo.check().only["hint"] == "the route is now `/art/vat.svg`"


class TestDocusaurus:
    def test_an_id(self, repo):
        repo.commit(docusaurus() | {"web/src/top.js": "export default { docId: 'indigo' };\n"})
        repo.edit("web/docs/indigo.md", "title:", "id: blue\ntitle:")
        assert repo.check().only["hint"] == "the id is now `blue`"

    def test_a_version_that_has_its_own_page(self, repo):
        files = {
            "web/versions.json": '["1.0"]\n',
            "web/versioned_docs/version-1.0/indigo.md": "# Old\n",
            "web/src/top.js": "export default [{ docId: 'indigo' }, { to: '/docs/indigo' }];\n",
        }
        repo.commit(docusaurus() | files).write({"web/docs/indigo.md": None}).check().is_clean()

    def test_a_setting_that_changes_every_route(self, repo):
        repo.commit(docusaurus() | {"web/src/top.js": "go('/docs/start');\n"})
        repo.write(docusaurus("routeBasePath: 'manual'"))
        assert repo.check().only["hint"] == "the route is now `/manual/start`"

    def test_settings_that_can_no_longer_be_read(self, repo):
        repo.commit(docusaurus("routeBasePath: 'help'") | {"web/src/top.js": "go('/help/start');"})
        report = repo.write(docusaurus("routeBasePath: findRoute()")).check()
        assert "broken-link" not in report.text

    def test_a_folder_that_the_settings_name(self, repo):
        plugin = "plugins: [['content-docs', {id: 'lore',\npath: 'lore', routeBasePath: 'lore'}]]"
        repo.commit(docusaurus(more=plugin) | {"web/lore/woad.md": "# Woad\n"})
        finding = repo.move("web/lore", "web/tales").check().only
        assert (finding["line"], finding["hint"]) == (4, "the path is now `web/tales`")
        assert finding["related"] == []

    def test_a_file_that_the_settings_name(self, repo):
        repo.commit(docusaurus(more="customCss: './src/blue.css'") | {"web/src/blue.css": "a {}"})
        repo.write({"web/src/blue.css": None})
        repo.check().passes().warns("broken-link web/docusaurus.config.js:3")

    def test_mv_leaves_no_warning_about_what_it_rewrote(self, repo):
        repo.commit(docusaurus(more="customCss: './src/blue.css'") | {"web/src/blue.css": "a {}"})
        repo.ok("mv", "web/src/blue.css", "web/src/site.css")
        repo.check().is_clean()


def test_a_site_at_the_top_does_not_own_the_project(repo):
    settings = "site_name: Dyes\ntheme:\n  custom_dir: look\nwatch:\n  - shop\n"
    files = {"mkdocs.yml": settings, "docs/index.md": "# Dyes\n", "docs/indigo.md": PAGE}
    for path in ("look/main.html", "overrides/top.html", "shop/app.py", "api/app.py"):
        files[path] = 'href="/indigo/"\n'
    repo.commit(files).write({"docs/indigo.md": None})
    repo.check().warns("broken-link look/main.html", "broken-link overrides/top.html")


def test_a_change_that_takes_nothing_away_loads_no_search(repo):
    repo.commit(STARLIGHT | {FOOTER: ANCHOR, "web/src/unused.ts": ""})
    repo.append(f"{DOCS}/indigo.md", "\nStir.\n")
    repo.write({f"{DOCS}/woad.md": "# Woad\n", "web/src/unused.ts": None}).git("add", "-A")
    imported = repo.process(sys.executable, "-X", "importtime", "-m", "mnemo", "check").err
    assert "literal_rules" in imported and "name_search" not in imported


@pytest.mark.parametrize(
    ("settings", "page", "other", "text"),
    [
        ("hugo.toml", "content/indigo.md", "layouts/top.html", '{{ "indigo/" | relURL }}'),
        ("hugo.toml", "content/indigo.md", "data/cards.toml", 'url = "/indigo/"'),
        ("_config.yml", "indigo.md", "_data/top.yml", "- url: /indigo.html"),
        ("_config.yml", "indigo.md", "_includes/top.html", "{{ site.baseurl }}/indigo.html"),
        (".vitepress/config.ts", "indigo.md", ".vitepress/theme/Top.vue", '<a href="/indigo">'),
        ("book/book.toml", "book/src/indigo.md", "book/theme/top.hbs", '<a href="indigo.html">'),
    ],
)
def test_other_generators(repo, settings, page, other, text):
    contents = {
        "hugo.toml": 'baseURL = "https://dyes.example/"\n',
        "_config.yml": "theme: minima\n",
        ".vitepress/config.ts": "export default { title: 'Dyes' };\n",
        "book/book.toml": '[book]\ntitle = "Dyes"\n',
    }
    start = page.replace("indigo", "start")
    repo.commit({settings: contents[settings], page: PAGE, start: "# Start\n", other: text})
    repo.write({page: None}).check().passes().warns(f"broken-link {other}:1")


def test_a_setting_besides_the_navigation_entry(repo):
    settings = "site_name: Dyes\nnav:\n  - indigo.md\nextra:\n  featured: indigo.md\n"
    repo.commit({"mkdocs.yml": settings, "docs/index.md": "# Dyes\n", "docs/indigo.md": PAGE})
    report = repo.write({"docs/indigo.md": None}).check()
    report.rejects("broken-link mkdocs.yml:3").warns("broken-link mkdocs.yml:5")
