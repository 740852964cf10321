"""mnemo's verdicts against the HTML that each generator builds. One not on PATH is skipped."""

import shutil
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import pytest

HEADINGS = """\
# Looms

## Warm - cool

## Café & crème!

## 2. Ends per inch

## `set_sett()` and *more*

## Twice

## Twice

## Under_score -- dash
"""
OWN_ID = "\n## Named {#own-id}\n"
ANCHORS = [
    "warm-cool",
    "warm---cool",
    "cafe-creme",
    "café--crème",
    "2-ends-per-inch",
    "_2-ends-per-inch",
    "set_sett-and-more",
    "set-sett-and-more",
    "twice",
    "twice-1",
    "twice_1",
    "under_score-dash",
    "under-score-dash",
    "own-id",
    "named",
    "gone",
]


class Site(NamedTuple):
    command: str
    files: dict[str, str]
    # The page that holds the links, where it is served, and the link to the page of headings.
    page: str
    url: str
    looms: str
    links: str
    # Broken links that mnemo lets pass.
    missed: str = ""


SITES = {
    "mkdocs": Site(
        "mkdocs build -q -d out",
        {
            "mkdocs.yml": "site_name: Mill\nsite_url: https://example.com/\nmarkdown_extensions: [attr_list]\n",
            "docs/index.md": "# Mill\n",
            "docs/looms.md": HEADINGS + OWN_ID,
            "docs/yarn/README.md": "# Yarn\n",
            "docs/img/reed.png": "",
            "README.md": "# Outside\n",
        },
        "docs/guide/start.md",
        "/guide/start/",
        "../looms.md",
        """../looms.md ../looms ../../looms/ ../looms/ /looms/ /looms.md ../yarn/README.md ../yarn/index.md
        ../../yarn/ ../img/reed.png /img/reed.png img/reed.png ../Looms.md ../../README.md ../index.md""",
    ),
    "sphinx-build": Site(
        "sphinx-build -Q docs out",
        {
            "docs/conf.py": "project = 'Mill'\nextensions = ['myst_parser']\nmyst_heading_anchors = 3\n",
            "docs/index.rst": ".. _the-mill:\n\nMill\n====\n",
            "docs/looms.md": HEADINGS,
            "docs/yarn.md": "(spun-yarn)=\n# Yarn\n",
        },
        "docs/guide/start.md",
        "/guide/start.html",
        "../looms.md",
        "../looms.md ../looms /looms.md looms.md ../index.rst ../index.md the-mill spun-yarn #spun-yarn spun-wool ../gone.md",
    ),
    "vitepress": Site(
        "vitepress build docs --outDir out",
        {
            "docs/.vitepress/config.mjs": "export default { title: 'Mill', ignoreDeadLinks: [/./] }\n",
            "docs/index.md": "# Mill\n",
            "docs/looms.md": HEADINGS + OWN_ID,
            "docs/yarn/index.md": "# Yarn\n",
            "docs/dye/README.md": "# Dye\n",
            "docs/public/reed.pdf": "",
        },
        "docs/guide/start.md",
        "/guide/start.html",
        "/looms",
        """/looms /looms.md /looms.html /looms/ ../looms ./looms /yarn/ /yarn/index /yarn/index.md /dye/
        /dye/README /reed.pdf /public/reed.pdf /docs/looms /Looms /""",
        # It would work for an image, which Vite bundles.
        missed="/public/reed.pdf",
    ),
    "docusaurus": Site(
        "docusaurus build --no-minify --out-dir out",
        {
            "package.json": "{}",
            "docusaurus.config.js": """module.exports = {
                title: 'Mill', url: 'https://example.com', baseUrl: '/',
                onBrokenLinks: 'ignore', onBrokenAnchors: 'ignore', onBrokenMarkdownLinks: 'ignore',
                presets: [['classic', { docs: { routeBasePath: 'manual' }, blog: false }]],
            }""",
            "docs/looms.md": HEADINGS + OWN_ID,
            "docs/01-yarn/02-wool.md": "# Wool\n",
            "docs/01-yarn/index.md": "# Yarn\n",
            "docs/dye.md": "---\nid: colour\n---\n# Dye\n",
            "docs/wash.mdx": "---\nslug: /care/wash\n---\n# Wash\n",
            "src/pages/about.md": "# About\n",
        },
        "docs/guide/start.md",
        "/manual/guide/start",
        "../looms.md",
        """../looms.md /looms.md looms.md ./looms.md ../looms /manual/looms /docs/looms /manual/yarn/wool
        /manual/01-yarn/02-wool ../01-yarn/02-wool.md /manual/yarn/ /manual/colour /manual/dye ../dye.md
        /manual/care/wash /manual/wash ../wash.mdx ../wash.md /about @site/docs/looms.md""",
    ),
    "hugo": Site(
        "hugo --quiet -d out",
        {
            "hugo.toml": 'baseURL = "https://example.com/"\ntitle = "Mill"\n',
            "layouts/_default/single.html": "<main>{{ .Content }}</main>",
            "layouts/_default/list.html": "<main>{{ .Content }}</main>",
            "content/looms.md": "---\ntitle: Looms\n---\n" + HEADINGS + OWN_ID,
            "content/yarn/_index.md": "---\ntitle: Yarn\n---\n",
            "content/yarn/Fine Wool.md": "---\naliases: [/merino/]\n---\n",
            "content/dye/index.md": "---\ntitle: Dye\n---\n",
            "content/dye/vat.png": "",
            "content/wash.md": "---\nslug: rinse\n---\n",
            "content/dry.md": "---\nurl: /care/dry/\n---\n",
            "static/reed.pdf": "",
        },
        "content/guide/start.md",
        "/guide/start/",
        "/looms/",
        """/looms/ /looms /looms.md ../looms.md ../../looms/ ../looms/ /yarn/ /yarn/_index/ /yarn/fine-wool/
        /merino/ /dye/ /dye/index/ /dye/vat.png /wash/ /rinse/ /dry/ /care/dry/ /reed.pdf /static/reed.pdf /guide/""",
    ),
    "mdbook": Site(
        "mdbook build -d out",
        {
            "book.toml": '[book]\ntitle = "Mill"\n[output.html]\nsite-url = "/"\n',
            "src/SUMMARY.md": "- [Looms](looms.md)\n- [Yarn](yarn/README.md)\n- [Start](guide/start.md)\n",
            "src/looms.md": HEADINGS + OWN_ID,
            "src/yarn/README.md": "# Yarn\n",
            "src/draft.md": "# Draft\n",
            "src/reed.png": "",
        },
        "src/guide/start.md",
        "/guide/start.html",
        "../looms.md",
        """../looms.md ../looms.html looms.md ../yarn/index.html ../yarn/index.md ../yarn/README.md ../yarn/
        ../draft.md ../reed.png reed.png ../print.html""",
    ),
}


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.links, self._href = set(), {}, None
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        self._href = found.get("href", self._href)

    def handle_endtag(self, tag):
        self._href = None if tag == "a" else self._href

    def handle_data(self, text):
        if self._href is not None:
            self.links[text] = self._href


def served(out, path):
    """As a static host does, with or without `.html`."""
    names = (
        [f"{path}index.html"]
        if path.endswith("/")
        else [path, f"{path}.html", f"{path}/index.html"]
    )
    return next((file for name in names if (file := out / name[1:]).is_file()), None)


def works(out, page, href):
    url = urlsplit(urljoin(page, href))
    file = served(out, unquote(url.path))
    return bool(file) and (not url.fragment or unquote(url.fragment) in Page(file).ids)


@pytest.mark.parametrize("program", SITES)
def test_mnemo_rejects_the_links_that_the_built_site_breaks(repo, program):
    site, found = SITES[program], shutil.which(program)
    if found is None:
        pytest.skip(f"{program} is not on PATH")
    links = [*site.links.split(), *(f"{site.looms}#{anchor}" for anchor in ANCHORS)]
    page = "# Start\n" + "".join(f"- [link{n}]({link})\n" for n, link in enumerate(links))
    report = repo.commit(site.files | {site.page: page}).audit()
    rejected = {links[each["line"] - 2] for each in report.all if each["severity"] == "reject"}

    if Path(found).parent.name == ".bin":
        (repo.root / "node_modules").symlink_to(Path(found).parent.parent)
    built = repo.process(*site.command.split(), env={"DOCUSAURUS_NO_PERSISTENT_CACHE": "true"})
    assert built.status == 0, built.out + built.err
    out = repo.root / "out"
    hrefs = Page(served(out, site.url)).links
    broken = {
        link
        for n, link in enumerate(links)
        if f"link{n}" not in hrefs or not works(out, site.url, hrefs[f"link{n}"])
    }
    assert broken and broken != set(links)
    assert rejected == broken - set(site.missed.split())
