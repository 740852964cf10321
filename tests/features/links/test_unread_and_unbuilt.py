"""In Hugo, Jekyll, Docusaurus, Astro and Mintlify: what is not read, and what is not built."""

import json

import pytest

from harness import TOML

PAGE = "---\ntitle: Looms\n---\n\n## Reeds\n"
# A link's verdict is one of these, or else the words by which a remark names what is not read.
WORKS, BROKEN = "works", "broken"


def front(*lines):
    return "---\n" + "\n".join(lines) + "\n---\n\n## Reeds\n"


def hugo(more="", url="https://example.com/"):
    return {"hugo.toml": f'baseURL = "{url}"\ntitle = "Mill"\n{more}\n'}


def jekyll(more=""):
    return {"web/_config.yml": f"url: https://example.com\n{more}\n"}


def docusaurus(docs="", more=""):
    presets = f"presets: [['classic', {{docs: {{{docs}}}}}]]"
    return {"docusaurus.config.js": f"module.exports = {{baseUrl: '/', {presets}, {more}}}\n"}


def starlight(more="", options="", integrations=""):
    listed = f"integrations: [starlight({{{options}}}), {integrations}]"
    return {"astro.config.mjs": f"export default defineConfig({{{listed}, {more}}})\n"}


ASTRO = {"astro.config.mjs": "export default defineConfig({output: 'static'})\n"}
MINTLIFY = {"docs.json": '{"navigation": {"pages": []}}'}
DATED = front("title: Wool", "date: 2023-07-09")
HEADING_HOOK = "layouts/_default/_markup/render-heading.html"

# Each case has a site's files, and the verdict on each link in its page `start`.
HUGO = {
    "unknown token": (hugo('[permalinks]\nnews = "/log/:weekdayname/:slug/"') | {"content/news/a.md": DATED}, {"/log/sunday/wool/": ":weekdayname", "/news/": WORKS, "/gone/": BROKEN}),
    "date token": (hugo('[permalinks]\nnews = "/log/:year/:slug/"\nold = "/old/:year/:slug/"') | {"content/news/a.md": DATED, "content/old/a.md": front("title: A", "publishDate: 2020-01-02", "aliases: [/was/]")}, {"/log/2023/wool/": WORKS, "/log/2022/wool/": BROKEN, "/old/2020/a/": ":year", "/was/": ":year"}),
    "date rules": (hugo('[frontmatter]\ndate = ["made"]\n[permalinks]\nnews = "/log/:year/:slug/"') | {"content/news/a.md": front("title: A", "date: 2023-07-09", "made: 2019-01-01")}, {"/log/2019/a/": ":year"}),
    "date in name": (hugo('[frontmatter]\ndate = [":filename"]') | {"content/log/2023-07-09-wool.md": PAGE}, {"/log/wool/": ":filename", "/gone/": BROKEN}),
    "section permalink": (hugo('[permalinks.section]\nkit = "/tools/"') | {"content/kit/_index.md": PAGE}, {"/tools/": "permalinks.section"}),
    "term permalink": (hugo('[permalinks]\ntags = "/on/:slug/"') | {"content/a.md": front("tags: [wool]")}, {"/on/wool/": "permalinks.tags"}),
    "token in url": (hugo() | {"content/a.md": front("title: Wool", "url: /kit/:slug/")}, {"/kit/wool/": "`url`"}),
    "adapter": (hugo() | {"content/yarns/_content.gotmpl": '{{ .AddPage (dict "path" "silk") }}'}, {"/yarns/silk/": "adapter", "/silk/": BROKEN}),
    "cascade": (hugo() | {"content/kit/_index.md": front("cascade:", "  url: /t/:slug/"), "content/kit/a.md": PAGE}, {"/t/looms/": "cascade"}),
    "harmless cascade": (hugo() | {"content/kit/_index.md": front("slug: a", "cascade:", "  type: docs")}, {"/gone/": BROKEN}),
    "cascade in settings": (hugo('[cascade]\nslug = "all"') | {"content/kit/a.md": PAGE}, {"/kit/all/": "cascade"}),
    "ugly section": (hugo("[uglyURLs]\nkit = true") | {"content/kit/a.md": PAGE}, {"/kit/a.html": "uglyURLs"}),
    "language's permalinks": (hugo('[languages.en.permalinks]\nkit = "/t/:slug/"') | {"content/kit/a.md": PAGE}, {"/t/looms/": "languages.en.permalinks"}),
    "production": (hugo() | {"config/production/hugo.toml": "uglyURLs = true\n", "content/a.md": PAGE}, {"/a.html": "config/production"}),
    "letters": (hugo("removePathAccents = true") | {"content/Bouclé.md": PAGE}, {"/boucle/": WORKS, "/bouclé/": BROKEN}),
    "vowel signs": (hugo() | {"content/करघा.md": PAGE}, {"/करघा/": WORKS}),
    "case": (hugo() | {"content/kit/BigLoom.md": PAGE, "content/a.md": front("Slug: b")}, {'{{< ref "/kit/bigloom" >}}': WORKS, '{{< ref "BIGLOOM.md" >}}': WORKS, "/kit/BigLoom/": BROKEN, "/b/": WORKS}),
    "mounted file": (hugo('[[module.mounts]]\nsource = "content"\ntarget = "content"\n[[module.mounts]]\nsource = "NEWS.md"\ntarget = "content/news.md"') | {"NEWS.md": PAGE}, {"/news/": "NEWS.md"}),
    "module": (hugo('[[module.imports]]\npath = "a"\n[[module.imports.mounts]]\ntarget = "content"'), {"/made/": "module.imports"}),
    "outputs": (hugo('[outputs]\nhome = ["html", "json"]') | {"layouts/index.json": "{}"}, {"/index.json": "outputs", "/gone.json": BROKEN}),
    "link hook": (hugo() | {"layouts/_default/_markup/render-link.html": '<a href="/">{{ .Text }}</a>'}, {"term": "render-link.html"}),
    "heading hook": (hugo() | {HEADING_HOOK: '<h2 id="s-{{ .Anchor }}"></h2>', "content/a.md": PAGE}, {"/a/#s-reeds": "which is not read"}),
    "plain heading hook": (hugo() | {HEADING_HOOK: '<h2 id="{{ .Anchor | safeURL }}"></h2>', "content/a.md": PAGE}, {"/a/#gone": BROKEN}),
    "theme's heading hook": (hugo('theme = "t"') | {f"themes/t/{HEADING_HOOK}": '<h2 id="s-{{ .Anchor }}"></h2>', "content/a.md": PAGE}, {"/a/#s-reeds": "which is not read"}),
    "id style": (hugo('[markup.goldmark.parser]\nautoHeadingIDType = "github-ascii"') | {"content/a.md": PAGE + "## Bouclé\n"}, {"/a/#boucle": "which is not read"}),
    "drafts": (hugo() | {"content/a.md": front("draft: true # soon"), "content/b.md": "+++\ndraft = true\n+++\n", "content/c.md": front("draft: false"), "content/d/index.md": front("headless: true")}, {"/a/": BROKEN, "/b/": BROKEN, "/c/": WORKS, "/d/": BROKEN}),
    "built drafts": (hugo("buildDrafts = true") | {"content/a.md": front("draft: true")}, {"/a/": WORKS}),
    "alias of a draft": (hugo() | {"content/a.md": front("draft: true"), "content/b.md": front("aliases: [/a/]")}, {"/a/": WORKS}),
    "ignored": (hugo("ignoreFiles = ['notes\\.md$']") | {"content/notes.md": PAGE}, {"/notes/": BROKEN}),
    "bundle": (hugo() | dict.fromkeys(["content/kit/index.md", "content/kit/a.md", "content/kit/b/index.md", "content/kit/a.png"], PAGE), {"/kit/": WORKS, "/kit/a/": BROKEN, "/kit/b/": BROKEN, "/kit/a.png": WORKS}),
    "base": (hugo(url="https://example.com/mill/") | {"content/a.md": PAGE}, {"/mill/a/": WORKS, "/a/": BROKEN, "/other/": "out of the site", '{{< ref "/a" >}}': WORKS}),
    "canonified": (hugo("canonifyURLs = true", "https://example.com/mill/") | {"content/a.md": PAGE}, {"/a/": WORKS}),
}  # fmt: skip
JEKYLL = {
    "unknown token": (jekyll("permalink: /log/:short_year/:title/") | {"web/_posts/2023-07-09-wool.md": PAGE}, {"/log/23/wool/": ":short_year", "/gone/": BROKEN}),
    "slugs": (jekyll("collections:\n  kit:\n    output: true\n    permalink: /t/:name/") | {"web/_kit/Warp_Beam.md": PAGE, "web/_posts/2023-07-09-Raw silk.md": PAGE}, {"/t/warp-beam/": WORKS, "/t/warp_beam/": BROKEN, "/2023/07/09/Raw-silk.html": WORKS}),
    "categories": (jekyll("permalink: /:categories/:title/") | {"web/_posts/2023-07-09-a.md": front("categories: [Raw Silk, b]"), "web/_posts/2023-07-09-c.md": front("categories: Raw Silk")}, {"/raw%20silk/b/a/": WORKS, "/raw/silk/c/": WORKS, "/raw/silk/b/a/": BROKEN}),
    "time zone": (jekyll("timezone: UTC") | {"web/_posts/2023-07-09-a.md": front("date: 2023-07-09 23:00:00 -0800")}, {"/2023/07/10/a.html": WORKS, "/2023/07/12/a.html": BROKEN}),
    "defaults": (jekyll("defaults:\n- scope: {path: kit}\n  values: {permalink: '/t/:basename/'}") | {"web/kit/a.md": PAGE}, {"/t/a/": "defaults"}),
    "index's alias": (jekyll("plugins: [jekyll-redirect-from]") | {"web/kit/index.md": front("redirect_from: /tools/")}, {"/tools/": WORKS}),
    "made from a file": (jekyll("collections:\n  kit:\n    output: true") | {"web/print.scss": "---\n---\n", "web/_kit/a.png": ""}, {"print.css": WORKS, "gone.css": BROKEN, "/kit/a.png": WORKS, "/kit/b.png": BROKEN}),
    "included": (jekyll("include: [_more]") | {"web/_more/a.md": PAGE}, {"/_more/a.html": WORKS}),
    "own plug-in": (jekyll() | {"web/_plugins/a.rb": ""}, {"/made/": "_plugins"}),
    "Gemfile": (jekyll() | {"web/Gemfile": 'group :jekyll_plugins do\n  gem "jekyll-feed"\n  gem "weaver"\nend\n'}, {"/made/": "weaver"}),
    "other gems": (jekyll() | {"web/Gemfile": 'group :jekyll_plugins do\n  gem "jekyll-feed"\nend\ngem "weaver"\n'}, {"/gone/": BROKEN}),
    "paginated": (jekyll("paginate: 5"), {"/page2/": "paginate"}),
    "no url": ({"web/_config.yml": "title: Mill\n"}, {"/mill/a/": "`url`"}),
    "prefixed ids": (jekyll("kramdown:\n  auto_id_prefix: s-") | {"web/a.md": PAGE}, {"/a.html#s-reeds": "which is not read"}),
    "other engine": (jekyll("markdown: CommonMark") | {"web/a.md": PAGE}, {"/a.html#made": "which is not read"}),
    "left out": (jekyll("exclude: [old/, '*.csv']\ncollections: [kit]") | {"web/a.md": front("published: false"), "web/old/a.md": PAGE, "web/d/a.csv": "", "web/_kit/a.md": PAGE, "web/_drafts/a.md": front("permalink: /soon/")}, {"a.html": BROKEN, "old/a.html": BROKEN, "/d/a.csv": BROKEN, "/kit/a.html": BROKEN, "/soon/": BROKEN}),
    "let in": (jekyll("exclude: ['*.csv']\ninclude: [a.csv]\nunpublished: true") | {"web/a.csv": "", "web/a.md": front("published: false")}, {"/a.csv": WORKS, "a.html": WORKS}),
    "aliased collection": (jekyll("collections:\n  a: &a {output: true}\n  kit: *a") | {"web/_kit/a.md": PAGE}, {"/kit/a.html": WORKS}),
    "community files": (jekyll() | {"web/LICENSE.md": "# Use it\n", "web/CONTRIBUTING.md": PAGE}, {"LICENSE.html": BROKEN, "LICENSE.md": WORKS, "CONTRIBUTING.html": WORKS}),
    "base": (jekyll("baseurl: /mill") | {"web/a.md": PAGE}, {"/mill/a.html": WORKS, "/a.html": BROKEN, "/other/": "out of the site", "{{ '/a.html' | relative_url }}": WORKS}),
}  # fmt: skip
DOCUSAURUS = {
    "category": (docusaurus() | {"docs/kit/_category_.yml": "link:\n  type: generated-index\n  slug: /tools\n"}, {"/docs/tools": WORKS, "/docs/gone": BROKEN}),
    "numbers": (docusaurus("numberPrefixParser: false") | {"docs/02-kit.md": PAGE}, {"/docs/02-kit": WORKS, "/docs/kit": BROKEN}),
    "own parser": (docusaurus("numberPrefixParser: (name) => parse(name)"), {"/docs/made": "numberPrefixParser"}),
    "computed version": (docusaurus("lastVersion: latest()"), {"/docs/made": "lastVersion"}),
    "computed label": (docusaurus("versions: {current: {label: name()}}"), {"/docs/gone": BROKEN}),
    "computed exclusions": (docusaurus("exclude: isQuick ? ['a.md'] : []") | {"docs/a.md": PAGE}, {"a.md": WORKS}),
    "tags": (docusaurus("tagsBasePath: 'topics'"), {"/docs/topics/a": "makes pages there", "/docs/tags/a": BROKEN}),
    "remark": (docusaurus("remarkPlugins: [[require('weaver'), {}]]") | {"docs/a.md": PAGE}, {"a.md#made": "which is not read", "/docs/gone": BROKEN}),
    "known remark": (docusaurus("remarkPlugins: [remarkMath], rehypePlugins: [rehypeKatex]") | {"docs/a.md": PAGE}, {"a.md#gone": BROKEN}),
    "link plug-in": (docusaurus("beforeDefaultRemarkPlugins: [require('fix-links')]") | {"NEWS.md": PAGE}, {"/made": "`fix-links`", "../NEWS.md": WORKS}),
    "computed plug-ins": (docusaurus(more="plugins: listed()"), {"/made": "`plugins`"}),
    "theme": (docusaurus(more="themes: ['weaver']"), {"/made": "weaver"}),
    "redirects": (docusaurus(more="plugins: [['client-redirects', {redirects: table}]]"), {"/made": "redirects"}),
    "made redirects": (docusaurus(more="plugins: [['client-redirects', {createRedirects(a) {}}]]"), {"/made": "createRedirects"}),
    "preset": ({"docusaurus.config.js": "module.exports = {presets: ['weaver']}"}, {"/made": "weaver"}),
    "own headings": (docusaurus() | {"src/theme/Heading/index.js": "", "docs/a.md": PAGE}, {"a.md#made": "which is not read"}),
    "kept case": (docusaurus(more="markdown: {anchors: {maintainCase: true}}") | {"docs/a.md": PAGE}, {"a.md#Reeds": "which is not read"}),
    "link hook": (docusaurus(more="markdown: {hooks: {onBrokenMarkdownLinks: (link) => link.url}}"), {"made.md": "onBrokenMarkdownLinks"}),
    "left out": (docusaurus("exclude: [...usual, 'old/**']") | {"docs/a.md": front("draft: true"), "docs/_b.md": PAGE, "docs/old/c.md": PAGE, "docs/d.md": front("unlisted: true"), "NEWS.md": PAGE, "a.csv": ""}, {"a.md": BROKEN, "_b.md": BROKEN, "old/c.md": BROKEN, "d.md": WORKS, "../NEWS.md": BROKEN, "../a.csv": WORKS}),
    "own exclusions": (docusaurus("exclude: ['old/**']") | {"docs/_b.md": PAGE}, {"_b.md": WORKS, "/docs/_b": WORKS}),
}  # fmt: skip
DOCS = "src/content/docs/"
STARLIGHT = {
    "remark": (starlight("markdown: {remarkPlugins: [weaver]}") | {f"{DOCS}a.md": PAGE}, {"/a/#made": "which is not read", "./a.md": "weaver", "/gone/": BROKEN}),
    "in an integration": (starlight(integrations="mdx({rehypePlugins: [weaver]})") | {f"{DOCS}a.md": PAGE}, {"/a/#made": "which is not read"}),
    "heading plug-in": (starlight(options="plugins: [headingBadges()]") | {f"{DOCS}a.md": PAGE}, {"/a/#made": "which is not read", "/made/": "headingBadges"}),
    "link plug-in": (starlight("markdown: {rehypePlugins: [[fixLinks, {}]]}") | {f"{DOCS}a.md": PAGE}, {"./a.md": WORKS, "/a.md": WORKS, "./gone.md": BROKEN}),
    "own ids": (starlight() | {"src/content.config.ts": "export const collections = {docs: defineCollection({loader: docsLoader({generateId})})}"}, {"/Made/": "docs.loader"}),
    "usual ids": (starlight() | {"src/content.config.ts": "export const collections = {docs: defineCollection({loader: docsLoader()})}"}, {"/gone/": BROKEN}),
    "files as pages": (starlight("build: {format: 'file'}") | {f"{DOCS}a.md": PAGE}, {"/a.html": WORKS, "a": WORKS}),
    "no slash": (starlight("trailingSlash: 'never'") | {f"{DOCS}a.md": PAGE}, {"a": WORKS}),
    "draft": (starlight("redirects: {'/b': '/start/'}") | dict.fromkeys([f"{DOCS}a.md", f"{DOCS}b.md"], front("draft: true")), {"/a/": BROKEN, "/b/": WORKS}),
    "copied files": (starlight() | dict.fromkeys([f"{DOCS}a.zip", f"{DOCS}a.png", "public/b.zip", "src/assets/c.png"], ""), {"./a.zip": BROKEN, "./a.png": WORKS, "/b.zip": WORKS, "/public/b.zip": BROKEN, "@/assets/c.png": WORKS}),
    "collection": (starlight() | {"src/content/news/a.md": front("draft: true"), "src/pages/news/[id].astro": "", "src/pages/_kit/a.md": PAGE}, {"/news/a/": WORKS, "/news/b/": "[id].astro", "/a/": BROKEN, "/_kit/a/": BROKEN}),
}  # fmt: skip
OTHERS = {
    "astro's pages": ("src/pages/start.md", ASTRO | {"src/pages/a.astro": "", "public/a.png": ""}, {"/a": WORKS, "/a.png": WORKS, "/gone": BROKEN}),
    "astro's collections": (f"{DOCS}start.md", ASTRO | {f"{DOCS}01-kit/a.md": PAGE}, {"/kit/a": WORKS, "/docs/kit/a": WORKS, "01-kit/a.md": WORKS, "/made": "collections", "gone.png": BROKEN}),
    "a post": ("src/data/news/start.md", starlight() | {f"{DOCS}a.md": PAGE, "src/content.config.ts": "const news = defineCollection({loader: glob({base: './src/data/news'})})"}, {"/a/": WORKS, "/gone/": BROKEN, "../../made/": "own code"}),
    "mintlify's repository": ("AGENTS.md", MINTLIFY | {"README.md": "", "a.py": ""}, {"README.md": WORKS, "a.py": WORKS}),
    "mintlify's exclusions": ("start.mdx", MINTLIFY | {".mintignore": "old/*\n!old/b.mdx\n"} | dict.fromkeys(["old/a.mdx", "old/b.mdx", "snippets/a.mdx", "README.md", "a.py", "a.json"], ""), {"/old/a": BROKEN, "/old/b": WORKS, "/snippets/a": BROKEN, "/README": BROKEN, "/a.py": BROKEN, "/a.json": WORKS}),
}  # fmt: skip
CASES = dict(OTHERS)
for key in ("openapi", "asyncapi", "graphql", "sdk", "$ref", "sourceRef"):
    settings = {"docs.json": json.dumps({"navigation": {key: "a"}})}
    CASES[f"mintlify's {key}"] = ("start.mdx", settings, {"/made": key})
for kind, start, cases in (
    ("hugo", "content/start.md", HUGO),
    ("jekyll", "web/start.md", JEKYLL),
    ("docusaurus", "docs/start.md", DOCUSAURUS),
    ("starlight", f"{DOCS}start.md", STARLIGHT),
):
    CASES |= {f"{kind}: {name}": (start, *case) for name, case in cases.items()}


def page_linking_to(links):
    return "---\n---\n" + "".join(f"- [link{n}]({link})\n" for n, link in enumerate(links))


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_on_each_link(repo, case):
    start, files, verdicts = CASES[case]
    report = repo.commit(files | {TOML: "", start: page_linking_to(verdicts)}).audit()
    by_line = {finding["line"]: finding for finding in report.all if finding["path"] == start}
    for line, (link, verdict) in enumerate(verdicts.items(), start=3):
        finding = by_line.get(line)
        if verdict == WORKS:
            assert finding is None, link
        elif verdict == BROKEN:
            assert finding and finding["severity"] == "reject", (link, finding)
        else:
            assert finding and finding["severity"] != "reject", (link, finding)
            assert verdict in finding["message"]


@pytest.mark.parametrize(
    ("files", "folder", "link", "mark"),
    [
        (hugo(), "content/", "/a/", "draft: true"),
        (jekyll(), "web/", "a.html", "published: false"),
        (docusaurus(), "docs/", "a.md", "draft: true"),
        (starlight(), DOCS, "/a/", "draft: true"),
    ],
)
def test_marking_a_page_breaks_the_links_to_it(repo, files, folder, link, mark):
    repo.commit(files | {f"{folder}a.md": PAGE, f"{folder}start.md": page_linking_to([link])})
    repo.check().is_clean()
    repo.write({f"{folder}a.md": front(mark)}).check().rejects(f"broken-link {folder}start.md")


@pytest.mark.parametrize("theme", ["", 'theme = "t"\n'])
def test_a_move_writes_no_route_that_is_not_known(repo, theme):
    files = hugo(theme + '[permalinks]\nnews = "/log/:monthname/:slug/"')
    repo.commit(files | {"content/a.md": DATED, "content/start.md": "[a](/a/)\n"})
    repo.mnemo("mv", "content/a.md", "content/news/a.md")
    assert repo.read("content/start.md") == "[a](/a/)\n"


@pytest.mark.parametrize(("old", "new"), [("/kit/a", "/tools/a"), ("/01-kit/a", "/02-tools/a")])
def test_a_move_keeps_the_guess_that_a_link_bears_out(repo, old, new):
    repo.commit(ASTRO | {f"{DOCS}01-kit/a.md": PAGE, f"{DOCS}start.md": f"[a]({old})\n"})
    repo.ok("mv", f"{DOCS}01-kit", f"{DOCS}02-tools")
    assert repo.read(f"{DOCS}start.md") == f"[a]({new})\n"


def test_a_symlink_among_the_pages_may_hold_more(repo):
    repo.write(docusaurus() | {"notes/a.md": PAGE, "docs/start.md": "[a](/docs/kit/a)\n"})
    (repo.root / "docs/kit").symlink_to("../notes")
    assert "symlink" in repo.check().passes().only["message"]


def test_the_folder_of_pages_may_be_a_symlink(repo):
    repo.write(starlight() | {"docs/a.md": PAGE, "docs/start.md": "[a](/a/)\n"})
    (repo.root / "src/content").mkdir(parents=True)
    (repo.root / "src/content/docs").symlink_to("../../docs")
    repo.check().is_clean()


def test_a_sidebar_may_list_a_draft(repo):
    files = docusaurus("sidebarPath: './sidebars.js'") | {"docs/a.md": front("draft: true")}
    repo.write(files | {"sidebars.js": "module.exports = {main: ['a']}\n"}).check().is_clean()


def test_the_navbar_names_a_doc_of_its_own_plugin(repo):
    def settings(doc):
        plugin = "plugins: [['content-docs', {id: 'kit', path: 'kit'}]]"
        item = f"{{type: 'doc', docId: '{doc}', docsPluginId: 'kit'}}"
        return docusaurus(more=f"{plugin}, themeConfig: {{navbar: {{items: [{item}]}}}}")

    repo.commit(settings("a") | {"kit/a.md": PAGE, "docs/b.md": PAGE}).ok(
        "mv", "kit/a.md", "kit/b.md"
    )
    assert repo.read("docusaurus.config.js") == settings("b")["docusaurus.config.js"]
    repo.commit().write({"kit/b.md": None}).check().rejects("broken-link docusaurus.config.js")


@pytest.mark.parametrize(
    ("files", "start", "plugins"),
    [
        (lambda names: docusaurus(more=f"plugins: {names}"), "docs/start.md", "plugin-content-docs plugin-content-blog plugin-content-pages google-analytics google-gtag google-tag-manager umami plausible posthog search-local sitemap pwa ideal-image sass less tailwind mermaid client-redirects svgr rsdoctor llms webpack dotenv theme-classic live-codeblock"),
        (lambda names: docusaurus(f"remarkPlugins: {names}"), "docs/start.md", "remark-math rehype-katex remark-gfm mermaid npm2yarn remark-breaks smartypants external-links autolink-headings reading-time pretty-code shiki prism rehype-slug rehypeHeadingIds"),
        (lambda names: jekyll(f"plugins: {names}"), "web/start.md", "jekyll-feed jekyll-seo-tag jekyll-sitemap jekyll-redirect-from jemoji jekyll-mentions jekyll-avatar jekyll-gist jekyll-relative-links jekyll-remote-theme jekyll-include-cache jekyll-github-metadata github-pages optional-front-matter readme-index default-layout titles-from-headings last-modified-at jekyll-compose"),
        (lambda names: starlight(integrations=", ".join(f"{name}()" for name in names)), f"{DOCS}start.md", "mdx markdoc react preact vue svelte solidJs sitemap tailwind icon linksValidator docSearch imageZoom themeRapide llmsTxt mermaid expressiveCode catppuccin partytown robotsTxt compress"),
    ],
)  # fmt: skip
def test_only_an_unknown_plugin_leaves_a_doubt(repo, files, start, plugins):
    repo.commit(files(plugins.split()) | {TOML: "", start: "[a](/gone/)\n[a](#gone)\n"})
    assert len(repo.audit().listed("reject")) == 2
    repo.commit(files([*plugins.split(), "weaver"]))
    assert len(repo.audit().listed("reject")) == 1
